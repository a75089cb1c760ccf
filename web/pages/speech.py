"""What a page may say aloud. It says each sentence once, when its key first appears."""

from collections.abc import Iterator

from scorer.game.family_records import Broken
from scorer.game.standings import outcome
from scorer.messages import Message
from vision.turns.prompts import Kind
from web.games.state import GameState
from web.pages.camera_status import banner
from web.pages.i18n import say
from web.pages.records import sentence


def announcements(sheet: GameState, records: list[Broken]) -> Iterator[tuple[str, Message]]:
    game, notice = sheet.game, sheet.notice
    if (status := banner(sheet)) and status.bad:
        yield f"camera {status.headline.template}", status.headline
        if status.advice:
            yield f"advice {status.headline.template}", status.advice
    for prompt in (one.prompt for one in sheet.notices if one.prompt != sheet.remark):
        if prompt.kind in (Kind.NOTE, Kind.CORRECTED):
            yield prompt.key, prompt.message
    calls = (
        [(f"{notice.prompt.key} {notice.prompt.message}", notice.prompt.message)]
        if notice and notice.calls
        else []
    )
    last = game.turns[-1] if game.turns else None
    if last and last.points:
        key = f"turn {last.id} {last.player} {last.points}"
        if last.qwirkles:
            yield f"qwirkle {key}", Message("Qwirkle!")
        if last not in sheet.hidden:
            name = game.players[last.player]
            yield key, Message("%(name)s scores %(points)d.", name=name, points=last.points)
    yield from _records(sheet, records, in_play=True)
    for turn in sheet.hidden:
        yield (
            f"count {turn.id}",
            Message("%(name)s, how many points is that?", name=game.players[turn.player]),
        )
    if game.over and not (sheet.decided and outcome(game).counts):
        yield from calls
        return
    if game.over:
        names, points = ", ".join(game.players[seat] for seat in game.winners), game.totals[game.winners[0]]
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
        yield from _records(sheet, records, in_play=False)
        yield from calls
        return
    if game.bag == 0:
        yield "empty", Message("The bag is empty.")
    yield from calls
    if not sheet.feedback.move:
        following = sheet.feedback.player
        yield (
            f"next {len(game.turns)} {following}",
            Message("%(name)s is next.", name=game.players[following]),
        )


def spoken(message: Message) -> str:
    """A voice would name the arrow of a correction."""
    return say(message).replace("→", say(Message("becomes")))


def _records(sheet: GameState, records: list[Broken], in_play: bool) -> Iterator[tuple[str, Message]]:
    """All of the game's, so that an undo of a later turn brings no key back."""
    for record in records:
        if bool(record.turn) is in_play:
            key = f"record {record.feat} {record.turn.id if record.turn else record.seat}"
            yield key, Message("A new family record! %(what)s", what=sentence(sheet, record))
