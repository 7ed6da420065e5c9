"""The references say all that the code has."""

import re

import pytest
from pydantic import TypeAdapter

from llm.providers import PROVIDERS
from rules.checks import Check
from rules.connections import EndpointEntry, McpServerEntry
from rules.datasets import DatasetSettings
from rules.knowledge import SearchSettings
from rules.project import AgentEntry, ModelEntry
from rules.releases import EnvironmentEntry, SuiteEntry
from rules.spec import ModelSettings, Spec
from services.work.settings import Settings
from tests.docs.pages import ROOT, in_prose
from tests.docs.references import references
from web.graphql_schema import schema


def spans_of(page):
    return {each.text for each in in_prose(r"`([^`]+)`", [ROOT / "docs" / page])}


def test_the_generated_pages_are_current():
    stale = [page.name for page, text in references().items() if page.read_text() != text]

    assert stale == [], "Run `.venv/bin/python -m tests.docs.references`, and commit the result."


def test_the_schemas_page_has_every_root_field():
    built = schema._schema
    roots = (built.query_type, built.mutation_type, built.subscription_type)

    assert {name for root in roots for name in root.fields} - spans_of("schema.md") == set()


@pytest.mark.parametrize("name", Settings.model_fields)
def test_a_setting_has_a_row_with_its_default(name):
    page = (ROOT / "docs/settings.md").read_text()
    default = Settings.model_fields[name].default

    row = re.search(rf"^\| `REDRAFT_{name.upper()}` \|(.*?)\|", page, re.MULTILINE)
    assert row, f"docs/settings.md needs a row for REDRAFT_{name.upper()}"
    assert not isinstance(default, str | int) or f"`{default}`" in row[1]


def test_the_project_files_page_has_every_key():
    entries = (ModelEntry, McpServerEntry, EndpointEntry, SearchSettings, AgentEntry, Spec)
    entries += (ModelSettings, EnvironmentEntry, SuiteEntry, DatasetSettings)
    keys = {key for entry in entries for key in entry.model_fields} - {"spec", "secret"}

    assert keys - {span.partition(":")[0] for span in spans_of("project-file.md")} == set()


def test_the_page_on_checks_has_every_type():
    types = TypeAdapter(Check).json_schema()["discriminator"]["mapping"]

    assert types.keys() - spans_of("checks.md") == set()


def test_the_page_on_models_has_every_provider():
    assert PROVIDERS - spans_of("models.md") == set()
