"""Why the move is not yet on the pad, as an ordered list of small rules.

The first rule that applies keeps the move off the pad, until the table answers or play goes on.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from scorer.game.events import End, Place, Replace, Resume, Ruling
from scorer.game.table import Ending
from scorer.messages import Message
from scorer.names import tile_name
from scorer.rules.referee import judge_in_play
from scorer.tiles import Cell, Tile
from vision.turns.changes import Named, Photographed, Seen, Withdrawn
from vision.turns.evidence.open_turns import MOST_CHECKED, Source, cells_of
from vision.turns.evidence.unsure_tiles import SURELY_A_TILE, likely_tiles
from vision.turns.prompts import Answer, Kind, Prompt
from vision.turns.questions.doubts import join_with_commas, turns_label
from vision.turns.questions.move import move_under_way, new_turn, same_turn
from vision.turns.questions.situation import Matter, Situation
from vision.turns.stories.story import Laying
from vision.turns.stories.weights import MISPLACED, is_bridged

# Seconds after a camera's last change. People try tiles, and mend most slips by themselves.
CALL_AFTER = 1.0  # a duplicate or a mismatch
CALL_UNCOVERED_AFTER = 6.0  # the same, after a spell out of sight: what has left is noticed later
ASK_AFTER = 3.0  # a doubtful tile, which the camera may yet read better
MISPLACED_AFTER = 15.0  # a gap, or tiles in two lines

MOST_CHOICES = 3  # of openings, or of ways to split a photo's tiles into turns

WAIT = Matter(None)  # nothing is said, and nothing written
SEVERAL_TURNS = Message("The new tiles are not in one line. Were they several turns?")
BESIDES_TYPED = Message(
    "Besides the turns that were typed, what was played? If no answer fits, type that too and take the photo "
    "again."
)
TAKE_BACK = Answer(Message("Take it back"), said=(Withdrawn(),))


def after_the_end(now: Situation) -> Matter | None:
    """Clearing the table must not touch the result. Only a plain further move is worth a question."""
    game, evidence = now.game, now.evidence
    if not game.over:
        return None
    turns = [turn for turn in now.stories[0].turns if not turn.cells.isdisjoint(evidence.pending)]
    if evidence.missing or not all(turn.verdict.legal for turn in turns) or not turns:
        return WAIT
    rulings = takewhile(lambda event: isinstance(event, Ruling), (one.event for one in reversed(game.record)))
    stopped = game.ending is Ending.REACHED or any(isinstance(event, End) for event in rulings)
    if not stopped and (len(turns) > 1 or not turns[0].late):
        return None  # only the count of the bag ended the game, and nobody stopped playing
    if len(turns) > 1 or evidence.doubtful:
        return WAIT
    answer = _yes_answer(now)
    if game.ending is Ending.REACHED and turns[0].cells.isdisjoint(game.board):
        answer = replace(answer, events=(*answer.events, Resume()))
    message = Message("The game is over, but there are new tiles. Does it go on?")
    return Matter(_question(now, Kind.PAD, message, [answer]), evidence.quiet)


def instead_of_missing_tiles(now: Situation) -> Matter | None:
    """The move may be in the place of what has left the table. A scrap of paper can hide one tile, though."""
    evidence, board = now.evidence, now.game.board
    if evidence.disturbed:
        return WAIT if 2 * len(evidence.missing) > len(board) else None
    missing = evidence.missing & evidence.recent
    moved = not {board[cell] for cell in missing}.isdisjoint(evidence.seen[cell].tile for cell in now.move)
    replaced = evidence.photo and not missing.isdisjoint(seen.cell for seen in evidence.photo.tiles)
    whole = missing and any(turn.tiles and cells_of([turn]) <= missing for turn in now.game.turns)
    return WAIT if moved or replaced or whole else None


def which_opening(now: Situation) -> Matter | None:
    """A photo in which several groups could be the opening, or one that could be a hand."""
    photo = now.evidence.photo
    if now.game.board or not photo or not photo.openings:
        return None
    answers = [
        Answer(
            join_with_commas(tile_name(seen.tile) for seen in group), said=(Withdrawn(), Photographed(group))
        )
        for group in photo.openings[:MOST_CHOICES]
    ]
    message = (
        Message("Which tiles are the opening?") if answers[1:] else Message("Are these tiles the opening?")
    )
    return Matter(
        _question(now, Kind.TURNS, message, [*answers, replace(TAKE_BACK, label=Message("No opening yet"))])
    )


def opening_that_nobody_laid(now: Situation) -> Matter | None:
    """Tiles that a camera found lying may be a hand, or strewn."""
    steps = [step for step in now.evidence.steps if step.cells]
    vouched = any(step.source is not Source.CAMERA or step.arm or step.player is not None for step in steps)
    if now.game.board or vouched or now.move != now.evidence.pending.keys():
        return None
    if not now.turns[-1].verdict.legal:
        return WAIT if len(now.move) > 2 else None
    if len(steps) > 1:  # it was seen to grow
        return None
    no = Answer(Message("No opening yet"), said=tuple(map(Named, sorted(now.move))))
    question = _question(now, Kind.TURNS, Message("Are these tiles the opening?"), [_yes_answer(now), no])
    return Matter(question, now.evidence.quiet, move_under_way(now))


def doubtful_tile(now: Situation) -> Matter | None:
    seen = next((seen for seen in now.evidence.doubtful if seen.cell in now.move), None)
    return Matter(which_tile(seen, now.about), ASK_AFTER) if seen else None


def cut_off_photo(now: Situation) -> Matter | None:
    photo, new = now.evidence.photo, [turn for turn in now.turns if not turn.fills]
    if not photo or len(new) > 1 or not now.may_go_on(turn := now.turns[-1], frozenset(photo.hidden)):
        return None
    if turn.fills and turn.fills.points == turn.points:
        return None
    message = Message(
        "The move may go on where the photo cannot see. Is this all of it? If not, take another photo."
    )
    return Matter(_question(now, Kind.UNSEEN, message, [_yes_answer(now)] if turn.verdict.legal else []))


def rest_of_a_cut_move(now: Situation) -> Matter | None:
    """New tiles lie just where the photo before could not see, although the table called its move whole."""
    turn = now.turns[-1]
    if not _where_it_was_cut(now) or len(now.turns) > 1 or turn.said or not (same := [*same_turn(now, turn)]):
        return None
    message = Message("The marked tiles lie where the last photo could not see. Were they part of that turn?")
    return Matter(_question(now, Kind.TURNS, message, [*same, now.accepting(Message("New turn"))]))


def illegal_move(now: Situation) -> Matter | None:
    """A typed turn's tiles are no foul in a photo: the table has scored them, whatever they are."""
    turns = [turn for turn in now.turns if not (turn.fills and now.photographed)]
    if all(turn.verdict.legal or is_bridged(turn, now.evidence.obscured.keys()) for turn in turns):
        return None
    turn = turns[-1]
    if now.photographed or set(turn.verdict.reasons) - MISPLACED:
        uncovered = any(step.unseen and step.cells & now.move for step in now.evidence.steps)
        return Matter(_foul(now, turns), CALL_UNCOVERED_AFTER if uncovered else CALL_AFTER)
    parting = tuple(new_turn(now, turn))
    waiting = Message("Waiting for the move to be finished. %(rule)s", rule=turn.verdict.faults[0].sentence)
    stand = now.accepting(Message("It was one turn: let it stand"))
    question = _question(now, Kind.TURNS, SEVERAL_TURNS, [*parting, stand]) if parting else _foul(now, turns)
    return Matter(
        question, MISPLACED_AFTER, Prompt(Kind.MOVE, now.about, waiting, parting, player=turn.player)
    )


