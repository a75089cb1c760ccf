"""The rules once more, written as plainly as possible and sharing no code with the engine."""

import random
from itertools import permutations

from scorer import Color, Shape, Tile


def all_lines(board):
    lines = []
    for x, y in board:
        for dx, dy in [(1, 0), (0, 1)]:
            if (x - dx, y - dy) not in board:
                line = [(x, y)]
                while (line[-1][0] + dx, line[-1][1] + dy) in board:
                    line.append((line[-1][0] + dx, line[-1][1] + dy))
                if len(line) > 1:
                    lines.append(line)
    return lines


def score(board, move):
    """The move's points, or None if it is illegal."""
    new = dict(move)
    after = {**board, **new}
    if len(after) != len(board) + len(move):
        return None
    if len(after) == 1:
        return 1
    lines = [line for line in all_lines(after) if any(cell in new for cell in line)]
    if not any(all(cell in line for cell in new) for line in lines):
        return None
    if board and not any(cell in board for line in lines for cell in line):
        return None
    for line in lines:
        colors, shapes = {after[cell].color for cell in line}, {after[cell].shape for cell in line}
        if sorted([len(colors), len(shapes)]) != [1, len(line)]:
            return None
    return sum(12 if len(line) == 6 else len(line) for line in lines)


def empty_cells_from(board, start, step, count):
    cells, (x, y) = [], start
    while len(cells) < count:
        if (x, y) not in board:
            cells.append((x, y))
        x, y = x + step[0], y + step[1]
    return cells


def every_move(board, hand):
    """Each legal move with its points, by trying every order of tiles on every cell near the board."""
    found = {}
    for count in range(1, len(hand) + 1):
        near = range(-count, count + 1)
        starts = {(x + dx, y + dy) for x, y in board for dx in near for dy in near}
        for start in starts - set(board):
            for step in [(1, 0), (0, 1)]:
                cells = empty_cells_from(board, start, step, count)
                for tiles in set(permutations(hand, count)):
                    move = tuple(zip(cells, tiles, strict=True))
                    if (points := score(board, move)) is not None:
                        found[frozenset(move)] = points
    return found


def any_move(board, hand, chance):
    """Some tiles of the hand near the board: more often illegal than not."""
    trait = chance.choice(chance.choice(hand))
    tiles = [tile for tile in hand if trait in tile or chance.random() < 0.03]
    tiles = chance.sample(tiles, chance.randint(1, len(tiles)))
    x, y = chance.choice(list(board) or [(0, 0)])
    start = x + chance.randint(-1, 1), y + chance.randint(-1, 1)
    cells = empty_cells_from(board, start, chance.choice([(1, 0), (0, 1), (-1, 0), (0, -1)]), len(tiles))
    if chance.random() < 0.1:
        cells[-1] = cells[-1][0] + chance.randint(-1, 1), cells[-1][1] + chance.randint(-1, 1)
    return tuple(zip(cells, tiles, strict=True))


class Box:
    """A real bag and real hands."""

    def __init__(self, players, cubes, seed):
        self.chance, self.cubes = random.Random(seed), cubes
        if cubes:
            self.bag = [Tile(color, self.chance.choice(list(Shape))) for color in Color for _ in range(15)]
        else:
            self.bag = [Tile(color, shape) for color in Color for shape in Shape] * 3
        self.chance.shuffle(self.bag)
        self.hands = [[self.bag.pop() for _ in range(6)] for _ in range(players)]

    def lay(self, seat, move):
        for _, tile in move:
            self.hands[seat].remove(tile)
            if self.bag:
                self.hands[seat].append(self.bag.pop())

    def change_one(self, seat):
        old = self.hands[seat].pop(0)
        if self.cubes:
            self.hands[seat].append(Tile(old.color, self.chance.choice(list(Shape))))
        else:
            self.hands[seat].append(self.bag.pop())
            self.bag.insert(0, old)
