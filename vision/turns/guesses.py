"""Photos hold no further evidence about earlier turns. So what was guessed from them stays open to a tap."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scorer.game.events import Entry, Place, Retell
from scorer.game.table import Turn
from scorer.messages import Message
from scorer.rules.referee import judge_in_play
from vision.turns.changes import Closed
from vision.turns.ledger import Ledger
from vision.turns.outlook import Answer, Kind, Prompt
from vision.turns.story import Story
from vision.turns.writing import written

WORTH_OFFERING = 0.02  # a story's probability, against the likeliest one's
MOST_OFFERED = 3


def other_orders(ledger: Ledger, stories: Sequence[Story]) -> Iterator[Prompt]:
    """Once play has gone on over a photo of several turns, of which nobody said how they went."""
    game, best = ledger.game, stories[0]
    if ledger.pending or not all(one.photo for one in ledger.landings.values()):
        return
    rivals: dict[tuple[int, ...], Story] = {}
    for story in stories:
        if story.score > best.score + math.log(WORTH_OFFERING) and story.totals != best.totals:
            rivals.setdefault(story.totals, story)
    writings = [written(ledger, story) for story in list(rivals.values())[:MOST_OFFERED]]
    if not writings:
        return
    pads = [game.turns, *(writing.game.turns for writing in writings)]
    first = _agreed(pads)
    last = _agreed([pad[first:][::-1] for pad in pads])
    labels = [
        ", ".join(f"{game.players[turn.player]} {turn.points}" for turn in pad[first : len(pad) - last][:4])
        for pad in pads
    ]
    message = Message(
        "A photo could be read in more than one way. It was taken for: %(turns)s. Or was it:", turns=labels[0]
    )
    prompt = Prompt(Kind.NOTE, f"order {first}", message)
    answers = (
        Answer(Message("%(turns)s", turns=label), writing.events, (Closed(prompt.key),))
        for label, writing in zip(labels[1:], writings, strict=True)
    )
    yield replace(prompt, answers=tuple(answers))


def one_tile_short(ledger: Ledger) -> Iterator[Prompt]:
    """For a photo's turn that could as well be the rest of the turn before, which was entered by hand."""
    game = ledger.game
    if len(game.record) < 2 or ledger.pending or game.record[-1].id not in ledger.own:
        return
    entered, found = (entry.event for entry in game.record[-2:])
    if (
        not (isinstance(entered, Place) and isinstance(found, Place))
        or entered.tiles[0][0] in ledger.landings
    ):
        return
    move = (*entered.tiles, *found.tiles)
    board = {cell: tile for cell, tile in game.board.items() if cell not in dict(move)}
    if ledger.landings[found.tiles[0][0]].photo and judge_in_play(board, move).legal:
        joined = Retell(len(game.record) - 2, (Entry(game.record[-2].id, replace(entered, tiles=move)),))
        message = Message(
            "The new tiles go on in the line of %(name)s's turn.", name=game.players[game.turns[-2].player]
        )
        yield Prompt(Kind.NOTE, str(game.record[-1].id), message, (Answer(Message("Same turn"), (joined,)),))


def _agreed(pads: Sequence[Sequence[Turn]]) -> int:
    """How many turns all the pads begin with alike."""
    rows = zip(*pads, strict=False)
    differ = (at for at, row in enumerate(rows) if len({(turn.player, turn.points) for turn in row}) > 1)
    return next(differ, min(map(len, pads)))
