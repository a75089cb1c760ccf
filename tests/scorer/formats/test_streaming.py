"""JSON that is read in pieces means the same as JSON that is read whole."""

import io
import json
import random

import pytest

from scorer.formats import streaming
from scorer.formats.parsing import Malformed, decode_json
from scorer.formats.streaming import JsonStream
from tests.web.damage import spoiled_bytes

DOCUMENT = {"a": -1.25e30, "games": [12345, '李 "\\ 🎲' * 9, {"b": [True, None]}, [], 7], "c": {}}


def walked(data):
    stream = JsonStream(io.BytesIO(data).read)
    if stream.peek() == "{":
        keys = stream.keys()
        found = {key: list(stream.items()) if stream.peek() == "[" else stream.value() for key in keys}
    else:
        found = stream.value()
    stream.finish()
    return found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_wherever_the_pieces_are_cut(monkeypatch, encoding):
    for size in range(1, 40):
        monkeypatch.setattr(streaming, "CHUNK", size)
        assert (
            walked(json.dumps(DOCUMENT, ensure_ascii=size % 2, indent=size % 3).encode(encoding)) == DOCUMENT
        )


def test_spoilt_text_is_refused_as_it_would_be_whole(monkeypatch):
    monkeypatch.setattr(streaming, "CHUNK", 7)
    chance, data = random.Random(0), json.dumps(DOCUMENT, indent=1).encode()
    for spoilt in (spoiled_bytes(data, chance) for _ in range(300)):
        try:
            expected = decode_json(spoilt)
        except Malformed:
            with pytest.raises(Malformed):
                walked(spoilt)
        else:
            assert walked(spoilt) == expected


FAULTS = {
    "line 5, column 27": '{"games": [\n1,\n2,\n3,\n' + " " * 20 + '{"a": ?}]}',
    "nested more than 32": '{"games": [' + "[" * 31 + "]" * 31 + "]}",
    "more than 32 deep": '{"a": {"b": ' + "[" * 100_000,
    "too many digits": '{"a": ' + "1" * 5000 + "}",
    "it is empty": " \n",
}


@pytest.mark.parametrize(("cause", "text"), FAULTS.items(), ids=FAULTS)
def test_the_cause_is_named(monkeypatch, cause, text):
    monkeypatch.setattr(streaming, "CHUNK", 5)
    with pytest.raises(Malformed, match=cause):
        walked(text.encode())
