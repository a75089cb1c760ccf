"""Puts a game's state into states that an engine or a camera would take long to reach."""

from dataclasses import replace

from scorer.messages import Message
from tests.scorer.playing import move
from vision.turns.changes import Arm, Closed, Landed, Seen, Waited
from vision.turns.prompts import Answer, Kind, Prompt
from vision.watch.view import View, ViewState
from web.games import commands
from web.games.camera_status import CameraState, CameraStatus
from web.games.view import GameView
from web.games.writes import Write


def watch(games, game_id, state=ViewState.SEEING, **view):
    games.update(game_id, commands.play_with_camera)
    games.update(game_id, commands.set_camera_status, CameraStatus(CameraState.WATCHING, View(state, **view)))


def doubt_two_turns(games, game_id):
    """The engine asks who laid a column of two and one of three, while a red clover is being laid."""

    def landed(drawing, since, at, arm=None):
        seen = tuple(Seen((x, y - 2), ((tile, 1.0),)) for (x, y), tile in move(drawing))
        return Landed(seen, since, at, arm)

    watch(games, game_id)
    games.update(game_id, commands.catch_up_engine)
    for changes in (
        [landed(". / . / +r1 +r2", 1, 1, Arm(90)), Waited(12)],
        [landed(". +p2 / . +o2 / . / +b1 / +g1 / +y1", 12, 52), Waited(62)],
        [landed(". / . / . . +r3", 63, 63, Arm(270)), Waited(75)],
        [landed(". / . / . . . +r4", 85, 85, Arm(90))],
    ):
        games.tell(game_id, changes)


def prompt(games, game_id, *prompts, move=()):
    """The engine shows these until it is next told something."""
    games.update(game_id, commands.catch_up_engine)

    def plan(state):
        feedback = replace(state.feedback, prompts=prompts, move=tuple(move))
        return Write(replace(state, engine=Showing(state.engine, feedback)), (), ())

    return GameView(games.update(game_id, plan))


class Showing:
    def __init__(self, engine, feedback):
        self._engine, self.feedback = engine, feedback

    def __getattr__(self, name):
        return getattr(self._engine, name)


def question(text, *labels, cells=(), kind=Kind.UNSEEN):
    """Each answer only closes it."""
    answers = tuple(Answer(Message(label), said=(Closed(text),)) for label in labels)
    return Prompt(kind, text, Message(text), answers, tuple(cells))
