"""What the table is asked, as two ordered lists of small rules.

The first rule about the move that applies keeps that move off the pad, until it is answered or play goes on.
The rules about the pad change nothing by themselves.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from scorer.game.events import End, Entry, Place, Points, Replace, Resume, Retell, Ruling
from scorer.game.game import Game
from scorer.game.table import Ending, Turn
from scorer.messages import Message
from scorer.names import tile_name
from scorer.rules.referee import judge_in_play
from scorer.tiles import Cell, Tile
from vision.turns.changes import Named, Photographed, Released, Seen, Withdrawn
from vision.turns.doubts import joined, turns_label
from vision.turns.evidence import MOST_CHECKED, Source, cells_of
from vision.turns.explaining import bridged
from vision.turns.move import move_under_way, new_turn
from vision.turns.outlook import Answer, Kind, Prompt
from vision.turns.reseating import swap_offer
from vision.turns.situation import Situation
from vision.turns.stories import MISPLACED, Laying, shares
from vision.turns.unsure_tiles import SURELY_A_TILE, guesses
from vision.turns.writing import retell_turns

# Seconds after a camera's last change. People try tiles, and mend most slips by themselves.
CALL_AFTER = 1.0  # a duplicate or a mismatch
ASK_AFTER = 3.0  # a doubtful tile, which the camera may yet read better
MISSING_AFTER = 12.0  # a settled tile has left the table
MISPLACED_AFTER = 15.0  # a gap, or tiles in two lines

CLEAR_PHOTO = 0.85  # probability of the totals that a photo leads to, from which it is scored unasked
MOST_SPLITS = 3  # offered at once


class Matter(NamedTuple):
    prompt: Prompt | None
    after: float = 0  # seconds without a change, from which it is shown
    meanwhile: Prompt | None = None

    @property
    def lapses(self) -> bool:
        """Whether waiting is all that it asks for."""
        return self.prompt is None and self.after > 0


def after_the_end(now: Situation) -> Matter | None:
    """Clearing the table must not touch the result. Only a plain further move is worth a question."""
    game, evidence = now.game, now.evidence
    if not game.over:
        return None
    turns = [turn for turn in now.stories[0].turns if turn.cells & evidence.pending.keys()]
    if not turns or evidence.missing or not all(turn.verdict.legal for turn in turns):
        return Matter(None)
    stopped = any(isinstance(entry.event, End) for entry in _rulings_at_the_end(game))
    if not stopped and game.ending is not Ending.REACHED and (len(turns) > 1 or not turns[0].late):
        return None  # only the count of the bag ended the game, and nobody stopped playing
    if len(turns) > 1 or evidence.doubtful:
        return Matter(None)
    answer = now.accepting(Message("Yes, score %(points)d", points=turns[0].points))
    if game.ending is Ending.REACHED and turns[0].cells.isdisjoint(game.board):
        answer = replace(answer, events=(*answer.events, Resume()))
    message = Message("The game is over, but there are new tiles. Does it go on?")
    return Matter(Prompt(Kind.PAD, now.about, message, (answer,), tuple(sorted(now.move))), now.quiet)


def instead_of_missing_tiles(now: Situation) -> Matter | None:
    """The move may be in the place of what has left the table. A scrap of paper can hide one tile, though."""
    evidence, board = now.evidence, now.game.board
    if evidence.disturbed:
        return Matter(None) if 2 * len(evidence.missing) > len(board) else None
    laid, missing = {evidence.seen[cell].tile for cell in now.move}, evidence.missing & evidence.recent
    moved = any(board[cell] in laid for cell in missing)
    whole = any(turn.tiles and cells_of([turn]) <= missing for turn in now.game.turns)
    replaced = evidence.photo and not missing.isdisjoint(seen.cell for seen in evidence.photo.tiles)
    return Matter(None) if moved or whole or replaced else None


def unclear_opening(now: Situation) -> Matter | None:
    """Tiles that nobody was seen to lay may be a hand, or strewn."""
    evidence = now.evidence
    if now.game.board or now.move != evidence.pending.keys():
        return None
    if evidence.photo and evidence.photo.openings:
        groups, none = (
            evidence.photo.openings[:MOST_SPLITS],
            Answer(Message("No opening yet"), said=(Withdrawn(),)),
        )
        choices = (Answer(_group_label(group), said=(Withdrawn(), Photographed(group))) for group in groups)
        message = (
            Message("Which tiles are the opening?") if groups[1:] else Message("Are these tiles the opening?")
        )
        return Matter(Prompt(Kind.TURNS, "opening", message, (*choices, none), tuple(sorted(now.move))))
    steps = [step for step in evidence.steps if step.cells]
    if not now.turns or not all(
        step.source is Source.CAMERA and not step.arm and step.player is None for step in steps
    ):
        return None
    turn = now.turns[-1]
    if not turn.verdict.legal:
        return Matter(None) if len(now.move) > 2 else None
    if len(steps) > 1:  # it was seen to grow
        return None
    answers = (
        now.accepting(Message("Yes, score %(points)d", points=turn.points)),
        Answer(Message("No opening yet"), said=tuple(map(Named, sorted(now.move)))),
    )
    prompt = Prompt(
        Kind.TURNS, "opening", Message("Are these tiles the opening?"), answers, tuple(sorted(now.move))
    )
    return Matter(prompt, now.quiet, move_under_way(now))


def doubtful_tile(now: Situation) -> Matter | None:
    seen = next((seen for seen in now.evidence.doubtful if seen.cell in now.move), None)
    return Matter(which_tile(seen, now.about), ASK_AFTER) if seen else None


def cut_off_photo(now: Situation) -> Matter | None:
    photo = now.evidence.photo
    if not photo or not now.turns:
        return None
    turn, hidden = now.turns[-1], frozenset(photo.hidden)
    if turn.fills and turn.fills.points == turn.points:
        return None
    if not (
        bridged(turn, hidden)
        or (
            (len(now.turns) == 1 or turn.fills or now.evidence.owed)
            and turn.verdict.legal
            and now.may_go_on(turn, hidden)
        )
    ):
        return None
    message = Message(
        "The move may go on where the photo cannot see. Is this all of it? If not, take another photo."
    )
    answers = (
        (now.accepting(Message("Yes, score %(points)d", points=turn.points)),) if turn.verdict.legal else ()
    )
    return Matter(Prompt(Kind.UNSEEN, now.about, message, answers, tuple(sorted(now.move))))


def illegal_move(now: Situation) -> Matter | None:
    """A typed turn's tiles are no foul in a photo: the table has scored them, whatever they are."""
    turns = [turn for turn in now.turns if not (turn.fills and now.photographed)]
    if all(turn.verdict.legal or bridged(turn, now.evidence.obscured) for turn in turns):
        return None
    turn = turns[-1]
    if now.photographed or set(turn.verdict.reasons) - MISPLACED:
        return Matter(_foul(now, turns), CALL_AFTER)
    parting = tuple(new_turn(now, turn))
    waiting = Message("Waiting for the move to be finished. %(rule)s", rule=turn.verdict.faults[0].sentence)
    meanwhile = Prompt(Kind.MOVE, now.about, waiting, parting, player=turn.player)
    if not parting:
        return Matter(_foul(now, turns), MISPLACED_AFTER, meanwhile)
    message = Message("The new tiles are not in one line. Were they several turns?")
    answers = (*parting, now.accepting(Message("It was one turn: let it stand")))
    return Matter(
        Prompt(Kind.TURNS, now.about, message, answers, tuple(sorted(now.move))), MISPLACED_AFTER, meanwhile
    )


