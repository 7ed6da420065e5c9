import pytest
from playwright.sync_api import expect

from tests.console.browsing import NARROW, aside, violations
from tests.console.controls import fill, pick, press_exactly, rows
from tests.console.seeds import team
from tests.console.seeds.bicycles import add_shop
from tests.console.world import PASSWORD
from tests.servers import Remote

pytestmark = pytest.mark.browser


def test_every_tab_is_accessible_and_fits_a_phone(world, visit):
    add_shop(world, "support")
    team.seed(world)
    page = visit("/settings", viewport=NARROW)
    tabs = page.get_by_role("navigation", name="Sections of Settings").get_by_role("link")
    expect(tabs.last).to_have_text("Audit log")

    for tab in tabs.all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        assert violations(page) == [], tab.inner_text()


def test_an_invited_viewer_joins_sees_less_and_gains_a_role_live(world, visit):
    owner = visit("/settings/members")
    press_exactly(owner, "Invite")
    owner.get_by_label("Email").fill("dev@example.com")
    owner.get_by_label("Role").select_option("VIEWER")
    assert violations(owner) == []
    press_exactly(owner, "Create link")
    guest = visit(owner.get_by_role("dialog").locator("pre").inner_text(), email=None)
    press_exactly(owner, "Done")

    guest.get_by_label("Your name").fill("Dev")
    guest.get_by_label("Password").fill(PASSWORD)
    press_exactly(guest, "Join")
    expect(guest.get_by_text("No agents yet")).to_be_visible()
    guest.goto("/settings/budgets")
    expect(guest.get_by_text("Your role does not include this")).to_be_visible()

    press_exactly(owner, "Actions for Dev")
    owner.get_by_role("menuitem", name="Change role").click()
    owner.get_by_label("Role", exact=True).select_option("ADMIN")
    press_exactly(owner, "Save")
    expect(guest.get_by_role("heading", name="The whole organisation")).to_be_visible()
    expect(owner.get_by_role("button", name="Actions for Dev")).to_be_focused()


def test_a_key_is_shown_once_and_works_until_it_is_revoked(world, visit, site):
    page = visit("/settings/keys")
    press_exactly(page, "New key")
    page.get_by_label("Name").fill("laptop")
    page.get_by_label("Only some permissions").check()
    press_exactly(page, "Create key")
    remote = Remote(site.url, page.get_by_role("dialog").locator("pre").inner_text())
    press_exactly(page, "Done")
    assert remote.query("{ viewer { permissions } }") == {"viewer": {"permissions": ["VIEW"]}}

    press_exactly(page, "Revoke laptop")
    press_exactly(page, "Revoke")

    expect(page.get_by_role("cell", name="Revoked")).to_be_visible()
    assert remote.http.post(remote.url, json={"query": "{ cursor }"}).status_code == 401


def test_a_refused_model_keeps_what_was_typed_and_an_edit_keeps_its_key(world, visit):
    page = visit("/settings/models")
    press_exactly(page, "Add model")
    fill(page, {"Name": "own", "Provider": "openai", "Model": "x", "API key": "k"})
    page.get_by_text("Own server and prices").click()
    page.get_by_label("Base URL").fill(world.server.url)
    page.get_by_label("Provider").fill("nobody")
    press_exactly(page, "Save")
    expect(page.get_by_role("alert").or_(page.locator(".field-error"))).to_be_visible()

    page.get_by_label("Provider").fill("openai")
    page.get_by_label("Input price").fill("1")
    page.get_by_label("Output price").fill("2")
    press_exactly(page, "Save")
    press_exactly(page, "Edit own")
    page.get_by_label("Output price").fill("2.5")
    press_exactly(page, "Save")

    expect(page.get_by_role("row", name="$1.00 in, $2.50 out Stored")).to_be_visible()


