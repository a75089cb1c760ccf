"""What there is to ask or say about turns on the pad, as an ordered list of small rules.

None of them changes a score until the table answers.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from scorer.game.events import NEW, Adopt, Amend, Entry, Place, Play, Points, Replace, Retell
from scorer.game.game import Game
from scorer.game.table import Turn
from scorer.messages import Message
from scorer.rules.referee import judge_in_play
from scorer.rules.splits import in_one_line
from scorer.tiles import Board, Move
from vision.turns.changes import Closed, Released
from vision.turns.evidence.open_turns import cells_of
from vision.turns.prompts import Answer, Kind, Prompt, key_of
from vision.turns.questions.about_the_move import ASK_AFTER, which_tile
from vision.turns.questions.agenda import Agenda
from vision.turns.questions.doubts import doubt_question, join_with_commas, turns_label
from vision.turns.questions.missing import missing_tiles
from vision.turns.questions.move import last_move
from vision.turns.questions.reseating import reseating_offer
from vision.turns.questions.situation import Matter, Situation

MOST_PARTINGS = 3  # ways to share a typed turn's tiles with the next player that are offered


def faint_tiles(now: Situation, _: Agenda) -> Iterator[Matter]:
    """These are likelier no tiles, so they hold up no move."""
    for seen in now.evidence.doubtful:
        if seen.cell not in now.evidence.tiles and seen.cell not in now.move and not now.game.over:
            yield Matter(which_tile(seen, str(seen.cell)), ASK_AFTER)


def totals_so_far(now: Situation, agenda: Agenda) -> Iterator[Matter]:
    if agenda.adopted and agenda.adopted in now.game.record:
        yield Matter(join_question(now.game, agenda.adopted))


def wrong_seats(now: Situation, _: Agenda) -> Iterator[Matter]:
    yield Matter(reseating_offer(now))


def typed_twice(now: Situation, _: Agenda) -> Iterator[Matter]:
    """Between photos a typed turn often scores as the last did. Under a camera it is seldom a new one."""
    game, evidence = now.game, now.evidence
    for before, turn in pairwise(game.turns):
        repeats = (
            turn.id in evidence.typed and isinstance(before.play, Place) and turn.points == before.points
        )
        if repeats and (
            turn.player == before.player or (before.tiles[0][0] in evidence.arms and not turn.tiles)
        ):
            message = Message(
                "%(name)s's %(points)d was already on the pad. Was it entered twice?",
                name=game.players[before.player],
                points=turn.points,
            )
            remove = Answer(Message("Yes, take one off"), (_without(game, turn),))
            prompt = Prompt(Kind.PAD, f"twice {turn.id}", message, (remove,))
            yield Matter(prompt.or_leave(Message("No, two turns"), game))


def miscounts(now: Situation, _: Agenda) -> Iterator[Matter]:
    """For each typed turn whose tiles make other points, the latest first."""
    game, typed = now.game, now.evidence.typed
    for at, turn in reversed(list(enumerate(game.turns))):
        if not (turn.tiles and isinstance(turn.play, Points) and typed.get(turn.id) == turn.points):
            continue
        later = cells_of(game.turns[at:])
        board = {cell: tile for cell, tile in game.board.items() if cell not in later}
        if (counted := judge_in_play(board, turn.tiles).points) and counted != turn.points:
            message = Message(
                "%(name)s's tiles make %(counted)d, but %(typed)d was entered.",
                name=game.players[turn.player],
                counted=counted,
                typed=turn.points,
            )
            place = Replace(at, Place(turn.tiles, stands=True))
            mend = Answer(Message("Make it %(points)d", points=counted), (place,))
            prompt = Prompt(
                Kind.PAD,
                f"miscount {turn.id}",
                message,
                (mend, *_with_next_turn(game, at, board)),
                tuple(dict(turn.tiles)),
            )
            may_grow = turn is game.turns[-1] and not now.move
            yield Matter(
                prompt.or_leave(Message("Keep %(points)d", points=turn.points), game),
                now.evidence.quiet * may_grow,
            )


def cut_off_turns(now: Situation, _: Agenda) -> Iterator[Matter]:
    game = now.game
    turns = [one for one in now.stories[0].turns if one.cells <= game.board.keys() and now.partly_unseen(one)]
    if turns:
        label = turns_label(game.players, turns)
        message = Message(
            "Is this right: %(turns)s? If not, let the camera see the whole board.", turns=label
        )
        cells = tuple(sorted(cell for turn in turns for cell in turn.cells))
        prompt = Prompt(Kind.UNSEEN, str(min(turns[0].cells)), message, cells=cells)
        yield Matter(prompt.or_leave(Message("That is right"), game))


def doubtful_turns(now: Situation, agenda: Agenda) -> Iterator[Matter]:
    for doubt in reversed(agenda.doubts):
        if key_of(Kind.TURNS, doubt.about) not in agenda.closed:
            yield Matter(doubt_question(doubt, now.game))


def held_tiles(now: Situation, _: Agenda) -> Iterator[Matter]:
    if now.evidence.on_hold and now.evidence.pending and not now.game.over:
        message = Message("Tiles that are off the pad still lie on the table. They count if play goes on.")
        answer = Answer(Message("Score them"), said=(Released(),))
        yield Matter(Prompt(Kind.NOTE, f"held {now.game.version}", message, (answer,)))


def unchecked_points(now: Situation, _: Agenda) -> Iterator[Matter]:
    """A typed turn shares its photo and its line with the last turn, so any number would have fitted."""
    turns, photo = now.game.turns[-2:], now.evidence.photo
    if not photo or [type(turn.play) for turn in turns] != [Points, Place] or not turns[0].tiles:
        return
    cells, lines = cells_of(turns), turns[1].verdict.lines if turns[1].verdict else ()
    if cells <= {seen.cell for seen in photo.tiles} and any(cells.issubset(line.cells) for line in lines):
        message = Message(
            "%(name)s's %(points)d cannot be checked: the next turn went on in the same line. If it was "
            "miscounted, tap it on the pad.",
            name=now.game.players[turns[0].player],
            points=turns[0].points,
        )
        yield Matter(Prompt(Kind.NOTE, f"unchecked {turns[0].id}", message))


def latest_news(now: Situation, agenda: Agenda) -> Iterator[Matter]:
    yield from map(Matter, (*agenda.news, last_move(now)))


ABOUT_THE_PAD: tuple[Callable[[Situation, Agenda], Iterator[Matter]], ...] = (
    missing_tiles,
    faint_tiles,
    totals_so_far,
    wrong_seats,
    typed_twice,
    miscounts,
    cut_off_turns,
    doubtful_turns,
    held_tiles,
    unchecked_points,
    latest_news,
)


def join_question(game: Game, adopt: Adopt | Entry) -> Prompt:
    """For a board that is about to be adopted, or the entry that did. The page fills in the rest."""
    earlier = [entry for entry in game.record if isinstance(entry.event, Adopt) and entry != adopt]
    message = Message("This game was already under way. What were the totals, and who was next?")
    prompt, label = Prompt(Kind.JOIN, str(len(earlier)), message), Message("Go on from this board")
    if isinstance(adopt, Adopt):
        return replace(prompt, answers=(Answer(label, (adopt,)),))
    assert isinstance(adopt.event, Adopt)
    amend = Amend(adopt.id, adopt.event.totals, adopt.event.next)
    return replace(prompt, answers=(Answer(label, (amend,), (Closed(prompt.key),)),))


def _with_next_turn(game: Game, at: int, board: Board) -> Iterator[Answer]:
    """Some of a typed turn's tiles may be the next player's, or all of them. Later turns then move on."""
    typed = game.turns[at]
    assert isinstance(typed.play, Points)
    start = next(place for place, entry in enumerate(game.record) if entry.id == typed.id)
    name, following = game.players[typed.player], game.players[game.following(typed.player)]
    ways: list[tuple[int, Play, int, Move]] = [
        (typed.points, replace(typed.play, tiles=()), judge_in_play(board, typed.tiles).points, typed.tiles)
    ]
    for first in in_one_line(dict(typed.tiles)):
        rest = tuple(laid for laid in typed.tiles if laid not in first)
        own, other = judge_in_play(board, first).points, judge_in_play({**board, **dict(first)}, rest).points
        if own and other:
            ways.append((own, Place(first, typed.play.player), other, rest))
    nearest = {(way[0], way[2]): way for way in sorted(ways, key=lambda way: abs(way[0] - typed.points))}
    for own, play, other, move in list(nearest.values())[:MOST_PARTINGS]:
        entries = (Entry(typed.id, play), Entry(NEW, Place(move)), *game.record[start + 1 :])
        parts = (
            Message("%(name)s %(points)d", name=who, points=points)
            for who, points in ((name, own), (following, other))
        )
        yield Answer(join_with_commas(parts), (Retell(start, entries),))


def _without(game: Game, typed: Turn) -> Retell:
    """Tiles that were matched to the typed turn meanwhile are the next player's."""
    at = next(at for at, entry in enumerate(game.record) if entry.id == typed.id)
    instead = [Entry(typed.id, Place(typed.tiles, stands=True))] if typed.tiles else []
    return Retell(at, (*instead, *game.record[at + 1 :]))
