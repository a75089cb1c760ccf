"""Notices that the names are on the wrong seats, when a person gives a turn to a player out of order."""

from dataclasses import replace

from scorer.game.events import NEW, Entry, Event, Retell, Swap
from scorer.game.game import Game
from scorer.messages import Message
from scorer.tiles import Cell
from vision.turns.changes import Change, Closed, Whose
from vision.turns.evidence.open_turns import cells_of
from vision.turns.outlook import Answer, Kind, Prompt
from vision.turns.questions.situation import Situation
from vision.turns.stories.seats import arms_by_player, learn_seat, weigh_arms
from vision.turns.writing import is_inferred

CLEARLY = 2.0  # log odds by which a turn's arms must suit another seat better


def swap_offer(now: Situation) -> Prompt | None:
    """For the latest turn within a round that was given to one player, and came from another's seat."""
    game = now.game
    turns = [
        (at, turn.player, cells_of([turn]))
        for at, turn in enumerate(game.turns)
        if turn.tiles and turn.play.player is not None
    ]
    turns += [
        (len(game.turns), turn.player, turn.cells)
        for turn in now.turns
        if turn.said and turn.cells <= now.move
    ]
    if not turns or game.over:
        return None
    at, named, cells = turns[-1]
    if sum(bool(turn.tiles) for turn in game.turns[at + 1 :]) > len(game.order):
        return None
    if (seat := _true_seat(now, at, named, cells)) is None:
        return None
    message = Message(
        "Does %(name)s sit where the pad has %(other)s? Then swap them for the whole game.",
        name=game.players[named],
        other=game.players[seat],
    )
    prompt = Prompt(Kind.PAD, f"seats {min(cells)}", message, cells=tuple(sorted(cells)))
    last = at >= len(game.turns) - 1
    said: tuple[Change, ...] = (Closed(prompt.key), *[Whose(seat, tuple(sorted(cells)))] * last)
    swap = Answer(Message("Swap them"), (_swapping(game, at, named, seat),), said)
    return replace(prompt, answers=(swap,)).or_leave(Message("No, only this turn"))


def _true_seat(now: Situation, at: int, named: int, cells: frozenset[Cell]) -> int | None:
    """The seat from which the turn was laid, if that is not the named player's."""
    game, earlier = now.game, now.game.turns[:at]
    laid = [turn for turn in earlier if not is_inferred(turn)]
    if not laid:
        return None
    expected = game.following(laid[-1].player)
    if expected != named and {named, expected}.isdisjoint(turn.player for turn in laid):
        return expected  # the first round, in which nobody knows a seat yet
    seats = tuple(
        learn_seat(tuple(turns), now.odds)
        for turns in arms_by_player(earlier, now.evidence.arms, len(game.players))
    )
    arms = tuple(arm for cell in sorted(cells) if (arm := now.evidence.arms.get(cell)))
    weights = {seat: weigh_arms(arms, seat, seats, now.odds) for seat in {*game.order, named}}
    likeliest = max(weights, key=weights.__getitem__)
    return likeliest if seats[likeliest] and weights[likeliest] > weights[named] + CLEARLY else None


def _swapping(game: Game, at: int, named: int, seat: int) -> Event:
    """The turn goes back to its seat, and those after it follow in order again."""
    if at == len(game.turns):
        return Swap(named, seat)
    start, turn = len(game.before_turn(at).record), game.turns[at]
    inferred = {one.id for one in game.turns[at:] if is_inferred(one)}
    later = (entry for entry in game.record[start + 1 :] if entry.id not in inferred)
    return Retell(
        start, (Entry(NEW, Swap(named, seat)), Entry(turn.id, replace(turn.play, player=seat)), *later)
    )
