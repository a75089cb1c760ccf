"""What the pages show of a game's ending."""

from dataclasses import dataclass
from typing import Any

from scorer.game.awards import Award, awards
from scorer.game.game import Game
from scorer.game.pairs import people_on
from scorer.game.paper import on_paper
from scorer.game.standings import outcome, places, winner_names
from scorer.game.table import Turn
from web.pages.chart import race

STEPS = 3


@dataclass(frozen=True, slots=True)
class Finisher:
    seat: int
    name: str
    place: int
    total: int
    award: Award | None
    left: bool
    people: tuple[str, ...]


def ending_values(game: Game) -> dict[str, Any]:
    ranked = finishers(game)
    stayed = [one for one in ranked if not one.left]
    return {
        "winners": winner_names(game),
        "finishers": ranked,
        "podium": [
            step for place in range(STEPS) if (step := [one for one in stayed if one.place == place + 1])
        ],
        "on_paper": on_paper(game),
        "race": race(game),
        "best": best_turns(game),
    }


def best_turns(game: Game) -> list[Turn]:
    """One for each player who had a turn that none beat."""
    most = max((turn.points for turn in game.turns), default=0)
    return list({turn.player: turn for turn in game.turns if turn.points == most > 0}.values())


def finishers(game: Game) -> list[Finisher]:
    """The winners first. Nobody, if the game does not count."""
    if not outcome(game).counts:
        return []
    seated = zip(game.players, places(game), game.totals, awards(game), strict=True)
    each = (
        Finisher(seat, name, place, total, award, seat in game.left, people_on(name, game.rules.pairs))
        for seat, (name, place, total, award) in enumerate(seated)
    )
    return sorted(each, key=lambda one: one.place)
