"""Ways to write a value in YAML."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from rules.files.spelled import Spelled

# Also those that some YAML readers take for a line break or a byte-order mark.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PLAIN = re.compile(r"(?!(?:true|false|null|yes|no|on|off)\Z)[^\W\d][\w .,/!?'()-]*(?<! )", re.I)


def quoted(text: str) -> str:
    escaped = json.dumps(text, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", escaped)


def inline(value: Any, style: str = "", in_flow: bool = True) -> str:
    """The value on one line, in the style of quoting that is asked for if that can hold it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(k)}: {inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    if value is None or isinstance(value, Spelled):
        return "null" if value is None else str(value)
    if style == "'" and value.isprintable():
        return "'" + str(value).replace("'", "''") + "'"
    if style != '"' and _PLAIN.fullmatch(value) and not (in_flow and re.search("[,?]", value)):
        return str(value)
    return quoted(value)


def nested(value: Any, indent: int) -> list[str]:
    """A mapping, or a list with mappings, as a block. No lines for what is better inline."""
    margin, lines = " " * indent, []
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for item in value:
            first, *rest = nested(item, indent + 2) or [inline(item)]
            lines += [f"{margin}- {first.lstrip()}", *rest]
    for key, item in value.items() if isinstance(value, dict) else ():
        header, below = "", nested(item, indent + 2)
        if isinstance(item, str) and "\n" in item and (block := next(blocks(item, 2, []), None)):
            header, below = f" {block[0]}", [line and f"{margin}  {line}" for line in block[1]]
        lines += [f"{margin}{inline(key)}:{header if below else ' ' + inline(item)}", *below]
    return lines


def blocks(text: str, indent: int, folded_before: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Headers and unindented lines for a block of text, folded first if it was folded before."""
    if _NEEDS_ESCAPE.search(text) or not text.strip():
        return
    chomping = "+" if text.endswith("\n\n") else "" if text.endswith("\n") else "-"
    indicators = (str(indent) if text.lstrip("\n")[0] in " \t" else "") + chomping
    lines = text.removesuffix("\n").split("\n")
    if folded_before:
        yield ">" + indicators, _folded(lines, folded_before)
    yield "|" + indicators, lines


def _folded(lines: list[str], before: list[str]) -> list[str]:
    """Paragraphs that did not change keep their line breaks."""
    paragraphs = re.split("\n\n+", "\n".join(before))
    kept = {paragraph.replace("\n", " "): paragraph.split("\n") for paragraph in paragraphs}
    width = max(72, *map(len, before))
    folded: list[str] = []
    for line in lines:
        wrapped = textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
        folded += [*kept.get(line, wrapped), ""] if line else [""]
    return folded[:-1]
