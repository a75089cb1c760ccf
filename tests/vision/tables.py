"""Rendered tables for the tests. A tile is a colour's initial and a shape's number, 1 to 6."""

from dataclasses import replace

from lab.render.games import table_for, with_board
from lab.render.layouts import hand
from lab.render.scene import shoot
from scorer.tiles import Color, Shape, Tile

COLORS = {color[0]: color for color in Color}


def tile(word):
    return Tile(COLORS[word[0]], list(Shape)[int(word[1]) - 1])


def row(words, x=0, y=0):
    return {(x + step, y): tile(word) for step, word in enumerate(words.split())}


def column(words, x=0, y=0):
    return {(x, y + step): tile(word) for step, word in enumerate(words.split())}


def small_table(cubes=False, seed=3, size=(560, 420)):
    """Room for the cells from (-3, -3) to (5, 4)."""
    return table_for([(-3, -3), (5, 4)], size, seed, cubes, margin=1)


def photo_of(board, scene=None, **view):
    scene = scene or small_table()
    return shoot(with_board(replace(scene, view=replace(scene.view, **view)), board)).photo


def before_a_hand(gap, elevation=45, x=0.5):
    """A table on which a full hand stands just behind the row y = 0, and faces the lens."""
    scene, held = (
        small_table(size=(720, 480)),
        hand(list(row("b1 g2 y3 b4 o5 g6").values()), (x, -gap), 0, True),
    )
    return replace(scene, pieces=tuple(held), view=replace(scene.view, elevation=elevation, azimuth=0))


def scores(game):
    return [(game.players[turn.player], turn.points) for turn in game.turns]
