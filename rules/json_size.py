"""How many values JSON holds. Parsed, each takes a hundred bytes, however short it is written."""

MAX_VALUES = 2_000_000


def has_too_many_values(written: str | bytes | bytearray) -> bool:
    """Without parsing it. An item of a list and a key with its value count as one each."""
    if len(written) <= MAX_VALUES:
        return False
    data = written.encode(errors="replace") if isinstance(written, str) else written
    if _separators(data) <= MAX_VALUES:
        return False
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    if unescaped.count(b'"') > 4 * MAX_VALUES:
        return True
    return _separators(b"".join(unescaped.split(b'"')[::2])) > MAX_VALUES


def _separators(data: bytes | bytearray) -> int:
    return data.count(b",") + data.count(b"[") + data.count(b"{")
