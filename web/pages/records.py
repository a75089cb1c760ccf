"""The family's records in words."""

from itertools import groupby

from scorer.game.family_records import Broken, Feat
from scorer.messages import Message
from web.games.store.statistics import FamilyRecord
from web.games.view import GameView

TITLES = {
    Feat.GAME: Message("Highest game"),
    Feat.TURN: Message("Best turn"),
    Feat.QWIRKLES: Message("Most Qwirkles in a game"),
    Feat.STREAK: Message("Most wins in a row"),
}
NEWS = {
    Feat.GAME: Message("%(name)s scores %(n)d points in one game."),
    Feat.TURN: Message("%(name)s scores %(n)d points in one turn."),
    Feat.QWIRKLES: Message("%(name)s makes %(n)d Qwirkles in one game."),
    Feat.STREAK: Message("%(name)s wins %(n)d games in a row."),
}


def with_holders(records: list[FamilyRecord]) -> list[tuple[FamilyRecord, list[str]]]:
    """Each record once. Those who share a streak have no game in common, and stay apart."""
    shared = groupby(records, key=lambda one: (one.feat, one.game or one.name))
    return [(held[0], [one.name for one in held]) for held in (list(group) for _, group in shared)]


def describe_record(view: GameView, record: Broken) -> Message:
    name = record.holder or view.game.players[record.seat]
    news = Message(NEWS[record.feat].template, name=name, n=record.figure)
    if record.feat is Feat.GAME and view.game.rules.head_start(record.seat):
        return Message("%(news)s The head start is not counted.", news=news)
    if record.feat is Feat.GAME and record.figure != view.game.totals[record.seat]:
        return Message("%(news)s The points given on joining are not counted.", news=news)
    return news


def headlines(view: GameView, records: list[Broken]) -> list[Message]:
    """A record is news until its player's next turn. At the end, all that still stand are shown."""
    game = view.game
    highest = {record.feat: record.figure for record in records}
    latest = {turn.player: turn.id for turn in game.turns}
    return [
        describe_record(view, record)
        for record in records
        if record.figure == highest[record.feat]
        if game.over or (record.turn and record.turn.id == latest[record.seat])
    ]
