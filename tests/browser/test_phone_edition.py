"""What only the phone edition does: it lives in a browser's storage, with no server behind it."""

import json
import re
import shutil
import time
from contextlib import closing
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from cli.site.publishing import listing_of
from lab.benchmark.browser import hosting
from lab.benchmark.phone_games import by_photos
from lab.benchmark.phone_tab import ASK, Phone, ask, visit
from scorer import CLASSIC
from tests.browser.acting import expect_pad, expect_totals, open_game, pause, press, score, start_game
from tests.browser.conftest import PATIENCE, SCREENS
from tests.browser.phone_edition import Framed
from tests.browser.test_access import TOO_SMALL, TOO_WIDE
from tests.browser.test_photos import TURNS, totals_after
from tests.vision.test_corpus import CORPUS
from tests.web.calling import SAMPLE_PHOTOS
from tests.web.family import copy_in, use_everything
from vision.images.photos import list_photos
from web.phone.browser import LIMITS

SHARING = """
navigator.canShare = () => true;
navigator.share = async ({ files: [file] }) => {
  document.body.dataset.shared = new Uint8Array(await file.arrayBuffer()).join();
};
"""
UNTIL_ROOM_IS_SPARED = """async () => {
  const kept = async (name) => name.startsWith("spare") && (await (await caches.open(name)).keys()).length;
  while (!(await Promise.all((await caches.keys()).map(kept))).some(Boolean));
}"""
# Each tab enters its own number of points, as often as it is told that its turn was taken.
RACE = """([game, points]) => void (window.race = (async () => {
  let taken = 0;
  while (taken < 10) {
    const { version } = await (await fetch(`api/games/${game}`)).json();
    const body = JSON.stringify({ version, points });
    const { status } = await fetch(`api/games/${game}/turns`, { method: "POST", body });
    if (status === 200) taken++;
    else if (status !== 409) throw new Error(status);
  }
})())"""
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((go) => (worker.onstatechange = go));
  return Boolean(registration.waiting);
}"""
DEAF_WORKER = """() => {
  Worker.prototype.postMessage = ({ head }) =>
    document.body.toggleAttribute("data-unheard", head.path.endsWith("/photo"));
}"""
TRAP = """void (JSON.parse = () => {
  throw new WebAssembly.RuntimeError("Out of bounds memory access");
})"""
SAVE_PICTURE = """document.createElement("canvas").toBlob((png) => {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(png), download: "pad.png" }).click();
})"""
AS_AN_IPHONE = """
Object.defineProperty(navigator, "userAgent", { value: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0)" });
Object.defineProperty(navigator, "standalone", { get: () => Boolean(sessionStorage.standalone) });
"""
CALLING_OFF = """() => {
  navigator.canShare = () => true;
  navigator.share = async () => {
    document.body.dataset.calledOff = "";
    throw new DOMException("", "AbortError");
  };
}"""
COUNT_LOCKS = """() => {
  window.locks = 0;
  navigator.wakeLock.request = async () =>
    (locks++, Object.assign(new EventTarget(), { release: () => locks-- }));
}"""
CUT_PYTHON_SHORT = """async () => {
  const cache = await caches.open((await caches.keys()).find((name) => name.startsWith("files")));
  const key = (await cache.keys()).find(({ url }) => url.includes("pyodide.asm.wasm"));
  const whole = await cache.match(key);
  await cache.put(key, new Response((await whole.blob()).slice(0, 1e6), { headers: whole.headers }));
}"""
CLEAR_CACHES = "async () => Promise.all((await caches.keys()).map((name) => caches.delete(name)))"
# It overwrites the head of the file's last page, and gives the bytes that are then stored.
SPOIL_THE_GAMES = """async () => {
  await device.vault.load();
  const blocks = device.vault.blocks.map((block) => block.slice());
  blocks.at(-1).fill(255, -4096, -4000);
  await device.vault.save(blocks);
  return blocks.flatMap((block) => [...block]);
}"""
HINDRANCES = {
    "too old": "delete window.DecompressionStream;",
    "not a private one": "delete Navigator.prototype.serviceWorker;",
    "begins with https": "Object.defineProperty(window, 'isSecureContext', { value: false });",
}


@pytest.fixture
def edition():
    return "site"


@pytest.fixture
def host(site):
    with hosting(site) as running:
        yield running


@pytest.fixture
def newcomer(browser, host):
    """A tab of a browser that has never been to the site."""
    with browser.new_context(locale="en", **SCREENS["phone"]) as context:
        context.set_default_timeout(PATIENCE)
        yield Framed(context.new_page(), host.url)


def test_the_first_visit_answers_at_once_and_does_not_wait_for_the_camera(newcomer, host, site):
    listed, asked = listing_of(site), []
    host.withheld = {one["from"] for one in listed.values() if one["part"] == "camera"}
    newcomer.context.on("request", lambda request: asked.append(request.url))
    newcomer.shell.goto(f"{host.url}index.html")
    game = ask(newcomer.shell, "api/games", {"players": ["Ann", "Ben"]})
    path = f"api/games/{game['id']}"
    assert ask(newcomer.shell, f"{path}/turns", {"version": 0, "pass": True})["next"] == "Ben"
    assert newcomer.shell.evaluate(ASK, [f"{path}/undo", {"version": 0}])[0] == 409
    newcomer.goto(f"/games/{game['id']}#photo")
    newcomer.get_by_label("Take a photo").set_input_files(SAMPLE_PHOTOS[0])
    expect(newcomer.locator("#photo-panel")).to_contain_text("not on this device yet")
    host.withheld = set()
    newcomer.get_by_label("Take a photo").set_input_files(SAMPLE_PHOTOS[0])
    expect_totals(newcomer, 0, TURNS[0]["points"])
    assert [url for url in asked if not url.startswith(host.url)] == []
    assert set(host.sent) <= {"service-worker.js", *(one["from"] for one in listed.values())}


def test_the_keypad_does_not_wait_for_a_photo_that_waits_for_its_download(newcomer, host):
    host.stalled = {"runtime/opencv.js.packed"}
    newcomer.shell.goto(host.url)
    line = newcomer.get_by_text(re.compile(r"Stay online for photos and the camera: \d+ of \d+ MB"))
    expect(line).to_be_in_viewport()
    start_game(newcomer, "Ann", "Ben")
    press(newcomer, "Photo")
    newcomer.get_by_label("Choose photos").set_input_files(SAMPLE_PHOTOS[:2])
    expect(newcomer.shell.locator("#note")).to_contain_text("Getting the camera's parts ready")
    press(newcomer, "Points")
    score(newcomer, TURNS[0]["points"])
    expect_totals(newcomer, *totals_after(1))
    host.released.set()
    expect_totals(newcomer, *totals_after(2))


def test_a_first_visit_that_ended_early_takes_up_the_sites_next_version(newcomer, host, site, tmp_path):
    host.withheld = {"licences.txt"}
    newcomer.shell.goto(host.url)
    expect(newcomer.get_by_text(re.compile(r"stopped at \d+ of \d+ MB. It needs"))).to_be_in_viewport()
    folder, old = next_version(site, tmp_path / "next"), listing_of(site)["licences.txt"]["sha256"]
    (folder / "licences.txt").write_bytes(b"other")
    script = (folder / "service-worker.js").read_text(encoding="utf-8")
    (folder / "service-worker.js").write_text(script.replace(old, sha256(b"other").hexdigest()), "utf-8")
    host.folder, host.withheld = folder, set()
    newcomer.shell.evaluate("dispatchEvent(new Event('online'))")
    expect(newcomer.get_by_text("A newer version has arrived")).to_be_visible()
    press(newcomer, "Try again")
    expect(newcomer.shell.locator("[data-version]")).to_have_attribute("data-version", "next")
    expect(newcomer.get_by_text("works without the internet")).to_be_in_viewport()


def test_files_that_are_damaged_or_cleared_on_the_device_are_fetched_again(newcomer, host):
    visit(shell := newcomer.shell, host.url)
    shell.evaluate(CUT_PYTHON_SHORT)
    shell.reload()
    expect(shell.get_by_role("alert")).to_contain_text("A file of the program was damaged")
    press(shell, "Try again")
    expect(ready := newcomer.get_by_text("works without the internet")).to_be_visible()
    assert host.sent.count("runtime/pyodide.asm.wasm.packed") == 2

    host.withheld = {"runtime/pad.pack.packed"}
    shell.evaluate(CLEAR_CACHES)
    shell.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(newcomer.get_by_text("It needs the internet")).to_be_visible()
    host.withheld = set()
    shell.evaluate("dispatchEvent(new Event('online'))")
    expect(ready).to_be_visible()
    assert host.sent.count("runtime/opencv.js.packed") == 2

    host.stop()
    shell.evaluate(CLEAR_CACHES)
    shell.reload()
    expect(shell.get_by_text("files are no longer on this device")).to_contain_text("Try again")


def test_a_damaged_database_is_kept_until_the_family_deletes_it(phone, server):
    server.start(["Ann", "Ben"], CLASSIC)
    spoilt = bytes(phone.shell.evaluate(SPOIL_THE_GAMES))
    server.start(["Cy", "Di"], CLASSIC)
    phone.goto("/")
    with phone.expect_download() as download:
        press(phone, "Save the damaged file")
    assert download.value.path().read_bytes() == spoilt
    pause(phone)
    press(phone, "Delete the damaged file")
    expect(phone.locator("#damaged-file")).to_be_hidden()


def test_the_screen_is_kept_on_through_the_page_that_outlasts_a_game(phone, server):
    phone.shell.evaluate(COUNT_LOCKS)
    open_game(phone, server)
    expect_totals(phone, 0, 0)
    assert phone.shell.evaluate("locks") == 1
    phone.goto("/")
    assert phone.shell.evaluate("locks") == 0


def test_a_first_visit_that_breaks_off_shows_how_far_it_got_and_goes_on(newcomer, host):
    host.withheld = {"runtime/pad.pack.packed"}
    newcomer.shell.goto(host.url)
    expect(newcomer.shell.get_by_role("alert")).to_contain_text("could not be fetched")
    expect(newcomer.shell.locator("#status")).to_contain_text(re.compile(r"\d+ of \d+ MB"))
    expect(newcomer.shell.locator("#start progress")).to_have_attribute("value", re.compile(r"^0\.\d*[1-9]"))
    host.withheld = set()
    press(newcomer.shell, "Try again")
    expect(newcomer.get_by_text("works without the internet")).to_be_visible()
    assert host.sent.count("runtime/pyodide.asm.wasm.packed") == 1


def test_a_saved_turn_outlasts_a_killed_browser_with_the_server_gone(playwright, host, tmp_path):
    first = Phone(playwright, tmp_path / "profile")
    try:
        visit(first.page, host.url)
        errors = first.context.new_cdp_session(first.page).send("Page.getInstallabilityErrors")
        assert errors == {"installabilityErrors": []}
        host.stop()
        start_game(page := Framed(first.page, host.url), "Ann", "Ben")
        score(page, 7)
        expect_totals(page, 7, 0)
    finally:
        first.kill()
    with closing(Phone(playwright, tmp_path / "profile")) as second:
        second.page.goto(host.url)
        (page := Framed(second.page, host.url)).get_by_text("Go on with the last game").click()
        score(page, 9)
        expect_totals(page, 7, 9)


def test_two_tabs_that_race_lose_no_turn(phone, laptop, server):
    game_id = open_game(phone, server)
    for tab, points in ((phone, 4), (laptop, 5)):
        tab.shell.evaluate(RACE, [game_id, points])
    for tab in (phone, laptop):
        tab.shell.evaluate("race")
    assert sorted(turn.points for turn in server.games.get(game_id).turns) == [4] * 10 + [5] * 10
    expect(phone.locator("#pad .points")).to_have_count(20)


def test_an_update_counts_only_when_whole_and_at_the_next_start(newcomer, host, site, tmp_path):
    visit(newcomer.shell, host.url)
    start_game(newcomer, "Ann", "Ben")
    score(newcomer, 4)
    expect_totals(newcomer, 4, 0)
    host.folder, host.withheld = next_version(site, tmp_path / "next"), {"index.html"}
    version = newcomer.shell.locator("[data-version]")
    old = version.get_attribute("data-version")
    assert not newcomer.shell.evaluate(UPDATE)
    newcomer.reload()
    score(newcomer, 5)
    expect_totals(newcomer, 4, 5)

    host.withheld = set()
    while not newcomer.shell.evaluate(UPDATE):  # the browser's own look for one may still have been failing
        pass
    with newcomer.context.new_page() as other:
        visit(other, host.url)
        expect(other.locator("[data-version]")).to_have_attribute("data-version", old)
    score(newcomer, 6)
    expect_totals(newcomer, 10, 5)
    expect(version).to_have_attribute("data-version", old)

    host.stop()
    newcomer.shell.reload()
    expect(version).to_have_attribute("data-version", "next")
    expect_totals(newcomer, 10, 5)
    assert host.sent.count("runtime/pyodide.asm.wasm.packed") == 1


def next_version(site, folder):
    shutil.copytree(site, folder)
    version = re.search(r'data-version="(\w+)"', (site / "index.html").read_text(encoding="utf-8"))[1]
    for name in ("index.html", "service-worker.js"):
        text = (site / name).read_text(encoding="utf-8").replace(version, "next")
        (folder / name).write_text(
            text.replace(listing_of(site)["index.html"]["sha256"], "0"), encoding="utf-8"
        )
    return folder


@pytest.fixture
def leave_room(phone):
    """Sets how many more bytes may be stored; with None, as many as usual."""
    tools = phone.context.new_cdp_session(phone.shell)
    origin = {"origin": phone.evaluate("location.origin")}

    def leave(room):
        used = tools.send("Storage.getUsageAndQuota", origin)["usage"]
        quota = {} if room is None else {"quotaSize": used + room}
        tools.send("Storage.overrideQuotaForOrigin", origin | quota)

    # The browser looks again only when the room that it last saw is used up, or half a minute has passed.
    leave(400_000)
    tools.send("Storage.clearDataForOrigin", origin | {"storageTypes": "indexeddb"})
    yield leave
    leave(None)


def test_full_storage_is_named_and_loses_nothing(phone, server, leave_room):
    current = f"app/ui/games/{open_game(phone, server)}/current"
    score(phone, 4)
    expect_totals(phone, 4, 0)
    leave_room(-(10**6))
    deadline = time.monotonic() + PATIENCE / 1000
    while phone.shell.evaluate(ASK, [current, {}])[0] != 507:
        assert time.monotonic() < deadline
    pause(phone)
    score(phone, 5)
    expect(phone.locator("#points-panel")).to_contain_text("Not saved: this device's storage is full")
    assert ask(phone.shell, "api/export.json")["games"][0]["totals"] == [4, 0]
    leave_room(None)
    pause(phone)
    press(phone, "Score")
    expect_pad(phone, "4", "5")
    expect(phone.shell.locator("#note")).to_be_hidden()
    expect(phone.locator("#points-panel")).not_to_contain_text("Not saved")


def test_with_full_storage_a_game_can_be_deleted_to_play_on(phone, server, request):
    phone.shell.evaluate(UNTIL_ROOM_IS_SPARED)
    leave_room = request.getfixturevalue("leave_room")
    old = server.start(["Cy", "Di"], CLASSIC)
    current = f"app/ui/games/{open_game(phone, server)}/current"
    leave_room(-(10**6))
    deadline = time.monotonic() + PATIENCE / 1000
    while phone.shell.evaluate(ASK, [current, {}])[0] != 507:
        assert time.monotonic() < deadline
    deleting = "async (id) => (await fetch(`api/games/${id}`, { method: 'DELETE' })).status"
    assert phone.shell.evaluate(deleting, old) == 200
    score(phone, 5)
    expect_totals(phone, 5, 0)


def test_a_reload_tells_of_a_dropped_photo_and_keeps_the_way_back(phone, server):
    open_game(phone, server, mode="photo")
    phone.shell.evaluate(DEAF_WORKER)
    phone.get_by_label("Take a photo").set_input_files(SAMPLE_PHOTOS[0])
    expect(phone.shell.locator("[data-unheard]")).to_be_attached()
    phone.reload()
    expect_totals(phone, 0, 0)
    expect(phone.shell.locator("#note")).to_contain_text("A photo was still being read")
    phone.shell.evaluate("history.back()")
    expect(phone.locator("#new-game")).to_be_visible()
    phone.shell.evaluate("history.forward()")
    expect_totals(phone, 0, 0)


def test_after_a_crash_it_starts_again_once_and_loses_no_turn(phone, server):
    open_game(phone, server)
    score(phone, 4)
    expect_totals(phone, 4, 0)
    phone.shell.workers[-1].evaluate(TRAP)
    pause(phone)
    score(phone, 5)
    expect(phone.shell.locator("#note")).to_contain_text("has started again")
    expect_pad(phone, "4", "5")
    assert ask(phone.shell, "api/export.json")["games"][0]["totals"] == [4, 5]

    phone.shell.workers[-1].evaluate(TRAP)
    phone.shell.evaluate("void fetch('api/export.json').catch(() => {})")
    expect(phone.shell.locator("#why")).to_have_text("Out of bounds memory access")
    expect(phone.shell.get_by_role("button", name="Try again")).to_be_visible()


def test_a_page_may_fill_the_screen_and_save_a_picture(phone):
    allowed = phone.evaluate("document.featurePolicy.allowedFeatures()")
    assert {"autoplay", "camera", "fullscreen", "screen-wake-lock"} <= set(allowed)
    with phone.expect_download() as download:
        phone.evaluate(SAVE_PICTURE)
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_the_notices_inside_the_packages_are_passed_on(site):
    notices = (site / "licences.txt").read_text(encoding="utf-8")
    assert [name for name in ("Eigen", "pocketfft", "Rubik", "Pallets") if name not in notices] == []
    holders = ("Rich Felker", "Anthony Green", "Expat maintainers", "Stefan Krah", "Meta Platforms", "INRIA")
    holders += ("Makoto Matsumoto", "Lucent Technologies", "uvloop authors", "Marius Muja", "John R. Hauser")
    assert [name for name in (*holders, "SIL OPEN FONT LICENSE") if name not in notices] == []


@pytest.mark.parametrize(("sentence", "script"), HINDRANCES.items(), ids=HINDRANCES)
def test_a_browser_that_cannot_run_it_is_told(newcomer, host, sentence, script):
    newcomer.add_init_script(script)
    newcomer.shell.goto(host.url)
    expect(newcomer.shell.get_by_role("alert")).to_contain_text(sentence)


def test_the_first_screen_says_whether_games_are_kept_for_good(phone):
    warning = phone.get_by_text("has not promised to keep your games")
    # Firefox asks the player, and does not answer before they do.
    phone.add_init_script("navigator.storage.persist = () => new Promise((go) => (window.promise = go));")
    phone.reload()
    expect(warning).to_be_in_viewport()
    assert (phone.evaluate(TOO_SMALL), phone.evaluate(TOO_WIDE)) == ([], [])
    phone.shell.evaluate("promise(true)")
    expect(phone.get_by_text("works without the internet")).to_be_visible()
    expect(warning).to_be_hidden()


def test_an_iphone_is_led_to_the_home_screen_with_its_games(phone, server):
    card, count = phone.locator("#to-home-screen"), phone.locator("#without-backup b")
    phone.add_init_script(AS_AN_IPHONE)
    phone.shell.evaluate(f"() => {{ device.kept = false; {AS_AN_IPHONE} }}")
    phone.goto("/")
    expect(card.locator(".taps")).to_be_in_viewport(ratio=1)
    expect(card).to_contain_text("First, add this to the Home Screen")
    assert (phone.evaluate(TOO_SMALL), phone.evaluate(TOO_WIDE)) == ([], [])
    start_game(phone, "Ann", "Ben")  # the card holds nobody up
    score(phone, 4)
    expect_totals(phone, 4, 0)
    game = f"api/games/{phone.locator('#game').get_attribute('data-id')}"
    ask(phone.shell, f"{game}/end", {"version": 1})
    phone.shell.evaluate(CALLING_OFF)
    expect(offer := phone.locator("#result").get_by_text("Back up everything")).to_be_in_viewport()
    offer.click()
    expect(phone.shell.locator("[data-called-off]")).to_be_attached()
    expect(phone.get_by_text("The backup is made.")).to_be_hidden()
    phone.goto("/")
    expect(count).to_have_text("1 game has no backup.")
    assert (phone.evaluate(TOO_SMALL), phone.evaluate(TOO_WIDE)) == ([], [])
    phone.shell.evaluate(f"() => {{ {SHARING} }}")
    card.get_by_text("First save a backup").click()
    expect(count).to_be_hidden()
    phone.goto(game.removeprefix("api"))
    offer.click()
    expect(phone.get_by_text("The backup is made.")).to_be_in_viewport()
    ask(phone.shell, f"{game}/undo", {"version": 2})
    phone.goto("/")
    expect(count).to_be_visible()

    phone.evaluate("sessionStorage.standalone = 'yes'")
    phone.goto("/")
    expect(count).to_have_text("1 game has no backup.")
    expect(card.or_(count).filter(visible=True)).to_have_count(0)


def test_everything_goes_from_a_computer_to_a_phone_and_by_the_share_sheet_to_another(phone, tmp_path):
    phone.shell.evaluate(f"() => {{ {SHARING} }}")
    with copy_in(tmp_path / "old") as old, copy_in(tmp_path / "new") as new:
        use_everything(old, tmp_path / "other")
        (backup := tmp_path / "backup.zip").write_bytes(old.backup())
        with (large := tmp_path / "large.zip").open("wb") as file:
            file.truncate(LIMITS.file + 1)
        phone.goto("/history")
        phone.get_by_label("Import a file").set_input_files(large)
        expect(phone.locator("#files .error")).to_contain_text("more than 80 MB")
        phone.get_by_label("Import a file").set_input_files(backup)
        expect(phone.get_by_role("status")).to_contain_text("5 photos were added.")
        phone.goto("/")
        phone.get_by_role("link", name="Back up everything").click()
        shared = phone.shell.locator("[data-shared]").get_attribute("data-shared")
        new.take(bytes(map(int, shared.split(","))))
        assert new.tables() == old.tables()


@pytest.mark.skipif(
    not CORPUS.is_dir(), reason="the corpus of real photos is absent; QWIRKLE_CORPUS can name it"
)
def test_the_photos_of_a_real_game_give_its_pad(playwright, host, tmp_path):
    truth = json.loads((CORPUS / "games" / "wood-table" / "game.json").read_text())
    with closing(Phone(playwright, tmp_path / "profile")) as phone:
        visit(phone.page, host.url)
        game = by_photos(phone, truth, list_photos(CORPUS / "games" / "wood-table")).game
    true, seen = (
        [(one["player"], one["points"], len(one["tiles"])) for one in pad["turns"]] for pad in (truth, game)
    )
    assert seen == true
