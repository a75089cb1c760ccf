"""The first step of a hint, which says that there is a good move and does not name its tiles."""

from scorer.coach.player_view import PlayerView
from scorer.coach.strategy import Advice
from scorer.messages import Message


def nudge(view: PlayerView, advice: Advice) -> Message:
    """What kind of turn to look for. It is the strategy's choice, which need not have the most points."""
    if not advice.swap:
        best = advice.hints[0]
        if best.goes_out and not view.counts:
            return Message(
                "There is a good move that scores %(points)d, with the 6 for going out.", points=best.total
            )
        if not view.counts:
            return Message("There is a good move that scores %(points)d.", points=best.points)
        if len(best.tiles) == 1:
            return Message("There is a good move with one tile.")
        return Message("There is a good move with %(count)d tiles.", count=len(best.tiles))
    if not advice.swap.give:
        return advice.swap.advice
    if view.variant.rolls:
        if advice.hints:
            return Message("Rolling again looks better than laying.")
        return Message("Nothing fits. Time to roll again!")
    return (
        Message("A trade looks better than laying.")
        if advice.hints
        else Message("Nothing fits. Time to trade!")
    )
