"""A camera's errors are mended in one step, and no other turn moves."""

import random
from contextlib import suppress

import pytest

from scorer import End, Place, Points, Refusal, Trade, Undo
from scorer.formats.notation import tile
from scorer.game.corrections import (
    AFTER,
    BEFORE,
    MixUp,
    exchange_turns,
    give_turn,
    merge_turn,
    move_tiles,
    split_turn,
)
from scorer.game.events import Adopt, Join, Leave, Order
from tests.scorer.playing import new, whole_game


def told(players, turns):
    """A word is a turn: a player's initial, then their tiles' places in one red row, or none to trade."""
    game = new(players)
    for initial, *places in turns.split():
        seat = None if "ABC".index(initial) == game.next else "ABC".index(initial)
        tiles = [((int(x), 0), tile(f"r{x}")) for x in places]
        game = game.apply(Place(tiles, seat) if tiles else Trade(None, seat))
    return game


def telling(game):
    return " ".join(
        game.players[turn.player][0] + "".join(sorted(str(x) for (x, _), _ in turn.tiles))
        for turn in game.turns
    )


def cells(*places):
    return [(x, 0) for x in places]


MENDS = {
    "the wrong player": (3, "A1 B2 C3 A4", give_turn, (1, 2), "A1 C2 C3 A4"),
    "the wrong player, between two invented trades": (2, "A1 B A2 B A3", give_turn, (2, 1), "A1 B2 A3"),
    "a trade further away stays": (2, "A1 B A2 B3 A4", give_turn, (4, 1), "A1 B A2 B3 B4"),
    "a trade that still lies between stays": (3, "A1 B C A2 B3", give_turn, (3, 2), "A1 B C2 B3"),
    "a trade is given away": (3, "A1 B A2", give_turn, (1, 2), "A1 C A2"),
    "an invented trade at the start": (2, "A B1 B2", give_turn, (1, 0), "A1 B2"),
    "two turns put down to each other": (
        2,
        "A1 B A2 B3 A B4",
        exchange_turns,
        (2, 3, MixUp.PLAYERS),
        "A1 B2 A3 B4",
    ),
    "the same, among three": (3, "A1 B C2 A B3 C A4", exchange_turns, (4, 2, MixUp.PLAYERS), "A1 B2 C3 A4"),
    "the same, in the opening": (2, "A B1 A2 B A3", exchange_turns, (1, 2, MixUp.PLAYERS), "A1 B2 A3"),
    "a turn and a trade": (2, "A1 B A2", exchange_turns, (1, 2, MixUp.PLAYERS), "A1 B2 A"),
    "the wrong order": (2, "A2 B A1 B3 A B4", exchange_turns, (2, 3, MixUp.ORDER), "A2 B3 A1 B4"),
    "the wrong order, and so the wrong players": (
        2,
        "A3 B2 A45",
        exchange_turns,
        (1, 2, MixUp.BOTH),
        "A3 B45 A2",
    ),
    "two turns that were one": (2, "A1 B2 B3 A4", merge_turn, (1,), "A12 B3 A4"),
    "one turn around invented trades": (3, "A1 B C A2 B3", merge_turn, (3,), "A12 B3"),
    "the last turn, around an invented trade": (2, "A1 B A2", merge_turn, (2,), "A12"),
    "invented trades after the two": (3, "A1 B2 C A B3 C4", merge_turn, (1,), "A12 B3 C4"),
    "a real trade after the two": (3, "A1 B C A2 B C3", merge_turn, (3,), "A12 B C3"),
    "one turn that was two": (2, "A123 A4 B5", split_turn, (0, cells(3), 1), "A12 B3 A4 B5"),
    "two turns, and an invented trade": (2, "A123 B A4", split_turn, (0, cells(2, 3), 1), "A1 B23 A4"),
    "a tile of the turn before": (2, "A1 B23 A4", move_tiles, (1, cells(2), BEFORE), "A12 B3 A4"),
    "a tile of the turn after": (3, "A12 B C3", move_tiles, (0, cells(2), AFTER), "A1 B C23"),
    "all tiles to the turn after": (2, "A1 B2 A B3", move_tiles, (1, cells(2), AFTER), "A1 B23"),
}


