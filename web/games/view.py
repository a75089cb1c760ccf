"""One game as pages may show it. The points that a child has yet to count cannot be reached through it."""

from collections.abc import Set
from dataclasses import replace
from functools import cached_property

from scorer.formats.event_json import TYPE_NAMES
from scorer.game.corrections import AFTER, BEFORE, exchangeable, neighbour
from scorer.game.entering import interpret_entry
from scorer.game.events import Event
from scorer.game.family_records import Broken, Rivalry, broken
from scorer.game.game import Game
from scorer.game.pad import looking_back
from scorer.messages import Message
from scorer.rules.referee import Verdict
from scorer.tiles import Cell
from vision.turns.prompts import Kind, Prompt
from web.games.errors import TurnConflict
from web.games.masking import VisibleGame, VisiblePad, mask_game, mask_pad, mask_prompt, mask_verdict
from web.games.notices import Notice, could_change_winner, digest
from web.games.state import GameState

WAYS = {"before": BEFORE, "after": AFTER}  # from a turn to its neighbours


class GameView:
    def __init__(self, state: GameState) -> None:
        self._state = state
        self.id = state.id
        self.over = state.game.over
        self.profiles = state.profiles
        self.coached = state.coached
        self.turn_time = state.turn_time
        self.turn_start = state.turn_start
        self.note = state.note
        self.counted = state.counted
        self.camera = state.camera
        self.latest_event = TYPE_NAMES[type(state.latest)] if state.latest else None  # the name of its kind
        self.player = state.feedback.player  # whose move is under way, or comes next
        self.move = state.feedback.move  # lies on the table, and is not yet on the pad
        self.move_to_count = state.move_to_count

    @cached_property
    def game(self) -> VisibleGame:
        return self._mask(self._state.game)

    @cached_property
    def pad(self) -> VisiblePad:
        return mask_pad(self._state.game, self.game)

    @cached_property
    def decided(self) -> bool:
        """Whether the game is over, its last move is counted, and no question could change who has won."""
        asks = self.notice and could_change_winner(self.notice.prompt, self._state.game)
        return self.over and not (self._state.hidden or asks)

    @property
    def finished_game(self) -> Game | None:
        """The whole game, for its podium and its awards, once it is over and has nothing left to hide."""
        return self._state.game if self.over and not self._state.hidden else None

    @cached_property
    def stamp(self) -> str:
        """Differs whenever the pages must be drawn again."""
        notices = [(notice.id, bool(notice.picture)) for notice in self.notices]
        timer = self.turn_time and (self.turn_time, self.turn_start.exact and self.turn_start.at)
        rest = self.coached, timer, self.note, self.profiles, self.counted, self.decided, self.camera
        return f"{self._state.game.version}-{digest(notices, self.move, self.player, rest)}"

    def hides(self, seat: int) -> bool:
        """Whether that player counts the points of their next move for themselves."""
        return self._state.hides(seat)

    def hides_points_of(self, cells: Set[Cell]) -> bool:
        """Whether a move on these cells could be one that is still to be counted."""
        uncounted = any(not cells.isdisjoint(dict(turn.tiles)) for turn in self._state.hidden)
        return uncounted or (self.hides(self.player) and not cells <= self.game.board.keys())

    def broken_records(self, rivalry: Rivalry) -> list[Broken]:
        records = broken(self._state.game, rivalry, self._state.hidden)
        return [record for record in records if record.turn or self.finished_game]

    # What the table is told or asked

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """The most pressing first."""
        state = self._state
        return tuple(
            Notice(
                self._mask_prompt(prompt),
                picture=state.pictures.doubts.get(prompt.cells[0]) if prompt.kind is Kind.TILE else None,
                about_photo=prompt == state.photo_prompt,
            )
            for prompt in state.prompts
        )

    @property
    def notice(self) -> Notice | None:
        """The one that the pages show. The move has a line of its own."""
        return next((one for one in self.notices if one.prompt.kind is not Kind.MOVE), None)

    @property
    def move_notice(self) -> Notice | None:
        """About the move under way, or else the last one that the engine wrote."""
        return next((one for one in self.notices if one.prompt.kind is Kind.MOVE), None)

    @property
    def move_verdict(self) -> Verdict | None:
        """On the move under way, or on the foul."""
        return next((one.prompt.verdict for one in self.notices if one.prompt.verdict), None)

    @property
    def asked(self) -> tuple[Cell, ...]:
        """What the foul or the question that is shown is about. Pages keep these cells in the middle."""
        if not self.notice or not self.notice.calls:
            return ()
        prompt = self.notice.prompt
        faulty = [cell for fault in prompt.verdict.faults for cell in fault.cells] if prompt.verdict else []
        return prompt.cells or (*faulty, *dict(self.move))

    # Other moments of the game

    def turn_index(self, turn_id: int) -> int:
        for index, turn in enumerate(self.game.turns):
            if turn.id == turn_id:
                return index
        raise TurnConflict(Message("That turn is no longer on the pad."))

    def before_turn(self, index: int) -> VisibleGame:
        return self._mask(self._state.game.before_turn(index))

    def replay(self, turns: int) -> tuple[VisibleGame, VisiblePad | None]:
        """The game after that many turns, with today's names. A game without a board has its pad instead."""
        game = looking_back(self._state.game, turns)
        visible = self._mask(game)
        return visible, None if game.board else mask_pad(game, visible)

    def after(self, *events: Event) -> VisibleGame:
        """What the events would make of the game. Raises a `Refusal` if they cannot happen."""
        game = self._state.game
        for event in events:
            game = game.apply(interpret_entry(game, event))
        return self._mask(game)

    def exchangeable(self, index: int) -> list[int]:
        """The turns with which this one may have been mixed up."""
        return exchangeable(self._state.game, index)

    def neighbours(self, index: int) -> dict[str, int]:
        """The players of the turns with which this one can share tiles, by the way that leads to them."""
        turns = {name: neighbour(self._state.game, index, way) for name, way in WAYS.items()}
        return {name: turn.player for name, turn in turns.items() if turn}

    def mask_move(self, verdict: Verdict, seat: int, index: int | None = None) -> Verdict:
        """The verdict on a player's next move, or on other tiles for an old turn, as it may be shown."""
        hidden = self.hides(seat) if index is None else self.game.turns[index].hidden
        return mask_verdict(verdict) if hidden and verdict.legal else verdict

    def _mask(self, game: Game) -> VisibleGame:
        return mask_game(game, self._state.hidden)

    def _mask_prompt(self, prompt: Prompt) -> Prompt:
        players, seats = self._state.game.players, {turn.player for turn in self._state.hidden}
        if self.move and prompt.kind not in (Kind.NOTE, Kind.CORRECTED):  # those are about the pad
            seats.update(filter(self.hides, range(len(players))))
        if prompt.verdict:
            prompt = replace(prompt, verdict=self.mask_move(prompt.verdict, self.player))
        mover = players[self.player if prompt.player is None else prompt.player]
        return mask_prompt(prompt, {players[seat] for seat in seats}, mover) if seats else prompt
