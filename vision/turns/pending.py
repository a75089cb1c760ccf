"""Decides about the tiles that are not yet on the pad: write them down, wait, call a foul, or ask."""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import NamedTuple

from scorer.game.events import End, Pass, Place, Rename, Replace, Reroll, Resume, Trade
from scorer.game.table import Ending
from scorer.messages import Message
from scorer.names import tile_name
from scorer.rules.moves import next_places
from scorer.rules.referee import judge_in_play
from scorer.tiles import Cell, Move, Tile
from vision.turns.changes import Linked, Named, Whose, Withdrawn
from vision.turns.doubts import guesses
from vision.turns.ledger import Ledger
from vision.turns.outlook import Answer, Kind, Prompt
from vision.turns.remarks import which_tile
from vision.turns.story import MISPLACED, Laying, Story
from vision.turns.writing import no_tiles, written

# Seconds after the last change. People try tiles, and mend most slips by themselves.
CALL_AFTER = 1.0  # a duplicate or a mismatch
ASK_AFTER = 3.0  # a doubtful tile, which a camera may yet read better
MISPLACED_AFTER = 15.0  # a gap, or tiles in two lines

CLEAR_PHOTO = 0.85  # probability of the totals that a photo leads to, from which it is scored unasked
MOST_SPLITS = 3  # offered at once
MOST_NAMES = 3  # offered as "That was ..."; any other player is a tap on their total away


class Decision(NamedTuple):
    withheld: Set[Cell] = frozenset()  # not to be written yet
    prompt: Prompt | None = None
    wait: float = math.inf  # seconds after the last change, at which to decide again


