"""The strategy: what it chooses, and that its reason is true."""

import random
from dataclasses import replace

import pytest

from scorer import CLASSIC, CUBES
from scorer.coach import PlayerView, Rolling, advise, best_moves, lines_of_five
from scorer.coach.deals import Dealer, Hand
from scorer.coach.forecast import Forecast
from scorer.coach.tips import TIPS
from scorer.coach.weights import Feature
from scorer.formats.notation import position, tile
from scorer.rules.bits import TILE
from scorer.rules.board_index import BoardIndex
from scorer.rules.moves import legal_moves
from scorer.rules.referee import board_faults, judge, judge_in_play
from scorer.tiles import ALL_TILES, groups
from tests.scorer import naive
from tests.scorer.playing import new, whole_game


def hand(words):
    return tuple(map(tile, words.split()))


def view(drawing, words, variant=CLASSIC, **known):
    return PlayerView(position(drawing)[0], hand(words), variant, **known)


def laid(hint):
    return {one for _, one in hint.tiles}


def test_a_safe_move_beats_an_equal_one_that_gives_a_qwirkle_away():
    seen = view("g3 / b3 / o3 / p3", "y3 p1 p2 p5 r6 o4")
    greedy, best = best_moves(seen.board, seen.hand, CLASSIC)[0], advise(seen).hints[0]
    assert (greedy.points, greedy.opens) == (5, (tile("r3"),))
    assert (best.points, best.opens, laid(best)) == (5, (), set(hand("p1 p2 p5")))


def test_a_qwirkle_is_taken():
    advice = advise(view("r1 r2 r3 r4 r5", "r6 b1 b2 g3 y4 o5"))
    assert (advice.hints[0].points >= 12, advice.swap) == (True, None)


def test_a_qwirkle_never_waits_since_even_a_last_copys_line_can_be_blocked():
    chance, last_copies = random.Random(0), 0
    for game in (stage for seed in range(3) for stage in new().apply(*whole_game(seed)[:36]).stages()):
        for line in [line for line in lines_of_five(game.board, CLASSIC) if line.open][-1:]:
            others = chance.sample([one for one in ALL_TILES if one != line.needs], 5)
            advice = advise(PlayerView(game.board, [line.needs, *others], CLASSIC), 1)
            assert advice.swap is None and judge(game.board, advice.hints[0].tiles).qwirkles
            assert str(advice.reason).startswith("It makes")
            last_copies += line.unseen == 1
    assert last_copies


def test_the_reason_names_the_tile_that_is_kept():
    advice = advise(view("b1 b2 b3 b4", "b5 g3 g4 o6 p6 r5"))
    assert laid(advice.hints[0]) == set(hand("g3 g4"))
    assert str(advice.reason) == "It keeps a tile that a line of 4 needs for a Qwirkle: blue 4-point star."


@pytest.mark.parametrize(("feature", "weight"), [(Feature.FOUR_KEPT_1, -20), (Feature.TWINS, 20)])
def test_weights_of_the_other_sign_change_the_move_and_still_give_a_reason(feature, weight):
    seen = view("b1 b2 b3 b4 / g1 . . o4", "b5 g2 g2 g3 g6 r6")
    advice = advise(seen, 1, dict.fromkeys(Feature, 0) | {feature: weight})
    assert advice.hints[0].points < best_moves(seen.board, seen.hand, CLASSIC)[0].points
    assert str(advice.reason) == "All in all, it should leave you better off."


def test_the_opening_is_the_largest_group():
    advice = advise(view("", "r1 r2 r3 r4 r5 b1"))
    assert ({len(hint.tiles) for hint in advice.hints}, advice.swap) == ({5}, None)


@pytest.mark.parametrize(("bag", "give"), [(None, "g5 g5 p1"), (3, "g5 g5 p1"), (2, None), (0, None)])
def test_a_poor_hand_is_traded_if_the_bag_allows(bag, give):
    advice = advise(view("y1 y2", "g3 g4 g5 g5 g5 p1", bag=bag))
    assert (advice.swap and advice.swap.give) == (give and hand(give))
    assert advice.hints[0].points == 2


