"""What there is to say or ask about a board, and about turns that are on the pad."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from scorer.game.events import Adopt, Amend, Delete, End, Entry, Place, Points, Replace, Retell
from scorer.game.game import Game
from scorer.game.record import shared_start
from scorer.game.table import Turn
from scorer.messages import Message
from scorer.names import tile_name
from vision.turns.changes import Closed, Named, Released, Seen
from vision.turns.doubts import SURELY_A_TILE, guesses
from vision.turns.ledger import Aside, Ledger
from vision.turns.outlook import Answer, Kind, Prompt
from vision.turns.story import Story


def joining(game: Game, adopt: Adopt | Entry) -> Prompt:
    """For a board that is about to be adopted, or the entry that did. The page fills in the rest."""
    earlier = [entry for entry in game.record if isinstance(entry.event, Adopt) and entry != adopt]
    message = Message("This game was already under way. What were the totals, and who was next?")
    prompt, label = Prompt(Kind.JOIN, str(len(earlier)), message), Message("Go on from this board")
    if isinstance(adopt, Adopt):
        return replace(prompt, answers=(Answer(label, (adopt,)),))
    assert isinstance(adopt.event, Adopt)
    amend = Amend(adopt.id, adopt.event.totals, adopt.event.next)
    return replace(prompt, answers=(Answer(label, (amend,), (Closed(prompt.key),)),))


def which_tile(seen: Seen, about: str) -> Prompt:
    answers = [Answer(tile_name(tile), said=(Named(seen.cell, tile),), tile=tile) for tile in guesses(seen)]
    if seen.presence < SURELY_A_TILE:
        answers.append(Answer(Message("No tile"), said=(Named(seen.cell),)))
    return Prompt(Kind.TILE, about, Message("Which tile is this?"), tuple(answers), (seen.cell,))


def missing(ledger: Ledger) -> Prompt | None:
    game, cells = ledger.game, ledger.missing
    if not cells or game.over:
        return None
    if ledger.disturbed:
        return swept_away() if 2 * len(cells) > len(game.board) else None
    turns = [
        at for at, turn in enumerate(game.turns) if not (cells & ledger.recent).isdisjoint(dict(turn.tiles))
    ]
    if not turns:
        return None
    turn = game.turns[turns[-1]]
    message = Message("Tiles of %(name)s's last turn have left the table.", name=game.players[turn.player])
    prompt = Prompt(Kind.MISSING, str(turn.id), message, cells=tuple(sorted(cells & ledger.recent)))
    undo = Answer(Message("Undo that turn"), (Delete(turns[-1]),), (Released(),))
    return replace(prompt, answers=(undo, Answer(Message("Keep it"), said=(Closed(prompt.key),))))


def swept_away() -> Prompt:
    prompt = Prompt(Kind.MISSING, "all", Message("The board is no longer in sight. Is the game over?"))
    keep = Answer(Message("Keep playing"), said=(Closed(prompt.key),))
    return replace(prompt, answers=(Answer(Message("End the game"), (End(),)), keep))


def miscounts(ledger: Ledger, story: Story) -> Iterator[Prompt]:
    """For each typed turn whose tiles make other points, the latest first."""
    game = ledger.game
    for turn in reversed(story.layings):
        if turn.fills and turn.points != turn.fills.points and turn.cells <= ledger.written.keys():
            index = next(at for at, one in enumerate(game.turns) if one.id == turn.fills.id)
            message = Message(
                "%(name)s's tiles make %(counted)d, but %(typed)d was entered.",
                name=game.players[turn.player],
                counted=turn.points,
                typed=turn.fills.points,
            )
            prompt = Prompt(Kind.MISCOUNT, str(turn.fills.id), message, cells=tuple(sorted(turn.cells)))
            place = Place(game.turns[index].tiles, stands=not turn.verdict.legal or turn.overdrawn)
            mend = Answer(Message("Make it %(points)d", points=turn.points), (Replace(index, place),))
            keep = Answer(Message("Keep %(points)d", points=turn.fills.points), said=(Closed(prompt.key),))
            yield replace(prompt, answers=(mend, keep))


def unchecked(ledger: Ledger, story: Story) -> Iterator[Prompt]:
    """For a typed turn that shares its photo and its line with the last turn: any number would fit."""
    if len(story.layings) < 2 or ledger.pending:
        return
    typed, last = story.layings[-2:]
    cells = typed.cells | last.cells
    in_line = any(len(set(axis)) == 1 for axis in zip(*cells, strict=True))
    if typed.fills and not last.fills and in_line and len({ledger.landings[one].batch for one in cells}) == 1:
        message = Message(
            "%(name)s's %(points)d cannot be checked: the next turn went on in the same line. If it was "
            "miscounted, tap it on the pad.",
            name=ledger.game.players[typed.player],
            points=typed.fills.points,
        )
        yield Prompt(Kind.NOTE, str(typed.fills.id), message)


def typed_twice(ledger: Ledger) -> Iterator[Prompt]:
    """For a typed turn that repeats the one before, which a camera or a photo had scored."""
    game = ledger.game
    for before, turn in pairwise(game.turns):
        if not isinstance(turn.play, Points) or before.id not in ledger.own or not before.tiles:
            continue
        # Between photos a typed turn often scores as the last did. Under a camera it is seldom a new one.
        seen = ledger.landings.get(before.tiles[0][0])
        filmed = seen and not seen.photo and not turn.tiles
        if turn.points == before.points and (turn.player == before.player or filmed):
            message = Message(
                "%(name)s's %(points)d was already on the pad. Was it entered twice?",
                name=game.players[before.player],
                points=turn.points,
            )
            prompt = Prompt(Kind.TWICE, str(turn.id), message)
            remove = Answer(Message("Yes, take one off"), (_without(game, turn),))
            yield replace(
                prompt, answers=(remove, Answer(Message("No, two turns"), said=(Closed(prompt.key),)))
            )


def _without(game: Game, typed: Turn) -> Retell:
    """Tiles that were matched to the typed turn meanwhile are the next player's."""
    at = next(at for at, entry in enumerate(game.record) if entry.id == typed.id)
    instead = [Entry(typed.id, Place(typed.tiles, stands=True))] if typed.tiles else []
    return Retell(at, (*instead, *game.record[at + 1 :]))


