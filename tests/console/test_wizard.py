import re

import pytest
from playwright.sync_api import expect

from tests import shop, wizard
from tests.console.browsing import NARROW, aside, violations
from tests.console.controls import press
from tests.console.seeds.bicycles import add_shop
from tests.console.world import EMAIL, PASSWORD
from tests.scripted.case_writer import case_writer_replies
from tests.scripted.improver import Fix
from tests.scripted.server import Fail, question_of, system_of

pytestmark = pytest.mark.browser


def begin(world, steps, **options):
    """A session after so many more steps than its first, and its address."""
    session = wizard.start(world.api, add_shop(world, "support"), **options).go_on(steps)
    return session, f"/agents/support/improve/{session.id}"


def test_a_session_leads_from_sign_in_to_a_version_while_a_second_browser_follows(
    world, visit, real_site
):
    agent = add_shop(world, "support")
    page = visit("/agents", email=None)
    page.get_by_label("Email").fill(EMAIL)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Needs attention").click()
    expect(page.get_by_role("button", name="Start improving")).to_contain_text("about $")
    assert violations(page) == []
    press(page, "Start improving")

    page.locator("summary", has_text="What do you charge for delivery?").click()
    expect(page.get_by_text("at the checkout")).to_be_visible()
    assert violations(page) == []
    follower = visit(page.url, viewport=NARROW, color_scheme="dark")
    expect(follower.get_by_text("Waiting for you: see what went wrong")).to_be_visible()
    press(page, "Next step: write changes")

    expect(follower.get_by_text("4 changes proposed, 4 in the test")).to_be_visible()
    page.get_by_label("Include change 4 in the test").uncheck()
    page.get_by_role("button", name="Change the wording").first.click()
    page.get_by_role("textbox").fill("Send unused items back: they can be returned within 30 days.")
    press(page, "Test my wording")
    expect(follower.get_by_text("4 changes proposed, 3 in the test")).to_be_visible()
    expect(follower.get_by_text("Reworded")).to_be_visible()
    assert violations(follower) == []
    press(page, "Next step: test the selected changes")

    expect(follower.get_by_role("heading", name="The changes improved the agent")).to_be_visible()
    assert violations(follower) == []
    page.get_by_role("link", name="Review and accept the changes").click()
    expect(page.get_by_text("Switches at once")).to_be_visible()
    assert violations(page) == []
    press(page, "Publish version 2")

    expect(follower.get_by_text("Published as version 2")).to_be_visible()
    expect(follower.get_by_role("main").get_by_role("button")).to_have_count(0)
    found = aside(
        world.api.node, agent, "Agent", "latestVersion { spec { instructions } } suites { id }"
    )
    published = found["latestVersion"]["spec"]["instructions"]
    assert "Send unused items back" in published and "Students" not in published
    assert len(found["suites"]) == 1


def test_a_step_over_the_limit_asks_for_a_higher_one(world, visit):
    session, address = begin(world, 0, budget="0.03")
    page = visit(address)
    page.get_by_label("New limit for the session").fill("2")
    press(page, "Raise the limit and continue")
    expect(page.get_by_text("4 changes proposed")).to_be_visible()
    assert float(aside(session.read, "budgetUsd")["budgetUsd"]) == 2


def test_a_price_that_moved_starts_nothing_until_it_is_confirmed_again(world, visit):
    session, address = begin(world, 1)
    page = visit("/agents")
    page.route_web_socket("**/graphql", lambda socket: None)
    page.goto(address)
    expect(page.get_by_role("button", name="Next step")).to_contain_text("about $")
    aside(world.add_model, "main", "6", "30")
    press(page, "Next step")
    expect(page.get_by_text("The price has changed")).to_be_visible()
    assert aside(session.state) == ("WAITING", "CHANGES", None)
    press(page, "Next step")
    expect(page.get_by_text("Waiting for you")).to_have_count(0)


def test_a_failed_step_is_retried(world, visit):
    session, address = begin(world, 0)
    world.server.script = lambda body: Fail(401)
    session.go_on()
    world.server.script = world.reply
    page = visit(address)
    expect(page.get_by_text("The step failed.")).to_be_visible()
    assert violations(page) == []
    press(page, "Retry this step")
    expect(page.get_by_text("4 changes proposed")).to_be_visible()


