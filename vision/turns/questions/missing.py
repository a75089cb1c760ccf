"""The question about tiles that are on the pad, and no longer on the table."""

from collections.abc import Iterator
from dataclasses import replace

from scorer.game.game import Game
from scorer.messages import Message
from scorer.tiles import Cell
from vision.turns.changes import Photographed, Released, Seen
from vision.turns.evidence.open_turns import Evidence, cells_of
from vision.turns.prompts import Answer, Kind, Prompt
from vision.turns.questions.agenda import Agenda
from vision.turns.questions.situation import Matter, Situation
from vision.turns.stories.story import Laying
from vision.turns.writing import retell_turns

MISSING_AFTER = 12.0  # seconds after a settled tile has left the table
TAKE_OFF = Message("Take them off the pad")


def missing_tiles(now: Situation, _: Agenda) -> Iterator[Matter]:
    game, evidence, photo = now.game, now.evidence, now.evidence.photo
    missing = evidence.missing & evidence.recent
    if not missing or game.over or evidence.disturbed:
        return
    at = max(at for at, turn in enumerate(game.turns) if missing & cells_of([turn]))
    first, last = _turns_in_doubt(evidence, at) if photo else (at, at)
    # A move is mostly taken back whole, so its tiles that the photo cannot make out go too.
    cells = cells_of(game.turns[first : last + 1]) & (evidence.gone.union(photo.hidden) if photo else missing)
    if photo and first < last:
        answer = _score_photo_anew(game, first, cells, photo)
    else:
        answer = _take_out_of_turn(game, at, cells, photo)
    count = sum(bool(cells & cells_of([turn])) for turn in game.turns)
    name = game.players[game.turns[at].player]
    message = (
        Message("Tiles of %(count)d turns have left the table.", count=count)
        if count > 1
        else Message("Tiles of %(name)s's last turn have left the table.", name=name)
    )
    prompt = Prompt(Kind.MISSING, str(game.turns[at].id), message, (answer,), tuple(sorted(cells)))
    yield Matter(prompt.or_leave(Message("Keep them"), game), max(MISSING_AFTER, evidence.quiet))


def _turns_in_doubt(evidence: Evidence, at: int) -> tuple[int, int]:
    """The first and last of the turns in a row that have lost tiles, or came in one photo with lost tiles."""
    accepted = ({seen.cell for seen in photo.tiles} for photo in evidence.accepted)
    suspect = evidence.gone.union(*(cells for cells in accepted if cells & evidence.gone))
    in_doubt = {place for place, turn in enumerate(evidence.game.turns) if suspect & cells_of([turn])}
    while at - 1 in in_doubt:
        at -= 1
    return at, max(in_doubt)


def _take_out_of_turn(game: Game, at: int, cells: frozenset[Cell], photo: Photographed | None) -> Answer:
    turn = game.turns[at]
    rest = cells_of([turn]) - cells
    event = retell_turns(game, at, at, [Laying(turn.player, rest)] if rest else [])
    return Answer(TAKE_OFF, (event,), (Released(), photo) if photo else (Released(),))


def _score_photo_anew(game: Game, first: int, cells: frozenset[Cell], photo: Photographed) -> Answer:
    """The turns may come from a wrong photo. So they go whole, and what this one shows of them is new."""
    last = max(place for place, turn in enumerate(game.turns) if turn.tiles)
    rest = sorted(cells_of(game.turns[first:]) - cells)
    again = replace(photo, tiles=photo.tiles + tuple(Seen.certain(cell, game.board[cell]) for cell in rest))
    return Answer(TAKE_OFF, (retell_turns(game, first, last, []),), (Released(), again))
