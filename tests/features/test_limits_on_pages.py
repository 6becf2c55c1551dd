"""The briefing and the app offer only the orders that the limits allow."""

from pathlib import Path

import pytest
from inapp import Planner
from playwright.sync_api import expect
from sandbox import write

import airsim

DAY = """\
map: {columns: 16, rows: 11}
airfields: {east: {side: soviet, hex: "1406"}, west: {side: german, hex: "0206"}}
sites: {depot: {side: german, kind: target, hex: "0806"}}
flights:
  cap: {aircraft: I-16, airfield: east}
  sb: {aircraft: SB-2, airfield: east}
  eye: {aircraft: Po-2, airfield: east, order: {type: recon, hex: "0606", radius: 5}}
  ju: {aircraft: Ju-88, airfield: west}
sightings: {ju: {side: german}}
"""


@pytest.fixture
def player(visit):
    write("day.yaml", DAY)
    airsim.umpire(write("war.yaml", "phases: [{scenario: day.yaml}]"), out="g", seed=1, plots=None)
    return Planner(visit("g/handouts/phase-1/soviet/briefing.html"))


def offered(page):
    return page.locator("#panel [data-order]").evaluate_all(
        "(all) => all.map((b) => b.dataset.order)"
    )


def sent(player):
    """What the umpire takes from the page."""
    player.press("All flights")
    write("orders.yaml", player.page.input_value("#letter textarea"))
    airsim.umpire("g", ["orders.yaml"], plots=None)
    return Path("g/phase-1/soviet.orders.yaml").read_text("utf-8")


def test_a_bomber_is_offered_no_landing_and_one_strike_a_sortie(player):
    player.page.click("#panel [data-flight=sb]")
    assert {"strike", "landing", "patrol"} & set(offered(player.page)) == {"strike"}
    player.press("Strike")
    player.page.click("[data-piece=depot]")
    assert "Strike" not in player.field("Then, in the same sortie").inner_text()
    assert "depot" in sent(player)


def test_an_intercept_waits_near_its_own_ground_and_no_wider_than_allowed(player):
    player.page.click("#panel [data-flight=cap]")
    player.press("Intercept")
    player.click_hex("1006")
    expect(player.page.locator("#prompt")).to_contain_text("within 3 of your sites")
    player.click_hex("1106")
    player.drag(".handle.radius", "0206")
    expect(player.field("Radius")).to_have_value("6")
    player.fill("Radius", 7)
    expect(player.page.locator("#panel .mistake").last).to_have_text("The limits allow at most 6.")
    expect(player.page.get_by_role("button", name="Save the orders file")).to_be_disabled()
    player.fill("Radius", 6)
    assert "1106" in sent(player)


def test_an_intercept_of_an_unseen_flight_gets_a_hex(player):
    player.page.click("#panel [data-flight=cap]")
    player.press("Intercept")
    player.page.click("[data-piece=ju]")
    assert "1406" in sent(player)


def test_the_scenarios_own_order_is_no_mistake_until_it_is_changed(player):
    player.page.click("#panel [data-flight=eye]")
    save = player.page.get_by_role("button", name="Save the orders file")
    expect(save).to_be_enabled()
    player.fill("Hex", "0707")
    expect(save).to_be_disabled()


def test_the_app_sets_limits_and_then_offers_less(app, enter):
    write(app.folder / "day.yaml", DAY)
    planner = enter(app, "file=day.yaml")
    planner.tab("rules")
    planner.pick("Limits on orders", "standard")
    planner.fill("The largest radius: patrol", 1)
    planner.tab("flights")
    planner.page.click("#panel [data-flight=cap]")
    assert "landing" not in offered(planner.page)
    planner.press("Patrol")
    planner.click_hex("0806")
    expect(planner.field("Radius")).to_have_value("1")
