"""Backing up, importing, and making room."""

import re
from dataclasses import asdict, fields
from datetime import date

from flask import Blueprint, Response, request, url_for

from scorer.formats.exports import DamagedInFile, TooNew
from scorer.formats.parsing import Malformed, required, text, whole_number
from scorer.formats.public_json import Json
from scorer.messages import Message, Refusal
from scorer.names import name_fault
from web.games.limits import MEGABYTE, TooLarge, Usage
from web.games.transfer.importing import ImportReport
from web.games.transfer.zips import DamagedBackup
from web.routes.context import body, body_reader, games

blueprint = Blueprint("backup", __name__)

MOST_NAMED = 12  # players in a report's address


@blueprint.app_template_global()
def usage() -> Usage:
    return games().history.usage()


@blueprint.app_template_filter()
def megabytes(size: int) -> float:
    return size / MEGABYTE


@blueprint.get("/api/backup")
@blueprint.get("/api/games/<game_id>/backup")
def backup(game_id: str | None = None) -> Response:
    photos = request.args.get("photos") != "no"
    name = f"qwirkle-backup-{game_id or date.today()}{'' if photos else '-no-photos'}"
    answer = Response(games().history.backup(game_id, photos), mimetype="application/zip")
    answer.headers.set("Content-Disposition", "attachment", filename=f"{name}.zip")
    return answer


@blueprint.get("/ui/backup/marks")
def marks() -> Json:
    """A page notes these when it has handed over a backup. Only it can know that the file was taken."""
    return games().history.fingerprints()


@blueprint.post("/api/import")
def import_file() -> Json:
    """Beyond the first two, a figure is given only if it is not 0."""
    report = import_upload()
    return {"games": 0, "imported": 0} | {name: value for name, value in asdict(report).items() if value}


@blueprint.post("/ui/import")
def import_from_page() -> Json:
    """As `import_file`, without the names of fields and the places of brackets."""
    try:
        report = import_upload()
    except DamagedInFile as error:
        raise Malformed(
            Message("Game %(number)d in the file is damaged, so nothing was imported.", number=error.number)
        ) from error
    except (TooNew, DamagedBackup):
        raise
    except Malformed as error:
        raise Malformed(
            Message(
                "This is not a complete file of games."
                " Choose one that “Back up everything” or “Export JSON” has made."
            )
        ) from error
    figures = asdict(report) | {"other_choices": report.other_choices[:MOST_NAMED]}
    query: Json = {name: value for name, value in figures.items() if value} | {"imported": report.imported}
    return {"address": url_for("history.page", **query)}


def report_in_address() -> ImportReport | None:
    if "imported" not in request.args:
        return None
    figures: Json = {one.name: request.args.get(one.name, 0, type=int) for one in fields(ImportReport)}
    figures["other_choices"] = request.args.getlist("other_choices")[:MOST_NAMED]
    return ImportReport(**figures)


def import_upload() -> ImportReport:
    limits, size = games().history.limits, request.content_length or 0
    if size > limits.file:
        raise TooLarge(limits.file_too_large)
    return games().import_file(body_reader(limits.file), size)


@blueprint.post("/ui/photos/remove")
def remove_photos() -> Json:
    kept = str(body().get("keep", "")).strip()
    if not re.fullmatch(r"[0-9]{1,6}", kept):
        raise Refusal(Message("Type how many games keep their photos: 0 or more."))
    return {"address": url_for("history.page", removed=games().delete_old_photos(int(kept)))}


@blueprint.post("/ui/player/choices")
def use_other_choices() -> Json:
    given = body()
    if fault := name_fault(name := text(required(given, "name"), "name"), 0):
        raise fault
    games().use_other_profile(name, whole_number(required(given, "number"), "number"))
    return {}
