"""The family's records in words."""

from itertools import groupby

from scorer.game.family_records import Broken, Feat, broken
from scorer.messages import Message
from web.games.state import GameState
from web.games.store.statistics import FamilyRecord
from web.routes.context import games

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


def fallen(sheet: GameState) -> list[Broken]:
    return broken(sheet.game, games().shelf.rivalry(sheet.id, sheet.game.over), sheet.hidden)


def sentence(sheet: GameState, record: Broken) -> Message:
    news = Message(NEWS[record.feat].template, name=sheet.game.players[record.seat], n=record.figure)
    if record.feat is Feat.GAME and sheet.game.rules.head_start(record.seat):
        return Message("%(news)s The head start is not counted.", news=news)
    if record.feat is Feat.GAME and record.figure != sheet.game.totals[record.seat]:
        return Message("%(news)s The points given on joining are not counted.", news=news)
    return news


def headlines(sheet: GameState, records: list[Broken]) -> list[Message]:
    """A record is news until its player's next turn. At the end, all that still stand are shown."""
    game = sheet.game
    highest = {record.feat: record.figure for record in records}
    latest = {turn.player: turn for turn in game.turns}
    return [
        sentence(sheet, record)
        for record in records
        if record.figure == highest[record.feat] and (game.over or record.turn == latest[record.seat])
    ]
