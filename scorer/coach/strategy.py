"""The turn likeliest to win: the one that promises the largest lead at the end of the game."""

from dataclasses import dataclass

from scorer.coach.best_moves import Exchange, Hint, swap
from scorer.coach.counting import without
from scorer.coach.deals import Dealer, Hand
from scorer.coach.endgame import evaluate_endgame
from scorer.coach.evaluation import Evaluator
from scorer.coach.forecast import Forecast
from scorer.coach.options import Evaluation, Option, exchange_options, hints_of, move_options, roll_choices
from scorer.coach.player_view import PlayerView, Rolling
from scorer.coach.qwirkles import QwirklesOnOffer
from scorer.coach.reasons import explain_move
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
    swap: Exchange | None  # a trade or a roll that beats every move; always set when nothing fits
    reason: Message  # for the swap if there is one, or else for the first hint
    evaluation: Evaluation | None = None  # of what is advised, unless that is a free roll or a pass


def advise(view: PlayerView, count: int | None = 10, weights: Weights = WEIGHTS) -> Advice:
    """The best `count` moves, or all of them, and whether to trade or to roll instead."""
    if not view.hand:
        return Advice((), None, Message("There is no tile in the hand."))
    index, dealer = BoardIndex.of(view.board), Dealer(view.hidden(), view.variant.rolls)
    evaluator, moves = Evaluator(view, index, dealer, weights), move_options(view, index, count)
    size = len(moves) if count is None else max(count, SHORTLIST)
    offer, options = QwirklesOnOffer(view, moves), evaluator.shortlist(moves, size)
    options += [one for one in offer.moves[:1] if one not in options]
    options += exchange_options(view, stuck=not moves)
    ranked = (
        evaluator.evaluate(options) if view.likely_bag else evaluate_endgame(view, index, dealer, options)
    )
    ranked.sort(key=lambda one: (not offer.allows(one.option), -one.total))
    placed = [one for one in ranked if one.option.move]
    hints = hints_of(view, *(one.option for one in placed[:count]))
    if view.variant.rolls and (roll := advise_free_roll(view, index, dealer, moves, offer)):
        return Advice(hints, *roll)
    if not ranked:
        return Advice((), *advise_when_stuck(view))
    best = ranked[0]
    if not best.option.move:
        return Advice(hints, exchange_for(view, best.option.hand), explain_exchange(view, moves), best)
    return Advice(hints, None, explain_move(view, best, placed, offer), best)


def advise_free_roll(
    view: PlayerView, index: BoardIndex, dealer: Dealer, moves: list[Option], offer: QwirklesOnOffer
) -> tuple[Exchange, Message] | None:
    """The cubes to roll before placing, if that promises more points."""
    if not view.board:
        if len(largest_group(view.hand)) > 1 or len(view.hand) == 1:
            return None
        return exchange_for(view, Hand()), Message("The opening needs two cubes that can share a line.")
    if view.rolling is not Rolling.FREE or any(option.goes_out for option in moves):
        return None
    needed = {cube for option in offer.moves[:1] for _, cube in option.move}
    hands = [hand for hand in roll_choices(view.hand) if needed <= set(hand.kept)]
    if not hands:
        return None
    forecast = Forecast(index, dealer, hands)
    prospects, now = forecast.after(()), max((option.points for option in moves), default=0)
    expected, hand = max(((forecast.points(prospects, hand), hand) for hand in hands), key=lambda one: one[0])
    if expected <= now + WORTH_ROLLING * bool(moves):
        return None
    why = Message("Rolling first should bring more than the %(points)d on offer now.", points=now)
    if view.counts:
        why = Message("Rolling first should bring more than is on offer now.")
    return exchange_for(view, hand), why if moves else NOTHING_FITS


def advise_when_stuck(view: PlayerView) -> tuple[Exchange, Message]:
    if view.variant.rolls and view.rolling is Rolling.DONE:
        return Exchange(Message("Nothing fits: pass."), (), tuple(view.hand)), NOTHING_FITS
    return swap(view.board, view.hand, view.variant, view.likely_bag), NOTHING_FITS


def exchange_for(view: PlayerView, hand: Hand) -> Exchange:
    advice = Message("Roll these again.") if view.variant.rolls else Message("Trade these.")
    return Exchange(advice, tuple(without(view.hand, hand.kept)), hand.kept)


def explain_exchange(view: PlayerView, moves: list[Option]) -> Message:
    if not moves:
        return NOTHING_FITS
    if view.counts:
        return Message("A better hand is worth more than any move could score.")
    return Message(
        "A better hand is worth more than the %(points)d that a move could score.",
        points=moves[0].points,
    )
