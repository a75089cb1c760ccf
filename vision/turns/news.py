"""What the engine says of its own writing: a correction with before and after, or an inferred trade."""

from collections.abc import Iterator, Sequence

from scorer.game.events import Retell
from scorer.game.game import Game
from scorer.game.record import shared_start
from scorer.game.table import Turn
from scorer.messages import Message
from vision.turns.changes import Released
from vision.turns.doubts import joined
from vision.turns.evidence import cells_of
from vision.turns.outlook import Answer, Kind, Prompt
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
    """As in "Cy 8 → 4, Ann +4". A turn that only grows, or loses a tile that was tried, is not corrected."""
    now = {cell: turn for turn in game.turns for cell, _ in turn.tiles}
    old = [
        turn
        for turn in before.turns
        if turn.tiles and _moved(turn, [now[cell] for cell, _ in turn.tiles if cell in now])
    ]
    cells = cells_of(old)
    new = [turn for turn in game.turns if cells & cells_of([turn])]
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
    return joined(parts) if parts else None


def _moved(turn: Turn, now_in: Sequence[Turn]) -> bool:
    """Whether its tiles have gone to another player or turn, or score otherwise though none came or left."""
    if len({one.id for one in now_in}) > 1 or any(one.player != turn.player for one in now_in):
        return True
    return any(cells_of([one]) == cells_of([turn]) and one.points != turn.points for one in now_in)


def _points(turns: Sequence[Turn], player: int) -> int:
    return sum(turn.points for turn in turns if turn.player == player)
