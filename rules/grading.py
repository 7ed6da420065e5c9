"""The grades that need no judge."""

from collections.abc import Iterable

from rules.cases import CaseContent
from rules.checks import AnswerCheck, Check, Criterion
from rules.conversation import Answer
from rules.expectations import grade_retrieval, grade_tool_calls
from rules.scores import Score


def run_checks(case: CaseContent, answer: Answer) -> list[Score]:
    """The case's checks in order, without criteria; then its tool calls and documents."""
    scores = [_score(check, answer) for check in case.checks if isinstance(check, AnswerCheck)]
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


def _score(check: AnswerCheck, answer: Answer) -> Score:
    passed, reason, value = check.grade(answer)
    return Score(
        name=check.type, passed=passed, reason=reason, value=value, optional=check.optional
    )
