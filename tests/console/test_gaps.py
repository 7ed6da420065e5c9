import pytest
from playwright.sync_api import expect

from tests import gift_shop
from tests.console.browsing import aside, violations
from tests.console.controls import press

pytestmark = pytest.mark.browser


def test_missing_knowledge_is_drafted_checked_and_added(world, visit):
    gifts = gift_shop.open_gift_shop(world.api, world.server)
    session = gifts.start().go_on(2)
    page = visit(f"/agents/shop/improve/{session.id}")
    topic = page.get_by_role("article", name="gift wrapping")
    topic.get_by_role("button", name="Draft a document").click()
    page.get_by_role("button", name="Write the draft").click()
    topic.get_by_role("button", name="Check whether it helps").click()
    page.get_by_role("button", name="Check the draft").click()
    expect(page.get_by_role("dialog").get_by_text("Better", exact=True)).to_be_visible()
    assert violations(page) == []

    page.goto("/agents/shop/gaps")
    topic.get_by_role("button", name="Review and add").click()
    page.get_by_role("textbox", name="Document").fill(f"# Wrapping\n\n{gift_shop.FACT}")
    assert violations(page) == []
    page.get_by_role("button", name="Add to handbook").click()
    page.get_by_role("radio", name="Covered (1)").click()
    expect(topic).to_contain_text("Draft added")
    found = aside(world.api.node, gifts.base, "KnowledgeBase", "documents { nodes { text } }")
    assert found["documents"]["nodes"] == [{"text": f"# Wrapping\n\n{gift_shop.FACT}"}]

    press(topic, "Reopen")
    page.get_by_role("radio", name="Open (1)").click()
    press(topic, "Mark as covered")
    expect(page.get_by_role("combobox", name="Document")).not_to_be_empty()
    press(page.get_by_role("dialog"), "Mark as covered")
    expect(page.get_by_text("No open gaps")).to_be_visible()
