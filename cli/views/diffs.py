"""A diff in colour, with the changed words marked."""

from collections.abc import Iterable

from cli.output import Terminal, count, out
from rules.diff import DiffKind, DiffLine

_LOOKS = {
    DiffKind.SAME: (" ", "dim"),
    DiffKind.REMOVED: ("-", "red"),
    DiffKind.ADDED: ("+", "green"),
}


def show_diff(lines: Iterable[DiffLine], to: Terminal = out) -> None:
    for line in lines:
        if line.kind is DiffKind.FOLDED:
            to.say((f"    … {count(line.folded, 'unchanged line')}", "dim italic"))
            continue
        sign, style = _LOOKS[line.kind]
        words = ((s.text, f"bold underline {style}" if s.changed else style) for s in line.segments)
        to.say((f"  {sign} ", style), *words)
