"""The coach's strategy against a player who always takes the most points. `Game` referees every turn."""

import random
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scorer import CLASSIC, CUBES, End, Game, Pass, Place, Shape, Tile, Trade
from scorer.coach import PlayerView, Rolling, advise, swap, without
from scorer.rules.moves import largest_group, legal_moves
from scorer.rules.referee import GOING_OUT_BONUS
from scorer.tiles import ALL_TILES, HAND_SIZE, Move, Variant

GAMES = {CLASSIC: 400, CUBES: 40}  # from seed 0; to tune the strategy, use others
# Cubes cannot be traded, so both players may hold only colours that fit nowhere, with the bag still full.
MOST_PASSES = 20  # in a row; then the table ends the game as it stands


@dataclass(frozen=True, slots=True)
class Choice:
    move: Move = ()
    give: Sequence[Tile] = ()  # to trade, or to roll before placing


@dataclass(frozen=True, slots=True)
class MatchResult:
    lead: int  # the coach's, at the end
    seconds: list[float]  # of processor time, for each time that it was asked


class BagAndHands:
    """The bag and both hands. A player is shown only a `PlayerView`."""

    def __init__(self, variant: Variant, seed: int) -> None:
        self.variant, self.chance = variant, random.Random(seed)
        kinds = [tile for tile in ALL_TILES if not variant.rolls or tile.shape is Shape.CIRCLE]
        self.bag = kinds * (variant.pieces // len(kinds))
        self.chance.shuffle(self.bag)
        self.hands = [self.draw(HAND_SIZE), self.draw(HAND_SIZE)]
        if variant.rolls:
            while len(largest_group(self.hands[0])) < 2:
                self.roll(0, self.hands[0])
        else:
            self.hands.sort(key=lambda hand: -len(largest_group(hand)))  # the largest group opens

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
        others = [tuple(self.hands[1 - game.next])] if self.variant.rolls else []
        return PlayerView(
            game.board, tuple(self.hands[game.next]), self.variant, game.bag, 2, others, rolling
        )


def most_points(view: PlayerView) -> Choice:
    """Trades only when nothing fits. With cubes, it first rolls all that its best move does not need."""
    move, _ = next(legal_moves(view.board, view.hand, GOING_OUT_BONUS * (view.bag == 0)), ((), 0))
    if view.variant.rolls:
        may_roll = view.board and view.rolling is Rolling.FREE
        return Choice(move, without(view.hand, [cube for _, cube in move]) if may_roll else ())
    return Choice(move) if move else Choice(give=swap(view.board, view.hand, view.variant, view.bag).give)


def play(variant: Variant, seed: int) -> MatchResult:
    """One game. The coach opens when the seed is even."""
    game, box, coach = Game.new(("Ann", "Ben"), variant), BagAndHands(variant, seed), seed % 2
    seconds = []

    def ask(rolling: Rolling) -> Choice:
        view = box.view(game, rolling)
        if game.next != coach:
            return most_points(view)
        start = time.process_time()
        advice = advise(view)
        seconds.append(time.process_time() - start)
        return Choice(give=advice.swap.give) if advice.swap else Choice(advice.hints[0].tiles)

    while not game.over:
        seat, choice = game.next, ask(Rolling.FREE)
        if variant.rolls and choice.give:
            box.roll(seat, choice.give)
            choice = ask(Rolling.DONE)
        if choice.give:
            game = game.apply(Trade(len(choice.give)))
            box.trade(seat, choice.give)
        elif choice.move:
            game = game.apply(Place(choice.move))
            box.replace(seat, [tile for _, tile in choice.move])
        else:
            game = game.apply(Pass())
        if not game.over and stalled(game):
            game = game.apply(End())
    return MatchResult(game.totals[coach] - game.totals[1 - coach], seconds)


def stalled(game: Game) -> bool:
    return sum(isinstance(turn.play, Pass) for turn in game.turns[-MOST_PASSES:]) == MOST_PASSES


def match_rows() -> Iterator[tuple[str, str]]:
    for variant, games in GAMES.items():
        yield (
            f"strategy against most points, {variant.name}",
            summary([play(variant, n) for n in range(games)]),
        )


def summary(results: Sequence[MatchResult]) -> str:
    leads = [result.lead for result in results]
    won, times = sum(lead > 0 for lead in leads), [1000 * one for result in results for one in result.seconds]
    return (
        f"{won} of {len(leads)} won ({won / len(leads):.1%}), {leads.count(0)} tied, "
        f"{statistics.mean(leads):+.1f} points a game; "
        f"{statistics.median(times):.0f} ms a move, at worst {max(times):.0f} ms"
    )
