"""Seeded damage to sound samples. `REDRAFT_FUZZ=100` tries a hundred times as many."""

import os
import random
import re
from copy import deepcopy

import pydantic_core

from rules.errors import Refusal

EFFORT = int(os.environ.get("REDRAFT_FUZZ", "1"))

PIECES = [
    *"\"',;|\t\r\n[]{}:#&*!%@-?<>\\= \x00\x1f\x85\u2028\ufeff\u0301é😀²٣",
    *["\r\n", '""', "\\ud800", "\\u0000", "\\U99999999", "{{", "}}", "<<: ", "&a ", "*a", "---\n"],
    *["%YAML 1.3\n---\n", "%TAG ! x\n", "!!binary ", "? ", "|+9\n", "- ", "NaN", "1e999", "-0"],
    *["9" * 5000, "[" * 70, "[" * 2000, "&#" + "9" * 5000, "<![", "<!--", "<?", "null", "true"],
]
VALUES = [
    *[None, True, 0, -1, 1.5, 2**31, 10**30, 1e308, float("nan"), "", " ", "x" * 300, "²", "-1"],
    *["\x00", "\ud800", "[", "{}", "[1]", '[{"type": "text"}]', '"\\ud800"', "1e999", "sNaN"],
    *["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "1969-01-01", "file://x"],
    *[[], {}, [None], [[]], [{}], {"": {}}, {"0": 1}, {"type": []}, {"role": 1}, ["a", 1]],
    *["[" * depth + "]" * depth for depth in (70, 300, 950)],
]


def scrambled(text, draw):
    """With a few of its words and signs replaced, dropped, doubled or moved."""
    parts = re.findall(r"\w+|\W", text)
    for _ in range(draw.randint(1, 4)):
        at, to = draw.randrange(len(parts) + 1), draw.randrange(len(parts) + 1)
        at *= draw.random() > 0.05  # Much is special at the start of a file.
        new = draw.choice([[draw.choice(PIECES)], [], parts[to : to + draw.randint(1, 12)]])
        parts[at : at + draw.choice([0, 1, 1, 3])] = new
    return "".join(parts)


def flipped(data, draw):
    damaged = bytearray(data)
    for _ in range(draw.randint(1, 3)):
        damaged[draw.randrange(len(damaged))] = draw.choice([0, 255, draw.randrange(256)])
    return bytes(damaged)


def reshaped(document, draw):
    """JSON data with a few values dropped, or replaced by odd ones or by others of its own."""
    document = deepcopy(document)
    for _ in range(draw.randint(1, 3)):
        if places := list(_places(document)):
            (holder, key), (other, its) = draw.choice(places), draw.choice(places)
            holder[key] = deepcopy(draw.choice([other[its], _deep(draw), *draw.sample(VALUES, 6)]))
            if draw.random() < 0.15:
                del holder[key]
    return document


def _deep(draw):
    value = []
    for _ in range(draw.choice([1, 3, 66])):
        value = [value]
    return value


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def assert_no_crash(make, read, tries):
    """`read` raises only refusals that can be shown. Each other kind is named with a seed."""
    found, accepted = {}, 0
    for seed in range(tries * EFFORT):
        given = make(random.Random(seed))
        try:
            try:
                read(given)
                accepted += 1
            except Refusal as refusal:
                pydantic_core.to_json(refusal.message)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A panic in a library written in Rust is no Exception.
            place = error.__traceback__
            while place.tb_next:
                place = place.tb_next
            where = f"{place.tb_frame.f_code.co_filename}:{place.tb_lineno}"
            found.setdefault(where, f"seed {seed}: {error!r:.200}")
    assert accepted, "no damaged sample was read, so the later steps went untried"
    assert not found, "\n".join(f"{where} {what}" for where, what in found.items())
