"""JSON answers and their schemas, with linear-time patterns and nothing fetched."""

import json
import re
from collections.abc import Iterator
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from typing import Any, NoReturn

from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from rules.matching import clipped, matcher
from rules.values import storable_json

_FENCE = re.compile(r"^[ \t]*```", re.MULTILINE)
_REFERENCES = {"$ref", "$dynamicRef", "$recursiveRef"}
# References can multiply the work at every level, so each validation may follow only so many.
_FREE_STEPS = 10_000
_STEPS_PER_CHARACTER = 10
_steps: ContextVar[Iterator[int]] = ContextVar("steps")


def check_schema(schema: dict[str, Any]) -> None:
    """Raise `ValueError` unless answers can be checked against the schema."""
    try:
        _validator(json.dumps(schema))
    except SchemaError as error:
        raise ValueError(f"not a valid JSON schema: {_described(error)}") from None
    except RecursionError:
        raise ValueError("the schema's nesting or references go too deep, or in a circle") from None


def mismatch(schema: dict[str, Any], answer: str) -> str | None:
    """Why the answer is not JSON that fits the schema, or None if it is."""
    validator = _validator(json.dumps(schema))
    try:
        error = _best_error(validator, _parsed(answer), len(answer))
    except (RecursionError, OverflowError):
        return "The answer's JSON is nested too deeply, or holds too large a number."
    except ValueError as problem:
        return f"The answer is not JSON: {clipped(str(problem))}."
    return None if error is None else f"The JSON does not fit the schema: {_described(error)}."


def _best_error(validator: Any, value: Any, characters: int) -> Any:
    _steps.set(iter(range(_FREE_STEPS + _STEPS_PER_CHARACTER * characters)))
    return best_match(validator.iter_errors(value))


def _parsed(answer: str) -> Any:
    """The first code fence, or else the whole answer. No line of JSON starts like a fence."""
    parts = _FENCE.split(answer.strip(), maxsplit=2)
    if len(parts) > 1:
        answer = re.sub(r"\A(?i:json\w?)", "", parts[1]).removesuffix("```")
    return storable_json(json.loads(answer, parse_constant=_refuse_constant))


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def _described(error: ValidationError | SchemaError) -> str:
    shown = repr(error.instance)
    message = clipped(error.message.replace(shown, clipped(shown, 60), 1), 200)
    return f"at {clipped(error.json_path)}, {message}" if error.absolute_path else message


@lru_cache(maxsize=256)
def _validator(source: str) -> Any:
    schema = json.loads(source)
    if not isinstance(schema.get("$schema", ""), str):
        raise ValueError("$schema must be text")
    dialect = validators.validator_for(schema, default=Draft202012Validator)
    parts = list(_subschemas(schema, dialect))
    _check_patterns(parts)
    for part in parts:
        # On meeting this keyword the library would go back to its own validator, and to `re`.
        part.pop("$schema", None)
    validator = _bounded(dialect)(schema, registry=Registry())
    # A reference that leads only to itself shows on any value.
    _best_error(validator, None, 0)
    return validator


def _subschemas(schema: dict[str, Any], dialect: Any) -> Iterator[dict[str, Any]]:
    """Every part that validation can reach, each checked, and each reference resolved."""
    dialect.check_schema(schema, format_checker=None)
    specification = specification_with(dialect.ID_OF(dialect.META_SCHEMA))
    waiting = [(schema, Registry().resolver_with_root(specification.create_resource(schema)))]
    seen = set()
    while waiting:
        part, resolver = waiting.pop()
        if not isinstance(part, dict) or id(part) in seen:
            continue
        seen.add(id(part))
        yield part
        for keyword in part.keys() & _REFERENCES:
            target = _lookup(resolver, str(part[keyword]))
            if id(target.contents) not in seen:
                dialect.check_schema(target.contents, format_checker=None)
                waiting.append((target.contents, target.resolver))
        # The library overlooks the schemas in `dependencies` when a list of names comes first.
        for child in [*specification.subresources_of(part), *part.get("dependencies", {}).values()]:
            if isinstance(child, dict):
                scope = resolver.in_subresource(specification.create_resource(child))
                waiting.append((child, scope))


def _lookup(resolver: Any, reference: str) -> Any:
    try:
        return resolver.lookup(reference)
    except (Unresolvable, TypeError, ValueError, AttributeError):
        # The built-in errors come from pointers that lead through something other than a schema.
        raise ValueError(
            f"the reference {clipped(reference)} is not within the schema, and nothing is fetched"
        ) from None


def _check_patterns(parts: list[dict[str, Any]]) -> None:
    for part in parts:
        for pattern in [part.get("pattern", ""), *part.get("patternProperties", ())]:
            matcher(pattern)
    # The library matches these two against each other with `re`, in code that cannot be replaced.
    if {"patternProperties", "unevaluatedProperties"} <= {key for part in parts for key in part}:
        raise ValueError("use additionalProperties, not unevaluatedProperties, beside patterns")


@cache
def _bounded(dialect: Any) -> Any:
    keywords: dict[str, Any] = {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
    }
    for keyword in dialect.VALIDATORS.keys() & _REFERENCES:
        keywords[keyword] = partial(_counted, dialect.VALIDATORS[keyword])
    return validators.extend(dialect, keywords)  # type: ignore[no-untyped-call]


def _counted(follow: Any, *arguments: Any) -> Any:
    if next(_steps.get(), None) is None:
        raise RecursionError
    return follow(*arguments)


def _pattern(_: Any, pattern: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not matcher(pattern)(value):
        yield ValidationError(f"{value!r} does not match {pattern}")


def _pattern_properties(
    validator: Any, patterns: dict[str, Any], value: Any, schema: Any
) -> Iterator[ValidationError]:
    if isinstance(value, dict):
        for pattern, subschema in patterns.items():
            for key in filter(matcher(pattern), value):
                yield from validator.descend(value[key], subschema, path=key, schema_path=pattern)


def _additional_properties(
    validator: Any, allowed: Any, value: Any, schema: Any
) -> Iterator[ValidationError]:
    if not isinstance(value, dict):
        return
    named, patterns = schema.get("properties", ()), schema.get("patternProperties", ())
    for key in value:
        if key in named or any(matcher(pattern)(key) for pattern in patterns):
            continue
        if allowed is False:
            yield ValidationError(f"the property {key!r} is not allowed")
        else:
            yield from validator.descend(value[key], allowed, path=key)
