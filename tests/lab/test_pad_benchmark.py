"""The pad's benchmark times what it says it does. Its figures are not tested."""

import pytest

from lab.benchmark import pad, review
from scorer import Game, Place


def test_seconds_become_a_median_and_a_worst_in_milliseconds():
    assert pad.timing([0.004, 0.001, 0.010]) == pytest.approx(pad.Timing(median=4, worst=10))


def test_its_boards_are_legal_games_of_the_size_asked_for():
    assert len(Game.new(["Ann", "Ben"]).apply(*map(Place, pad.random_moves(0, 40))).board) == 40


def test_each_hand_and_each_turn_of_a_whole_game_is_timed(monkeypatch):
    """A turn that is refused, or that a page does not hear of, ends the benchmark with an error."""
    monkeypatch.setattr(pad, "timing", len)
    assert pad.time_best_moves(boards=1, hands=2) == 2
    assert pad.time_manual_turn(pages=2) == len(pad.random_moves(0, 90))


def test_the_review_is_timed_on_games_that_are_taken_whole():
    """A move that is refused, or a page that fails, ends the benchmark with an error."""
    assert [title for title, _ in review.review_rows(2)] == list(review.ADDRESSES)
