"""The dialog in which each player chooses a colour, a picture and how much help they get."""

from flask import Blueprint, render_template

from scorer.formats.public_json import Json
from scorer.game.seating import NoSuchPlayer
from scorer.messages import Message, Refusal
from web.games.profiles import Profile
from web.games.state import GameState
from web.pages.avatars import COLOR_WORDS, PICTURE_WORDS, assign_avatars, color_owners
from web.pages.regions import view
from web.routes.context import body, games

blueprint = Blueprint("players", __name__, url_prefix="/ui/games/<game_id>/players/<int:seat>")


@blueprint.get("")
def choices(game_id: str, seat: int) -> Json:
    sheet = seated(game_id, seat)
    page = render_template(
        "parts/profile.html",
        players=sheet.game.players,
        seat=seat,
        profile=sheet.profiles[seat],
        looks=assign_avatars(sheet.profiles),
        owners=color_owners(sheet.profiles),
        colors=COLOR_WORDS,
        pictures=PICTURE_WORDS,
    )
    return {"profile": page}


@blueprint.post("")
def choose(game_id: str, seat: int) -> Json:
    """Changes the fields that are given."""
    fields, players = body(), seated(game_id, seat).game.players

    def change(old: Profile) -> Profile:
        new = old.changed(fields)
        owner = color_owners(games().choices.profiles(players)).get(new.color, seat)
        if "color" in fields and owner != seat:
            raise Refusal(Message("%(name)s has chosen that colour.", name=players[owner]))
        return new

    games().choices.change_profile(players[seat], change)
    return view(game_id)


def seated(game_id: str, seat: int) -> GameState:
    sheet = games().sheet(game_id)
    if seat >= len(sheet.game.players):
        raise NoSuchPlayer
    return sheet
