"""One open game, with all that the server knows about it. Nothing here touches the disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from scorer.game.events import Event
from scorer.game.game import Game
from scorer.game.table import Turn
from scorer.tiles import Cell
from vision.turns.engine import Engine
from vision.turns.prompts import Feedback, Prompt
from web.games.camera_status import SWEPT, CameraStatus
from web.games.counting import hidden_turns
from web.games.notices import could_change_winner, urgency
from web.games.profiles import Profile


@dataclass(frozen=True, slots=True)
class TurnStart:
    """Since when the turn has run. Every page takes its turn timer from this."""

    at: datetime
    exact: bool  # else the game was opened from the disk at that time, and the turn may have begun earlier


@dataclass(frozen=True, slots=True)
class Pictures:
    """JPEGs from the latest photo or frame. They hold tiles of the board, and nothing else."""

    board: bytes | None = None  # kept with each turn that gains tiles
    doubts: Mapping[Cell, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class GameState:
    """It holds the true points, so pages get a `GameView` of it instead."""

    id: str
    game: Game
    engine: Engine  # it lags behind a game that is kept by hand alone
    profiles: tuple[Profile, ...]  # by seat
    turn_start: TurnStart
    logged: int = 0  # changes
    coached: bool = False
    paused: bool = False  # the table has paused its camera
    turn_time: int = 0  # seconds; 0 without a timer
    note: str = ""
    counted: Mapping[int, int | None] = field(default_factory=dict)  # what was said for a turn, by its id
    awaited: int | None = None  # the id of the turn that ended the game, if that had yet to be counted
    latest: Event | None = None  # the last one written since the game was opened
    pictures: Pictures = field(default_factory=Pictures)
    photo_prompt: Prompt | None = None  # what came of the last photo; it lapses with the next write
    camera: CameraStatus | None = None  # None unless it is a camera game
    plays_on: bool = False  # the table has said so, although the camera sees a swept table

    @property
    def lags(self) -> bool:
        return self.engine.game.version != self.game.version

    @property
    def feedback(self) -> Feedback:
        return Feedback(self.game.next) if self.lags else self.engine.feedback

    @cached_property
    def prompts(self) -> tuple[Prompt, ...]:
        """All that there is to tell or ask, the most pressing first."""
        prompts = list(self.feedback.prompts)
        if self.camera and self.camera.swept and not self.plays_on and not self.game.over:
            prompts.insert(0, SWEPT)
        if self.photo_prompt and all(one.message != self.photo_prompt.message for one in prompts):
            prompts.insert(0, self.photo_prompt)
        return tuple(sorted(prompts, key=lambda one: (not could_change_winner(one, self.game), urgency(one))))

    @cached_property
    def hidden(self) -> tuple[Turn, ...]:
        """The turns that wait to be counted."""
        return hidden_turns(self.game, self.profiles, self.counted, self.awaited)

    @property
    def shown_ids(self) -> set[int]:
        """Of the turns whose points the table has seen."""
        return {turn.id for turn in self.game.turns if turn.points} - {turn.id for turn in self.hidden}

    def hides(self, seat: int) -> bool:
        """Whether no page may tell the points of that player's move, because they count for themselves."""
        return self.profiles[seat].counts and not self.game.over

    @property
    def move_to_count(self) -> bool:
        """Whether a camera sees a legal move, not yet on the pad, of a player who counts."""
        return bool(self.feedback.under_way) and self.hides(self.feedback.player)
