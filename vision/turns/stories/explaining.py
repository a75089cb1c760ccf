"""The ways in which a story can go on after a step, each with its probability."""

import math
from collections.abc import Iterator, Sequence

from scorer.rules.referee import judge_in_play
from scorer.rules.splits import in_one_line
from scorer.tiles import HAND_SIZE, Board, neighbors
from vision.turns.evidence.open_turns import MOST_CHECKED, Step
from vision.turns.odds import Pause
from vision.turns.stories.beginnings import begin_turns, begin_typed_turn, end_turn
from vision.turns.stories.seats import weigh_arms
from vision.turns.stories.starting_point import StartingPoint
from vision.turns.stories.story import Laying, Story
from vision.turns.stories.verdicts import Cells, Verdicts
from vision.turns.stories.weights import with_turn
from vision.turns.timing import Clock, advance_clock, between_turns

IN_HAND = 0.3  # seconds for which a cell is hidden, at least, before and after its tile lands
FIRST_IS_BEST = 1.002  # for each point; it only settles a tie between two orders of the same turns


class Explainer:
    """For steps whose order is open, which is most often a single one. The board holds their tiles too."""

    def __init__(self, starting_point: StartingPoint, steps: Sequence[Step], board: Board) -> None:
        self._starting_point, self._odds, self._board, self._verdicts = (
            starting_point,
            starting_point.odds,
            board,
            Verdicts(board),
        )
        self._steps = [(step, step.cells.intersection(board)) for step in steps]
        self._neighbors = {cell: board.keys() & neighbors(cell) for _, cells in self._steps for cell in cells}
        self._runs = {cells: [] if step.whole else _runs(board, cells) for step, cells in self._steps}

    def after_tiles(self, story: Story, left: Cells) -> Iterator[tuple[Story, Cells]]:
        """Each story that explains some more of the tiles that are left, with those then left."""
        steps = [(step, cells) for step, cells in self._steps if not cells.isdisjoint(left)]
        first, _ = steps[0]
        for step, cells in steps:
            # A tile that showed later may have been laid earlier, if its cell was hidden then.
            if step is not first and step.since >= first.at:
                continue
            begun = list(self._turns_for(story, step, first.at, fresh=cells <= left))
            for run in self._choices(story, step, cells, left):
                for one in begun:
                    if further := self._with_tiles(one, step, run, left - run, first.at):
                        yield further, left - run

    def after_try(self, story: Story) -> Iterator[Story]:
        """Each story for tiles that were laid and lifted again."""
        (step, _), odds = self._steps[0], self._odds
        if step.player is None:
            yield story.times(odds.false_try)
        for one in self._turns_for(story, step, step.at, fresh=True):
            turn = one.turn
            assert turn
            board = dict(self._board)
            move = [
                *((cell, board.pop(cell)) for cell in turn.cells),
                *((seen.cell, seen.tile) for seen in step.tiles),
            ]
            if turn.cells and not judge_in_play(board, move).legal:
                one = one.times(odds.tried_elsewhere)
            one = one._replace(clock=((step.left_at - IN_HAND, 1.0),))
            yield with_turn(one, _with_arm(turn, step), self._starting_point)

    def after_draw(self, story: Story) -> Iterator[Story]:
        """Each story for a reach to the bag. A reach that was not seen says nothing."""
        (step, _), odds, starting_point = self._steps[0], self._odds, self._starting_point
        ended = end_turn(story, starting_point)

        def by(player: int, story: Story) -> Story:
            arms = (step.arm,) if step.arm else ()
            return story.times(math.exp(weigh_arms(arms, player, story.seats, odds)))

        def after(clock: Clock, pause: Pause) -> float:
            return advance_clock(clock, step.at - 0.5, step.at + 0.5, pause, 0, starting_point.tempo, odds)[0]

        yield by(story.next, story.times(odds.false_draw))
        if story.turn and story.turn.cells:
            yield by(story.turn.player, ended.times(after(story.clock, (odds.draw,))))
        if story.ended_at is not None:
            late = odds.late_draw * after(((story.ended_at, 1.0),), (odds.draw,))
            yield by(story.ended[-1].player, story.times(late))
        if ended.bag != 0 and not ended.owed:
            traded = ended.times(odds.trade * after(story.clock, between_turns(odds, 0)))._replace(
                next=starting_point.following(ended.next),
                traded=(*ended.traded, ended.next),
                clock=((step.at, 1.0),),
            )
            yield by(ended.next, traded)

    def _choices(self, story: Story, step: Step, cells: Cells, left: Cells) -> list[Cells]:
        """All of a step's tiles that are left, and each run of them in one line that touches the board."""
        ours, board = cells & left, self._board
        if not step.timed and not story.owed and cells == left and self._verdicts.of(cells).legal:
            return [cells]  # a photo that shows one legal move shows one turn
        touching = {cell for cell in ours if any(near not in left for near in self._neighbors[cell])}
        opening = len(left) == len(board)
        runs = [run for run in self._runs[cells] if run < ours and (opening or not run.isdisjoint(touching))]
        if story.owed and not step.timed and len(self._starting_point.first.owed) > MOST_CHECKED:
            owed = story.owed[0]  # so many typed turns are taken to be counted right
            runs = [
                run for run in runs if self._verdicts.of(run, (left - run) | owed.later).points == owed.points
            ]
        return [ours, *runs] if len(ours) <= HAND_SIZE or ours == cells else runs

    def _turns_for(self, story: Story, step: Step, deadline: float, fresh: bool) -> Iterator[Story]:
        """The story with a turn that the step's tiles can go to: its last, a typed one, or a new one.

        The step is `fresh` if the story has taken none of its tiles yet.
        """
        odds, starting_point, turn = self._odds, self._starting_point, story.turn
        has_new_turn = not fresh and not story.turns[-1].fills
        said = None if has_new_turn else step.player
        # Tiles of one step that are one turn are taken at once, unless another step's came between them.
        if turn and said is None and (step.timed or not turn.cells) and (fresh or len(self._steps) > 1):
            opening = not starting_point.board and not story.ended
            yield self._after_pause(story, step, deadline, starting_point.pace.within_a_turn(odds, opening))
        if turn and turn.said and not turn.cells and said is None:
            return
        story = end_turn(story, starting_point)
        if story.owed:
            yield self._after_pause(begin_typed_turn(story), step, deadline, between_turns(odds, 0))
        if story.owed and not step.timed:
            return
        if has_new_turn and not step.timed:
            story = story.times(
                odds.skipped_while_typing if starting_point.first.owed else odds.skipped_photo
            )
        for begun, skipped in begin_turns(
            story, starting_point, said, may_skip=step.timed and bool(starting_point.board or story.ended)
        ):
            yield self._after_pause(begun, step, deadline, between_turns(odds, skipped))

    def _with_tiles(self, story: Story, step: Step, run: Cells, rest: Cells, deadline: float) -> Story | None:
        """The story with the run added to its last turn. Only a step's last tiles may make that illegal."""
        odds, starting_point = self._odds, self._starting_point
        turn = story.turn
        assert turn
        cells = turn.cells | run
        verdict = self._verdicts.of(cells, rest | turn.fills.later if turn.fills else rest)
        turn = turn._replace(cells=cells, verdict=verdict, photographed=not step.timed)
        if step.cells.isdisjoint(rest):
            turn = _with_arm(turn, step)
        elif not verdict.legal:
            return None
        else:
            miscounted = turn.fills and turn.fills.points != turn.points and len(rest) < HAND_SIZE
            in_its_line = miscounted and self._verdicts.of(cells | rest).legal
            story = story.times(FIRST_IS_BEST**turn.points * (odds.in_its_line if in_its_line else 1))
        if not step.timed:
            story = story.times(odds.not_yet_in_photo if story.owed and not rest else 1)
            return end_turn(story._replace(turn=turn), starting_point)
        together = 1 - starting_point.pace.piecemeal_share(odds)
        for _ in range(0 if step.whole else len(run) - 1):
            story = self._after_pause(
                story, step, deadline, starting_point.pace.within_a_turn(odds, False), together
            )
            story = story.times(odds.orders if step.unseen else 1)
        return with_turn(story, turn, starting_point)

    def _after_pause(
        self, story: Story, step: Step, deadline: float, pause: Pause, at_once: float = 0
    ) -> Story:
        if not step.timed:
            return story._replace(clock=())
        since, until = step.since + IN_HAND, min(step.at, deadline) - IN_HAND
        chance, clock = advance_clock(
            story.clock, since, until, pause, at_once, self._starting_point.tempo, self._odds
        )
        return story._replace(score=story.score + math.log(chance), clock=clock)


def _with_arm(turn: Laying, step: Step) -> Laying:
    return turn._replace(arms=(*turn.arms, step.arm)) if step.arm else turn


def _runs(board: Board, cells: Cells) -> list[Cells]:
    return [frozenset(dict(move)) for move in in_one_line({cell: board[cell] for cell in cells})]
