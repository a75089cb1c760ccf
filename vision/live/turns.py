"""Groups tiles into turns as they land, by the rules, the clock and the arm that laid them."""

from dataclasses import dataclass, field, replace

from scorer.game.events import Delete, Event, Pass, Place, Play, Reroll, Trade
from scorer.game.game import Game
from scorer.messages import Message
from scorer.rules.splits import splits
from scorer.tiles import HAND_SIZE, Board, Cell, Tile
from vision import questions
from vision.doubts import as_read, doubtful, likeliest_legal
from vision.follow import accepted
from vision.live.seats import Seats, Whose
from vision.read.reading import Group

QUIET = 7.0  # seconds without a change after which a move is final


@dataclass(frozen=True, slots=True)
class Laying:
    """The tiles of one turn."""

    tiles: Group = field(default_factory=dict)
    latest: frozenset[Cell] = frozenset()  # those that landed last
    side: float | None = None  # where the arm came from
    at: float = 0  # when they last changed
    player: int | None = None  # when it is not simply the next in order
    skipped: bool = False  # the arm says that the player before laid nothing
    evidence: bytes | None = None


@dataclass(frozen=True, slots=True)
class Final:
    laying: Laying
    id: int  # the turn's, in the game
    settled: bool  # the table has been quiet since, or has said that the turn is over


