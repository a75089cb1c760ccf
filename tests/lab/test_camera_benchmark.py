from lab.benchmark.camera import simulate_evening


def test_the_simulated_evening_is_really_watched():
    evening = simulate_evening(hours=1, most_turns=2, hour_lasts=30)
    assert (evening.right, evening.turns) == (2, 2)
