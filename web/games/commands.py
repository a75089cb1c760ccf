"""All that can be done to one game. Each command is pure, and `Games.update` saves the write that it returns.

A command returns None if there is nothing to do.
"""

from collections.abc import Sequence
from dataclasses import replace

from scorer.game.entering import query_points
from scorer.game.events import Event, Play
from scorer.messages import Message, Refusal
from vision.turns.changes import Closed, Edited, Paced, Waited, Whose
from vision.turns.prompts import Answer
from web.games.camera_status import BY_HAND, SWEPT, CameraStatus
from web.games.errors import AlreadyEntered, NeedsConfirmation, NoteChanged, StaleVersion
from web.games.late_turns import EntryStart, resolve_turn
from web.games.notices import AdoptedTotals
from web.games.state import GameState
from web.games.store.games import TURN_TIMES
from web.games.view import GameView
from web.games.writes import Write, plan_write

PHOTO_WAITS = Message("The turns of the last photo are not on the pad yet, so this counts as one of them.")


def apply_events(state: GameState, version: int, events: Sequence[Event]) -> Write:
    """Applies all of a person's events or none, to the version that they saw."""
    if version != state.game.version:
        raise StaleVersion
    return plan_write(state, events)


def enter_turn(state: GameState, play: Play, start: EntryStart, sure: bool) -> Write:
    """Enters a turn for the moment at which it was begun. A likely slip is taken only if it is `sure`."""
    event = resolve_turn(state, play, start)
    doubt = query_points(state.game, event) or (PHOTO_WAITS if state.engine.photo_waits else None)
    if doubt and not sure:
        raise NeedsConfirmation(Message("%(why)s If it is right, tap Score again.", why=doubt))
    return plan_write(state, [event])


def choose_player(state: GameState, player: int, turns: int) -> Write:
    """Says whose move is under way or comes next, after that many turns."""
    if len(state.game.turns) != turns:
        raise StaleVersion
    return plan_write(state, changes=[Whose(player)])


def answer_notice(
    state: GameState, notice_id: str, choice: int | None, totals: AdoptedTotals | None = None
) -> Write | None:
    """Takes one of an open notice's answers. None only closes it."""
    shown = zip(GameView(state).notices, state.prompts, strict=True)
    prompt = next((prompt for notice, prompt in shown if notice.id == notice_id), None)
    if prompt is None and choice is None:
        return None
    if prompt is None:
        raise AlreadyEntered(Message("That has been settled meanwhile."))
    if choice is not None and not 0 <= choice < len(prompt.answers):
        raise StaleVersion
    closing = (Closed(prompt.key),) if prompt in state.feedback.prompts else ()
    answer = Answer(prompt.message, said=closing) if choice is None else prompt.answers[choice]
    state = replace(
        state,
        photo_prompt=None if prompt == state.photo_prompt else state.photo_prompt,
        plays_on=state.plays_on or prompt == SWEPT,
    )
    return plan_write(state, totals.fill_in(answer) if totals else answer.events, answer.said)


def catch_up_engine(state: GameState) -> Write | None:
    """Lets the engine know all that is on the pad."""
    return plan_write(state, changes=[Edited()]) if state.lags else None


def finish_move_to_count(state: GameState) -> Write | None:
    """Ends the quiet time of a move that is to be counted. Unlike after "Done", tiles may join it."""
    return plan_write(state, changes=[Waited(state.engine.quiet_ends)]) if state.move_to_count else None


def count_turn(state: GameState, turn_id: int, said: int | None) -> Write | None:
    """Shows a hidden turn's points. The first number that is said for it stays."""
    if not any(turn.id == turn_id for turn in state.hidden):
        return None
    return Write(replace(state, counted={**state.counted, turn_id: said}))


def play_with_camera(state: GameState, quiet: float | None = None) -> Write | None:
    """Makes it a camera game, perhaps with another quiet time. Its log says so after a restart."""
    paced = Paced(quiet or state.engine.quiet)
    if state.camera and paced.quiet == state.engine.quiet:
        return None
    return plan_write(replace(state, camera=state.camera or CameraStatus()), changes=[paced])


def play_by_hand(state: GameState) -> Write | None:
    return plan_write(replace(state, camera=None), changes=[BY_HAND]) if state.camera else None


def set_camera_status(state: GameState, status: CameraStatus) -> Write | None:
    """A game that is played by hand has no status."""
    if state.camera in (None, status):
        return None
    return Write(replace(state, camera=status, plays_on=state.plays_on and status.swept))


def set_paused(state: GameState, paused: bool) -> Write | None:
    return None if paused == state.paused else Write(replace(state, paused=paused))


def set_coached(state: GameState, coached: bool) -> Write:
    return Write(replace(state, coached=coached))


def set_turn_time(state: GameState, seconds: int) -> Write:
    if seconds not in TURN_TIMES:
        raise Refusal(Message("The turn timer has no setting of %(seconds)d seconds.", seconds=seconds))
    return Write(replace(state, turn_time=seconds))


def set_note(state: GameState, note: str, was: str | None = None) -> Write:
    """`was` is the note that its writer saw. One that they have not seen is not written over."""
    if was is not None and state.note not in (was, note):
        raise NoteChanged(state.note)
    return Write(replace(state, note=note))
