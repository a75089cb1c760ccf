"""What a page may say aloud. It says each sentence once, when its key first appears."""

from collections.abc import Iterator

from scorer.game.family_records import Broken
from scorer.game.pairs import pair_on
from scorer.game.standings import outcome
from scorer.messages import Message
from vision.turns.prompts import Kind
from web.games.view import GameView
from web.pages.camera_status import banner
from web.pages.i18n import say
from web.pages.records import describe_record


def announcements(view: GameView, records: list[Broken]) -> Iterator[tuple[str, Message]]:
    game, notice = view.game, view.notice
    if (status := banner(view)) and status.bad:
        yield f"camera {status.headline.template}", status.headline
        if status.advice:
            yield f"advice {status.headline.template}", status.advice
    for prompt in (one.prompt for one in view.notices if not one.about_photo):
        if prompt.kind in (Kind.NOTE, Kind.CORRECTED):
            yield prompt.key, prompt.message
    calls = (
        [(f"{notice.prompt.key} {notice.prompt.message}", notice.prompt.message)]
        if notice and notice.calls
        else []
    )
    last = game.turns[-1] if game.turns else None
    if last and last.qwirkles:
        yield f"qwirkle turn {last.id} {last.player} {last.qwirkles}", Message("Qwirkle!")
    if last and last.points:
        scores = Message("%(name)s scores %(points)d.", name=game.players[last.player], points=last.points)
        yield f"turn {last.id} {last.player} {last.points}", scores
    yield from _records(view, records, in_play=True)
    for turn in game.hidden:
        yield (
            f"count {turn.id}",
            Message("%(name)s, how many points is that?", name=game.players[turn.player]),
        )
    if game.over and not (view.decided and view.finished_game and outcome(view.finished_game).counts):
        yield from calls
        return
    if game.over:
        names, points = ", ".join(game.players[seat] for seat in game.winners), game.totals[game.winners[0]]
        if len(game.winners) > 1:
            victory = Message("A tie at %(points)d points: %(names)s.", names=names, points=points)
        elif pair_on(names, game.rules.pairs):
            victory = Message("%(names)s win with %(points)d points.", names=names, points=points)
        else:
            victory = Message("%(name)s wins with %(points)d points.", name=names, points=points)
        yield f"won {game.winners}", victory
        yield from _records(view, records, in_play=False)
        yield from calls
        return
    if game.bag == 0:
        yield "empty", Message("The bag is empty.")
    yield from calls
    if not view.move:
        following = view.player
        yield (
            f"next {len(game.turns)} {following}",
            Message("%(name)s is next.", name=game.players[following]),
        )


def speech_text(message: Message) -> str:
    """A voice would name the arrow of a correction."""
    return say(message).replace("→", say(Message("becomes")))


def _records(view: GameView, records: list[Broken], in_play: bool) -> Iterator[tuple[str, Message]]:
    """All of the game's, so that an undo of a later turn brings no key back."""
    for record in records:
        if bool(record.turn) is in_play:
            key = f"record {record.feat} {record.turn.id if record.turn else record.holder or record.seat}"
            yield key, Message("A new family record! %(what)s", what=describe_record(view, record))
