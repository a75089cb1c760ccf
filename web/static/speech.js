// Says the game's news aloud, on the devices that want it.

import { $$, memory, on } from "./dom.js";
import { table } from "./table.js";

const wanted = memory("speaks");
let said = new Set();

function speak(sentence) {
  const utterance = new SpeechSynthesisUtterance(sentence);
  utterance.lang = document.documentElement.lang;
  // Some browsers' other voices send the sentence, and so the players' names, to a server.
  const local = (voice) => voice.localService && voice.lang.startsWith(utterance.lang);
  utterance.voice = speechSynthesis.getVoices().find(local) ?? null;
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
    box.disabled = !window.speechSynthesis;
  }
}

on(document, "change", "[data-speaks]", (box) => {
  wanted.set(box.checked);
  showSetting();
  if (box.checked) speak(table.view.speech.at(-1)?.[1] ?? ""); // a browser speaks only after a tap
});
addEventListener("click", () => wanted.get() && speak(""), { once: true });
table.addEventListener("change", () => announce(wanted.get()));
showSetting();
announce(false);
