"""How often a whole filmed game ends with the true pad: rendered films, with people and a mishap in view."""

from collections.abc import Sequence, Set
from difflib import SequenceMatcher
from typing import NamedTuple

from lab.benchmark.simulated_games import placing_turns
from lab.simulator.game_film import film_game
from lab.simulator.mishaps import with_mishap
from lab.simulator.obstacle import SLIDE_TIME
from lab.simulator.script import HiddenSpell, Incident, Mishap, Script
from lab.simulator.script_writer import write_script
from scorer.game.game import Game
from scorer.tiles import CLASSIC, CUBES, Cell
from vision.read.model import load_model
from vision.replay import Problem, Replay
from vision.turns.evidence.open_turns import cells_of
from vision.watch.watcher import Watcher

CUBES_EVERY = 5  # games
SPARE_QUESTIONS = 2
LATE = 3  # seconds after a foul was taken back, in which a call is still about it


class FilmReport(NamedTuple):
    turns: int
    right: int  # with their tiles, player, points and bonus
    exact: bool
    false_calls: int
    questions: int  # including each notice that the camera cannot see, if it is false or repeated
    notices: int  # true notices that the camera cannot see, at most one for each hidden spell
    wrong_in_silence: bool  # some turns in a row are wrong or missing, and no question marked a tile of them
    mishap: Mishap | None

    @property
    def flawless(self) -> bool:
        return self.exact and not self.false_calls and self.questions <= SPARE_QUESTIONS


def script_for(seed: int, turns: int | None = None) -> Script:
    """The seed's game, or only its first turns. Seeds take the mishaps in turn."""
    script = write_script(seed, variant=CLASSIC if seed % CUBES_EVERY else CUBES)
    script = script if turns is None else script.first_turns(turns)
    return with_mishap(script, list(Mishap)[seed % len(Mishap)], seed)


def follow_film(seed: int) -> FilmReport:
    """Follows the seed's whole game. For a short one, call `follow_script(script_for(seed, 8), seed)`."""
    return follow_script(script_for(seed), seed)


def follow_script(script: Script, seed: int) -> FilmReport:
    """Films the script and scores the film. Nobody touches the screen, so questions stay unanswered."""
    truth, watcher, now = script.game, Watcher(load_model()), 0.0
    replay = Replay(Game.new(truth.players, truth.variant, truth.first))
    for frame, now in film_game(script, seed):
        replay.add_frame(frame, now, watcher)
    replay.end_film(now)
    return compare_with_script(script, replay.game, replay.problems, replay.asked_about)


def compare_with_script(
    script: Script, pad: Game, problems: Sequence[Problem], asked_about: Set[Cell] = frozenset()
) -> FilmReport:
    """`asked_about` are the pad's tiles that some question has marked."""
    true, seen = placing_turns(script.game), placing_turns(pad)
    calls = [float(problem.at) for problem in problems if problem.kind == "illegal"]
    noticed = [float(problem.at) for problem in problems if problem.notice]
    notices = sum(any(start <= at <= end for at in noticed) for start, end in _blind_spells(script))
    placing = [turn for turn in pad.turns if turn.tiles]
    blocks = SequenceMatcher(None, list(map(str, true)), list(map(str, seen)), autojunk=False).get_opcodes()
    # A turn in the wrong place counts where the pad has it, and not again where it is lacking.
    wrong_runs = [
        placing[start:end]
        for tag, first, last, start, end in blocks
        if tag != "equal" and (start < end or not all(turn in seen for turn in true[first:last]))
    ]
    return FilmReport(
        turns=len(true),
        right=sum(turn in seen for turn in true),
        exact=true == seen,
        false_calls=sum(not any(foul.at <= at <= foul.until + LATE for foul in script.fouls) for at in calls),
        questions=len(problems) - len(calls) - notices,
        notices=notices,
        wrong_in_silence=any(cells_of(run).isdisjoint(asked_about) for run in wrong_runs),
        mishap=script.mishap,
    )


def _blind_spells(script: Script) -> list[tuple[float, float]]:
    """The times at which it is true to say that the camera cannot see the whole board."""
    spells = list(script.spells)
    match script.incident:
        case Incident(Mishap.CARTON | Mishap.PHONE_TAKEN, at, until):
            spells.append(HiddenSpell(at, until))
        case Incident(Mishap.OUTGROWN, _, until):  # the camera stands too near from the start
            spells.append(HiddenSpell(0, until))
    return [(spell.at, spell.until + SLIDE_TIME) for spell in spells]
