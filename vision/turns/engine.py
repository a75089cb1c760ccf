"""The turn engine: from a game and a change on the table, to events and what to tell the table."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from scorer.game.events import Event
from scorer.game.game import Game
from scorer.tiles import Cell
from vision.turns.changes import Change, Closed, Landed, Lifted, Photographed
from vision.turns.evidence.from_table import start_from_pad
from vision.turns.evidence.joining import adopt_before_typed, adopt_if_in_play, found_lying
from vision.turns.evidence.open_turns import Evidence
from vision.turns.evidence.recording import record_change
from vision.turns.evidence.settling import settle, settle_marked
from vision.turns.known_tiles import Known
from vision.turns.odds import ODDS, Odds
from vision.turns.prompts import Feedback
from vision.turns.questions.about_the_move import withheld_tiles
from vision.turns.questions.agenda import Agenda
from vision.turns.questions.presenting import TICK, feedback_before_joining, gather_feedback
from vision.turns.questions.situation import Situation
from vision.turns.writing import write_story


@dataclass(frozen=True)
class Engine:
    """A value: `take` returns the next one. The same changes and the same pad always give the same engine."""

    evidence: Evidence
    agenda: Agenda
    feedback: Feedback
    odds: Odds = ODDS
    situation: Situation | None = field(default=None, compare=False)  # after the last change

    @classmethod
    def start(cls, game: Game, odds: Odds = ODDS) -> "Engine":
        """All that is on the pad so far is settled."""
        return cls(start_from_pad(Evidence(game.opening, 0), game), Agenda(), Feedback(game.next), odds)

    def take(self, change: Change, game: Game) -> tuple["Engine", tuple[Event, ...]]:
        """The engine after the change, and the events that it adds to the game as that now stands."""
        adopting = adopt_before_typed(self.evidence, game)
        evidence = start_from_pad(self.evidence, game.apply(*adopting))
        evidence, agenda = self._record(change, evidence)
        evidence, adopted = adopt_if_in_play(evidence)
        events = (*adopting, *adopted)
        agenda = agenda.after_edits(self.situation, evidence, events)
        if found_lying(evidence):
            return Engine(evidence, agenda, feedback_before_joining(evidence, agenda), self.odds), events

        weighed = Situation.of(evidence, self.odds, self.situation)
        written = _write(weighed)
        now = weighed.after(written)
        agenda = agenda.after_writing(weighed.game, now)
        evidence = settle(now.evidence, now.settling)
        return Engine(evidence, agenda, gather_feedback(now, agenda), self.odds, now), events + written

    @property
    def game(self) -> Game:
        return self.evidence.game

    @property
    def now(self) -> float:
        return self.evidence.now

    @property
    def quiet(self) -> float:
        return self.evidence.quiet

    @property
    def quiet_ends(self) -> float:
        """When the move under way goes on the pad, unless another tile lands."""
        return self.evidence.changed_at + self.quiet + TICK

    @property
    def involved(self) -> bool:
        """Whether it has seen or heard anything that an entry on the pad could bear on."""
        evidence = self.evidence
        seen = evidence.steps or evidence.arms or evidence.gone
        return bool(seen or self.feedback.prompts or self.agenda.doubts) or evidence.chosen is not None

    @property
    def has_undone_tiles(self) -> bool:
        """Whether tiles that a person took off the pad still lie on the table."""
        return self.evidence.on_hold and bool(self.evidence.pending)

    @property
    def photo_waits(self) -> bool:
        """Whether a photo of several new turns waits for an answer. A typed turn would take its place."""
        now = self.situation
        return bool(now and now.photographed and sum(not turn.fills for turn in now.turns) > 1)

    @cached_property
    def known(self) -> Known:
        return Known.of(self.evidence)

    @property
    def known_from_pad(self) -> Known:
        """What a photo is compared with: all of the pad's tiles, even those that the last picture lacked."""
        return Known.of(replace(self.evidence, gone=frozenset()))

    def _record(self, change: Change, evidence: Evidence) -> tuple[Evidence, Agenda]:
        agenda, last = self.agenda, self.situation
        if isinstance(change, Closed):
            asked = (one.cells for one in self.feedback.prompts if one.key == change.key and one.kind.asks)
            return settle_marked(evidence, frozenset(next(asked, ()))), agenda.close(
                change.key, self.game, evidence.game
            )
        if isinstance(change, Landed | Lifted | Photographed) and last and last.move:
            agenda = agenda.reopen(last.about)

        def move_under_way() -> frozenset[Cell]:
            return frozenset() if found_lying(evidence) else Situation.of(evidence, self.odds, last).new_turn

        return record_change(evidence, change, move_under_way), agenda


def _write(now: Situation) -> tuple[Event, ...]:
    """Puts the likeliest story on the pad, but for a move that is in question or under way."""
    if now.evidence.on_hold:
        return ()
    return write_story(now.evidence, now.before, now.stories[0], withheld_tiles(now))
