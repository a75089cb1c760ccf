"""Past games: the list, the players, replay, games on paper, export, import and deletion."""

from functools import partial
from math import ceil

from flask import Blueprint, Response, abort, render_template, request

from scorer.formats.exports import (
    MOST_GAMES,
    export_csv,
    export_json,
)
from scorer.formats.public_json import Json
from scorer.game.pad import handovers, joins, looking_back, rounds
from scorer.game.paper import on_paper
from scorer.names import FEWEST_PLAYERS, MOST_PLAYERS, tidy
from web.games.paper import parse_paper
from web.games.store.summaries import day_of
from web.pages.avatars import assign_avatars
from web.pages.drawing import draw_move
from web.pages.history import PlayerDirectory, day, shown_totals
from web.pages.records import TITLES, with_holders
from web.pages.regions import board_html
from web.pages.spreadsheet import spreadsheet as for_people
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
    shelf = games().shelf
    standings, count = shelf.standings(), shelf.count()
    pages = max(1, ceil(count / GAMES_PER_PAGE))
    number = min(max(1, request.args.get("page", 1, type=int)), pages)
    return render_template(
        "history.html",
        summaries=shelf.summaries(GAMES_PER_PAGE, skip=(number - 1) * GAMES_PER_PAGE),
        standings=standings,
        shown_players=len(standings) if request.args.get("players") == "all" else PLAYERS_AT_FIRST,
        records=shelf.annals().records() if number == 1 else [],
        page=number,
        pages=pages,
        parts=ceil(count / MOST_GAMES),
        report=report_in_address(),
        removed=request.args.get("removed", type=int),
        limits=games().room.limits,
        added=request.args.get("added"),
        fewest=FEWEST_PLAYERS,
        most=MOST_PLAYERS,
        **family(),
    )


@blueprint.get("/player")
def player() -> str:
    """The name is in the query, because a path cannot hold every name: think of "..", or of "a/b"."""
    shelf, name = games().shelf, tidy(request.args.get("name", "")) or abort(404)
    standing = next((one for one in shelf.standings() if one.name.casefold() == name.casefold()), None)
    career = shelf.annals().career(name, LATEST_GAMES, MOST_RIVALS)
    return render_template(
        "player.html",
        others=games().transfer.other_profiles(name),
        name=standing.name if standing else name,
        standing=standing,
        career=career,
        held={
            (one.feat, one.variant)
            for one in shelf.annals().records()
            if one.name.casefold() == name.casefold()
        },
        summaries=list(map(shelf.summary, career.latest)),
        **family(),
    )


def family() -> Json:
    return {"faces": PlayerDirectory(games()), "totals_of": partial(shown_totals, games()), "TITLES": TITLES}


@blueprint.post("/ui/paper")
def add_paper() -> Json:
    fields = body()
    return {"id": games().add_paper(parse_paper(fields), action(fields))}


@blueprint.get("/games/<game_id>/replay")
def replay(game_id: str) -> str:
    game, summary = games().get(game_id), games().shelf.summary(game_id)
    return render_template("replay.html", game_id=game_id, game=game, summary=summary)


@blueprint.get("/ui/games/<game_id>/replay/<int:number>")
def replay_turn(game_id: str, number: int) -> Json:
    """The game after `number` turns, without the points that a player has yet to count."""
    sheet = games().sheet(game_id)
    game, stage = sheet.game, looking_back(sheet.game, number)
    turn = stage.turns[-1] if stage.turns else None
    veiled = turn in sheet.hidden
    winners = [game.players[seat] for seat in game.winners] if number >= len(game.turns) else []
    verdict = turn.verdict if turn and not veiled and not winners else None  # the end shows the whole board
    drawing = draw_move(stage.board, (), verdict, last=dict(turn.tiles) if turn else ())
    values = {"game": stage, "looks": assign_avatars(sheet.profiles), "winners": winners}
    totals = sheet.totals_of(stage)
    regions = {"step": render_template("parts/step.html", turn=turn, veiled=veiled, totals=totals, **values)}
    if stage.board:
        return {"board": board_html(drawing), "regions": regions}
    rows = {"rounds": rounds(stage), "joins": joins(stage), "handovers": handovers(stage)}
    return {
        "board": None,
        "regions": regions | {"pad": render_template("parts/pad.html", sheet=None, **values, **rows)},
    }


@blueprint.get("/ui/spreadsheet.csv")
@blueprint.get("/ui/games/<game_id>/spreadsheet.csv")
def spreadsheet(game_id: str | None = None) -> Response:
    return export("spreadsheet", game_id)


@blueprint.get("/api/export.<any(json, csv):form>")
@blueprint.get("/api/games/<game_id>/export.<any(json, csv):form>")
def export(form: str, game_id: str | None = None) -> Response:
    damaged: list[str] = []
    if game_id:
        one = games().shelf.played(game_id)
        played, name = iter([one]), f"qwirkle-{day_of(one.saved.started, on_paper(one.game))}"
    else:
        ids, name = games().shelf.ids()[::-1], "qwirkle-games"
        if (part := request.args.get("part", type=int)) is not None:
            if not 1 <= part <= ceil(len(ids) / MOST_GAMES):
                abort(404)
            ids, name = ids[(part - 1) * MOST_GAMES : part * MOST_GAMES], f"{name}-{part}"
        played = games().shelf.readable(ids, damaged.append)
    if form == "spreadsheet":
        answer, form = Response(for_people(played), mimetype="text/csv"), "csv"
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
