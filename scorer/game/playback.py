"""Many entries played in a row, without copying the list of turns for each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from scorer.game.events import Adopt, Entry, Play
from scorer.game.play import advance, go_out, lacks_tiles, objection, reopen, resume
from scorer.game.table import Table, Turn

T = TypeVar("T", bound=Table)


class Check(NamedTuple):
    """An entry that is refused unless it could be entered at its place."""

    at: int  # in the record
    resumes: bool  # it comes from an edit, which the end of the game does not stop


def play_each(table: T, entries: Iterable[Entry]) -> Iterator[tuple[T, Turn | None]]:
    """The table after each entry, and the entry's turn without any bonus.

    These tables hold no turns, and their `unfilled` says only whether there are any.
    """
    table = replace(table, turns=(), unfilled=table.unfilled[:1])
    for entry in entries:
        table, turn = advance(table, entry), None
        if table.turns:
            turn = replace(table.turns[0], bonus=0) if table.turns[0].bonus else table.turns[0]
            table = replace(table, turns=(), unfilled=table.unfilled[:1])
        yield table, turn


def play_record(table: T, record: Sequence[Entry], checks: Iterable[Check] = (), done: int = 0) -> T:
    """The table after the record, of which it has had the first `done` entries."""
    due, entries = dict(checks), record[done:]
    turns = list(table.turns if table.went_out is None else reopen(table).turns)
    unfilled = list(table.unfilled)
    for at, (after, turn) in enumerate(play_each(table, entries), done):
        event = record[at].event
        # A turn that fits has been judged already, and judging is most of the work.
        if at in due and (turn is None or turn.misfit or table.over):
            refusal = objection(resume(table) if due[at] else table, event)
            if refusal:
                raise refusal
        if isinstance(event, Adopt):
            unfilled.clear()
        elif isinstance(event, Play) and lacks_tiles(event):
            unfilled.append(len(turns))
        if turn:
            turns.append(turn)
        table = after
    table = replace(table, turns=tuple(turns), unfilled=tuple(unfilled))
    return table if table.went_out is None else go_out(table, table.went_out)
