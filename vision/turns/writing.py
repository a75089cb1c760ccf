"""Puts turns on the pad: the entries that they amount to, and the events that lead there."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace

from scorer.game.corrections import lays_nothing
from scorer.game.events import NEW, Entry, Event, Pass, Place, Play, Points, Reroll, Retell, Trade
from scorer.game.game import Game
from scorer.game.play import draw_tiles, objection
from scorer.game.playback import play_record
from scorer.game.record import shared_start
from scorer.game.table import Table, Turn
from scorer.rules.referee import judge_in_play
from scorer.tiles import Board, Cell, Move
from vision.turns.evidence.open_turns import Evidence
from vision.turns.stories.story import Laying, Story


def write_story(
    evidence: Evidence, before: Game, story: Story, withheld: Set[Cell] = frozenset()
) -> tuple[Event, ...]:
    """The events that make the pad tell the story. `before` is the game as its first turn found it.

    A correction is one event, and so is each new turn. The `withheld` tiles stay off the pad.
    """
    game, tiles = evidence.game, evidence.tiles
    turns = [turn._replace(cells=turn.cells - withheld) for turn in story.turns]
    fills = {turn.fills.id: turn for turn in turns if turn.fills and turn.cells}
    # Where a photo's tiles cannot be shared out among the typed turns, one gets them all and the rest none.
    lumped = any(turn.photographed and not turn.verdict.legal for turn in fills.values())
    supplied = {
        turn.id: _move(fills[turn.id].cells, tiles) if turn.id in fills else () if lumped else None
        for turn in evidence.owed
    }
    settled = tuple(
        Entry(one.id, replace(one.event, tiles=supplied[one.id]))
        if one.id in supplied and isinstance(one.event, Points)
        else one
        for one in before.record
    )
    table = before if settled == before.record else play_record(game.opening, settled)
    own = [turn for turn in turns if turn.cells and not turn.fills]
    groups = list(_entries(table, own, tiles, game.record[len(settled) :]))
    known = max((at + 1 for at, turn in enumerate(own) if not turn.cells.isdisjoint(game.board)), default=0)
    record = (*settled, *(entry for group in groups[:known] for entry in group))
    events: list[Event] = []
    if record != game.record:
        start = shared_start(record, game.record)
        only_fills = record[len(settled) :] == game.record[len(settled) :]
        events.append(Retell(start, record[start:], joins=only_fills))
    for group in groups[known:]:
        plain = len(group) == 1 and not events and not objection(game, group[0].event)
        events.append(group[0].event if plain else Retell(len(record), tuple(group)))
        record += tuple(group)
    if len(events) > 1 and isinstance(events[0], Retell) and events[0].joins:
        return (*as_one_step(game, events[:2]), *events[2:])  # an undo takes back all that a photo wrote
    return tuple(events)


def as_one_step(game: Game, events: Sequence[Event]) -> tuple[Event, ...]:
    """The events of `write_story` as a single one, which joins no other."""
    if len(events) == 1 and not isinstance(events[0], Retell):
        return tuple(events)
    record = game.record
    for event in events:
        assert isinstance(event, Retell | Play)
        record = (
            (*record[: event.start], *event.entries)
            if isinstance(event, Retell)
            else (*record, Entry(NEW, event))
        )
    start = shared_start(record, game.record)
    return (Retell(start, record[start:]),) if events else ()


def retell_turns(
    game: Game, first: int, last: int, turns: Sequence[Laying], known: Game | None = None
) -> Retell:
    """The event that puts these turns in the place of the pad's, from index `first` to `last`.

    Trades that the engine inferred among them go too. Every other turn keeps its player.
    """
    while first and is_inferred(game.turns[first - 1]):
        first -= 1
    while last + 1 < len(game.turns) and is_inferred(game.turns[last + 1]):
        last += 1
    before = game.before_turn(first, known)
    start, ids = len(before.record), {turn.id for turn in game.turns[first : last + 1]}
    old = [entry for entry in game.record if entry.id in ids]
    new = [entry for group in _entries(before, turns, game.board, old) for entry in group]
    rest = [entry for entry in game.record[start:] if entry.id not in ids]
    for following in game.turns[last + 1 : last + 2]:
        if following.player != (before.following(turns[-1].player) if turns else before.next):
            pinned = Entry(following.id, replace(following.play, player=following.player))
            rest = [pinned if entry.id == following.id else entry for entry in rest]
    return Retell(start, (*new, *rest))


def no_tiles(table: Table, bag: int | None, player: int | None = None) -> Play:
    """The turn of a player who lays nothing."""
    if table.variant.rolls:
        return Reroll(player) if table.rules.reroll_ends_turn else Pass(player)
    return Pass(player) if bag == 0 else Trade(None, player)


def is_inferred(turn: Turn) -> bool:
    """The engine names the player of a turn without tiles, so that no edit before it shifts later turns."""
    return lays_nothing(turn.play) and turn.play.player is not None


def _entries(
    table: Table, turns: Iterable[Laying], tiles: Board, old: Sequence[Entry]
) -> Iterator[list[Entry]]:
    """For each turn after that table, its entry after those of any trades.

    An entry keeps the id of an `old` one with the same tile, because photos are kept by id.
    """
    unused, board, following, bag, hands = list(old), dict(table.board), table.next, table.bag, table.hands
    for turn in turns:
        group = []
        for player in turn.skipped:
            nothing, following = no_tiles(table, bag, player), table.following(player)
            group.append(_reuse(unused, nothing, next((one for one in unused if one.event == nothing), None)))
        move = _move(turn.cells, tiles)
        stands = not judge_in_play(board, move).legal or bool(hands and len(move) > hands[turn.player])
        place = Place(move, None if turn.player == following else turn.player, stands)
        same = (
            one
            for one in unused
            if isinstance(one.event, Place) and turn.cells & dict(one.event.tiles).keys()
        )
        yield [*group, _reuse(unused, place, next(same, None))]
        board.update(move)
        following, (bag, hands) = table.following(turn.player), draw_tiles(bag, hands, turn.player, len(move))


def _reuse(unused: list[Entry], play: Play, old: Entry | None) -> Entry:
    if old is None:
        return Entry(NEW, play)
    unused.remove(old)
    same = isinstance(old.event, Place) and replace(old.event, tiles=sorted(old.event.tiles)) == play
    return old if same else Entry(old.id, play)


def _move(cells: Set[Cell], tiles: Board) -> Move:
    return tuple((cell, tiles[cell]) for cell in sorted(cells))
