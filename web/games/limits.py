"""How much the database holds, how much it may, and making room in it when the family asks."""

from dataclasses import dataclass

from scorer.messages import Message, Refusal

MEGABYTE = 2**20
NEARLY_FULL = 0.75  # of the room for photos; on a phone that leaves several games to act in
PHOTOS_AT_ONCE = 4  # removed in one write, which has to fit into the room that a full disk has spare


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
