"""What an option is worth while the bag holds tiles: its points, the next round, and the hand it keeps."""

from collections import Counter
from collections.abc import Iterable, Sequence

from scorer.coach.deals import Dealer, Hand
from scorer.coach.forecast import MOST_LACKING, Forecast, lacking_tiles
from scorer.coach.options import Evaluation, Option, Term, groups_in, keep_and_roll
from scorer.coach.player_view import PlayerView, Rolling
from scorer.coach.weights import Feature, Features, Weights
from scorer.rules.bits import BIT, MATES, Bits, bits_of, each
from scorer.rules.board_index import BoardIndex
from scorer.rules.referee import FULL_LINE, GOING_OUT_BONUS
from scorer.tiles import HAND_SIZE, Shape, Tile

# For choosing which moves to look at closely, in points.
HAND_FACTOR = 1.5  # twins and pairs count more here, because the next turn is not yet forecast
SAME_TILES_PENALTY = 0.7  # for each better place for the same tiles, so that other tiles are tried too

# These were set by judgement, and not fitted.
LAST_TILES, LAST_TILES_SHARE = 8, 1 / 3  # with a smaller bag, lines count less, down to this share
# A good place that is left open helps only one of the rivals. So the features of the board are multiplied by
# the number of rivals to this power.
RIVALS_POWER = -0.5

LINE_FEATURES = {  # by the length of the line, and the number of tiles kept for it
    (5, 1): Feature.FIVE_KEPT_1,
    (4, 1): Feature.FOUR_KEPT_1,
    (4, 2): Feature.FOUR_KEPT_2,
    (3, 1): Feature.THREE_KEPT_1,
    (3, 2): Feature.THREE_KEPT_2,
    (3, 3): Feature.THREE_KEPT_3,
}
TERM_OF = {
    Feature.REPLY: Term.REPLY,
    Feature.NEXT_TURN: Term.NEXT_TURN,
    **dict.fromkeys((*LINE_FEATURES.values(), Feature.RIVAL_COPIES, Feature.MISSING_COPIES), Term.WAITING),
    Feature.TWINS: Term.TWINS,
    Feature.PAIRS: Term.PAIRS,
    Feature.MATES_UNSEEN: Term.UNSEEN,
    Feature.COPIES_UNSEEN: Term.UNSEEN,
    Feature.FRESH: Term.FRESH,
}


