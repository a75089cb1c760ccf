"""The first screen, and the rules."""

from flask import Blueprint, render_template

from scorer.formats.public_json import Json
from scorer.names import FEWEST_PLAYERS, MOST_PLAYERS
from web.pages.home import known_players, names_in, to_resume
from web.pages.mistakes import MISTAKES, illustrate
from web.routes.context import games

blueprint = Blueprint("home", __name__)

RECENT_GAMES = 12  # whose players' names are offered


@blueprint.get("/")
def start() -> str:
    current = games().current_summary()
    resume = to_resume(games(), current)
    listed = current, *games().shelf.summaries(RECENT_GAMES)
    recent = [summary for summary in listed if summary and summary.outcome]
    last = next(iter(recent), None)
    return render_template(
        "home.html",
        resume=resume,
        last=last,
        seated=names_in(last) if last else [""] * FEWEST_PLAYERS,
        known=known_players(games(), recent),
        fewest=FEWEST_PLAYERS,
        most=MOST_PLAYERS,
    )


@blueprint.get("/ui/resume")
def resume_card() -> Json:
    return {
        "resume": render_template("parts/resume.html", resume=to_resume(games(), games().current_summary()))
    }


@blueprint.get("/rules")
def rules() -> str:
    return render_template("rules.html", mistakes=[(mistake, *illustrate(mistake)) for mistake in MISTAKES])