@pytest.mark.parametrize(("bag", "count"), [(40, 3), (1, 1), (0, 0)])
def test_a_stuck_hand_trades_what_the_bag_allows(bag, count):
    advice = advise(view("r1", "b2 b3 b3 b4 g5 y6", bag=bag))
    assert (advice.hints, len(advice.swap.give)) == ((), count)


def test_a_hand_entered_in_part_is_not_traded():
    assert advise(view("y1 y2", "g5 g5 p1")).swap is None


def test_a_fault_that_stands_does_not_count_again_in_play():
    seen = view("r1 r2 r1 r3", "r4")
    best = advise(replace(seen, in_play=True, bag=0)).hints[0]
    assert best.points == judge_in_play(seen.board, best.tiles).points == 5
    assert all(judge(seen.board, hint.tiles).legal for hint in advise(seen, None).hints)


def last_tiles(seed):
    """A two-player game at the first turn with an empty bag, and both hands, the mover's first."""
    game, box = new(), naive.Box(2, False, seed)
    for turn in whole_game(seed):
        if not box.bag:
            break
        if move := getattr(turn, "tiles", None):
            box.lay(game.next, move)
        else:
            box.change_one(game.next)
        game = game.apply(turn)
    return game.board, box.hands[game.next], box.hands[1 - game.next]


def lead_at_the_end(board, hands, coached):
    """What the mover gains on a player who takes the most points."""
    board, hands, lead, seat, passes = dict(board), [list(one) for one in hands], 0, 0, 0
    while all(hands) and passes < 2:
        if coached and seat == 0:
            hints = advise(PlayerView(board, hands[0], CLASSIC), 1).hints
        else:
            hints = best_moves(board, hands[seat], CLASSIC, 1, bag=0)
        passes = 0 if hints else passes + 1
        for hint in hints:
            board.update(hint.tiles)
            for one in laid(hint):
                hands[seat].remove(one)
            lead += (hint.points + 6 * hint.goes_out) * (-1 if seat else 1)
        seat = 1 - seat
    return lead


def test_the_last_tiles_are_counted_and_played_better_than_by_points():
    gains = []
    for board, mine, theirs in map(last_tiles, range(3)):
        assert sorted(PlayerView(board, mine, CLASSIC).hidden()) == sorted(theirs)
        gains.append(
            lead_at_the_end(board, (mine, theirs), True) - lead_at_the_end(board, (mine, theirs), False)
        )
    assert min(gains) >= 0 < max(gains)


def test_a_free_roll_keeps_what_scores_and_rolls_for_the_qwirkle():
    seen = view("r1 r2 r3 r4", "r5 r5 b6 g6 o6 y6", CUBES)
    advice = advise(seen)
    assert tile("r5") in advice.swap.keep and tile("r5") in advice.swap.give
    assert "more than the 5" in str(advice.reason)
    assert advise(replace(seen, rolling=Rolling.DONE)).swap is None


def test_a_roll_that_ends_the_turn_must_be_worth_the_turn():
    assert advise(view("r1 r2 r3", "r4 b4 g4 y1 o2 p3", CUBES, rolling=Rolling.ENDS_TURN)).swap is None
    assert advise(view("r1", "b2 b3 b4 g5 y6 y6", CUBES, rolling=Rolling.ENDS_TURN)).swap.give


def test_stuck_cubes_pass_once_they_are_rolled():
    advice = advise(view("r1", "b2 b3 g5", CUBES, rolling=Rolling.DONE))
    assert (advice.hints, advice.swap.give, str(advice.swap.advice)) == ((), (), "Nothing fits: pass.")


def test_opening_cubes_are_rolled_until_two_go_together():
    assert len(advise(view("", "r1 o2 y3 g4 b5 p6", CUBES)).swap.give) == 6
    assert advise(view("", "r1 r2 y3 g4 b5 p6", CUBES)).swap is None


@pytest.mark.parametrize(("theirs", "risked"), [("r6 o2 y2 g2 b1 p1", False), ("o6 o2 y2 g2 b1 p1", True)])
def test_an_open_hand_tells_whether_a_line_of_five_is_safe(theirs, risked):
    seen = view("r1 r2 r3 r4", "r5 o5 y5 g3 g4 p6", CUBES, others=[hand(theirs)], rolling=Rolling.DONE)
    assert bool(advise(seen).hints[0].opens) == risked


