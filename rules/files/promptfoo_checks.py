"""promptfoo's assertions as Redraft's checks."""

import re
from collections.abc import Mapping
from typing import Any

from rules import variables
from rules.files.spelled import as_text, parse_json

_WITHOUT_EQUAL = (
    "answer-relevance bleu classifier contains-html contains-json contains-sql contains-xml "
    "context-faithfulness context-recall context-relevance conversation-relevance eval "
    "finish-reason fn gleu guardrails is-html is-refusal is-sql is-valid-function-call "
    "is-valid-openai-function-call is-valid-openai-tools-call is-xml javascript levenshtein "
    "max-score meteor moderation perplexity perplexity-score pi python rouge-n ruby search-rubric "
    "select-best similar tool-call-f1 webhook word-count"
)
_RUBRICS = ("llm-rubric", "grade", "g-eval", "model-graded-closedqa")
_FACTS = ("factuality", "model-graded-factuality")
_TEXTS = r"(not-)?(i?)contains(-all|-any)?"
_OTHERS = ("equals", "regex", "starts-with", "is-json", "cost", "latency", *_RUBRICS, *_FACTS)
_IN_CELL = re.compile(
    rf"(?P<type>{_TEXTS}|(not-)?({'|'.join((*_OTHERS, *_WITHOUT_EQUAL.split()))}))"
    r"(\((?P<threshold>[\d.]+)\))?(:(?P<value>.*))?",
    re.DOTALL,
)
_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")


def assertion_in_cell(cell: str) -> dict[str, Any]:
    """`type(threshold):value`, or else the text that the answer must equal."""
    if not (found := _IN_CELL.fullmatch(cell.strip())):
        return {"type": "equals", "value": cell}
    value = (found["value"] or "").strip() or None
    return {"type": found["type"], "threshold": found["threshold"], "value": value}


def checks_of(assertion: dict[str, Any], given: Mapping[str, str]) -> list[dict[str, Any]]:
    """Raises ValueError, with the reason, for one that cannot be carried over."""
    if assertion.get("transform"):
        raise ValueError("it transforms the answer with code")
    kind, value = str(assertion.get("type")), _filled(assertion.get("value"), given)
    if texts := re.fullmatch(_TEXTS, kind):
        checks = _containing(value, *texts.groups())
    else:
        checks = [_check(kind, value, assertion.get("threshold"))]
    return [check | {"optional": assertion.get("weight") == "0"} for check in checks]


def _filled(value: Any, given: Mapping[str, str]) -> Any:
    if isinstance(value, list):
        return [_filled(item, given) for item in value]
    if type(value) is not str:
        return value
    if value.startswith(("file://", "package:")):
        raise ValueError("its value is in another file")
    if re.search(
        r"\{[{%]", variables.fill(value, dict.fromkeys(variables.names(value) & given.keys(), ""))
    ):
        raise ValueError("its value is a template that needs more than the test's variables")
    return variables.fill(value, given)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("its value is not text")
    return str(value)


def _literal(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _containing(value: Any, negated: str, any_case: str, many: str) -> list[dict[str, Any]]:
    if many and isinstance(value, str):
        value = [part.strip() for part in value.split(",")]
    texts = [_text(each) for each in (value if many and isinstance(value, list) else [value])]
    if many == "-all" and negated:
        raise ValueError("no check passes when one of several texts is missing")
    if many == "-any" and not negated:
        pattern = "(?i)" * bool(any_case) + "|".join(map(_literal, texts))
        return [{"type": "regex", "pattern": pattern}]
    kind = "not_contains" if negated else "contains"
    return [{"type": kind, "value": text, "case_sensitive": not any_case} for text in texts]


def _check(kind: str, value: Any, threshold: Any) -> dict[str, Any]:
    if kind in (*_RUBRICS, *_FACTS):
        wanted = "\n".join(map(as_text, value)) if isinstance(value, list) else _text(value)
        wanted = f"The answer agrees with this: {wanted}" if kind in _FACTS else wanted
        return {"type": "criterion", "name": " ".join(wanted.split())[:100], "description": wanted}
    match kind:
        case "equals":
            return {"type": "equals", "value": _text(value), "case_sensitive": True}
        case "regex":
            return {"type": "regex", "pattern": _text(value)}
        case "starts-with":
            return {"type": "regex", "pattern": f"^{_literal(_text(value))}"}
        case "is-json":
            schema = parse_json(value) if isinstance(value, str) else value
            return {"type": "json_schema", "schema": schema or {}}
        case "cost":
            return {"type": "cost", "max_usd": threshold}
        case "latency":
            return {"type": "latency", "max_ms": threshold}
    raise ValueError("Redraft has no such check")