@pytest.mark.parametrize(("players", "turns", "mend", "given", "mended"), MENDS.values(), ids=MENDS)
def test_mends(players, turns, mend, given, mended):
    game, truth = told(players, turns), told(players, mended)
    after = game.apply(mend(game, *given))
    assert (telling(after), after.totals, after.next) == (mended, truth.totals, truth.next)
    assert after.apply(Undo()) == game


REFUSED = {
    "nothing before it": ("A1 B2", merge_turn, (0,), "no turn with tiles"),
    "no tile chosen": ("A12", split_turn, (0, [], 1), "at least one of"),
    "every tile chosen": ("A12", split_turn, (0, cells(1, 2), 1), "Leave at least one"),
    "a gap is left": ("A123", split_turn, (0, cells(2), 1), "gap|empty"),
    "turns that are no neighbours": ("A1 B2 A3 B4", exchange_turns, (0, 3, MixUp.ORDER), "neighbouring"),
    "a turn before the one that it builds on": ("A1 B2 A3", exchange_turns, (1, 2, MixUp.ORDER), "touch"),
    "no such turn": ("A1", give_turn, (1, 1), "no such turn"),
    "no such player": ("A1", give_turn, (0, 2), "no such player"),
}


@pytest.mark.parametrize(("turns", "mend", "given", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusals(turns, mend, given, cause):
    with pytest.raises(Refusal, match=cause):
        mend(told(2, turns), *given)


def test_tiles_are_not_moved_across_typed_points_or_adopted_totals():
    game = told(2, "A1")
    for between in (Points(0), Adopt(game.board, (5, 5))):
        later = game.apply(between, Place([((2, 0), tile("r2"))]))
        with pytest.raises(Refusal, match="no turn with tiles"):
            merge_turn(later, len(later.turns) - 1)


def test_typed_turns_exchange_their_points_and_play_goes_on_in_order():
    game = new(3).apply(Points(4), Points(5), Points(12, qwirkles=1))
    after = game.apply(exchange_turns(game, 2, 1, MixUp.PLAYERS))
    assert [(turn.player, turn.points, turn.qwirkles) for turn in after.turns] == [
        (0, 4, 0),
        (1, 12, 1),
        (2, 5, 0),
    ]
    assert (after.next, after.apply(Undo())) == (0, game)


def test_the_6_for_going_out_follows_the_last_turn():
    game = told(2, "A1 B2").apply(End(1))
    assert game.apply(merge_turn(game, 1)).totals == (8, 0)


@pytest.mark.parametrize("seed", range(6))
def test_no_mend_moves_another_turn_or_changes_the_board(seed):
    chance, turns = random.Random(seed), whole_game(0, 3)
    game = new(3).apply(
        *turns[:3], Join("Di", 0, 9), *turns[3:6], Order((3, 0, 2, 1)), Leave(2), *turns[6:10]
    )
    done = 0
    for _ in range(25):
        index, seat = chance.randrange(len(game.turns)), chance.randrange(4)
        turn = game.turns[index]
        some = [cell for cell, _ in turn.tiles if chance.random() < 0.5]
        mend, *given = chance.choice(
            [(give_turn, seat), (merge_turn,), (split_turn, some, seat), (move_tiles, some, AFTER)]
        )
        with suppress(Refusal):
            before, game = game, game.apply(mend(game, index, *given))
            owners = {cell: one.player for one in before.turns if one is not turn for cell, _ in one.tiles}
            assert owners.items() <= {cell: one.player for one in game.turns for cell, _ in one.tiles}.items()
            assert (game.board, game.bag) == (before.board, before.bag)
            done += 1
    assert done > 3
