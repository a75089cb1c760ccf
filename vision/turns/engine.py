"""The turn engine: from a game and a change on the table, to events and what to tell the table."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from scorer.game.events import Event
from scorer.game.game import Game
from scorer.game.play import seat_objection
from scorer.messages import Message, Refusal
from scorer.tiles import Cell
from vision.turns import guesses, odds, remarks, rivals
from vision.turns.beam import Beam
from vision.turns.changes import (
    Change,
    Closed,
    Landed,
    Lifted,
    Linked,
    Named,
    Paced,
    Photographed,
    Released,
    Reread,
    Waited,
    Whose,
    Withdrawn,
)
from vision.turns.clues import clues
from vision.turns.joining import adopted_first, adopting, found_lying
from vision.turns.known import Known
from vision.turns.ledger import Aside, Landing, Ledger
from vision.turns.outlook import Kind, Outlook, Prompt
from vision.turns.pending import CLEAR_PHOTO, Decision, Pending, share_of_the_best
from vision.turns.pins import pinning
from vision.turns.story import Story
from vision.turns.writing import written

# Seconds after the last change.
MISSING_AFTER = 12.0  # a pinned tile that has left the table is asked about
STILL_TABLE = 90.0  # no more play is expected, so waiting will settle nothing
NOTE_LASTS = 2  # turns on the pad, after which a correction is no longer mentioned
PASSING = (
    Kind.MOVE,
    Kind.FOUL,
    Kind.TILE,
    Kind.UNCLEAR,
    Kind.SPLIT,
    Kind.LATE,
)  # closed only until the table changes


@dataclass(frozen=True)
class Engine:
    """A value: `take` returns the next one. The same changes and the same pad always give the same engine."""

    ledger: Ledger
    outlook: Outlook
    beam: Beam
    quiet: float = odds.QUIET
    now: float = 0
    changed_at: float = 0  # minus infinity after a photo, which shows a move that is over
    hidden: tuple[Cell, ...] = ()
    doubted: frozenset[Cell] = frozenset()  # scored tiles that the last photo alone did not show
    closed: frozenset[str] = frozenset()  # the keys of prompts that the table does not want
    asked: Cell | None = None  # the tile whose player is in question
    muted: frozenset[Cell] = frozenset()  # tiles whose player the table does not want to be asked about
    correction: tuple[Prompt, int] | None = None  # with the number of turns on the pad then

    @classmethod
    def start(cls, game: Game) -> "Engine":
        """All that is on the pad so far is pinned."""
        return cls(pinning(Ledger(game.opening), game), Outlook(game.next), Beam())

    @property
    def game(self) -> Game:
        return self.ledger.game

    @property
    def involved(self) -> bool:
        """Whether it has seen or heard anything that an entry on the pad could bear on."""
        ledger = self.ledger
        return bool(ledger.landings or ledger.gone) or ledger.chosen is not None

    @property
    def quiet_ends(self) -> float:
        """When the move under way goes on the pad, unless another tile lands."""
        return self.changed_at + self.quiet + TICK

    @cached_property
    def known(self) -> Known:
        return Known.of(self.ledger)

    def take(self, change: Change, game: Game) -> tuple["Engine", tuple[Event, ...]]:
        """The engine after the change, and the events that it adds to the game as that now stands."""
        engine, first = self, adopted_first(self.ledger, game)
        if game.version != self.game.version or game.record != self.game.record:
            engine = replace(self, ledger=pinning(self.ledger, game.apply(*first)), correction=None)
        if first:
            adoption = engine.game.record[len(self.game.record)]
            engine = replace(engine, ledger=replace(engine.ledger, unanswered=adoption.id))
        engine, events = engine._told(change)._settled()
        return engine, first + events

    def _told(self, change: Change) -> "Engine":
        ledger = self.ledger
        match change:
            case Landed(tiles, since, at, arm) if tiles:
                like = Landing(tiles[0], tiles[0].tile, 0, min(since, at), at, arm, odds.tempo(self.quiet))
                return self._stirred(ledger.landed(tiles, like), at)
            case Lifted(cells, at):
                return self._stirred(ledger.lifted(cells), at)
            case Photographed():
                doubted = self._maybe_covered(change)
                ledger = self._with_photo(replace(change, lifted=tuple(set(change.lifted) - doubted)))
                return replace(self._stirred(ledger, -math.inf), hidden=change.hidden, doubted=doubted)
            case Reread(tiles):
                ledger = ledger.reread(tiles)
            case Waited(at):
                return replace(self, now=max(self.now, at))
            case Paced(quiet):
                return replace(self, quiet=quiet)
            case Named(cell, tile):
                if cell not in ledger.landings or cell in ledger.written:
                    raise Refusal(Message("No tile lies there."))
                ledger = ledger.changing(
                    [cell], **({"tile": tile, "named": True} if tile else {"aside": Aside.DENIED})
                )
            case Whose():
                ledger = self._with_player(change)
            case Linked(cell, other):
                others = (link for link in ledger.links if {link.cell, link.other} != {cell, other})
                ledger = replace(ledger, links=(*others, change))
            case Withdrawn():
                ledger = ledger.without([*ledger.pending, *ledger.aside(Aside.HELD)])
            case Released():
                ledger = ledger.changing(ledger.aside(Aside.HELD), aside=None)
            case Closed(key):
                return self._closing(key)
        return replace(self, ledger=ledger)

    def _stirred(self, ledger: Ledger, at: float) -> "Engine":
        closed = frozenset(key for key in self.closed if key.split()[0] not in PASSING)
        return replace(self, ledger=ledger, now=max(self.now, at), changed_at=at, hidden=(), closed=closed)

    def _maybe_covered(self, photo: Photographed) -> frozenset[Cell]:
        """A scrap of paper can pass for the table. So part of a turn is gone only if two photos agree."""
        lifted, tiles = set(photo.lifted), {seen.tile for seen in photo.tiles}
        stayed = (turn.tiles for turn in self.game.turns if tiles and not dict(turn.tiles).keys() <= lifted)
        unmoved = {cell for move in stayed for cell, tile in move if cell in lifted and tile not in tiles}
        return frozenset(unmoved - self.doubted - {seen.cell for seen in photo.tiles})

    def _with_photo(self, photo: Photographed) -> Ledger:
        ledger = self.ledger.lifted(photo.lifted)
        ledger = ledger.changing(ledger.aside(Aside.HELD), aside=None)  # who sends a photo wants it scored
        if not photo.tiles:
            return ledger
        resumes = any(seen.cell in self.hidden for seen in photo.tiles)
        like = Landing(
            photo.tiles[0], photo.tiles[0].tile, 0, self.now, self.now, photo=True, resumes=resumes
        )
        ledger = ledger.landed(photo.tiles, like)
        foul = any(prompt.kind is Kind.FOUL for prompt in self.outlook.prompts)
        return (
            ledger.put_right() if foul or not self.ledger.pending.keys().isdisjoint(photo.lifted) else ledger
        )

    def _with_player(self, whose: Whose) -> Ledger:
        ledger = self.ledger
        if refusal := seat_objection(self.game, whose.player):
            raise refusal
        cell = whose.cell or next((cell for cell, _ in self.outlook.move if cell in ledger.pending), None)
        if cell is None or (whose.cell is None and found_lying(ledger)):
            return replace(ledger, chosen=whose.player)
        if cell not in ledger.landings:
            raise Refusal(Message("No tile lies there."))
        if whose.cell is None and ledger.landings[cell].photo:
            return ledger.changing(ledger.pending, opener=whose.player)
        # The last word counts: it replaces whatever was said of that tile, and of the move under way.
        overruled = (
            [cell]
            if cell not in ledger.pending
            else [one for one in ledger.pending if ledger.pending[one].batch >= ledger.pending[cell].batch]
        )
        ledger = replace(
            ledger,
            links=tuple(
                link for link in ledger.links if link.cell not in overruled or cell not in ledger.pending
            ),
        )
        return ledger.changing(overruled, player=None, opener=None).changing([cell], player=whose.player)

    def _closing(self, key: str) -> "Engine":
        kind, ledger = key.split(" ")[0], self.ledger
        if kind == Kind.MISSING:
            return replace(self, ledger=replace(ledger, kept=ledger.gone))
        if kind == Kind.WHOSE:
            return replace(self, muted=frozenset(ledger.landings), asked=None)
        return replace(self, closed=self.closed | {key})

    def _settled(self) -> tuple["Engine", tuple[Event, ...]]:
        """Brings the pad and the outlook up to date with the ledger."""
        idle, ledger = self.now - self.changed_at, self.ledger.weighed()
        events: tuple[Event, ...] = ()
        if self.quiet <= idle < math.inf:
            ledger = ledger.taken_back()
        if lying := found_lying(ledger):
            adopt = replace(adopting(ledger, lying), next=ledger.chosen)
            if len(lying) == len(ledger.pending):
                doubt = next((remarks.which_tile(seen, "lying") for seen in ledger.doubts), None)
                prompts = self._open([doubt, remarks.joining(ledger.game, adopt)])
                move = tuple(ledger.as_read(lying).items())
                player = ledger.game.next if ledger.chosen is None else ledger.chosen
                return replace(self, ledger=ledger, outlook=Outlook(player, move, prompts)), ()
            opener = next(one.opener for cell, one in ledger.pending.items() if cell not in lying)
            events = (replace(adopt, next=opener),)
            ledger = pinning(ledger, ledger.game.apply(*events))
            ledger = replace(
                ledger.changing(ledger.pending, opener=None), unanswered=ledger.game.record[-1].id
            )
        beam = self.beam.following(clues(ledger), ledger.game)
        stories = _ranked(beam.stories, still=STILL_TABLE <= idle < math.inf)
        decision = self._decided(ledger, stories, idle)
        writing = written(ledger, stories[0], decision.withheld)
        engine = replace(self, beam=beam, ledger=_having_written(ledger, writing.game))
        if writing.corrects:
            engine = replace(
                engine, correction=(remarks.corrected(ledger.game, writing.game), len(writing.game.turns))
            )
        if writing.events:  # the answers must lead on from the pad as it is now
            decision = engine._decided(engine.ledger, stories, idle)
        engine = engine._looking(stories, decision, idle)
        return replace(
            engine, ledger=_matched(engine.ledger, stories, idle >= self.quiet)
        ), events + writing.events

    def _decided(self, ledger: Ledger, stories: tuple[Story, ...], idle: float) -> Decision:
        decision = Pending(ledger, stories, idle, self.quiet, self.hidden).decide()
        if (turn := stories[0].turn) and remarks.missing(ledger):  # the move may be in place of what has left
            return Decision(decision.withheld | (turn.cells & ledger.pending.keys()), None, decision.wait)
        return decision

    def _looking(self, stories: tuple[Story, ...], decision: Decision, idle: float) -> "Engine":
        ledger, game, best = self.ledger, self.game, stories[0]
        missing = remarks.missing(ledger)
        patience = max(MISSING_AFTER, self.quiet)
        final = game.over or STILL_TABLE <= idle < math.inf
        rival = rivals.doubt(ledger, stories, final, self.asked, self.muted)
        question = [
            missing if idle >= patience else None,
            decision.prompt if decision.prompt and decision.prompt.kind.asks else None,
            *remarks.typed_twice(ledger),
            *(
                prompt
                for prompt in remarks.miscounts(ledger, best)
                if idle >= self.quiet or not (best.turn and prompt.cells[0] in best.turn.cells)
            ),
            rival,
        ]
        joined = [remarks.joining(game, entry) for entry in game.record if entry.id == ledger.unanswered]
        correction = (
            self.correction if self.correction and len(game.turns) < self.correction[1] + NOTE_LASTS else None
        )
        prompts = (
            *self._open([decision.prompt if decision.prompt and not decision.prompt.kind.asks else None]),
            *self._open(question)[:1],
            *self._open(
                [
                    *joined,
                    *remarks.held(ledger),
                    *remarks.unchecked(ledger, best),
                    *guesses.other_orders(ledger, stories),
                    *guesses.one_tile_short(ledger),
                    correction and correction[0],
                ]
            ),
        )
        waits = [
            decision.wait,
            STILL_TABLE,
            *([self.quiet, patience] if ledger.missing else []),
            *([self.quiet] if ledger.typed else []),
        ]
        due = (
            self.changed_at + min((wait for wait in waits if wait > idle), default=math.inf)
            if idle < math.inf
            else math.inf
        )
        player = _at_play(ledger, best)
        move = () if game.over and not decision.prompt else tuple(ledger.as_read(ledger.pending).items())
        outlook = Outlook(player, move, prompts, due + TICK)
        return replace(self, outlook=outlook, correction=correction, asked=rival.cells[0] if rival else None)

    def _open(self, prompts: list[Prompt | None]) -> tuple[Prompt, ...]:
        return tuple(prompt for prompt in prompts if prompt and prompt.key not in self.closed)


TICK = 0.01  # seconds; times are logged to two places, and a wait must not end a rounding error short


def _ranked(stories: tuple[Story, ...], still: bool) -> tuple[Story, ...]:
    """A table that has fallen still, with the bag empty, speaks for the stories in which someone went out."""
    if not still:
        return stories
    pause = math.log(odds.BREAK_AT_THE_END)
    ends = ((story, story.closed()) for story in stories)
    weighed = (
        story._replace(score=end.score + pause * (end.bag == 0 and not end.over)) for story, end in ends
    )
    return tuple(sorted(weighed, key=lambda story: -story.score))


def _at_play(ledger: Ledger, story: Story) -> int:
    """Whose move a camera sees under way. A photo's open tiles are no turn until they are on the pad."""
    turn, first = story.turn, next(iter(ledger.pending.values()), None)
    if first and first.photo and first.opener is not None:
        return first.opener
    if first and not first.photo and turn and not turn.fills and not turn.cells.isdisjoint(ledger.pending):
        return turn.player
    return ledger.game.next if ledger.chosen is None else ledger.chosen


def _matched(ledger: Ledger, stories: tuple[Story, ...], quiet: bool) -> Ledger:
    """A typed turn whose tiles are all down, and make its points, keeps them for good."""
    best = stories[0]
    if not ledger.typed or share_of_the_best(stories) < CLEAR_PHOTO:
        return ledger
    over = (
        best.layings
        if quiet or ledger.chosen is not None
        else [one for one in best.layings if one is not best.turn]
    )
    exact = {
        turn.fills.id
        for turn in over
        if turn.fills and turn.fills.points == turn.points and turn.cells <= ledger.written.keys()
    }
    return replace(ledger, typed=ledger.typed - exact) if exact else ledger


def _having_written(ledger: Ledger, game: Game) -> Ledger:
    if game is ledger.game:
        return ledger
    known, ids = {entry.id for entry in ledger.game.record}, {entry.id for entry in game.record}
    fresh = [cell for cell in ledger.pending if cell in game.board]
    return replace(
        ledger.changing(fresh, behind=max(ids, default=0)),
        game=game,
        own=(ledger.own | (ids - known)) & ids,
    )
