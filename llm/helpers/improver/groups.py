"""Evidence as groups that fit one request, with a number on everything that can be quoted."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from llm import tokens
from llm.helpers.improver.brief import Room
from llm.helpers.improver.corrections import by_correction
from llm.helpers.improver.text import Index, pieces, quoted, share_in
from rules.evidence import Citation, Evidence, Signal

_HEADINGS = {
    Signal.RATED_DOWN: "Rated down",
    Signal.FAILED_CASE: "Failed a test",
    Signal.FAILED_RUN: "Ended in an error",
    Signal.RATED_UP: "Rated up, must stay as it is",
}
_BY_IMPORTANCE = ("Feedback", "Question", "Answer", "Expected", "Earlier", "Tool call")
_QUOTABLE = {
    Signal.RATED_DOWN: ("Question", "Answer", "Feedback"),
    Signal.FAILED_RUN: ("Question", "Answer", "Feedback"),
    # A quote must stand in the run, and a grade is no part of it.
    Signal.FAILED_CASE: ("Question", "Answer"),
    Signal.RATED_UP: ("Question", "Answer", "Feedback"),
}
_ROW_OVERHEAD = len("[100] Tool call: \n")
_GAP = "(part left out)"
_FRAME = 30 + len(_BY_IMPORTANCE) * (len(_GAP) + 1)

_Row = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Quote:
    run: Evidence
    citation: Citation


@dataclass(frozen=True, slots=True)
class Group:
    bad: Sequence[Evidence]
    good: Sequence[Evidence]
    text: str
    quotes: Sequence[Quote]
    """Quote n of the text is at n - 1."""
    shortened: frozenset[str]
    """The labels of runs that are not shown whole."""
    alike: Sequence[Quote] = ()
    """The questions of further answers that need the same correction, and are not shown."""


def in_groups(evidence: Sequence[Evidence], room: Room) -> list[Group]:
    """Every bad answer once, in order, beside the good answers that are most like them."""
    bad = [run for run in evidence if run.signal is not Signal.RATED_UP]
    good = [run for run in evidence if run.signal is Signal.RATED_UP]
    index = Index(run.question[: room.run] for run in good)
    groups = []
    for runs, others in _batches(bad, room):
        closest = index.ranked(" ".join(run.question[: room.run] for run in runs))
        contrast = [good[place] for place in closest[: max(room.group // 2, 1)]]
        if not room.large:
            contrast = [run for run in contrast if share_in(runs[0].question, run.question) > 0.5]
        alike = [quote for run in others for quote in _group([run], (), room).quotes[:1]]
        groups.append(replace(_group(runs, contrast, room), alike=alike))
    return groups


def _batches(bad: list[Evidence], room: Room) -> list[tuple[list[Evidence], list[Evidence]]]:
    """Those that are shown, and those that the first one stands for."""
    if room.large:
        return [(bad[at : at + room.group], []) for at in range(0, len(bad), room.group)]
    return [(runs[:1], runs[1:]) for runs in by_correction(bad)]


def quotable_groups(evidence: Sequence[Evidence], room: Room) -> list[Group]:
    """Every answer once, in order and without contrast, so that good ones can be quoted too."""
    return [
        _group(evidence[at : at + room.group], (), room)
        for at in range(0, len(evidence), room.group)
    ]


def _group(bad: Sequence[Evidence], good: Sequence[Evidence], room: Room) -> Group:
    quotes: list[Quote] = []
    blocks, shortened = [], set()
    for run, is_contrast in [(run, True) for run in good] + [(run, False) for run in bad]:
        rows = _within(_rows(run), room.run // 3 if is_contrast else room.run)
        if None in rows:
            shortened.add(run.label)
        shown = [_show(row, run, None if is_contrast else quotes) for row in rows]
        blocks.append("\n".join([f"{_HEADINGS[run.signal]}:", *shown]))
    return Group(bad, good, "\n\n".join(blocks), quotes, frozenset(shortened))


def _show(row: _Row | None, run: Evidence, quotes: list[Quote] | None) -> str:
    """One row of the request. A row that can be quoted joins `quotes` and gets its number."""
    if row is None:
        return _GAP
    kind, text = row
    if quotes is None or kind not in _QUOTABLE[run.signal]:
        return f"{kind}: {quoted(text)}"
    quotes.append(Quote(run, Citation(label=run.label, text=text)))
    return f"[{len(quotes)}] {kind}: {quoted(text)}"


def _rows(run: Evidence) -> list[_Row]:
    calls = (
        f"{call.name}({json.dumps(call.arguments, ensure_ascii=False)}) gave {call.result}"
        for call in run.tool_calls
    )
    texts = [
        *(("Earlier", f"{message.role}: {message.content}") for message in run.history),
        ("Question", run.question),
        *(("Tool call", call) for call in calls),
        ("Answer", run.answer),
        ("Expected", run.expected or ""),
        *(("Feedback", feedback) for feedback in run.feedback),
    ]
    return [(kind, text[a:b]) for kind, text in texts for a, b in pieces(text, 0, len(text))]


def _within(rows: list[_Row], size: int) -> list[_Row | None]:
    """The rows that fit, taken from both ends of each part in turn. None marks a gap."""
    kept, full, left = set(), set(), size - _FRAME
    for place in _by_importance(rows):
        kind, text = rows[place]
        if kind in full or (cost := tokens.at_most(quoted(text)) + _ROW_OVERHEAD) > left:
            full.add(kind)
        else:
            kept.add(place)
            left -= cost
    return [
        row if place in kept else None
        for place, row in enumerate(rows)
        if place in kept or place == 0 or place - 1 in kept
    ]


def _by_importance(rows: list[_Row]) -> list[int]:
    ranks = []
    for kind, part in groupby(range(len(rows)), key=lambda place: rows[place][0]):
        places = list(part)
        for place in places:
            depth = min(2 * (place - places[0]), 2 * (places[-1] - place) + 1)
            ranks.append((depth, _BY_IMPORTANCE.index(kind), place))
    return [place for _, _, place in sorted(ranks)]
