"""The grades that need no judge."""

from collections.abc import Iterable
from typing import NamedTuple

from rules.cases import CaseContent
from rules.checks import (
    Check,
    Contains,
    Cost,
    Criterion,
    Equals,
    JsonSchema,
    Latency,
    Length,
    Regex,
)
from rules.conversation import Answer
from rules.expectations import grade_retrieval, grade_tool_calls
from rules.matching import clipped, comparable, contains, matcher, trimmed
from rules.money import to_nanos, to_usd
from rules.scores import Score


class _Grade(NamedTuple):
    passed: bool
    reason: str
    value: float | None = None


def run_checks(case: CaseContent, answer: Answer) -> list[Score]:
    """The case's checks in order, without criteria; then its tool calls and documents."""
    scores = [
        _score(check, answer)
        for check in case.checks
        if check.type != "criterion" and check.type != "retrieval"
    ]
    if case.expected_tool_calls is not None:
        scores.append(grade_tool_calls(case.expected_tool_calls, answer.tool_calls))
    if case.expected_documents:
        limits = [check for check in case.checks if check.type == "retrieval"]
        scores += grade_retrieval(case.expected_documents, answer.passages, limits)
    return scores


def gradable(case: CaseContent) -> bool:
    """Whether anything can pass or fail an answer to this case."""
    return bool(
        any(not check.optional and check.type != "retrieval" for check in case.checks)
        or (case.reference_answer or "").strip()
        or (case.counter_example or "").strip()
        or case.expected_tool_calls is not None
        or case.expected_documents
    )


def with_checks(case: CaseContent, extra_checks: Iterable[Check]) -> CaseContent:
    """Add a dataset's checks. A criterion of the case wins over one of the same name."""
    own = {check.name for check in case.checks if isinstance(check, Criterion)}
    added = tuple(
        check
        for check in extra_checks
        if check not in case.checks and not (check.type == "criterion" and check.name in own)
    )
    return case.model_copy(update={"checks": case.checks + added}) if added else case


def _score(
    check: Equals | Contains | Regex | JsonSchema | Length | Cost | Latency, answer: Answer
) -> Score:
    match check.type:
        case "equals":
            grade = _equals(check, answer.output)
        case "contains" | "not_contains":
            grade = _contains(check, answer.output)
        case "regex":
            grade = _regex(check, answer.output)
        case "json_schema":
            grade = _json_schema(check, answer.output)
        case "length":
            grade = _length(check, answer.output)
        case "cost":
            grade = _cost(check, answer.cost)
        case "latency":
            grade = _latency(check, answer.latency_ms)
    passed, reason, value = grade
    return Score(
        name=check.type, passed=passed, reason=reason, value=value, optional=check.optional
    )


def _equals(check: Equals, output: str) -> _Grade:
    wanted = clipped(check.value)
    if comparable(output, check.case_sensitive) == comparable(check.value, check.case_sensitive):
        return _Grade(True, f'The answer is "{wanted}".')
    return _Grade(False, f'The answer should be just "{wanted}", but is "{clipped(output)}".')


def _contains(check: Contains, output: str) -> _Grade:
    found = contains(output, check.value, check.case_sensitive)
    part = f'"{clipped(check.value)}"{" in this letter case" * check.case_sensitive}'
    if found == (check.type == "contains"):
        return _Grade(True, f"The answer {'contains' if found else 'does not contain'} {part}.")
    return _Grade(False, f"The answer {'must not' if found else 'should'} contain {part}.")


def _regex(check: Regex, output: str) -> _Grade:
    found = matcher(check.pattern)(output.strip())
    verb = "matches" if found else "should match"
    return _Grade(found, f"The answer {verb} the pattern /{clipped(check.pattern)}/.")


def _json_schema(check: JsonSchema, output: str) -> _Grade:
    from rules.json_schemas import mismatch

    problem = mismatch(check.json_schema, output)
    return _Grade(not problem, problem or "The answer is JSON that fits the schema.")


def _length(check: Length, output: str) -> _Grade:
    length = len(trimmed(output))
    measured = f"The answer's length in characters is {length:,}"
    if length < check.min:
        return _Grade(False, f"{measured}; it should be at least {check.min:,}.", length)
    if check.max is not None and length > check.max:
        return _Grade(False, f"{measured}; it should be at most {check.max:,}.", length)
    return _Grade(True, f"{measured}.", length)


def _cost(check: Cost, cost: int) -> _Grade:
    usd, limit = to_usd(cost), to_nanos(check.max_usd)
    reason = f"The answer cost ${usd:f}; the limit is ${to_usd(limit):f}."
    return _Grade(cost <= limit, reason, float(usd))


def _latency(check: Latency, latency_ms: int) -> _Grade:
    reason = f"The answer took {latency_ms:,} ms; the limit is {check.max_ms:,} ms."
    return _Grade(latency_ms <= check.max_ms, reason, latency_ms)