def several_turns(now: Situation) -> Matter | None:
    """A photo that shows more than one new turn, or that does not tell typed turns from a new one."""
    if not now.photographed:
        return None
    stories, typed = now.stories, sum(bool(turn.fills) for turn in now.turns)
    agreeing = sum(
        share
        for story, share in zip(stories, shares(stories), strict=True)
        if story.totals == stories[0].totals
    )
    if len(now.turns) - typed <= 1 and not (typed and (agreeing < CLEAR_PHOTO or typed > MOST_CHECKED)):
        return None
    answers: dict[Message, Answer] = {}
    for story in stories:
        new = [turn for turn in now.turns_of(story) if not turn.fills]
        label = turns_label(now.game.players, new) if new else Message("No new turn")
        if len(answers) < MOST_SPLITS and label not in answers and all(turn.verdict.legal for turn in new):
            answers[label] = now.accepting(label, story)
    message = (
        Message("Besides the turns that were typed, what was played?")
        if typed
        else Message("The new tiles are not in one line. Were they several turns?")
    )
    back = Answer(Message("Take it back"), said=(Withdrawn(),))
    return Matter(
        Prompt(Kind.TURNS, str(min(now.move)), message, (*answers.values(), back), tuple(sorted(now.move)))
    )


def still_being_laid(now: Situation) -> Matter | None:
    if not now.turns or now.evidence.last_source is not Source.CAMERA:
        return None
    turn = now.turns[-1]
    return (
        None
        if turn.fills and turn.fills.points == turn.points
        else Matter(None, now.quiet, move_under_way(now))
    )


