"""What every page of a game has to tell or ask the table."""

import hashlib
import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from scorer.game.events import Adopt, Amend, Event
from scorer.game.game import Game
from scorer.messages import Message, Refusal
from scorer.tiles import Cell
from vision.turns.changes import Closed
from vision.turns.prompts import Answer, Kind, Prompt

POINTS_FIELD = re.compile(r"%\((points|was)\)\+?d")


@dataclass(frozen=True, slots=True)
class Pictures:
    """JPEGs from the latest photo or frame. They hold tiles of the board, and nothing else."""

    board: bytes | None = None  # kept with each turn that gains tiles
    doubts: Mapping[Cell, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Notice:
    prompt: Prompt
    picture: bytes | None = None  # of the tile in question

    @cached_property
    def id(self) -> str:
        """The same for as long as the table reads the same, so that a tap answers what was read."""
        prompt = self.prompt
        return digest(prompt.key, prompt.message, prompt.cells, [one.label for one in prompt.answers])

    @property
    def calls(self) -> bool:
        """Whether the table has to look at it before play goes on."""
        return self.prompt.kind.asks or self.prompt.kind is Kind.FOUL

    @property
    def answers(self) -> list[tuple[int, Answer]]:
        """Each with its number in the prompt. Tiles and players keep their order, whichever is likeliest."""

        def is_one_of_several(answer: Answer) -> bool:
            names_turns = self.prompt.kind.asks and not {"name", "first"}.isdisjoint(answer.label.values)
            return names_turns or answer.tile is not None or answer.player is not None

        numbered = list(enumerate(self.prompt.answers))
        several = (one for one in numbered if is_one_of_several(one[1]))
        in_order = iter(sorted(several, key=lambda one: (one[1].player or 0, str(one[1].label))))
        return [next(in_order) if is_one_of_several(one[1]) else one for one in numbered]


@dataclass(frozen=True, slots=True)
class AdoptedTotals:
    """What the table says of a game that was under way."""

    totals: tuple[int, ...]
    next: int | None = None

    def filling(self, answer: Answer) -> tuple[Event, ...]:
        return tuple(
            replace(event, totals=self.totals, next=event.next if self.next is None else self.next)
            if isinstance(event, Adopt | Amend)
            else event
            for event in answer.events
        )


class Veiled(Message):
    """A sentence with a question mark for its points."""

    def render(self, translate: Callable[[str], str] = str) -> str:
        def veiling(template: str) -> str:
            sentence = translate(template)
            return POINTS_FIELD.sub("?", sentence) if template == self.template else sentence

        return super().render(veiling)


def veiled(prompt: Prompt, names: Set[str], mover: str) -> Prompt:
    """Without the points of those players.

    Points that come with no name belong to the last name before them: in the sentence around them, in the
    question that they answer, or else to the mover.
    """

    def veil(message: Message, owner: object) -> Message:
        owner = message.values.get("name", owner)
        values = {
            key: veil(one, owner) if isinstance(one, Message) else one for key, one in message.values.items()
        }
        return (Veiled if owner in names else Message)(message.template, **values)

    asked = prompt.message.values.get("name", mover)
    answers = tuple(replace(answer, label=veil(answer.label, asked)) for answer in prompt.answers)
    return replace(prompt, message=veil(prompt.message, mover), answers=answers)


def urgency(prompt: Prompt) -> int:
    """The lowest is shown first."""
    return (
        0
        if prompt.kind is Kind.FOUL
        else 1
        if prompt.kind.asks
        else 2
        if prompt.kind is Kind.CORRECTED
        else 3
    )


def could_change_winner(prompt: Prompt, game: Game) -> bool:
    """Whether the game is over, and this is a question with an answer that may give it other winners."""

    def could(answer: Answer) -> bool:
        if not all(isinstance(said, Closed) for said in answer.said):
            return True  # only the engine knows what it will write then
        try:
            after = game.apply(*answer.events)
        except Refusal:
            return False
        return {after.players[seat] for seat in after.winners} != {
            game.players[seat] for seat in game.winners
        }

    return game.over and prompt.kind.asks and (prompt.kind is Kind.JOIN or any(map(could, prompt.answers)))


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:12]
