"""The cells' results as a table for each half of the tasks, and whether the target is met."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.improvement.counter import Json
from benchmarks.improvement.tasks import TASKS

WINS_NEEDED = 5
_HEAD = (
    "| Task | Right before | Redraft: gain (broke) | GEPA: gain (broke) | Proven | "
    "Tokens: Redraft, GEPA | Win |\n|---|---|---|---|---|---|---|"
)


@dataclass(frozen=True)
class Total:
    """One contestant on one task, over all seeds."""

    gains: list[int]
    broke: int
    tokens: int

    def __str__(self) -> str:
        each = ", ".join(f"{gain:+}" for gain in self.gains)
        return f"**{sum(self.gains):+}** = {each} ({self.broke})"


def total(cells: Sequence[Json], who: str) -> Total:
    pairs = [pair for c in cells for pair in zip(c["before"], c[who]["after"], strict=True)]
    return Total(
        gains=[sum(cell[who]["after"]) - sum(cell["before"]) for cell in cells],
        broke=sum(before and not after for before, after in pairs),
        tokens=sum(cell[who]["tokens"] for cell in cells),
    )


def is_win(cells: Sequence[Json]) -> bool:
    """A task on which neither gains is not a win."""
    ours, theirs = total(cells, "redraft"), total(cells, "gepa")
    return sum(ours.gains) >= max(sum(theirs.gains), 1) and ours.broke <= theirs.broke


def wins(cells: Sequence[Json]) -> int:
    return sum(is_win(own) for task in TASKS if (own := _of(task.name, cells)))


def tables(cells: Sequence[Json]) -> str:
    parts = []
    for tuned_on, title in ((True, "Tuned on"), (False, "Not tuned on")):
        halves = (_of(task.name, cells) for task in TASKS if task.tuned_on is tuned_on)
        parts.append("\n".join([f"{title}:\n\n{_HEAD}", *(_row(own) for own in halves if own)]))
    return "\n\n".join([*parts, f"Redraft wins {wins(cells)}; the target is {WINS_NEEDED} of 6."])


def _of(task: str, cells: Sequence[Json]) -> list[Json]:
    return [cell for cell in cells if cell["task"] == task]


def _row(cells: Sequence[Json]) -> str:
    ours, theirs = total(cells, "redraft"), total(cells, "gepa")
    before = [passed for cell in cells for passed in cell["before"]]
    proven = sum(cell["redraft"]["verdict"] == "better" for cell in cells)
    return (
        f"| {cells[0]['task']} | {sum(before)} of {len(before)} | {ours} | {theirs} "
        f"| {proven} of {len(cells)} | {ours.tokens:,}, {theirs.tokens:,} "
        f"| {'yes' if is_win(cells) else 'no'} |"
    )