def test_the_advice_depends_on_the_position_alone():
    board = new().apply(*whole_game(1)[:12]).board
    seen = PlayerView(board, hand("r1 r2 b3 g3 y5 y5"), CLASSIC)
    shuffled = PlayerView(dict(reversed(board.items())), seen.hand[::-1], CLASSIC, bag=96 - len(board))
    assert advise(seen) == advise(shuffled)


@pytest.mark.parametrize("cubes", [False, True])
def test_the_forecast_is_the_mean_of_each_deals_best_move(cubes):
    board = new().apply(*whole_game(2)[:9]).board
    seen = PlayerView(board, hand("r1 r2 b3 g3 y5 o6"), CUBES if cubes else CLASSIC)
    dealer, move = Dealer(seen.hidden(), cubes), next(legal_moves(board, seen.hand))[0]
    unknown = Hand(seen.hand[:2], 2, seen.hand[2:4]) if cubes else Hand(seen.hand[:2], 4)
    holders, forecast = (
        dealer.holders([unknown]),
        Forecast(BoardIndex.of(board), dealer, [Hand(drawn=6), unknown]),
    )
    deals = ([TILE[bit] for bit, held in holders.items() if held >> n & 1] for n in range(dealer.count))
    points = [next(legal_moves({**board, **dict(move)}, deal), ((), 0))[1] for deal in deals]
    assert forecast.points(forecast.after(move), unknown) == sum(points) / len(points)


@pytest.mark.parametrize("seed", range(40))
def test_any_position_gets_legal_advice_and_a_true_reason(seed):
    chance = random.Random(seed)
    board, variant = (
        new().apply(*whole_game(1)[: chance.randrange(12)]).board,
        chance.choice([CLASSIC, CUBES]),
    )
    held, players = chance.choices(ALL_TILES, k=chance.choice([1, 3, 6, 6, 6])), chance.choice([2, 2, 3])
    others = [chance.choices(ALL_TILES, k=6)] * (variant.rolls and chance.randrange(players))
    bag, rolling = chance.choice([None, None, 0, 1, 30]), chance.choice(list(Rolling))
    advice = advise(PlayerView(board, held, variant, bag, players, others, rolling), 3)
    most = best_moves(board, held, variant, 1)
    assert bool(advice.hints) == bool(most) and (advice.hints or advice.swap)
    assert all(judge(board, hint.tiles).points == hint.points > 0 for hint in advice.hints)
    if advice.swap:
        assert sorted(advice.swap.give + advice.swap.keep) == sorted(held)
        assert variant.rolls or bag is None or len(advice.swap.give) <= bag
    else:
        best, reason = advice.hints[0], str(advice.reason)
        assert "No move scores more" not in reason or best.points == most[0].points
        assert ("It goes out" in reason) == best.goes_out
        assert not ("no new line" in reason or "Play safe" in reason) or not best.opens
        assert "Play safe" not in reason or best.points < most[0].points
        assert "blocks" not in reason or best.blocks


REASONS = [
    "It scores in two directions, and no move scores more.",
    "Play safe: you could score 8, but that leaves the others a line of five to finish.",
    "No move scores more, and nobody else can hold what its line of five lacks: red 8-point star.",
    "No move scores more, and it blocks a line of five that waits for one tile: yellow 8-point star.",
    "A better hand is worth more than the 2 that a move could score.",
    "It goes out, for 6 more, and ends the game.",
]
POINTS = [(6, 4), (6, 8), (5, 0), (6, 6), (0, 2), (4, 5)]  # of the move, and of the tempting one


@pytest.mark.parametrize(
    ("tip", "reason", "points"),
    list(zip(TIPS, REASONS, POINTS, strict=True)),
    ids=[str(t.title) for t in TIPS],
)
def test_the_strategy_follows_each_tip(tip, reason, points):
    assert (board_faults(tip.board), len(list(groups(tip.board)))) == ((), 1)
    assert (judge(tip.board, tip.move).points, judge(tip.board, tip.tempting).points) == points
    assert {one for _, one in tip.tempting} <= set(tip.hand)
    advice = advise(PlayerView(tip.board, tip.hand, CLASSIC, tip.bag))
    assert (advice.swap.give if advice.swap else advice.hints[0].tiles) == (tip.give or tip.move)
    assert str(advice.reason) == reason
