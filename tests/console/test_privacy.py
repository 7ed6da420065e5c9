import json

import pytest
from playwright.sync_api import expect

from tests.console.browsing import aside, violations
from tests.console.seeds.bicycles import add_shop

pytestmark = pytest.mark.browser


def test_a_persons_data_is_exported_and_then_erased(world, visit):
    add_shop(world, "support")
    hers = json.dumps({"input": "Where is my bell?", "output": "Lost.", "user": "ann"})
    world.api.do("runsImport", agent=world.ids["support"], file={"name": "a.jsonl", "text": hers})
    page = visit("/settings/privacy")

    page.get_by_label("End user", exact=True).fill("ann")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Export").click()
    page.get_by_role("button", name="Erase").click()
    expect(page.get_by_text("It removes 1 run, 0 ratings")).to_be_visible()
    assert violations(page) == []
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("dialog")).to_have_count(0)

    assert json.loads(saved.value.path().read_text())["runs"][0]["input"] == "Where is my bell?"
    left = aside(world.api.query, '{ erasurePreview(endUser: "ann") { runs } }')
    assert left == {"erasurePreview": {"runs": 0}}
