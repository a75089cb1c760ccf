"""The moves with the most points, and what to do with a hand of which nothing fits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from scorer.coach.counting import lines_of_five, without
from scorer.messages import Message
from scorer.names import tile_name
from scorer.rules.moves import largest_group, legal_moves, moves_in_play
from scorer.rules.referee import GOING_OUT_BONUS, fitting_in_play
from scorer.tiles import Board, Move, Tile, Variant, rim


@dataclass(frozen=True, slots=True)
class Hint:
    tiles: Move
    points: int  # without the bonus for going out
    opens: tuple[Tile, ...]  # the tiles that could make a Qwirkle afterwards, and not before
    blocks: tuple[Tile, ...]  # the tiles that could make a Qwirkle before, and no longer can
    goes_out: bool

    @property
    def bonus(self) -> int:
        return GOING_OUT_BONUS * self.goes_out

    @property
    def total(self) -> int:
        """What the player's total gains."""
        return self.points + self.bonus

    @property
    def warnings(self) -> tuple[Message, ...]:
        return tuple(Message("Leaves a Qwirkle open: %(tile)s.", tile=tile_name(tile)) for tile in self.opens)

    @property
    def notes(self) -> tuple[Message, ...]:
        return (
            *self.warnings,
            *(Message("Blocks a Qwirkle: %(tile)s.", tile=tile_name(tile)) for tile in self.blocks),
            *([Message("Goes out, for 6 more.")] if self.goes_out else []),
        )


@dataclass(frozen=True, slots=True)
class Exchange:
    """What to trade or to roll again. With nothing to give, it is a pass."""

    advice: Message
    give: tuple[Tile, ...]
    keep: tuple[Tile, ...]


def best_moves(
    board: Board,
    hand: Sequence[Tile],
    variant: Variant,
    count: int | None = 10,
    bag: int | None = None,
    in_play: bool = False,
) -> tuple[Hint, ...]:
    """The best moves, the best first. With a `count`, the same tiles on the same cells are offered once.

    `in_play` judges them as a game does, where a fault that was let stand does not count again.
    """
    search = moves_in_play if in_play else legal_moves
    moves = search(board, hand, whole_hand_bonus=GOING_OUT_BONUS * (bag == 0), shuffles=count is None)
    return hints_for(islice(moves, count), board, hand, variant, bag)


def hints_for(
    moves: Iterable[tuple[Move, int]], board: Board, hand: Sequence[Tile], variant: Variant, bag: int | None
) -> tuple[Hint, ...]:
    """The moves, each with the Qwirkles that it opens and blocks."""
    before = {line.cells: line.needs for line in lines_of_five(board, variant, hand) if line.open}

    def hint(move: Move, points: int) -> Hint:
        laid = dict(move)
        rest = without(hand, list(laid.values()))
        lines = lines_of_five(
            {**board, **laid}, variant, rest, through=[*laid, *(cells[0] for cells in before)]
        )
        standing = {line.cells: line.open for line in lines}
        goes_out = bag == 0 and len(move) == len(hand)
        if goes_out:
            return Hint(move, points, (), (), goes_out)
        opens = tuple(line.needs for line in lines if line.open and line.cells not in before)
        blocks = tuple(needs for cells, needs in before.items() if standing.get(cells) is False)
        return Hint(move, points, opens, blocks, goes_out)

    return tuple(hint(*found) for found in moves)


def swap(board: Board, hand: Sequence[Tile], variant: Variant, bag: int | None = None) -> Exchange:
    """Keeps the tiles that could go down together, and changes the others."""
    if bag == 0 and not variant.rolls:
        return Exchange(Message("Nothing fits and the bag is empty: pass."), (), tuple(hand))
    group = largest_group(hand)
    give = without(hand, group[: len(hand) - 1] if len(group) > 1 else ())
    if variant.rolls:
        wanted = {tile.color for cell in rim(board) for tile in fitting_in_play(board, cell)}
        give = [cube for cube in give if cube.color in wanted] or [
            cube for cube in hand if cube.color in wanted
        ]
        if not give:
            return Exchange(Message("No side of these cubes fits anywhere: pass."), (), tuple(hand))
        advice = Message("Nothing fits. Roll these again.")
    else:
        give = sorted(give, key=lambda tile: -hand.count(tile))[:bag]  # twins first, if the bag is low
        advice = Message("Nothing fits. Trade these.")
    return Exchange(advice, tuple(give), tuple(without(hand, give)))
