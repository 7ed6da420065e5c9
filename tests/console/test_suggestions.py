import json

import pytest
from playwright.sync_api import expect

from tests import shop
from tests.console.browsing import NARROW, aside, violations
from tests.console.controls import press_exactly
from tests.services.suggestions.test_reviews import DRAFT, finding

pytestmark = pytest.mark.browser


@pytest.fixture
def agent(world):
    return shop.open_shop(world.api, world.server).agent


def undo(page):
    page.locator("summary", has_text="Change the instructions").click()
    press_exactly(page, "Undo")
    expect(page.get_by_role("radio", name="To review (1)")).to_be_checked()


def propose_setting(api, agent, **proposal):
    api.do("suggestionProposeSetting", agent=agent, proposal=proposal | {"rationale": "It helps."})


def test_a_suggestion_is_accepted_edited_dismissed_and_undone(world, agent, visit):
    def draft():
        return aside(shop.instructions_of, world.api, agent)

    found = world.api.node(agent, "Agent", "runs(rated: DOWN) { nodes { id } }")
    quotes = [{"run": found["runs"]["nodes"][0]["id"], "text": "14 days"}]
    shop.propose(world.api, agent, quotes=quotes)
    page = visit("/agents/shop/evals")
    expect(page.locator("del")).to_have_text("14")
    expect(page.locator("figcaption")).to_have_text("Conversation 1 · Can I send this back?")
    assert violations(page) == []

    press_exactly(page, "Accept")
    expect(page.get_by_role("radio", name="Decided (1)")).to_be_checked()
    assert shop.CURRENT in draft()
    undo(page)
    assert draft() == shop.INSTRUCTIONS

    press_exactly(page, "Edit")
    page.get_by_role("textbox").fill("Returns are accepted for 31 days.")
    expect(page.get_by_role("dialog").locator("ins")).to_have_text("31")
    assert violations(page) == []
    press_exactly(page, "Accept my wording")
    expect(page.get_by_text("Edited", exact=True)).to_be_visible()
    assert "31 days" in draft()
    undo(page)

    press_exactly(page, "Dismiss")
    expect(page.get_by_text("Dismissed", exact=True)).to_be_visible()
    undo(page)
    assert draft() == shop.INSTRUCTIONS


def test_a_suggestion_whose_passage_is_removed_says_so_at_once(world, agent, visit):
    shop.propose(world.api, agent)
    page = visit("/agents/shop/evals", viewport=NARROW)
    expect(page.get_by_role("button", name="Accept")).to_be_enabled()
    aside(shop.write_instructions, world.api, agent, "Be brief.")
    expect(page.get_by_text("No longer fits the draft", exact=True)).to_be_visible()
    expect(page.get_by_role("button", name="Accept")).to_be_disabled()
    assert violations(page) == []


def test_a_change_of_model_can_be_accepted_only_after_a_check(world, agent, visit):
    propose_setting(world.api, agent, setting="model", value="small")
    page = visit("/agents/shop/evals")
    expect(page.get_by_text("A change of model needs a check")).to_be_visible()
    expect(page.get_by_role("button", name="Accept")).to_be_disabled()
    press_exactly(page, "Check with evals")
    page.get_by_role("button", name="Start the check").click()
    press_exactly(page, "Accept")
    expect(page.get_by_text("Accepted", exact=True)).to_be_visible()
    expect(page.get_by_text("Expected of 1 suggestion")).to_be_visible()
    assert violations(page) == []


def test_wider_access_is_named_and_an_idea_becomes_a_skill(world, agent, visit):
    world.api.do("contextFileCreate", name="prices", body="A lamp costs 9 euros.")
    propose_setting(world.api, agent, setting="context_files", target="prices", value=True)
    idea = {"name": "sizing", "description": "Sizes.", "body": "Ask.", "rationale": "It recurs."}
    world.api.do("suggestionProposeSkill", agent=agent, proposal=idea)
    page = visit("/agents/shop/evals")
    expect(page.get_by_text("The agent would also reach")).to_contain_text("prices")
    press_exactly(page, "Create skill")
    page.get_by_role("dialog").get_by_label("Name").fill("sizes")
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Decided (1)")).to_be_visible()
    found = aside(world.api.node, agent, "Agent", "draft { spec { skills } }")
    assert found["draft"]["spec"]["skills"] == ["sizes"]


def test_a_review_shows_its_findings_and_a_comparison_tests_the_draft(world, agent, visit):
    shop.write_instructions(world.api, agent, DRAFT)
    world.server.script = lambda body: json.dumps(
        {"findings": finding(body, shop.CURRENT, "improves", shop.COMMENT)}
    )
    page = visit("/agents/shop/evals")
    press_exactly(page, "Review my changes")
    page.get_by_role("button", name="Start the review").click()
    result = page.get_by_role("dialog", name="Review of the draft")
    expect(result.locator(".diff-added")).to_contain_text(shop.CURRENT)
    expect(result.get_by_role("blockquote")).to_contain_text(shop.COMMENT)
    assert violations(page) == []
    page.keyboard.press("Escape")

    world.server.script = shop.script()
    press_exactly(page, "Compare with v1")
    page.get_by_role("button", name="Start the eval").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("v1 vs draft")
    page.go_back()
    press_exactly(page, "Publish")
    expect(page.get_by_role("dialog").get_by_role("link", name="Open the test")).to_be_visible()
