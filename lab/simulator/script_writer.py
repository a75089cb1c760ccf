"""Plays a whole game from a real bag, and writes down what everybody does and when."""

from random import Random

from lab.simulator import move_choice
from lab.simulator.distractions import hidden_spells, with_gestures
from lab.simulator.habits import USUAL, Habits, Span, seconds
from lab.simulator.script import AFTERMATH, Action, Foul, HiddenSpell, Reach, Script
from lab.simulator.seating import seat
from lab.simulator.supply import Supply
from scorer.game.events import Pass, Place, Play, Reroll, Trade
from scorer.game.game import Game
from scorer.rules.referee import fitting, judge
from scorer.tiles import CLASSIC, HAND_SIZE, Cell, Move, Tile, Variant, rim

__all__ = ["USUAL", "Habits", "Script", "write_script"]

NAMES = ("Ann", "Ben", "Cleo", "Dev")
TOUCH = 0.25  # seconds that fingers stay on a tile that they lay or lift
BREATHER = 0.75  # seconds, at least, from one reach of a player to the next: the arm has to get there
PATIENCE = 40  # turns in a row without a tile; then what would fit is stuck in the bag, and they deal again


def write_script(
    seed: int, habits: Habits = USUAL, players: int | None = None, variant: Variant = CLASSIC
) -> Script:
    """A game to its natural end. The number of players follows from the seed unless it is given."""
    rng = Random(seed)
    count = rng.randint(2, len(NAMES)) if players is None else players
    if not 2 <= count <= len(NAMES):
        raise ValueError(f"A script is for 2 to {len(NAMES)} players, not {count}.")
    people = seat(count, habits, rng)
    writer = _ScriptWriter(count, variant, habits, rng)
    while not writer.game.over:
        writer.take_turn()
        if not any(turn.tiles for turn in writer.game.turns[-PATIENCE:]):
            writer = _ScriptWriter(count, variant, habits, rng)
    acts: list[Reach | HiddenSpell] = [
        *with_gestures(writer.reaches, writer.game, habits, rng),
        *hidden_spells(writer.reaches[0].at, writer.now, habits, rng),
    ]
    acts.sort(key=lambda act: act.at)
    length = max(writer.now, *(act.until for act in acts)) + AFTERMATH
    return Script(writer.game, people, writer.dealt, tuple(acts), tuple(writer.fouls), length)


class _ScriptWriter:
    """A game under way. `now` is the moment of the last tile, or of the last turn without one."""

    def __init__(self, players: int, variant: Variant, habits: Habits, rng: Random) -> None:
        self.habits, self.rng = habits, rng
        self.supply = Supply(players, variant, rng)
        self.dealt = tuple(map(tuple, self.supply.hands))
        self.game = Game.new(NAMES[:players], variant, self.supply.opener)
        self.reaches: list[Reach] = []
        self.fouls: list[Foul] = []
        self.now = 0.0
        self._free = [0.0] * players  # from when each can be somewhere else

    @property
    def hand(self) -> list[Tile]:
        return self.supply.hands[self.game.next]

    def take_turn(self) -> None:
        game, habits = self.game, self.habits
        replies = bool(game.turns and game.turns[-1].tiles) and self._chance(habits.quick_reply)
        wait = seconds(habits.between_turns, self.rng)
        if game.variant.rolls and game.board and not replies and self._chance(habits.rolls_first):
            self.supply.roll(game.next, self.rng.randint(1, HAND_SIZE))
            self._rummage(Action.SORT, self.now + wait / 3)
        move = self._move()
        self.now += seconds(habits.quick_reply_after, self.rng) if move and replies else wait
        self.game = game.apply(self._place(move) if move else self._sit_out())

    def _move(self) -> Move:
        board, bag = self.game.board, self.supply.bag
        if not board:
            return move_choice.opening(self.hand, self.rng)
        if (bag or self.game.variant.rolls) and self._chance(self.habits.chosen_trade):
            return ()
        move = move_choice.chosen_move(board, self.hand, not bag, self.habits, self.rng)
        return move_choice.in_laying_order(board, move, self.habits, self.rng)

    def _sit_out(self) -> Play:
        if self.game.variant.rolls and (self.supply.bag or self._could_roll_a_fit()):
            self.supply.roll(self.game.next, HAND_SIZE)
            self._rummage(Action.SORT, self.now)
            return Reroll()
        if self.supply.bag:
            count = self.supply.trade(self.game.next)
            self._rummage(Action.DRAW, self.now)
            return Trade(count)
        return Pass()

    def _could_roll_a_fit(self) -> bool:
        board, colors = self.game.board, {cube.color for cube in self.hand}
        return any(tile.color in colors for cell in rim(board) for tile in fitting(board, cell))

    def _place(self, move: Move) -> Place:
        retry, foul = (self._slip_after(move, rate) for rate in (self.habits.retry, self.habits.foul))
        for count in range(len(move) + 1):
            if count == foul:
                self._foul(move[:count])
            if count == retry:
                self._retry(move[:count], move)
            if count < len(move):
                self._lay(*move[count])
        if self.supply.bag:
            self.supply.draw(self.game.next)
            self._rummage(Action.DRAW, self.now + seconds(self.habits.draws_after, self.rng))
        return Place(move)

    def _slip_after(self, move: Move, rate: float) -> int | None:
        """After how many of the move's tiles the player lays one and takes it back, or None."""
        if not self.game.board or not self._chance(rate):
            return None
        count = 0 if self._chance(self.habits.slip_comes_first) else self.rng.randint(1, len(move))
        return count if judge(self.game.board, move[:count]).legal else 0

    def _retry(self, laid: Move, move: Move) -> None:
        if place := move_choice.tried_place(self.game.board, laid, self.hand, move, self.rng):
            self._lay_and_lift(*place, self.habits.retry_stays)

    def _foul(self, laid: Move) -> None:
        game = self.game
        if place := move_choice.foul_place(game.board, laid, self.hand, self.rng):
            at = self._lay_and_lift(*place, self.habits.foul_stays)
            reasons = judge(game.board, [*laid, place]).reasons
            self.fouls.append(Foul(game.next, len(game.turns), *place, reasons, at, self.now))

    def _lay_and_lift(self, cell: Cell, tile: Tile, stays: Span) -> float:
        """Returns the time at which the tile landed."""
        self._lay(cell, tile)
        landed = self.now
        self.hand.append(tile)
        self.now = self._reach(Action.LIFT, landed + seconds(stays, self.rng), TOUCH, (cell,), tile)
        return landed

    def _lay(self, cell: Cell, tile: Tile) -> None:
        habits, last = self.habits, self.reaches[-1] if self.reaches else None
        if last and last.cells and last.turn == len(self.game.turns):
            gap = habits.long_think_lasts if self._chance(habits.long_think) else habits.between_tiles
            self.now += seconds(gap, self.rng)
        self.hand.remove(tile)
        self.now = self._reach(Action.LAY, self.now, TOUCH, (cell,), tile)

    def _rummage(self, action: Action, at: float) -> None:
        self._reach(action, at, seconds(self.habits.rummages, self.rng))

    def _reach(
        self, action: Action, at: float, stay: float, cells: tuple[Cell, ...] = (), tile: Tile | None = None
    ) -> float:
        """Returns the time of the reach, which is later than `at` if the player is still busy."""
        player = self.game.next
        at = max(at, self._free[player])
        self.reaches.append(
            Reach(action, player, len(self.game.turns), at, stay, cells, tile, tuple(self.hand))
        )
        self._free[player] = at + stay + BREATHER
        return at

    def _chance(self, probability: float) -> bool:
        return self.rng.random() < probability
