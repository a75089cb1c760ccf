"""What the review tells one player: the best turn, the Qwirkles, and a few turns to learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scorer.game.game import Game
from scorer.game.standings import own_turns
from scorer.game.table import Turn
from scorer.review.positions import Position, positions
from scorer.review.set_ups import SetUp
from scorer.review.turns import TurnReview, review_turn

MOST_LESSONS = 3


@dataclass(frozen=True, slots=True)
class Gift:
    """A Qwirkle that a turn set up."""

    position: Position
    set_up: SetUp
    taken: bool  # in the very next turn, as far as its tiles are known


@dataclass(frozen=True, slots=True)
class PlayerReview:
    average: float | None  # points a turn; None without a turn
    best: Position | None
    qwirkles: tuple[Position, ...]  # the turns that made any
    gifts: tuple[Gift, ...]
    lessons: tuple[TurnReview, ...]  # the most missed points first
    reviewed: int  # how many turns laid known tiles on a known board
    best_placed: int  # those of them that missed nothing
    unknown: int  # turns that scored or laid something, and cannot be reviewed


def review_player(game: Game, seat: int) -> PlayerReview:
    """For whoever holds the seat now. It leaves out the turns of one who handed it over."""
    turns, played = turns_of(game, seat), positions(game)
    ids = {turn.id for turn in turns}
    own = [one for one in played if one.turn.id in ids]
    reviews = [review for one in own if (review := review_turn(game, one))]
    lessons = sorted(
        (one for one in reviews if one.missed), key=lambda one: (-one.missed, bool(one.best_sets_up))
    )
    return PlayerReview(
        average=points_a_turn(turns),
        best=max((one for one in own if one.turn.points), key=lambda one: one.turn.points, default=None),
        qwirkles=tuple(one for one in own if one.turn.qwirkles),
        gifts=tuple(gift for review in reviews for gift in gifts(review, played)),
        lessons=tuple(lessons[:MOST_LESSONS]),
        reviewed=len(reviews),
        best_placed=sum(one.position.verdict.legal and not one.missed for one in reviews),
        unknown=sum(bool(turn.tiles or turn.points) for turn in turns) - len(reviews),
    )


def gifts(review: TurnReview, played: Sequence[Position]) -> list[Gift]:
    reply = played[review.position.index + 1 :][:1]
    return [
        Gift(review.position, set_up, any(one.known and set_up.taken_by(one.turn.tiles) for one in reply))
        for set_up in review.set_up
    ]


def turns_of(game: Game, seat: int) -> list[Turn]:
    return [turn for turn in own_turns(game) if turn.player == seat]


def points_a_turn(turns: Iterable[Turn]) -> float | None:
    """A trade or a pass is a turn too. The bonus for going out is left out."""
    points = [turn.points for turn in turns]
    return sum(points) / len(points) if points else None
