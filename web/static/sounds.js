// A few notes for each thing that happens, made on the spot. Each device can turn them off.

import { $, memory } from "./dom.js";

const C5 = 523.25; // hertz
const VOLUME = 0.16;
// Each note is [semitones above C5, start, length], in seconds.
const TUNES = {
  turn: [[7, 0, 0.18], [12, 0.09, 0.35]],
  qwirkle: [[0, 0, 0.2], [4, 0.08, 0.2], [7, 0.16, 0.2], [12, 0.24, 0.2], [16, 0.32, 0.2], [19, 0.4, 0.9], [12, 0.4, 0.9]],
  foul: [[-10, 0, 0.25], [-15, 0.2, 0.5]],
  end: [[-5, 0, 0.2], [0, 0.16, 0.2], [4, 0.32, 0.2], [7, 0.48, 0.4], [4, 0.8, 0.2], [0, 0.96, 1.2], [7, 0.96, 1.2], [12, 0.96, 1.2]],
  time: [[9, 0, 0.8], [5, 0.35, 1.1]],
};

const muted = memory("muted");
const box = $("#sounds");
let audio = null;

function strike([semitones, start, length]) {
  const [tone, level, at] = [audio.createOscillator(), audio.createGain(), audio.currentTime + start];
  tone.type = "triangle";
  tone.frequency.value = C5 * 2 ** (semitones / 12);
  level.gain.setValueAtTime(0, at);
  level.gain.linearRampToValueAtTime(VOLUME, at + 0.012);
  level.gain.exponentialRampToValueAtTime(0.001, at + length);
  tone.connect(level).connect(audio.destination);
  tone.start(at);
  tone.stop(at + length);
}

export const sounds = {
  /** Call it before a sound is due. A browser may hold sounds back until the page is tapped. */
  prepare() {
    if (!box.checked || !window.AudioContext) return;
    audio ??= new AudioContext();
    if (this.heldBack) audio.resume().catch(() => {});
  },
  get heldBack() {
    return box.checked && audio !== null && audio.state !== "running";
  },
  /** What cannot sound now is dropped, or the next tap would play it all. */
  play(name) {
    if (box.checked && audio?.state === "running") TUNES[name].forEach(strike);
  },
};

box.checked = !muted.get();
box.addEventListener("change", () => {
  muted.set(!box.checked);
  sounds.prepare();
  audio?.resume().then(() => sounds.play("turn"), () => {});
});
for (const type of ["click", "keydown"]) addEventListener(type, () => audio && sounds.prepare(), true);
