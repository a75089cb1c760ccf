"""The dialog in which a player checks their total."""

from flask import Blueprint, render_template, request

from scorer.formats.parsing import whole_number
from scorer.formats.public_json import Json
from web.pages.avatars import assign_avatars
from web.pages.ledger import draw_own_tiles, ledger
from web.routes.context import games
from web.routes.players import view_with_seat

blueprint = Blueprint("ledger", __name__)


@blueprint.get("/ui/games/<game_id>/players/<int:seat>/ledger")
def step(game_id: str, seat: int) -> Json:
    """Steps count from 1. Without `step`, or past the end, it shows the last."""
    view = view_with_seat(game_id, seat)
    lines = ledger(view, seat)
    number = min(len(lines), max(1, whole_number(request.args.get("step", len(lines)), "step")))
    line = lines[number - 1] if lines else None
    turn = line.turn if line else None
    page = render_template(
        "parts/ledger.html",
        view=view,
        game=view.game,
        seat=seat,
        look=assign_avatars(view.profiles)[seat],
        line=line,
        turn=turn,
        drawing=draw_own_tiles(view, seat, turn),
        has_photo=turn and games().history.photo(game_id, turn.id) is not None,
    )
    return {"step": number, "steps": len(lines), "regions": {"ledger-details": page}}
