"""What every page of a game has to tell or ask the table."""

import hashlib
from collections.abc import Callable, Mapping, Set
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
    """A sentence with a question mark for its points."""

    def render(self, translate: Callable[[str], str] = str) -> str:
        def veiling(template: str) -> str:
            sentence = translate(template)
            return sentence.replace("%(points)d", "?") if template == self.template else sentence

        return super().render(veiling)


def veiled(prompt: Prompt, names: Set[str], mover: str) -> Prompt:
    """Without the points of those players. Points that come with no name are the mover's."""

    def veil(message: Message) -> Message:
        values = {key: veil(one) if isinstance(one, Message) else one for key, one in message.values.items()}
        return (Veiled if values.get("name", mover) in names else Message)(message.template, **values)

    answers = tuple(replace(answer, label=veil(answer.label)) for answer in prompt.answers)
    return replace(prompt, message=veil(prompt.message), answers=answers)


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:12]
