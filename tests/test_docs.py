import re

import pytest
from graphql import parse, validate

from tests.support import ROOT
from web.graphql_schema import schema

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere_and_its_operations_are_valid(page):
    text = page.read_text()
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    operations = re.findall(r"```graphql\n(.*?)```", text, re.DOTALL)

    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert [e.message for each in operations for e in validate(schema._schema, parse(each))] == []
