"""Games with orders between turns: in a briefing, at the organiser's map, and at the table."""

from pathlib import Path

import yaml
from inapp import Planner
from playwright.sync_api import expect

import airsim

FRONT = """
name: Front
turns: 6
map: {columns: 16, rows: 11}
airfields:
  west: {side: soviet, hex: "0206"}
  east: {side: german, hex: "1506"}
sites:
  depot: {side: german, kind: target, hex: "1202", strength: 3, hidden: true}
flights:
  yak: {aircraft: LaGG-3, airfield: west, orders: [{type: patrol, hex: "0506", turns: 4}]}
  bf: {aircraft: Bf-109F2, airfield: east}
"""


def begun(app, name):
    (app.folder / f"{name}.yaml").write_text(FRONT, "utf-8")
    return app.do("begin", campaign=f"{name}.yaml", origin="scenario", name=name, every=1)["game"]


def position(app, game):
    return airsim.load(app.folder / game / "phase-1/scenario.yaml")


def test_a_briefing_in_mid_phase_sends_a_flight_home_or_changes_nothing(visit):
    airsim.umpire(yaml.safe_load(FRONT), every=1, same=["soviet", "german"], out="g", plots=None)
    player = Planner(visit("g/handouts/phase-1-turn-2/soviet/briefing.html", width=390))
    page = player.page

    def saved(words):
        if page.locator(".narrow-only").count():
            player.press("Done")
        with page.expect_download() as download:
            player.press(words)
        assert download.value.suggested_filename == "soviet-1-turn-2.orders.yaml"
        download.value.save_as("sent.orders.yaml")
        return yaml.safe_load(Path("sent.orders.yaml").read_text("utf-8"))["orders"]

    expect(page.locator(".counter[data-flight=yak]")).to_have_attribute("data-hex", "0506")
    expect(page.locator("#panel [data-flight=yak]")).to_contain_text("of endurance left")
    assert saved("No change") == "same"
    page.click("#panel [data-flight=yak]")
    player.press("Patrol")
    player.click_hex("0703")
    assert saved("Save the orders file") == {"yak": [{"type": "patrol", "hex": "0703"}]}
    page.click("#panel [data-flight=yak]")
    player.press("Go home")
    page.reload()
    assert saved("Save the orders file") == {"yak": []}
    assert airsim.umpire("g", "sent.orders.yaml", plots=None).waiting == ["german"]


def test_one_person_commands_both_sides_of_a_plan_and_takes_a_turn_back(app, enter):
    (app.folder / "table.yaml").write_text(FRONT, "utf-8")
    person = enter(app, "file=table.yaml")
    page = person.page
    person.tab("studies")
    page.click("#to-table")
    expect(page.locator("#phase")).to_have_text("Turn 1 of 6")
    page.click("#panel [data-flight=bf]")
    person.press("Patrol")
    person.click_hex("1309")
    person.fill("Radius", 9)
    expect(page.locator("#panel p.mistake")).to_be_visible()
    person.press("Next turn")
    expect(page.locator("#message")).to_contain_text("german, bf: ")
    page.click("#panel [data-flight=bf]")
    person.fill("Radius", 1)
    person.tab("soviet")
    expect(page.locator("#panel [data-flight=yak]")).to_be_visible()
    assert "depot" not in page.inner_html("#workbench")
    person.press("Next turn")
    expect(page.locator("#phase")).to_have_text("Turn 2 of 6")
    expect(page.locator("#happened")).to_contain_text("takes off from west")
    assert "bf" not in page.inner_text("#happened")

    person.press("Take back…")
    person.press("Take back", "dialog")
    expect(page.locator("#phase")).to_have_text("Turn 1 of 6")
    person.press("Send the same orders again", "[data-side=german]")
    person.tab("german")
    expect(page.locator("#panel [data-flight=bf]")).to_contain_text("1309")


def test_the_organiser_changes_the_ground_on_the_map(app, enter):
    game = begun(app, "ground")
    organiser = enter(app, f"game={game}")
    organiser.press("Change the ground")
    organiser.page.wait_for_selector("#panel [data-site]")
    organiser.settle()
    organiser.drag("1202", "1003")
    organiser.click_hex("1003")
    organiser.pick("Damage", "2")
    organiser.press("Back to the list")
    organiser.page.click("text=Add a site or an airfield")
    organiser.fill("Name", "Depot")
    organiser.press("Place on the map")
    organiser.click_hex("0909")
    organiser.page.click("text=Add weather")
    organiser.press("Around a hex")
    organiser.click_hex("0808")
    now = position(app, game).to_dict()
    assert (now["sites"]["depot"]["hex"], now["sites"]["depot"]["damage"]) == ("1003", 2)
    assert (now["sites"]["depot_2"]["hex"], len(now["weather"])) == ("0909", 1)


def test_of_files_that_come_together_the_sound_ones_are_taken(app):
    game = begun(app, "files")
    sent = {
        "bad.yaml": "side: german\norders: {nobody: []}",
        "good.yaml": "side: soviet\norders: same",
    }
    state = app.do("game", game=game, orders=app.bring_in(sent, "inbox/"))
    assert state["waiting"] == ["german"]
    assert [fate["isTaken"] for fate in state["fates"]] == [False, True]
    assert "no flight 'nobody'" in state["fates"][0]["text"]


def test_against_the_computer_a_player_is_shown_only_their_own_side(app):
    game = begun(app, "alone")
    airsim.umpire(app.folder / game, computer="german", wait=True, plots=None)
    assert list(app.do("game", game=game)["commanded"]) == ["soviet"]
    assert "depot" not in str(app.do("game_map", game=game, side="soviet"))
    for side in None, "german":
        assert app.refusal("game_map", game=game, side=side)
