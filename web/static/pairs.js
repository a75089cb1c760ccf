// Two people on one seat.

export const seatName = (names) => names.map((name) => name.trim()).join(" & ");

/** For seats of a name and perhaps a partner: the fields of a request that starts their game. */
export function seating(seats) {
  const typed = seats.map(([name, partner]) => (name.trim() && partner.trim() ? [name, partner] : [name]));
  return {
    players: typed.map(seatName),
    pairs: typed.filter((names) => names.length > 1),
  };
}
