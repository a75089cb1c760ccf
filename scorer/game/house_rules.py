"""What a table agrees on before its game."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorer.game.pairs import Pair
from scorer.messages import Message, Refusal
from scorer.tiles import Variant

MOST_AGREED = 999  # points, for a head start or a target; a whole game gives two players about 200 each


@dataclass(frozen=True, slots=True)
class HouseRules:
    head_starts: tuple[int, ...] = ()  # one for each player, or none at all; they count in the totals
    play_to: int | None = None  # the first to reach it wins, with no bonus
    reroll_ends_turn: bool = True  # in Cubes. Otherwise players roll and then place, which needs no entry
    pairs: tuple[Pair, ...] = ()  # each has the seat that bears its name

    def __post_init__(self) -> None:
        object.__setattr__(self, "head_starts", tuple(self.head_starts) if any(self.head_starts) else ())

    def head_start(self, seat: int) -> int:
        return self.head_starts[seat] if seat < len(self.head_starts) else 0


PLAIN = HouseRules()


def check(rules: HouseRules, players: Sequence[str], variant: Variant) -> None:
    if rules.head_starts and len(rules.head_starts) != len(players):
        raise Refusal(Message("Give a head start for every player, or for none."))
    if not all(0 <= points <= MOST_AGREED for points in rules.head_starts):
        raise Refusal(Message("A head start is 0 to %(most)d points.", most=MOST_AGREED))
    if rules.play_to is not None and not 1 <= rules.play_to <= MOST_AGREED:
        raise Refusal(Message("The score to play to is 1 to %(most)d points.", most=MOST_AGREED))
    for name, points in zip(players, rules.head_starts, strict=False):
        if rules.play_to is not None and points >= rules.play_to:
            raise Refusal(Message("%(name)s's head start would already win the game.", name=name))
    if not rules.reroll_ends_turn and not variant.rolls:
        raise Refusal(Message("Only Qwirkle Cubes has a re-roll: trade instead."))
