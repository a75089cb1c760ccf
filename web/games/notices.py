"""What every page of a game has to tell or ask the table."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from scorer.game.events import Adopt, Amend, Event
from scorer.game.game import Game
from scorer.messages import Refusal
from vision.turns.changes import Closed
from vision.turns.prompts import Answer, Kind, Prompt


@dataclass(frozen=True)
class Notice:
    prompt: Prompt
    picture: bytes | None = None  # of the tile in question
    about_photo: bool = False  # it says what came of the last photo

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

    def fill_in(self, answer: Answer) -> tuple[Event, ...]:
        return tuple(
            replace(event, totals=self.totals, next=event.next if self.next is None else self.next)
            if isinstance(event, Adopt | Amend)
            else event
            for event in answer.events
        )


def urgency(prompt: Prompt) -> int:
    """The lowest is shown first."""
    if prompt.kind is Kind.FOUL:
        return 0
    if prompt.kind.asks:
        return 1
    return 2 if prompt.kind is Kind.CORRECTED else 3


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
