"""What a move is worth once the bag is empty: the rest of the game is played out.

Between two players the unseen tiles are the other hand, so nothing is left to chance.
"""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, pstdev

from scorer.coach.counting import without
from scorer.coach.deals import Dealer
from scorer.coach.options import Evaluation, Option, Term
from scorer.coach.player_view import PlayerView, Rolling
from scorer.rules.board_index import BoardIndex
from scorer.rules.moves import moves_on
from scorer.rules.referee import GOING_OUT_BONUS
from scorer.tiles import HAND_SIZE, Tile

DEALS = 4  # how often the unseen tiles are dealt, if it is not known who holds which


def evaluate_endgame(
    view: PlayerView, index: BoardIndex, dealer: Dealer, options: Sequence[Option]
) -> list[Evaluation]:
    closed = view.players - 1 - len(view.others)
    known = not closed or (closed == 1 and len(dealer.hidden) <= HAND_SIZE and not view.variant.rolls)
    deals = [deal_other_hands(view, dealer) for _ in range(1 if known else DEALS)]
    evaluations = []
    for option in options:
        after = index.after(option.move)
        ends = [play_out(view, after, dealer, [option.hand.kept, *hands]) for hands in deals]
        leads = [lead for lead, _ in ends]
        doubt = pstdev(leads) / sqrt(len(leads))  # so that a few lucky deals do not beat a sure thing
        terms = {Term.POINTS: option.points, Term.ENDGAME: fmean(leads) - doubt}
        evaluations.append(
            Evaluation(option, terms, out_first=2 * sum(first for _, first in ends) > len(ends))
        )
    return evaluations


def deal_other_hands(view: PlayerView, dealer: Dealer) -> list[Sequence[Tile]]:
    """The open hands, and the unseen tiles shared evenly among the other players."""
    closed, pieces = view.players - 1 - len(view.others), dealer.shuffled()
    hands = [pieces[seat::closed] for seat in range(closed)]
    if len(pieces) > HAND_SIZE * closed:  # tiles are missing from the board, so the count tells nothing
        hands = [hand[: dealer.chance.randint(1, HAND_SIZE)] for hand in hands]
    return [*view.others, *hands]


def play_out(
    view: PlayerView, index: BoardIndex, dealer: Dealer, hands: list[Sequence[Tile]]
) -> tuple[float, bool]:
    """Plays to the end, with everyone taking the most points. Seat 0 has just moved.

    Returns what seat 0 gains on the average opponent, and whether it goes out.
    """
    shares = [1.0, *[-1 / (len(hands) - 1)] * (len(hands) - 1)]
    lead, seat, passes = 0.0, 0, 0
    out = not hands[0]
    while not out and passes < len(hands):
        seat = (seat + 1) % len(hands)
        best = next(moves_on(index, hands[seat], GOING_OUT_BONUS), None)
        if not best and view.variant.rolls:
            hands[seat] = list(map(dealer.roll, hands[seat]))
            if view.rolling is not Rolling.ENDS_TURN:
                best = next(moves_on(index, hands[seat], GOING_OUT_BONUS), None)
        passes = 0 if best else passes + 1
        if best:
            move, points = best
            index, hands[seat] = index.after(move), without(hands[seat], [tile for _, tile in move])
            lead, out = lead + shares[seat] * points, not hands[seat]
    return lead + shares[seat] * GOING_OUT_BONUS * out, out and seat == 0
