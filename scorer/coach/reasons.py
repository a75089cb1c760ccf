"""Why the strategy chose a move, in one sentence."""

from collections.abc import Sequence

from scorer.coach.counting import lines_of_five
from scorer.coach.options import Evaluation, Option, Term, hints_of
from scorer.coach.player_view import PlayerView
from scorer.coach.qwirkles import QwirklesOnOffer, qwirkles
from scorer.messages import Message
from scorer.names import tile_name
from scorer.rules.bits import BIT, Bits, bits_of
from scorer.rules.referee import FULL_LINE, lines_through
from scorer.tiles import Tile

CLEAR_LEAD = 1.0  # points; among moves that score the same, a smaller difference is not worth a sentence
# The terms for the hand offset each other, so they compete with the other terms as one sum.
HAND = (Term.TWINS, Term.PAIRS, Term.UNSEEN, Term.FRESH)
NO_NEW_FIVE = Message("No move scores more, and it leaves the others no new line of five.")
BETTER_OFF = Message("All in all, it should leave you better off.")  # for a term with no sentence of its own
PLAIN = {
    Term.REPLY: Message("It leaves the others less to score on."),
    Term.NEXT_TURN: Message("It sets up a better next turn for you."),
    Term.PAIRS: Message("It keeps more tiles that can go down together."),
    Term.UNSEEN: Message("It keeps the tiles that go better with those still unseen."),
    Term.FRESH: Message("It gets more tiles out of your hand."),
    Term.ENDGAME: Message("With the last tiles played out, it should leave you better off."),
}


def explain_move(
    view: PlayerView, best: Evaluation, moves: Sequence[Evaluation], offer: QwirklesOnOffer
) -> Message:
    """Compares the best move with the one that scores most, and names the term in which it gains most."""
    option = best.option
    if offer.moves:
        return explain_qwirkle_on_offer(view, option, offer)
    if option.goes_out:
        return Message("It goes out, for 6 more, and ends the game.")
    other = max(moves, key=lambda evaluation: (evaluation.option.points, -evaluation.total))
    if option.points == other.option.points and best.total - other.total < CLEAR_LEAD:
        return explain_most_points(view, option)
    gains = {term: best.terms[term] - other.terms[term] for term in best.terms}
    hand = sum(gains.get(term, 0) for term in HAND)
    term = max(gains, key=lambda term: (hand if term in HAND else gains[term], gains[term]))
    # Denying the others a Qwirkle is easier to understand than a larger gain that names no tile.
    safer = explain_safety(view, option, other.option) if gains.get(Term.REPLY, 0) > 0 else None
    return explain_term(view, term, best, other) or safer or PLAIN.get(term, BETTER_OFF)


def explain_qwirkle_on_offer(view: PlayerView, option: Option, offer: QwirklesOnOffer) -> Message:
    """If the hand can make a Qwirkle, the reason mentions it, whether the move makes it or not."""
    made = qwirkles(view.board, option.move)
    if option.goes_out and made:
        return Message("It goes out with a Qwirkle, for 6 more, and ends the game.")
    if option.goes_out:
        return Message(
            "It goes out, for 6 more, which is worth more than your Qwirkle: %(tile)s.",
            tile=tile_name(offer.lines[0][0]),
        )
    return Message("It makes more than one Qwirkle!") if made[1:] else Message("It makes a Qwirkle!")


def explain_most_points(view: PlayerView, option: Option) -> Message:
    (hint,) = hints_of(view, option)
    if hint.blocks:
        return Message(
            "No move scores more, and it blocks a line of five that waits for one tile: %(tile)s.",
            tile=tile_name(hint.blocks[0]),
        )
    laid = dict(option.move)
    for line in lines_of_five({**view.board, **laid}, view.variant, option.hand.kept, through=list(laid)):
        if not line.unseen:
            return Message(
                "No move scores more, and nobody else can hold what its line of five lacks: %(tile)s.",
                tile=tile_name(line.needs),
            )
    if not view.board:
        return Message("It opens the game with your largest group.")
    if sum(len(line.cells) > 1 for line in lines_through({**view.board, **laid}, list(laid))) > 1:
        return Message("It scores in two directions, and no move scores more.")
    if not hint.opens:
        return NO_NEW_FIVE
    return Message("No move scores more.")


def explain_term(view: PlayerView, term: Term, best: Evaluation, other: Evaluation) -> Message | None:
    """A reason that names the tile or the line behind a term, if there is one."""
    kept = best.option.hand.kept
    if term is Term.ENDGAME and best.out_first and not other.out_first:
        return Message("It should let you go out first, for 6 more.")
    if term in (Term.REPLY, Term.ENDGAME):
        return explain_safety(view, best.option, other.option)
    if term is Term.TWINS:
        theirs = other.option.hand.kept
        twins = [tile for tile in theirs if theirs.count(tile) > max(1, kept.count(tile))]
        return Message("It gets rid of a twin: %(tile)s.", tile=tile_name(twins[0])) if twins else None
    lines = [line for line in best.awaited if line not in other.awaited]
    if term is Term.WAITING:
        return explain_kept_tile(lines or best.awaited, kept)
    if term is Term.NEXT_TURN:
        return explain_kept_tile(
            [line for line in lines if not line & ~bits_of(kept)], kept
        )  # those it can finish
    return None


def explain_kept_tile(lines: Sequence[Bits], kept: Sequence[Tile]) -> Message | None:
    if not lines:
        return None
    return Message(
        "It keeps a tile that a line of %(length)d needs for a Qwirkle: %(tile)s.",
        length=FULL_LINE - lines[0].bit_count(),
        tile=tile_name(next(tile for tile in kept if BIT[tile] & lines[0])),
    )


def explain_safety(view: PlayerView, best: Option, other: Option) -> Message | None:
    mine, theirs = hints_of(view, best, other)
    if blocked := [tile for tile in mine.blocks if tile not in theirs.blocks]:
        return Message(
            "It blocks a line of five that waits for one tile: %(tile)s.", tile=tile_name(blocked[0])
        )
    if not theirs.opens or mine.opens:
        return None
    if theirs.points <= mine.points:
        return NO_NEW_FIVE
    if view.counts:
        return Message(
            "Play safe: you could score more, but that leaves the others a line of five to finish."
        )
    return Message(
        "Play safe: you could score %(points)d, but that leaves the others a line of five to finish.",
        points=theirs.points,
    )
