"""One step of a game: what may be entered next, and the table after it.

`advance` never refuses, because an edit to an old turn must not drop the later ones. It marks a turn
that `objection` would have refused as a misfit.
"""

from dataclasses import replace
from typing import TypeVar

from scorer.game.events import (
    Adopt,
    Agree,
    End,
    Entry,
    Pass,
    Place,
    Play,
    Points,
    Rename,
    Reroll,
    Resume,
    Ruling,
    Seating,
    SetBag,
    Trade,
)
from scorer.game.house_rules import check
from scorer.game.pairs import check_pairs
from scorer.game.seating import NoSuchPlayer, reseat, seat_objection, seating_objection
from scorer.game.table import Ending, GameOver, HandTooSmall, IllegalMove, Table, Turn
from scorer.messages import Message, Refusal
from scorer.names import player_names
from scorer.rules.referee import (
    GOING_OUT_BONUS,
    MOST_POINTS,
    QWIRKLE_POINTS,
    Reason,
    Verdict,
    judge,
    possible_points,
)
from scorer.rules.supply import is_blocked
from scorer.tiles import HAND_SIZE

T = TypeVar("T", bound=Table)


def objection(table: Table, event: Play | Ruling) -> Refusal | None:
    """Why this cannot be entered now, if it cannot."""
    if isinstance(event, Play):
        return GameOver() if table.over else play_objection(table, event)
    if isinstance(event, Seating):
        return seating_objection(table, event)
    match event:
        case SetBag(count) if not 0 <= count <= full_bag(table):
            return Refusal(
                Message("The bag can hold 0 to %(most)d tiles in this game.", most=full_bag(table))
            )
        case End() | Adopt() if table.over:
            return GameOver()
        case Adopt(_, totals) if len(totals) != len(table.players) or min(totals) < 0:
            return Refusal(Message("Give a total of 0 or more for every player."))
        case End(seat) | Adopt(next=seat):
            return seat_objection(table, seat)
        case Rename():
            return name_objection(table, event)
        case Agree():
            return rules_objection(table, event)
        case Resume() if not table.over:
            return Refusal(Message("The game is not over."))
    return None


def name_objection(table: Table, rename: Rename) -> Refusal | None:
    if not 0 <= rename.player < len(table.players):
        return NoSuchPlayer()
    others = [name for seat, name in enumerate(table.players) if seat != rename.player]
    try:
        player_names([*others, rename.seat_name])
        renamed = after_renaming(table, rename)
        check_pairs(renamed.rules.pairs, renamed.players)
    except Refusal as refusal:
        return refusal
    return None


def rules_objection(table: Table, agree: Agree) -> Refusal | None:
    rules = replace(table.rules, head_starts=agree.head_starts, play_to=agree.play_to)
    try:
        check(rules, table.players, table.variant)
    except Refusal as refusal:
        return refusal
    return None


def play_objection(table: Table, play: Play, verdict: Verdict | None = None) -> Refusal | None:
    """`verdict` saves judging a `Place` again."""
    if refusal := seat_objection(table, play.player):
        return refusal
    match play:
        case Place():
            return place_objection(table, play, verdict)
        case Points(points) if not 0 <= points <= MOST_POINTS:
            return Refusal(Message("A turn scores 0 to %(most)d points.", most=MOST_POINTS))
        case Points(points) if points not in possible_points():
            return Refusal(Message("No turn can score exactly %(points)d. Count it again.", points=points))
        case Points(points) if not 0 <= play.qwirkles * QWIRKLE_POINTS <= points:
            return Refusal(Message("Each Qwirkle scores 12 points. For fewer points, untick “Qwirkle”."))
        case Points() if Reason.OCCUPIED in (verdict := judge(table.board, play.tiles or ())).reasons:
            return IllegalMove(verdict)
        case Trade() if table.variant.rolls:
            return Refusal(Message("There is no trading in Qwirkle Cubes: roll again instead."))
        case Trade(int(count)) if not 1 <= count <= HAND_SIZE:
            return Refusal(Message("A trade is 1 to 6 tiles."))
        case Trade() if table.bag == 0:
            return Refusal(Message("The bag is empty, so nobody can trade. Pass instead."))
        case Trade(int(count)) if table.bag is not None and count > table.bag:
            return Refusal(Message("You cannot trade more tiles than the bag holds: %(bag)d.", bag=table.bag))
        case Reroll() if not table.variant.rolls:
            return Refusal(Message("Only Qwirkle Cubes has a re-roll: trade instead."))
        case Reroll() if not table.rules.reroll_ends_turn:
            return Refusal(Message("In this game a re-roll does not end the turn, so it needs no entry."))
    return None


