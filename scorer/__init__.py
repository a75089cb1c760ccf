"""The rules of Qwirkle and Qwirkle Cubes: no pictures, no files, no clock.

The names in `__all__` are the project's public Python interface.
"""

from scorer.game.events import End, Pass, Place, Points, Redo, Reroll, Trade, Undo
from scorer.game.game import Game
from scorer.game.house_rules import HouseRules
from scorer.game.table import IllegalMove
from scorer.messages import Refusal
from scorer.rules.referee import Reason, Verdict, judge
from scorer.tiles import CLASSIC, CUBES, Color, Shape, Tile

__all__ = [
    "CLASSIC",
    "CUBES",
    "Color",
    "End",
    "Game",
    "HouseRules",
    "IllegalMove",
    "Pass",
    "Place",
    "Points",
    "Reason",
    "Redo",
    "Refusal",
    "Reroll",
    "Shape",
    "Tile",
    "Trade",
    "Undo",
    "Verdict",
    "judge",
]
