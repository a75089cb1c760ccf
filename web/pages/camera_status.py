"""A camera's status in words: a headline for across the room, and what to do about it."""

from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum, auto

from scorer.messages import Message
from scorer.tiles import Cell
from vision.watch.view import View, ViewState
from web.games.camera_status import READY, CameraState, CameraStatus
from web.games.view import GameView

STOPPED = {
    CameraState.OFF: Message("The camera is off."),
    CameraState.PAUSED: Message("The camera is paused."),
    CameraState.LOST: Message("The camera is lost."),
}


class Health(StrEnum):
    """Each has a sign and a colour of its own."""

    GOOD = auto()
    STARTING = auto()  # it has yet to see the table
    IMPAIRED = auto()  # frames come, but a move could go unseen
    OFF = auto()  # no frames come


@dataclass(frozen=True, slots=True)
class Banner:
    health: Health
    headline: Message
    advice: Message | None = None

    @property
    def bad(self) -> bool:
        return self.health in (Health.IMPAIRED, Health.OFF)


def banner(view: GameView) -> Banner | None:
    """None unless it is a camera game that goes on."""
    if not view.camera or view.game.over:
        return None
    return _describe(view.camera, {*view.game.board, *dict(view.move)})


def camera_marks(view: GameView) -> dict[str, Set[Cell]]:
    """For the drawn board: where the camera cannot see, or sees something else."""
    seen = view.camera and not view.game.over and view.camera.view
    return {"covered": seen.hidden, "outside": seen.outside, "differs": seen.differing} if seen else {}


def _describe(status: CameraStatus, board: Set[Cell]) -> Banner:
    view, tip = status.view, next((tip for tip in status.tips if tip != READY), None)
    if status.state in STOPPED:
        return Banner(Health.OFF, STOPPED[status.state], tip)
    if view is None:
        return Banner(Health.STARTING, Message("Waiting for the camera…"))
    advice = view.advice or tip
    if fault := _fault(view):
        return Banner(Health.IMPAIRED, fault, advice)
    if view.state is ViewState.SEEING and len(board) > 1:
        return Banner(Health.GOOD, Message("Watching: all %(count)d tiles match.", count=len(board)), advice)
    if view.state is ViewState.SEEING:
        return Banner(Health.GOOD, Message("Watching."), advice)
    if view.advice or (not board and status.too_dark):
        return Banner(Health.IMPAIRED, Message("The camera is not ready."), advice)
    if board:
        return Banner(Health.STARTING, Message("Looking for the board…"), advice)
    return Banner(Health.GOOD, Message("Watching for the first tiles."), advice)


def _fault(view: View) -> Message | None:
    """The view's advice says where, and the drawn board marks the cells."""
    if view.state is ViewState.LOST:
        return Message("The camera cannot see the board.")
    if view.state is ViewState.PARTLY_HIDDEN and view.outside and not view.hidden:
        return Message("Part of the board is outside the picture.")
    if view.state is ViewState.PARTLY_HIDDEN:
        return Message("Part of the board is hidden.")
    return Message("The marked tiles differ from the table.") if view.differing else None
