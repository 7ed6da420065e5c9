from functools import partial

import pytest
from playwright.sync_api import expect

from tests import shop
from tests.console.browsing import aside, violations
from tests.console.controls import press, rows
from tests.console.seeds.bicycles import INSTRUCTIONS, add_shop, evaluate
from tests.scripted.judge import is_judge
from tests.scripted.server import Fail, Hang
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
    expect(page.get_by_role("dialog")).to_contain_text("v1 vs draft")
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


def test_answers_that_the_judge_failed_on_are_graded_again_and_a_run_is_cancelled(world, visit):
    cases = [{"input": "Can I return a lamp?", "reference_answer": "14 days"}]
    dataset = shop.open_shop(world.api, world.server, runs=[], cases=cases).dataset
    start = partial(
        world.api.do, "evalRunStart", "evalRun { id }", dataset=dataset, confirmedUsd="9"
    )
    world.server.script = lambda body: "No grade" if is_judge(body) else shop.STALE
    ungraded = start()["id"]
    world.api.work()
    world.server.script = lambda body: world.reply(body) if is_judge(body) else Hang()
    page = visit(f"/evals/{ungraded}")
    press(page, "Grade 1 answer again")
    expect(page.get_by_text("1 of 1 passed")).to_be_visible()

    page.goto(f"/evals/{aside(start, stability=True)['id']}")
    press(page, "Cancel run")
    press(page, "End the run")
    expect(page.get_by_text("Cancelled", exact=True)).to_be_visible()
