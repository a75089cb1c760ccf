"""Reads JSON that is too large to hold at once."""

import codecs
import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import ijson

from scorer.formats.parsing import (
    DEEPEST_JSON,
    LARGEST_JSON,
    NO_JSON,
    NOT_TEXT,
    TOO_DEEP,
    Malformed,
    plain_key,
    repeated_key,
)
from scorer.messages import Message

CHUNK = 2**16  # bytes
TOO_LARGE = Message("One part of the file is over %(most)d MB.", most=LARGEST_JSON >> 20)
NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class JsonStream:
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._builder = ijson.ObjectBuilder(UniqueKeys)

    @property
    def rest(self) -> Any:
        """The document, without the items that were taken out of it."""
        return self._builder.value

    def take_items(self, key: str) -> Iterator[Any]:
        """Reads to the end, and takes each item out of the outer object's list of that name."""
        depth = taken = 0
        size = 0  # of what was read since the last item; the file took at least as many bytes for it
        items: list[Any] = []
        outer_key = ""
        try:
            for event, value in ijson.basic_parse(ijson.from_iter(self._utf8_chunks()), use_float=True):
                self._builder.event(event, value)
                depth += NESTING.get(event, 0)
                size += 1 + len(value) if isinstance(value, str) else 1
                if depth > DEEPEST_JSON or size > LARGEST_JSON:
                    raise Malformed(TOO_DEEP if depth > DEEPEST_JSON else TOO_LARGE)
                if depth == 1 and event == "map_key":
                    outer_key = value
                elif depth == 2 and event == "start_array" and plain_key(outer_key) == key:
                    items = self.rest[outer_key]
                elif depth == 2 and items:
                    size, taken = 0, taken + 1
                    yield items.pop()
        except UnicodeError as error:
            raise Malformed(NOT_TEXT) from error
        except (ijson.JSONError, json.JSONDecodeError) as error:
            message = Message(
                'This is not valid JSON, or it is cut off. Whole items in "%(what)s": %(count)d.',
                count=taken,
                what=key,
            )
            raise Malformed(message) from error

    def _utf8_chunks(self) -> Iterator[bytes]:
        start = b"".join(self._read(1) for _ in range(4))  # a read may give fewer bytes than it is asked for
        if not start:
            raise Malformed(NO_JSON)
        chunks = chain([start], iter(partial(self._read, CHUNK), b""))
        return map(str.encode, codecs.iterdecode(chunks, json.detect_encoding(start)))


class UniqueKeys(dict[str, Any]):
    def __setitem__(self, key: str, value: Any) -> None:
        if key in self:
            raise repeated_key(key)
        super().__setitem__(key, value)
