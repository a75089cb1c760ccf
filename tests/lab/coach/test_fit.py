"""`qwirkle fit-coach`, and its regression."""

import random
import re

import pytest
from click.testing import CliRunner

from cli.main import main
from lab.coach.fit import NEUTRAL, Regression, seeds_by_round
from lab.coach.match import CoachedTurn, MatchResult
from lab.coach.tournament import BENCHMARK_GAMES
from scorer.coach.weights import WEIGHTS, Feature


def invented_game(chance, weights):
    """Each turn's features bring just what the weights say, with some luck, before the next turn."""
    turns, lead = [], 0
    for bag in range(80, 0, -4):
        features = {feature: chance.gauss(0, 1) * bool(weights[feature]) for feature in Feature}
        turns.append(CoachedTurn(features, lead, bag))
        lead += sum(weights[feature] * features[feature] for feature in Feature) + chance.gauss(0.5, 1)
    return MatchResult(lead, round(lead), [], turns)


def test_the_regression_finds_the_weights_behind_a_game_and_zero_for_what_never_occurs():
    chance, regression, truth = random.Random(0), Regression(), {**WEIGHTS, Feature.TWINS: 0}
    for _ in range(1000):
        regression.add(invented_game(chance, truth))
    assert regression.solve() == pytest.approx(truth, abs=0.1)
    assert regression.solve()[Feature.TWINS] == 0


def test_a_game_with_no_weighed_turn_teaches_nothing():
    regression = Regression()
    regression.add(MatchResult(5, 5, [], []))
    assert regression.solve() == NEUTRAL


def test_fits_share_no_game_with_each_other_or_with_the_benchmark():
    one, other = (seeds_by_round(seed, 1500, 4) for seed in (0, 1))
    assert list(map(len, one)) == [100, 200, 400, 800]
    seeds = [seed for some in (range(BENCHMARK_GAMES), *one, *other) for seed in some]
    assert len(set(seeds)) == len(seeds)


def fit(options):
    return CliRunner().invoke(main, ["fit-coach", *options.split()], catch_exceptions=False)


def test_a_toy_fit_learns_to_fear_the_reply_and_to_plan_the_next_turn():
    output = fit("--games 9 --rounds 2 --check-games 1 --processes 1").stdout
    weights = {Feature[name]: float(weight) for name, weight in re.findall(r"Feature\.(\w+): (.+),", output)}
    assert list(weights) == list(WEIGHTS)
    assert weights[Feature.REPLY] < 0 < weights[Feature.NEXT_TURN]
    assert re.findall(r"^(.+): \d+ of (\d+) won", output, re.MULTILINE) == [
        ("Round 1", "3"),
        ("Round 2", "6"),
        ("On the benchmark's seeds", "1"),
    ]


def test_too_few_games_for_the_rounds_are_refused():
    result = fit("--games 14 --rounds 4")
    assert (result.exit_code, "4 rounds need at least 15 games." in result.stderr) == (2, True)
