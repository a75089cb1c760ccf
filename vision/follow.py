"""Follows a game from photos, one after each move."""

from dataclasses import dataclass, field, replace
from typing import Literal

from scorer.game.events import Event
from scorer.game.game import Game
from scorer.messages import Message
from scorer.rules.moves import next_places
from scorer.rules.referee import Verdict
from scorer.rules.splits import splits
from scorer.tiles import Board, Cell, Move
from vision import questions
from vision.doubts import as_read, doubtful, likeliest_legal
from vision.geometry.plane import Plane
from vision.images.evidence import board_picture
from vision.locate.difference import Difference, compare
from vision.questions import Answer, Question, placing
from vision.read.model import Model
from vision.read.reading import Group, Photo

Result = Literal["scored", "unchanged", "illegal", "unsure"]


@dataclass(frozen=True, slots=True)
class Memory:
    """What one photo hands on to the next. Losing it costs at most a question."""

    plane: Plane | None = None
    waiting: Board = field(default_factory=dict)  # tiles that were seen, but asked about or called illegal
    told: Board = field(default_factory=dict)  # the table's answers about them
    missing: frozenset[Cell] = frozenset()  # scored tiles that had left the table
    kept: frozenset[Cell] = frozenset()  # those that the table wants to keep all the same
    dismissed: frozenset[Cell] = frozenset()  # where the table said that no tile lies


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    message: Message
    events: tuple[Event, ...] = ()  # to apply in order, whatever the result
    move: Move = ()
    verdict: Verdict | None = None
    question: Question | None = None
    evidence: bytes | None = None
    memory: Memory = Memory()


def follow(game: Game, photo: Photo, model: Model, memory: Memory) -> Outcome:
    """What has happened since the game's last turn, by this photo."""
    # An illegal opening may have been somebody's hand, so the board is then sought afresh.
    expected = memory.waiting if game.board or splits({}, memory.waiting) else {}
    difference = compare(photo, model, game.board, expected, memory.plane)
    if not difference.legible:
        return replace(_asking(questions.unreadable(difference.reading)), memory=memory)
    difference = difference.without(memory.dismissed)
    told = {cell: tile for cell, tile in memory.told.items() if cell in difference.new}
    memory = replace(memory, plane=difference.plane, told=told)
    earlier: tuple[Event, ...] = ()
    new, missing = difference.new, difference.bare - memory.kept
    if question := questions.taken_back(game, missing):
        if not (memory.missing and new.keys() - memory.waiting.keys()):
            return replace(
                _asking(question), memory=replace(memory, missing=missing, waiting=as_read(new, told))
            )
        earlier = question.answers[0].events
    elif not game.unfilled:
        earlier = _played_over(game, new, memory)
    game = game.apply(*earlier)
    new = {cell: seen for cell, seen in difference.seen.items() if cell not in game.board}
    outcome = interpret(game, photo, replace(difference, new=new), told)
    waiting = {} if outcome.result == "scored" else dict(outcome.move)
    return replace(
        outcome,
        events=earlier + outcome.events,
        evidence=board_picture(photo, difference.seen),
        memory=replace(memory, waiting=waiting, missing=frozenset()),
    )


def answered(memory: Memory, answer: Answer) -> Memory:
    """The memory once the answer's events have been applied."""
    if answer.cell and not answer.tile:
        memory = replace(memory, dismissed=memory.dismissed | {answer.cell})
    if answer.events:
        return replace(memory, waiting={}, told={}, missing=frozenset())
    if answer.cell and answer.tile:
        return replace(memory, told={**memory.told, answer.cell: answer.tile})
    return replace(memory, kept=memory.kept | memory.missing, missing=frozenset())


def interpret(game: Game, photo: Photo, difference: Difference, told: Board) -> Outcome:
    """What the new tiles amount to, taken as one player's turn."""
    if not difference.new:
        return Outcome("unchanged", Message("Nothing has changed: no new tile touches the board."))
    tiles = as_read(difference.new, told)
    move, doubts = tuple(tiles.items()), doubtful(game.board, difference.new, told)
    verdict = game.judge(move)
    if game.unfilled:
        events = questions.filling(game, likeliest_legal(game.board, difference.new, told))
        return Outcome(
            "scored",
            Message("The new tiles were added to the turn that you entered as points."),
            events,
            move,
        )
    if question := questions.joining(game, tiles):
        return _asking(question, move)
    if len(doubts) == 1:
        return _asking(questions.which_tile(game, photo, difference.new, tiles, doubts[0]), move)
    if doubts or (verdict.legal and (game.over or _may_go_on(game, move, difference.blind))):
        return _asking(questions.as_shown(game, move, difference.reading), move)
    if verdict.legal:
        message = Message("%(name)s scores %(points)d.", name=game.players[game.next], points=verdict.points)
        return Outcome("scored", message, placing(game, [move]), move, verdict)
    if ways := splits(game.board, tiles):
        return _asking(questions.several_turns(game, ways), move)
    return Outcome("illegal", verdict.faults[0].sentence, (), move, verdict)


def accepted(game: Game, waiting: Group, told: Board) -> tuple[Event, ...]:
    """Events for tiles over which play went on: their likeliest legal reading, or a foul left standing."""
    tiles = likeliest_legal(game.board, waiting, told)
    if question := questions.joining(game, tiles):
        return question.answers[0].events
    ways = splits(game.board, tiles)
    return placing(game, ways[0] if ways else [tuple(tiles.items())])


def _played_over(game: Game, new: Group, memory: Memory) -> tuple[Event, ...]:
    """Settles the last photo's open tiles, if they stayed and a further turn was laid."""
    stayed = {cell: new[cell] for cell in memory.waiting if cell in new}
    later = {cell: seen.tile for cell, seen in new.items() if cell not in stayed}
    if not stayed or not later:
        return ()
    whole = (
        len(stayed) == len(memory.waiting) and game.judge(tuple(as_read(stayed, memory.told).items())).legal
    )
    if not whole and game.judge(tuple(as_read(new, memory.told).items())).legal:
        return ()  # the player mended the move
    events = accepted(game, stayed, memory.told)
    return events if splits(game.apply(*events).board, later) else ()


def _may_go_on(game: Game, move: Move, blind: frozenset[Cell]) -> bool:
    """Whether a further tile of this move could lie on a cell that cannot be seen."""
    return bool(blind) and not blind.isdisjoint(next_places(game.board, move))


def _asking(question: Question, move: Move = ()) -> Outcome:
    return Outcome("unsure", question.message, (), move, question=question)
