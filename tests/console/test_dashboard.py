import json

import pytest
from playwright.sync_api import expect

from tests import wizard
from tests.console.browsing import NARROW, aside, violations
from tests.console.seeds.bicycles import add_shop, evaluate
from tests.console.seeds.refunds import add_refunds

pytestmark = pytest.mark.browser


def test_the_dashboard_and_the_bell_follow_a_session_live(world, visit):
    agent = add_shop(world, "support")
    evaluate(world, "support")
    page = visit("/")
    expect(page.get_by_text("4 rated down")).to_be_visible()
    expect(page.get_by_role("img", name="(4 of 16)")).to_be_visible()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()

    aside(wizard.start, world.api, agent, work=False)

    expect(page.get_by_role("link", name="Improve support")).to_be_visible()
    assert violations(page) == []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(NARROW)
    page.get_by_role("button", name="Notifications, 2 unread").click()
    assert violations(page) == []
    page.get_by_role("button", name="Mark all read").click()
    expect(page.get_by_role("button", name="Notifications, 0 unread")).to_be_visible()


def test_a_page_says_that_it_is_offline_and_catches_up_when_the_server_is_back(
    world, visit, real_site, servers
):
    add_shop(world, "support")
    page = visit("/")
    expect(page.get_by_text("Of 1 agent")).to_be_visible()

    real_site.stop()
    expect(page.get_by_text("Offline")).to_be_visible()
    aside(add_shop, world, "kiosk")
    servers.serve(port=real_site.url.rpartition(":")[2])

    expect(page.get_by_text("Of 2 agents")).to_be_visible()
    expect(page.get_by_text("Offline")).to_be_hidden()
    aside(add_shop, world, "chat")
    expect(page.get_by_text("Of 3 agents")).to_be_visible()


def test_a_cursor_that_the_log_no_longer_has_is_replaced(world, visit):
    add_shop(world, "support")
    page, refused = visit("/sign-in"), []

    def with_lost_cursor(route):
        answer = route.fetch().json()
        if "viewer" in answer["data"]:
            answer["data"]["cursor"] = "999999999"
        route.fulfill(body=json.dumps(answer), content_type="application/json")

    page.route("**/graphql", with_lost_cursor)
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: refused.append(f)))
    with page.expect_response(lambda answer: "query Cursor" in (answer.request.post_data or "")):
        page.goto("/")
    aside(add_shop, world, "kiosk")

    expect(page.get_by_text("Of 2 agents")).to_be_visible()
    assert "RELOAD_REQUIRED" in "".join(refused)
    page.unroute_all(behavior="ignoreErrors")


def test_an_operator_approves_a_tool_call_and_a_second_browser_sees_it(world, visit):
    world.join("Chiara Romano", "OPERATOR")
    add_refunds(world).ask("Please refund my helmet.")
    owner, operator = visit("/approvals?state=APPROVED"), visit("/", email="chiara@example.com")
    expect(owner.get_by_text("No approved tool calls")).to_be_visible()

    operator.get_by_role("link", name="1 tool call to approve").click()
    expect(operator.get_by_text("FW-20418")).to_be_visible()
    assert violations(operator) == []
    operator.get_by_role("button", name="Approve", exact=True).click()

    expect(operator.get_by_text("No waiting tool calls")).to_be_visible()
    expect(owner.get_by_role("heading", name="refund_order")).to_be_visible()
