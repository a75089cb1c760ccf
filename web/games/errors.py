"""Why a game cannot be read or changed. `web/routes/errors.py` gives each its HTTP status."""

from scorer.messages import Message, Refusal


class NoSuchGame(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("There is no such game. It may have been deleted."))


class DamagedGame(Refusal):
    def __init__(self, game_id: str) -> None:
        super().__init__(
            Message(
                "The game %(id)s is damaged and cannot be read. You can delete it in History.", id=game_id
            )
        )


class StaleVersion(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("The game has changed meanwhile. Look at it again, then retry."))


class TurnConflict(Refusal):
    """Someone else has entered or removed the turn meanwhile."""


class AlreadyEntered(TurnConflict):
    """Someone else has entered the very same thing."""


class NeedsConfirmation(Refusal):
    """The entry is probably a slip. It is taken if it is sent again as `sure`."""


class NoteChanged(Refusal):
    def __init__(self, note: str) -> None:
        super().__init__(Message("The note was changed on another page meanwhile. Check it, and save again."))
        self.note = note
