"""What an option is worth while the bag holds tiles: its points, the next round, and the hand it keeps."""

from collections import Counter
from collections.abc import Iterable, Sequence

from scorer.coach import weights
from scorer.coach.deals import Dealer, Hand
from scorer.coach.forecast import MOST_LACKING, Forecast, wanted_by
from scorer.coach.options import Option, Term, Worth, groups_in, rolling
from scorer.coach.player_view import PlayerView, Rolling
from scorer.rules.bits import BIT, MATES, Bits, bits_of, each
from scorer.rules.board_index import BoardIndex
from scorer.rules.referee import FULL_LINE, GOING_OUT_BONUS
from scorer.tiles import HAND_SIZE, Shape, Tile

# For choosing which moves to look at closely, in points.
HAND_AT_A_GLANCE = 1.5  # times the terms for the hand, which then stand in for the next turn as well
SAME_TILES = 0.7  # off for each better place for the same tiles, so that other tiles get their look


class Scales:
    """Weighs the options of one position."""

    def __init__(self, view: PlayerView, layout: BoardIndex, dealer: Dealer) -> None:
        self.view, self.layout, self.dealer = view, layout, dealer
        hidden: Iterable[Tile] = dealer.hidden
        if view.variant.rolls:  # any cube that is not yet on the board may come to show any shape
            cubes = [*hidden, *(cube for hand in view.others for cube in hand)]
            hidden = {Tile(cube.color, shape) for cube in cubes for shape in Shape}
        self.copies = Counter(BIT[tile] for tile in hidden)
        self.to_come = sum(self.copies)
        pool = self.to_come | bits_of(view.hand)
        self.wanted = wanted_by(
            slot for lane in layout.lanes.values() for slot in lane.slots(pool, MOST_LACKING)
        )
        self.crowd = (view.players - 1) ** weights.CROWD

    def shortlist(self, options: Sequence[Option], size: int) -> list[Option]:
        """The first option, and the most promising of the others."""
        places: Counter[Hand] = Counter()
        glances = {hand: self.glance(hand.kept) for hand in {option.hand for option in options}}

        def promise(option: Option) -> float:
            places[option.hand] += 1
            bonus = GOING_OUT_BONUS * option.goes_out
            return option.points + bonus + glances[option.hand] - SAME_TILES * places[option.hand]

        ranked = sorted(options, key=promise, reverse=True)
        return [*options[:1], *(option for option in ranked if option is not options[0])][:size]

    def glance(self, kept: tuple[Tile, ...]) -> float:
        """Roughly what the tiles kept are worth, wherever the others go."""
        terms = self.hand_terms(kept)
        together = terms.get(Term.TWINS, 0) + terms.get(Term.PAIRS, 0)
        return HAND_AT_A_GLANCE * together + sum(self.waiting(self.wanted, kept).values())

    def weigh(self, options: Sequence[Option]) -> list[Worth]:
        rivals = self.rivals()
        forecast = Forecast(self.layout, self.dealer, [*rivals, *(option.hand for option in options)])
        worths = []
        for option in options:
            chances = forecast.after(option.move)
            waiting = self.waiting(chances.wanted, option.hand.kept)
            reply = max(forecast.points(chances, hand) for hand in rivals)
            terms = {
                Term.POINTS: option.points,
                Term.REPLY: weights.REPLY * self.crowd * reply,
                Term.NEXT_TURN: weights.NEXT_TURN * forecast.points(chances, option.hand),
                Term.WAITING: sum(waiting.values()),
                **self.hand_terms(option.hand.kept),
            }
            worths.append(Worth(option, terms, tuple(sorted(waiting, key=lambda line: -waiting[line]))))
        return worths

    def rivals(self) -> list[Hand]:
        """What the others may play from. An open hand is taken as it lies, and as it may be rolled."""
        view = self.view
        hands = [Hand(tuple(hand)) for hand in view.others]
        if view.rolling is not Rolling.ENDS_TURN:
            hands += [rolling(hand, kept) for hand in view.others for kept in ((), *groups_in(hand)[:1])]
        if len(view.others) < view.players - 1:
            finishers = (
                0 if view.variant.rolls else sum(line for line in self.wanted if line.bit_count() == 1)
            )
            hands.append(Hand(drawn=HAND_SIZE, unlikely=finishers))
        return hands

    def waiting(self, wanted: Iterable[Bits], kept: Sequence[Tile]) -> dict[Bits, float]:
        """What it is worth to hold tiles for each line that can still become a Qwirkle."""
        held, found = bits_of(kept), {}
        bag = max(0, self.view.likely_bag - len(self.view.hand) + len(kept))
        share = min(1, weights.LAST_TILES_SHARE + (1 - weights.LAST_TILES_SHARE) * bag / weights.LAST_TILES)
        for line in sorted(wanted):
            mine, missing, length = line & held, line & ~held, FULL_LINE - line.bit_count()
            if not mine or missing & ~self.to_come:
                continue
            worth = weights.WAITING[length, mine.bit_count()]
            if not self.view.variant.rolls:
                if mine.bit_count() == 1 and missing.bit_count() <= 1:
                    worth += weights.RIVAL_COPY * (self.copies[mine] - 1)
                if missing.bit_count() == 1:
                    worth += weights.MISSING_COPY * (self.copies[missing] - 2)
            found[line] = worth * share * self.crowd
        return found

    def hand_terms(self, kept: tuple[Tile, ...]) -> dict[Term, float]:
        if self.view.variant.rolls:  # a cube that suits nothing can be rolled again
            return {}
        held, usual = bits_of(kept), self.copies.total() / len(BIT) or 1
        mates = [sum(self.copies[mate] / usual - 1 for mate in each(MATES[tile])) for tile in each(held)]
        return {
            Term.TWINS: weights.TWIN * (len(kept) - held.bit_count()),
            Term.PAIRS: weights.PAIR * sum((MATES[tile] & held).bit_count() for tile in each(held)) / 2,
            Term.UNSEEN: weights.MATES_UNSEEN * sum(mates) / (2 * (FULL_LINE - 1))
            + weights.COPY_UNSEEN * sum(self.copies[tile] - usual for tile in each(held)),
            Term.FRESH: weights.FRESH * (len(self.view.hand) - len(kept)),
        }