def several_turns(now: Situation) -> Matter | None:
    """A photo that shows more than one new turn, or that does not tell typed turns from a new one."""
    if not now.photographed:
        return None
    stories, typed = now.stories, sum(bool(turn.fills) for turn in now.turns)
    matched = len(now.evidence.owed) <= MOST_CHECKED and all(turn.verdict.legal for turn in now.turns)
    unclear = typed and (not matched or now.rival_share >= now.odds.unclear_photo)
    if len(now.turns) - typed <= 1 and not unclear:
        return None
    answers: dict[Message, Answer] = {}
    for story in stories:
        new = [turn for turn in now.turns_of(story) if not turn.fills]
        label = turns_label(now.game.players, new) if new else Message("No new turn")
        if len(answers) < MOST_CHOICES and label not in answers and all(turn.verdict.legal for turn in new):
            answers[label] = now.accepting(label, story)
    message = BESIDES_TYPED if typed else SEVERAL_TURNS
    return Matter(
        _question(now, Kind.TURNS, message, [*_completing_the_cut_move(now), *answers.values(), TAKE_BACK])
    )


def still_being_laid(now: Situation) -> Matter | None:
    turn, evidence = now.turns[-1], now.evidence
    complete = turn.fills and turn.fills.points == turn.points
    if complete or evidence.last_source is not Source.CAMERA or evidence.idle >= evidence.quiet:
        return None
    return Matter(None, evidence.quiet, move_under_way(now))


