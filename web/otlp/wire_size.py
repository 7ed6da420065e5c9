"""How many fields a protobuf message holds. Parsed, one of two bytes can take two hundred."""

from typing import Any

MAX_FIELDS = 4_000_000
_VARINT, _WITH_LENGTH = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


def has_too_many_fields(body: bytes, descriptor: Any) -> bool:
    """Raises ValueError or IndexError for what is no such message."""
    if len(body) <= 2 * MAX_FIELDS:
        return False
    at, within = 0, [(len(body), descriptor.fields_by_number)]
    for _ in range(MAX_FIELDS + 1):
        if at >= len(body):
            return False
        while at >= within[-1][0]:
            within.pop()
        tag, at = _varint(body, at)
        if tag & 7 in (_VARINT, _WITH_LENGTH):
            size, at = _varint(body, at)
        elif (size := _FIXED_SIZES.get(tag & 7, 0)) == 0:
            raise ValueError("no field of proto3")
        field = within[-1][1].get(tag >> 3)
        if tag & 7 == _WITH_LENGTH and field and field.message_type:
            within.append((at + size, field.message_type.fields_by_number))
        elif tag & 7 != _VARINT:
            at += size
    return True


def _varint(body: bytes, at: int) -> tuple[int, int]:
    """The number, and where it ends."""
    if body[at] < 0x80:
        return body[at], at + 1
    number = 0
    for place in range(10):
        number |= (body[at + place] & 0x7F) << 7 * place
        if body[at + place] < 0x80:
            return number, at + place + 1
    raise ValueError("no number")
