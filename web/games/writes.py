"""Works out what a change makes of an open game, and what has to be saved for it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scorer.formats.event_json import MOST_EVENTS, MOST_SAVED_EVENTS
from scorer.game.entering import interpret_entry
from scorer.game.events import End, Event
from scorer.game.paper import on_paper
from scorer.game.table import Ending
from scorer.messages import Message, Refusal
from vision.turns.changes import Change, Edited
from vision.turns.log import MOST_CHANGES, Logged
from web.games.counting import can_be_counted
from web.games.state import GameState, Pictures


class Write(NamedTuple):
    state: GameState  # afterwards
    events: tuple[Event, ...] = ()
    log: tuple[Logged, ...] = ()


def plan_write(
    state: GameState,
    entered: Sequence[Event] = (),
    changes: Sequence[Change] = (),
    pictures: Pictures | None = None,
) -> Write:
    """People's events come first. The engine is then told the changes, and adds events of its own."""
    game, engine, events, log = state.game, state.engine, tuple[Event, ...](), list[Logged]()
    for event in _with_last_move(state, entered):
        events += (interpret_entry(game, event),)
        game = game.apply(events[-1])
    for change in changes or ([Edited()] if entered and engine.involved else []):
        engine, wrote = engine.take(change, game)
        log.append(Logged(change, game.version, len(wrote)))
        game, events = engine.game, events + wrote
    after = replace(
        state,
        game=game,
        engine=engine,
        logged=state.logged + len(log),
        photo_prompt=None if events or log else state.photo_prompt,
        latest=events[-1] if events else state.latest,
    )
    return Write(_with_pictures(after, pictures or state.pictures), events, tuple(log))


def check_write(before: GameState, write: Write) -> None:
    game = write.state.game
    if before.game.over and on_paper(before.game) and not (game.over and on_paper(game)):
        raise Refusal(Message("A game on paper stays finished. To remove it, delete it in History."))
    if (write.events or write.log) and not _has_room(before, write.state):
        raise Refusal(Message("This game has too many entries. Start a new one."))


def update_hidden(before: GameState, after: GameState) -> GameState:
    """A move that ends the game waits for its count. Points that the table has seen are not hidden again."""
    if after.game.version != before.game.version:
        after = replace(after, awaited=_awaited_turn(before, after))
    seen = [turn.id for turn in after.hidden if turn.id in before.shown_ids]
    return replace(after, counted={**after.counted, **dict.fromkeys(seen)}) if seen else after


def _awaited_turn(before: GameState, after: GameState) -> int | None:
    game = after.game
    if not (game.over and game.turns) or game.ending is Ending.STOPPED:
        return None
    turn = game.turns[-1]
    if not can_be_counted(turn) or turn.id in before.shown_ids or turn.id in before.counted:
        return None
    was_hidden = any(one.id == turn.id for one in before.hidden)
    return turn.id if was_hidden or after.profiles[turn.player].counts else None


def _has_room(before: GameState, after: GameState) -> bool:
    """A game that is full takes one more write: the one that ends it."""
    if after.game.over and not before.game.over:
        return after.game.version <= MOST_SAVED_EVENTS
    return after.game.version <= MOST_EVENTS and after.logged <= MOST_CHANGES


def _with_pictures(state: GameState, latest: Pictures) -> GameState:
    """The latest picture of each tile is kept for as long as the table may be asked about that tile."""
    if doubts := {**state.pictures.doubts, **latest.doubts}:
        asked = (cell for prompt in state.feedback.prompts for cell in prompt.cells)
        in_doubt = {*asked, *dict(state.feedback.move), *state.engine.known.unsure}
        doubts = {cell: picture for cell, picture in doubts.items() if cell in in_doubt}
    return replace(state, pictures=Pictures(latest.board, doubts))


def _with_last_move(state: GameState, entered: Sequence[Event]) -> Sequence[Event]:
    """When the table ends the game, a move that the camera still shows as under way counts."""
    under_way = state.feedback.under_way
    if not under_way or not entered or not isinstance(entered[0], End):
        return entered
    done = under_way.answers[0].events
    return (*done, *entered[state.game.apply(*done).over :])