ABOUT_THE_MOVE: tuple[Callable[[Situation], Matter | None], ...] = (
    after_the_end,
    instead_of_missing_tiles,
    which_opening,
    opening_that_nobody_laid,
    doubtful_tile,
    cut_off_photo,
    rest_of_a_cut_move,
    illegal_move,
    several_turns,
    still_being_laid,
)


@lru_cache(maxsize=1)
def about_the_move(now: Situation) -> Matter | None:
    return next(filter(None, (rule(now) for rule in ABOUT_THE_MOVE)), None) if now.move else None


def withheld_tiles(now: Situation) -> frozenset[Cell]:
    if not about_the_move(now):
        return frozenset()
    return frozenset(now.evidence.pending) if now.game.over else now.move


def which_tile(seen: Seen, about: str) -> Prompt:
    answers = [_tile_answer(seen.cell, tile) for tile in likely_tiles(seen)]
    if seen.presence < SURELY_A_TILE:
        answers.append(Answer(Message("No tile"), said=(Named(seen.cell),)))
    return Prompt(Kind.TILE, about, Message("Which tile is this?"), tuple(answers), (seen.cell,))


def _where_it_was_cut(now: Situation) -> frozenset[Cell]:
    """The move's tiles that lie where the photo of the pad's last turn could not see."""
    last = cells_of(now.game.turns[-1:])
    photos = (photo for photo in now.evidence.accepted if {seen.cell for seen in photo.tiles} == last)
    return now.move.intersection(cell for photo in photos for cell in photo.hidden)


def _completing_the_cut_move(now: Situation) -> Iterator[Answer]:
    """The photo's other tiles are then weighed anew."""
    if not (rest := _where_it_was_cut(now)):
        return
    game, at = now.game, len(now.game.turns) - 1
    turn = game.turns[at]
    tiles = (*turn.tiles, *((cell, now.board[cell]) for cell in sorted(rest)))
    if points := game.before_turn(at).judge(tiles).points:
        name = game.players[turn.player]
        label = Message("%(name)s's move went on: %(points)d", name=name, points=points)
        yield Answer(label, (Replace(at, Place(tiles, turn.play.player)),))


def _question(now: Situation, kind: Kind, message: Message, answers: Sequence[Answer]) -> Prompt:
    return Prompt(kind, now.about, message, tuple(answers), tuple(sorted(now.move)))


def _yes_answer(now: Situation) -> Answer:
    return now.accepting(Message("Yes, score %(points)d", points=now.turns[-1].points))


def _tile_answer(cell: Cell, tile: Tile) -> Answer:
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
        message, answers = Message("Not legal. %(rule)s", rule=rule), [TAKE_BACK, *answers]
    # A foul can come of a slip in answering which tile it is.
    named = (seen for cell, seen in now.evidence.pending.items() if cell in cells and seen.named)
    answers += [_tile_answer(seen.cell, tile) for seen in named for tile in likely_tiles(seen)[1:]]
    return Prompt(Kind.FOUL, now.about, message, tuple(answers), verdict=verdict)
