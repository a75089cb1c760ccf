"""Tells a game that was under way before anyone looked from a few turns that were missed."""

from dataclasses import replace
from itertools import groupby

from scorer.game.events import NEW, Adopt, Entry, Event, Place, Play, Retell
from scorer.game.game import Game
from scorer.rules.splits import MOST_TILES, splits
from scorer.tiles import HAND_SIZE, Cell
from vision.turns.ledger import Ledger

MOST_UNSEEN = 16  # tiles beside a known board; the order of the turns that laid more cannot be worked out
MOST_UNSEEN_OPENING = 2  # turns, on an empty pad
TILES_OF_A_TYPED_TURN = 3  # that may lie there besides, for each; generous, since the points vouch for them


def found_lying(ledger: Ledger) -> list[Cell]:
    """The pending tiles that are too many to be told as turns, with all that lay there before them."""
    game, cells = ledger.game, list[Cell]()
    for _, group in groupby(ledger.pending, key=lambda cell: ledger.pending[cell].batch):
        batch = list(group)
        if len(batch) > HAND_SIZE and not game.over and _too_many(ledger, cells, batch):
            at = ledger.pending[batch[0]].at
            late = [cell for cell, one in ledger.pending.items() if not one.photo and one.since < at]
            return list(dict.fromkeys([*cells, *batch, *late]))
        cells += batch
    return []


def adopting(ledger: Ledger, cells: list[Cell]) -> Adopt:
    """Goes on from the board as it lies, with the totals as they are."""
    game = ledger.game
    board = {cell: tile for cell, tile in game.board.items() if cell not in ledger.gone}
    return Adopt(board | {cell: ledger.landings[cell].tile for cell in cells}, game.totals)


def adopted_first(ledger: Ledger, game: Game) -> tuple[Event, ...]:
    """Turns that are typed while a board waits to be adopted come after it, and not among its totals."""
    start = len(ledger.game.record)
    new = game.record[start:]
    typed = all(isinstance(entry.event, Play) and not isinstance(entry.event, Place) for entry in new)
    if not (new and typed and game.record[:start] == ledger.game.record and (lying := found_lying(ledger))):
        return ()
    adopt = replace(adopting(ledger, lying), next=game.turns[-len(new)].player)
    return (Retell(start, (Entry(NEW, adopt), *new), joins=True),)


def _too_many(ledger: Ledger, earlier: list[Cell], batch: list[Cell]) -> bool:
    game, typed = ledger.game, len(ledger.game.unfilled)
    board = {**game.board, **ledger.as_read(earlier)}
    if len(batch) > min(MOST_TILES, MOST_UNSEEN + TILES_OF_A_TYPED_TURN * typed):
        return True
    ways = splits(board, {cell: ledger.landings[cell].tile for cell in batch})
    if not ways:
        return bool(typed) or not board or len(batch) > 2 * HAND_SIZE
    return not board and len(ways[0]) > typed + MOST_UNSEEN_OPENING