@dataclass(frozen=True)
class Pending:
    ledger: Ledger
    stories: tuple[Story, ...]  # the likeliest first
    idle: float  # seconds since the last change; infinite after a photo
    quiet: float
    hidden: tuple[Cell, ...]  # where the last photo could not see

    @cached_property
    def turns(self) -> list[Laying]:
        """The turns of the likeliest story that have a pending tile."""
        return self._turns_of(self.stories[0])

    def decide(self) -> Decision:
        if not self.turns:
            return Decision()
        if self.ledger.game.over and not self._play_goes_on():
            return self._after_the_end()
        turn, cells = self.turns[-1], self._in_question()
        if doubts := self._doubts(cells):
            return self._after(ASK_AFTER, cells, doubts)
        if self._photo and (photo := self._of_the_photo(cells)):
            return Decision(cells, photo)
        if turn is not self.stories[0].turn:
            return Decision()
        if not turn.verdict.legal:
            return self._illegal(turn, cells)
        if self.idle >= self.quiet or (turn.fills and turn.fills.points == turn.points):
            return Decision()
        return Decision(cells, self._under_way(turn), self.quiet)

    @property
    def _photo(self) -> bool:
        return next(reversed(self.ledger.pending.values())).photo

    def _turns_of(self, story: Story) -> list[Laying]:
        return [turn for turn in story.layings if not turn.cells.isdisjoint(self.ledger.pending)]

    def _in_question(self) -> frozenset[Cell]:
        """Play has gone on over all other pending tiles: these are the last turn's, or the last photo's."""
        pending = self.ledger.pending
        last = next(reversed(pending.values()))
        turns = [
            turn
            for turn in self.turns
            if last.photo
            and any(cell in pending and pending[cell].batch == last.batch for cell in turn.cells)
        ]
        return frozenset(cell for turn in turns or self.turns[-1:] for cell in turn.cells if cell in pending)

    def _after(
        self, seconds: float, cells: Set[Cell], prompt: Prompt, meanwhile: Prompt | None = None
    ) -> Decision:
        return Decision(cells, prompt) if self.idle >= seconds else Decision(cells, meanwhile, seconds)

    def _accept(self, label: Message, story: Story | None = None) -> Answer:
        return Answer(label, written(self.ledger, story or self.stories[0]).events)

    def _about(self, cells: Set[Cell]) -> str:
        """The first tile stands for the move, so that it is one matter while it grows."""
        return str(next(cell for cell in self.ledger.pending if cell in cells))

    def _play_goes_on(self) -> bool:
        """Whether the count of the bag ended the game, and nobody stopped playing."""
        late = [at for at, turn in enumerate(self.turns) if turn.late]
        events = (entry.event for entry in reversed(self.ledger.game.record))
        stopped = isinstance(next(one for one in events if not isinstance(one, Rename)), End)
        by_count = not stopped and self.ledger.game.ending is not Ending.REACHED
        orderly = not self.ledger.missing and all(
            turn.verdict.legal and not turn.overdrawn for turn in self.turns
        )
        return by_count and orderly and (not late or late[0] < len(self.turns) - 1)

    def _after_the_end(self) -> Decision:
        """Clearing the table must not touch the result. Only a plain further move is worth a question."""
        cells, turn = frozenset(self.ledger.pending), self.turns[-1]
        if self.ledger.missing or len(self.turns) > 1 or not turn.verdict.legal or self.ledger.doubts:
            return Decision(cells)
        answer = self._accept(Message("Yes, score %(points)d", points=turn.points))
        if self.ledger.game.ending is Ending.REACHED and turn.cells.isdisjoint(self.ledger.written):
            answer = replace(answer, events=(*answer.events, Resume()))
        message = Message("The game is over, but there are new tiles. Does it go on?")
        return self._after(self.quiet, cells, Prompt(Kind.LATE, self._about(cells), message, (answer,)))

    def _doubts(self, cells: Set[Cell]) -> Prompt | None:
        doubts = [seen for seen in self.ledger.doubts if seen.cell in cells]
        if not doubts or (self._photo and all(turn.fills for turn in self.turns)):
            return None
        return which_tile(doubts[0], self._about(cells))

    def _of_the_photo(self, cells: Set[Cell]) -> Prompt | None:
        turns = [turn for turn in self.turns if turn.cells & cells]
        if not all(turn.verdict.legal for turn in turns):
            return self._foul(cells) if len(turns) > 1 or not turns[0].fills else None
        unclear = any(turn.fills for turn in turns) and share_of_the_best(self.stories) < CLEAR_PHOTO
        # Who has begun to type the turns of a photo may be about to type the rest.
        typing = any(self.ledger.landings[cell].overtaken for cell in cells)
        if unclear or sum(not turn.fills for turn in turns) > (0 if typing else 1):
            return self._splits(cells)
        move = tuple(self.ledger.as_read(turns[-1].cells).items())
        board = {cell: tile for cell, tile in self._board().items() if cell not in turns[-1].cells}
        if (
            self.hidden
            and not turns[-1].fills
            and not next_places(board, move).keys().isdisjoint(self.hidden)
        ):
            answer = self._accept(Message("Yes, score %(points)d", points=turns[-1].points))
            message = Message("Something covers the place beside the new tiles. Is this the whole move?")
            return Prompt(Kind.UNCLEAR, self._about(cells), message, (answer,), tuple(sorted(cells)))
        return None

    def _splits(self, cells: Set[Cell]) -> Prompt:
        answers: dict[Message, Answer] = {}
        for story in self.stories:
            turns = [turn for turn in self._turns_of(story) if turn.cells & cells]
            if len(answers) < MOST_SPLITS and all(turn.verdict.legal for turn in turns):
                new = [
                    Message(
                        "%(name)s %(points)d", name=self.ledger.game.players[turn.player], points=turn.points
                    )
                    for turn in turns
                    if not turn.fills
                ]
                label = reduce(_joined, new) if new else Message("No new turn")
                if label not in answers:
                    answers[label] = self._accept(label, story)
        message = (
            Message("Besides the turns that were typed, what was played?")
            if self.ledger.game.unfilled
            else Message(
                "The new tiles are not in one line. Were they several turns? If it was one, take it back."
            )
        )
        return Prompt(Kind.SPLIT, self._about(cells), message, tuple(answers.values()))

    def _board(self) -> dict[Cell, Tile]:
        return {**self.ledger.game.board, **self.ledger.as_read(self.ledger.pending)}

    def _foul(self, cells: Set[Cell]) -> Prompt:
        """On all the new tiles that are no typed turn's, as one move."""
        turns = [
            turn for turn in self.turns if turn.cells & cells and not (turn.fills and turn.verdict.legal)
        ]
        whole, board = {cell for turn in turns for cell in turn.cells}, self._board()
        move: Move = [(cell, board.pop(cell)) for cell in sorted(whole)]
        verdict = judge_in_play(board, move)
        verdict = verdict if verdict.faults else next(turn.verdict for turn in turns if turn.verdict.faults)
        stand = self._accept(Message("Let it stand"))
        if self._photo:
            message = Message("Not legal. %(rule)s", rule=verdict.faults[0].sentence)
            answers: tuple[Answer, ...] = (Answer(Message("Take it back"), said=(Withdrawn(),)), stand)
        else:
            message, answers = (
                Message("Not legal. %(rule)s Take it back to go on.", rule=verdict.faults[0].sentence),
                (stand,),
            )
        return Prompt(
            Kind.FOUL, self._about(cells), message, (*answers, *self._renamings(whole)), verdict=verdict
        )

    def _renamings(self, cells: Set[Cell]) -> Iterator[Answer]:
        """A foul can come of a slip in answering which tile it is."""
        for one in (self.ledger.landings[cell] for cell in sorted(cells & self.ledger.pending.keys())):
            others = [tile for tile in guesses(one.seen) if one.named and tile != one.tile]
            yield from (
                Answer(tile_name(tile), said=(Named(one.seen.cell, tile),), tile=tile) for tile in others
            )

    def _illegal(self, turn: Laying, cells: Set[Cell]) -> Decision:
        if self._photo:
            return Decision()  # a typed turn's tiles: the table has scored them, whatever they are
        landings = self.ledger.landings.values()
        if not self.ledger.game.board and len(landings) > 2 and not any(one.arm for one in landings):
            return Decision(cells)  # nobody was seen to lay it: it is a hand, lying open before the opening
        if set(turn.verdict.reasons) - MISPLACED:
            return self._after(CALL_AFTER, cells, self._foul(cells))
        about, parting = self._about(cells), tuple(self._new_turn(turn))
        waiting = Message(
            "Waiting for the move to be finished. %(rule)s", rule=turn.verdict.faults[0].sentence
        )
        last = self._foul(cells)
        if parting:
            message = Message(
                "The new tiles are not in one line. Were they several turns? If it was one, take it back."
            )
            last = Prompt(
                Kind.SPLIT, about, message, (*parting, self._accept(Message("It was one turn: let it stand")))
            )
        return self._after(MISPLACED_AFTER, cells, last, Prompt(Kind.MOVE, about, waiting, parting))

    def _under_way(self, turn: Laying) -> Prompt:
        game, about = self.ledger.game, self._about(turn.cells)
        if turn.fills:
            return Prompt(Kind.MOVE, about, Message("These tiles go to the turn that was entered as points."))
        message = Message("%(name)s: %(points)d so far.", name=game.players[turn.player], points=turn.points)
        count = len(game.players)
        if turn.skipped and turn.cells.isdisjoint(self.ledger.written):
            name = game.players[(turn.player - turn.skipped) % count]
            message = Message(
                "%(move)s %(name)s seems to have laid nothing this round.", move=message, name=name
            )
        first = next(cell for cell in self.ledger.pending if cell in turn.cells)
        others = [seat for step in range(count) if (seat := (game.next + step) % count) != turn.player]
        answers = (
            self._accept(Message("Done")),
            *self._same_turn(turn, first),
            *self._new_turn(turn),
            *self._laid_nothing(turn),
            *(
                Answer(
                    Message("That was %(name)s", name=game.players[seat]),
                    said=(Whose(seat, first),),
                    player=seat,
                )
                for seat in others[:MOST_NAMES]
            ),
        )
        return Prompt(
            Kind.MOVE, about, message, answers, verdict=turn.verdict, turn=turn.cells, player=turn.player
        )

    def _same_turn(self, turn: Laying, first: Cell) -> Iterator[Answer]:
        game, board = self.ledger.game, self._board()
        earlier = [
            at for at, one in enumerate(game.turns) if one.tiles and turn.cells.isdisjoint(dict(one.tiles))
        ]
        if (
            not earlier
            or earlier[-1] != len(game.turns) - 1
            or not isinstance((last := game.turns[-1]).play, Place)
        ):
            return
        move = [(cell, board.pop(cell)) for cell in sorted({*dict(last.tiles), *turn.cells})]
        if not judge_in_play(board, move).legal:
            return
        if last.id in self.ledger.own:
            yield Answer(Message("Same turn"), said=(Linked(first, last.tiles[0][0], together=True),))
        else:
            yield Answer(
                Message("Same turn"), (Replace(earlier[-1], replace(last.play, tiles=move, stands=True)),)
            )

    def _new_turn(self, turn: Laying) -> Iterator[Answer]:
        """The tiles that landed last are the next player's, if those before them are a move by themselves."""
        landings, board = self.ledger.landings, self._board()
        cells = [cell for cell in landings if cell in turn.cells]
        earlier = [cell for cell in cells if landings[cell].batch != landings[cells[-1]].batch]
        later = [(cell, board.pop(cell)) for cell in cells if cell not in earlier]
        if earlier and judge_in_play(board, later).legal:
            move = [(cell, board.pop(cell)) for cell in earlier]
            if judge_in_play(board, move).legal:
                following = (turn.player + 1) % len(self.ledger.game.players)
                yield Answer(
                    Message("New turn"), said=(Whose(turn.player, earlier[-1]), Whose(following, cells[-1]))
                )

    def _laid_nothing(self, turn: Laying) -> Iterator[Answer]:
        game = self.ledger.game
        if (
            turn.player == game.next
            and len(self.turns) == 1
            and turn.cells.isdisjoint(self.ledger.written)
            and game.turns
        ):
            name, play = game.players[game.next], no_tiles(game, game.bag == 0)
            labels = {
                Pass: Message("%(name)s passed", name=name),
                Trade: Message("%(name)s traded", name=name),
                Reroll: Message("%(name)s rolled again", name=name),
            }
            yield Answer(labels[type(play)], (play,))


def _joined(first: Message, second: Message) -> Message:
    return Message("%(first)s, %(second)s", first=first, second=second)


def share_of_the_best(stories: tuple[Story, ...]) -> float:
    """The probability that the likeliest story has the right totals."""
    best, weights = stories[0].totals, [math.exp(story.score - stories[0].score) for story in stories]
    return sum(weight for story, weight in zip(stories, weights, strict=True) if story.totals == best) / sum(
        weights
    )
