"""How a game stands at one moment."""

from dataclasses import dataclass, field
from enum import StrEnum

from scorer.game.events import Play
from scorer.game.house_rules import PLAIN, HouseRules
from scorer.game.rotation import Rotation, following
from scorer.messages import Message, Refusal
from scorer.names import COLOR_NAMES, tile_name
from scorer.rules.referee import GOING_OUT_BONUS, Verdict, judge_in_play
from scorer.rules.supply import unseen
from scorer.tiles import Board, Move, Variant


class IllegalMove(Refusal):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.faults[0].sentence)
        self.verdict = verdict


class HandTooSmall(Refusal):
    """More tiles than the player should hold. If the count is what is wrong, the move may stand."""


class GameOver(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("The game is over."))


class Ending(StrEnum):
    WENT_OUT = "went_out"
    BLOCKED = "blocked"  # nothing fits anywhere
    ALL_PASSED = "all_passed"
    REACHED = "reached"  # the score that the table plays to
    STOPPED = "stopped"  # by the table


@dataclass(frozen=True, slots=True)
class Turn:
    id: int  # stays the same through every edit
    player: int
    play: Play
    tiles: Move = ()
    points: int = 0  # without the bonus for going out
    bonus: int = 0
    qwirkles: int = 0
    verdict: Verdict | None = None  # of a turn that was scored from its tiles
    misfit: Message | None = None  # why it no longer fits, after an earlier turn was edited


@dataclass(frozen=True, slots=True)
class Table:
    players: tuple[str, ...]
    variant: Variant
    next: int
    bag: int | None  # None when it is not known, and so for the hands
    hands: tuple[int, ...] | None  # 0 for a player who has left
    scores: tuple[int, ...]  # with any head start, and without the bonus for going out
    board: Board = field(default_factory=dict)
    turns: tuple[Turn, ...] = ()
    unfilled: tuple[int, ...] = ()  # the turns, by index, whose tiles the board lacks
    passes: int = 0  # in a row, while the bag was not known to hold anything
    ending: Ending | None = None
    went_out: int | None = None
    rules: HouseRules = field(default=PLAIN, kw_only=True)
    play_to: int | None = field(
        default=None, kw_only=True
    )  # the rules', unless the table has played on past it
    order: tuple[int, ...] = field(default=(), kw_only=True)  # the seats still playing, in order of play
    first: int = field(default=0, kw_only=True)  # who opened; if they have left, whoever followed them
    next_follows: bool = field(default=False, kw_only=True)  # from the last turn; else the table named `next`

    def __post_init__(self) -> None:
        if not self.order:
            object.__setattr__(self, "order", tuple(range(len(self.players))))

    @property
    def left(self) -> frozenset[int]:
        """The seats of those who have left."""
        return frozenset(range(len(self.players))).difference(self.order)

    @property
    def rotation(self) -> Rotation:
        return Rotation(len(self.players), self.order, self.next, self.next_follows)

    def following(self, seat: int, steps: int = 1) -> int:
        """Who plays after that seat, or that many turns after it."""
        return following(self.order, seat, steps)

    @property
    def begun(self) -> bool:
        return self.next_follows or bool(self.board)

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def totals(self) -> tuple[int, ...]:
        """One for each player, in the order of `players`."""
        return tuple(
            score + GOING_OUT_BONUS * (seat == self.went_out) for seat, score in enumerate(self.scores)
        )

    @property
    def winners(self) -> tuple[int, ...]:
        totals = self.totals
        best = max(totals[seat] for seat in self.order)
        return tuple(seat for seat in sorted(self.order) if self.over and totals[seat] == best)

    def judge(self, move: Move) -> Verdict:
        """The verdict on a move in this game, where faults that were let stand do not count again."""
        return judge_in_play(self.board, move)

    def warnings(self, move: Move) -> tuple[Message, ...]:
        return warnings(self.board, move, self.variant, opening=not self.board and not self.unfilled)


def warnings(board: Board, move: Move, variant: Variant, opening: bool) -> tuple[Message, ...]:
    """What is odd about a move without making it illegal."""
    laid = [tile for _, tile in move]
    left = unseen([*board.values(), *laid], variant)
    found = [
        Message(
            "That is more %(color)s cubes than one set holds. Is one misread?", color=COLOR_NAMES[tile.color]
        )
        if variant.rolls
        else Message(
            "That is a fourth %(tile)s, and a set has only three. Is one misread?", tile=tile_name(tile)
        )
        for tile in laid
        if left[tile] < 0
    ]
    if variant.rolls and opening and len(move) == 1:
        found.append(Message("Cubes opens with at least two cubes: roll them all again until you can."))
    return tuple(dict.fromkeys(found))
