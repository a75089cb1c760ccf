"""Games for tests to start from."""

from functools import cache

from scorer import CLASSIC, Game, Pass, Place, Reroll, Trade
from scorer.formats.notation import position
from scorer.rules.moves import legal_moves
from tests.scorer.naive import Box

NAMES = ("Ann", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


def new(players=2, variant=CLASSIC):
    return Game.new(NAMES[:players], variant)


def move(drawing):
    return position(drawing)[1]


def place(drawing, **options):
    return Place(move(drawing), **options)


@cache
def whole_game(seed, players=2, variant=CLASSIC):
    """The turns of a game in which everyone plays their best move until it is over."""
    game, box, turns = new(players, variant), Box(players, variant.rolls, seed), []
    while not game.over:
        if best := next(legal_moves(game.board, box.hands[game.next]), None):
            box.lay(game.next, best[0])
            turns.append(Place(best[0]))
        elif variant.rolls or box.bag:
            box.change_one(game.next)
            turns.append(Reroll() if variant.rolls else Trade(1))
        else:
            turns.append(Pass())
        game = game.apply(turns[-1])
    return tuple(turns)
