"""Mends for the errors that a camera makes: the wrong player, or tiles in the wrong turn.

Each is one `Retell`, and so one step of undo. Every other turn keeps its player.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum, auto

from scorer.game.editing import NoSuchTurn
from scorer.game.entering import retell_event
from scorer.game.events import NEW, Adopt, Agree, End, Entry, Pass, Place, Play, Reroll, Retell, SetBag, Trade
from scorer.game.game import Game
from scorer.game.record import Record, Revision
from scorer.game.seating import seat_objection
from scorer.game.table import Turn
from scorer.messages import Message, Refusal
from scorer.tiles import Cell, Move

BEFORE, AFTER = -1, 1


class MixUp(StrEnum):
    """What is wrong with two turns."""

    PLAYERS = auto()  # each was put down to the other's player
    ORDER = auto()  # each has its player, but the later one was played first
    BOTH = auto()


def give_turn(game: Game, index: int, player: int) -> Retell:
    """This turn alone was someone else's."""
    turn = _turn(game, index)
    _check_player(game, index, player)
    return _mend(game, {turn.id: [Entry(turn.id, replace(turn.play, player=player))]})


def exchange_turns(game: Game, index: int, other: int, mixed: MixUp) -> Retell:
    """Two neighbouring turns exchange their players, their places, or both."""
    one, two = _turn(game, index), _turn(game, other)
    if other not in exchangeable(game, index):
        raise Refusal(Message("Only neighbouring turns of two players can be exchanged."))
    if mixed is MixUp.PLAYERS and not (one.tiles and two.tiles) and abs(index - other) == 1:
        mixed = MixUp.BOTH  # no tiles tell which came first, so the order of play stays as it is

    def in_place_of(here: Turn, there: Turn) -> Entry:
        turn = here if mixed is MixUp.PLAYERS else there
        return Entry(turn.id, replace(turn.play, player=(here if mixed is MixUp.BOTH else there).player))

    return _mend(game, {one.id: [in_place_of(one, two)], two.id: [in_place_of(two, one)]})


def exchangeable(game: Game, index: int) -> list[int]:
    """Other players' turns beside this one, by index: the nearest, and the nearest that laid something."""
    at = next(at for at, entry in enumerate(game.record) if entry.id == game.turns[index].id)
    found = set()
    for way, entries in ((BEFORE, game.record[:at][::-1]), (AFTER, game.record[at + 1 :])):
        events = (entry.event for entry in entries if not isinstance(entry.event, SetBag | Agree))
        for distance, event in enumerate(events, 1):
            if not isinstance(event, Play):  # beyond it the seats or the totals are others
                break
            if distance == 1 or not lays_nothing(event):
                found.add(index + way * distance)
            if not lays_nothing(event):
                break
    return sorted(other for other in found if game.turns[other].player != game.turns[index].player)


def merge_turn(game: Game, index: int) -> Retell:
    """This turn and the one before it were one turn, of the earlier one's player."""
    return move_tiles(game, index, dict(_turn(game, index).tiles), BEFORE)


def move_tiles(game: Game, index: int, cells: Collection[Cell], way: int) -> Retell:
    """The tiles on those cells belong to the turn before this one, or after it."""
    turn, other = _turn(game, index), neighbour(game, index, way)
    if other is None:
        raise Refusal(Message("There is no turn with tiles beside this one."))
    kept, moved = _part_tiles(turn, cells)
    # A photo belongs to a turn's id, and only the later turn's photo shows all the tiles.
    gaining = turn.id if way == BEFORE and not kept else other.id
    stands = any(isinstance(one.play, Place) and one.play.stands for one in (turn, other))
    changes = {other.id: [Entry(gaining, Place((*other.tiles, *moved), other.player, stands))]}
    if kept:
        return _mend(game, changes | {turn.id: [Entry(turn.id, Place(kept, turn.player, stands))]})
    # The two become one turn, so nobody can have traded or passed between them.
    return _mend(game, changes | {one.id: [] for one in game.turns[index : game.turns.index(other) : way]})


def split_turn(game: Game, index: int, cells: Collection[Cell], player: int) -> Retell:
    """The tiles on those cells were a turn of that player's, just after this one."""
    turn = _turn(game, index)
    _check_player(game, index, player)
    kept, moved = _part_tiles(turn, cells)
    if not kept:
        raise Refusal(Message("Leave at least one tile in this turn."))
    return _mend(
        game, {turn.id: [Entry(NEW, Place(kept, turn.player)), Entry(turn.id, Place(moved, player))]}
    )


