"""An engine with its pad and its log, at which a test plays the table."""

import json
from datetime import UTC, datetime

from scorer.formats.exports import SavedGame
from scorer.game.game import Game
from scorer.game.house_rules import PLAIN
from scorer.tiles import CLASSIC
from vision.turns.changes import Edited, Waited
from vision.turns.engine import Engine
from vision.turns.log import Logged, change_json, parse_change
from vision.turns.logged_game import restore_engine
from vision.turns.prompts import Kind


class Table:
    def __init__(self, players=("Ann", "Ben"), variant=CLASSIC, rules=PLAIN):
        self.game = Game.new(players, variant, rules=rules)
        self.engine = Engine.start(self.game)
        self.events, self.log, self.now = [], [], 0.0
        self.raised = {}  # every call, question and correction so far, by its key

    @property
    def prompts(self):
        return self.engine.feedback.prompts

    @property
    def saved(self):
        game = self.game.opening
        return SavedGame(
            "a", datetime.now(UTC), game.players, game.variant, game.first, tuple(self.events), game.rules
        )

    def tell(self, change):
        self.engine, events = self.engine.take(change, self.game)
        self.log.append(Logged(change, self.game.version, len(events)))
        self.game = self.game.apply(*events)
        self.events += events
        assert self.game == self.engine.game
        self.raised |= {prompt.key: prompt for prompt in self.prompts if prompt.kind is not Kind.MOVE}

    def enter(self, *events, said=()):
        self.game = self.game.apply(*events)
        self.events += events
        for change in said or [Edited()]:
            self.tell(change)

    def wait(self, seconds):
        self.now += seconds
        while self.engine.feedback.due <= self.now:
            self.tell(Waited(self.engine.feedback.due))

    def tap(self, label):
        answers = {str(answer.label): answer for prompt in self.prompts for answer in prompt.answers}
        assert label in answers
        self.enter(*answers[label].events, said=answers[label].said)

    def restart(self):
        stored = [
            Logged(parse_change(json.loads(json.dumps(change_json(one.change)))), one.version, one.wrote)
            for one in self.log
        ]
        before, self.engine = self.engine, restore_engine(self.saved, stored)
        assert self.engine == before
