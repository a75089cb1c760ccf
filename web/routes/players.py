"""The dialog in which each player chooses a colour, a picture and how much help they get."""

from flask import Blueprint, render_template

from scorer.formats.public_json import Json
from scorer.game.seating import NoSuchPlayer
from scorer.messages import Message, Refusal
from web.games.profiles import Profile
from web.games.view import GameView
from web.pages.avatars import COLOR_WORDS, PICTURE_WORDS, assign_avatars, color_owners
from web.routes.context import body, games
from web.routes.updates import render_update

blueprint = Blueprint("players", __name__, url_prefix="/ui/games/<game_id>/players/<int:seat>")


@blueprint.get("")
def dialog(game_id: str, seat: int) -> Json:
    view = view_with_seat(game_id, seat)
    page = render_template(
        "parts/profile.html",
        players=view.game.players,
        seat=seat,
        profile=view.profiles[seat],
        coached=view.coached,
        avatars=assign_avatars(view.profiles),
        owners=color_owners(view.profiles),
        colors=COLOR_WORDS,
        pictures=PICTURE_WORDS,
    )
    return {"profile": page}


@blueprint.post("")
def change_profile(game_id: str, seat: int) -> Json:
    """Changes the fields that are given."""
    fields, players = body(), view_with_seat(game_id, seat).game.players

    def change(old: Profile) -> Profile:
        new = old.with_fields(fields)
        owner = color_owners(games().history.profiles(players)).get(new.color, seat)
        if "color" in fields and owner != seat:
            raise Refusal(Message("%(name)s has chosen that colour.", name=players[owner]))
        return new

    games().change_profile(players[seat], change)
    return render_update(game_id)


def view_with_seat(game_id: str, seat: int) -> GameView:
    view = games().view(game_id)
    if seat >= len(view.game.players):
        raise NoSuchPlayer
    return view
