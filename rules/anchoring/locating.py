"""Finds the passage that a proposal means, and fits new wording to that place."""

import re
from collections.abc import Iterator
from itertools import islice

from rules.anchoring.anchor import Anchor, Append, Unusable, line_break
from rules.evidence import RefusalReason
from rules.words import MARKS, TOKEN_BUT_BACKTICK, Span, Words

_LINE_BREAK = re.compile(r"\r\n?|\n")
_TRAILING_MARKS = re.compile(rf"[{MARKS}]*+")


def locate(text: str, passage: str, occurrence: int | None = None, order: int = 0) -> Anchor:
    """Anchor a passage, or for an empty one the end of the text.

    `occurrence` counts from 1, as `str.count` does. `order` grows with each suggestion, from 0,
    and says in which order additions stand at the end.
    """
    if not passage:
        append = Append.BREAK_LAST if text[-1:] in ("", "\n") else Append.BREAK_FIRST
        return Anchor(start=0, text="", rank=order, append=append).at(text, len(text))
    enough = 2 if occurrence is None else min(max(occurrence, 1), len(text))
    spans = list(islice(_exact(text, passage, overlapping=occurrence is None), enough))
    start, end = _choose(spans or list(islice(_tolerant(text, passage), enough)), occurrence)
    return Anchor(start=start, text=text[start:end], rank=order).at(text, start)


def _choose(spans: list[Span], occurrence: int | None) -> Span:
    if not spans:
        message = "The passage that it changes is not in the instructions."
        raise Unusable(RefusalReason.PASSAGE_MISSING, message)
    if occurrence is None and len(spans) > 1:
        message = "The passage that it changes occurs more than once, and it does not say which."
        raise Unusable(RefusalReason.PASSAGE_AMBIGUOUS, message)
    if occurrence is not None and not 1 <= occurrence <= len(spans):
        message = f"The instructions have no occurrence {occurrence} of the passage."
        raise Unusable(RefusalReason.PASSAGE_MISSING, message)
    return spans[(occurrence or 1) - 1]


def _exact(text: str, passage: str, overlapping: bool) -> Iterator[Span]:
    start = text.find(passage)
    while start >= 0:
        end = start + len(passage)
        yield _whole_characters(text, start, end)
        start = text.find(passage, start + 1 if overlapping else end)


def _whole_characters(text: str, start: int, end: int) -> Span:
    """Widen a span so that it parts no letter from its accent, and no CRLF."""
    marks = _TRAILING_MARKS.match(text, end, end + 8)
    end = marks.end() if marks else end
    return start - (text[start - 1 : start + 1] == "\r\n"), end + (
        text[end - 1 : end + 1] == "\r\n"
    )


def _tolerant(text: str, passage: str) -> Iterator[Span]:
    """The passage's words, whatever the white space, backticks and style of quotation marks."""
    passage = _LINE_BREAK.sub(line_break(text, 0), passage)
    head = passage[: len(passage) - len(passage.lstrip())]
    tail = passage[len(passage.rstrip()) :]
    for start, end in Words(text, TOKEN_BUT_BACKTICK).find(passage):
        start, end = _with_backticks(text, start, end, passage.strip())
        yield (
            start - len(head) * text.endswith(head, 0, start),
            end + len(tail) * text.startswith(tail, end),
        )


def _with_backticks(text: str, start: int, end: int, passage: str) -> Span:
    """Take in a backtick at either edge that the passage has, or whose partner is inside."""
    inner = text[start:end].split("`")
    cut = len(inner) > 1
    opens = passage.startswith("`") or (cut and not inner[0][-1].isspace())
    closes = passage.endswith("`") or (cut and not inner[-1][0].isspace())
    return (
        start - (opens and text.endswith("`", 0, start)),
        end + (closes and text.startswith("`", end)),
    )


def fit_wording(text: str, anchor: Anchor, wording: str) -> str:
    """New wording with the draft's line endings, and the line break that its place needs."""
    ending = line_break(text, anchor.start)
    wording = _LINE_BREAK.sub(ending, wording)
    if not wording:
        return wording
    if anchor.append is Append.BREAK_FIRST:
        return ("" if wording.startswith(ending) else ending) + wording.rstrip("\r\n")
    if anchor.append is Append.BREAK_LAST:
        return wording if wording.endswith("\n") else wording + ending
    # Without the passage's own last line break, the next line would be glued on.
    return wording + ending if anchor.text.endswith("\n") and wording[-1].strip() else wording