def held(ledger: Ledger) -> Iterator[Prompt]:
    cells = ledger.aside(Aside.HELD)
    if cells and not ledger.game.over and not ledger.landings[cells[-1]].photo:
        message = Message("Tiles that are off the pad still lie on the table. They count if play goes on.")
        yield Prompt(Kind.HELD, str(cells[0]), message, (Answer(Message("Score them"), said=(Released(),)),))


def corrected(before: Game, game: Game) -> Prompt:
    """Says what the engine has changed since `before`, with the answer that puts it back."""
    start = shared_start(before.record, game.record)
    refusal = Answer(Message("No, as it was"), (Retell(start, before.record[start:]),), (Released(),))
    return Prompt(
        Kind.CORRECTED,
        str(before.version),
        Message("Corrected: %(what)s", what=_what(before, game)),
        (refusal,),
    )


def _what(before: Game, game: Game) -> Message:
    now = {cell: turn for turn in game.turns for cell, _ in turn.tiles}
    known = {turn.id for turn in before.turns}
    for old in before.turns:
        cells = dict(old.tiles).keys()
        if not cells <= now.keys():
            return Message("%(name)s took a tile back.", name=before.players[old.player])
        if len({now[cell].id for cell in cells}) > 1:
            return Message("%(name)s's turn was really two turns.", name=before.players[old.player])
        if cells and (new := now[min(cells)]) and len(new.tiles) > len(cells):
            return Message(
                "it was still %(name)s's turn, which makes %(points)d.",
                name=game.players[new.player],
                points=new.points,
            )
        if cells and (new := now[min(cells)]).player != old.player:
            at = game.turns.index(new)
            if at and not game.turns[at - 1].tiles and game.turns[at - 1].id not in known:
                return Message(
                    "%(name)s laid nothing in one round.", name=game.players[game.turns[at - 1].player]
                )
            return Message("the %(points)d was %(name)s's.", points=new.points, name=game.players[new.player])
    return Message("a tile was misread.")
