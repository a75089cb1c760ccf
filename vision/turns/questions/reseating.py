"""Notices that the names are on the wrong seats, when a person gives a turn to a player out of order."""

from dataclasses import replace
from typing import NamedTuple

from scorer.game.events import NEW, Agree, Entry, Event, Opener, Play, Retell, Swap
from scorer.game.game import Game
from scorer.messages import Message
from scorer.tiles import Cell
from vision.turns.changes import Closed, Whose
from vision.turns.evidence.open_turns import cells_of
from vision.turns.prompts import Answer, Kind, Prompt, key_of
from vision.turns.questions.situation import Situation
from vision.turns.stories.seats import arms_by_player, learn_seat, weigh_arms
from vision.turns.writing import is_inferred

CLEARLY = 2.0  # log odds by which a turn's arms must suit one seat better than another


class NamedTurn(NamedTuple):
    """A turn that a person gave to a player."""

    at: int  # among the pad's turns; past their end for the move under way
    player: int
    cells: frozenset[Cell]


def reseating_offer(now: Situation) -> Prompt | None:
    """For the latest such turn within a round, if it came from another player's seat."""
    game, turn = now.game, _last_named(now)
    earlier = [one for one in game.turns[: turn.at] if not is_inferred(one)] if turn else []
    if not turn or not earlier or game.over:
        return None
    expected, played = game.following(earlier[-1].player), {one.player for one in earlier}
    weights = _weigh_seats(now, turn)
    if expected in played:
        seat = max(weights, key=weights.__getitem__)
        return _swap_offer(game, turn, seat) if weights[seat] > weights[turn.player] + CLEARLY else None
    # It is the first round, and the seat that is next is not known yet.
    if turn.player == expected or weights[turn.player] > weights[expected] + CLEARLY:
        return None
    return (
        _opener_offer(game, turn, len(earlier))
        if turn.player in played
        else _swap_offer(game, turn, expected)
    )


def _last_named(now: Situation) -> NamedTurn | None:
    game = now.game
    for laying in now.turns:
        if laying.said and laying.cells <= now.move:
            return NamedTurn(len(game.turns), laying.player, laying.cells)
    placing = [(at, turn) for at, turn in enumerate(game.turns) if turn.verdict][-len(game.order) - 1 :]
    named = ((at, turn) for at, turn in reversed(placing) if turn.play.player is not None)
    return next((NamedTurn(at, turn.player, cells_of([turn])) for at, turn in named), None)


def _weigh_seats(now: Situation, turn: NamedTurn) -> dict[int, float]:
    """How well the turn's arms suit each seat, as the turns before it show them."""
    game, known = now.game, now.evidence.arms
    by_player = arms_by_player(game.turns[: turn.at], known, len(game.players))
    seats = tuple(learn_seat(tuple(turns), now.odds) for turns in by_player)
    arms = tuple(arm for cell in sorted(turn.cells) if (arm := known.get(cell)))
    return {seat: weigh_arms(arms, seat, seats, now.odds) for seat in (*game.order, turn.player)}


def _swap_offer(game: Game, turn: NamedTurn, seat: int) -> Prompt:
    """The turn goes back to its seat, and those after it follow in order again."""
    event: Event = Swap(turn.player, seat)
    if turn.at < len(game.turns):
        start, moved = len(game.before_turn(turn.at).record), game.turns[turn.at]
        entries = Entry(NEW, Swap(turn.player, seat)), Entry(moved.id, replace(moved.play, player=seat))
        later = (
            _with_head_starts_swapped(one, turn.player, seat) for one in _without_inferred(game, start + 1)
        )
        event = Retell(start, (*entries, *later))
    message = Message(
        "Does %(name)s sit where the pad has %(other)s? Then swap them for the whole game.",
        name=game.players[turn.player],
        other=game.players[seat],
    )
    return _offer(game, turn, seat, message, Answer(Message("Swap them"), (event,)))


def _with_head_starts_swapped(entry: Entry, seat: int, other: int) -> Entry:
    """A head start that was corrected after the swap's place stays with its person."""
    if not isinstance(entry.event, Agree) or not entry.event.head_starts:
        return entry
    points = list(entry.event.head_starts)
    points[seat], points[other] = points[other], points[seat]
    return Entry(entry.id, replace(entry.event, head_starts=tuple(points)))


def _opener_offer(game: Game, turn: NamedTurn, turns_before: int) -> Prompt:
    """Nobody has two turns in the first round, so the game began with another player."""
    opener = game.following(turn.player, -turns_before % len(game.order))
    start = len(game.before_turn(0).record)
    in_order = (
        Entry(entry.id, replace(entry.event, player=None)) if isinstance(entry.event, Play) else entry
        for entry in _without_inferred(game, start)
    )
    name = game.players[opener]
    answer = Answer(
        Message("Yes, %(name)s opened", name=name), (Retell(start, (Entry(NEW, Opener(opener)), *in_order)),)
    )
    return _offer(game, turn, turn.player, Message("Did %(name)s open the game?", name=name), answer)


def _offer(game: Game, turn: NamedTurn, seat: int, message: Message, answer: Answer) -> Prompt:
    """After the answer, a turn that is the last one may still grow, from that seat."""
    about, cells = f"seats {min(turn.cells)}", tuple(sorted(turn.cells))
    open_again = [Whose(seat, cells)] if turn.at >= len(game.turns) - 1 else []
    answer = replace(answer, said=(Closed(key_of(Kind.PAD, about)), *open_again))
    return Prompt(Kind.PAD, about, message, (answer,), cells).or_leave(Message("No, only this turn"), game)


def _without_inferred(game: Game, start: int) -> list[Entry]:
    inferred = {turn.id for turn in game.turns if is_inferred(turn)}
    return [entry for entry in game.record[start:] if entry.id not in inferred]
