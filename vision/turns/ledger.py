"""What lies on the table, how it got there, and which entries of the pad are the engine's to retell."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from scorer.game.events import Adopt, Entry, Place, Points
from scorer.game.game import Game
from scorer.rules.referee import judge_in_play
from scorer.tiles import HAND_SIZE, Board, Cell, Tile
from vision.turns.changes import SURE, Arm, Linked, Seen
from vision.turns.doubts import doubtful, likeliest_legal, overrules

RECENT = 2  # turns whose tiles a player may still be moving about


class Aside(Enum):
    """Why a tile that is seen counts for nothing."""

    HELD = auto()  # a person took it off the end of the pad; it counts again if play goes on over it
    STRUCK = auto()  # a person took it out of the middle of the pad, or it came as the table was cleared
    DENIED = auto()  # the table says that it is no tile


@dataclass(frozen=True, slots=True)
class Landing:
    """One tile that was seen to arrive."""

    seen: Seen
    tile: Tile  # what the stories take it for
    batch: int  # the same for tiles that came to light together
    since: float
    at: float
    arm: Arm | None = None
    tempo: float = 1  # how much slower than usual the table had said that it plays
    tried_at: float | None = None  # when its player first laid a tile, that was then lifted
    photo: bool = False
    resumes: bool = False  # it lies where the photo before could not see
    overtaken: bool = False  # a person entered a turn while its photo was in question
    named: bool = False  # a person said which tile it is
    player: int | None = None  # a person said who laid it
    opener: int | None = None  # a person said who is next, before it came
    aside: Aside | None = None
    behind: int = 0  # the highest id on the pad when it was written there

    @property
    def unsure(self) -> bool:
        return self.seen.confidence < SURE and not self.named


@dataclass(frozen=True)
class Ledger:
    game: Game  # as the engine last saw or left it
    landings: Mapping[Cell, Landing] = field(default_factory=dict)  # the oldest first
    own: frozenset[int] = frozenset()  # entries that the engine wrote; all others are pinned
    typed: frozenset[int] = frozenset()  # pinned entries of points, whose tiles the engine supplies
    unanswered: int | None = None  # the entry by which the engine joined the game, until its totals are given
    gone: frozenset[Cell] = frozenset()  # on the pad, but no longer on the table
    kept: frozenset[Cell] = frozenset()  # those of them that stay on the pad for good
    tried: tuple[Landing, ...] = ()  # lifted since the last tile landed
    links: tuple[Linked, ...] = ()
    chosen: int | None = None  # who is next, as the table has said
    batches: int = 0

    @cached_property
    def written(self) -> dict[Cell, int]:
        """For each tile that the engine put on the pad, the position of its entry in the record."""
        return {
            cell: position
            for position, entry in enumerate(self.game.record)
            if entry.id in self.own or entry.id in self.typed
            for cell in tiles_of(entry)
        }

    @cached_property
    def pinned(self) -> frozenset[Cell]:
        entries = (entry for entry in self.game.record if entry.id not in self.own | self.typed)
        return frozenset(cell for entry in entries for cell in tiles_of(entry))

    @cached_property
    def pending(self) -> dict[Cell, Landing]:
        """The tiles that count, and are not yet on the pad."""
        return {
            cell: one
            for cell, one in self.landings.items()
            if not one.aside and cell not in self.written and cell not in self.pinned
        }

    @cached_property
    def recent(self) -> frozenset[Cell]:
        turns = [turn for turn in self.game.turns if turn.tiles][-RECENT:]
        return frozenset(cell for turn in turns for cell, _ in turn.tiles)

    @property
    def missing(self) -> frozenset[Cell]:
        return self.gone - self.kept

    @property
    def disturbed(self) -> bool:
        """Whether more has left than a change of mind explains: the board is knocked, or being cleared."""
        missing = self.missing
        return len(missing - self.recent) > 1 or len(missing) > HAND_SIZE or bool(missing and self.game.over)

    @cached_property
    def doubts(self) -> list[Seen]:
        """The pending tiles to ask about."""
        unsure = [one.seen for one in self.pending.values() if one.unsure]
        return doubtful({**self.game.board, **self.as_read(self.pending)}, unsure) if unsure else []

    def as_read(self, cells: Iterable[Cell]) -> dict[Cell, Tile]:
        """What these tiles look like, before the rules have had a say."""
        ones = ((cell, self.landings[cell]) for cell in sorted(cells))
        return {
            cell: one.seen.tile if one.unsure and cell in self.pending else one.tile for cell, one in ones
        }

    def aside(self, *why: Aside) -> list[Cell]:
        return [cell for cell, one in self.landings.items() if one.aside in why]

    def changing(self, cells: Iterable[Cell], **changes: object) -> "Ledger":
        changed = {cell: replace(self.landings[cell], **changes) for cell in cells}  # type: ignore[arg-type]
        return replace(self, landings={**self.landings, **changed}) if changed else self

    def landed(self, tiles: Sequence[Seen], like: Landing) -> "Ledger":
        """With these tiles on the table. `like` says when and how they came."""
        ledger, new = self, []
        for seen in tiles:
            old = ledger.landings.get(seen.cell)
            if seen.cell in ledger.gone and ledger._is_back(seen):
                ledger = replace(ledger, gone=ledger.gone - {seen.cell}, kept=ledger.kept - {seen.cell})
            elif seen.cell not in ledger.gone and (old or seen.cell in ledger.game.board):
                ledger = ledger.reread([seen])
            else:
                new.append(seen)
        if not new:
            return ledger
        if ledger._last_tiles_move(new):
            ledger = replace(ledger.without(sorted(ledger.missing)), gone=ledger.kept)
        cleared = ledger.disturbed and (ledger.game.over or 2 * len(ledger.missing) > len(ledger.game.board))
        if not cleared:
            ledger = ledger.played_on()
        like = ledger._in_place_of_a_tried_one(new, like)
        like = replace(
            like, batch=ledger.batches, opener=ledger.chosen, aside=Aside.STRUCK if cleared else None
        )
        ones = {seen.cell: replace(like, seen=seen, tile=seen.tile) for seen in new}
        others = {cell: one for cell, one in ledger.landings.items() if cell not in ones}
        # A tile that stays on the pad though another has taken its place is no longer the engine's to move.
        ousted = {
            ledger.game.record[ledger.written[cell]].id
            for cell in ones
            if cell in ledger.written and cell in ledger.landings
        }
        return replace(
            ledger,
            landings=others | ones,
            own=ledger.own - ousted,
            typed=ledger.typed - ousted,
            tried=(),
            chosen=None,
            batches=ledger.batches + 1,
        )

    def reread(self, tiles: Sequence[Seen]) -> "Ledger":
        ledger = self
        for seen in tiles:
            if (old := self.landings.get(seen.cell)) and old.unsure and seen.cell not in self.pinned:
                sure = seen.cell not in self.written or overrules(self.game.board, seen)
                ledger = ledger.changing([seen.cell], seen=seen, tile=seen.tile if sure else old.tile)
        return ledger

    def lifted(self, cells: Iterable[Cell]) -> "Ledger":
        """A tile on the pad stays there for now: it may come back, or the game may be over."""
        left = frozenset(cells)
        on_the_pad = left & self.game.board.keys()
        unscored = [
            cell
            for cell in self.landings
            if cell in left and (cell not in self.written or cell in self.pinned)
        ]
        return replace(self.without(unscored), gone=self.gone | on_the_pad)

    def without(self, cells: Iterable[Cell]) -> "Ledger":
        """As if these tiles had never been laid. Whatever the table said of them goes with them."""
        left = {cell: self.landings[cell] for cell in cells if cell in self.landings}
        if not left:
            return self
        said = [seat for one in left.values() for seat in (one.player, one.opener) if seat is not None]
        ledger = replace(
            self,
            landings={cell: one for cell, one in self.landings.items() if cell not in left},
            links=tuple(link for link in self.links if left.keys().isdisjoint((link.cell, link.other))),
            tried=(*self.tried, *left.values()),
        )
        if said and not left.keys().isdisjoint(self.pending):
            rest = list(ledger.pending)[-1:]
            return ledger.changing(rest, player=said[0]) if rest else replace(ledger, chosen=said[0])
        return ledger

    def taken_back(self) -> "Ledger":
        """Without the engine's own recent tiles that have left the table."""
        cells = frozenset() if self.disturbed else self.missing & self.recent & self.written.keys()
        return replace(self.without(sorted(cells)), gone=self.gone - cells) if cells else self

    def played_on(self) -> "Ledger":
        """Further play settles what had left the table, and what had only left the pad."""
        ledger = self.taken_back()
        asked = frozenset() if ledger.disturbed else ledger.recent
        ledger = replace(ledger, kept=ledger.kept | (ledger.gone - asked))
        return ledger.changing(ledger.aside(Aside.HELD), aside=None)

    def put_right(self) -> "Ledger":
        """After a photo of a mended move: what stayed and what came are one turn, if they can be."""
        pending = self.pending
        if not pending or not judge_in_play(self.game.board, list(self.as_read(pending).items())).legal:
            return self
        return self.changing(pending, batch=max(one.batch for one in pending.values()))

    def weighed(self) -> "Ledger":
        """With each pending tile that is unsure taken for what it would be scored as."""
        unsure = [cell for cell, one in self.pending.items() if one.unsure]
        if not unsure:
            return self
        read, ledger = self.as_read(self.pending), self
        read |= likeliest_legal({**self.game.board, **read}, self.doubts)
        for cell in unsure:
            ledger = ledger.changing([cell], tile=read[cell])
        return ledger

    def _last_tiles_move(self, tiles: Sequence[Seen]) -> bool:
        """Whether the player who went out has found a better place. That is no clearing of the table."""
        game = self.game
        if not game.over or game.record[-1].id not in self.own:
            return False
        last = tiles_of(game.record[-1])
        moved = {last[cell] for cell in self.missing & last.keys()}
        return self.missing <= last.keys() and all(seen.tile in moved for seen in tiles)

    def _is_back(self, seen: Seen) -> bool:
        was = self.game.board.get(seen.cell)
        old = self.landings.get(seen.cell)
        return seen.tile == was or bool(old and seen.cell in self.written and seen.tile == old.seen.tile)

    def _in_place_of_a_tried_one(self, tiles: Sequence[Seen], like: Landing) -> Landing:
        """A player who has tried a tile began then, so the pause before their turn ended then."""
        latest = max((one.at for one in self.landings.values()), default=0)
        tries = [one for one in self.tried if one.at >= latest and not one.photo and not one.aside]
        if like.photo or not tries:
            return like
        arm = next((one.arm for one in tries if one.tile in (seen.tile for seen in tiles)), None)
        return replace(like, arm=like.arm or arm, tried_at=min(one.at for one in tries))


def tiles_of(entry: Entry) -> Board:
    match event := entry.event:
        case Place() | Points():
            return dict(event.tiles or ())
        case Adopt(board):
            return board
    return {}
