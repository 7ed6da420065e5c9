import re

import pytest
from graphql import LoneAnonymousOperationRule, parse, specified_rules, validate

from tests.support import ROOT
from web.graphql_schema import schema

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block may show several operations, none of them named.
RULES = [rule for rule in specified_rules if rule is not LoneAnonymousOperationRule]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere_and_its_operations_are_valid(page):
    text = page.read_text()
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    operations = re.findall(r"```graphql\n(.*?)```", text, re.DOTALL)

    assert [target for target in targets if not (page.parent / target).exists()] == []
    errors = [
        error for each in operations for error in validate(schema._schema, parse(each), RULES)
    ]
    assert [error.message for error in errors] == []
