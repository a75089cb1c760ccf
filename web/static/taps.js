// The second tap of a double tap does nothing, whatever has come to lie under the finger.
// After a tap that writes on the pad, that holds for as long as the finger goes on tapping.

const DOUBLE = 600; // milliseconds; longer than browsers allow, for the buttons that write on the pad
const FINGER = 16; // pixels between the two taps
const WRITES = "[data-event], [data-play], [data-save], [data-score], [data-choice], [data-rematch], [data-type] button";

let last = null;

// Buttons that are meant to be tapped quickly have [data-again]. Of two tiles, only the same one is a slip.
addEventListener(
  "click",
  (event) => {
    const { clientX: x, clientY: y, timeStamp: at, target, detail: count } = event;
    if (!count) return; // from the keyboard
    const control = target.closest("button, a, summary, [data-ledger]");
    const tile = control?.dataset.shape && `${control.dataset.color} ${control.dataset.shape}`;
    const again = last && at - last.at < DOUBLE && Math.hypot(x - last.x, y - last.y) < FINGER;
    if (again && (last.writes || count > 1) && (!last.tile || last.tile === tile)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (last.writes) last.at = at;
    } else {
      last = control && !control.closest("[data-again]") ? { x, y, at, tile, writes: control.matches(WRITES) } : null;
    }
  },
  true,
);
for (const type of ["keydown", "input"]) addEventListener(type, () => (last = null), true);
