"""promptfoo's tests as cases: a configuration, a list of tests, or a sheet with `__expected`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError

from rules.cases import CaseContent, CaseRecord
from rules.errors import invalid
from rules.files.cells import QUESTION_COLUMNS
from rules.files.columns import Columns
from rules.files.foreign import every_row, first_row
from rules.files.promptfoo_checks import assertion_in_cell, checks_of
from rules.files.spelled import as_text, meant, validate
from rules.files.table import Loaded
from rules.files.text import check_size, decode, listed, shown
from rules.files.yaml_document import parse_document
from rules.values import explain, storable

MAX_YAML_BYTES = 16 * 2**20
MAX_WRITTEN_OUT = 100_000_000
"""Characters of all cases, each with its own copy of the defaults and templates."""
_QUESTION = Columns({"input": QUESTION_COLUMNS["input"]})
_READ = ("vars", "assert", "description", "options")

Json = dict[str, Any]


@dataclass
class _Reading:
    config: Json
    lost: dict[str, dict[int, None]] = field(default_factory=dict)
    """What was not carried over, with the numbers of the tests that it concerns."""

    written: int = 0

    def write(self, characters: int) -> None:
        self.written += characters
        _check_written(self.written)

    def lose(self, number: int, what: str) -> None:
        self.lost.setdefault(storable(what), {})[number] = None


def _check_written(characters: int) -> None:
    if characters > MAX_WRITTEN_OUT:
        raise ValueError(f"written out, the tests pass {MAX_WRITTEN_OUT:,} characters")


def is_promptfoo(data: bytes, filename: str) -> bool:
    if _is_yaml(filename):
        return True
    row = first_row(data, filename)
    in_sheet = any(key.startswith("__expected") for key in row)
    return in_sheet or (bool(row.keys() & {"vars", "tests"}) and not _QUESTION.match(row))


def read_promptfoo(data: bytes, filename: str) -> Loaded[CaseRecord]:
    config = _config(data, filename)
    reading = _Reading(config)
    records: list[CaseRecord] = []
    tests = _list(config.get("tests"))
    for number, test in enumerate(tests, 1):
        try:
            if number == 1:
                _check_written(len(as_text(config.get("defaultTest"))) * len(tests))
            records += _cases(reading, number, test)
        except ValueError as error:
            why = explain(error) if isinstance(error, ValidationError) else error
            raise invalid(
                storable(f"{filename}, test {number}: {why}. Nothing was imported.")
            ) from None
    notes = [
        f"{filename}, test {_some(list(numbers))}: {what}."
        for what, numbers in reading.lost.items()
    ]
    if config.get("scenarios"):
        notes.append(f"{filename}: its scenarios were not read.")
    if not records:
        raise invalid("\n  ".join([f"{filename} has no promptfoo tests to import.", *notes]))
    return Loaded(records, notes)


def _some(numbers: list[int], most: int = 30) -> str:
    rest = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    return ", ".join(map(str, numbers[:most])) + rest


def _is_yaml(filename: str) -> bool:
    return PurePath(filename).suffix.lower() in (".yaml", ".yml")


def _config(data: bytes, filename: str) -> Json:
    if _is_yaml(filename):
        check_size(len(data), filename, MAX_YAML_BYTES)
        items = _list(parse_document(decode(data, filename), filename).root.data)
    else:
        items = [_test_in_row(row, f"{filename}, {at}") for at, row in every_row(data, filename)]
    first = _object(items[0]) if len(items) == 1 else {}
    return (
        first
        if first.keys() & {"tests", "prompts", "scenarios"} and "vars" not in first
        else {"tests": items}
    )


def _test_in_row(row: Json, place: str) -> Json:
    try:
        meant(row)
    except ValueError as error:
        raise invalid(f"{place}: {error}. Nothing was imported.") from None
    if row.keys() & {"vars", "tests"}:
        return row
    special = {key: as_text(cell) for key, cell in row.items() if key[:2] == "__" and cell}
    expected = [special.pop(key) for key in list(special) if key.startswith("__expected")]
    return {
        "vars": {key: cell for key, cell in row.items() if key[:2] != "__"},
        "assert": [assertion_in_cell(cell) for cell in expected if cell.strip()],
        "description": special.pop("__description", None),
        **special,
    }


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _cases(reading: _Reading, number: int, test: Any) -> Iterator[CaseRecord]:
    """A list of questions makes a case of each."""
    if not isinstance(test, dict) or not isinstance(test.get("vars", {}), dict):
        reading.lose(number, f"left out, as it is in another file: {as_text(test)[:200]}")
        return
    default = _object(reading.config.get("defaultTest"))
    given = _object(default.get("vars")) | test.get("vars", {})
    if any(as_text(value).startswith("file://") for value in given.values()):
        reading.lose(number, "left out, as a variable is in another file")
        return
    name = _question_among(test.get("vars") or given)
    copied = as_text([default, test | {"vars": test.get("vars", {}) | {name: None}}])
    reading.write(len(copied) * len(_list(given[name])))
    others = {key: as_text(value) for key, value in given.items() if key != name and value}
    _name_unread(reading, number, default | test)
    for question in map(as_text, _list(given[name])):
        checks = _checks(reading, number, [default, test], others | {name: question})
        fields = {"input": question, "variables": others, "checks": checks}
        yield CaseRecord(content=validate(CaseContent, fields | {"note": test.get("description")}))


def _question_among(given: Json) -> str:
    if name := _QUESTION.match(given).get("input") or (len(given) == 1 and next(iter(given))):
        return name
    raise ValueError(
        f"name the variable with the question 'input'; it has {listed(list(given)) or 'none'}"
    )


def _name_unread(reading: _Reading, number: int, test: Json) -> None:
    unread = [key for key in test if key not in _READ] + list(_object(test.get("options")))
    if isinstance(reading.config.get("defaultTest"), str):
        unread.append("defaultTest")
    for key in unread:
        reading.lose(number, f"{shown(key)} was not read")


def _checks(reading: _Reading, number: int, tests: list[Json], given: dict[str, str]) -> list[Json]:
    options = {key: value for test in tests for key, value in _object(test.get("options")).items()}
    checks: list[Json] = []
    for assertion in (each for test in tests for each in _assertions(reading.config, test)):
        reading.write(len(as_text(assertion)))
        try:
            found = checks_of({"transform": options.get("transform")} | assertion, given)
            reading.written += sum(
                len(each) for check in found for each in check.values() if isinstance(each, str)
            )
            validate(CaseContent, {"input": "?", "checks": found})
            checks += found
        except ValueError as error:
            why = explain(error) if isinstance(error, ValidationError) else error
            value = f" {shown(as_text(assertion['value']))}" if assertion.get("value") else ""
            what = f"the assertion {shown(as_text(assertion.get('type')))}{value}"
            reading.lose(number, f"{what} was not carried over, as {why}")
    if not checks:
        reading.lose(number, "no check is left, so add one")
    return checks


def _assertions(config: Json, test: Json) -> Iterator[Json]:
    """A set that needs all of its members stands for them."""
    templates = _object(config.get("assertionTemplates"))
    for each in _list(test.get("assert")):
        assertion = each if isinstance(each, dict) else {"type": each}
        if reference := assertion.get("$ref"):
            name = str(reference).removeprefix("#/assertionTemplates/")
            yield _object(templates.get(name)) or {"type": reference}
        elif assertion.get("type") == "assert-set" and "threshold" not in assertion:
            yield from _assertions(config, assertion)
        else:
            yield assertion
