"""How often a whole filmed game ends with the true pad: rendered films, with people and a mishap in view."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from cli.benchmark.people import placing_turns
from scorer.game.game import Game
from scorer.tiles import CLASSIC, CUBES
from vision.read.model import load_model
from vision.render.people.acts import Mishap, Script
from vision.render.people.film import film_of
from vision.render.people.mishaps import with_mishap
from vision.render.people.script import write_script
from vision.replay import Problem, Replay
from vision.watch.watcher import Watcher

CUBES_EVERY = 5  # games
SPARE_QUESTIONS = 2
LATE = 3  # seconds after a foul was taken back, in which a call is still about it


class Screening(NamedTuple):
    turns: int
    right: int  # with their tiles, player, points and bonus
    exact: bool
    false_calls: int
    questions: int  # with the notices that the camera cannot see
    wrong_in_silence: bool  # wrong, and none of those was raised from the first wrong turn on
    mishap: Mishap | None

    @property
    def flawless(self) -> bool:
        return self.exact and not self.false_calls and self.questions <= SPARE_QUESTIONS


def script_for(seed: int, turns: int | None = None) -> Script:
    """The seed's game, or only its first turns. Seeds take the mishaps in turn."""
    script = write_script(seed, variant=CLASSIC if seed % CUBES_EVERY else CUBES)
    script = script if turns is None else script.first_turns(turns)
    return with_mishap(script, list(Mishap)[seed % len(Mishap)], seed)


def screen(seed: int) -> Screening:
    """A whole game. For a short one, call `screen_script(script_for(seed, turns=8), seed)`."""
    return screen_script(script_for(seed), seed)


def screen_script(script: Script, seed: int) -> Screening:
    """Nobody touches the screen: questions stay unanswered."""
    truth, watcher, now = script.game, Watcher(load_model()), 0.0
    replay = Replay(Game.new(truth.players, truth.variant, truth.first))
    for frame, now in film_of(script, seed):
        replay.add_frame(frame, now, watcher)
    replay.end_film(now)
    return compare_with_script(script, replay.game, replay.problems)


def compare_with_script(script: Script, pad: Game, problems: Sequence[Problem]) -> Screening:
    true, seen = placing_turns(script.game), placing_turns(pad)
    calls = [float(problem.at) for problem in problems if problem.kind == "illegal"]
    asked = [float(problem.at) for problem in problems if problem.kind != "illegal"]
    wrong = [index for index, (one, other) in enumerate(zip_longest(true, seen)) if one != other]
    return Screening(
        turns=len(true),
        right=sum(turn in seen for turn in true),
        exact=not wrong,
        false_calls=sum(not any(foul.at <= at <= foul.until + LATE for foul in script.fouls) for at in calls),
        questions=len(asked),
        wrong_in_silence=bool(wrong) and all(at < _start_of(script, wrong[0]) for at in asked),
        mishap=script.mishap,
    )


def _start_of(script: Script, placing_turn: int) -> float:
    """When its first tile lands. The first one starts with the film, and one too many with the last."""
    turns = [index for index, turn in enumerate(script.game.turns) if turn.tiles]
    turn = turns[min(placing_turn, len(turns) - 1)]
    return min(reach.at for reach in script.reaches if reach.turn == turn and reach.tile) if turn else 0
