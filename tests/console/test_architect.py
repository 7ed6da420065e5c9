import pytest
from playwright.sync_api import expect

from tests.console.browsing import aside, violations
from tests.console.seeds import architect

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
