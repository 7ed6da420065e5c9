import pytest
from playwright.sync_api import expect

from tests import releases, shop
from tests.chatting import results_of
from tests.console.browsing import NARROW, aside, violations
from tests.console.controls import fill, pick, press_exactly
from tests.console.seeds.library import add_handbook
from tests.console.seeds.refunds import add_refunds
from tests.scripted.server import Hang, Say, system_of

pytestmark = pytest.mark.browser


def save(page):
    press_exactly(page, "Save draft")
    expect(page.get_by_role("button", name="Save draft")).to_have_count(0)


def spec_of(world, name):
    query = "query($name: String!) { agent(name: $name) { draft { spec { json } } } }"
    return aside(world.api.query, query, name=name)["agent"]["draft"]["spec"]["json"]


def test_an_agent_is_created_built_and_published(world, visit):
    page = visit("/agents")
    press_exactly(page, "New agent")
    expect(page.get_by_label("Model")).to_have_value("main")
    page.get_by_label("Name").fill("helper")
    press_exactly(page, "Create agent")
    page.get_by_label("Guardrails").check()
    page.get_by_label("Blocked answers").fill("secret\n\n\\d+% off\n")
    page.get_by_label("Instructions").fill("Be brief.")
    press_exactly(page, "Add a tool")
    page.get_by_label("Tool name").fill("look_up")
    assert violations(page) == []
    save(page)
    page.locator("summary", has_text="look_up").click()
    page.get_by_label("A person approves each call").check()
    save(page)
    spec = spec_of(world, "helper")
    assert spec["capabilities"]["guardrails"] == {"blocked_output": ["secret", r"\d+% off"]}
    assert (spec["instructions"], spec["approvals"]) == ("Be brief.", ["look_up"])

    press_exactly(page, "Publish")
    expect(page.get_by_text("Switches at once")).to_be_visible()
    press_exactly(page, "Publish version 1")
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("row", name="v1")).to_contain_text("production")
    assert violations(page) == []


def test_typing_survives_a_reload_and_another_persons_save(world, visit):
    agent = shop.open_shop(world.api, world.server).agent
    page = visit("/agents/shop")
    page.get_by_label("Instructions").fill("Mine.")
    page.reload()
    expect(page.get_by_label("Instructions")).to_have_value("Mine.")
    revision = aside(world.api.node, agent, "Agent", "draft { revision }")["draft"]["revision"]
    theirs = {"instructions": "Theirs.", "description": "Also theirs."}
    aside(world.api.do, "agentDraftUpdate", id=agent, revision=revision, spec=theirs)

    expect(page.get_by_text("Someone else changed the instructions")).to_be_visible()
    expect(page.get_by_label("Instructions")).to_have_value("Mine.")
    expect(page.get_by_role("button", name="Save draft")).to_be_disabled()
    assert violations(page) == []
    press_exactly(page, "Keep mine")
    save(page)
    spec = spec_of(world, "shop")
    assert (spec["instructions"], spec["description"]) == ("Mine.", "Also theirs.")


