"""Games of the coach against greedy players, who always take the most points. `Game` referees every turn."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from scorer import End, Game, Pass, Place, Shape, Tile, Trade
from scorer.coach import PlayerView, Rolling, advise, swap, without
from scorer.coach.weights import WEIGHTS, Features, Weights
from scorer.rules.moves import largest_group, legal_moves
from scorer.rules.referee import GOING_OUT_BONUS
from scorer.tiles import ALL_TILES, HAND_SIZE, Move, Variant

# Cubes cannot be traded, so all players may hold only colours that fit nowhere, with the bag still full.
MOST_PASSES = 20  # in a row; then the table ends the game as it stands


@dataclass(frozen=True, slots=True)
class Choice:
    move: Move = ()
    give: Sequence[Tile] = ()  # to trade, or to roll before placing
    features: Features | None = None  # as the coach counted them, if it weighed this choice


@dataclass(frozen=True, slots=True)
class CoachedTurn:
    """A turn that the coach chose by its weights."""

    features: Features
    lead: float  # over the average opponent, after the turn
    bag: int  # tiles in it after the turn


@dataclass(frozen=True, slots=True)
class MatchResult:
    """One game, from the coach's side."""

    lead: float  # over the average opponent, at the end
    margin: int  # over the best opponent, so the coach has won if it is above 0
    seconds: list[float]  # of processor time, for each time that the coach was asked
    turns: list[CoachedTurn]


class BagAndHands:
    """The bag and every hand. A player is shown only a `PlayerView`."""

    def __init__(self, variant: Variant, players: int, seed: int) -> None:
        self.variant, self.chance = variant, random.Random(seed)
        kinds = [tile for tile in ALL_TILES if not variant.rolls or tile.shape is Shape.CIRCLE]
        self.bag = kinds * (variant.pieces // len(kinds))
        self.chance.shuffle(self.bag)
        self.hands = [self.draw(HAND_SIZE) for _ in range(players)]
        if variant.rolls:
            while len(largest_group(self.hands[0])) < 2:
                self.roll(0, self.hands[0])
        else:  # the largest group opens
            self.hands = self.hands_from(max(range(players), key=self.group_size))

    def group_size(self, seat: int) -> int:
        return len(largest_group(self.hands[seat]))

    def hands_from(self, seat: int) -> list[list[Tile]]:
        return self.hands[seat:] + self.hands[:seat]

    def draw(self, count: int) -> list[Tile]:
        drawn, self.bag = self.bag[:count], self.bag[count:]
        return self.rolled(drawn) if self.variant.rolls else drawn

    def rolled(self, cubes: Sequence[Tile]) -> list[Tile]:
        return [Tile(cube.color, self.chance.choice(list(Shape))) for cube in cubes]

    def roll(self, seat: int, cubes: Sequence[Tile]) -> None:
        self.hands[seat] = without(self.hands[seat], cubes) + self.rolled(cubes)

    def replace(self, seat: int, tiles: Sequence[Tile]) -> None:
        self.hands[seat] = without(self.hands[seat], tiles) + self.draw(len(tiles))

    def trade(self, seat: int, tiles: Sequence[Tile]) -> None:
        self.replace(seat, tiles)
        self.bag += tiles
        self.chance.shuffle(self.bag)

    def view(self, game: Game, rolling: Rolling) -> PlayerView:
        hand, *others = map(tuple, self.hands_from(game.next))
        open_hands = others if self.variant.rolls else []
        return PlayerView(game.board, hand, self.variant, game.bag, len(self.hands), open_hands, rolling)


def choose_greedily(view: PlayerView) -> Choice:
    """Trades only when nothing fits. With cubes, it first rolls all that its best move does not need."""
    move, _ = next(legal_moves(view.board, view.hand, GOING_OUT_BONUS * (view.bag == 0)), ((), 0))
    if view.variant.rolls:
        may_roll = view.board and view.rolling is Rolling.FREE
        return Choice(move, without(view.hand, [cube for _, cube in move]) if may_roll else ())
    return Choice(move) if move else Choice(give=swap(view.board, view.hand, view.variant, view.bag).give)


def choose_as_advised(view: PlayerView, weights: Weights) -> Choice:
    advice = advise(view, weights=weights)
    features = advice.evaluation.features if advice.evaluation else None
    if advice.swap:
        return Choice(give=advice.swap.give, features=features)
    return Choice(advice.hints[0].tiles, features=features)


def play(variant: Variant, players: int, seed: int, weights: Weights = WEIGHTS) -> MatchResult:
    """Plays one game. Over consecutive seeds the coach takes each seat in turn."""
    game = Game.new(tuple(f"Player {seat + 1}" for seat in range(players)), variant)
    box, coach = BagAndHands(variant, players, seed), seed % players
    seconds, turns = [], []

    def ask(rolling: Rolling) -> Choice:
        view = box.view(game, rolling)
        if game.next != coach:
            return choose_greedily(view)
        start = time.process_time()
        choice = choose_as_advised(view, weights)
        seconds.append(time.process_time() - start)
        return choice

    while not game.over:
        choice = ask(Rolling.FREE)
        if variant.rolls and choice.give:
            box.roll(game.next, choice.give)
            choice = ask(Rolling.DONE)
        game = take_turn(game, box, choice)
        if choice.features:
            turns.append(CoachedTurn(choice.features, lead_of(coach, game), len(box.bag)))
        if not game.over and stalled(game):
            game = game.apply(End())
    best_other = max(total for seat, total in enumerate(game.totals) if seat != coach)
    return MatchResult(lead_of(coach, game), game.totals[coach] - best_other, seconds, turns)


def take_turn(game: Game, box: BagAndHands, choice: Choice) -> Game:
    if choice.give:
        box.trade(game.next, choice.give)
        return game.apply(Trade(len(choice.give)))
    if choice.move:
        box.replace(game.next, [tile for _, tile in choice.move])
        return game.apply(Place(choice.move))
    return game.apply(Pass())


def lead_of(seat: int, game: Game) -> float:
    """How far a player is ahead of the average opponent."""
    own = game.totals[seat]
    return own - (sum(game.totals) - own) / (len(game.totals) - 1)


def stalled(game: Game) -> bool:
    return sum(isinstance(turn.play, Pass) for turn in game.turns[-MOST_PASSES:]) == MOST_PASSES
