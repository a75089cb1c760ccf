"""What the pages show of the tracker's status, and the taps that overrule it."""

from collections.abc import Callable, Iterator
from functools import partial

from scorer.game.events import Delete, Pass, Reroll
from scorer.game.game import Game
from scorer.messages import Message
from vision.live import overrules
from vision.live.tracker import Status
from vision.live.turns import Turns, no_tiles
from web.games.notices import Call, Choice

Overrule = Callable[[Callable[[Turns], None]], None]
MOST_NAMES = 3  # offered as "that was ..."; any other player is a tap away on the pad


def call_for(game: Game, status: Status, overrule: Overrule, answer: Callable[[int], None]) -> Call | None:
    def tap(label: Message, action: Callable[[Turns], None]) -> Choice:
        return Choice(label, chosen=partial(overrule, action))

    if question := status.question:
        # The page asks for the totals of a game that is joined, so that answer does not pass the tracker.
        choices = [
            Choice(one.label, one.events)
            if question.kind == "join"
            else Choice(one.label, (), one.tile, partial(answer, number))
            for number, one in enumerate(question.answers)
        ]
        if question.kind == "split":
            choices.append(tap(Message("It was one turn: let it stand"), overrules.let_stand))
        return Call(question.message, status.move, None, question.cell, question.picture, tuple(choices))
    if status.verdict and not status.verdict.legal:
        message = Message(
            "Not legal. %(rule)s Take it back to go on.", rule=status.verdict.faults[0].sentence
        )
        stand = tap(Message("Let it stand"), overrules.let_stand)
        return Call(message, status.move, status.verdict, choices=(stand,))
    if status.verdict and game.unfilled:
        return Call(Message("These tiles go to the turn that was entered as points."), status.move)
    if status.verdict:
        message = Message(
            "%(name)s: %(points)d so far.", name=game.players[status.player], points=status.verdict.points
        )
        if status.note:
            message = Message("%(move)s %(note)s", move=message, note=status.note)
        taps = tuple(tap(*pair) for pair in _second_thoughts(game, status))
        return Call(message, status.move, status.verdict, choices=taps, pending=True)
    if status.note and not status.move and game.turns:
        return Call(status.note, choices=tuple(_afterthoughts(game, status, tap)), pending=True)
    return None


def _second_thoughts(game: Game, status: Status) -> Iterator[tuple[Message, Callable[[Turns], None]]]:
    yield Message("Done"), overrules.finish
    if status.joinable:
        yield Message("Same turn"), overrules.same_turn
    if status.divisible:
        yield Message("New turn"), overrules.new_turn
    count = len(game.players)
    if status.player == game.next:
        yield _laid_nothing(game), partial(overrules.traded, player=game.next)
    others = [seat for step in range(count) if (seat := (game.next + step) % count) != status.player]
    for seat in others[:MOST_NAMES]:
        yield Message("That was %(name)s", name=game.players[seat]), partial(overrules.give_to, player=seat)


def _afterthoughts(
    game: Game, status: Status, tap: Callable[[Message, Callable[[Turns], None]], Choice]
) -> Iterator[Choice]:
    """What the arms let the tracker conclude can still be overruled once the turn is final."""
    if status.divisible:
        yield tap(Message("New turn"), overrules.new_turn)
    if len(game.turns) > 1 and not (skipped := game.turns[-2]).tiles and not skipped.points:
        yield Choice(
            Message("That was %(name)s", name=game.players[skipped.player]), (Delete(len(game.turns) - 2),)
        )


def _laid_nothing(game: Game) -> Message:
    name = game.players[game.next]
    match no_tiles(game):
        case Reroll():
            return Message("%(name)s rolled again", name=name)
        case Pass():
            return Message("%(name)s passed", name=name)
    return Message("%(name)s traded", name=name)