def missing_tiles(now: Situation) -> Iterator[Matter]:
    game, evidence = now.game, now.evidence
    cells = evidence.missing & evidence.recent
    if not cells or game.over or evidence.disturbed:
        return
    at, turn = next(
        (at, turn) for at, turn in reversed(list(enumerate(game.turns))) if cells & cells_of([turn])
    )
    rest = cells_of([turn]) - cells
    event = retell_turns(game, at, at, [Laying(turn.player, rest)] if rest else [])
    again = (evidence.photo,) if evidence.photo else ()
    answer = Answer(Message("Take them off the pad"), (event,), (Released(), *again))
    message = Message("Tiles of %(name)s's last turn have left the table.", name=game.players[turn.player])
    prompt = Prompt(Kind.MISSING, str(turn.id), message, (answer,), tuple(sorted(cells)))
    yield Matter(prompt.or_leave(Message("Keep them")), max(MISSING_AFTER, now.quiet))


def faint_tiles(now: Situation) -> Iterator[Matter]:
    """These are likelier no tiles, so they hold up no move."""
    for seen in now.evidence.doubtful:
        if seen.cell not in now.evidence.tiles and seen.cell not in now.move and not now.game.over:
            yield Matter(which_tile(seen, str(seen.cell)), ASK_AFTER)


def cut_off_turns(now: Situation) -> Iterator[Matter]:
    turns = [
        turn
        for turn in now.stories[0].turns
        if turn.cells <= now.game.board.keys() and partly_unseen(now, turn)
    ]
    if turns and not now.game.over:
        message = Message(
            "The camera cannot see all of the board. Is this right: %(turns)s?",
            turns=turns_label(now.game.players, turns),
        )
        cells = tuple(sorted(cell for turn in turns for cell in turn.cells))
        yield Matter(
            Prompt(Kind.UNSEEN, str(min(turns[0].cells)), message, cells=cells).or_leave(
                Message("That is right")
            )
        )


def typed_twice(now: Situation) -> Iterator[Matter]:
    """Between photos a typed turn often scores as the last did. Under a camera it is seldom a new one."""
    game = now.game
    for before, turn in pairwise(game.turns):
        if (
            turn.id not in now.evidence.typed
            or not isinstance(before.play, Place)
            or turn.points != before.points
        ):
            continue
        if turn.player == before.player or (before.tiles[0][0] in now.evidence.arms and not turn.tiles):
            message = Message(
                "%(name)s's %(points)d was already on the pad. Was it entered twice?",
                name=game.players[before.player],
                points=turn.points,
            )
            remove = Answer(Message("Yes, take one off"), (_without(game, turn),))
            yield Matter(
                Prompt(Kind.PAD, f"twice {turn.id}", message, (remove,)).or_leave(Message("No, two turns"))
            )


def miscounts(now: Situation) -> Iterator[Matter]:
    """For each typed turn whose tiles make other points, the latest first."""
    game, typed = now.game, now.evidence.typed
    for at, turn in reversed(list(enumerate(game.turns))):
        if not (turn.tiles and isinstance(turn.play, Points) and typed.get(turn.id) == turn.points):
            continue
        later = cells_of(game.turns[at:])
        verdict = judge_in_play(
            {cell: tile for cell, tile in game.board.items() if cell not in later}, turn.tiles
        )
        if verdict.legal and verdict.points != turn.points:
            message = Message(
                "%(name)s's tiles make %(counted)d, but %(typed)d was entered.",
                name=game.players[turn.player],
                counted=verdict.points,
                typed=turn.points,
            )
            mend = Answer(
                Message("Make it %(points)d", points=verdict.points),
                (Replace(at, Place(turn.tiles, stands=True)),),
            )
            prompt = Prompt(
                Kind.PAD, f"miscount {turn.id}", message, (mend,), tuple(sorted(dict(turn.tiles)))
            )
            growing = at == len(game.turns) - 1 and not now.move
            yield Matter(prompt.or_leave(Message("Keep %(points)d", points=turn.points)), now.quiet * growing)


