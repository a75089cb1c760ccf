"""What a table means by a new entry, and which entries to query.

A stored event never changes its meaning. So where an event alone would not do what people expect, it is
turned into one that does before it is applied.
"""

from dataclasses import replace

from scorer.game.events import (
    NEW,
    Amend,
    Delete,
    End,
    Entry,
    Event,
    Fill,
    Insert,
    Join,
    Opener,
    Play,
    Points,
    Reassign,
    Rejoin,
    Rename,
    Replace,
    Retell,
)
from scorer.game.game import Game
from scorer.game.paper import check_totals, on_paper
from scorer.game.record import shared_start
from scorer.game.table import IllegalMove
from scorer.messages import Message
from scorer.names import check_visible, tidy
from scorer.rules.referee import QWIRKLE_POINTS, Reason, judge, possible_points


def interpret_entry(game: Game, event: Event) -> Event:
    match event:
        case Points() if game.bag == 0:
            return replace(event, bag_empty=True)
        case Replace(index, Points() as play) | Insert(index, Points() as play) if (
            game.before_turn(index).bag == 0
        ):
            return _with_consequences(game, replace(event, play=replace(play, bag_empty=True)))
        case Fill(index, tiles):
            later = {cell: tile for turn in game.turns[index + 1 :] for cell, tile in turn.tiles}
            if Reason.OCCUPIED in (verdict := judge(later, tiles)).reasons:
                raise IllegalMove(verdict)
        case Insert() | Delete() | Reassign():
            return _with_consequences(game, event)
        case Amend(totals=totals) if on_paper(game):
            check_totals(game.players, totals)
        case Rename(seat, name):
            for one in event.pair or [name]:
                check_visible(one, seat)
        case Join(name):
            check_visible(name, len(game.players))
    return event


def join_event(game: Game, name: str, after: int, total: int | None) -> Join | Rejoin:
    """Under the name of someone who has left, that player comes back."""
    for seat in game.left:
        if game.players[seat].casefold() == tidy(name).casefold():
            return Rejoin(seat, after, total)
    return Join(name, after, total or 0)


def asks_opener(game: Game) -> bool:
    """Whether nobody has played yet, and the table has not said who opens."""
    return not (game.over or game.begun or any(isinstance(entry.event, Opener) for entry in game.record))


def query_points(game: Game, event: Event) -> Message | None:
    """Why these points are probably a slip. They are taken all the same, if the table insists."""
    index, play = (
        (event.index, event.play) if isinstance(event, Replace | Insert) else (len(game.turns), event)
    )
    if not isinstance(play, Points) or play.points not in possible_points():
        return None
    if play.points == 1 and (
        any(turn.points for turn in game.turns[:index]) or game.before_turn(index).board
    ):
        return Message("Only a lone opening tile scores 1: every later turn makes a line of 2 or more.")
    if play.qwirkles > 0 and play.points - QWIRKLE_POINTS * play.qwirkles == 1:
        return Message(
            "No turn with a Qwirkle scores %(points)d: a second line adds at least 2.", points=play.points
        )
    return None


def _with_consequences(game: Game, edit: Replace | Insert | Delete | Reassign) -> Event:
    after = game.apply(edit)
    record = list(after.record)
    if isinstance(edit, Delete) and edit.shift:
        record = _handed_on(game, edit.index, record)
    record = _going_out_follows(game, after.apply(retell_event(after, record)), edit)
    return edit if tuple(record) == after.record else retell_event(game, record)


def _handed_on(game: Game, index: int, record: list[Entry]) -> list[Entry]:
    """Whoever was named for a deleted turn is still the one to play then."""
    deleted, following = game.turns[index], game.turns[index + 1 : index + 2]
    if deleted.play.player is None or not following or following[0].play.player is not None:
        return record
    return [
        Entry(entry.id, replace(entry.event, player=deleted.player))
        if entry.id == following[0].id and isinstance(entry.event, Play)
        else entry
        for entry in record
    ]


def _going_out_follows(game: Game, after: Game, edit: Replace | Insert | Delete | Reassign) -> list[Entry]:
    """The 6 belongs to the turn that went out. Without that turn, the game is not over."""
    record = list(after.record)
    at = next((at for at, turn in enumerate(game.turns) if turn.bonus), None)
    ends = [place for place, entry in enumerate(record) if isinstance(entry.event, End)]
    if at is None or not ends or record[ends[-1]].event != End(game.went_out):
        return record
    if at != len(game.turns) - 1 and (isinstance(edit, Insert) or at != edit.index):
        return record  # the table named someone who did not play last
    player = next((turn.player for turn in after.turns if turn.id == game.turns[at].id), None)
    end = ends[-1]
    record[end : end + 1] = [] if player is None else [Entry(record[end].id, End(player))]
    return record


def retell_event(game: Game, record: list[Entry]) -> Retell:
    start = shared_start(game.record, record)
    known = {entry.id for entry in game.record}
    return Retell(
        start, tuple(entry if entry.id in known else Entry(NEW, entry.event) for entry in record[start:])
    )
