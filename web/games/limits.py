"""How much the database holds, and how much it may."""

from dataclasses import dataclass

from scorer.messages import Message, Refusal

MEGABYTE = 2**20
NEARLY_FULL = 0.75  # of the room for photos; on a phone that leaves several games to act in


class TooLarge(Refusal):
    pass


@dataclass(frozen=True, slots=True)
class Limits:
    """In bytes. A computer has only its disk."""

    file: int = 16 * 2**30  # of an import, packed or unpacked
    photos: int | None = None  # once the database holds this much, turns are saved without photos
    imports: int | None = None  # an import may fill the database up to this

    @property
    def file_too_large(self) -> Message:
        return Message(
            "Nothing was imported: that file holds more than %(most)d MB, which is the limit on this device."
            " A backup without photos is much smaller.",
            most=self.file // MEGABYTE,
        )

    def check_import(self, size: int) -> None:
        """`size` is that of the database, with what has been imported so far."""
        if self.imports is not None and size > self.imports:
            raise TooLarge(
                Message(
                    "Nothing was imported: with that file, this device would hold more than its limit of"
                    " %(most)d MB. Remove old photos here, or import a backup without photos.",
                    most=self.imports // MEGABYTE,
                )
            )


@dataclass(frozen=True, slots=True)
class Usage:
    used: int  # bytes
    photos: int
    room: int | None  # bytes, up to which photos are kept

    @property
    def full(self) -> bool:
        return self.room is not None and self.used >= self.room

    @property
    def nearly_full(self) -> bool:
        return self.room is not None and self.used >= NEARLY_FULL * self.room
