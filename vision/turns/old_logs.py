"""The lines of logs in formats 1 and 2 that mean something else than today's changes."""

from dataclasses import dataclass
from typing import TypeAlias

from scorer.game.corrections import AFTER, BEFORE, give_turn, move_tiles, split_turn
from scorer.game.events import Event
from scorer.game.game import Game
from scorer.tiles import Cell
from vision.turns.changes import Change, Edited, Photographed, Seen, Whose
from vision.turns.engine import Engine


@dataclass(frozen=True, slots=True)
class PhotoDifference:
    """How a photo differed from the pad's board together with the tiles that were in question."""

    tiles: tuple[Seen, ...] = ()
    lifted: tuple[Cell, ...] = ()
    hidden: tuple[Cell, ...] = ()


@dataclass(frozen=True, slots=True)
class WhoseTile:
    """The table said who laid the tile on a cell. With no cell: whose move was under way, or came next."""

    player: int
    cell: Cell | None = None


@dataclass(frozen=True, slots=True)
class Linked:
    """The table said whether two tiles were laid in one turn."""

    cell: Cell
    other: Cell
    together: bool


OldChange: TypeAlias = PhotoDifference | WhoseTile | Linked


def upgrade(line: Change | OldChange, engine: Engine) -> Change:
    """What the engine is told today for a line of any log."""
    evidence = engine.evidence
    match line:
        case PhotoDifference(tiles, lifted, hidden):
            stayed = {cell: one for cell, one in evidence.pending.items() if cell not in lifted}
            shown = stayed | {one.cell: one for one in tiles}
            return Photographed(tuple(shown.values()), tuple(sorted({*lifted, *evidence.gone})), hidden)
        case WhoseTile(player, (_, _) as cell) if cell in list(evidence.pending)[1:]:
            pending = list(evidence.pending)
            return Whose(player, tuple(pending[pending.index(cell) :]))
        case WhoseTile(player, cell) if cell is None or cell in evidence.pending:
            return Whose(player)
        case Linked(cell, other, True) if (
            cell in evidence.pending and (at := _turn_of(engine.game, other)) is not None
        ):
            turn = engine.game.turns[at]
            return Whose(turn.player, (*dict(turn.tiles), *evidence.pending))
        case WhoseTile() | Linked():
            return Edited()
    return line


def edits_for(line: Change | OldChange, game: Game) -> list[Event]:
    """An answer about tiles on the pad is an edit today. A saved game has its outcome already."""
    match line:
        case WhoseTile(player, (_, _) as cell) if (at := _turn_of(game, cell)) is not None:
            return [give_turn(game, at, player)] if game.turns[at].player != player else []
        case Linked(cell, other, together):
            one, two = _turn_of(game, cell), _turn_of(game, other)
            if one is None or two is None or (one == two) == together:
                return []
            if together:
                return [move_tiles(game, two, [other], BEFORE if one < two else AFTER)]
            return [split_turn(game, one, [other], game.following(game.turns[one].player))]
    return []


def _turn_of(game: Game, cell: Cell) -> int | None:
    return next((at for at, turn in enumerate(game.turns) if cell in dict(turn.tiles)), None)
