import pytest
from playwright.sync_api import expect

from tests.console.browsing import violations
from tests.console.seeds.bicycles import add_shop

pytestmark = pytest.mark.browser


def test_an_open_page_is_lost_with_access_and_comes_back_with_a_grant(world, visit):
    world.join("Dev Patel", "VIEWER")
    add_shop(world, "support")
    owner, viewer = visit("/agents/support"), visit("/agents/support", email="dev@example.com")
    expect(viewer.get_by_role("heading", name="support")).to_be_visible()

    owner.get_by_role("button", name="Share").click()
    owner.get_by_label("Who can see it").select_option("PRIVATE")
    expect(viewer.get_by_text("There is no such agent")).to_be_visible()
    assert violations(owner) == []

    owner.get_by_role("dialog").get_by_role("button", name="Add").click()
    expect(viewer.get_by_role("heading", name="support")).to_be_visible()
