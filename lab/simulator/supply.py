"""The bag and the hands of a game that is really dealt."""

from random import Random

from scorer.rules.moves import largest_group
from scorer.tiles import ALL_TILES, HAND_SIZE, Shape, Tile, Variant


class Supply:
    def __init__(self, players: int, variant: Variant, rng: Random) -> None:
        self._rng = rng
        if variant.rolls:
            self.bag = [self._rolled(tile) for tile in ALL_TILES[:: len(Shape)] * variant.pieces_per_color]
        else:
            self.bag = list(ALL_TILES * (variant.pieces // len(ALL_TILES)))
        rng.shuffle(self.bag)
        self.hands: list[list[Tile]] = [[] for _ in range(players)]
        for player in range(players):
            self.draw(player)
        while variant.rolls and len(largest_group(self.hands[0])) < 2:
            self.roll(0, HAND_SIZE)
        groups = [len(largest_group(hand)) for hand in self.hands]
        self.opener = 0 if variant.rolls else groups.index(max(groups))  # the first seat is the oldest

    def draw(self, player: int) -> None:
        hand = self.hands[player]
        while self.bag and len(hand) < HAND_SIZE:
            hand.append(self.bag.pop())

    def trade(self, player: int) -> int:
        """Swaps some tiles for new ones, and says how many."""
        hand = self.hands[player]
        count = self._rng.randint(1, min(len(hand), len(self.bag)))
        spare = [hand.pop(self._rng.randrange(len(hand))) for _ in range(count)]
        self.draw(player)
        self.bag += spare
        self._rng.shuffle(self.bag)
        return count

    def roll(self, player: int, count: int) -> None:
        hand = self.hands[player]
        for index in self._rng.sample(range(len(hand)), min(count, len(hand))):
            hand[index] = self._rolled(hand[index])

    def _rolled(self, cube: Tile) -> Tile:
        return Tile(cube.color, self._rng.choice(list(Shape)))