class Evaluator:
    """Evaluates the options of one position."""

    def __init__(self, view: PlayerView, index: BoardIndex, dealer: Dealer, weights: Weights) -> None:
        self.view, self.index, self.dealer, self.weights = view, index, dealer, weights
        hidden: Iterable[Tile] = dealer.hidden
        if view.variant.rolls:  # any cube that is not yet on the board may come to show any shape
            cubes = [*hidden, *(cube for hand in view.others for cube in hand)]
            hidden = {Tile(cube.color, shape) for cube in cubes for shape in Shape}
        self.copies = Counter(BIT[tile] for tile in hidden)
        self.to_come = sum(self.copies)
        pool = self.to_come | bits_of(view.hand)
        self.wanted = lacking_tiles(
            slot for lane in index.lanes.values() for slot in lane.slots(pool, MOST_LACKING)
        )
        self.board_share = (view.players - 1) ** RIVALS_POWER

    def shortlist(self, options: Sequence[Option], size: int) -> list[Option]:
        """The first option, and the most promising of the others."""
        places: Counter[Hand] = Counter()
        estimates = {hand: self.estimate_hand(hand.kept) for hand in {option.hand for option in options}}

        def promise(option: Option) -> float:
            places[option.hand] += 1
            bonus = GOING_OUT_BONUS * option.goes_out
            return option.points + bonus + estimates[option.hand] - SAME_TILES_PENALTY * places[option.hand]

        ranked = sorted(options, key=promise, reverse=True)
        return [*options[:1], *(option for option in ranked if option is not options[0])][:size]

    def estimate_hand(self, kept: tuple[Tile, ...]) -> float:
        """A quick estimate of what the tiles kept are worth, wherever the other tiles are laid."""
        hand = self.hand_features(kept)
        together = self.points_for({one: hand.get(one, 0) for one in (Feature.TWINS, Feature.PAIRS)})
        lines = self.line_features(self.wanted, kept)
        return HAND_FACTOR * together + sum(map(self.points_for, lines.values()))

    def points_for(self, features: Features) -> float:
        return sum(self.weights[feature] * amount for feature, amount in features.items())

    def evaluate(self, options: Sequence[Option]) -> list[Evaluation]:
        rivals = self.rival_hands()
        forecast = Forecast(self.index, self.dealer, [*rivals, *(option.hand for option in options)])
        return [self.evaluate_one(option, forecast, rivals) for option in options]

    def evaluate_one(self, option: Option, forecast: Forecast, rivals: Sequence[Hand]) -> Evaluation:
        prospects = forecast.after(option.move)
        features = dict.fromkeys(Feature, 0.0) | self.hand_features(option.hand.kept)
        features[Feature.REPLY] = self.board_share * max(forecast.points(prospects, hand) for hand in rivals)
        features[Feature.NEXT_TURN] = forecast.points(prospects, option.hand)
        lines = self.line_features(prospects.wanted, option.hand.kept)
        for line in lines.values():
            for feature, amount in line.items():
                features[feature] += amount

        terms: dict[Term, float] = {Term.POINTS: option.points}
        for feature, term in TERM_OF.items():
            terms[term] = terms.get(term, 0) + self.weights[feature] * features[feature]
        awaited = sorted(lines, key=lambda line: -self.points_for(lines[line]))
        return Evaluation(option, terms, features, tuple(awaited))

    def rival_hands(self) -> list[Hand]:
        """The hands that the other players may have. Open cubes count as they lie, and also rolled again."""
        view = self.view
        hands = [Hand(tuple(hand)) for hand in view.others]
        if view.rolling is not Rolling.ENDS_TURN:
            hands += [
                keep_and_roll(hand, kept) for hand in view.others for kept in ((), *groups_in(hand)[:1])
            ]
        if len(view.others) < view.players - 1:
            finishers = (
                0 if view.variant.rolls else sum(line for line in self.wanted if line.bit_count() == 1)
            )
            hands.append(Hand(drawn=HAND_SIZE, unlikely=finishers))
        return hands

    def line_features(self, wanted: Iterable[Bits], kept: Sequence[Tile]) -> dict[Bits, Features]:
        """The features of each line that can still become a Qwirkle with the help of the tiles kept."""
        held, found = bits_of(kept), {}
        bag = max(0, self.view.likely_bag - len(self.view.hand) + len(kept))
        share = self.board_share * min(1, LAST_TILES_SHARE + (1 - LAST_TILES_SHARE) * bag / LAST_TILES)
        for line in sorted(wanted):
            mine, missing, length = line & held, line & ~held, FULL_LINE - line.bit_count()
            if not mine or missing & ~self.to_come:
                continue
            features = {LINE_FEATURES[length, mine.bit_count()]: share}
            if not self.view.variant.rolls:
                if mine.bit_count() == 1 and missing.bit_count() <= 1:
                    features[Feature.RIVAL_COPIES] = share * (self.copies[mine] - 1)
                if missing.bit_count() == 1:
                    features[Feature.MISSING_COPIES] = share * (self.copies[missing] - 2)
            found[line] = features
        return found

    def hand_features(self, kept: tuple[Tile, ...]) -> Features:
        if self.view.variant.rolls:  # a cube that suits nothing can be rolled again
            return {}
        held, usual = bits_of(kept), self.copies.total() / len(BIT) or 1
        mates = [sum(self.copies[mate] / usual - 1 for mate in each(MATES[tile])) for tile in each(held)]
        return {
            Feature.TWINS: len(kept) - held.bit_count(),
            Feature.PAIRS: sum((MATES[tile] & held).bit_count() for tile in each(held)) / 2,
            Feature.MATES_UNSEEN: sum(mates) / (2 * (FULL_LINE - 1)),
            Feature.COPIES_UNSEEN: sum(self.copies[tile] - usual for tile in each(held)),
            Feature.FRESH: len(self.view.hand) - len(kept),
        }
