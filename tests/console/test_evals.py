import pytest
from playwright.sync_api import expect

from tests.console.browsing import violations
from tests.console.controls import press, rows
from tests.console.seeds.bicycles import INSTRUCTIONS, add_shop, evaluate
from tests.scripted.server import Fail
from tests.shop import write_instructions

pytestmark = pytest.mark.browser

MARKUP = "<script>alert(1)</script> ![chart](https://example.invalid/chart.png)"
CHANGED = INSTRUCTIONS.replace("14 days", f"30 days {MARKUP}").replace("$5", "$8")


def test_a_comparison_is_followed_to_its_verdict_and_a_grade_is_overturned(world, visit):
    agent = add_shop(world, "support")
    write_instructions(world.api, agent, CHANGED.replace("10-year", "long"))
    page = visit("/datasets/support-questions")
    press(page, "Run eval")
    page.get_by_label("Compare with the last version").check()
    expect(page.get_by_role("dialog")).to_contain_text("v1, draft")
    press(page, "Start")
    expect(page.get_by_text("6 confirmed fixes and 1 confirmed regression")).to_be_visible()
    assert violations(page) == []

    press(page, "What is your return window?")
    draft = page.get_by_role("region", name="draft")
    expect(draft).to_contain_text("<script>alert(1)</script>")
    expect(draft.locator("img, script")).to_have_count(0)
    expect(page.get_by_role("region", name="v1")).to_contain_text("14 days")
    page.keyboard.press("Escape")

    page.get_by_label("Show", exact=True).select_option(label="Broken")
    expect(rows(page, "Cases")).to_have_count(1)
    press(page, "warranty")
    press(draft, "Should pass")
    page.get_by_label("Why should it pass?").fill("Long is close enough.")
    assert violations(page) == []
    press(draft, "Overturn")
    expect(draft).to_contain_text("Ann Okafor overturned the grade")
    expect(page.get_by_text("6 confirmed fixes and 0 confirmed regressions")).to_be_visible()
    press(draft, "Undo")
    expect(page.get_by_text("6 confirmed fixes and 1 confirmed regression")).to_be_visible()

    page.goto("/datasets/support-questions/review")
    press(page, "warranty")
    page.get_by_label("What did you find?").fill("The draft lost the ten years.")
    press(page.get_by_role("dialog"), "Settle")
    expect(page.get_by_text("Nothing to review")).to_be_visible()


def test_a_paused_run_says_why_and_is_resumed(world, visit):
    add_shop(world, "support")
    world.scripts.append(lambda body: Fail(401))
    run = evaluate(world, "support")
    world.scripts.pop()
    page = visit(f"/evals/{run}")
    expect(page.get_by_text("Paused", exact=True)).to_be_visible()
    assert violations(page) == []
    press(page, "Resume")
    expect(page.get_by_text("4 of 16 passed")).to_be_visible()
