"""Seeded ways to spoil JSON and bytes."""

import json

ODD_VALUES = [
    *[None, True, False, -1, 0, 1, 2, 7, 999_999, 2**70, 1.5, float("nan"), float("inf")],
    *["", "1", "x" * 300, "\ud800", "\x00", "<b>", "%(x)s", "red", "place", [], [[]], [None], {}, {"x": {}}],
]


def spoiled(value, chance):
    """The value with one part of it replaced, dropped or doubled."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    copy = value.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if (roll := chance.random()) < 0.15:
        del copy[key]
    elif roll < 0.25 and isinstance(copy, list):
        copy.append(copy[key])
    else:
        copy[key] = spoiled(copy[key], chance)
    return copy


def spoiled_bytes(data, chance):
    at = chance.randrange(min(len(data), chance.choice([40, 700, len(data)])))
    return chance.choice([data[:at], data[at:], data[:at] + chance.randbytes(4) + data[at + 4 :]])


def spoiled_json(value, chance):
    if chance.random() < 0.1:
        return spoiled_bytes(json.dumps(value).encode(), chance)
    return json.dumps(spoiled(value, chance)).encode()
