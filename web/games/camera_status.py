"""Whether a camera is keeping the score: the one value that every page of a camera game shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from scorer.game.events import End
from scorer.messages import Message
from vision.turns.changes import Closed, Landed, Paced
from vision.turns.log import Logged
from vision.turns.prompts import Answer, Kind, Prompt
from vision.watch.view import View

BY_HAND = Closed("camera")  # in a game's log: the table plays on without a camera
READY = Message("Ready. Lay the first tiles in the middle of the picture.")
SWEPT = Prompt(
    Kind.UNSEEN,
    "swept",
    Message("The board is no longer in sight. Is the game over?"),
    (Answer(Message("End the game"), (End(),)), Answer(Message("Keep playing"))),
)


class CameraState(StrEnum):
    OFF = auto()
    WATCHING = auto()
    PAUSED = auto()
    LOST = auto()


@dataclass(frozen=True, slots=True)
class CameraStatus:
    state: CameraState = CameraState.OFF
    view: View | None = None  # None until a camera that is watching has sent a frame
    tips: tuple[Message, ...] = ()  # for a better picture, or why none comes
    too_dark: bool = False
    swept: bool = False  # the bare table has shown for a while where the board was


def is_camera_game(log: Sequence[Logged]) -> bool:
    """Whether a camera has started or seen something since the table last chose to play by hand."""
    for logged in reversed(log):
        if logged.change == BY_HAND:
            return False
        if isinstance(logged.change, Paced | Landed):
            return True
    return False
