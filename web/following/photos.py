"""Scores one game's photos. A photo that is refused, asked about or undone leaves nothing behind."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from scorer.tiles import Cell, Tile
from vision.geometry.plane import Plane
from vision.images.board_crops import board_picture, tile_picture
from vision.locate.photo import locate
from vision.read.model import Model
from vision.read.reading import Group, Photo
from vision.turns.changes import Edited
from vision.turns.prompts import Kind, Prompt
from web.following.outcome import PhotoOutcome, outcome_of
from web.games.service import Games
from web.games.state import GameState, Pictures
from web.games.writes import Write, plan_write


@dataclass(frozen=True, slots=True)
class BoardPosition:
    """Where the board lay in a photo. That helps to place a board of a few tiles in the next one."""

    plane: Plane
    new: frozenset[tuple[Cell, Tile]]  # the tiles that it added; it counts only while the pad has them all


class PhotoScorer:
    def __init__(self, games: Games, game_id: str, model: Callable[[], Model]) -> None:
        self._model = model
        self._games = games
        self._game_id = game_id
        self._positions: tuple[BoardPosition, ...] = ()  # the oldest first

    def take(self, photo: Photo) -> tuple[GameState, PhotoOutcome]:
        """The photo is read again if the game changes while it is being read."""
        attempts: list[tuple[PhotoOutcome, tuple[BoardPosition, ...]]] = []

        def plan(state: GameState) -> Write:
            write, outcome, positions = _score_photo(state, photo, self._positions, self._model())
            attempts.append((outcome, positions))
            return write

        state = self._games.update(self._game_id, plan)
        outcome, self._positions = attempts[-1]
        return state, outcome


def crop_pictures(photo: Photo, tiles: Group) -> Pictures:
    doubts = {cell: tile_picture(photo, seen) for cell, seen in tiles.items() if not seen.sure}
    return Pictures(board_picture(photo, tiles) if tiles else None, doubts)


def _score_photo(
    state: GameState, photo: Photo, positions: tuple[BoardPosition, ...], model: Model
) -> tuple[Write, PhotoOutcome, tuple[BoardPosition, ...]]:
    """What the photo makes of the state, what it came to, and the positions that count afterwards."""
    caught_up = plan_write(state, (), [Edited()] if state.lags else ())
    before = caught_up.state
    positions = tuple(position for position in positions if position.new <= before.game.board.items())
    located = locate(photo, model, before.engine.known_from_pad, positions[-1].plane if positions else None)
    if not located.change:
        assert located.refusal
        return (
            _with_prompt(caught_up, Kind.UNSEEN, outcome := PhotoOutcome("unsure", located.refusal)),
            outcome,
            positions,
        )
    seen, plane = located.difference.seen, located.difference.plane
    scored = plan_write(before, (), [located.change], crop_pictures(photo, seen))
    write = Write(scored.state, caught_up.events + scored.events, caught_up.log + scored.log)
    outcome = outcome_of(before.game, write.state.game, write.state.feedback, located.change)
    new = frozenset((cell, seen[cell].tile) for cell in seen.keys() - before.game.board.keys())
    if plane and new:
        positions += (BoardPosition(plane, new),)
    if outcome.result in ("scored", "unchanged"):
        write = _with_prompt(write, Kind.NOTE, outcome)
    return write, outcome, positions


def _with_prompt(write: Write, kind: Kind, outcome: PhotoOutcome) -> Write:
    return write._replace(state=replace(write.state, photo_prompt=Prompt(kind, "photo", outcome.message)))
