"""Makes YAML text hold other data, and touches only the values that differ.

One value is changed at a time, in the order of the file, and the text is read again. So
where a changed anchor spreads to an alias, that is the next difference, and is put right.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cli.project.spelling import blocks, inline, nested
from rules.errors import Refusal
from rules.files.spelled import Spelled
from rules.files.yaml_document import Document, KeyPath, Node, parse_document

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_BLOCK_HEADER = re.compile(r"[|>][-+0-9]*(?P<comment>[^\r\n]*)(?:\r\n?|\n|\Z)")
_COLON = re.compile(r"\s*:|")


@dataclass(frozen=True)
class _Slot:
    """A value in the text, with what surrounds it."""

    text: str
    key: Node
    value: Node
    in_flow: bool

    @property
    def newline(self) -> str:
        found = re.search(r"\r\n?|\n", self.text)
        return found[0] if found else "\n"


def rewrite(text: str, wanted: dict[str, Any], implied: dict[str, Any], name: str) -> str:
    """`wanted` is a document's data, and `implied` what the keys that it leaves out mean."""
    document, tried = parse_document(text, name), {text}
    while (path := _first_difference(document.root.data, wanted)) is not None:
        text, document = _put_right(text, document, path, wanted)
        if text in tried:
            raise _beyond_reach(document, path)
        tried.add(text)
        wanted = _with_implied(document.root.data, wanted, implied)
    return text


def _with_implied(data: Any, wanted: Any, implied: Any) -> Any:
    """A key that arrived through a merge cannot be taken out, only set to what it meant before."""
    if not (isinstance(data, dict) and isinstance(implied, dict)):
        return wanted
    wanted = dict(wanted or {})
    for key in (key for key in data if key in implied):
        unset = {} if isinstance(data[key], dict) else implied[key]
        wanted[key] = _with_implied(data[key], wanted.get(key, unset), implied[key])
    return wanted


def _first_difference(data: Any, wanted: Any) -> KeyPath | None:
    if data == wanted:
        return None
    if isinstance(data, dict) and isinstance(wanted, dict) and data.keys() <= wanted.keys():
        for key in data | wanted:
            if key not in data:
                return (key,)
            if (below := _first_difference(data[key], wanted[key])) is not None:
                return key, *below
    if isinstance(data, list) and isinstance(wanted, list) and len(data) == len(wanted):
        at = next(at for at, item in enumerate(data) if item != wanted[at])
        if below := _first_difference(data[at], wanted[at]):
            return at, *below
    return ()


def _put_right(text: str, document: Document, path: KeyPath, wanted: Any) -> tuple[str, Document]:
    slot = _Slot(text, document.root, document.root, in_flow=False)
    for depth, step in enumerate(path):
        if isinstance(step, int):
            if slot.value.style == "*":
                path = path[:depth]
                break
            key = value = slot.value.items[step]
        elif slot.value.style == "*" or step not in slot.value.entries:
            text = _as_merge(slot) if slot.value.style == "*" else _with_key(slot, step)
            return text, parse_document(text, document.name)
        else:
            key, value = slot.value.entries[step]
        slot = _Slot(text, key, value, in_flow=slot.value.style == "{")
        wanted = wanted[step]
    for text in _replacements(slot, wanted):
        with suppress(Refusal, LookupError, TypeError):
            changed = parse_document(text, document.name)
            if _data_at(changed, path) == wanted:
                return text, changed
    raise _beyond_reach(document, path)


def _data_at(document: Document, path: KeyPath) -> Any:
    data = document.root.data
    for step in path:
        data = data[step]
    return data


def _beyond_reach(document: Document, path: KeyPath) -> Refusal:
    advice = "cannot be changed without changing other values. Write it without anchors or tags."
    return document.refusal(path, advice)


def _as_merge(slot: _Slot) -> str:
    """Turn the alias of a mapping into a merge, which can have keys of its own."""
    text, start, end = slot.text, slot.value.start, slot.value.end
    if slot.in_flow:
        return f"{text[:start]}{{<<: {text[start:end]}}}{text[end:]}"
    indent = " " * (slot.key.column + 2)
    return f"{text[:start].rstrip()}{slot.newline}{indent}<<: {text[start:]}"


