"""A comparison as Markdown, for a pull request."""

import re

from cli.views.comparisons import Compared, breakdown, change_text, notes_on, regressions_text
from cli.views.reports import one_line
from models.evals import Side
from rules.money import dollars

# A comment on GitHub holds 65,536 characters.
MOST_ROWS = 100


def markdown_of(agent: str, compared: Compared) -> str:
    result = compared.comparison
    names = [_code(side.name) for side in compared.sides]
    sides = [_side_row(side) for side in compared.sides]
    parts = [
        f"## {_code(agent)}: {result.verdict}",
        result.summary,
        _table(["Side", "First tries", "Cost", "Median latency"], sides),
        change_text(result),
        *(f"{_code(side)}: {note}." for side, note in notes_on(compared)),
    ]
    if compared.regressions:
        listed = [f"- {_code(case.content.input)}" for case in compared.regressions]
        parts += [f"### {regressions_text(compared)}", "\n".join(listed[:MOST_ROWS]), _more(listed)]
    if result.broken_must_pass:
        broken = ", ".join(map(_code, result.broken_must_pass[:MOST_ROWS]))
        parts.append(f"Broken must-pass cases: {broken}")
    if rows := [[_cell(name), old.text, new.text] for name, old, new in breakdown(compared)]:
        parts += [_table(["", *names], rows[:MOST_ROWS]), _more(rows)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _side_row(side: Side) -> list[str]:
    assert side.summary, "a compared side has its figures"
    latency = side.summary.median_latency_ms
    cost = dollars(side.summary.cost).replace("<", "&lt;").replace("$", r"\$")
    return [
        _cell(side.name),
        side.summary.rate.text,
        cost,
        "" if latency is None else f"{latency:,} ms",
    ]


def _table(head: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def _more(rows: list[str] | list[list[str]]) -> str:
    left = len(rows) - MOST_ROWS
    return f"And {left:,} more, which `--json` lists." if left > 0 else ""


def _code(text: str) -> str:
    """Inside a code span nothing is markup, a link or a mention."""
    line = one_line(text, 200)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line or ' '}`"


def _cell(text: str) -> str:
    """A table splits at a bar even inside a code span, and renderers differ on escaping one."""
    return _code(text.replace("|", "¦"))
