"""Loads an open game's state from the store, and saves what has changed in it."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from scorer.formats.exports import LoadedGame, SavedGame
from scorer.game.events import Event, Rename
from scorer.game.game import Game
from scorer.game.standings import outcome
from vision.turns.changes import Observed
from vision.turns.engine import Engine
from vision.turns.log import Logged
from vision.turns.logged_game import restore_engine
from web.games.camera_status import CameraStatus, is_camera_game
from web.games.profiles import Profile, with_usual_colors
from web.games.state import GameState, Pictures, TurnStart
from web.games.store import Store
from web.games.store.database import UNREADABLE, StoreError
from web.games.store.games import Settings
from web.games.store.profiles import ProfileRow
from web.games.store.stored_game import StoredGame, check_readable, event_rows
from web.games.writes import Write, update_hidden


def load_state(store: Store, loaded: LoadedGame, now: datetime) -> GameState:
    saved, game = loaded
    engine, log = _restore_engine(store, loaded)
    settings = store.games.settings(saved.id)
    return GameState(
        saved.id,
        game,
        engine,
        store.profiles.read(game.players),
        TurnStart(now, exact=False),
        logged=len(log),
        coached=bool(settings.coach),
        paused=bool(settings.paused),
        turn_time=settings.turn_time,
        note=saved.note,
        counted=store.counts.read(saved.id),
        awaited=store.counts.awaited(saved.id),
        pictures=Pictures(doubts=store.photos.tile_pictures(saved.id)),
        camera=CameraStatus() if is_camera_game(log) else None,
    )


def save_new_game(store: Store, saved: SavedGame, action: str | None) -> None:
    """Unless it was played on paper, the game takes over the table and its turn timer."""
    result = outcome(saved.play())
    with store.transaction():
        for names in (saved.players, *saved.rules.pairs):
            _welcome_players(store, names)
        store.games.insert(StoredGame.of(saved), action)
        store.summaries.save(saved.id, result)
        if not result.on_paper:
            if last := store.games.current():
                store.games.save_settings(saved.id, Settings(turn_time=store.games.settings(last).turn_time))
            store.games.make_current(saved.id)


def save_write(store: Store, before: GameState, write: Write, action: str | None, now: datetime) -> GameState:
    """Saves all of it in one transaction, and gives the state as it was saved."""
    state, events, log = write
    check_readable(events)
    with store.transaction():
        if state.game.players != before.game.players:
            state = replace(state, profiles=_save_profiles(store, before.game, state.game, events))
        state = update_hidden(before, state)
        if events:
            store.games.append_events(state.id, event_rows(before.game.version, events))
            store.counts.set_awaited(state.id, state.awaited)
            store.summaries.save(state.id, outcome(state.game))
        if state.game.over and not before.game.over:
            store.games.save_end(state.id, now)
        if log:
            store.logs.append(state.id, log)
        if action and (events or log):
            store.games.add_action(state.id, action)
        if photos := _new_photos(before, write):
            store.photos.save(state.id, photos)
        if state.counted != before.counted:
            store.counts.save(state.id, state.counted)
        if _settings(state) != _settings(before):
            store.games.save_settings(state.id, _settings(state))
        if state.note != before.note:
            store.games.save_note(state.id, state.note)
    if state.pictures.doubts != before.pictures.doubts:
        with suppress(StoreError):  # the write has been saved, and a question can do without its picture
            store.photos.save_tile_pictures(state.id, state.pictures.doubts)
    return state


def _restore_engine(store: Store, loaded: LoadedGame) -> tuple[Engine, Sequence[Logged]]:
    """Plays the game's log again. A damaged log starts anew, and costs no turn."""
    saved, game = loaded
    if (log := store.logs.read(saved.id, game.version)) is not None:
        with suppress(*UNREADABLE):  # lines that read well may still make no sense together
            return restore_engine(saved, log), log
    with store.transaction():
        stored = store.games.read(saved.id)  # another thread may have changed the game, or begun a new log
        if stored and len(stored.events) == game.version and store.logs.read(saved.id, game.version) == log:
            logging.getLogger(__name__).warning("The log of game %s is damaged, and starts anew.", saved.id)
            store.logs.restart(saved.id)
    return Engine.start(game.opening), ()


def _settings(state: GameState) -> Settings:
    return Settings(state.coached, state.paused, state.turn_time)


def _new_photos(before: GameState, write: Write) -> dict[int, bytes]:
    """The latest picture of the board, for each turn that has gained tiles that a camera or photo showed."""
    picture = write.state.pictures.board
    seen = before.feedback.move or any(isinstance(one.change, Observed) for one in write.log)
    if not (picture and seen):
        return {}
    had = {turn.id: len(turn.tiles) for turn in before.game.turns}
    return {turn.id: picture for turn in write.state.game.turns if len(turn.tiles) > had.get(turn.id, 0)}


def _save_profiles(store: Store, before: Game, after: Game, events: Sequence[Event]) -> tuple[Profile, ...]:
    """A player keeps their choices under a new name, unless that name has some of its own."""
    for event in events:
        if isinstance(event, Rename) and not event.handover:
            old, new = store.profiles.read([before.players[event.player], event.seat_name])
            if new == Profile():
                store.profiles.save(ProfileRow.of(event.seat_name, old))
    for pair in after.rules.pairs:
        _welcome_players(store, pair)
    if len(after.players) > len(before.players):
        _welcome_players(store, after.players)
    return store.profiles.read(after.players)


def _welcome_players(store: Store, names: Sequence[str]) -> None:
    seated = store.profiles.read(names)
    if all(profile.usual for profile in seated):
        return
    family = [row.profile for row in store.profiles.people().profiles]
    for name, old, new in zip(names, seated, with_usual_colors(seated, family), strict=True):
        if new != old:
            store.profiles.save(ProfileRow.of(name, new))
