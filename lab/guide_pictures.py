"""Takes the pictures in `docs/images` from the running product: `python -m lab.guide_pictures FOLDER`.

The games are played by `lab.render.games`, and the camera sees a rendered table.
"""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import BrowserType, Page, expect, sync_playwright

from lab.benchmark.browser import QUIET, as_camera, find_chromium
from lab.render.games import play_out, table_for
from lab.render.staged_film import LEFT, NEAR, Frames, StagedFilm
from scorer.formats.public_json import turn_json
from scorer.game.events import Place
from scorer.game.game import Game
from scorer.game.table import Turn
from scorer.rules.moves import legal_moves
from vision.images.photos import to_jpeg
from web.host.server import serving

PLAYERS = ("Ann", "Ben", "Cy")
ANIMALS = ("fox", "owl", "cat")
SEED = 19
FRAME_SIZE = (800, 600)
DRAWN_RATE, PLAYED_RATE = 5, 30  # frames a second
LAST_FRAME_STAYS = 90  # seconds, after which Chromium plays the film again
PATIENCE = 60_000  # milliseconds
SETTLING = 900  # milliseconds: animations end, and the next tap is no double tap
# Headless Chromium grants no wake lock, and names its cameras after the film's path.
AS_ON_A_PHONE = """
navigator.wakeLock.request = async () => Object.assign(new EventTarget(), { release() {} });
Object.defineProperty(MediaDeviceInfo.prototype, "label", { value: "Back camera" });
"""


@dataclass(frozen=True)
class Studio:
    """Opens pages of one running server, and saves their pictures into `folder`."""

    chromium: BrowserType
    url: str
    scratch: Path
    folder: Path

    @contextmanager
    def phone(self, frames: Frames | None = None) -> Iterator[Page]:
        """A page of a phone's size. Its camera plays the frames."""
        camera = as_camera(self._write_video(frames)) if frames else []
        with self.chromium.launch(executable_path=find_chromium(), args=[*QUIET, *camera]) as browser:
            page = browser.new_page(
                base_url=self.url,
                locale="en",
                viewport={"width": 360, "height": 680},
                device_scale_factor=1.5,
                has_touch=True,
                reduced_motion="reduce",
            )
            page.set_default_timeout(PATIENCE)
            page.add_init_script(AS_ON_A_PHONE)
            yield page

    def save(self, page: Page, name: str) -> None:
        page.mouse.move(0, 0)
        page.wait_for_timeout(SETTLING)
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(self.folder / f"{name}.png", optimize=True)

    def _write_video(self, frames: Frames) -> Path:
        jpegs = [to_jpeg(frame, 75) for frame, _ in frames]
        film = b"".join(jpeg * (PLAYED_RATE // DRAWN_RATE) for jpeg in jpegs)
        video = self.scratch / "table.mjpeg"
        video.write_bytes(film + jpegs[-1] * PLAYED_RATE * LAST_FRAME_STAYS)
        return video


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).filter(visible=True).first.click()


def open_game(page: Page, game: Game, turns: Sequence[Turn], tab: str) -> str:
    """Starts a game with those turns on its pad, and returns its id."""
    game_id: str = page.request.post("/api/games", data={"players": PLAYERS}).json()["id"]
    for version, turn in enumerate(turns):
        entry = {"version": version, "tiles": turn_json(game, turn)["tiles"]}
        page.request.post(f"/api/games/{game_id}/turns", data=entry, fail_on_status_code=True)
    page.goto(f"/games/{game_id}#{tab}")
    return game_id


def lay_tiles(page: Page, turn: Turn, game: Game) -> None:
    """Taps in the turn's tiles, each beside one that already lies."""
    lying, waiting = set(game.before_turn(game.turns.index(turn)).board), dict(turn.tiles)
    while waiting:
        x, y = next((x, y) for x, y in waiting if lying & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)})
        tile, square = waiting.pop((x, y)), page.locator(f'#board [data-x="{x}"][data-y="{y}"]')
        if not square.and_(page.locator(".cursor")).count():
            square.click(force=True)
        page.locator(f"#offered [data-color={tile.color}][data-shape={tile.shape}]").click()
        expect(square).to_contain_class("tile")
        lying.add((x, y))


