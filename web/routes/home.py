"""The first screen, and the rules."""

from flask import Blueprint, render_template

from scorer.names import FEWEST_PLAYERS, MOST_PLAYERS
from web.pages.mistakes import MISTAKES, illustrated
from web.routes.context import games

blueprint = Blueprint("home", __name__)

RECENT_GAMES = 12  # whose players' names are offered


@blueprint.get("/")
def start() -> str:
    recent = games().summaries(RECENT_GAMES)
    return render_template(
        "home.html",
        last=recent[0] if recent else None,
        names=list(dict.fromkeys(result.name for summary in recent for result in summary.results)),
        fewest=FEWEST_PLAYERS,
        most=MOST_PLAYERS,
    )


@blueprint.get("/rules")
def rules() -> str:
    return render_template("rules.html", mistakes=[(mistake, *illustrated(mistake)) for mistake in MISTAKES])
