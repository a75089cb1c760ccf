"""Tells a game that was under way before anyone looked from a few turns that were missed."""

from dataclasses import replace
from functools import lru_cache

from scorer.game.events import NEW, Adopt, Entry, Event, Place, Play, Retell
from scorer.game.game import Game
from scorer.rules.splits import MOST_TILES, splits
from scorer.tiles import HAND_SIZE, Cell, Tile
from vision.turns.evidence.open_turns import Evidence, Source

MOST_UNSEEN = 16  # tiles beside a known board; the order of the turns that laid more cannot be worked out
MOST_UNSEEN_OPENING = 2  # turns, on an empty pad
TILES_OF_A_TYPED_TURN = 3  # that may lie there besides, for each; generous, since the points vouch for them


def found_lying(evidence: Evidence) -> frozenset[Cell]:
    """The pending tiles that are too many to be told as turns, with all that lay there before them."""
    cells, pending = frozenset[Cell](), evidence.pending.keys()
    for step in evidence.steps:
        new = step.cells & frozenset(pending)
        if len(new) > HAND_SIZE and not evidence.game.over and _too_many(evidence, cells, new):
            with_it = (
                one.cells for one in evidence.steps if one.source is Source.CAMERA and one.since < step.at
            )
            return cells.union(new, *with_it).intersection(pending)
        cells |= new
    return frozenset()


def adopt_board(evidence: Evidence) -> Adopt:
    """Goes on from the board as it lies, with the totals as they are."""
    game, tiles, cells = evidence.game, evidence.tiles, found_lying(evidence)
    board = {cell: tile for cell, tile in game.board.items() if cell not in evidence.gone}
    said = (step.player for step in evidence.steps if step.player is not None and not step.cells <= cells)
    return Adopt(
        board | {cell: tiles[cell] for cell in cells if cell in tiles},
        game.totals,
        next(said, evidence.chosen),
    )


def adopt_if_in_play(evidence: Evidence) -> tuple[Evidence, tuple[Event, ...]]:
    """Adopts a board that was found lying, once a tile that fits it shows that it is the one in play."""
    found = found_lying(evidence)
    if not found or not (new := evidence.pending.keys() - found):
        return evidence, ()
    game = evidence.game.apply(adopt := adopt_board(evidence))
    if not any(game.judge([laid]).legal for laid in evidence.as_read(new)):
        return evidence, ()
    evidence = replace(evidence.without(evidence.seen.keys() - new), gone=frozenset(), missing=frozenset())
    return replace(evidence, game=game, settled=len(game.turns), written=(), supplied=frozenset()), (adopt,)


def adopt_before_typed(evidence: Evidence, game: Game) -> tuple[Event, ...]:
    """Turns that are typed while a board waits to be adopted come after it, and not among its totals."""
    start = len(evidence.game.record)
    new = game.record[start:]
    typed = all(isinstance(entry.event, Play) and not isinstance(entry.event, Place) for entry in new)
    if not (new and typed and game.record[:start] == evidence.game.record and found_lying(evidence)):
        return ()
    adopt = replace(adopt_board(evidence), next=game.turns[-len(new)].player)
    return (Retell(start, (Entry(NEW, adopt), *new), joins=True),)


def _too_many(evidence: Evidence, earlier: frozenset[Cell], new: frozenset[Cell]) -> bool:
    typed, board = len(evidence.game.unfilled), (*evidence.game.board.items(), *evidence.as_read(earlier))
    if len(new) > MOST_UNSEEN + TILES_OF_A_TYPED_TURN * typed or len(new) > MOST_TILES:
        return True
    if typed:
        return not board and len(new) > HAND_SIZE * typed + HAND_SIZE
    turns = _fewest_turns(board, tuple(evidence.as_read(new)))
    return turns > MOST_UNSEEN_OPENING and not board if turns else not board or len(new) > 2 * HAND_SIZE


@lru_cache(maxsize=4)
def _fewest_turns(board: tuple[tuple[Cell, Tile], ...], new: tuple[tuple[Cell, Tile], ...]) -> int:
    """0 if no legal turns can lay the tiles."""
    return min(map(len, splits(dict(board), dict(new))), default=0)
