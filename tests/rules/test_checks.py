import subprocess
import sys

import pytest
from pydantic import TypeAdapter

from rules.cases import CaseContent
from rules.checks import Check
from rules.errors import Refusal
from rules.files.spelled import parse_json, validate
from tests.support import ROOT

DOUBLING = {
    "$ref": "#/$defs/0",
    "$defs": {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)}
    | {"40": {}},
}


def refusal(check):
    with pytest.raises(Refusal) as refused:
        CaseContent.parse({"input": "Hi", "checks": [check]})
    return refused.value.message


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ({"type": "regex", "pattern": "(open"}, "missing )"),
        ({"type": "regex", "pattern": "a(?=b)"}, "no look-around"),
        ({"type": "regex", "pattern": ""}, "at least 1"),
        ({"type": "contains", "value": ""}, "at least 1"),
        ({"type": "length", "min": 5, "max": 4}, "min must not be greater than max"),
        ({"type": "length"}, "give min, max or both"),
        ({"type": "cost", "max_usd": "1e30"}, "less than or equal"),
        ({"type": "equals", "value": 1.10}, "put it in quotes"),
        ({"type": "contains", "value": 7}, "put it in quotes"),
        ({"type": "equals", "value": False}, "put it in quotes"),
    ],
)
def test_a_bad_check_is_refused_when_parsed(check, message, capfd):
    assert message in refusal(check)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"type": "text"}, "not a valid JSON schema: at $.type"),
        ({"$schema": []}, "$schema must be text"),
        ({"properties": {"a": {"pattern": "(?<=a)"}}}, "no look-around"),
        ({"patternProperties": {"(": {}}}, "missing )"),
        ({"$ref": "#/own", "own": {"pattern": "("}}, "missing )"),
        ({"items": {"$ref": "other.json"}}, "other.json is not within the schema"),
        ({"items": {"$ref": "#/$defs/gone"}}, "is not within the schema"),
        ({"minimum": 1, "$ref": "#/minimum/deeper"}, "is not within the schema"),
        ({"minimum": 1, "$ref": "#/minimum"}, "not a valid JSON schema"),
        ({"dependencies": {"a": ["b"], "c": {"pattern": "("}}}, "missing )"),
        ({"$ref": "#"}, "in a circle"),
        (DOUBLING, "too deep"),
        ({"patternProperties": {"a": {}}, "unevaluatedProperties": False}, "additionalProperties"),
    ],
)
def test_a_bad_schema_is_refused_when_parsed(schema, message):
    assert message in refusal({"type": "json_schema", "schema": schema})


def test_a_reference_to_a_file_that_exists_is_not_followed(tmp_path):
    (tmp_path / "schema.json").write_text("{}")
    schema = {"$ref": (tmp_path / "schema.json").as_uri()}
    assert "nothing is fetched" in refusal({"type": "json_schema", "schema": schema})


def test_an_unquoted_number_in_a_file_keeps_its_spelling():
    written = parse_json('{"input": "Hi", "checks": [{"type": "equals", "value": 1.10}]}')
    assert validate(CaseContent, written).checks[0].value == "1.10"


def test_importing_the_rules_loads_no_heavy_library():
    heavy = "{'re2', 'jsonschema', 'numpy'}"
    code = f"import sys, rules.grading, rules.verdict; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_kind_of_check_is_in_the_manual_and_in_the_consoles_form():
    kinds = TypeAdapter(Check).json_schema()["discriminator"]["mapping"]
    manual = (ROOT / "docs/checks.md").read_text()
    form = (ROOT / "web/console/src/features/datasets/checks.ts").read_text()

    assert [kind for kind in kinds if f"`{kind}`" not in manual or f" {kind}: {{" not in form] == []
