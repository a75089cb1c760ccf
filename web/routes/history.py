"""Past games: the list, the players, replay, games on paper, export, import and deletion."""

from math import ceil

from flask import Blueprint, Response, abort, render_template, request

from scorer.formats.exports import (
    MOST_GAMES,
    export_csv,
    export_json,
)
from scorer.formats.public_json import Json
from scorer.game.paper import on_paper
from scorer.game.standings import winner_names
from scorer.names import FEWEST_PLAYERS, MOST_PLAYERS, tidy
from web.games.date_span import parse_span
from web.games.paper import parse_paper
from web.games.store.summaries import day_of
from web.pages.avatars import assign_avatars
from web.pages.drawing import draw_move, render_board
from web.pages.history import PlayerDirectory, day
from web.pages.records import TITLES, with_holders
from web.pages.spreadsheet import write_results, write_turns
from web.routes.backup import report_in_address
from web.routes.context import action, body, games

blueprint = Blueprint("history", __name__)
blueprint.add_app_template_filter(day)
blueprint.add_app_template_filter(with_holders)

GAMES_PER_PAGE = 24
PLAYERS_AT_FIRST = 12
MOST_RIVALS, LATEST_GAMES = 24, 6  # on a player's page


@blueprint.get("/history")
def page() -> str:
    history, statistics = games().history, games().statistics
    span = parse_span(request.args.get("from", ""), request.args.get("to", ""))
    standings, count = statistics.standings(span), history.count()
    pages = max(1, ceil(history.count(span) / GAMES_PER_PAGE))
    number = min(max(1, request.args.get("page", 1, type=int)), pages)
    return render_template(
        "history.html",
        summaries=history.summaries(GAMES_PER_PAGE, skip=(number - 1) * GAMES_PER_PAGE, span=span),
        span=span,
        dates={"from": span.first, "to": span.last},
        count=count,
        standings=standings,
        shown_players=len(standings) if request.args.get("players") == "all" else PLAYERS_AT_FIRST,
        records=statistics.records(span) if number == 1 else [],
        page=number,
        pages=pages,
        parts=ceil(count / MOST_GAMES),
        report=report_in_address(),
        removed=request.args.get("removed", type=int),
        limits=history.limits,
        added=request.args.get("added"),
        fewest=FEWEST_PLAYERS,
        most=MOST_PLAYERS,
        **common_values(),
    )


@blueprint.get("/player")
def player() -> str:
    """The name is in the query, because a path cannot hold every name: think of "..", or of "a/b"."""
    history, statistics = games().history, games().statistics
    name = tidy(request.args.get("name", "")) or abort(404)
    standing = next((one for one in statistics.standings() if one.name.casefold() == name.casefold()), None)
    career = statistics.career(name, LATEST_GAMES, MOST_RIVALS)
    return render_template(
        "player.html",
        others=history.other_profiles(name),
        name=standing.name if standing else name,
        standing=standing,
        career=career,
        held={
            (one.feat, one.variant) for one in statistics.records() if one.name.casefold() == name.casefold()
        },
        summaries=list(map(history.summary, career.latest)),
        **common_values(),
    )


def common_values() -> Json:
    return {"directory": PlayerDirectory(games().statistics, games().history.profiles), "TITLES": TITLES}


@blueprint.post("/ui/paper")
def add_paper() -> Json:
    fields = body()
    return {"id": games().add_paper(parse_paper(fields), action(fields))}


@blueprint.get("/games/<game_id>/replay")
def replay(game_id: str) -> str:
    game, summary = games().view(game_id).game, games().history.summary(game_id)
    return render_template("replay.html", game_id=game_id, game=game, summary=summary)


@blueprint.get("/ui/games/<game_id>/replay/<int:number>")
def replay_turn(game_id: str, number: int) -> Json:
    """The game after `number` turns."""
    view = games().view(game_id)
    game, (stage, pad) = view.game, view.replay(number)
    turn = stage.turns[-1] if stage.turns else None
    winners = winner_names(game) if number >= len(game.turns) else []
    values = {"game": stage, "avatars": assign_avatars(view.profiles), "winners": winners}
    regions = {"step": render_template("parts/step.html", turn=turn, **values)}
    if pad:
        regions["pad"] = render_template("parts/pad.html", view=None, pad=pad, **values)
        return {"board": None, "regions": regions}
    verdict = turn.verdict if turn and not winners else None  # the end shows the whole board
    drawing = draw_move(stage.board, (), verdict, last=dict(turn.tiles) if turn else ())
    return {"board": render_board(drawing), "regions": regions}


@blueprint.get("/ui/spreadsheet.csv")
@blueprint.get("/ui/games/<game_id>/spreadsheet.csv")
def spreadsheet(game_id: str | None = None) -> Response:
    return export("spreadsheet", game_id)


@blueprint.get("/ui/results.csv")
def results() -> Response:
    history = games().history
    answer = Response(write_results(history.finished(reversed(history.ids()))), mimetype="text/csv")
    answer.headers.set("Content-Disposition", "attachment", filename="qwirkle-results.csv")
    return answer


@blueprint.get("/api/export.<any(json, csv):form>")
@blueprint.get("/api/games/<game_id>/export.<any(json, csv):form>")
def export(form: str, game_id: str | None = None) -> Response:
    damaged: list[str] = []
    if game_id:
        one = games().history.load(game_id)
        played, name = iter([one]), f"qwirkle-{day_of(one.saved.started, on_paper(one.game))}"
    else:
        ids, name = games().history.ids()[::-1], "qwirkle-games"
        if (part := request.args.get("part", type=int)) is not None:
            if not 1 <= part <= ceil(len(ids) / MOST_GAMES):
                abort(404)
            ids, name = ids[(part - 1) * MOST_GAMES : part * MOST_GAMES], f"{name}-{part}"
        played = games().history.load_each(ids, damaged.append)
    if form == "spreadsheet":
        answer, form = Response(write_turns(played), mimetype="text/csv"), "csv"
    elif form == "csv":
        answer = Response(export_csv(played), mimetype="text/csv")
    else:
        answer = Response(export_json(played, damaged), mimetype="application/json")
    answer.headers.set("Content-Disposition", "attachment", filename=f"{name}.{form}")
    answer.cache_control.no_cache = True
    return answer


@blueprint.delete("/api/games/<game_id>")
def delete(game_id: str) -> Json:
    games().delete(game_id)
    return {"deleted": game_id}
