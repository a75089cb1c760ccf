// Says the game's news aloud, on the devices that want it.

import { $$, memory, on } from "./dom.js";
import { table } from "./table.js";

const NOVELTIES = /^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Fred|Good News|Jester|Junior|Organ|Ralph|Superstar|Trinoids|Whisper|Wobble|Zarvox)\b/;
// Safari lets a page speak only after a tap on it. The phone edition's outer page outlasts a rematch.
const { speechSynthesis, SpeechSynthesisUtterance } = parent;
const wanted = memory("speaks");
let said = new Set();

function speak(sentence) {
  const utterance = new SpeechSynthesisUtterance(sentence);
  utterance.lang = document.documentElement.lang;
  // The browser's own choice is best: a Mac lists novelty voices first. But some browsers have voices that
  // send the sentence, and so the players' names, to a server.
  const voices = speechSynthesis.getVoices().filter((voice) => voice.lang.startsWith(utterance.lang));
  const local = voices.filter((voice) => voice.localService);
  const usual = local.find((voice) => voice.default) ?? local.find((voice) => !NOVELTIES.test(voice.name));
  if (usual && (usual.default || local.length < voices.length)) utterance.voice = usual;
  speechSynthesis.speak(utterance);
}

function announce(aloud) {
  const { speech } = table.view;
  for (const [key, sentence] of speech) if (aloud && !said.has(key)) speak(sentence);
  said = new Set(speech.map(([key]) => key));
}

function showSetting() {
  for (const box of $$("[data-speaks]")) {
    box.checked = Boolean(wanted.get());
    box.disabled = !speechSynthesis;
  }
}

on(document, "change", "[data-speaks]", (box) => {
  wanted.set(box.checked);
  showSetting();
  if (box.checked) speak(table.view.speech.slice(-1)[0]?.[1] ?? ""); // a browser speaks only after a tap
});
addEventListener("click", () => wanted.get() && speak(""), { once: true });
table.addEventListener("change", () => announce(wanted.get()));
showSetting();
announce(false);
