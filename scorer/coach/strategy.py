"""The turn likeliest to win: the one that promises the largest lead at the end of the game."""

from dataclasses import dataclass

from scorer.coach.best_moves import Exchange, Hint, swap
from scorer.coach.counting import without
from scorer.coach.deals import Dealer, Hand
from scorer.coach.endgame import race
from scorer.coach.evaluation import Scales
from scorer.coach.forecast import Forecast
from scorer.coach.options import Option, Worth, exchanges, hints, placings, rolls
from scorer.coach.player_view import PlayerView, Rolling
from scorer.coach.qwirkles import Offer
from scorer.coach.reasons import reason
from scorer.coach.weights import WEIGHTS, Weights
from scorer.messages import Message
from scorer.rules.board_index import BoardIndex
from scorer.rules.moves import largest_group

SHORTLIST = 12  # moves that are weighed in full; 28 won no more games
WORTH_ROLLING = 0.25  # points that a free roll must promise, beyond the error of the forecast
NOTHING_FITS = Message("As it is, no tile of this hand can be laid.")


@dataclass(frozen=True, slots=True)
class Advice:
    hints: tuple[Hint, ...]  # the best first
    swap: Exchange | None  # a trade or a roll that beats them all; always there when nothing fits
    reason: Message  # for the swap if there is one, or else for the first hint
    worth: Worth | None = None  # of what is advised, unless that is a free roll or a pass


def advise(view: PlayerView, count: int | None = 10, weights: Weights = WEIGHTS) -> Advice:
    """The best `count` moves, or all of them, and whether to trade or to roll instead."""
    if not view.hand:
        return Advice((), None, Message("There is no tile in the hand."))
    layout, dealer = BoardIndex.of(view.board), Dealer(view.hidden(), view.variant.rolls)
    scales, moves = Scales(view, layout, dealer, weights), placings(view, layout, count)
    size = len(moves) if count is None else max(count, SHORTLIST)
    offer, options = Offer(view, moves), scales.shortlist(moves, size)
    options += [one for one in offer.moves[:1] if one not in options] + exchanges(view, stuck=not moves)
    worths = scales.weigh(options) if view.likely_bag else race(view, layout, dealer, options)
    worths.sort(key=lambda worth: (not offer.allows(worth.option), -worth.total))
    placed = [worth for worth in worths if worth.option.move]
    best = hints(view, *(worth.option for worth in placed[:count]))
    if view.variant.rolls and (roll := roll_first(view, layout, dealer, moves, offer)):
        return Advice(best, *roll)
    if not worths:
        return Advice((), *no_move(view))
    if not worths[0].option.move:
        return Advice(best, giving(view, worths[0].option.hand), why_exchange(view, moves), worths[0])
    return Advice(best, None, reason(view, worths[0], placed, offer), worths[0])


def roll_first(
    view: PlayerView, layout: BoardIndex, dealer: Dealer, moves: list[Option], offer: Offer
) -> tuple[Exchange, Message] | None:
    """The cubes to roll before placing, if that promises more points."""
    if not view.board:
        if len(largest_group(view.hand)) > 1 or len(view.hand) == 1:
            return None
        return giving(view, Hand()), Message("The opening needs two cubes that can share a line.")
    if view.rolling is not Rolling.FREE or any(option.goes_out for option in moves):
        return None
    needed = {cube for option in offer.moves[:1] for _, cube in option.move}
    hands = [hand for hand in rolls(view.hand) if needed <= set(hand.kept)]
    if not hands:
        return None
    forecast = Forecast(layout, dealer, hands)
    chances, now = forecast.after(()), max((option.points for option in moves), default=0)
    expected, hand = max(((forecast.points(chances, hand), hand) for hand in hands), key=lambda one: one[0])
    if expected <= now + WORTH_ROLLING * bool(moves):
        return None
    why = Message("Rolling first should bring more than the %(points)d on offer now.", points=now)
    if view.counts:
        why = Message("Rolling first should bring more than is on offer now.")
    return giving(view, hand), why if moves else NOTHING_FITS


def no_move(view: PlayerView) -> tuple[Exchange, Message]:
    if view.variant.rolls and view.rolling is Rolling.DONE:
        return Exchange(Message("Nothing fits: pass."), (), tuple(view.hand)), NOTHING_FITS
    return swap(view.board, view.hand, view.variant, view.likely_bag), NOTHING_FITS


def giving(view: PlayerView, hand: Hand) -> Exchange:
    advice = Message("Roll these again.") if view.variant.rolls else Message("Trade these.")
    return Exchange(advice, tuple(without(view.hand, hand.kept)), hand.kept)


def why_exchange(view: PlayerView, moves: list[Option]) -> Message:
    if not moves:
        return NOTHING_FITS
    if view.counts:
        return Message("A better hand is worth more than any move could score.")
    return Message(
        "A better hand is worth more than the %(points)d that a move could score.", points=moves[0].points
    )
