import random

import pytest

from scorer import End, Game, Pass, Points
from scorer.game.awards import awards
from scorer.game.events import Rename, Trade
from scorer.game.house_rules import HouseRules
from scorer.game.paper import paper_events
from scorer.game.standings import places
from scorer.names import COLOR_NAMES
from tests.scorer.playing import NAMES, new, whole_game


def told(game):
    return [f"{award.title}: {award.reason}" if award else "" for award in awards(game)]


def games_of(players):
    chance = random.Random(players)
    yield new(players).apply(Pass(), End())
    yield new(players).apply(Points(1), End())
    yield new(players).apply(*paper_events([0] * players))
    yield new(players).apply(*paper_events([77] * players))
    for _ in range(10):
        turns = [Points(chance.choice([0, 2, 3, 8])) for _ in range(chance.randint(1, 40))]
        yield new(players).apply(*turns, End())
    if players in (3, 8):
        yield new(players).apply(*whole_game(1, players))


def laid(turns):
    return [tile for turn in turns for _, tile in turn.tiles]


def leads(game, seat):
    return sum(row[seat] > max(row[:seat] + row[seat + 1 :]) for row in totals_after_each_round(game))


def totals_after_each_round(game):
    totals, players = [0] * len(game.players), len(game.players)
    for number, turn in enumerate(game.turns, 1):
        totals[turn.player] += turn.points + turn.bonus
        if number % players == 0 or number == len(game.turns):
            yield list(totals)


def figures(game, seat):
    """By the title of each award that compares players."""
    turns = [turn for turn in game.turns if turn.player == seat]
    points, qwirkles = [turn.points for turn in turns], sum(turn.qwirkles for turn in turns)
    return {
        "Qwirkle champion": qwirkles,
        "Qwirkle maker": 12 * qwirkles,
        "Master stroke": max(points, default=0),
        "Front runner": leads(game, seat),
        "Clean sweep": sum(turn.bonus for turn in turns),
        "Corner artist": sum(len(turn.verdict.lines) > 1 for turn in turns if turn.verdict),
        "Big handful": max((len(turn.tiles) for turn in turns), default=0),
        "Strong finish": sum(points[-3:]),
        "Flying start": sum(points[:3]),
        "Steady hand": sum(map(bool, points)),
        "Builder": len(laid(turns)),
        "Fortune seeker": sum(isinstance(turn.play, Trade) for turn in turns),
        "Top scorer": game.totals[seat],
        **{f"Fan of {color}": sum(tile.color == color for tile in laid(turns)) for color in COLOR_NAMES},
    }


@pytest.mark.parametrize("players", range(2, 9))
def test_every_award_goes_to_the_best_and_gives_the_figure(players):
    checked = 0
    for game in games_of(players):
        for seat, award in enumerate(awards(game)):
            if award and (title := str(award.title)) != "Great comeback":
                table = [figures(game, one)[title] for one in range(players)]
                assert award.reason.values["n"] == table[seat] == max(table) > min(table)
                assert str(table[seat]) in str(award.reason)
                if title.startswith("Fan"):  # and of no other colour more
                    assert table[seat] == max(n for one, n in figures(game, seat).items() if "Fan" in one)
                checked += 1
    assert checked >= 10


CASES = {
    "the best turn, and a player who scored nothing": (
        [Points(9), Pass(), End()],
        ["Master stroke: 9 points at once: no turn scored more.", ""],
    ),
    "a comeback": (
        [Points(2), Points(16), Points(10), Points(2), Points(10), End()],
        [
            "Great comeback: Was 14 points behind, and still won.",
            "Master stroke: 16 points at once: no turn scored more.",
        ],
    ),
    "the second best is not called the best": (
        [Points(24, qwirkles=2), Points(8), End()],
        ["Qwirkle champion: Made 2 Qwirkles, and nobody made more.", ""],
    ),
    "fewer Qwirkles win nothing": (
        [Points(24, qwirkles=2), Points(12, qwirkles=1), End()],
        ["Qwirkle champion: Made 2 Qwirkles, and nobody made more.", ""],
    ),
    "nobody is the best if all are alike": ([Points(9), Points(9), End()], ["", ""]),
    "a turn from before a handover is nobody's, and still the best": (
        [Points(20), Points(8), Rename(0, "Cy", handover=True), Points(3), End()],
        ["Top scorer: 23 points, and nobody scored more.", ""],
    ),
    "on paper": (
        paper_events([117, 120]),
        ["", "Top scorer: 120 points, and nobody scored more."],
    ),
}


@pytest.mark.parametrize(("events", "expected"), CASES.values(), ids=CASES)
def test_awards(events, expected):
    assert told(new().apply(*events)) == expected


def test_a_head_start_wins_the_game_and_no_award():
    game = Game.new(NAMES[:2], rules=HouseRules((100, 0))).apply(Pass(), Points(2), End())
    assert places(game) == (1, 2)
    assert told(game) == ["", "Top scorer: 2 points, and nobody scored more."]


def test_those_who_tie_share_an_award():
    best = "Master stroke: 9 points at once: no turn scored more."
    assert told(new(3).apply(Points(9), Points(8), Points(9), End())) == [best, "", best]


@pytest.mark.parametrize(("ann", "leads"), [(2, False), (4, True)])
def test_a_head_start_alone_makes_no_front_runner(ann, leads):
    rounds = [Points(ann), Points(3)] * 4
    game = Game.new(NAMES[:2], rules=HouseRules((30, 0))).apply(*rounds, Points(2), Points(5), End())
    assert told(game)[0].startswith("Front runner") == leads


SECOND_BEST = {
    "Flying start": ([9, 6, 6, 2, 2, 2], [6, 6, 5, 2, 2, 2]),
    "Strong finish": ([2, 2, 2, 9, 6, 6], [2, 2, 2, 6, 6, 6]),
    "Steady hand": ([9, 2, 2, 2], [2, 2, 2, 0]),
}


@pytest.mark.parametrize(("title", "points"), SECOND_BEST.items(), ids=SECOND_BEST)
def test_the_second_best_does_not_get_what_the_best_has_no_room_for(title, points):
    ann, ben = told(
        new().apply(*(Points(one) for turns in zip(*points, strict=True) for one in turns), End())
    )
    assert (ann.startswith("Master stroke"), ben.startswith(title)) == (True, False)


def test_the_tables_best_start_is_a_flying_start():
    turns = zip([9, 6, 2, 9, 2, 2], [2, 8, 8, 2, 2, 2], strict=True)
    game = new().apply(*(Points(one) for row in turns for one in row), End())
    assert told(game)[1] == "Flying start: 18 points in the first three turns."


def test_a_tie_shares_its_place():
    assert places(new(4).apply(*paper_events([5, 9, 9, 2]))) == (3, 1, 1, 4)
