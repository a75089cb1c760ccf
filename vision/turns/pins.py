"""Finds what people have written on the pad since the engine last saw it, and pins it."""

from dataclasses import replace

from scorer.game.events import Adopt, Entry, Place, Play, Points
from scorer.game.game import Game
from vision.turns.ledger import Aside, Ledger, tiles_of


def pinning(ledger: Ledger, game: Game) -> Ledger:
    """The ledger for the game as it now stands, however people have changed it."""
    before = {entry.id: entry for entry in ledger.game.record}
    new = [entry for entry in game.record if entry.id not in before]
    joined = ledger.unanswered if before.get(ledger.unanswered or 0) in game.record else None
    moved_on = len(game.turns) != len(ledger.game.turns) or any(isinstance(one.event, Adopt) for one in new)
    after = replace(
        ledger,
        game=game,
        own=_still_own(ledger, game),
        typed=frozenset(
            entry.id for entry in game.record if _awaits_tiles(entry, before.get(entry.id), ledger)
        ),
        unanswered=joined,
        chosen=None if moved_on else ledger.chosen,
    )
    after = _off_the_pad(ledger, _on_the_pad(ledger, after))
    if any(entry.id in after.typed for entry in new):  # it may be the very turn that was taken off
        after = after.changing(after.aside(Aside.HELD, Aside.STRUCK), aside=None)
    if any(isinstance(entry.event, Play) for entry in new):  # who was said to be next has played
        asked = [cell for cell, one in after.pending.items() if one.photo]
        after = after.changing(asked, opener=None, overtaken=any(entry.id in after.typed for entry in new))
    opened = not ledger.game.board and any(isinstance(entry.event, Place) for entry in new)
    if opened and not game.board.keys() <= ledger.landings.keys():
        # An opening laid by hand has an origin of its own: what was seen must be found on it afresh.
        after = replace(after, landings={}, links=())
    return after


def _still_own(ledger: Ledger, game: Game) -> frozenset[int]:
    """The engine's entries that people have left with their cells and their players."""
    before = {entry.id: entry for entry in ledger.game.record}
    players, now = ({turn.id: turn.player for turn in one.turns} for one in (ledger.game, game))
    own, amended = [], False
    for entry in game.record:
        old = before.get(entry.id)
        # Saying who was next in a joined game moves all later turns, and vouches for none of them.
        amended |= isinstance(entry.event, Adopt) and entry != old
        same_player = amended or players.get(entry.id) == now.get(entry.id)
        if old and entry.id in ledger.own and same_player and _alike(old, entry):
            own.append(entry)
        elif isinstance(entry.event, Play):
            while own and not tiles_of(own[-1]):  # the trades before a pinned turn explain whose it is
                own.pop()
    while own and not tiles_of(own[-1]):
        own.pop()
    return frozenset(entry.id for entry in own)


def _alike(old: Entry, new: Entry) -> bool:
    """Whether at most the name of a tile was corrected."""
    if isinstance(old.event, Place) and isinstance(new.event, Place):
        return (
            tiles_of(old).keys() == tiles_of(new).keys()
            and replace(new.event, tiles=old.event.tiles) == old.event
        )
    return old == new


def _awaits_tiles(entry: Entry, old: Entry | None, ledger: Ledger) -> bool:
    if not isinstance(entry.event, Points) or not entry.event.points:
        return False
    supplied = (
        bool(old) and entry.id in ledger.typed and tiles_of(old or entry).keys() == tiles_of(entry).keys()
    )
    return entry.event.tiles is None or supplied


def _on_the_pad(before: Ledger, ledger: Ledger) -> Ledger:
    """A tile that a person entered or corrected is what they say it is."""
    board, old = ledger.game.board, before.game.board
    for cell in [cell for cell, tile in board.items() if old.get(cell) != tile and cell in ledger.landings]:
        ledger = ledger.changing([cell], tile=board[cell], named=True, aside=None)
    restored = {one.seen.cell for one in ledger.tried} & (board.keys() - old.keys() - ledger.landings.keys())
    gone, kept = (frozenset(cell for cell in cells if cell in board) for cells in (ledger.gone, ledger.kept))
    return replace(ledger, gone=gone | restored, kept=kept | restored)


def _off_the_pad(before: Ledger, ledger: Ledger) -> Ledger:
    """Tiles that a person took off the pad are not put straight back, though they still lie there."""
    old, board = before.game, ledger.game.board
    position = {cell: at for at, entry in enumerate(old.record) for cell in tiles_of(entry)}
    last = max((position[cell] for cell in board if cell in position), default=-1)
    for cell in [cell for cell in old.board if cell in position and cell not in board]:
        if cell in before.gone:  # if one is still seen there, that is another tile
            ledger = ledger.without([cell]) if cell in before.written else ledger
        elif cell in ledger.landings and old.record[position[cell]].id not in ledger.typed:
            ledger = ledger.changing([cell], aside=Aside.HELD if position[cell] >= last else Aside.STRUCK)
    return ledger
