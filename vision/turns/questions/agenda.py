"""The matters that outlast one change: doubts, news, and what the table has closed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from scorer.game.events import Adopt, Entry, Event
from scorer.game.game import Game
from vision.turns.evidence.open_turns import Evidence, Source
from vision.turns.prompts import Kind, Prompt, key_of
from vision.turns.questions.doubts import Doubt, find_doubts, unseen_tiles
from vision.turns.questions.news import news_of
from vision.turns.questions.situation import Situation

NEWS_LASTS = 2  # turns on the pad


class Answered(NamedTuple):
    """The game as an answer left it."""

    steps: int
    record: tuple[Entry, ...]


@dataclass(frozen=True)
class Agenda:
    doubts: tuple[Doubt, ...] = ()  # the oldest first
    news: tuple[Prompt, ...] = ()
    news_until: int = 0  # turns on the pad
    adopted: Entry | None = None  # by which the engine joined the game, until a person gives the totals
    closed: frozenset[str] = frozenset()  # the keys of prompts that the table does not want
    answered: Mapping[str, Answered] = field(default_factory=dict)  # by key, where Undo takes an answer back

    def close(self, key: str, asked_of: Game, game: Game) -> "Agenda":
        answered = {other: answer for other, answer in self.answered.items() if other != key}
        if game.steps > asked_of.steps:
            answered[key] = Answered(game.steps, game.record)
        return replace(self, closed=self.closed | {key}, answered=answered)

    def reopen(self, about: str) -> "Agenda":
        """What was closed about a move is shown again when that move changes."""
        return replace(self, closed=self.closed.difference(key_of(kind, about) for kind in Kind))

    def after_edits(self, last: Situation | None, evidence: Evidence, adopting: Sequence[Event]) -> "Agenda":
        """When people settle turns early, what was in doubt about those is still to be asked."""
        game = evidence.game
        undone = {key for key, answer in self.answered.items() if game.steps < answer.steps}
        redone = {key for key, answer in self.answered.items() if (game.steps, game.record) == answer}
        agenda = replace(self, closed=(self.closed - undone) | redone)
        if adopting:
            adopted = next(entry for entry in reversed(game.record) if isinstance(entry.event, Adopt))
            agenda = replace(agenda, adopted=adopted)
        if not last:
            return agenda
        settled = (
            last.evidence.seen.keys() - last.evidence.pending.keys() - last.settling - evidence.seen.keys()
        )
        found = (doubt for doubt in find_doubts(last, settled) if doubt.cells.isdisjoint(last.move))
        news = self.news if game.version == last.game.version else ()
        return replace(agenda, doubts=_merge(self.doubts, found), news=news)

    def after_writing(self, before: Game, now: Situation) -> "Agenda":
        """An open turn is asked about only where waiting will tell nothing more."""
        evidence, turns = now.evidence, len(now.game.turns)
        photographed = {cell for step in evidence.steps if step.source is Source.PHOTO for cell in step.cells}
        final = now.game.over or (now.game.bag == 0 and now.still)
        wanted = evidence.seen.keys() if final else now.settling | unseen_tiles(evidence) | photographed
        found = list(find_doubts(now, wanted - evidence.pending.keys()))
        lasting = (
            doubt
            for doubt in self.doubts
            if doubt.told[0].cells.isdisjoint(evidence.seen) or any(doubt.cells & new.cells for new in found)
        )
        agenda = replace(self, doubts=_merge(lasting, found))
        if before is not now.game and (news := tuple(news_of(before, now.game))):
            return replace(agenda, news=news, news_until=turns + NEWS_LASTS)
        return agenda if turns < self.news_until else replace(agenda, news=())


def _merge(doubts: Iterable[Doubt], found: Iterable[Doubt]) -> tuple[Doubt, ...]:
    """A new doubt about the same first turn takes the old one's place, and remains the same matter."""
    merged = {doubt.about: doubt for doubt in doubts}
    for new in found:
        same = [old.about for old in merged.values() if old.told[0].cells & new.cells]
        if same or not any(old.covers(new) for old in merged.values()):
            about = same[0] if same else new.about
            merged[about] = new._replace(about=about)
    return tuple(merged.values())
