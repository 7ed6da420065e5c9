"""Grades for what an agent did on the way to its answer: tool calls and searches."""

import json
from collections.abc import Sequence
from typing import Any

from rules.cases import ExpectedCall, ExpectedToolCalls
from rules.checks import Retrieval
from rules.conversation import Passage, ToolCall
from rules.matching import clipped, comparable
from rules.scores import Score


def grade_tool_calls(expected: ExpectedToolCalls, made: Sequence[ToolCall]) -> Score:
    """An empty list of expected calls means that no tool may be called."""
    problem = _tool_problem(expected, made)
    return Score(
        name="tool_calls", passed=not problem, reason=problem or "The tool calls are as expected."
    )


def _tool_problem(expected: ExpectedToolCalls, made: Sequence[ToolCall]) -> str | None:
    wanted = expected.calls
    if missing := _unmatched(wanted, made):
        instead = [call for call in made if call.name == missing.name] or made
        again = "another" if any(_fits(missing, call) for call in made) else "a"
        return f"Expected {again} call to {_listed([missing])}; got {_listed(instead)}."
    if (expected.order == "exact" or not wanted) and len(made) > len(wanted):
        return f"Expected {'only ' * bool(wanted)}{_listed(wanted)}; got {_listed(made)}."
    remaining = iter(made)
    in_order = all(any(_fits(each, call) for call in remaining) for each in wanted)
    if expected.order != "any_order" and not in_order:
        return f"Expected the order {_listed(wanted)}; got {_listed(made)}."
    return None


def _unmatched(wanted: Sequence[ExpectedCall], made: Sequence[ToolCall]) -> ExpectedCall | None:
    """An expected call that is left over when each gets a call of its own."""
    served: dict[int, ExpectedCall] = {}

    def place(expected: ExpectedCall, tried: set[int]) -> bool:
        # A loose expectation may hold the only call that fits a stricter one, and must move on.
        fitting = [index for index, call in enumerate(made) if _fits(expected, call)]
        for index in sorted(fitting, key=served.__contains__):
            if index not in tried:
                tried.add(index)
                if index not in served or place(served[index], tried):
                    served[index] = expected
                    return True
        return False

    return next((expected for expected in wanted if not place(expected, set())), None)


def _fits(expected: ExpectedCall, call: ToolCall) -> bool:
    return expected.name == call.name and all(
        name in call.arguments and _same(value, call.arguments[name])
        for name, value in expected.arguments.items()
    )


def _same(one: Any, other: Any) -> bool:
    """Equality as JSON has it: unlike in Python, true is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return isinstance(one, bool) == isinstance(other, bool) and bool(one == other)


def _listed(calls: Sequence[ExpectedCall | ToolCall]) -> str:
    shown = (
        f"{call.name}({json.dumps(call.arguments, ensure_ascii=False)[1:-1]})" for call in calls
    )
    return clipped(", ".join(shown), 200) or "no tool call"


def grade_retrieval(
    documents: Sequence[str], passages: Sequence[Passage], checks: Sequence[Retrieval]
) -> list[Score]:
    """A hit is required. Recall and rank are only reported, unless a check sets their limit."""
    found = [f"/{comparable(passage.document)}" for passage in passages]
    ranks = {document: _rank(document, found) for document in documents}
    missing = clipped(", ".join(document for document, rank in ranks.items() if not rank))
    hits = [rank for rank in ranks.values() if rank]
    got = clipped(", ".join(dict.fromkeys(passage.document for passage in passages))) or "nothing"
    reason = "An expected document was found." if hits else f"Expected {missing}; found {got}."
    return [
        Score(name="hit", passed=bool(hits), value=float(bool(hits)), reason=reason),
        *_recall_scores(len(hits), len(ranks), missing, checks),
        *_rank_scores(min(hits, default=None), checks),
    ]


def _rank(document: str, found: Sequence[str]) -> int | None:
    """A file name also finds the file inside a folder."""
    ending = f"/{comparable(document)}"
    return next((rank for rank, path in enumerate(found, 1) if path.endswith(ending)), None)


def _recall_scores(hits: int, total: int, missing: str, checks: Sequence[Retrieval]) -> list[Score]:
    recall = hits / total
    reason = f"Found {hits} of {total} expected documents{missing and f', not {missing}'}"
    return [
        Score(
            name="recall",
            passed=recall >= check.min_recall,
            value=recall,
            optional=check.optional,
            reason=f"{reason}; {check.min_recall:.0%} are needed.",
        )
        for check in checks
        if check.min_recall is not None
    ] or [Score(name="recall", passed=hits > 0, value=recall, optional=True, reason=f"{reason}.")]


def _rank_scores(rank: int | None, checks: Sequence[Retrieval]) -> list[Score]:
    reason = f"The first expected document has rank {rank}" if rank else "None was found"
    return [
        Score(
            name="rank",
            passed=rank is not None and rank <= check.max_rank,
            value=rank,
            optional=check.optional,
            reason=f"{reason}; the limit is rank {check.max_rank}.",
        )
        for check in checks
        if check.max_rank is not None
    ] or [Score(name="rank", passed=bool(rank), value=rank, optional=True, reason=f"{reason}.")]
