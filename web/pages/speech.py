"""What a page may say aloud. It says each sentence once, when its key first appears."""

from collections.abc import Iterator

from scorer.messages import Message
from web.games.service import Sheet


def announcements(sheet: Sheet) -> Iterator[tuple[str, Message]]:
    game, call = sheet.game, sheet.call
    last = game.turns[-1] if game.turns else None
    if last and last.points:
        key = f"turn {last.id} {last.player} {last.points}"
        if last.qwirkles:
            yield f"qwirkle {key}", Message("Qwirkle!")
        yield key, Message("%(name)s scores %(points)d.", name=game.players[last.player], points=last.points)
    if game.over:
        names, points = ", ".join(game.players[seat] for seat in game.winners), max(game.totals)
        if len(game.winners) == 1:
            yield (
                f"won {game.winners}",
                Message("%(name)s wins with %(points)d points.", name=names, points=points),
            )
        else:
            yield (
                f"won {game.winners}",
                Message("A tie at %(points)d points: %(names)s.", names=names, points=points),
            )
        return
    if game.bag == 0:
        yield "empty", Message("The bag is empty.")
    if call and not call.pending and call.choices:
        yield f"call {call.message} {sorted(call.move)}", call.message
    elif not (call and call.move):
        yield f"next {game.version} {game.next}", Message("%(name)s is next.", name=game.players[game.next])
