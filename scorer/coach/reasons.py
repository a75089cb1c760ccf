"""Why the strategy chose a move, in one sentence."""

from collections.abc import Sequence

from scorer.coach.counting import lines_of_five
from scorer.coach.options import Option, Term, Worth, hints
from scorer.coach.player_view import PlayerView
from scorer.coach.qwirkles import Offer, qwirkles
from scorer.messages import Message
from scorer.names import tile_name
from scorer.rules.bits import BIT, Bits, bits_of
from scorer.rules.referee import FULL_LINE, lines_through
from scorer.tiles import Tile

CLEAR_LEAD = 1.0  # points; among moves that score the same, a smaller difference is not worth a sentence
# These pull against each other, as tiles that are kept are not laid. One decides only if all together do.
HAND = (Term.TWINS, Term.PAIRS, Term.UNSEEN, Term.FRESH)
NO_NEW_FIVE = Message("No move scores more, and it leaves the others no new line of five.")
BETTER_OFF = Message("All in all, it should leave you better off.")  # for a term with no sentence of its own
PLAIN = {
    Term.REPLY: Message("It leaves the others less to score on."),
    Term.NEXT_TURN: Message("It sets up a better next turn for you."),
    Term.PAIRS: Message("It keeps more tiles that can go down together."),
    Term.UNSEEN: Message("It keeps the tiles that go better with those still unseen."),
    Term.FRESH: Message("It gets more tiles out of your hand."),
    Term.RACE: Message("With the last tiles played out, it should leave you better off."),
}


def reason(view: PlayerView, best: Worth, moves: Sequence[Worth], offer: Offer) -> Message:
    """Names the term in which the best move gains most on one that someone counting points might choose."""
    option = best.option
    if offer.moves:
        return about_offer(view, option, offer)
    if option.goes_out:
        return Message("It goes out, for 6 more, and ends the game.")
    other = max(moves, key=lambda worth: (worth.option.points, -worth.total))
    if option.points == other.option.points and best.total - other.total < CLEAR_LEAD:
        return most_points(view, option)
    gains = {term: best.terms[term] - other.terms[term] for term in best.terms}
    hand = sum(gains.get(term, 0) for term in HAND)
    term = max(gains, key=lambda term: (hand if term in HAND else gains[term], gains[term]))
    # A Qwirkle that is kept from the others says more than a larger gain with no tile to show for it.
    safer = about_qwirkles(view, option, other.option) if gains.get(Term.REPLY, 0) > 0 else None
    return in_detail(view, term, best, other) or safer or PLAIN.get(term, BETTER_OFF)


def about_offer(view: PlayerView, option: Option, offer: Offer) -> Message:
    """With a Qwirkle to be had, the reason is about that, whether it is taken or not."""
    made = qwirkles(view.board, option.move)
    if option.goes_out and made:
        return Message("It goes out with a Qwirkle, for 6 more, and ends the game.")
    if option.goes_out:
        return Message(
            "It goes out, for 6 more, which is worth more than your Qwirkle: %(tile)s.",
            tile=tile_name(offer.lines[0][0]),
        )
    return Message("It makes more than one Qwirkle!") if made[1:] else Message("It makes a Qwirkle!")


def most_points(view: PlayerView, option: Option) -> Message:
    (hint,) = hints(view, option)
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


def in_detail(view: PlayerView, term: Term, best: Worth, other: Worth) -> Message | None:
    """The tile or the line behind a term, where there is one."""
    kept = best.option.hand.kept
    if term is Term.RACE and best.out_first and not other.out_first:
        return Message("It should let you go out first, for 6 more.")
    if term in (Term.REPLY, Term.RACE):
        return about_qwirkles(view, best.option, other.option)
    if term is Term.TWINS:
        theirs = other.option.hand.kept
        twins = [tile for tile in theirs if theirs.count(tile) > max(1, kept.count(tile))]
        return Message("It gets rid of a twin: %(tile)s.", tile=tile_name(twins[0])) if twins else None
    lines = [line for line in best.awaited if line not in other.awaited]
    if term is Term.WAITING:
        return kept_for(lines or best.awaited, kept)
    if term is Term.NEXT_TURN:
        return kept_for([line for line in lines if not line & ~bits_of(kept)], kept)  # those it can finish
    return None


def kept_for(lines: Sequence[Bits], kept: Sequence[Tile]) -> Message | None:
    if not lines:
        return None
    return Message(
        "It keeps a tile that a line of %(length)d needs for a Qwirkle: %(tile)s.",
        length=FULL_LINE - lines[0].bit_count(),
        tile=tile_name(next(tile for tile in kept if BIT[tile] & lines[0])),
    )


def about_qwirkles(view: PlayerView, best: Option, other: Option) -> Message | None:
    mine, theirs = hints(view, best, other)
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
