"""Scores games from photos, and turns what a photo leaves open into a call to the table."""

import threading
from functools import partial

from scorer.game.game import Game
from scorer.game.table import GameOver
from scorer.messages import Message
from vision.follow import Memory, Outcome, answered, follow
from vision.images.photos import decode
from vision.questions import Answer, placing
from vision.read.model import load_model
from vision.read.reader import read
from vision.read.reading import Photo, Reading
from web.games.notices import Call, Choice
from web.games.service import Games


class PhotoScorer:
    def __init__(self, games: Games) -> None:
        self._games = games
        self._memories: dict[str, Memory] = {}
        self._lock = threading.Lock()  # one photo at a time: decoding one can take hundreds of megabytes

    def read(self, data: bytes) -> Reading:
        """What a photo shows, apart from any game."""
        with self._lock:
            return read(decode(data), load_model())

    def score(self, game_id: str, data: bytes) -> tuple[Game, Outcome]:
        with self._lock:
            if self._games.get(game_id).over:
                raise GameOver
            return self._follow(game_id, decode(data))

    def _follow(self, game_id: str, photo: Photo) -> tuple[Game, Outcome]:
        game = self._games.get(game_id)
        outcome = follow(game, photo, load_model(), self._memories.get(game_id, Memory()))
        call = self._call(game_id, game.apply(*outcome.events), photo, outcome)
        game = self._games.change(game_id, game.version, outcome.events, outcome.evidence, call)
        self._memories[game_id] = outcome.memory
        return game, outcome

    def _call(self, game_id: str, game: Game, photo: Photo, outcome: Outcome) -> Call:
        if question := outcome.question:
            choices = tuple(
                Choice(
                    answer.label, answer.events, answer.tile, partial(self._answered, game_id, photo, answer)
                )
                for answer in question.answers
            )
            return Call(
                outcome.message,
                outcome.move,
                None,
                question.cell,
                question.picture,
                choices,
                outcome.evidence,
            )
        if outcome.result == "illegal":
            choices = (
                Choice(Message("Take it back")),
                Choice(Message("Let it stand"), placing(game, [outcome.move])),
            )
            message = Message("Not legal. %(rule)s", rule=outcome.message)
            return Call(message, outcome.move, outcome.verdict, choices=choices, evidence=outcome.evidence)
        return Call(outcome.message)

    def _answered(self, game_id: str, photo: Photo, answer: Answer) -> None:
        with self._lock:
            self._memories[game_id] = answered(self._memories[game_id], answer)
            if not answer.events:  # it settled what the photo shows, but not yet what that scores
                self._follow(game_id, photo)