def wrong_names(now: Situation) -> Iterator[Matter]:
    if prompt := swap_offer(now):
        yield Matter(prompt)


def held_tiles(now: Situation) -> Iterator[Matter]:
    if now.evidence.holds and now.evidence.pending and not now.game.over:
        message = Message("Tiles that are off the pad still lie on the table. They count if play goes on.")
        answer = Answer(Message("Score them"), said=(Released(),))
        yield Matter(Prompt(Kind.NOTE, f"held {now.game.version}", message, (answer,)))


ABOUT_THE_MOVE: tuple[Callable[[Situation], Matter | None], ...] = (
    after_the_end,
    instead_of_missing_tiles,
    unclear_opening,
    doubtful_tile,
    cut_off_photo,
    illegal_move,
    several_turns,
    still_being_laid,
)
ABOUT_THE_PAD: tuple[Callable[[Situation], Iterator[Matter]], ...] = (
    missing_tiles,
    faint_tiles,
    wrong_names,
    typed_twice,
    miscounts,
    cut_off_turns,
    held_tiles,
)


@lru_cache(maxsize=1)
def about_the_move(now: Situation) -> Matter | None:
    return next(filter(None, (rule(now) for rule in ABOUT_THE_MOVE)), None) if now.move else None


def which_tile(seen: Seen, about: str) -> Prompt:
    answers = [_naming(seen.cell, tile) for tile in guesses(seen)]
    if seen.presence < SURELY_A_TILE:
        answers.append(Answer(Message("No tile"), said=(Named(seen.cell),)))
    return Prompt(Kind.TILE, about, Message("Which tile is this?"), tuple(answers), (seen.cell,))


def partly_unseen(now: Situation, turn: Laying) -> bool:
    """Whether the turn, or a trade before it, may look as it does only because the camera cannot see all."""
    obscured = now.evidence.obscured
    return bool(obscured) and (bool(turn.skipped) or bridged(turn, obscured) or now.may_go_on(turn, obscured))


def _naming(cell: Cell, tile: Tile) -> Answer:
    return Answer(tile_name(tile), said=(Named(cell, tile),), tile=tile)


def _foul(now: Situation, turns: list[Laying]) -> Prompt:
    """On all the tiles of these turns, as one move."""
    cells, board = sorted(cell for turn in turns for cell in turn.cells), dict(now.board)
    move = [(cell, board.pop(cell)) for cell in cells]
    verdict = judge_in_play(board, move)
    verdict = verdict if verdict.faults else next(turn.verdict for turn in turns if turn.verdict.faults)
    rule, answers = verdict.faults[0].sentence, [now.accepting(Message("Let it stand"))]
    message = Message("Not legal. %(rule)s Take it back to go on.", rule=rule)
    if now.photographed:
        message = Message("Not legal. %(rule)s", rule=rule)
        answers.insert(0, Answer(Message("Take it back"), said=(Withdrawn(),)))
    # A foul can come of a slip in answering which tile it is.
    named = (seen for cell, seen in now.evidence.pending.items() if cell in cells and seen.named)
    answers += [_naming(seen.cell, tile) for seen in named for tile in guesses(seen)[1:]]
    return Prompt(Kind.FOUL, now.about, message, tuple(answers), verdict=verdict)


def _group_label(group: tuple[Seen, ...]) -> Message:
    return joined(tile_name(seen.tile) for seen in group)


def _rulings_at_the_end(game: Game) -> Iterator[Entry]:
    return takewhile(lambda entry: isinstance(entry.event, Ruling), reversed(game.record))


def _without(game: Game, typed: Turn) -> Retell:
    """Tiles that were matched to the typed turn meanwhile are the next player's."""
    at = next(at for at, entry in enumerate(game.record) if entry.id == typed.id)
    instead = [Entry(typed.id, Place(typed.tiles, stands=True))] if typed.tiles else []
    return Retell(at, (*instead, *game.record[at + 1 :]))