def test_an_attempt_that_was_not_better_is_tried_again_and_can_still_be_kept(world, visit):
    session = wizard.begin(world.api, world.server)
    world.server.script = shop.script(Fix(shop.COMMENT, shop.STALE, "Returns are welcome."))
    session.go_on(2)
    world.server.script = shop.script()
    page = visit(f"/agents/shop/improve/{session.id}")
    expect(page.get_by_role("heading", name="No attempt is proven")).to_be_visible()
    press(page, "Try again")
    page.get_by_label("Note for the improver").fill("Name the number of days.")
    press(page, "Write new changes")
    expect(page.get_by_text("Name the number of days.”")).to_be_visible()
    press(page, "Next step: test")

    expect(page.get_by_role("heading", name="Attempt 2 improved the agent")).to_be_visible()
    page.locator("summary", has_text="Attempt 1").click()
    press(page, "Keep attempt 1")
    page.get_by_role("dialog").get_by_role("button", name="Keep attempt 1").click()
    expect(page.locator("summary", has_text="Attempt 1")).to_contain_text("Chosen")
    page.get_by_role("link", name="Review and accept the changes").click()
    expect(page.get_by_label("Check every new version")).not_to_be_checked()
    press(page, "Keep as a draft")
    expect(page.get_by_role("link", name="Open the draft")).to_be_visible()
    assert "Returns are welcome." in aside(shop.instructions_of, world.api, session.agent)


def test_a_later_attempt_is_given_up_at_its_halt_for_an_earlier_one(world, visit):
    session, address = begin(world, 3)
    page = visit(address)
    press(page, "Go back to attempt 1")
    expect(page.get_by_text("Attempt 2 is given up.")).to_be_visible()
    press(page, "Keep attempt 1")
    page.get_by_role("link", name="Review and accept the changes").click()
    expect(page.get_by_text("as tested in attempt 1")).to_be_visible()
    assert aside(session.state)[:2] == ("READY", "RESULT")


def test_a_result_shows_both_answers_and_what_each_change_did_alone(world, visit):
    _, address = begin(world, 2)
    page = visit(f"{address}?step=today")
    expect(page).to_have_url(re.compile(r"step=test$"))
    page.get_by_role("link", name="Go to the current step").click()
    expect(page.locator(".result-example").first).to_have_text(re.compile("14 days.*30 days"))
    page.locator("summary", has_text="Attempt 1").click()
    page.locator("details details summary", has_text="return").first.click()
    expect(page.locator(".answer")).to_have_text([re.compile("14 days"), re.compile("30 days")])
    page.get_by_text("Show details").click()
    press(page, "Test each change alone")
    expect(page.get_by_role("link", name="4. Add to the instructions")).to_be_visible()
    assert violations(page) == []


def test_an_unsteady_test_says_so_and_lists_its_questions(world, visit):
    session, seen = wizard.begin(world.api, world.server).go_on(), set()

    def flaky(body):
        """Only the first answer to one question, with the changes, is right."""
        if seen or shop.CURRENT not in system_of(body) or "return" not in question_of(body):
            return "Who knows."
        seen.add(question_of(body))
        return shop.CURRENT

    world.server.script = flaky
    session.go_on()
    page = visit(f"/agents/shop/improve/{session.id}")
    expect(page.get_by_text("may not tell a better version from a worse one")).to_be_visible()
    assert violations(page) == []
    page.get_by_text("got different grades").click()
    expect(page.get_by_text(seen.pop())).to_be_visible()


def test_ending_a_session_can_lead_on_to_a_new_one(world, visit):
    session, address = begin(world, 1)
    page = visit(address)
    press(page, "Discard")
    page.get_by_label("Then start a new session").check()
    press(page, "End the session")
    expect(page.get_by_role("button", name="Start improving")).to_be_enabled()
    assert aside(session.state)[0] == "DISCARDED"


def test_an_agent_without_questions_has_them_written_before_it_starts(world, visit):
    shop_agent = world.api.do("agentCreate", "agent { id }", name="new", spec={"model": "main"})
    world.scripts.append(case_writer_replies())
    page = visit("/agents/new/improve/new")
    page.get_by_label("Topics").fill("Returns\nDelivery")
    press(page, "Write questions for me")
    expect(page.get_by_role("button", name="Start improving")).to_be_visible()
    counts = "datasets { nodes { counts { total } } }"
    found = aside(world.api.node, shop_agent["id"], "Agent", counts)
    assert found["datasets"]["nodes"] == [{"counts": {"total": 10}}]
