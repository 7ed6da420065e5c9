"""How checks compare text: as a reader would, and in linear time."""

import re
from collections.abc import Callable
from functools import lru_cache

from rules.words import normalised

_PLAIN = {
    **dict.fromkeys(map(ord, "‘’‚‛"), "'"),
    **dict.fromkeys(map(ord, "“”„‟"), '"'),
    **dict.fromkeys(map(ord, "‐‑−"), "-"),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"), ""),
    # Full-width forms only: NFKC would also turn 10² into 102.
    **{code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)},
}
_INSIDE_NUMBER = re.compile(r"(?<=\d)|(?<=\d[.,])")
# Zero cents do not make another number; ".000" may be thousands.
_NUMBER_GOES_ON = re.compile(r"\d|[.,](?!00?(?![.,]?\d))\d")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|.)", re.DOTALL)


def trimmed(text: str) -> str:
    return normalised("NFC", text.strip())


def comparable(text: str, case_sensitive: bool = False) -> str:
    """The text without differences of white space, typography and Unicode form."""
    if not text.isascii():
        text = trimmed(text).translate(_PLAIN)
    return " ".join(trimmed(text if case_sensitive else text.casefold()).split())


def contains(text: str, part: str, case_sensitive: bool = False) -> bool:
    """Whether `part` stands in the text, other than as a piece of a longer number."""
    wanted = comparable(part, case_sensitive)
    if not wanted:
        return part in text
    if "*" not in wanted:
        text = text.replace("**", "")
    text = comparable(text, case_sensitive)
    start = -1
    while (start := text.find(wanted, start + 1)) >= 0:
        cut_before = wanted[0].isdigit() and _INSIDE_NUMBER.match(text, start)
        cut_after = wanted[-1].isdigit() and _NUMBER_GOES_ON.match(text, start + len(wanted))
        if not cut_before and not cut_after:
            return True
    return False


@lru_cache(maxsize=1024)
def matcher(pattern: str) -> Callable[[str], bool]:
    """A test for whether the pattern occurs in a text. A bad pattern is a `ValueError`."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    # JSON Schema and Python write \u00e9 where RE2 writes \x{00e9}.
    source = _ESCAPE.sub(lambda found: rf"\x{{{found[1]}}}" if found[1] else found[0], pattern)
    try:
        compiled = re2.compile(normalised("NFC", source).encode(), options)
    except re2.error as error:
        problem = clipped(error.args[0].decode(errors="replace"))
        raise ValueError(
            f"not a valid pattern in RE2 syntax, which has no look-around or back-references "
            f"({problem})"
        ) from None
    return lambda text: compiled.search(normalised("NFC", text).encode()) is not None


def clipped(text: str, limit: int = 120) -> str:
    """Short enough for a reason."""
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
