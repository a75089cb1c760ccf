"""JSON that is read in pieces means the same as JSON that is read whole."""

import io
import json
import random

import ijson
import pytest

from scorer.formats import streaming
from scorer.formats.parsing import Malformed, decode_json
from scorer.formats.streaming import JsonStream
from tests.web.damage import spoiled_bytes

# ijson's parser in Python reports an unfinished document when it is discarded after a refusal.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")

DOCUMENT = {"a": -1.25e30, "games": [12345, '李 "\\ 🎲' * 9, {"b": [True, None]}, [], 7], "c": {}, "d": [1]}


@pytest.fixture(autouse=True, params=["yajl2_c", "python"], ids=["computer", "phone"])
def backend(request, monkeypatch):
    monkeypatch.setattr(ijson, "basic_parse", ijson.get_backend(request.param).basic_parse)


def walked(data):
    stream = JsonStream(io.BytesIO(data).read)
    if games := list(stream.take_items("games")):
        assert stream.rest["games"] == []
        return stream.rest | {"games": games}
    return stream.rest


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
    '"games": 3': '{"games": [1, 2, 3, {"a": ?}]}',
    '"games": 1': '{"games": [{}, {"a": "cut o',
    '"games": 2': '{"games": [1, 2]} more',
    '"a" is given twice': '{"games": [{"a": 1, "a": 2}]}',
    "One part of the file": '{"games": ["' + "a" * 6000 + '"]}',
    "nested more than 32": '{"games": [' + "[" * 31 + "]" * 31 + "]}",
    "more than 32 deep": '{"a": {"b": ' + "[" * 100_000,
    "not valid JSON": '{"a": ' + "1" * 5000 + "}",
    "it is empty": "",
}


@pytest.mark.parametrize(("cause", "text"), FAULTS.items(), ids=FAULTS)
def test_the_cause_is_named(monkeypatch, cause, text):
    monkeypatch.setattr(streaming, "CHUNK", 5)
    monkeypatch.setattr(streaming, "LARGEST_JSON", 5500)
    with pytest.raises(Malformed, match=cause):
        walked(text.encode())


def test_text_in_an_old_encoding_is_named():
    with pytest.raises(Malformed, match="Save it as UTF-8"):
        walked('{"games": ["Jürgen"]}'.encode("cp1252"))
