import pytest
from playwright.sync_api import expect

from tests.console.browsing import NARROW, aside, violations
from tests.console.seeds import team
from tests.console.seeds.bicycles import add_shop
from tests.console.world import PASSWORD
from tests.servers import Remote

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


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
    press(owner, "Invite")
    owner.get_by_label("Email").fill("dev@example.com")
    owner.get_by_label("Role").select_option("VIEWER")
    assert violations(owner) == []
    press(owner, "Create link")
    guest = visit(owner.get_by_role("dialog").locator("pre").inner_text(), email=None)
    press(owner, "Done")

    guest.get_by_label("Your name").fill("Dev")
    guest.get_by_label("Password").fill(PASSWORD)
    press(guest, "Join")
    expect(guest.get_by_text("No agents yet")).to_be_visible()
    guest.goto("/settings/budgets")
    expect(guest.get_by_text("Your role does not include this")).to_be_visible()

    press(owner, "Actions for Dev")
    owner.get_by_role("menuitem", name="Change role").click()
    owner.get_by_label("Role", exact=True).select_option("ADMIN")
    press(owner, "Save")
    expect(guest.get_by_role("heading", name="This month")).to_be_visible()
    expect(owner.get_by_role("button", name="Actions for Dev")).to_be_focused()


def test_a_key_is_shown_once_and_works_until_it_is_revoked(world, visit, site):
    page = visit("/settings/keys")
    press(page, "New key")
    page.get_by_label("Name").fill("laptop")
    page.get_by_label("Only some permissions").check()
    press(page, "Create key")
    remote = Remote(site.url, page.get_by_role("dialog").locator("pre").inner_text())
    press(page, "Done")
    assert remote.query("{ viewer { permissions } }") == {"viewer": {"permissions": ["VIEW"]}}

    press(page, "Revoke laptop")
    press(page, "Revoke")

    expect(page.get_by_role("cell", name="Revoked")).to_be_visible()
    assert remote.http.post(remote.url, json={"query": "{ cursor }"}).status_code == 401


def test_a_refused_model_keeps_what_was_typed_and_an_edit_keeps_its_key(world, visit):
    page = visit("/settings/models")
    press(page, "Add model")
    for label, text in (("Name", "own"), ("Provider", "openai"), ("Model", "x"), ("API key", "k")):
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_text("Own server and prices").click()
    page.get_by_label("Base URL").fill(world.server.url)
    page.get_by_label("Provider").fill("nobody")
    press(page, "Save")
    expect(page.get_by_role("alert").or_(page.locator(".field-error"))).to_be_visible()

    page.get_by_label("Provider").fill("openai")
    page.get_by_label("Input price").fill("1")
    page.get_by_label("Output price").fill("2")
    press(page, "Save")
    press(page, "Edit own")
    page.get_by_label("Output price").fill("2.5")
    press(page, "Save")

    expect(page.get_by_role("row", name="$1.00 in, $2.50 out Stored")).to_be_visible()


def test_a_cap_is_set_and_the_audit_log_shows_it(world, visit):
    page = visit("/settings/budgets")
    press(page, "Set cap")
    page.get_by_label("Cap in USD").fill("12.5")
    press(page, "Save")
    expect(page.get_by_text("of the $12.50 cap")).to_be_visible()

    page.goto("/settings/audit?action=budget")

    expect(page.get_by_role("row", name="Ann Okafor")).to_have_count(1)
    assert float(aside(world.api.query, "{ budget { limitUsd } }")["budget"]["limitUsd"]) == 12.5


def test_a_webhook_s_deliveries_appear_live_and_can_be_sent_again(world, visit):
    page = visit("/settings/webhooks")
    press(page, "Add webhook")
    page.get_by_label("Name").fill("ci")
    page.get_by_label("Address").fill(f"{world.server.url}/hooks")
    page.get_by_label("Events").fill("agent.published")
    press(page, "Add")
    expect(page.get_by_role("dialog").locator("pre")).to_contain_text("whsec_")
    press(page, "Done")
    press(page, "ci")
    expect(page.get_by_text("Nothing was sent yet")).to_be_visible()

    aside(add_shop, world, "support")
    press(page, "Send again")

    expect(page.get_by_text("Delivered", exact=True)).to_have_count(2)
    assert violations(page) == []
