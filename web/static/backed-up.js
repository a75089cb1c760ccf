// Which of the phone edition's games are in a file somewhere else, as they stand now.

import { memory } from "./dom.js";
import { address, onDevice } from "./host.js";
import { ask } from "./net.js";

const noted = memory(`backed up of ${address("")}`); // each game's mark, by its id
const marks = () => ask("/ui/backup/marks");

export async function countWithoutBackup() {
  const [now, saved] = [await marks(), noted.get() ?? {}];
  return Object.keys(now).filter((id) => now[id] !== saved[id]).length;
}

/** The work resolves to whether the player has taken the file. The window then gets the event "backed-up". */
export async function backingUp(work) {
  const before = await marks();
  if (!(await work())) return;
  noted.set(before);
  dispatchEvent(new Event("backed-up"));
}

/** A game that an import has added is in the file from which it came. */
export async function importing(work) {
  if (!onDevice) return work();
  const before = await marks();
  const answer = await work();
  const added = Object.entries(await marks()).filter(([id]) => !(id in before));
  noted.set({ ...noted.get(), ...Object.fromEntries(added) });
  return answer;
}
