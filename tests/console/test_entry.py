import pytest
from playwright.sync_api import expect

from services.access.people import reset_link
from services.access.setup import first_start_link, sign_in_link
from tests.console.browsing import settle, violations
from tests.console.seeds.bicycles import add_shop
from tests.console.world import EMAIL, PASSWORD

pytestmark = pytest.mark.browser


def sign_in(page, password=PASSWORD):
    page.get_by_label("Email").fill(EMAIL)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")


def test_the_first_owner_sets_up_and_is_shown_the_first_steps(store, visit):
    page = visit(first_start_link(store, ""), email=None)
    page.get_by_label("Your name").fill("Ann")
    page.get_by_label("Organisation").fill("Shop")
    assert violations(page) == []

    sign_in(page)

    expect(page.get_by_role("link", name="Add a model")).to_be_visible()
    expect(page.get_by_role("button", name="Ann Shop")).to_be_visible()
    assert violations(page) == []


def test_signing_in_leads_back_to_the_page_that_was_asked_for_and_never_elsewhere(world, visit):
    page = visit("/settings/keys", email=None)
    sign_in(page, "a wrong password")
    expect(page.get_by_role("alert").or_(page.locator(".field-error"))).to_be_visible()
    assert violations(page) == []

    sign_in(page)
    expect(page.get_by_role("heading", name="API keys")).to_be_visible()

    page.get_by_role("button", name="Ann Okafor").click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    page = visit(f"/sign-in?next={world.server.url.removeprefix('http:')}", email=None)
    sign_in(page)
    expect(page.get_by_role("button", name="Ann Okafor")).to_be_visible()


def test_a_link_signs_in_once_and_a_reset_ends_that_sign_in(world, store, visit):
    link, reset = sign_in_link(store, "", "/settings/members"), reset_link(store, EMAIL, "")

    first = visit(link, email=None)
    expect(first.get_by_role("heading", name="Members")).to_be_visible()
    second = visit(link, email=None)
    expect(second.get_by_role("alert")).to_be_visible()

    second.goto(reset)
    second.get_by_label("New password").fill("another made-up password")
    second.keyboard.press("Enter")
    expect(second.get_by_role("heading", name="Dashboard")).to_be_visible()
    expect(first.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_first_page_loads_under_300_kb_of_script(world, visit):
    add_shop(world, "support")
    page = visit("/")
    page.get_by_role("heading", name="Waiting for you").wait_for()
    settle(page)

    loaded = page.evaluate("performance.getEntriesByType('resource').map((each) => each.toJSON())")

    size = sum(each["encodedBodySize"] for each in loaded if each["name"].endswith(".js"))
    assert 0 < size < 300_000
