"""The ways in which a story can go on when tiles land, each with its probability."""

import math
from collections.abc import Iterator, Sequence

from scorer.rules.referee import Verdict, judge_in_play
from scorer.rules.splits import in_one_line
from scorer.tiles import Board, Cell, rim
from vision.turns import odds
from vision.turns.changes import Arm
from vision.turns.clues import Batch
from vision.turns.seats import Mover
from vision.turns.story import Laying, Story, weighed

Cells = frozenset[Cell]

SHORTEST_PAUSE = 0.3  # seconds; no hand is quicker
IN_HAND = 0.4  # seconds for which a cell is hidden, at least, before and after its tile lands
ONE_REACH = 3.5  # seconds; tiles that landed within so long were laid together
FIRST_IS_BEST = 0.002  # log odds for each point; it only settles a tie between two orders of the same turns


class Explainer:
    """For one batch. It remembers its verdicts, which most stories share."""

    def __init__(
        self, batch: Batch, before: Batch | None, board: Board, arms: Sequence[Arm], typed: bool
    ) -> None:
        """The board holds the batch's tiles too. `before` is None if no batch came just before.

        `typed` says that some typed turn still waits for its tiles.
        """
        self._typed = typed
        self._batch, self._before, self._board = batch, before, board
        self._mover = Mover(batch.arm, arms) if batch.arm else None
        self._verdicts: dict[tuple[Cells, Cells], Verdict] = {}
        self._moves: dict[tuple[Cells, Cells], list[Cells]] = {}
        self._pause: tuple[float, float] | None = None
        if before and not before.photo and not batch.photo:
            since, at = (batch.since, batch.at) if batch.tried_at is None else (batch.tried_at,) * 2
            least = max(SHORTEST_PAUSE, since - before.at + IN_HAND)
            most = max(least + 2 * IN_HAND, at - before.since - IN_HAND)
            self._pause = least / batch.tempo, most / batch.tempo

    def ways(self, story: Story, left: Cells) -> Iterator[tuple[Story, Cells]]:
        """Each story that explains some more of the tiles that are left, with those then left."""
        first = len(left) == len(self._batch.tiles)
        openings = list(self._openings(story, first))
        going_on = self._going_on(story) if first else None
        # A photo that shows one legal move shows one turn.
        plain = first and self._batch.photo and not story.owed and self._verdict(left, Cells()).legal
        for cells in (
            [left] if plain else self._moves_from(left, story.owed[0].later if story.owed else Cells())
        ):
            for begun in (going_on, *openings):
                if begun and (further := self._with(begun, cells, left - cells)):
                    yield further, left - cells

    def _going_on(self, story: Story) -> Story | None:
        """The story if its last turn is not over."""
        batch, turn, habits = self._batch, story.turn, story.habits
        if not turn or batch.opener not in (None, turn.player):
            return None
        if self._before and self._before.photo:
            return story if batch.resumes or not turn.verdict.legal else None
        if not self._pause:
            return story
        think = habits.think_share * odds.LONG_THINK.within(*self._pause)
        think *= odds.THINKS_IN_THE_OPENING if not story.told else 1
        chance = think + (1 - habits.think_share) * odds.NEXT_TILE.within(*self._pause)
        return story._replace(
            score=story.score + math.log(chance * habits.piecemeal_share),
            habits=habits._replace(piecemeal=habits.piecemeal + 1, thinks=habits.thinks + think / chance),
        )

    def _openings(self, story: Story, first: bool) -> Iterator[Story]:
        """The story with a new turn begun: for a typed turn's tiles, or for each player in order."""
        batch, after_a_new_turn = self._batch, not first and bool(story.turn and not story.turn.fills)
        story = story.closed()
        if story.owed:
            owed = story.owed[0]
            chance = self._timing(first, 0, expected=True)
            yield story._replace(
                score=story.score + math.log(chance),
                turn=Laying(owed.player, fills=owed),
                owed=story.owed[1:],
            )
            if batch.photo:
                return
            story = story._replace(score=story.score + len(story.owed) * math.log(odds.NEVER_SEEN), owed=())
        late, count = story.over, len(story.seats)
        story = story.resumed() if late else story
        said = {player for _, player in batch.players}
        for skipped in range(count):
            player = (story.next + skipped) % count
            opens = player == batch.opener and not after_a_new_turn
            vouched = opens or player in said
            if skipped and not vouched and (batch.photo or not story.told):
                continue
            chance = (odds.PASS if story.bag == 0 else odds.TRADE) ** skipped * (
                odds.MISCOUNTED_BAG if late else 1
            )
            chance *= 1 if batch.opener is None or opens or after_a_new_turn else odds.CONTRADICTED
            chance *= self._timing(first, skipped, expected=batch.photo and not after_a_new_turn)
            turn = Laying(player, skipped=0 if vouched else skipped, bag_empty=story.bag == 0, late=late)
            begun = story._replace(score=story.score + math.log(chance), turn=turn, next=(player + 1) % count)
            yield begun
            if not skipped and self._mover and self._mover.surprises(story.seats[player]):
                score = begun.score + math.log(odds.SEATS_CHANGED)
                yield begun._replace(score=score, seats=((),) * count, reseated=len(story.told))

    def _timing(self, first: bool, skipped: int, expected: bool) -> float:
        """The probability that a turn begins just then. A typed turn is expected, as is a photo's first."""
        batch = self._batch
        if first:
            return odds.between_turns(*self._pause, skipped) if self._pause else 1.0
        if batch.photo:
            return 1.0 if expected else odds.SKIPPED_WHILE_TYPING if self._typed else odds.SKIPPED_PHOTO
        hidden = (batch.at - batch.since) / (batch.tempo * odds.UNSEEN_TURN * (1 + skipped))
        return 1.0 if expected else odds.TWO_AT_ONCE + min(1.0, hidden) ** 2 / 2

    def _with(self, story: Story, cells: Cells, rest: Cells) -> Story | None:
        """The story with these tiles added to its last turn. Only the batch's last turn may be illegal."""
        batch, old, habits = self._batch, story.turn, story.habits
        assert old
        whole = old.cells | cells
        verdict = self._verdict(whole, rest | old.fills.later if old.fills else rest)
        if rest and not verdict.legal:
            return None
        chance, laid = self._agreement(old.player, whole, cells, rest), old.laid
        if self._mover and not rest:
            laid = self._mover.adding(laid, story.seats[old.player])
            chance *= laid.likelihood / old.laid.likelihood
        miscounted = old.fills and old.fills.points != sum(line.points for line in verdict.lines)
        if rest and miscounted and self._verdict(whole | rest, Cells()).legal:
            chance *= odds.IN_ITS_LINE
        if batch.photo and not rest:
            chance *= odds.NOT_YET_IN_PHOTO if story.owed else 1
        elif not batch.photo and len(cells) > 1 and batch.at - batch.since < ONE_REACH:
            chance *= (1 - habits.piecemeal_share) ** (len(cells) - 1)
            habits = habits._replace(together=habits.together + len(cells) - 1)
        turn = old._replace(
            cells=whole, verdict=verdict, laid=laid, overdrawn=len(whole) > story.held_by(old.player)
        )
        weight, ending = weighed(turn, story.usual, len(whole) + len(rest) == len(self._board), batch.photo)
        score = (
            story.score + math.log(chance) + weight - old.weight + FIRST_IS_BEST * bool(rest) * turn.points
        )
        return story._replace(score=score, turn=turn._replace(weight=weight, ending=ending), habits=habits)

    def _agreement(self, player: int, whole: Cells, cells: Cells, rest: Cells) -> float:
        """Whether the table has said otherwise of these new cells of a turn."""
        wrong = sum(cell in cells and said != player for cell, said in self._batch.players)
        for link in self._batch.links:
            pair = {link.cell, link.other}
            if pair & cells and not pair & rest and pair <= self._board.keys():
                wrong += (pair <= whole) != link.together
        return odds.CONTRADICTED ** min(wrong, 2)

    def _moves_from(self, left: Cells, later: Cells) -> list[Cells]:
        """All that are left at once, and each run of them that touches what lay there before."""
        if (left, later) not in self._moves:
            moves = [left]
            if len(left) > 1:
                places = rim(self._board.keys() - left - later)
                runs = (
                    frozenset(dict(move)) for move in in_one_line({cell: self._board[cell] for cell in left})
                )
                moves += [run for run in runs if run != left and (not places or run & places)]
            self._moves[left, later] = moves
        return self._moves[left, later]

    def _verdict(self, cells: Cells, unlaid: Cells) -> Verdict:
        if (cells, unlaid) not in self._verdicts:
            board = {
                cell: tile for cell, tile in self._board.items() if cell not in cells and cell not in unlaid
            }
            self._verdicts[cells, unlaid] = judge_in_play(
                board, [(cell, self._board[cell]) for cell in sorted(cells)]
            )
        return self._verdicts[cells, unlaid]
