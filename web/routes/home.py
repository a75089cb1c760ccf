"""The first screen, and the rules."""

from flask import Blueprint, render_template

from scorer.formats.public_json import Json
from scorer.names import FEWEST_PLAYERS, MOST_PLAYERS
from web.games.store.summaries import Summary
from web.pages.home import game_to_resume, known_players
from web.pages.mistakes import MISTAKES, illustrate
from web.routes.context import games

blueprint = Blueprint("home", __name__)

RECENT_GAMES = 12  # whose players' names are offered


@blueprint.get("/")
def start() -> str:
    history, current = games().history, current_summary()
    listed = current, *history.summaries(RECENT_GAMES)
    recent = [summary for summary in listed if summary and summary.outcome]
    last = next(iter(recent), None)
    return render_template(
        "home.html",
        resume=game_to_resume(current, history.profiles),
        last=last,
        seated=[one.people for one in last.outcome.results]
        if last and last.outcome
        else [[""]] * FEWEST_PLAYERS,
        known=known_players(recent, history.profiles),
        fewest=FEWEST_PLAYERS,
        most=MOST_PLAYERS,
    )


@blueprint.get("/ui/resume")
def resume_card() -> Json:
    resume = game_to_resume(current_summary(), games().history.profiles)
    return {"resume": render_template("parts/resume.html", resume=resume)}


def current_summary() -> Summary | None:
    game_id = games().current()
    return games().history.summary(game_id) if game_id else None


@blueprint.get("/rules")
def rules() -> str:
    return render_template("rules.html", mistakes=[(mistake, *illustrate(mistake)) for mistake in MISTAKES])
