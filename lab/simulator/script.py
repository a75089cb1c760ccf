"""What a script is made of. Times are seconds from the start of the film."""

from dataclasses import dataclass, replace
from enum import StrEnum

from scorer.game.game import Game
from scorer.rules.referee import Reason
from scorer.tiles import Cell, Tile

REACH_TIME = 0.7  # seconds from rest to a cell, and again back: an unhurried arm
AFTERMATH = 30  # seconds of quiet at the end, so that whoever follows the game can close it


@dataclass(frozen=True, slots=True)
class Person:
    side: float  # degrees from the board's x axis toward its y axis, so they grow clockwise
    sleeve: tuple[int, int, int]  # blue, green, red, 0 to 255


class Action(StrEnum):
    LAY = "lay"
    LIFT = "lift"
    POINT = "point"
    STRAIGHTEN = "straighten"
    SORT = "sort"
    DRAW = "draw"
    KNOCK = "knock"


@dataclass(frozen=True, slots=True)
class Reach:
    action: Action
    player: int
    turn: int  # the index in `Game.turns` of the turn that it goes with
    at: float  # when the fingers arrive, and a tile lands or leaves
    stay: float  # seconds until they withdraw
    cells: tuple[Cell, ...] = ()  # one; several when counting or knocking; none off the board
    tile: Tile | None = None  # that is laid or lifted
    hand: tuple[Tile, ...] | None = None  # what the player holds afterwards, if that changes

    @property
    def until(self) -> float:
        return self.at + self.stay


@dataclass(frozen=True, slots=True)
class HiddenSpell:
    """A spell in which the camera sees nothing of the board, while play goes on."""

    at: float
    until: float


@dataclass(frozen=True, slots=True)
class Foul:
    """A tile that breaks a rule, and lies there until it is taken back."""

    player: int
    turn: int
    cell: Cell
    tile: Tile
    reasons: tuple[Reason, ...]
    at: float
    until: float


class Mishap(StrEnum):
    """Something that happens at a family's table, and makes the game hard to follow."""

    KNOCKED = "knocked"  # a hand knocks tiles askew, and they are put back
    CARTON = "carton"  # a carton stands before part of the board for a few turns
    OUTGROWN = "outgrown"  # the board grows out of the picture, until the camera is moved back
    PHONE_TAKEN = "phone-taken"  # the phone is picked up for a turn, and put down elsewhere
    BARE_ARMS = "bare-arms"  # all arms are bare and alike, and two players sit side by side
    SORTED_HAND = "sorted-hand"  # a hand lies flat, sorted into a legal line, from before the opening


@dataclass(frozen=True, slots=True)
class Incident:
    """A mishap in one script, and the time that it lasts."""

    mishap: Mishap
    at: float
    until: float
    player: int | None = None  # whose doing it is, where that shows


@dataclass(frozen=True, slots=True)
class Script:
    game: Game  # as it truly ends; `game.first` opened it
    people: tuple[Person, ...]  # in the order of `game.players`
    dealt: tuple[tuple[Tile, ...], ...]  # the hands at the start
    acts: tuple[Reach | HiddenSpell, ...]  # in the order of their `at`
    fouls: tuple[Foul, ...]
    length: float  # seconds, with a quiet time after the last act
    incident: Incident | None = None

    @property
    def mishap(self) -> Mishap | None:
        return self.incident.mishap if self.incident else None

    @property
    def reaches(self) -> tuple[Reach, ...]:
        return tuple(act for act in self.acts if isinstance(act, Reach))

    @property
    def spells(self) -> tuple[HiddenSpell, ...]:
        return tuple(act for act in self.acts if isinstance(act, HiddenSpell))

    def board_at(self, time: float) -> dict[Cell, Tile]:
        """What lies on the table, seen or not, and whether or not it stays."""
        board = {}
        for reach in self.reaches:
            if reach.at > time:
                break
            if reach.action is Action.LAY and reach.tile:
                board[reach.cells[0]] = reach.tile
            elif reach.action is Action.LIFT:
                del board[reach.cells[0]]
        return board

    def first_turns(self, count: int) -> "Script":
        """The evening as if the players had stopped after so many turns. Add a mishap afterwards."""
        if count < 1 or self.incident:
            raise ValueError("A script can be cut to one turn or more, and only before it gets a mishap.")
        if count >= len(self.game.turns):
            return self
        reaches = [reach for reach in self.reaches if reach.turn < count]
        end = max(reach.until for reach in reaches)
        acts: list[Reach | HiddenSpell] = [*reaches, *(spell for spell in self.spells if spell.until < end)]
        return replace(
            self,
            game=self.game.before_turn(count),
            acts=tuple(sorted(acts, key=lambda act: act.at)),
            fouls=tuple(foul for foul in self.fouls if foul.turn < count),
            length=end + AFTERMATH,
        )
