"""Questions for the table, each with answers that take one tap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from scorer.game.events import Adopt, Delete, End, Event, Fill, Place, Resume
from scorer.game.game import Game
from scorer.game.play import objection
from scorer.messages import Message
from scorer.names import tile_name
from scorer.rules.splits import Split, splits
from scorer.tiles import HAND_SIZE, Board, Cell, Move, Tile
from vision.doubts import guesses
from vision.images.evidence import tile_picture
from vision.read.reading import Group, Photo, Reading

MOST_SPLITS = 2  # offered at once
MOST_UNSEEN = 16  # tiles; the order of the turns that laid more cannot be worked out


@dataclass(frozen=True, slots=True)
class Answer:
    label: Message
    tile: Tile | None = None  # what lies on `cell`
    events: tuple[Event, ...] = ()
    cell: Cell | None = None


@dataclass(frozen=True, slots=True)
class Question:
    kind: Literal["unreadable", "tile", "split", "missing", "join"]
    message: Message
    answers: tuple[Answer, ...] = ()  # the likeliest first
    cell: Cell | None = None
    picture: bytes | None = None  # JPEG


def placing(game: Game, moves: Sequence[Move]) -> tuple[Event, ...]:
    """Events for turns that lie on the table, whatever the pad believed of the hands or of the game's end."""
    events: list[Event] = []
    for move in moves:
        resume = (Resume(),) if game.over else ()
        game = game.apply(*resume)
        place = Place(move, stands=objection(game, Place(move)) is not None)
        game = game.apply(place)
        events += [*resume, place]
    return tuple(events)


def filling(game: Game, tiles: Board) -> tuple[Event, ...]:
    """Gives new tiles to the turns entered as points. If the points leave some over, those are scored."""
    waiting = game.unfilled
    for split in splits(game.board, tiles):
        fills = tuple(Fill(index, move) for index, move in zip(waiting, split, strict=False))
        filled, agree = game, len(split) >= len(waiting)
        for fill in fills:
            agree = agree and filled.judge(fill.tiles).points == game.turns[fill.index].points
            filled = filled.apply(fill)
        if agree:
            return (*fills, *placing(filled, split[len(waiting) :]))
    return (Fill(waiting[-1], tuple(tiles.items())), *(Fill(index, ()) for index in waiting[:-1]))


def unreadable(reading: Reading) -> Question:
    if not reading.board:
        return Question("unreadable", reading.advice[-1])
    message = Message("This game's board cannot be made out. %(advice)s", advice=_first_advice(reading))
    return Question("unreadable", message)


def which_tile(game: Game, photo: Photo, new: Group, tiles: Board, cell: Cell) -> Question:
    def answer(label: Message, tile: Tile | None, laid: Board) -> Answer:
        move = tuple(laid.items())
        return Answer(label, tile, placing(game, [move]) if move and game.judge(move).legal else (), cell)

    answers = [answer(tile_name(tile), tile, {**tiles, cell: tile}) for tile in guesses(new, cell)]
    if new[cell].presence < 0.95:
        answers.append(
            answer(Message("No tile"), None, {at: tile for at, tile in tiles.items() if at != cell})
        )
    return Question(
        "tile", Message("Which tile is this?"), tuple(answers), cell, tile_picture(photo, new[cell])
    )


def as_shown(game: Game, move: Move, reading: Reading) -> Question:
    advice = _first_advice(reading)
    verdict = game.judge(move)
    label = Message("Yes, score %(points)d", points=verdict.points)
    answers = (Answer(label, events=placing(game, [move])),) if verdict.legal else ()
    return Question(
        "unreadable",
        Message("The new tiles are hard to see. Is this the move? %(advice)s", advice=advice),
        answers,
    )


def several_turns(game: Game, ways: Sequence[Split]) -> Question:
    answers: dict[Message, Answer] = {}
    for split in ways[: 4 * MOST_SPLITS]:
        events = placing(game, split)
        turns = game.apply(*events).turns[-len(split) :]
        label = Message(
            "%(turns)s", turns=", ".join(f"{game.players[turn.player]} {turn.points}" for turn in turns)
        )
        answers.setdefault(label, Answer(label, events=events))
    return Question(
        "split",
        Message("The new tiles are not in one line. Were they several turns? If it was one, take it back."),
        tuple(answers.values())[:MOST_SPLITS],
    )


def joining(game: Game, tiles: Board) -> Question | None:
    """Asked when far more lies on the table than the pad knows. Its answer keeps the totals as they are."""
    if len(tiles) <= (MOST_UNSEEN if game.board else HAND_SIZE) or game.over:
        return None
    if len(tiles) <= 2 * HAND_SIZE and any(len(split) <= 2 for split in splits(game.board, tiles)):
        return None
    answer = Answer(Message("Go on from this board"), events=(Adopt({**game.board, **tiles}, game.totals),))
    return Question("join", Message("This game is already under way. What are the totals so far?"), (answer,))


def taken_back(game: Game, bare: frozenset[Cell]) -> Question | None:
    """Asked when the table shows where a tile of the last turn was, unless the board is being cleared."""
    index = max((index for index, turn in enumerate(game.turns) if turn.tiles), default=None)
    last = dict(game.turns[index].tiles) if index is not None else {}
    if index is None or bare.isdisjoint(last) or len(bare - last.keys()) > 1:
        return None
    name = game.players[game.turns[index].player]
    answers = (Answer(Message("Undo that turn"), events=(Delete(index),)), Answer(Message("Keep it")))
    return Question(
        "missing", Message("Tiles of %(name)s's last turn have left the table.", name=name), answers
    )


def swept_away() -> Question:
    answers = (Answer(Message("End the game"), events=(End(),)), Answer(Message("Keep playing")))
    return Question("missing", Message("The board is no longer in sight. Is the game over?"), answers)


def _first_advice(reading: Reading) -> Message:
    return next(iter(reading.advice), Message("Show the whole board, from above and in good light."))