def place_objection(table: Table, place: Place, verdict: Verdict | None = None) -> Refusal | None:
    if not place.tiles:
        return Refusal(Message("A move needs at least one tile."))
    verdict = verdict or table.judge(place.tiles)
    if Reason.OCCUPIED in verdict.reasons or not (verdict.legal or place.stands):
        return IllegalMove(verdict)
    seat = seat_of(table, place)
    if table.hands and len(place.tiles) > table.hands[seat] and not place.stands:
        return HandTooSmall(
            Message(
                "%(name)s should hold no more than %(count)d. Check whose turn it is, and the bag.",
                name=table.players[seat],
                count=table.hands[seat],
            )
        )
    return None


def advance(table: T, entry: Entry) -> T:
    match event := entry.event:
        case SetBag(count):
            return with_bag(table, count)
        case End(None):
            return replace(reopen(table), ending=Ending.STOPPED)
        case End(int(seat)):
            return go_out(reopen(table), seat)
        case Resume():
            return resume(replace(table, play_to=None) if table.ending is Ending.REACHED else table)
        case Adopt():
            return end_if_target_reached(adopt_position(reopen(table), event))
        case Agree():
            return after_agreement(table, event)
        case Rename():
            return after_renaming(table, event)
    if isinstance(event, Seating):
        return after_seating(table, event)
    assert isinstance(event, Play)
    return after_turn(resume(table), entry.id, event)


def after_renaming(table: T, rename: Rename) -> T:
    seat, old = rename.player, table.players[rename.player]
    pairs = tuple(pair for pair in table.rules.pairs if pair.name != old)
    return replace(
        table,
        players=(*table.players[:seat], rename.seat_name, *table.players[seat + 1 :]),
        rules=replace(table.rules, pairs=(*pairs, rename.pair) if rename.pair else pairs),
    )


def after_seating(table: T, event: Seating) -> T:
    """A head start that changes seats can reach the score that the table plays to, or fall short of it."""
    table = reseat(reopen(table) if table.ending is Ending.REACHED else table, event)
    return table if table.over else end_if_target_reached(table)


def after_agreement(table: T, agree: Agree) -> T:
    """Only an end at the target depends on what was agreed. Any other end stays."""
    table = with_agreed_rules(table, agree)
    if table.ending is not Ending.REACHED:
        return table if table.over else end_if_target_reached(table)
    table = end_if_target_reached(replace(table, ending=None))
    if table.over:
        return table
    # The turn that reached the old target may have ended the game in another way as well.
    for seat in table.order:
        if table.hands and table.hands[seat] == 0:
            return go_out(table, seat)
    return end_if_blocked(table) if table.board else table


def with_agreed_rules(table: T, agree: Agree) -> T:
    """A target that the table has played on past stays in the rules, for a rematch."""
    agreed = replace(table.rules, head_starts=agree.head_starts)
    rules = replace(
        agreed,
        head_starts=tuple(map(agreed.head_start, range(len(table.players)))),
        play_to=table.rules.play_to if agree.play_to == table.play_to else agree.play_to,
    )
    scores = tuple(
        max(0, score - table.rules.head_start(seat) + rules.head_start(seat))
        for seat, score in enumerate(table.scores)
    )
    return replace(table, rules=rules, scores=scores, play_to=agree.play_to)


def after_turn(table: T, turn_id: int, play: Play) -> T:
    turn = score_turn(table, turn_id, play)
    unfilled = lacks_tiles(play)
    bag, hands = (
        (None, None) if unfilled else draw_tiles(table.bag, table.hands, turn.player, len(turn.tiles))
    )
    if isinstance(play, Points) and play.bag_empty and table.bag == 0:
        bag = 0
    table = replace(
        table,
        first=table.first if table.begun else turn.player,
        next=table.following(turn.player),
        next_follows=True,
        bag=bag,
        hands=hands,
        scores=add_at_seat(table.scores, turn.player, turn.points),
        board={**dict(turn.tiles), **table.board},
        turns=(*table.turns, turn),
        unfilled=(*table.unfilled, len(table.turns)) if unfilled else table.unfilled,
        passes=table.passes + 1 if isinstance(play, Pass) and not bag else 0,
    )
    if (table := end_if_target_reached(table)).over:
        return table
    if turn.tiles and hands and hands[turn.player] == 0:
        return go_out(table, turn.player)
    if bag == 0 and table.passes >= len(table.order):
        return replace(table, ending=Ending.ALL_PASSED)
    return end_if_blocked(table) if turn.tiles else table


