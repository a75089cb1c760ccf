"""Asks when the likeliest stories give different totals, and waiting has not settled it."""

import math
from collections import Counter
from collections.abc import Sequence, Set

from scorer.messages import Message
from scorer.tiles import Cell
from vision.turns.changes import Linked, Whose
from vision.turns.ledger import Ledger
from vision.turns.outlook import Answer, Kind, Prompt
from vision.turns.story import Laying, Story

# Probabilities that the pad has one tile in the wrong turn, and wrong totals for it.
WORTH_ASKING = 0.3  # in mid-game, where later turns may yet tell
WORTH_ASKING_AT_THE_END = 0.04  # when nothing more will
SETTLED = 0.5  # share of either, below which an open question is dropped
ABOUT_AS_DOUBTFUL = 0.9  # of two such tiles, the later is asked about: people remember it


def doubt(
    ledger: Ledger, stories: Sequence[Story], final: bool, asked: Cell | None, muted: Set[Cell]
) -> Prompt | None:
    """`final` says that no more play is expected. A tile stays `asked` about while it is in doubt."""
    least = WORTH_ASKING_AT_THE_END if final else WORTH_ASKING
    best, weights = stories[0], [math.exp(story.score - stories[0].score) for story in stories]
    total, totals = sum(weights), best.totals
    rivals = [
        (story, weight / total)
        for story, weight in zip(stories, weights, strict=True)
        if weight > least / 100 and story.totals != totals
    ]
    if sum(share for _, share in rivals) < least * SETTLED:
        return None
    turns = [turn for turn in best.layings if not turn.fills]
    turns = turns if final else turns[: -len(best.seats) - 1]  # a round of arms settles most doubts
    cells = [
        cell for turn in turns for cell in sorted(turn.cells) if cell in ledger.written and cell not in muted
    ]
    mine = _by_cell(best)
    others = [(_by_cell(story), share) for story, share in rivals]
    against = {
        cell: sum(share for theirs, share in others if _differ(mine[cell], theirs[cell], cell))
        for cell in cells
    }
    most = max(against.values(), default=0)
    if asked is None or against.get(asked, 0) < least * SETTLED:
        if most < least:
            return None
        asked = next(cell for cell in reversed(cells) if against[cell] >= ABOUT_AS_DOUBTFUL * most)
    return _question(ledger, asked, mine[asked], [(theirs[asked], share) for theirs, share in others])


def _by_cell(story: Story) -> dict[Cell, Laying]:
    return {cell: turn for turn in story.layings for cell in turn.cells}


def _differ(mine: Laying, theirs: Laying, cell: Cell) -> bool:
    """A tile that only shares its turn with a doubtful one is not itself in doubt."""
    return (
        mine.player != theirs.player
        or bool(mine.fills) != bool(theirs.fills)
        or mine.cells < theirs.cells
        or theirs.cells < mine.cells
    )


def _question(ledger: Ledger, cell: Cell, mine: Laying, rivals: list[tuple[Laying, float]]) -> Prompt:
    players = ledger.game.players
    shares: Counter[int] = Counter()
    for turn, share in rivals:
        shares[turn.player] += share  # type: ignore[assignment]
    regrouped = [turn for turn, _ in rivals if turn.player == mine.player and turn.cells != mine.cells]
    said = ledger.landings[cell].player is not None
    if regrouped and (said or shares.most_common(1)[0][0] == mine.player):
        other = min(mine.cells ^ regrouped[0].cells)
        together = other in mine.cells
        labels = {True: Message("One turn"), False: Message("Two turns")}
        answers = [Answer(labels[one], said=(Linked(cell, other, one),)) for one in (together, not together)]
        message = Message("Were the two marked tiles laid in one turn?")
        return Prompt(Kind.WHOSE, str(cell), message, tuple(answers), (cell, other))
    seats = sorted(range(len(players)), key=lambda seat: (seat != mine.player, -shares[seat]))
    answers = [Answer(Message("%(name)s", name=players[seat]), said=(Whose(seat, cell),)) for seat in seats]
    return Prompt(Kind.WHOSE, str(cell), Message("Who laid the marked tile?"), tuple(answers), (cell,))
