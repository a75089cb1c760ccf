"""A family's first evening with the phone edition, in each of the three engines that phones have."""

import base64
import zipfile

import pytest

from lab.benchmark.browser import hosting
from tests.browser.engines import ENGINES, IS_LOADED
from tests.browser.test_photos import TURNS, totals_after
from tests.vision.tables import photo_of, row
from tests.web.calling import SAMPLE_PHOTOS
from vision.images.photos import to_jpeg

TOTALS = "#players .total"
GAMES = """(await (await fetch("api/export.json")).json()).games.map(({ totals }) => totals)"""
# The camera shows a canvas with the given picture.
FILM = """(async () => {
  const jpeg = new Blob([Uint8Array.from(atob(given), (byte) => byte.charCodeAt(0))]);
  const [picture, canvas] = [await app.createImageBitmap(jpeg), app.document.createElement("canvas")];
  const pen = Object.assign(canvas, { width: picture.width, height: picture.height }).getContext("2d");
  app.setInterval(() => pen.drawImage(picture, 0, 0), 200);
  app.MediaDevices.prototype.getUserMedia = async () => canvas.captureStream(5);
})()"""
# Only the shell has a voice, since only that outlasts a rematch.
LISTEN = """void ((localStorage.speaks = "true"), (window.heard = []), Object.defineProperties(window, {
  SpeechSynthesisUtterance: { value: function (text) { this.text = text; } },
  speechSynthesis: { value: { getVoices: () => [], speak: ({ text }) => text && heard.push(text) } },
}))"""
MARKS_ON_THE_PICTURE = """["top", "left", "width", "height"].every((side) => {
  const [video, marks] = ["video", "> svg"].map((one) => $(`.viewfinder ${one}`).getBoundingClientRect());
  return Math.abs(video[side] - marks[side]) < 2;
})"""
IS_ONE_LINE = "$(given).offsetHeight < 2 * parseFloat(app.getComputedStyle($(given)).fontSize)"
SHARE_SHEET = """void Object.assign(navigator, {
  canShare: () => true,
  share: async ({ files: [file] }) =>
    (window.shared = { name: file.name, bytes: [...new Uint8Array(await file.arrayBuffer())] }),
})"""
NOT_KEPT = "void ((device.kept = false), app.dispatchEvent(new Event('device')))"
HURRY = """((later) => {
  window.setTimeout = (work, delay, ...rest) => later(work, delay === 2000 ? 0 : delay, ...rest);
})(setTimeout.bind(window))"""  # through the demo's pauses


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium warns of its own call
@pytest.mark.parametrize("engine", ENGINES)
def test_a_first_evening(request, engine, site, tmp_path):
    profile = tmp_path / "profile"
    with hosting(site) as host:
        with ENGINES[engine](request, profile) as tab:
            tab.open(host.url)
            expect_first_screen(tab)
            assert tab.run("$('[data-stocked]').getBoundingClientRect().bottom < innerHeight")
            assert tab.run(IS_ONE_LINE, "#new-game legend")
            by_keypad_and_back(tab)
        host.stop()
        with ENGINES[engine](request, profile) as tab:
            tab.open(host.url)
            tab.expect(".resume li b", 7, 0)
            expect_first_screen(tab)
            tab.run(SHARE_SHEET)
            by_photos(tab)
            by_camera(tab)
            backup_and_import(tab, tmp_path / "backup.zip")
            demo(tab)


def expect_first_screen(tab):
    """With all of its notices, since one that comes later would move a button from under the tap."""
    tab.expect("[data-stocked]")
    tab.until("app.document.querySelector('#without-backup b').textContent !== ''")


def start_game(tab, way):
    tab.tap(f"[name=way][value={way}]")
    tab.tap("#new-game .primary")
    tab.expect(TOTALS, 0, 0)


def go_home(tab):
    tab.tap(".bar a")
    expect_first_screen(tab)


def by_keypad_and_back(tab):
    for seat, name in enumerate(("Ann", "Ben"), 1):
        tab.fill(f"#seats li:nth-child({seat}) [name=player]", name)
    start_game(tab, "points")
    tab.tap("[data-digit='7']")
    tab.tap("[data-score]")
    tab.expect(TOTALS, 7, 0)
    tab.run("history.back()")  # to the first screen, which was scrolled down to start the game
    tab.until(f"{IS_LOADED} && $('.resume')?.getBoundingClientRect().top > 0")
    tab.run("history.forward()")
    tab.expect(TOTALS, 7, 0)
    tab.reload()
    tab.expect(TOTALS, 7, 0)
    go_home(tab)
    tab.run("history.back()")
    tab.expect(TOTALS, 7, 0)


def by_photos(tab):
    start_game(tab, "photo")
    tab.fill("[name=photos]", SAMPLE_PHOTOS[:3])
    tab.expect(TOTALS, *totals_after(3))
    go_home(tab)


def by_camera(tab):
    tab.run(LISTEN)
    start_game(tab, "points")
    tab.run(FILM, base64.b64encode(to_jpeg(photo_of(row("r1 r2 r3")))).decode())
    tab.tap("[data-mode=camera]")
    tab.tap("[data-start]")
    tab.until("$$('.viewfinder .found').length", wanted=3)
    assert tab.run(MARKS_ON_THE_PICTURE)
    tab.tap("[data-report]")
    tab.until("window.shared?.name", wanted="qwirkle-frame.zip")
    tab.tap("#aim .primary")
    tab.tap(".answers [data-choice]")  # nobody was seen to lay it, so the page asks
    tab.expect(TOTALS, 3, 0)
    tab.expect("#camera-status", "Watching: all 3 tiles match.")
    tab.until("heard.slice(0, 2)", wanted=["Are these tiles the opening?", "Ann scores 3."])
    tab.tap("#camera-panel [data-by-hand]")
    tab.expect("[data-start].large")
    go_home(tab)


def backup_and_import(tab, file):
    played = tab.run(GAMES)
    assert sorted(played) == sorted([[7, 0], totals_after(3), [3, 0]])
    tab.run(NOT_KEPT)
    tab.expect("#without-backup b", "3 games have no backup.")
    tab.tap("#without-backup a")
    tab.until("!$('#without-backup')")
    file.write_bytes(bytes(tab.run("window.shared.bytes")))
    with zipfile.ZipFile(file) as backup:
        assert backup.testzip() is None
    for game_id in tab.run("fetch('app/ui/backup/marks').then((answer) => answer.json())"):
        tab.run("fetch(`api/games/${given}`, { method: 'DELETE' }).then(({ status }) => status)", game_id)
    assert tab.run(GAMES) == []
    tab.until("!$('.resume')")
    tab.tap(".more a[href$=history]")
    tab.fill("[name=import]", [file])
    tab.expect("#done")
    assert tab.run("app.document.querySelector('iframe')") is None
    assert tab.run(GAMES) == played
    go_home(tab)


def demo(tab):
    played = tab.run(GAMES)
    tab.tap("a[href$='?demo']")
    tab.until("location.search === '?demo' && Boolean(window.device)")
    tab.run(HURRY)
    tab.expect("#winner")
    tab.until(
        "[...app.document.querySelectorAll(given)].map((one) => Number(one.textContent))",
        TOTALS,
        totals_after(len(TURNS)),
    )
    assert tab.run("Boolean(app.document.querySelector(given))", "#players [href='#picture-owl']")
    tab.run("document.querySelector('#demo a').click()")
    tab.expect("#new-game")
    assert tab.run(GAMES) == played
