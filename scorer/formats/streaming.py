"""JSON that is too large to hold at once, read a value at a time."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from scorer.formats.parsing import (
    LARGEST_JSON,
    NO_JSON,
    NOT_TEXT,
    TOO_DEEP,
    TOO_MANY_DIGITS,
    Malformed,
    check_depth,
    not_json,
    without_repeats,
)
from scorer.messages import Message

CHUNK = 2**16  # bytes
MARGIN = 16  # characters; this near to the end of what was read, a value may only seem whole or broken
SPACE = re.compile(r"[ \t\r\n]*")


class JsonStream:
    """The caller walks the outer object and list, and takes what is in them with `value`."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        head = b""
        while len(head) < 4 and (more := read(4 - len(head))):
            head += more
        self._decoder = codecs.getincrementaldecoder(json.detect_encoding(head))()
        self._json = json.JSONDecoder(object_pairs_hook=without_repeats)
        self._text, self._at, self._ended = self._decoded(head), 0, not head
        self._line, self._column = 1, 1  # of the start of `_text`
        self._depth = 0
        while self.peek() == "\ufeff":
            self._at += 1
        if not self.peek():
            raise Malformed(NO_JSON)

    def peek(self) -> str:
        """The next character that is no space; at the end, nothing."""
        while True:
            space = SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or self._ended:
                return self._text[self._at : self._at + 1]
            self._fill()

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._json.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_off = error.pos + MARGIN > len(self._text) or error.msg.startswith("Unterminated")
                if self._ended or not cut_off:
                    raise self._fault(error.msg, error.pos) from error
            except RecursionError as error:
                raise Malformed(TOO_DEEP) from error
            except ValueError as error:
                raise Malformed(TOO_MANY_DIGITS) from error
            else:
                if self._ended or end + MARGIN <= len(self._text):
                    check_depth(self._text[self._at : end], self._depth)
                    self._at = end
                    return value
            if len(self._text) - self._at > LARGEST_JSON:
                raise Malformed(Message("One part of the file is over %(most)d MB.", most=LARGEST_JSON >> 20))
            self._fill()

    def keys(self) -> Iterator[str]:
        """Each key of the object that comes next. Take its value before asking for another."""
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self._fault("Expecting property name enclosed in double quotes", self._at)
            key = self.value()
            self._expect(":")
            yield key

    def items(self) -> Iterator[Any]:
        """Each value in the list that comes next."""
        for _ in self._members("[", "]"):
            yield self.value()

    def finish(self) -> None:
        if self.peek():
            raise self._fault("Extra data", self._at)

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        self._depth += 1
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self._expect(",")
                yield
        self._expect(closing)
        self._depth -= 1

    def _expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._fault(f"Expecting '{mark}' delimiter", self._at)
        self._at += 1

    def _fill(self) -> None:
        """Drops what was taken, and at least doubles the rest, so that a long value is seldom tried again."""
        self._line, self._column = self._place(self._at)
        parts, wanted = [self._text[self._at :]], max(CHUNK, len(self._text) - self._at)
        while wanted > 0 and not self._ended:
            data = self._read(CHUNK)
            parts.append(self._decoded(data))
            wanted, self._ended = wanted - len(data), not data
        self._text, self._at = "".join(parts), 0

    def _decoded(self, data: bytes) -> str:
        try:
            return self._decoder.decode(data, final=not data)
        except UnicodeError as error:
            raise Malformed(NOT_TEXT) from error

    def _place(self, at: int) -> tuple[int, int]:
        breaks = self._text.count("\n", 0, at)
        return self._line + breaks, at - self._text.rfind("\n", 0, at) if breaks else self._column + at

    def _fault(self, cause: str, at: int) -> Malformed:
        return not_json(*self._place(at), cause)
