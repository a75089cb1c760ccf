"""How often a whole filmed game ends with the true pad: rendered films, with people in view."""

from dataclasses import dataclass

from cli.benchmark.people import placing_turns
from scorer.game.game import Game
from scorer.tiles import CLASSIC, CUBES
from vision.read.model import Model
from vision.render.people.film import film_of
from vision.render.people.script import Script, write_script
from vision.replay import Replay
from vision.watch.watcher import Watcher

CUBES_EVERY = 5  # games
SPARE_QUESTIONS = 2


@dataclass(frozen=True, slots=True)
class Screening:
    script: Script
    replay: Replay

    @property
    def exact(self) -> bool:
        return placing_turns(self.replay.game) == placing_turns(self.script.game)

    @property
    def turns_right(self) -> int:
        seen = placing_turns(self.replay.game)
        return sum(turn in seen for turn in placing_turns(self.script.game))

    @property
    def questions(self) -> int:
        return sum(problem.kind == "unsure" for problem in self.replay.problems)

    @property
    def false_calls(self) -> int:
        calls = (float(problem.at) for problem in self.replay.problems if problem.kind == "illegal")
        return sum(not any(foul.at <= at <= foul.until + 3 for foul in self.script.fouls) for at in calls)

    @property
    def flawless(self) -> bool:
        return self.exact and not self.false_calls and self.questions <= SPARE_QUESTIONS


def screen(seed: int, model: Model) -> Screening:
    """Nobody touches the screen: questions stay unanswered."""
    script = write_script(seed, variant=CLASSIC if seed % CUBES_EVERY else CUBES)
    truth, watcher, now = script.game, Watcher(model), 0.0
    replay = Replay(Game.new(truth.players, truth.variant, truth.first))
    for frame, now in film_of(script, seed):
        replay.add_frame(frame, now, watcher)
    replay.end_film(now)
    return Screening(script, replay)
