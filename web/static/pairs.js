// Two people on one seat.

export const seatName = (names) => names.map((name) => name.trim()).join(" & ");

/** A partner that the page has filled in belongs to that name, and goes when another is typed over it. */
export function fillInPartner(nameField, partnerField, partner) {
  partnerField.value = partner;
  const part = () => {
    if (partnerField.value === partner) partnerField.value = "";
  };
  nameField.addEventListener("input", part, { once: true });
}

/** For seats of a name and perhaps a partner: the fields of a request that starts their game. */
export function seating(seats) {
  const typed = seats.map(([name, partner]) => (name.trim() && partner.trim() ? [name, partner] : [name]));
  return {
    players: typed.map(seatName),
    pairs: typed.filter((names) => names.length > 1),
  };
}