class Turns:
    """Its methods change `game` and add to `events`; the owner hands in the one and takes away the other."""

    def __init__(self, game: Game, quiet: float) -> None:
        self.game = game
        self.quiet = quiet
        self.events: list[Event] = []
        self.evidence: bytes | None = None
        self.pending = Laying()
        self.told: dict[Cell, Tile] = {}
        self.dismissed: set[Cell] = set()  # the table said that no tile lies there
        self.note: Message | None = None  # what the arms let it conclude
        self._final: Final | None = None
        self._seats = Seats(len(game.players))

    @property
    def tiles(self) -> dict[Cell, Tile]:
        return as_read(self.pending.tiles, self.told)

    @property
    def player(self) -> int:
        if self.pending.player is not None:
            return self.pending.player
        return (self.game.next + self.pending.skipped) % len(self.game.players)

    @property
    def last(self) -> Final | None:
        """The last turn, if it came from here and is still as it was."""
        final, turns = self._final, self.game.turns
        if final and turns and turns[-1].id == final.id and isinstance(turns[-1].play, Place):
            return final
        return None

    @property
    def beyond_doubt(self) -> bool:
        """Whether a legal move is pending, with no tile to ask about."""
        legal = bool(self.tiles) and self.game.judge(tuple(self.tiles.items())).legal
        return legal and not doubtful(self.game.board, self.pending.tiles, self.told)

    @property
    def joinable(self) -> bool:
        return bool(self.tiles) and self._extends_the_last(self.tiles)

    @property
    def divisible(self) -> bool:
        laying = self.last.laying if self.last and not self.tiles else self.pending
        return bool(laying.latest) and laying.latest < laying.tiles.keys()

    def apply(self, *events: Event) -> None:
        self.game = self.game.apply(*events)
        self.events += events

    def keep(self, tiles: Group, now: float) -> None:
        """The pending tiles that still lie there, as they are now read."""
        before = self.tiles
        self.pending = replace(self.pending, tiles=tiles) if tiles else Laying(at=self.pending.at)
        self.told = {cell: tile for cell, tile in self.told.items() if cell in tiles}
        if self.tiles != before:
            self.pending = replace(self.pending, at=now)

    def land(self, added: Group, side: float | None, now: float) -> None:
        self.note = None
        if self.pending.tiles and self._begins_a_turn(added, side, now):
            self.finish(settled=False)
        elif not self.pending.tiles and self._continues_the_last(added, side, now):
            self.reopen()
        if not self.pending.tiles:
            self.pending = self._fresh(side)
        side = side if self.pending.side is None else self.pending.side
        self.pending = replace(
            self.pending, tiles=self.pending.tiles | added, latest=frozenset(added), side=side, at=now
        )

    def finish(self, settled: bool = True, events: tuple[Event, ...] | None = None) -> None:
        """Makes the pending tiles a turn, by their likeliest reading unless `events` say otherwise."""
        laying, game = self.pending, self.game
        if not laying.tiles:
            return
        if game.unfilled:
            self.apply(*questions.filling(game, likeliest_legal(game.board, laying.tiles, self.told)))
        else:
            if laying.skipped:
                self.apply(no_tiles(game))
            events = accepted(self.game, laying.tiles, self.told) if events is None else events
            if laying.player is not None and events and isinstance(events[0], Place):
                events = (replace(events[0], player=laying.player), *events[1:])
            self.apply(*events)
        self._final = None
        if len(self.game.turns) == len(game.turns) + 1 + laying.skipped:
            self._seats.learn(self.game.turns[-1].player, laying.side)
            self._final = Final(laying, self.game.turns[-1].id, settled)
        self.evidence, self.pending, self.told = laying.evidence, Laying(at=laying.at), {}

    def forget_seats(self) -> None:
        self._seats = Seats(len(self.game.players))
        self.pending = replace(self.pending, side=None)
        if self._final:
            self._final = replace(self._final, laying=replace(self._final.laying, side=None))

    def settle(self, now: float) -> None:
        if self._final and now - self.pending.at >= self.quiet:
            self._final = replace(self._final, settled=True)

    def reopen(self) -> None:
        """Makes the last turn pending again, together with whatever is pending now."""
        if not (final := self.last):
            return
        turn, laying = self.game.turns[-1], final.laying
        self._seats.unlearn(turn.player, laying.side)
        self.told |= {
            cell: tile
            for cell, tile in turn.tiles
            if tile != laying.tiles[cell].tile or not laying.tiles[cell].sure
        }
        self.apply(Delete(len(self.game.turns) - 1))
        self.pending = replace(
            laying,
            tiles=laying.tiles | self.pending.tiles,
            latest=frozenset(self.pending.tiles) or laying.latest,
            at=max(laying.at, self.pending.at),
            skipped=False,
            evidence=self.pending.evidence or laying.evidence,
        )
        self._final = None

    def part(self) -> None:
        """Ends the turn before the tiles that landed last, or after them if they are all there is."""
        laying = self.pending
        earlier = {cell: seen for cell, seen in laying.tiles.items() if cell not in laying.latest}
        later = {cell: seen for cell, seen in laying.tiles.items() if cell in laying.latest and earlier}
        told = self.told
        self.pending = replace(laying, tiles=earlier or laying.tiles)
        self.finish()
        if later:
            self.pending, self.told = (
                Laying(later, laying.latest, at=laying.at, evidence=laying.evidence),
                told,
            )

    def _begins_a_turn(self, added: Group, side: float | None, now: float) -> bool:
        game, before, more = self.game, self.tiles, as_read(added, {})
        whose = self._seats.whose(side, self.player, self.pending.side)
        waited = now - self.pending.at >= self.quiet
        legal = game.judge(tuple(before.items())).legal
        if self._one_move(game, self.player, before | more):
            if legal and whose is Whose.ANOTHER and not waited:
                self.note = Message("Another arm laid this, so it is a new turn.")
            return legal and (whose is Whose.ANOTHER or (waited and whose is not Whose.SAME))
        follows = bool(splits({**game.board, **before}, more))
        if not legal:  # only further play settles a question or a foul
            return follows and (waited or whose is Whose.ANOTHER)
        return waited or whose is Whose.ANOTHER or (follows and whose is not Whose.SAME)

    def _continues_the_last(self, added: Group, side: float | None, now: float) -> bool:
        if not (final := self.last):
            return False
        player = self.game.turns[-1].player
        whose = self._seats.whose(side, player, final.laying.side)
        busy = not final.settled and now - final.laying.at < 2 * self.quiet
        if not (whose is Whose.SAME or (whose is Whose.UNKNOWN and busy)):
            return False
        if not self._extends_the_last(as_read(added, {})):
            return False
        if final.settled:
            name = self.game.players[player]
            self.note = Message("The same arm came back, so it is still %(name)s's turn.", name=name)
        return True

    def _extends_the_last(self, tiles: Board) -> bool:
        if not self.last:
            return False
        turn = self.game.turns[-1]
        before = self.game.before_turn(len(self.game.turns) - 1)
        return self._one_move(before, turn.player, {**dict(turn.tiles), **tiles})

    def _fresh(self, side: float | None) -> Laying:
        owner, final = self._seats.owner(side), self.last
        if final and final.laying.skipped and owner is not None and owner == self.game.turns[-1].player:
            # The arm that seemed to skip a player lays again: it was laying that player's tiles for them.
            index = len(self.game.turns) - 2
            if not self.game.turns[index].tiles:
                self._seats.distrust(owner)
                self.apply(Delete(index))
                self.note = Message(
                    "%(name)s did not sit out after all.", name=self.game.players[self.game.turns[-1].player]
                )
                self._final = None
                return Laying()
        skipped = (
            owner == (self.game.next + 1) % len(self.game.players)
            and not self.game.over
            and not self.game.unfilled
        )
        if skipped:
            self.note = Message(
                "%(name)s seems to have laid nothing this round.", name=self.game.players[self.game.next]
            )
        return Laying(skipped=skipped)

    @staticmethod
    def _one_move(game: Game, player: int, tiles: Board) -> bool:
        held = game.hands[player] if game.hands else HAND_SIZE
        return len(tiles) <= held and game.judge(tuple(tiles.items())).legal


def no_tiles(game: Game) -> Play:
    """The turn of a player who lays nothing."""
    if game.variant.rolls:
        return Reroll()
    return Pass() if game.bag == 0 else Trade(None)
