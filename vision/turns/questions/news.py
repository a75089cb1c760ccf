"""What the engine says of its own writing: a correction with before and after, or an inferred trade."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from scorer.game.events import Retell
from scorer.game.game import Game
from scorer.game.record import shared_start
from scorer.game.table import Turn
from scorer.messages import Message
from vision.turns.changes import Released
from vision.turns.evidence.open_turns import cells_of
from vision.turns.prompts import Answer, Kind, Prompt
from vision.turns.questions.doubts import join_with_commas
from vision.turns.writing import is_inferred


def news_of(before: Game, game: Game) -> Iterator[Prompt]:
    if what := _correction(before, game):
        start = shared_start(before.record, game.record)
        refusal = Answer(Message("No, as it was"), (Retell(start, before.record[start:]),), (Released(),))
        yield Prompt(
            Kind.CORRECTED, str(before.version), Message("Corrected: %(what)s", what=what), (refusal,)
        )
    known = {turn.id for turn in before.turns}
    for turn in game.turns:
        if turn.id not in known and is_inferred(turn):
            message = Message(
                "%(name)s seems to have laid nothing this round.", name=game.players[turn.player]
            )
            yield Prompt(Kind.NOTE, f"trade {turn.id}", message)


def _correction(before: Game, game: Game) -> Message | None:
    """As in "Cy 8 → 4, Ann +4"."""
    changed = (old for old, new in zip_longest(before.turns, game.turns) if old and old != new)
    moved = cells_of(turn for turn in changed if _is_corrected(turn, before, game))
    new = [turn for turn in game.turns if moved & cells_of([turn])]
    old = [turn for turn in before.turns if cells_of(new) & cells_of([turn])]
    parts = []
    for player in dict.fromkeys(turn.player for turn in (*old, *new)):
        name, (was, points) = game.players[player], (_points(turns, player) for turns in (old, new))
        if was and points and was != points:
            parts.append(Message("%(name)s %(was)d → %(points)d", name=name, was=was, points=points))
        elif points > was:
            parts.append(Message("%(name)s +%(points)d", name=name, points=points))
        elif points < was:
            parts.append(Message("%(name)s %(was)d → %(points)d", name=name, was=was, points=0))
    return join_with_commas(parts) if parts else None


def _is_corrected(turn: Turn, before: Game, game: Game) -> bool:
    """It is no correction when a turn loses a tile that was only tried, or when the last turn grows."""
    cells = cells_of([turn])
    now = [one for one in game.turns if cells & cells_of([one])]
    if len(now) != 1 or now[0].player != turn.player:
        return bool(now)
    grows = turn is before.turns[-1] and cells < cells_of(now)
    return now[0].points != turn.points and cells <= game.board.keys() and not grows


def _points(turns: Sequence[Turn], player: int) -> int:
    return sum(turn.points for turn in turns if turn.player == player)
