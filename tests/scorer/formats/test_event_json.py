"""Stored games are compared and merged by the text of their events."""

import json
from pathlib import Path

import pytest

from scorer.formats.event_json import event_json, parse_event
from scorer.formats.parsing import Malformed

EXPORTS = sorted((Path(__file__).parents[2] / "fixtures").glob("stored-*/export.json"))


@pytest.mark.parametrize("path", EXPORTS, ids=lambda path: path.parent.name)
def test_a_stored_event_is_written_again_letter_for_letter(path):
    events = [event for game in json.loads(path.read_bytes())["games"] for event in game["events"]]
    assert json.dumps([event_json(parse_event(event)) for event in events]) == json.dumps(events)


FAULTS = {
    '"points" is missing': {"type": "points"},
    '"player" must be a whole number, not 1.5': {"type": "pass", "player": 1.5},
    '"shift" must be true or false': {"type": "delete", "index": 0, "shift": "no"},
    '"name" must be text': {"type": "rename", "player": 0, "name": 7},
    '"seats" must be a list': {"type": "order", "seats": "01"},
    '"count" must be a whole number': {"type": "replace", "index": 0, "play": {"type": "trade", "count": []}},
    'Tile 1 of "tiles": "y" is missing': {"type": "place", "tiles": [{"x": 0}]},
}


@pytest.mark.parametrize(("cause", "event"), FAULTS.items(), ids=FAULTS)
def test_a_refusal_names_the_field(cause, event):
    with pytest.raises(Malformed, match=cause):
        parse_event(event)
