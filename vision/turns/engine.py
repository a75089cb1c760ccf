"""The turn engine: from a game and a change on the table, to events and what to tell the table."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from scorer.game.events import Entry, Event
from scorer.game.game import Game
from scorer.tiles import Cell
from vision.turns import from_camera, from_table
from vision.turns.changes import (
    Change,
    Closed,
    Drew,
    Landed,
    Lifted,
    Named,
    Obscured,
    Paced,
    Photographed,
    Released,
    Reread,
    Waited,
    Whose,
    Withdrawn,
)
from vision.turns.doubts import Doubt, doubt_question, find_doubts
from vision.turns.evidence import Evidence, Source, Step, cells_of
from vision.turns.from_photo import add_photo
from vision.turns.joining import adopt_before_typed, adopt_board, found_lying, join_question
from vision.turns.known import Known
from vision.turns.move import last_move
from vision.turns.news import news_of
from vision.turns.odds import ODDS, QUIET, Odds, tempo
from vision.turns.outlook import Kind, Outlook, Prompt
from vision.turns.questions import ABOUT_THE_PAD, Matter, about_the_move, which_tile
from vision.turns.search import Search
from vision.turns.settling import settle, turns_to_settle
from vision.turns.situation import Situation
from vision.turns.stories import Outset
from vision.turns.writing import game_before, write_story

STILL_TABLE = 90.0  # seconds after the last change, from which no more play is expected
TICK = 0.01  # seconds; times are logged to two places, and a wait must not end a rounding error short
NEWS_LASTS = 2  # turns on the pad


@dataclass(frozen=True)
class Engine:
    """A value: `take` returns the next one. The same changes and the same pad always give the same engine."""

    evidence: Evidence
    outlook: Outlook
    odds: Odds = ODDS
    quiet: float = QUIET
    now: float = 0
    changed_at: float = 0
    doubts: tuple[Doubt, ...] = ()
    news: tuple[tuple[Prompt, int], ...] = ()  # each with the number of turns on the pad then
    closed: frozenset[str] = frozenset()  # the keys of prompts that the table does not want
    adopted: Entry | None = None  # by which the engine joined the game, until a person gives the totals
    # These only save work.
    situation: Situation | None = field(default=None, compare=False)
    search: Search | None = field(default=None, compare=False)

    @classmethod
    def start(cls, game: Game, odds: Odds = ODDS) -> "Engine":
        """All that is on the pad so far is settled."""
        return cls(from_table.start_from_pad(Evidence(game.opening, 0), game), Outlook(game.next), odds)

    @property
    def game(self) -> Game:
        return self.evidence.game

    @property
    def involved(self) -> bool:
        """Whether it has seen or heard anything that an entry on the pad could bear on."""
        evidence = self.evidence
        return bool(
            evidence.steps
            or evidence.arms
            or evidence.gone
            or self.outlook.prompts
            or self.doubts
            or evidence.chosen is not None
        )

    @property
    def holds(self) -> bool:
        """Whether tiles that a person took off the pad still lie on the table."""
        return self.evidence.holds and bool(self.evidence.pending)

    @property
    def quiet_ends(self) -> float:
        """When the move under way goes on the pad, unless another tile lands."""
        return self.changed_at + self.quiet + TICK

    @cached_property
    def known(self) -> Known:
        return Known.of(self.evidence)

    def take(self, change: Change, game: Game) -> tuple["Engine", tuple[Event, ...]]:
        """The engine after the change, and the events that it adds to the game as that now stands."""
        engine, first = self._follow_pad(game)
        engine = engine._record(change)
        engine, adopting = engine._join()
        if found := found_lying(engine.evidence):
            return engine._ask_to_join(found), first
        engine, written = engine._weigh()._write()
        return engine._doubt()._look_out()._settle_old_turns(), first + adopting + written

    @property
    def _idle(self) -> float:
        """Seconds since the table last changed. A photo shows a table that has long been at rest."""
        return math.inf if self.evidence.photo else self.now - self.changed_at

    def _follow_pad(self, game: Game) -> tuple["Engine", tuple[Event, ...]]:
        if game.version == self.game.version and game.record == self.game.record:
            return self, ()
        first = adopt_before_typed(self.evidence, game)
        engine = self._with(from_table.start_from_pad(self.evidence, game.apply(*first)))
        adopted = engine.game.record[len(self.game.record)] if first else self.adopted
        return replace(engine, news=(), adopted=adopted), first

    def _record(self, change: Change) -> "Engine":
        evidence = self.evidence
        match change:
            case Landed(tiles, _, at) if tiles:
                return self._stirred(from_camera.add_landed(evidence, change), at)
            case Lifted(cells, at):
                return self._stirred(from_camera.add_lifted(evidence, cells, at), at)
            case Photographed():
                return self._stirred(add_photo(evidence, change), self.now)
            case Reread(tiles):
                evidence = from_camera.add_readings(evidence, tiles)
            case Drew(at, arm) if evidence.steps and evidence.steps[-1].source is not Source.DRAW:
                evidence = replace(evidence, steps=(*evidence.steps, Step(Source.DRAW, (), at, at, arm)))
            case Obscured(cells):
                evidence = replace(evidence, obscured=frozenset(cells))
            case Waited(at):
                return replace(self, now=max(self.now, at))
            case Paced(quiet):
                return replace(self, quiet=quiet)
            case Named(cell, tile):
                evidence = from_table.name_tile(evidence, cell, tile)
            case Whose():
                return self._with_player(change)
            case Withdrawn():
                evidence = replace(evidence.without(evidence.pending.keys()), photo=None)
            case Released():
                evidence = replace(evidence, holds=False)
            case Closed(key):
                return self._close(key)
        return replace(self, evidence=evidence)

    def _stirred(self, evidence: Evidence, at: float) -> "Engine":
        """What was closed about the move is shown again, since the move has changed."""
        passing = (
            {f"{kind} {self.situation.about}" for kind in Kind}
            if self.situation and self.situation.move
            else set()
        )
        now = max(self.now, at)
        return replace(self, evidence=evidence, now=now, changed_at=now, closed=self.closed - passing)

    def _with_player(self, whose: Whose) -> "Engine":
        """With no cells, it is about the move under way. If there is none, the last turn is over."""
        now = self._weigh().situation
        assert now
        new = [turn for turn in now.turns if not turn.fills] if not found_lying(self.evidence) else []
        if not whose.cells and new and now.photographed:
            return replace(self, evidence=from_table.name_first_player(self.evidence, whose.player))
        if not whose.cells and new:
            whose = replace(whose, cells=tuple(sorted(new[-1].cells)))
        evidence = from_table.name_player(self.evidence, whose)
        if whose.cells:
            return replace(self, evidence=evidence)
        return self._with(settle(evidence, frozenset(evidence.seen.keys() - evidence.pending.keys())))

    def _close(self, key: str) -> "Engine":
        """The table wants the marked tiles left as the pad has them."""
        prompt, evidence = next((one for one in self.outlook.prompts if one.key == key), None), self.evidence
        marked = frozenset(prompt.cells if prompt and prompt.kind.asks else ())
        if marked & evidence.missing:
            evidence = replace(settle(evidence, marked), missing=frozenset())
        elif marked <= self.game.board.keys():
            evidence = settle(evidence, marked - cells_of(self.game.turns[-1:]))
        return replace(self, evidence=evidence, closed=self.closed | {key})

    def _with(self, evidence: Evidence) -> "Engine":
        """With less evidence. What was in doubt about the turns that it lacks is kept, to be asked."""
        if not (now := self.situation):
            return replace(self, evidence=evidence)
        settled = now.evidence.seen.keys() - now.evidence.pending.keys() - evidence.seen.keys()
        found = find_doubts(now, settled & self.evidence.seen.keys(), _unseen(now.evidence), self.odds)
        return replace(
            self,
            evidence=evidence,
            doubts=_merged(self.doubts, (one for one in found if not one.cells & now.move)),
        )

    def _join(self) -> tuple["Engine", tuple[Event, ...]]:
        """Adopts a board that was found lying, once a legal move shows that it is the one in play."""
        evidence = self.evidence
        found = found_lying(evidence)
        if not found or not (move := evidence.as_read(evidence.pending.keys() - found)):
            return self, ()
        adopt = adopt_board(evidence, found)
        game = self.game.apply(adopt)
        if not any(game.judge([laid]).legal for laid in move):
            return self, ()
        evidence = replace(
            evidence.without(evidence.seen.keys() - dict(move).keys()),
            game=game,
            settled=len(game.turns),
            written=(),
            gone=frozenset(),
            missing=frozenset(),
        )
        return replace(self, evidence=evidence, adopted=game.record[-1]), (adopt,)

    def _ask_to_join(self, found: frozenset[Cell]) -> "Engine":
        evidence = self.evidence
        adopt = adopt_board(evidence, found)
        prompts = [
            *(which_tile(seen, "lying") for seen in evidence.doubtful[:1]),
            join_question(self.game, adopt),
        ]
        player = self.game.next if adopt.next is None else adopt.next
        outlook = Outlook(player, evidence.as_read(evidence.pending), self._open(prompts))
        return replace(self, outlook=outlook, situation=None)

    def _weigh(self) -> "Engine":
        """Finds the likeliest stories for the open turns."""
        evidence = self.evidence
        if not evidence.photo and self._idle >= self.quiet:
            evidence = from_camera.take_back(evidence, self.changed_at)
        before = game_before(
            evidence.game, evidence.settled, self.situation.before if self.situation else None
        )
        outset = Outset.of(evidence, before, tempo(self.quiet), self.odds)
        search = self.search if self.search and self.search.outset == outset else Search(outset)
        search = search.through(evidence.steps, evidence.tiles)
        stories = search.at_a_still_table() if STILL_TABLE <= self._idle < math.inf else search.stories
        return replace(
            self, evidence=evidence, search=search, situation=Situation(evidence, before, stories, self.quiet)
        )

    def _write(self) -> tuple["Engine", tuple[Event, ...]]:
        """Puts the likeliest story on the pad, but for a move that is in question or under way."""
        now = self.situation
        assert now
        if now.evidence.holds:
            return self, ()
        matter = self._about_the_move(now)
        withheld = (
            frozenset(now.evidence.pending)
            if matter and now.game.over
            else now.move
            if matter
            else frozenset()
        )
        if not (events := write_story(now.evidence, now.before, now.stories[0], withheld)):
            return self, ()
        game = now.game.apply(*events)
        evidence = now.evidence.having_written(game)
        news = tuple((prompt, len(game.turns)) for prompt in news_of(now.game, game)) or self.news
        now = replace(now, evidence=evidence, before=game_before(game, evidence.settled, now.before))
        return replace(self, evidence=evidence, situation=now, news=news), events

    def _doubt(self) -> "Engine":
        """Open turns are asked about only where waiting will tell nothing more."""
        now = self.situation
        assert now
        evidence, unseen = now.evidence, _unseen(now.evidence)
        final = now.game.over or (now.game.bag == 0 and STILL_TABLE <= self._idle < math.inf)
        photographed = {cell for step in evidence.steps if step.source is Source.PHOTO for cell in step.cells}
        old = {cell for turn in turns_to_settle(now) for cell in turn.cells}
        wanted = (evidence.seen.keys() if final else old | unseen | photographed) - evidence.pending.keys()
        found = list(find_doubts(now, wanted, unseen, self.odds))
        kept = [
            one
            for one in self.doubts
            if one.told[0].cells.isdisjoint(evidence.seen) or any(one.cells & new.cells for new in found)
        ]
        return replace(self, doubts=_merged(kept, found))

    def _look_out(self) -> "Engine":
        now, idle = self.situation, self._idle
        assert now
        game, evidence = now.game, now.evidence
        move = self._about_the_move(now)
        matters = [*([move] if move else []), *(one for rule in ABOUT_THE_PAD for one in rule(now))]
        prompts = [
            *(one.prompt if idle >= one.after else one.meanwhile for one in matters),
            join_question(game, self.adopted) if self.adopted and self.adopted in game.record else None,
            *(
                doubt_question(one, game)
                for one in reversed(self.doubts)
                if f"{Kind.TURNS} {one.about}" not in self.closed
            ),
            *(prompt for prompt, turns in self.news if len(game.turns) < turns + NEWS_LASTS),
            last_move(now),
        ]
        waits = [*(one.after for one in matters), STILL_TABLE, *([self.quiet] if evidence.missing else [])]
        due = self.changed_at + min((wait for wait in waits if wait > idle), default=math.inf) + TICK
        hidden = evidence.holds or (game.over and not (move and move.prompt))
        shown = (
            ()
            if hidden
            else evidence.as_read(
                cell for cell in evidence.pending if cell in now.move or cell in evidence.tiles
            )
        )
        return replace(self, outlook=Outlook(_at_play(now), shown, self._open(prompts), due))

    def _settle_old_turns(self) -> "Engine":
        assert self.situation
        cells = frozenset(cell for turn in turns_to_settle(self.situation) for cell in turn.cells)
        return (
            replace(self, evidence=settle(self.evidence, cells))
            if cells and not self.evidence.holds
            else self
        )

    def _about_the_move(self, now: Situation) -> Matter | None:
        """Why the move is not to be written yet, if it is not."""
        matter = about_the_move(now)
        return None if matter and matter.lapses and self._idle >= matter.after else matter

    def _open(self, prompts: Iterable[Prompt | None]) -> tuple[Prompt, ...]:
        return tuple(prompt for prompt in prompts if prompt and prompt.key not in self.closed)


def _unseen(evidence: Evidence) -> frozenset[Cell]:
    """An opening that nobody saw laid has a question of its own."""
    opening = cells_of(evidence.game.turns[:1])
    return (
        frozenset(cell for step in evidence.steps if step.unseen and not step.whole for cell in step.cells)
        - opening
    )


def _merged(doubts: Sequence[Doubt], found: Iterable[Doubt]) -> tuple[Doubt, ...]:
    """A new doubt about the same first turn takes the old one's place, and remains the same matter."""
    merged = {one.about: one for one in doubts}
    for new in found:
        same = (one.about for one in merged.values() if one.told[0].cells & new.cells)
        about = next(same, new.about)
        merged[about] = new._replace(about=about)
    return tuple(merged.values())


def _at_play(now: Situation) -> int:
    """Whose move a camera sees under way. A photo's open tiles are no turn until they are on the pad."""
    turns = [turn for turn in now.turns if not turn.fills]
    if turns and (turns[0].said or not now.photographed):
        return turns[0].player
    return now.game.next if now.evidence.chosen is None else now.evidence.chosen
