"""The code blocks of the manual are what Redraft takes."""

import ast
import json
import re
from dataclasses import replace

import pytest
from graphql import LoneAnonymousOperationRule, OperationType, parse, specified_rules, validate
from ruamel.yaml import YAML

from cli.project.load import load_project
from rules.files.cases import read_cases
from rules.project import Project
from tests import shop
from tests.docs.pages import SHELLS, blocks, report
from web.graphql_schema import schema

# A block may show several operations, none of them named.
RULES = [rule for rule in specified_rules if rule is not LoneAnonymousOperationRule]
STAND_INS = {"runs": "input,output\nq,a\n", "cases": "input\nq\n"}
ROW = {"input": "A made-up question", "output": "Its answer"}


def each(*languages):
    return pytest.mark.parametrize("block", blocks(*languages), ids=str)


def documents():
    """Blocks of GraphQL, and the operations in the bodies of curl and in JavaScript."""
    yield from blocks("graphql")
    for block in blocks(*SHELLS):
        for body in re.findall(r"""-d '({"query".*})'""", block.text):
            yield replace(block, text=json.loads(body)["query"])
    for block in blocks("js", "ts"):
        for text in re.findall(r"`((?:query|mutation|subscription)\b[^`]*)`", block.text):
            yield replace(block, text=text)


@pytest.mark.parametrize("block", list(documents()), ids=str)
def test_an_operation_is_valid(block):
    report((block, error.message) for error in validate(schema._schema, parse(block.text), RULES))


def runnable_operations(block):
    """Queries and mutations that need neither variables nor fragments."""
    for operation in parse(block.text).definitions:
        text = block.text[operation.loc.start : operation.loc.end]
        kind = getattr(operation, "operation", OperationType.SUBSCRIPTION)
        if kind is not OperationType.SUBSCRIPTION and not re.search(r"\$\w|\.\.\.\w", text):
            yield text


def test_operations_run_on_the_agent_that_the_manual_speaks_of(api, model_server):
    opened = shop.open_shop(api, model_server)
    api.do("knowledgeBaseCreate", name="handbook")
    ours = {"agt_…": opened.agent, "set_…": opened.dataset}
    ours |= {'"support"': '"shop"', '"support-questions"': '"questions"'}
    problems = []

    for block in blocks("graphql"):
        for text in runnable_operations(block):
            result = api.execute(re.sub("|".join(ours), lambda found: ours[found[0]], text))
            problems += [(block, error.message) for error in result.errors or ()]
            answers = (result.data or {}).items()
            problems += [(block, f"{name} is null") for name, value in answers if value is None]

    report(problems)


def write_named_files(text, folder):
    for key, name in re.findall(r"\b(\w+_file|runs|cases|documents): ([\w./-]+)", text):
        file = folder / name / "a.md" if key == "documents" else folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(ROW) if file.suffix == ".jsonl" else STAND_INS.get(key, "Be brief.")
        file.write_text(content)


@each("yaml")
def test_yaml_loads_as_the_project_or_case_that_it_is_part_of(block, tmp_path):
    data = YAML(typ="safe").load(block.text)
    if "jobs" in data:
        assert "on" in data  # a workflow, whose commands test_names.py checks
    elif data.keys() & Project.model_fields.keys():
        write_named_files(block.text, tmp_path)
        for agent in data.get("agents", {}).values():
            agent.setdefault("model", "main")
        (tmp_path / "redraft.yaml").write_text(json.dumps(data))
        assert load_project(tmp_path / "redraft.yaml", {}).model_dump(exclude_defaults=True)
    else:
        loaded = read_cases(json.dumps({"input": "q"} | data).encode(), "cases.jsonl")
        assert (len(loaded.records), list(loaded.notes)) == (1, [])


@each("csv")
def test_a_case_file_is_read_whole(block):
    loaded = read_cases(block.text.encode(), "cases.csv")

    assert loaded.records
    assert not loaded.notes


@each("python")
def test_python_is_well_formed(block):
    assert ast.parse(block.text).body


@each("json")
def test_json_is_well_formed(block):
    assert json.loads(block.text)
