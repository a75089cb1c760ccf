"""The first screen, and the rules."""

from flask import Blueprint, render_template

from scorer.names import FEWEST_PLAYERS, MOST_PLAYERS
from web.pages.mistakes import MISTAKES, illustrated
from web.routes.context import games

blueprint = Blueprint("home", __name__)

RECENT_GAMES = 12  # whose players' names are offered


@blueprint.get("/")
def start() -> str:
    recent = [summary for summary in games().shelf.summaries(RECENT_GAMES) if summary.outcome]
    current = games().current_summary()
    return render_template(
        "home.html",
        current=current,
        last=current or next(iter(recent), None),
        names=list(
            dict.fromkeys(
                one.name for summary in recent if summary.outcome for one in summary.outcome.results
            )
        ),
        fewest=FEWEST_PLAYERS,
        most=MOST_PLAYERS,
    )


@blueprint.get("/rules")
def rules() -> str:
    return render_template("rules.html", mistakes=[(mistake, *illustrated(mistake)) for mistake in MISTAKES])