def test_a_model_is_deleted_unless_it_is_in_use(world, visit):
    add_shop(world, "support")
    page = visit("/settings/models")
    press_exactly(page, "Delete main")
    press_exactly(page, "Delete")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("support")
    press_exactly(page, "Cancel")
    press_exactly(page, "Delete small")
    press_exactly(page, "Delete")
    expect(rows(page, "Models")).to_have_count(1)


def test_an_mcp_server_is_added_and_read_and_an_endpoint_comes_and_goes(world, orders, visit):
    page = visit("/settings/connections")
    press_exactly(page, "Add server")
    fill(page, {"Name": "second", "Address": orders.url, "API key": orders.key})
    press_exactly(page, "Save")
    added = page.get_by_role("row", name="second")
    press_exactly(added, "Read tools")
    press_exactly(added, "2 tools")
    expect(page.get_by_role("dialog").locator(".badge")).to_have_text(["Reads", "May write"])
    page.keyboard.press("Escape")

    press_exactly(page, "Add endpoint")
    fill(page, {"Name": "own", "Address": world.server.url, "Signing secret": "s" * 32})
    page.get_by_label("It changes nothing").check()
    press_exactly(page, "Save")
    expect(rows(page, "Endpoints")).to_contain_text("SignedAllowed")
    press_exactly(page, "Delete own")
    press_exactly(page, "Delete")
    expect(page.get_by_text("No endpoints yet")).to_be_visible()


def test_a_person_sets_a_preference_and_a_password_and_switches_organisation(world, visit):
    page = visit("/settings/notifications")
    with page.expect_response(lambda got: "PreferenceSet" in (got.request.post_data or "")):
        page.get_by_label("A suite passed").uncheck()
    page.reload()
    expect(page.get_by_label("A suite passed")).not_to_be_checked()

    page.get_by_role("link", name="Account").click()
    fill(page, {"Current password": PASSWORD, "New password": "another made-up password"})
    press_exactly(page, "Change password")
    expect(page.get_by_text("Password changed")).to_be_visible()

    page.get_by_role("link", name="Organisation").click()
    aside(world.api.do, "organisationRename", name="Fernway Bikes")
    expect(page.get_by_label("Name")).to_have_value("Fernway Bikes")
    press_exactly(page, "New organisation")
    fill(page.get_by_role("dialog"), {"Name": "Second Shop"})
    press_exactly(page, "Create")
    expect(page.get_by_role("dialog")).to_have_count(0)
    pick(page, "Ann Okafor", "Second Shop")
    expect(page.get_by_role("link", name="Add a model")).to_be_visible()


def test_a_cap_is_set_and_the_audit_log_shows_it(world, visit):
    page = visit("/settings/budgets")
    press_exactly(page, "Set cap")
    page.get_by_label("Cap in USD").fill("12.5")
    press_exactly(page, "Save")
    expect(page.get_by_text("of the $12.50 cap")).to_be_visible()

    page.goto("/settings/audit?action=budget")

    expect(page.get_by_role("row", name="Ann Okafor")).to_have_count(1)
    assert float(aside(world.api.query, "{ budget { limitUsd } }")["budget"]["limitUsd"]) == 12.5


def test_a_webhook_s_deliveries_appear_live_and_can_be_sent_again(world, visit):
    page = visit("/settings/webhooks")
    press_exactly(page, "Add webhook")
    page.get_by_label("Name").fill("ci")
    page.get_by_label("Address").fill(f"{world.server.url}/hooks")
    page.get_by_label("Events").fill("agent.published")
    press_exactly(page, "Add")
    expect(page.get_by_role("dialog").locator("pre")).to_contain_text("whsec_")
    press_exactly(page, "Done")
    press_exactly(page, "ci")
    expect(page.get_by_text("Nothing was sent yet")).to_be_visible()

    aside(add_shop, world, "support")
    press_exactly(page, "Send again")

    expect(page.get_by_text("Delivered", exact=True)).to_have_count(2)
    assert violations(page) == []
