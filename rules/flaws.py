"""What about an eval run's cases will spoil its result, known before anything is paid."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from rules import variables
from rules.cases import CaseContent
from rules.grading import gradable
from rules.spec import Candidate


@dataclass(slots=True)
class Flaws:
    needed: set[str]
    """The variables of every side's instructions."""
    cases: int = 0
    ungradable: int = 0
    unfilled: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, sides: Iterable[Candidate | None]) -> Self:
        return cls({n for side in sides if side for n in variables.names(side.spec.instructions)})

    def add(self, case: CaseContent) -> None:
        self.cases += 1
        self.ungradable += not gradable(case)
        if self.needed:
            self.unfilled.update(self.needed - case.variables.keys())

    def warnings(self) -> list[str]:
        found = [
            f"{{{{{name}}}}} has no value in {n:,} of {self.cases:,} cases, and stays as written."
            for name, n in sorted(self.unfilled.items())
        ]
        if self.ungradable:
            found.append(
                f"There is nothing to grade by in {self.ungradable:,} of {self.cases:,} cases, "
                "which will stay undecided. Give each a check or a reference answer."
            )
        return found