def show_the_start(studio: Studio, game: Game) -> None:
    with studio.phone() as page:
        page.goto("/")
        press(page, "Add a player")
        for seat, name in enumerate(PLAYERS):
            page.get_by_label("Name").nth(seat).fill(name)
        page.get_by_label("Name").last.blur()
        studio.save(page, "start")
        press(page, "Start the game")
        expect(page.locator("#opener")).to_contain_text("Who opens?")
        studio.save(page, "opener")
        press(page, "Menu")
        press(page, "Players and coach")
        for seat, animal in reversed(list(enumerate(ANIMALS))):
            page.locator(f'[data-profile="{seat}"]').click()
            expect(page.locator(f'[data-profile="{seat}"]')).to_have_attribute("aria-pressed", "true")
            press(page, animal)
            page.wait_for_timeout(SETTLING)
        studio.save(page, "players")


def score_by_hand(studio: Studio, game: Game) -> None:
    with studio.phone() as page:
        game_id = open_game(page, game, game.turns[:7], "points")
        press(page, "7")
        studio.save(page, "keypad")
        press(page, "Erase")
        page.locator('[data-seat="0"]').click()
        expect(page.locator("#ledger-title")).to_be_visible()
        studio.save(page, "total")
        press(page, "Close")
        page.locator("#pad [data-turn]").nth(4).click()
        expect(page.locator("#turn-title")).to_be_visible()
        studio.save(page, "turn")
        page.get_by_text("Give it to another player").click()
        page.locator("details[open] select").select_option(label="Cy")
        page.locator("details[open] .preview b").first.wait_for()
        page.locator("details[open] .actions").scroll_into_view_if_needed()
        studio.save(page, "give")
        press(page, "Close")
        press(page, "Tiles")
        lay_tiles(page, game.turns[7], game)
        studio.save(page, "tiles")
        page.request.delete(f"/api/games/{game_id}")


def ask_the_referee(studio: Studio, game: Game) -> None:
    with studio.phone() as page:
        page.goto("/referee")
        for x, keys in enumerate(("r1", "r2", "r3", "r1")):
            square = page.locator(f'#board [data-x="{x}"][data-y="0"]')
            if x == 3:
                page.get_by_label("2. The move").check()
            if not square.and_(page.locator(".cursor")).count():
                square.click(force=True)
            page.locator("body").press_sequentially(keys)
            expect(square).to_contain_class("tile")
        expect(page.locator("#ruling")).to_contain_text("not legal")
        studio.save(page, "legal")


def ask_for_a_hint(studio: Studio, game: Game) -> None:
    with studio.phone() as page:
        game_id = open_game(page, game, game.turns[:6], "points")
        press(page, "Menu")
        press(page, "Players and coach")
        page.locator("#profile-hints").select_option(label="Up to the place")
        press(page, "Close")
        press(page, "Coach")
        expect(page.locator("#hand .slot")).to_have_count(6)
        page.keyboard.type("r6g5b2y3o1p4")
        press(page, "A hint, please!")
        press(page, "Where?")
        studio.save(page, "hint")
        press(page, "Menu")
        press(page, "Players and coach")
        page.locator("#profile-hints").select_option(label="Off")
        page.wait_for_timeout(SETTLING)
        page.request.delete(f"/api/games/{game_id}")