def neighbour(game: Game, index: int, way: int) -> Turn | None:
    """The nearest turn that laid something, if it can share tiles with this one.

    Both must have been scored from their tiles, with no totals adopted between them.
    """
    turns = game.turns[:index][::-1] if way == BEFORE else game.turns[index + 1 :]
    other = next((turn for turn in turns if not lays_nothing(turn.play)), None)
    if other is None or not all(isinstance(one.play, Place) for one in (other, game.turns[index])):
        return None
    start, stop = (at for at, entry in enumerate(game.record) if entry.id in (other.id, game.turns[index].id))
    return None if any(isinstance(entry.event, Adopt) for entry in game.record[start:stop]) else other


def lays_nothing(play: Play) -> bool:
    return isinstance(play, Trade | Pass | Reroll)


def _turn(game: Game, index: int) -> Turn:
    if not 0 <= index < len(game.turns):
        raise NoSuchTurn
    return game.turns[index]


def _check_player(game: Game, index: int, player: int) -> None:
    if refusal := seat_objection(game.before_turn(index), player):
        raise refusal


def _part_tiles(turn: Turn, cells: Collection[Cell]) -> tuple[Move, Move]:
    """The turn's tiles that stay, and those on the cells."""
    if not isinstance(turn.play, Place) or not cells or not set(cells) <= dict(turn.tiles).keys():
        raise Refusal(Message("Choose at least one of this turn's tiles."))
    return (
        tuple(laid for laid in turn.tiles if laid[0] not in cells),
        tuple(laid for laid in turn.tiles if laid[0] in cells),
    )


def _mend(game: Game, changes: dict[int, list[Entry]]) -> Retell:
    """Puts turns that name their players in the place of those with the given ids."""
    named = {turn.id: Entry(turn.id, replace(turn.play, player=turn.player)) for turn in game.turns}
    record = [new for old in game.record for new in changes.get(old.id, [named.get(old.id, old)])]
    needless = set(_needless(game, game.apply(retell_event(game, record)), changes.keys()))
    record = _with_ending(game, [entry for entry in record if entry.id not in needless])
    told = retell_event(game, _unpin_players(game, record))
    known = {turn.id for turn in game.turns if turn.misfit}
    for turn in game.apply(told).turns:
        if turn.misfit and turn.id not in known:
            raise Refusal(turn.misfit)
    return told


def _gaps(game: Game) -> Iterator[tuple[int, list[Turn], Turn | None]]:
    """Each run of turns that laid nothing, with the player before it and the turn after it."""
    start, run = game.before_turn(0), list[Turn]()
    before = start.following(start.next, -1)
    for turn in (*game.turns, None):
        if turn and lays_nothing(turn.play):
            run.append(turn)
            continue
        if run:
            yield before, run, turn
        before, run = turn.player if turn else before, []


def _needless(old: Game, new: Game, changed: Collection[int]) -> Iterator[int]:
    """The ids of trades and passes that only made the wrong turn fit into the order of play.

    A camera invents them for the players between two turns. So where the mend has changed those two players,
    only the turns of those who still sit between them stay.
    """
    ends = {turn.id: (before, after and after.player) for before, run, after in _gaps(old) for turn in run}
    for before, run, after in _gaps(new):
        if all(ends.get(turn.id) == (before, after and after.player) for turn in run):
            continue
        table = new.before_turn(new.turns.index(run[0]))
        round_on = [table.following(before, step) for step in range(1, len(table.order))]
        between = round_on[: round_on.index(after.player)] if after and after.player in round_on else round_on
        for turn in run:
            if turn.player in between:
                between = between[between.index(turn.player) + 1 :]
            elif turn.id not in changed:
                yield turn.id


def _with_ending(game: Game, record: list[Entry]) -> list[Entry]:
    """If the player of the last turn went out, so does the player of the turn that is now the last."""
    if not game.turns[-1].bonus:
        return record
    last = next(entry.event for entry in reversed(record) if isinstance(entry.event, Play))
    return [
        Entry(entry.id, End(last.player)) if entry.event == End(game.went_out) else entry for entry in record
    ]


def _unpin_players(game: Game, entries: Sequence[Entry]) -> list[Entry]:
    """A turn names its player only if it did before, or if the order of play would give it to another."""
    named = {turn.id for turn in game.turns if turn.play.player is not None}
    record, opening = Record(entries, Revision()), game.opening.rotation
    for at, entry in enumerate(entries):
        play = entry.event
        if (
            isinstance(play, Play)
            and entry.id not in named
            and play.player == record.rotation(at, opening).next
        ):
            record.rewrite(at, replace(play, player=None))
    return record.entries
