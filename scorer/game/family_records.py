"""The family's records, and which of them a game breaks."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from scorer.game.game import Game
from scorer.game.standings import outcome, own_turns
from scorer.game.table import Turn


class Feat(StrEnum):
    TURN = auto()  # the points of one turn, without the bonus for going out
    GAME = auto()  # a final total, without any head start. A game that ended at its target has none
    QWIRKLES = auto()  # of one player in one game
    STREAK = auto()  # wins in a row, among the games that the player took part in


@dataclass(frozen=True, slots=True)
class Rivalry:
    """What the other games mean for one game."""

    marks: Mapping[Feat, int]  # the figures to beat. Where there is none, there is no record to break
    streaks: Mapping[str, int]  # the winners' runs that end with this game, by their casefolded names


@dataclass(frozen=True, slots=True)
class Broken:
    feat: Feat
    seat: int
    figure: int
    turn: Turn | None = None  # None if the game's end did it
    holder: str | None = None  # of a streak, where two share the seat: each has their own


def broken(game: Game, rivalry: Rivalry, hidden: Collection[Turn] = ()) -> list[Broken]:
    """In the order in which they fell. A hidden turn raises the mark, and is not told."""
    found = [one for one in _in_play(game, rivalry.marks) if one.turn not in hidden]
    return [*found, *_at_the_end(game, rivalry)]


def _in_play(game: Game, to_beat: Mapping[Feat, int]) -> Iterator[Broken]:
    marks, qwirkles = dict(to_beat), Counter[int]()
    for turn in (turn for turn in own_turns(game) if turn.player in game.order):
        qwirkles[turn.player] += turn.qwirkles
        for feat, figure in ((Feat.TURN, turn.points), (Feat.QWIRKLES, qwirkles[turn.player])):
            if feat in marks and figure > marks[feat]:
                marks[feat] = figure
                yield Broken(feat, turn.player, figure, turn)


def _at_the_end(game: Game, rivalry: Rivalry) -> Iterator[Broken]:
    if not (ended := outcome(game)).counts:
        return
    figures = {
        Feat.GAME: [
            Broken(Feat.GAME, seat, 0 if ended.to_target or result.left else result.scored)
            for seat, result in enumerate(ended.results)
        ],
        Feat.STREAK: [
            Broken(
                Feat.STREAK,
                seat,
                rivalry.streaks.get(name.casefold(), 0),
                holder=name if result.pair else None,
            )
            for seat, result in enumerate(ended.results)
            for name in result.people
        ],
    }
    for feat, reached in figures.items():
        if feat in rivalry.marks and (best := max(one.figure for one in reached)) > rivalry.marks[feat]:
            yield from (one for one in reached if one.figure == best)