def film_the_first_round(studio: Studio, game: Game) -> None:
    film = StagedFilm(table_for(game.before_turn(4).board, FRAME_SIZE, SEED), DRAWN_RATE)
    first, second = (dict(turn.tiles) for turn in game.turns[:2])
    frames = chain(film.wait(5), film.lay(first, NEAR), film.wait(4), film.lay(second, LEFT), film.wait(1))
    with studio.phone(frames) as page:
        game_id = open_game(page, game, (), "camera")
        page.locator("#opener button").first.click()
        studio.save(page, "placement")
        press(page, "Start the camera")
        page.get_by_label("A move is final after").select_option("60")
        press(page, "Play")
        expect(page.locator("#move .mover")).to_have_text("Ben")
        expect(page.locator("#camera-status")).to_contain_text(f"all {len(first) + len(second)} tiles")
        studio.save(page, "first-round")
        press(page, "Wrong?")
        studio.save(page, "wrong")
        page.request.delete(f"/api/games/{game_id}")


def film_a_qwirkle(studio: Studio, game: Game) -> None:
    last = next(index for index, turn in enumerate(game.turns) if turn.qwirkles and index > 8)
    board = game.before_turn(last + 1).board
    film = StagedFilm(table_for(board, FRAME_SIZE, SEED, margin=1.8), DRAWN_RATE)
    film.board = dict(board)
    with studio.phone(film.wait(0.2)) as page:
        game_id = open_game(page, game, game.turns[: last + 1], "camera")
        press(page, "Start the camera")
        expect(page.locator(".viewfinder .found")).to_have_count(len(board))
        studio.save(page, "aim")
        press(page, "Play")
        page.set_viewport_size({"width": 960, "height": 540})
        page.emulate_media(color_scheme="dark")
        press(page, "Table display")
        expect(page.locator("#camera-status")).to_contain_text("tiles match")
        studio.save(page, "display")
        page.request.delete(f"/api/games/{game_id}")


def show_the_ending(studio: Studio, game: Game) -> None:
    with studio.phone() as page:
        open_game(page, game, game.turns, "points")
        expect(page.locator("#winner")).to_be_visible()
        studio.save(page, "podium")
        page.goto("/")
        page.get_by_role("link", name="History").click()
        studio.save(page, "history")


def show_the_review(studio: Studio, game: Game) -> None:
    """Its players always take the most points, so one move is laid again in a worse place."""
    last = next(turn for turn in game.turns[12:] if len(turn.tiles) > 1 and turn.points > 7)
    before = game.before_turn(game.turns.index(last))
    moves = legal_moves(before.board, [tile for _, tile in last.tiles])
    worse = next(move for move, points in moves if points < last.points and len(move) == len(last.tiles))
    game = before.apply(Place(worse))
    with studio.phone() as page:
        game_id = open_game(page, game, game.turns, "points")
        page.request.post(f"/api/games/{game_id}/turns", data={"version": len(game.turns), "trade": 2})
        page.request.post(f"/api/games/{game_id}/end", data={"version": len(game.turns) + 1})
        page.goto(f"/games/{game_id}/review?seat={last.player}")
        page.locator(".missed").scroll_into_view_if_needed()
        studio.save(page, "review")
        page.locator("#review").get_by_role("link", name="Puzzles").click()
        press(page, "Hint")
        studio.save(page, "puzzle")
        page.request.delete(f"/api/games/{game_id}")


SCENES: tuple[Callable[[Studio, Game], None], ...] = (
    show_the_start,
    score_by_hand,
    ask_the_referee,
    ask_for_a_hint,
    film_the_first_round,
    film_a_qwirkle,
    show_the_ending,
    show_the_review,
)


def take_pictures(folder: Path) -> None:
    game = play_out(SEED, 80, PLAYERS)
    folder.mkdir(parents=True, exist_ok=True)
    expect.set_options(timeout=PATIENCE)
    with TemporaryDirectory() as scratch, serving(Path(scratch, "data")) as server, sync_playwright() as tool:
        for scene in SCENES:
            scene(Studio(tool.chromium, server.url, Path(scratch), folder), game)


if __name__ == "__main__":
    take_pictures(Path(sys.argv[1]))
