"""The ways in which a story can go on when tiles come to light, each with its probability."""

import math
from collections.abc import Iterator, Sequence

from scorer.rules.referee import ACROSS, DOWN, Verdict, judge_in_play, run_through
from scorer.rules.splits import in_one_line
from scorer.tiles import Board, Cell, neighbors
from vision.turns.evidence import Step
from vision.turns.odds import Pause
from vision.turns.seats import learn_seat, weigh_arms
from vision.turns.stories import UNFINISHED, Laying, Outset, Story, usual_after, weigh_faults, weigh_points
from vision.turns.timing import advance_clock, between_turns

Cells = frozenset[Cell]

IN_HAND = 0.3  # seconds for which a cell is hidden, at least, before and after its tile lands
FIRST_IS_BEST = 0.002  # log odds for each point; it only settles a tie between two orders of the same turns
YOUNG_SEAT = 3  # turns; a seat that rests on fewer learns from a story's own turns too


class Explainer:
    """For steps whose order is open, which is most often a single one. The board holds their tiles too."""

    def __init__(self, outset: Outset, steps: Sequence[Step], board: Board) -> None:
        self._outset, self._odds, self._board = outset, outset.odds, board
        self._steps = [(step, step.cells.intersection(board)) for step in steps]
        self._runs = {cells: _runs(board, cells, step.whole) for step, cells in self._steps}
        self._lines: dict[Cells, Cells] = {}
        self._verdicts: dict[tuple[Cells, Cells], Verdict] = {}

    def after_tiles(self, story: Story, left: Cells) -> Iterator[tuple[Story, Cells]]:
        """Each story that explains some more of the tiles that are left, with those then left."""
        steps = [(step, cells) for step, cells in self._steps if not cells.isdisjoint(left)]
        deadline = steps[0][0].at
        for step, cells in steps:
            if step is not steps[0][0] and step.since >= deadline:
                continue
            ours, fresh = cells & left, cells <= left
            begun = list(self._beginnings(story, step, deadline, fresh))
            for run in self._choices(story, step, ours, self._runs[cells], left):
                for one in begun:
                    if further := self._with_tiles(one, step, run, left - run, deadline, last=run == ours):
                        yield further, left - run

    def after_try(self, story: Story) -> Iterator[Story]:
        """Each story for tiles that were laid and lifted again."""
        (step, _), odds = self._steps[0], self._odds
        if step.player is None:
            yield story._replace(score=story.score + math.log(odds.false_try))
        for one in self._beginnings(story, step, step.at, fresh=True):
            assert one.turn
            board = {cell: tile for cell, tile in self._board.items() if cell not in one.turn.cells}
            move = [(cell, self._board[cell]) for cell in one.turn.cells]
            fits = judge_in_play(board, [*move, *((seen.cell, seen.tile) for seen in step.tiles)])
            misplaced = bool(one.turn.cells) and not fits.legal
            turn = one.turn._replace(arms=(*one.turn.arms, step.arm)) if step.arm else one.turn
            one = one._replace(
                score=one.score + (math.log(odds.tried_elsewhere) if misplaced else 0),
                clock=((step.left_at - IN_HAND, 1.0),),
            )
            yield self._weighed(one, turn, finished=False)

    def after_draw(self, story: Story) -> Iterator[Story]:
        """Each story for a reach to the bag. A reach that was not seen says nothing."""
        (step, _), odds = self._steps[0], self._odds

        def by(player: int, chance: float, story: Story) -> Story:
            arm = weigh_arms((step.arm,) if step.arm else (), player, story.seats, odds)
            return story._replace(score=story.score + math.log(chance) + arm)

        yield by(story.next, odds.false_draw, story)
        if not (ended := self.ended(story)).turn and ended.bag != 0 and not ended.owed:
            traded = ended._replace(
                next=self._outset.following(ended.next),
                traded=(*ended.traded, ended.next),
                clock=((step.at, 1.0),),
            )
            yield by(ended.next, odds.trade, traded)
        if story.ended and step.at - story.ended_at < odds.draws_within:
            yield by(story.ended[-1].player, odds.late_draw, story)
        if story.turn and story.turn.cells:
            yield by(story.turn.player, 1, ended)

    def ended(self, story: Story, photo: bool = False) -> Story:
        """With its last turn at an end."""
        if not (turn := story.turn) or not turn.cells:
            return story
        story = self._weighed(story, turn, finished=True, photo=photo)
        seats, ended, settled = story.seats, (*story.ended, turn), self._outset.arms[turn.player]
        if turn.arms and len(settled) < YOUNG_SEAT:
            own = tuple(one.arms for one in ended if one.player == turn.player and one.arms)
            seats = (*seats[: turn.player], learn_seat(settled + own, self._odds), *seats[turn.player + 1 :])
        usual = usual_after(story.usual, turn.points, self._odds)
        return story.past(turn)._replace(
            ended=ended,
            turn=None,
            ended_at=story.clock[-1][0] if story.clock else -math.inf,
            weight=0,
            usual=usual,
            seats=seats,
        )

    def _choices(self, story: Story, step: Step, ours: Cells, runs: list[Cells], left: Cells) -> list[Cells]:
        """All of a step's tiles that are left, and each run of them in one line that touches the board."""
        plain = not story.owed and not step.timed and len(left) == len(step.tiles)
        if (
            plain and self._verdict(ours, left - ours).legal
        ):  # a photo that shows one legal move shows one turn
            return [ours]
        bare = len(left) == len(self._board)
        touching = {
            cell for cell in ours if any(near in self._board and near not in left for near in neighbors(cell))
        }
        return [ours, *(run for run in runs if run < ours and (bare or not touching.isdisjoint(run)))]

    def _beginnings(self, story: Story, step: Step, deadline: float, fresh: bool) -> Iterator[Story]:
        """The story with a turn that the step's tiles can go to: its last, a typed one, or a new one."""
        odds, outset, said = self._odds, self._outset, step.player if fresh else None
        if (
            story.turn
            and said is None
            and (step.timed or not story.turn.cells)
            and (fresh or len(self._steps) > 1)
        ):
            opening = not outset.board and not story.ended
            yield self._paused(story, step, deadline, outset.pace.within_a_turn(odds, opening))
        if story.turn and not story.turn.cells:
            if said is None and story.turn.said:
                return
            story = self._without_try(story, story.turn)
        after_a_new_turn = not fresh and not (story.turns and story.turns[-1].fills)
        story = self.ended(story)
        if story.owed:
            typed = story._replace(
                turn=Laying(story.owed[0].player, fills=story.owed[0]), owed=story.owed[1:]
            )
            yield self._paused(typed, step, deadline, between_turns(odds, 0))
            if not step.timed:
                return
            story = story._replace(score=story.score + len(story.owed) * math.log(odds.never_seen), owed=())
        if said is None and step.player is not None and not after_a_new_turn:
            said = step.player
        chance = odds.miscounted_bag if story.over else 1.0
        if after_a_new_turn and not step.timed:
            chance *= odds.skipped_while_typing if outset.first.owed else odds.skipped_photo
        if late := story.over:
            story = story._replace(over=False, went_out=None, hands=None)
        for player, skipped, skipping in self._players(story, step, said):
            begun = story._replace(
                score=story.score + math.log(chance * skipping),
                traded=(),
                turn=Laying(
                    player,
                    skipped=(*story.traded, *skipped) if said is None else (),
                    late=late,
                    said=said is not None,
                ),
                next=outset.following(player),
            )
            yield self._paused(begun, step, deadline, between_turns(odds, len(skipped)))

    def _without_try(self, story: Story, turn: Laying) -> Story:
        """A player tried a tile and then laid none, so the turn has not begun after all."""
        story = story._replace(turn=None, weight=0, score=story.score + math.log(self._odds.tried_elsewhere))
        if turn.fills:
            return story._replace(owed=(turn.fills, *story.owed))
        return story._replace(
            next=(*turn.skipped, turn.player)[0], score=story.score + math.log(self._odds.trade)
        )

    def _players(
        self, story: Story, step: Step, said: int | None
    ) -> Iterator[tuple[int, tuple[int, ...], float]]:
        """Who may begin a turn, who then laid nothing, and the probability of that."""
        outset, odds = self._outset, self._odds
        if said is not None or not step.timed or not (outset.board or story.ended):
            yield story.next if said is None else said, (), 1.0
            return
        player, skipped, chance = story.next, tuple[int, ...](), 1.0
        for _ in outset.order:
            yield player, skipped, chance
            played = player in outset.played or any(turn.player == player for turn in story.ended)
            chance *= (
                odds.hidden_turn
                if outset.obscured
                else odds.passes
                if story.bag == 0
                else odds.trade
                if played
                else odds.first_trade
            )
            player, skipped = outset.following(player), (*skipped, player)

    def _paused(self, story: Story, step: Step, deadline: float, pause: Pause, at_once: float = 0) -> Story:
        if not step.timed:
            return story._replace(clock=())
        since, until = step.since + IN_HAND, min(step.at, deadline) - IN_HAND
        chance, clock = advance_clock(
            story.clock, since, until, pause, at_once, self._outset.tempo, self._odds
        )
        return story._replace(score=story.score + math.log(chance), clock=clock)

    def _with_tiles(
        self, story: Story, step: Step, run: Cells, rest: Cells, deadline: float, last: bool
    ) -> Story | None:
        """The story with the run added to its last turn. Only a step's last tiles may make that illegal."""
        turn, odds, outset = story.turn, self._odds, self._outset
        assert turn
        cells = turn.cells | run
        verdict = self._verdict(cells, rest | turn.fills.later if turn.fills else rest)
        if not last and not verdict.legal:
            return None
        arms = (*turn.arms, step.arm) if step.arm and last else turn.arms
        turn, score = turn._replace(cells=cells, verdict=verdict, arms=arms), story.score
        if not last:
            score += FIRST_IS_BEST * turn.points
            if (
                turn.fills
                and turn.fills.points != turn.points
                and len(rest) < 6
                and self._verdict(cells | rest, Cells()).legal
            ):
                score += math.log(odds.in_its_line)
        if not step.timed:
            score += math.log(odds.not_yet_in_photo) if story.owed and not rest else 0
            return self.ended(story._replace(turn=turn, score=score), photo=True)
        story = story._replace(score=score + step.unseen * (len(run) - 1) * math.log(odds.orders))
        pause, together = outset.pace.within_a_turn(odds, False), 1 - outset.pace.piecemeal_share(odds)
        for _ in range(0 if step.whole else len(run) - 1):
            story = self._paused(story, step, deadline, pause, together)
        return self._weighed(story, turn, finished=False)

    def _weighed(self, story: Story, turn: Laying, finished: bool, photo: bool = False) -> Story:
        odds = self._odds
        weight = weigh_arms(turn.arms, turn.player, story.seats, odds)
        if turn.cells:
            weight += weigh_points(turn, story, self._outset, finished)
            weight += math.log(odds.miscounted_bag) if len(turn.cells) > story.held_by(turn.player) else 0
            hidden = bridged(turn, self._outset.obscured)
            weight += math.log(odds.bridged) if hidden else weigh_faults(turn, finished, photo, odds)
        return story._replace(turn=turn, weight=weight, score=story.score + weight - story.weight)

    def _verdict(self, cells: Cells, unlaid: Cells) -> Verdict:
        """Most stories share it, since only the tiles in the move's own lines matter."""
        if cells not in self._lines:
            runs = (run_through(self._board, cell, step) for cell in cells for step in (ACROSS, DOWN))
            self._lines[cells] = frozenset(cell for run in runs for cell in run)
        key = cells, unlaid if len(cells | unlaid) >= len(self._board) else unlaid & self._lines[cells]
        if key not in self._verdicts:
            board = {
                cell: tile for cell, tile in self._board.items() if cell not in cells and cell not in unlaid
            }
            self._verdicts[key] = judge_in_play(board, [(cell, self._board[cell]) for cell in sorted(cells)])
        return self._verdicts[key]


def bridged(turn: Laying, obscured: Cells) -> bool:
    """Whether the turn is illegal only for want of a tile that may lie unseen."""
    beside = (near for cell in turn.cells for near in neighbors(cell))
    return (
        not turn.verdict.legal and set(turn.verdict.reasons) <= UNFINISHED and not obscured.isdisjoint(beside)
    )


def _runs(board: Board, cells: Cells, whole: bool) -> list[Cells]:
    return (
        []
        if whole
        else [frozenset(dict(move)) for move in in_one_line({cell: board[cell] for cell in cells})]
    )
