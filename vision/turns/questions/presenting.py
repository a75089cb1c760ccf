"""Puts together what the table is shown now, the most pressing first."""

import math
from collections.abc import Iterable

from vision.turns.evidence.joining import adopt_board
from vision.turns.evidence.open_turns import Evidence
from vision.turns.prompts import Feedback, Prompt
from vision.turns.questions.about_the_move import about_the_move, which_tile
from vision.turns.questions.about_the_pad import ABOUT_THE_PAD, join_question
from vision.turns.questions.agenda import Agenda
from vision.turns.questions.situation import STILL_TABLE, Situation

TICK = 0.01  # seconds; times are logged to two places, and a wait must not end a rounding error short


def gather_feedback(now: Situation, agenda: Agenda) -> Feedback:
    evidence, move = now.evidence, about_the_move(now)
    matters = [*filter(None, [move]), *(matter for rule in ABOUT_THE_PAD for matter in rule(now, agenda))]
    prompts = (matter.prompt if evidence.idle >= matter.after else matter.meanwhile for matter in matters)
    waits = [*(matter.after for matter in matters), STILL_TABLE, evidence.quiet * bool(evidence.missing)]
    wait = min((wait for wait in waits if wait > evidence.idle), default=math.inf)
    shown = not evidence.on_hold and (not now.game.over or bool(move and move.prompt))
    cells = (cell for cell in evidence.pending if shown and (cell in now.move or cell in evidence.tiles))
    return Feedback(
        _player_at_play(now),
        evidence.as_read(cells),
        _still_open(prompts, agenda),
        evidence.changed_at + wait + TICK,
    )


def feedback_before_joining(evidence: Evidence, agenda: Agenda) -> Feedback:
    """A whole board lies there, of which the pad knows nothing."""
    adopt = adopt_board(evidence)
    prompts = [
        *(which_tile(seen, "lying") for seen in evidence.doubtful[:1]),
        join_question(evidence.game, adopt),
    ]
    player = evidence.game.next if adopt.next is None else adopt.next
    return Feedback(player, evidence.as_read(evidence.pending), _still_open(prompts, agenda))


def _still_open(prompts: Iterable[Prompt | None], agenda: Agenda) -> tuple[Prompt, ...]:
    return tuple(prompt for prompt in prompts if prompt and prompt.key not in agenda.closed)


def _player_at_play(now: Situation) -> int:
    """Whose move a camera sees under way. A photo's open tiles are no turn until they are on the pad."""
    turns = [turn for turn in now.turns if not turn.fills]
    if turns and (turns[0].said or not now.photographed):
        return turns[0].player
    return now.game.next if now.evidence.chosen is None else now.evidence.chosen
