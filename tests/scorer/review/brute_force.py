"""Searches that share no code with the review's, and games in which there is something to find."""

from functools import cache
from itertools import islice, permutations, product

from scorer import Pass, Place, Reroll, Trade
from scorer.rules.moves import legal_moves
from scorer.tiles import ALL_TILES
from tests.scorer.naive import Box, all_lines, empty_cells_from, score
from tests.scorer.playing import new

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


@cache
def careless_game(seed, variant, players=2):
    """A whole game in which everyone plays any of their 25 best moves."""
    game, box = new(players, variant), Box(players, variant.rolls, seed)
    while not game.over:
        if moves := list(islice(legal_moves(game.board, box.hands[game.next], shuffles=False), 25)):
            box.lay(game.next, move := box.chance.choice(moves)[0])
            game = game.apply(Place(move))
        elif variant.rolls or box.bag:
            box.change_one(game.next)
            game = game.apply(Reroll() if variant.rolls else Trade(1))
        else:
            game = game.apply(Pass())
    return game


def surroundings(board):
    """Each empty cell that touches the board, with the tiles that it touches."""
    found = {}
    for (x, y), tile in board.items():
        for dx, dy in STEPS:
            if (x + dx, y + dy) not in board:
                found.setdefault((x + dx, y + dy), []).append(tile)
    return found


def suits(tile, touched):
    return all((tile.color == old.color) != (tile.shape == old.shape) for old in touched)


def in_line_with(board, cells):
    """The part of the board on which a move's points depend. All of it would take much longer."""
    found = {}
    for (x, y), (dx, dy) in product(cells, STEPS):
        while (x + dx, y + dy) in board:
            x, y = x + dx, y + dy
            found[x, y] = board[x, y]
    return found


def most_points(board, hand):
    """Tries every order of every part of the hand, on every row of empty cells that touches the board."""
    near, best = surroundings(board) or {(0, 0): []}, 0
    unsuited = {(cell, tile) for cell in near for tile in hand if not suits(tile, near[cell])}
    for count in range(1, len(hand) + 1):
        rows = {
            tuple(empty_cells_from(board, start, (dx, dy), count))
            for cell in near
            for dx, dy in STEPS[:2]
            for start in empty_cells_from(board, cell, (-dx, -dy), count)
        }
        for cells in rows:
            for tiles in permutations(hand, count):
                move = tuple(zip(cells, tiles, strict=True))
                if unsuited.isdisjoint(move):
                    best = max(best, score(in_line_with(board, cells), move) or 0)
    return best


def qwirkles_on_offer(board, cubes):
    """The five cells of each Qwirkle that one tile from outside the board would make."""
    down, found = list(board.values()), set()
    colors = [tile.color for tile in down]
    left = [tile for tile in ALL_TILES if (colors.count(tile.color) < 15 if cubes else down.count(tile) < 3)]
    for cell, touched in surroundings(board).items():
        part = in_line_with(board, [cell])
        sixes = [line for line in all_lines({*part, cell}) if len(line) == 6 and cell in line]
        if sixes and any(suits(tile, touched) and score(part, [(cell, tile)]) for tile in left):
            found |= {frozenset(line) - {cell} for line in sixes}
    return found
