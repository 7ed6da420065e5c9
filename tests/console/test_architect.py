import pytest
from playwright.sync_api import expect

from tests import wizard
from tests.console.browsing import aside, violations
from tests.console.seeds import architect
from tests.console.seeds.bicycles import add_shop
from tests.scripted.server import Say

pytestmark = pytest.mark.browser


def say(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.keyboard.press("Enter")


def test_the_architect_creates_an_agent_once_its_card_is_approved(world, visit):
    world.scripts.append(architect.reply)
    page = visit("/architect")

    say(page, "I need an agent that books workshop visits.")
    expect(page.get_by_text("Ask for a day first.")).to_be_visible()
    assert violations(page) == []
    assert aside(world.api.query, "{ agents { totalCount } }") == {"agents": {"totalCount": 0}}
    page.get_by_role("button", name="Approve").click()

    expect(page.get_by_text("is ready to test")).to_be_visible()
    assert aside(world.api.query, "{ agents { totalCount } }") == {"agents": {"totalCount": 1}}


def test_markup_in_a_model_s_answer_stays_text_and_loads_nothing(world, visit):
    answer = f"**Bold** <b>raw</b> ![chart]({world.server.url}/c.png) [run](javascript:void(0))"
    world.scripts.append(lambda body: answer)
    page = visit("/architect")

    say(page, "Hello")

    messages = page.get_by_role("log")
    expect(messages).to_contain_text("Bold <b>raw</b> Image: chart run")
    expect(messages.locator("strong")).to_have_text("Bold")
    expect(messages.locator("a")).to_have_text(["Image: chart"])


def test_a_price_that_moved_starts_nothing_until_the_new_one_is_confirmed(world, visit):
    session = wizard.start(world.api, add_shop(world, "support"))
    call = Say(None, [("continue_session", {"reason": "Next.", "session": session.id})])
    world.scripts.append(lambda body: call if body["messages"][-1]["content"] == "Go on" else None)
    page = visit("/architect")
    say(page, "Go on")

    def after_a_price_rise(route):
        if "ArchitectDecide" in route.request.post_data:
            aside(world.add_model, "main", "4", "20")
        route.continue_()

    page.route("**/graphql", after_a_price_rise)
    page.get_by_role("button", name="Approve about").click()
    expect(page.get_by_text("The price has changed")).to_be_visible()
    assert aside(session.read, "step") == {"step": "UNDERSTAND"}

    page.get_by_role("button", name="Approve about").click()
    expect(page.get_by_text("Approved", exact=True)).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")
