"""How often a whole filmed game ends with the true pad: rendered films, with people in view."""

from typing import NamedTuple

from cli.benchmark.people import placing_turns
from scorer.game.game import Game
from scorer.tiles import CLASSIC, CUBES
from vision.read.model import load_model
from vision.render.people.film import film_of
from vision.render.people.script import write_script
from vision.replay import Replay
from vision.watch.watcher import Watcher

CUBES_EVERY = 5  # games
SPARE_QUESTIONS = 2
LATE = 3  # seconds after a foul was taken back, in which a call is still about it


class Screening(NamedTuple):
    turns: int
    right: int  # with their tiles, player, points and bonus
    exact: bool
    false_calls: int
    questions: int

    @property
    def flawless(self) -> bool:
        return self.exact and not self.false_calls and self.questions <= SPARE_QUESTIONS


def screen(seed: int) -> Screening:
    """Nobody touches the screen: questions stay unanswered."""
    script = write_script(seed, variant=CLASSIC if seed % CUBES_EVERY else CUBES)
    truth, watcher, now = script.game, Watcher(load_model()), 0.0
    replay = Replay(Game.new(truth.players, truth.variant, truth.first))
    for frame, now in film_of(script, seed):
        replay.add_frame(frame, now, watcher)
    replay.end_film(now)
    true, seen = placing_turns(truth), placing_turns(replay.game)
    calls = [float(problem.at) for problem in replay.problems if problem.kind == "illegal"]
    false = sum(not any(foul.at <= at <= foul.until + LATE for foul in script.fouls) for at in calls)
    return Screening(
        len(true), sum(turn in seen for turn in true), seen == true, false, len(replay.problems) - len(calls)
    )
