"""The review of a game, for players and for other programs."""

from itertools import chain

from flask import Blueprint, abort, render_template, request

from scorer.formats.public_json import Json, move_json
from scorer.game.game import Game
from scorer.review.players import points_a_turn, review_player
from scorer.review.positions import Position, positions
from scorer.review.turns import review_turn
from web.games.past_games import earlier_turns
from web.pages.avatars import assign_avatars
from web.pages.review import move_figure
from web.routes.context import games

blueprint = Blueprint("review", __name__)


@blueprint.get("/api/games/<game_id>/review")
def turns(game_id: str) -> Json:
    game = games().get(game_id)
    return {"turns": [review_json(game, one) for one in positions(game) if one.turn.tiles]}


def review_json(game: Game, position: Position) -> Json:
    review = review_turn(game, position)
    return {
        "turn": position.index,
        "player": game.players[position.turn.player],
        "points": position.turn.points,
        "best": review.best if review else None,
        "tiles": move_json(review.best_move if review else ()),
        "set_up": len(review.set_up) if review else None,
    }


@blueprint.get("/games/<game_id>/review")
def page(game_id: str) -> str:
    """It waits for the end of the game, because it would tell points that a child has yet to count."""
    view = games().view(game_id)
    game = view.finished_game
    if not (game and game.turns):
        return render_template("review.html", game_id=game_id, review=None, over=bool(game))
    seat = request.args.get("seat", game.winners[0], type=int)
    if not 0 <= seat < len(game.players):
        abort(404)
    earlier = earlier_turns(games().history, game_id, game, seat)
    return render_template(
        "review.html",
        game_id=game_id,
        players=game.players,
        avatars=assign_avatars(view.profiles),
        seat=seat,
        review=review_player(game, seat),
        earlier_games=len(earlier),
        earlier_average=points_a_turn(chain(*earlier)),
        move_figure=move_figure,
    )
