"""What every page of a game has to tell or ask the table."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from scorer.game.events import Adopt, Amend, Event
from scorer.messages import Message
from scorer.tiles import Cell
from vision.turns.outlook import Answer, Prompt


@dataclass(frozen=True, slots=True)
class Glimpse:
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


@dataclass(frozen=True, slots=True)
class SoFar:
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
    """The same sentence, with a question mark for its points."""

    def __init__(self, message: Message) -> None:
        super().__init__(message.template, **message.values)

    def render(self, translate: Callable[[str], str] = str) -> str:
        return super().render(lambda template: translate(template).replace("%(points)d", "?"))


def veiled(prompt: Prompt) -> Prompt:
    answers = tuple(replace(answer, label=Veiled(answer.label)) for answer in prompt.answers)
    return replace(prompt, message=Veiled(prompt.message), answers=answers)


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:12]
