"""Zips that are written without a file, and read without trusting them."""

import io
import zlib
from collections.abc import Mapping
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from scorer.formats.parsing import Malformed
from scorer.messages import Message
from web.games.limits import MEGABYTE, Limits, TooLarge

LARGEST_PART = 64 * MEGABYTE  # what is held at once: the zip's list of files, one file, or one game's photos
MOST_SWELLING = 100  # times the zip's own size, past the largest part. Games swell about 15 times, photos not
ENCRYPTED = 1  # among a member's flags
UNZIPPABLE = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, OverflowError, ValueError)


class DamagedBackup(Malformed):
    @classmethod
    def changed(cls, name: str) -> "DamagedBackup":
        return cls(Message("Nothing was imported: %(name)s in the backup has been changed.", name=name))

    @classmethod
    def unreadable(cls, name: str) -> "DamagedBackup":
        return cls(Message("Nothing was imported: %(name)s in the backup is damaged.", name=name))


class StreamedFile(io.BytesIO):
    """A file whose start can be sent while it grows. Unlike a stream, it lets each size precede its data."""

    taken = 0  # bytes

    def take(self) -> bytes:
        data = self.getvalue()
        self.taken += len(data)
        super().seek(0)
        self.truncate()
        return data

    def tell(self) -> int:
        return self.taken + super().tell()

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        assert whence == io.SEEK_SET
        return self.taken + super().seek(position - self.taken)


class BoundedReader:
    """`ZipFile` reads the list of files in one piece, however long the zip says that it is."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.seekable, self.tell = file.seek, file.seekable, file.tell

    def read(self, size: int = -1) -> bytes:
        if size > LARGEST_PART:
            raise part_too_large()
        return self._file.read(size)


class Unzipper:
    """It refuses a zip that is too large by its list alone, and unpacks no more than the list states."""

    def __init__(self, file: IO[bytes], limits: Limits) -> None:
        size = file.seek(0, io.SEEK_END)
        try:
            self._archive = ZipFile(cast(IO[bytes], BoundedReader(file)))
        except UNZIPPABLE as error:
            raise DamagedBackup(
                Message("Nothing was imported: this zip is cut short or damaged. Copy or download it again.")
            ) from error
        # Some programs on Windows write its own separator.
        self._members = {one.filename.replace("\\", "/"): one for one in self._archive.infolist()}
        unpacked = sum(one.file_size for one in self._members.values())
        if unpacked > limits.file:
            raise TooLarge(limits.file_too_large)
        if unpacked > max(LARGEST_PART, MOST_SWELLING * size):
            raise TooLarge(
                Message(
                    "Nothing was imported: this zip unpacks to more than %(most)d times its size."
                    " No backup does.",
                    most=MOST_SWELLING,
                )
            )

    def names(self) -> list[str]:
        return list(self._members)

    def read_all(self, folder: str, checksums: Mapping[str, int]) -> dict[str, bytes]:
        files, size = {}, 0
        for name, checksum in checksums.items():
            files[name] = self.read(f"{folder}/{name}", checksum)
            if (size := size + len(files[name])) > LARGEST_PART:
                raise part_too_large()
        return files

    def read(self, name: str, checksum: int | None = None) -> bytes:
        if (member := self._members.get(name)) is None:
            raise DamagedBackup(
                Message("Nothing was imported: %(name)s is missing from the backup.", name=name)
            )
        if member.flag_bits & ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise DamagedBackup(
                Message("Nothing was imported: this zip has a password, or an unusual kind of compression.")
            )
        if member.file_size > LARGEST_PART:
            raise part_too_large()
        try:
            with self._archive.open(member) as file:
                data = file.read(member.file_size + 1)  # at its end, the zip's own checksum is compared
        except UNZIPPABLE as error:
            raise DamagedBackup.unreadable(name) from error
        if checksum not in (None, member.CRC):
            raise DamagedBackup.changed(name)
        return data


def part_too_large() -> TooLarge:
    return TooLarge(Message("One part of the file is over %(most)d MB.", most=LARGEST_PART // MEGABYTE))
