"""What the table can tell the tracker with one tap. Each is passed to `Tracker.overrule`."""

from dataclasses import replace

from scorer.messages import Message, Refusal
from scorer.tiles import Cell, Tile
from vision.live.turns import Turns, no_tiles
from vision.questions import placing


def finish(turns: Turns) -> None:
    """A legal pending move is final now."""
    if turns.beyond_doubt:
        turns.finish()


def let_stand(turns: Turns) -> None:
    if turns.tiles:
        turns.finish(events=placing(turns.game, [tuple(turns.tiles.items())]))


def tell(turns: Turns, cell: Cell, tile: Tile | None) -> None:
    """What really lies on a cell of the pending move. None says that it is no tile."""
    if cell not in turns.pending.tiles:
        raise Refusal(Message("No tile lies there."))
    if tile:
        turns.told[cell] = tile
    else:
        turns.dismissed.add(cell)
        turns.keep({at: seen for at, seen in turns.pending.tiles.items() if at != cell}, turns.pending.at)


def same_turn(turns: Turns) -> None:
    """The pending tiles belong to the last turn."""
    if not turns.last:
        raise Refusal(Message("The camera did not see the turn before. Correct that turn on the pad."))
    turns.reopen()


def new_turn(turns: Turns) -> None:
    """The tiles that landed last are the next player's."""
    if not turns.pending.tiles and turns.divisible:
        turns.reopen()
    turns.part()


def give_to(turns: Turns, player: int) -> None:
    """The pending move is this player's, and nobody traded before it."""
    named = None if player == turns.game.next else player
    turns.pending = replace(turns.pending, player=named, skipped=False, side=None)


def traded(turns: Turns, player: int) -> None:
    """This player laid nothing: just before the pending move if it seemed to be theirs, else after it."""
    if player != turns.game.next:
        finish(turns)
    turns.apply(replace(no_tiles(turns.game), player=None if player == turns.game.next else player))
    turns.pending = replace(turns.pending, player=None, skipped=False)
