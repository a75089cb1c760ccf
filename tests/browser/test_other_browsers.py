"""What other browsers do differently, played by Chromium with their behaviour put in."""

import re
from pathlib import Path

from playwright.sync_api import expect

import web
from scorer import Points
from tests.browser.acting import expect_totals, open_game, press

VOICES = """
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [["Albert", true], ["Samantha", true], ["Online", false]]
    .map(([name, localService]) => ({ name, localService, lang: "en-US" }));
speechSynthesis.speak = ({ voice }) => (window.voice = voice?.name);
localStorage.speaks = "true";
"""
ONLY_IN_A_TAP = """
window.held = false;
navigator.wakeLock.request = async () => {
  if (window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
  held = true;
  return new EventTarget();
};
"""


def test_nothing_needs_more_than_the_oldest_browsers_have():
    newer = re.compile(r":has\(|\.at\(|color-mix\(|structuredClone|AbortSignal\.timeout|findLast")
    files = [
        path for path in (Path(web.__file__).parent / "static").iterdir() if path.suffix in (".js", ".css")
    ]
    assert len(files) > 20
    assert [path.name for path in files if newer.search(path.read_text(encoding="utf-8"))] == []


def test_an_older_browser_is_told(phone):
    phone.goto("/")
    expect(phone.locator("#too-old")).to_be_hidden()
    phone.add_init_script("delete window.HTMLDialogElement;")
    phone.reload()
    expect(phone.get_by_text("This browser is too old")).to_be_visible()


def test_the_pad_keeps_the_screen_on_from_the_first_tap(phone, server):
    phone.add_init_script(ONLY_IN_A_TAP)
    open_game(phone, server)
    expect_totals(phone, 0, 0)
    assert not phone.evaluate("held")
    press(phone, "4")
    assert phone.evaluate("held")


def test_the_voice_is_neither_a_novelty_nor_online(phone, server):
    phone.add_init_script(VOICES)
    game_id = open_game(phone, server)
    expect_totals(phone, 0, 0)
    server.games.change(game_id, 0, [Points(4)])
    expect_totals(phone, 4, 0)
    assert phone.evaluate("voice") == "Samantha"