def end_if_blocked(table: T) -> T:
    blocked = not table.unfilled and is_blocked(table.board, table.variant)
    return replace(table, ending=Ending.BLOCKED) if blocked else table


def end_if_target_reached(table: T) -> T:
    reached = table.play_to is not None and max(table.scores[seat] for seat in table.order) >= table.play_to
    return replace(table, ending=Ending.REACHED) if reached else table


def lacks_tiles(play: Play) -> bool:
    return isinstance(play, Points) and play.points > 0 and play.tiles is None


def score_turn(table: Table, turn_id: int, play: Play) -> Turn:
    verdict = table.judge(play.tiles) if isinstance(play, Place) else None
    refusal = play_objection(table, play, verdict)
    turn = Turn(turn_id, seat_of(table, play), play, misfit=refusal.message if refusal else None)
    match play:
        case Points():
            return replace(turn, tiles=play.tiles or (), points=play.points, qwirkles=play.qwirkles)
        case Place(tiles) if verdict:
            # A misfit scores nothing, but its tiles lie on the real table, and later turns build on them.
            lines = () if isinstance(refusal, IllegalMove) else verdict.lines
            points, qwirkles = sum(line.points for line in lines), sum(line.qwirkle for line in lines)
            return replace(turn, tiles=tiles, points=points, qwirkles=qwirkles, verdict=verdict)
    return turn


def draw_tiles(
    bag: int | None, hands: tuple[int, ...] | None, seat: int, laid: int
) -> tuple[int | None, tuple[int, ...] | None]:
    """The bag and the hands once a player has laid that many tiles, and drawn.

    A hand that is short fills up again when somebody who left has put tiles back.
    """
    if bag is None:
        return None, None
    if hands is None or laid > max(bag, hands[seat]):
        return max(0, bag - laid), None
    taken = min(bag, HAND_SIZE - hands[seat] + laid)
    return bag - taken, add_at_seat(hands, seat, taken - laid)


def go_out(table: T, seat: int) -> T:
    last = max((index for index, turn in enumerate(table.turns) if turn.player == seat), default=None)
    turns = tuple(
        replace(turn, bonus=GOING_OUT_BONUS) if index == last else turn
        for index, turn in enumerate(table.turns)
    )
    return replace(table, turns=turns, ending=Ending.WENT_OUT, went_out=seat)


def reopen(table: T) -> T:
    turns = tuple(replace(turn, bonus=0) if turn.bonus else turn for turn in table.turns)
    return replace(table, turns=turns, ending=None, went_out=None, passes=0)


def resume(table: T) -> T:
    if not table.over:
        return table
    miscounted = table.hands is not None and any(table.hands[seat] == 0 for seat in table.order)
    return replace(reopen(table), hands=None if miscounted else table.hands)


def with_bag(table: T, count: int) -> T:
    if count:
        return end_if_target_reached(replace(reopen(table), bag=count, hands=full_hands(table)))
    # Nobody knows who drew short if the bag ran out unnoticed.
    table = replace(table, bag=0, hands=table.hands if table.bag == 0 else None)
    all_passed = not table.over and table.passes >= len(table.order)
    return replace(table, ending=Ending.ALL_PASSED) if all_passed else table


def adopt_position(table: T, adopt: Adopt) -> T:
    bag = full_bag(table) - len(adopt.board)
    rotation = table.rotation if adopt.next is None else table.rotation.going_on_with(adopt.next)
    return replace(
        table,
        next=rotation.next,
        next_follows=rotation.next_follows,
        bag=max(0, bag),
        hands=full_hands(table) if bag >= 0 else None,
        scores=tuple(adopt.totals),
        board=dict(adopt.board),
        unfilled=(),
    )


def seat_of(table: Table, play: Play) -> int:
    return table.next if play.player is None else play.player


def full_bag(table: Table) -> int:
    return table.variant.pieces - HAND_SIZE * len(table.order)


def full_hands(table: Table) -> tuple[int, ...]:
    return tuple(HAND_SIZE * (seat in table.order) for seat in range(len(table.players)))


def add_at_seat(counts: tuple[int, ...], seat: int, by: int) -> tuple[int, ...]:
    return tuple(count + by * (other == seat) for other, count in enumerate(counts))