def test_a_test_chat_waits_for_approval_takes_a_tools_result_and_is_rated(world, visit):
    bot = add_refunds(world)
    page = visit("/agents/refunds/test", viewport=NARROW)
    page.get_by_label("Message").fill("Please refund my helmet.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The agent asks to call refund_order")).to_be_visible()
    assert violations(page) == []
    press_exactly(page, "Approve")
    page.get_by_label("What it would answer").fill("Refunded in full.")
    press_exactly(page, "Send the result")
    expect(page.locator(".markdown")).to_have_text("Refunded in full.")
    press_exactly(page, "Bad answer")
    page.get_by_label("What was wrong?").fill("Too short.")
    press_exactly(page, "Rate down")
    expect(page.get_by_role("button", name="Bad answer")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_enabled()
    selection = "runs(source: TEST) { nodes { ratings { comment } } }"
    found = aside(world.api.node, bot.id, "Agent", selection)
    assert found["runs"]["nodes"] == [{"ratings": [{"comment": "Too short."}]}]


def test_an_answer_shows_as_it_is_made_and_can_be_stopped(world, visit):
    spec = {"model": "main", "instructions": "Help {{customer}}.", "capabilities": {"memory": {}}}
    world.api.do("agentCreate", name="slow", spec=spec)
    remember = Say(None, [("remember", {"note": "Likes bells."})], delay=0.5)
    world.scripts.append(lambda body: Hang() if results_of(body) else remember)
    page = visit("/agents/slow/test")
    page.get_by_label("customer").fill("Mia")
    page.get_by_label("Message").fill("I like bells.")
    press_exactly(page, "Send")
    expect(page.get_by_role("log").locator("summary")).to_contain_text("remember")
    expect(page.get_by_text("Answering")).to_be_visible()
    press_exactly(page, "Stop")
    expect(page.get_by_text("Cancelled", exact=True)).to_be_visible()
    assert violations(page) == []
    assert "Help Mia." in system_of(world.server.requests[0])


def test_a_failed_guard_is_overridden_with_a_reason_and_rolled_back(world, visit):
    released = releases.open_releases(world.api, world.server)
    released.suite(guards=True)
    released.publish(releases.BAD)
    world.api.work()
    page = visit("/agents/shop/environments")
    press_exactly(page, "Promote")
    expect(page.get_by_role("dialog").get_by_text("Failed", exact=True)).to_be_visible()
    page.get_by_label("Override the guards").check()
    page.get_by_label("Reason").fill("Chile is right now.")
    assert violations(page) == []
    press_exactly(page, "Override and serve v2")
    expect(page.get_by_text("Serves v2")).to_be_visible()
    page.get_by_text("What it has served").click()
    expect(page.get_by_text("Guards overridden: Chile is right now.")).to_be_visible()
    press_exactly(page, "Roll back")
    press_exactly(page, "Roll back to v1")
    expect(page.get_by_text("Serves v1")).to_be_visible()


def test_a_member_who_may_only_run_an_agent_reads_every_tab_and_can_test_it(world, visit):
    agent = shop.open_shop(world.api, world.server).agent
    world.api.do("resourceVisibilitySet", id=agent, visibility="ORGANISATION")
    world.join("Dev Rao", "MEMBER")
    page = visit("/agents/shop", email="dev@example.com")
    expect(page.get_by_label("Instructions")).to_be_disabled()
    expect(page.get_by_role("button", name="Improve")).to_be_disabled()
    for tab in ("Evals", "Knowledge gaps", "History", "Environments", "Budgets", "Test"):
        link = page.get_by_label("Sections of shop").get_by_role("link", name=tab)
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        assert violations(page) == []
        expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Message").fill("Can I return a lamp?")
    press_exactly(page, "Send")
    expect(page.get_by_role("log")).to_contain_text(shop.STALE)


def test_connections_are_bound_and_a_search_filter_is_set_and_taken_out(world, orders, visit):
    add_handbook(world)
    add_refunds(world)
    world.api.do("agentCreate", name="desk", spec={"model": "main"})
    page = visit("/agents/desk")
    press_exactly(page, "Add a server")
    page.get_by_label("Ask a person").select_option("ALWAYS")
    press_exactly(page, "Add a specialist")
    page.get_by_label("When to ask it").fill("For refunds.")
    page.get_by_label("manual").check()
    page.get_by_label("Tune the search").check()
    page.get_by_label("Filters on metadata").fill('{"country": "DE", "year": 2026}')
    save(page)
    page.get_by_label("Filters on metadata").fill('{"country": "DE"}')
    save(page)
    spec = spec_of(world, "desk")
    assert spec["mcp_servers"] == [{"name": "orders", "approval": "always"}]
    assert spec["specialists"] == [{"name": "refunds", "description": "For refunds."}]
    assert spec["capabilities"]["knowledge_search"] == {"filters": {"country": "DE"}}


def test_an_environment_comes_and_goes_and_a_cap_is_set(world, visit):
    shop.open_shop(world.api, world.server)
    page = visit("/agents/shop/environments")
    press_exactly(page, "New environment")
    fill(page, {"Name": "staging"})
    press_exactly(page, "Create")
    expect(page.get_by_text("Serves nothing yet")).to_be_visible()
    pick(page, "More actions for staging", "Follow publishes")
    press_exactly(page, "Follow publishes")
    expect(page.get_by_text("Serves v1")).to_have_count(2)
    pick(page, "More actions for staging", "Delete")
    press_exactly(page, "Delete")
    expect(page.get_by_text("Serves v1")).to_have_count(1)

    page.get_by_role("link", name="Budgets").click()
    press_exactly(page, "Set cap")
    fill(page, {"Cap in USD": "7.5"})
    press_exactly(page, "Save")
    expect(page.get_by_text("of the $7.50 cap")).to_be_visible()
