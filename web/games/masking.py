"""Copies of a game's values from which the points that a child has yet to count are gone."""

import re
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, fields, replace
from typing import Any

from scorer.game.entering import asks_opener
from scorer.game.game import Game
from scorer.game.pad import Adoption, Handover, PadBox, SeatChange, handovers, joins, rounds, seat_changes
from scorer.game.table import Table, Turn
from scorer.messages import Message
from scorer.rules.referee import Verdict
from scorer.tiles import Board, Cell
from vision.turns.prompts import Prompt

POINTS_VALUES = ("points", "was")  # the names that points have in a prompt's sentences
POINTS_FIELD = re.compile(rf"%\(({'|'.join(POINTS_VALUES)})\)\+?d")


@dataclass(frozen=True, slots=True)
class MaskedVerdict(Verdict):
    """It has no lines, because whoever counts has to find those too. A Qwirkle is cheered all the same."""

    tiles: Board  # of all its lines together
    qwirkle_lines: tuple[tuple[Cell, ...], ...]

    @property
    def qwirkles(self) -> int:
        return len(self.qwirkle_lines)


class MaskedMessage(Message):
    """A sentence with a question mark for its points."""

    def render(self, translate: Callable[[str], str] = str) -> str:
        def translate_and_mask(template: str) -> str:
            sentence = translate(template)
            return POINTS_FIELD.sub("?", sentence) if template == self.template else sentence

        return super().render(translate_and_mask)


@dataclass(frozen=True, slots=True)
class VisibleTurn(Turn):
    hidden: bool = False  # then its points are 0, and its verdict is masked

    @property
    def points_text(self) -> str:
        return "?" if self.hidden else str(self.points)


@dataclass(frozen=True, slots=True, kw_only=True)
class VisibleGame(Table):
    """A game whose totals leave out its hidden turns. It has no record, so it cannot be played again."""

    turns: tuple[VisibleTurn, ...]
    version: int
    can_undo: bool
    can_redo: bool
    asks_opener: bool

    @property
    def hidden(self) -> tuple[VisibleTurn, ...]:
        return tuple(turn for turn in self.turns if turn.hidden)

    @property
    def winners(self) -> tuple[int, ...]:
        return () if self.hidden else super(VisibleGame, self).winners  # with slots, `super()` does not work


@dataclass(frozen=True, slots=True)
class VisiblePad:
    """The rows of the score pad."""

    rounds: list[list[PadBox | None]]
    joins: list[Adoption]
    handovers: list[Handover]
    seat_changes: list[SeatChange]


def mask_game(game: Game, hidden: Iterable[Turn]) -> VisibleGame:
    """The hidden turns are known by their ids, so the game may be an earlier stage, or an edited copy."""
    ids, scores = {turn.id for turn in hidden}, list(game.scores)
    for turn in game.turns:
        if turn.id in ids:
            scores[turn.player] -= turn.points
    turns = tuple(_mask_turn(turn, turn.id in ids) for turn in game.turns)
    table = _values(game, Table)
    table.update(scores=tuple(scores), turns=turns)
    return VisibleGame(
        **table,
        version=game.version,
        can_undo=game.can_undo,
        can_redo=game.can_redo,
        asks_opener=asks_opener(game),
    )


def mask_pad(game: Game, visible: VisibleGame) -> VisiblePad:
    def hidden_points(seat: int, turns: int) -> int:
        """Among that many turns from the start."""
        pairs = zip(game.turns[:turns], visible.turns, strict=False)
        return sum(turn.points - shown.points for turn, shown in pairs if turn.player == seat)

    def mask_box(box: PadBox) -> PadBox:
        turn = visible.turns[box.index]  # a hidden turn is its player's last, so no later box holds it
        return PadBox(box.index, turn, box.total - box.turn.points + turn.points)

    def mask_change(change: SeatChange) -> SeatChange:
        if change.given:  # the table has said this total itself
            return change
        return replace(change, total=change.total - hidden_points(change.seat, change.index))

    return VisiblePad(
        [[box and mask_box(box) for box in row] for row in rounds(game)],
        joins(game),
        handovers(game),
        list(map(mask_change, seat_changes(game))),
    )


def mask_verdict(verdict: Verdict) -> MaskedVerdict:
    qwirkles = tuple(line.cells for line in verdict.lines if line.qwirkle and verdict.legal)
    return MaskedVerdict((), verdict.faults, line_tiles(verdict), qwirkles)


def line_tiles(verdict: Verdict) -> Board:
    if isinstance(verdict, MaskedVerdict):
        return verdict.tiles
    return {cell: tile for line in verdict.lines for cell, tile in zip(line.cells, line.tiles, strict=True)}


def mask_prompt(prompt: Prompt, names: Set[str], mover: str) -> Prompt:
    """Takes the points of those players out of its sentences.

    Points that come with no name belong to the last name before them: in the sentence around them, in the
    question that they answer, or else to the mover.
    """

    def mask(message: Message, owner: object) -> Message:
        owner = message.values.get("name", owner)
        values = {
            key: mask(one, owner) if isinstance(one, Message) else one for key, one in message.values.items()
        }
        if owner not in names:
            return Message(message.template, **values)
        return MaskedMessage(message.template, **{k: v for k, v in values.items() if k not in POINTS_VALUES})

    asked = prompt.message.values.get("name", mover)
    answers = tuple(replace(answer, label=mask(answer.label, asked)) for answer in prompt.answers)
    return replace(prompt, message=mask(prompt.message, mover), answers=answers)


def _mask_turn(turn: Turn, hidden: bool) -> VisibleTurn:
    visible = VisibleTurn(**_values(turn, Turn))
    if not hidden:
        return visible
    return replace(visible, hidden=True, points=0, verdict=turn.verdict and mask_verdict(turn.verdict))


def _values(value: object, kind: type) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(kind)}
