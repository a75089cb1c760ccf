"""One game as its pages show it, and what a write makes of it. Nothing here touches the disk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from scorer.game.entering import interpret_entry
from scorer.game.events import End, Event
from scorer.game.game import Game
from scorer.game.table import Turn
from scorer.messages import Message, Refusal
from scorer.tiles import Cell
from vision.turns.changes import Change, Edited
from vision.turns.engine import Engine
from vision.turns.log import Logged
from vision.turns.prompts import Feedback, Kind, Prompt
from web.games.camera_status import SWEPT, CameraStatus
from web.games.notices import Notice, Pictures, could_change_winner, digest, urgency, veiled
from web.games.profiles import Profile
from web.games.timer import TurnStart


class StaleVersion(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("The game has changed meanwhile. Look at it again, then retry."))


@dataclass(frozen=True)
class GameState:
    id: str
    game: Game
    engine: Engine  # it lags behind a game that is kept by hand alone
    profiles: tuple[Profile, ...]  # by seat
    turn_start: TurnStart
    logged: int = 0  # changes
    coached: bool = False
    turn_time: int = 0  # seconds; 0 without a timer
    note: str = ""
    counted: Mapping[int, int | None] = field(default_factory=dict)  # what was said for a turn, by its id
    awaited: int | None = None  # the id of the turn that ended the game, if that had yet to be counted
    latest: Event | None = None  # the last one written since the game was opened
    glimpse: Pictures = field(default_factory=Pictures)
    remark: Prompt | None = None  # on the last photo; it lapses with the next write
    camera: CameraStatus | None = None  # None unless it is a camera game
    plays_on: bool = False  # the table has said so, although the camera sees a swept table

    @property
    def lags(self) -> bool:
        return self.engine.game.version != self.game.version

    @property
    def feedback(self) -> Feedback:
        return Feedback(self.game.next) if self.lags else self.engine.feedback

    def hides(self, seat: int) -> bool:
        """Whether no page may tell the points of that player's move, because they count for themselves."""
        return self.profiles[seat].counts and not self.game.over

    @cached_property
    def hidden(self) -> tuple[Turn, ...]:
        """The turns that wait to be counted, the oldest first. A player's next turn shows their last."""
        turns = self.game.turns
        if self.game.over:  # only the move that ended it may wait, and the result with it
            return tuple(turn for turn in turns if turn.id == self.awaited and turn.id not in self.counted)
        last = {turn.player: turn for turn in turns}
        return tuple(
            turn
            for turn in turns
            if turn is last[turn.player] and self.profiles[turn.player].counts
            if turn.verdict and turn.points and turn.id not in self.counted
        )

    @property
    def shown(self) -> set[int]:
        """The ids of the turns whose points the table has seen."""
        return {turn.id for turn in self.game.turns if turn.points} - {turn.id for turn in self.hidden}

    @property
    def move_to_count(self) -> bool:
        """Whether a camera sees a legal move, not yet on the pad, of a player who counts."""
        return bool(self.feedback.under_way) and self.hides(self.feedback.player)

    @property
    def totals(self) -> tuple[int, ...]:
        return self.totals_of(self.game)

    def totals_of(self, game: Game) -> tuple[int, ...]:
        """As the pages show them, for this game at any moment or after an edit: without the hidden turns."""
        totals, ids = list(game.totals), {turn.id for turn in self.hidden}
        for turn in game.turns:
            totals[turn.player] -= turn.points if turn.id in ids else 0
        return tuple(totals)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """All that there is to tell or ask, the most pressing first."""
        swept = self.camera and self.camera.swept and not self.plays_on and not self.game.over
        told_already = self.remark and self.remark.message in (one.message for one in self.feedback.prompts)
        prompts = filter(
            None, (None if told_already else self.remark, SWEPT if swept else None, *self.feedback.prompts)
        )
        return tuple(
            Notice(self._told(one), self.glimpse.doubts.get(one.cells[0]) if one.kind is Kind.TILE else None)
            for one in sorted(
                prompts, key=lambda one: (not could_change_winner(one, self.game), urgency(one))
            )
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
    def asked(self) -> tuple[Cell, ...]:
        """What the foul or the question that is shown is about. Pages keep these cells in the middle."""
        if not self.notice or not self.notice.calls:
            return ()
        prompt = self.notice.prompt
        faulty = [cell for fault in prompt.verdict.faults for cell in fault.cells] if prompt.verdict else []
        return prompt.cells or (*faulty, *dict(self.feedback.move))

    @cached_property
    def decided(self) -> bool:
        """Whether the game is over, its last move is counted, and no question could change who has won."""
        asks = self.notice and could_change_winner(self.notice.prompt, self.game)
        return self.game.over and not (self.hidden or asks)

    @cached_property
    def stamp(self) -> str:
        """Differs whenever the pages must be drawn again."""
        shown = [(notice.id, bool(notice.picture)) for notice in self.notices]
        timer = self.turn_time and (self.turn_time, self.turn_start.exact and self.turn_start.at)
        chosen = self.coached, timer, self.note, self.profiles, self.counted, self.decided, self.camera
        return f"{self.game.version}-{digest(shown, self.feedback.move, self.feedback.player, chosen)}"

    def _told(self, prompt: Prompt) -> Prompt:
        """Without the points that a child has yet to count."""
        players, seats = self.game.players, {turn.player for turn in self.hidden}
        if self.feedback.move and prompt.kind not in (Kind.NOTE, Kind.CORRECTED):  # those are about the pad
            seats.update(filter(self.hides, range(len(players))))
        mover = players[self.feedback.player if prompt.player is None else prompt.player]
        return veiled(prompt, {players[seat] for seat in seats}, mover) if seats else prompt


class Write(NamedTuple):
    """The sheet afterwards, and what has to be saved for it."""

    sheet: GameState
    events: tuple[Event, ...]
    log: tuple[Logged, ...]


def plan_write(
    sheet: GameState, entered: Sequence[Event], told: Sequence[Change], glimpse: Pictures | None = None
) -> Write:
    """People's events come first. The engine is then told the changes, and adds events of its own."""
    game, engine, events, log = sheet.game, sheet.engine, tuple[Event, ...](), list[Logged]()
    for event in _with_last_move(sheet, entered):
        events += (interpret_entry(game, event),)
        game = game.apply(events[-1])
    for change in told or ([Edited()] if entered and engine.involved else []):
        engine, wrote = engine.take(change, game)
        log.append(Logged(change, game.version, len(wrote)))
        game, events = engine.game, events + wrote
    latest = events[-1] if events else sheet.latest
    remark = None if events or log else sheet.remark
    after = replace(
        sheet, game=game, engine=engine, logged=sheet.logged + len(log), remark=remark, latest=latest
    )
    return Write(_with_pictures(after, glimpse), events, tuple(log))


def _with_pictures(sheet: GameState, seen: Pictures | None) -> GameState:
    """The latest picture of each tile is kept for as long as the table may be asked about that tile."""
    latest, feedback = seen or sheet.glimpse, sheet.feedback
    if doubts := {**sheet.glimpse.doubts, **latest.doubts}:
        asked = (cell for prompt in feedback.prompts for cell in prompt.cells)
        in_doubt = {*asked, *dict(feedback.move), *sheet.engine.known.unsure}
        doubts = {cell: picture for cell, picture in doubts.items() if cell in in_doubt}
    return replace(sheet, glimpse=Pictures(latest.board, doubts))


def _with_last_move(sheet: GameState, entered: Sequence[Event]) -> Sequence[Event]:
    """A move that the camera still shows as under way counts, when the table ends the game."""
    under_way = sheet.feedback.under_way
    if not under_way or not entered or not isinstance(entered[0], End):
        return entered
    done = under_way.answers[0].events
    return (*done, *entered[sheet.game.apply(*done).over :])