def _with_key(slot: _Slot, name: str) -> str:
    """Add a key without a value to the end of a mapping."""
    text, entries, entry = slot.text, list(slot.value.entries.values()), f"{inline(name)}: null"
    if slot.value.style == "{":
        at = _span(text, *entries[-1])[1] if entries else slot.value.end - 1
        return f"{text[:at]}{', ' if entries else ''}{entry}{text[at:]}"
    at = _end(_REST_OF_LINE, text, _span(text, *entries[-1])[1])
    return f"{text[:at]}{slot.newline}{' ' * entries[0][0].column}{entry}{text[at:]}"


def _span(text: str, key: Node, value: Node) -> tuple[int, int]:
    """Where a value is, without the blank lines and comments that follow it."""
    if value.start == value.end:
        return (after_colon := _end(_COLON, text, key.end)), after_colon
    if not value.style and value.entries:
        return value.start, _span(text, *list(value.entries.values())[-1])[1]
    if not value.style and value.items:
        return value.start, _span(text, value.items[-1], value.items[-1])[1]
    source = text[value.start : value.end]
    if value.style in ("|", ">"):
        # Lines of white space at the end belong to the text only as far as it has them.
        kept_lines = value.data[len(value.data.rstrip()) :].removesuffix("\n").count("\n")
        tail = re.compile(rf"[^\r\n]*(?:(?:\r\n?|\n)[^\r\n]*){{0,{kept_lines}}}")
        return value.start, _end(tail, text, value.start + len(source.rstrip()))
    return value.start, value.start + len(source.rstrip(" \r\n"))


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    return next(pattern.finditer(text, position)).end()


def _replacements(slot: _Slot, wanted: Any) -> Iterator[str]:
    """The whole text with this value replaced, the closest to its present style first."""
    old, (start, end) = slot.value, _span(slot.text, slot.key, slot.value)
    before = slot.text[:start] + " " * (start == end) + (f"&{old.anchor} " if old.anchor else "")
    line_end = _end(_REST_OF_LINE, slot.text, end)
    comment, after = slot.text[end:line_end], slot.text[line_end:]
    header = _BLOCK_HEADER.search(slot.text, start, end) if old.style in ("|", ">") else None
    if header:
        comment = header["comment"]
    is_text = isinstance(wanted, str) and not isinstance(wanted, Spelled)
    if is_text and not slot.in_flow and (header or ("\n" in wanted and old.style != '"')):
        body = re.split(r"\r\n?|\n", slot.text[header.end() : end]) if header else []
        for block in _blocks(slot, wanted, comment, body):
            yield before + block + (after or slot.newline * wanted.endswith("\n"))
            # A block that keeps its final blank lines would take in those that follow it.
            yield before + block + slot.newline + re.sub(r"\A\s*[\r\n]", "", after)
    colon = _end(_COLON, slot.text, slot.key.end)
    head = slot.text[:colon] + (f" &{old.anchor}" if old.anchor else "")
    if not old.style and (old.items or old.entries):
        if old.items and wanted and isinstance(wanted, list):
            yield _with_items(slot, wanted)
        before = head + " "
    if not slot.in_flow and old.style != "{" and (lines := nested(wanted, slot.key.column + 2)):
        yield slot.newline.join([head + comment, *lines]) + after
    for style in (old.style, '"'):
        yield before + inline(wanted, style, slot.in_flow) + comment + after


def _with_items(slot: _Slot, wanted: list[Any]) -> str:
    """A block list in which each item that stays keeps its text and the comments above it."""
    text, items = slot.text, slot.value.items
    starts = [slot.key.end, *(_span(text, item, item)[1] for item in items)]
    ends = [_end(_REST_OF_LINE, text, at) for at in starts]
    indent = _indent(re.split(r"[\r\n]", text[: text.rfind("-", 0, items[0].start)])[-1])

    def source(item: Any) -> str:
        kept = (text[ends[n] : ends[n + 1]] for n, old in enumerate(items) if old.data == item)
        lines = nested([item], indent) or [f"{' ' * indent}- {inline(item)}"]
        return next(kept, slot.newline.join(["", *lines]))

    return text[: ends[0]] + "".join(map(source, wanted)) + text[ends[-1] :]


def _blocks(slot: _Slot, wanted: str, comment: str, body: list[str]) -> Iterator[str]:
    indent = slot.key.column + 2
    if lines := [line for line in body if line.strip()]:
        first = next(line for line in slot.value.data.split("\n") if line.strip())
        indent = _indent(lines[0]) - _indent(first)
    folded = [line[indent:] for line in body] if slot.value.style == ">" else []
    for header, lines in blocks(wanted, indent - slot.key.column, folded):
        indented = (" " * indent + line if line else "" for line in lines)
        yield slot.newline.join([header + comment, *indented])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
