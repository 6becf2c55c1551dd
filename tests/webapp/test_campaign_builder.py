"""Putting a campaign together in the app, and conceding a game."""

from pathlib import Path

import pytest
from atdesk import Desk
from playwright.sync_api import expect

from airsim.base.errors import InputError
from airsim.scenario.formats.campaign import load_campaign
from airsim.scenario.sources import shipped

PLAN = """turns: 4
map: {columns: 9, rows: 9}
airfields: {east: {side: soviet, hex: "0805"}, west: {side: german, hex: "0205"}}
sites: {bridge: {side: german, kind: target, hex: "0505", points: 3}}
flights:
  yak: {aircraft: I-16, airfield: east, order: {type: patrol, hex: "0605", start: 3}}
  bf: {aircraft: Bf-109F2, airfield: west}
"""
WAR = """# Our war.
x-note: ask Petya
phases:
  - day.yaml  # Monday
  # It rained.
  - scenario: day.yaml
    set: {weather: rain, flights.bf.grounded: true}  # no fuel
  - day.yaml  # Wednesday
"""


def at_war(text=WAR):
    Path("day.yaml").write_text(PLAN, "utf-8")
    return Desk(text, "war.campaign.yaml")


def places(problems):
    return [".".join(map(str, one["keys"])) for one in problems]


def test_replacements_for_five_days_are_written_once():
    plan = Desk(PLAN, "День.yaml")
    desk = Desk(file=plan.app.create_campaign(plan.file, "5")["file"])
    desk.edit("replacements.yak", typed="1")
    desk.edit("phases.3.replacements.yak", typed="0")
    desk.edit("handicap.german", typed="5")
    desk.edit(["set", "rules.relocate"], "true")
    desk.edit("phases.2.add.flights.la", {"aircraft": "I-16", "airfield": "east"})
    text = desk.saved().decode()
    assert (desk.file, text.count("yak: 1")) == ("День.campaign.yaml", 1)
    assert "rules.relocate: true" in text
    campaign = load_campaign(desk.path)
    assert [one.replacements.get("yak") for one in campaign.phases] == [None, 1, 1, 0, 1]
    assert campaign.handicap == {"german": 5}
    assert [len(one["plan"]["flights"]) for one in desk.shown["phases"]] == [2, 2, 3, 3, 3]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_phase_moves_with_its_comments_and_can_be_moved_back(line_end):
    typed = WAR.rstrip().replace("\n", line_end)
    desk, lines = at_war(typed), typed.splitlines()
    first, second, third = desk.shown["values"]["phases"]
    desk.edit("phases", [first, third, second])
    assert desk.saved().decode() == line_end.join([*lines[:4], lines[7], *lines[4:7]])
    desk.do("history", move="undo")
    assert desk.saved().decode() == typed


def test_an_edit_leaves_the_rest_of_the_file_alone():
    desk = at_war(WAR.replace("  # It rained.\n", "  - day.yaml  # again\n"))
    before = desk.shown["text"]
    desk.edit("phases.0.name", "Dawn")
    desk.edit("phases.2.set.weather.0.until", typed="2")
    named = before.replace("day.yaml  # M", "{scenario: day.yaml, name: Dawn}  # M")
    assert desk.shown["text"] == named.replace("rain,", "{kind: rain, until: 2},")


@pytest.mark.parametrize(
    ("path", "value", "place", "maps"),
    [
        ("replacements.nobody", 1, None, 3),
        ("phases.1.repairs.bridge", "lots", None, 3),
        ("handicap.finnish", 1, None, 3),
        ("phases.2.set.weather", [{"kind": "rain", "until": "x"}], None, 3),
        (
            "phases.1.add.sites.gun",
            {"side": "german", "kind": "flak", "hex": "9999"},
            "phases.1.add.sites.gun.hex",
            3,
        ),
        ("phases.1.scenario", "gone.yaml", None, 1),
        ("phases.1.scenario", "faulty.yaml", None, 1),
        ("phases.1.orders", ["faulty.orders.yaml"], None, 3),
    ],
)
def test_a_mistake_is_told_at_its_field_and_the_rest_is_still_drawn(path, value, place, maps):
    Path("faulty.yaml").write_text(PLAN.replace("I-16", "Spad"), "utf-8")
    Path("faulty.orders.yaml").write_text("side: soviet\norders: {yak: {type: dance}}\n", "utf-8")
    desk = at_war()
    desk.edit(path, value)
    assert places(desk.mistakes) == [place or path]
    assert len(desk.shown["phases"]) == maps


@pytest.mark.parametrize("phases", ["", "3", "[]", "[{}]", "[[day]]", "{a: b}", "[{scenario: []}]"])
def test_a_campaign_with_senseless_phases_opens_to_be_mended(phases):
    assert at_war(f"name: War\nphases: {phases}\n").mistakes


def test_the_last_phase_stays():
    with pytest.raises(InputError, match="1 to 100 phases"):
        at_war("phases: [day.yaml]").edit("phases.0")


def test_a_plan_with_unsaved_changes_is_pointed_out():
    desk, plan = at_war(), Desk(file="day.yaml")
    plan.edit("turns", 9)
    assert places(desk.reload()["problems"]) == ["phases.0.scenario"]
    plan.saved()
    assert not desk.reload()["problems"]


@pytest.mark.parametrize("name", shipped("campaign"))
def test_an_example_is_copied_with_its_plan(name):
    desk = Desk(file=Desk(PLAN, "raid.yaml").app.create(name)["file"])
    (plan,) = set(desk.shown["plans"])
    assert plan not in (None, "raid.yaml")
    assert not desk.shown["problems"]


def test_a_campaign_is_renamed_and_brought_back_as_a_campaign():
    desk = at_war()
    file = desk.app.rename(desk.file, "Наша война")["file"]
    assert file == "Наша война.campaign.yaml"
    assert desk.app.bring_back(desk.app.remove(file)["removed"], file)["file"] == file


def test_a_plan_stays_while_a_study_or_an_unsaved_campaign_names_it():
    desk = at_war()
    for name in "studied", "added":
        Path(f"{name}.yaml").write_text(PLAN, "utf-8")
    Path("best.study.yaml").write_text("scenario: studied\nchoices: {}\n", "utf-8")
    desk.edit("phases.3", {"scenario": "added.yaml"})
    for plan, user in ("studied.yaml", "best.study.yaml"), ("added.yaml", desk.file):
        with pytest.raises(InputError, match=user):
            desk.app.rename(plan, "new")
        with pytest.raises(InputError, match=user):
            desk.app.remove(plan)


def test_an_unsaved_campaign_is_umpired_and_a_concession_can_be_taken_back(app):
    (plan,) = app.bring_in({"front.yaml": PLAN})
    file = app.do("create_campaign", plan=plan, days=2)["file"]
    app.set(file, "handicap.german", 5)
    game = app.do("begin", campaign=file, origin="file", name="", every=1)["game"]
    app.do("game", game=game, move="play", given={"soviet": {}, "german": {}})
    assert app.refusal("game", game=game, concede="finnish")
    over = app.do("game", game=game, concede="german")
    assert (over["phase"], over["winner"], over["canUndo"]) == (None, "soviet", True)
    assert over["score"]["german"] == 5
    assert "german has conceded" in over["ending"]
    assert (app.folder / over["phases"][0]["replay"]).is_file()
    again = app.do("game", game=game, move="undo")
    assert (again["phase"], again["turn"], again["ending"]) == (1, 2, None)


def test_a_campaign_is_built_played_and_conceded_in_a_browser(app, enter):
    (plan,) = app.bring_in({"bridge.yaml": PLAN})
    planner = enter(app, columns=9, rows=9)
    page = planner.page
    page.click("#new-campaign summary")
    planner.field("Plan", "#new-campaign").select_option(plan)
    planner.field("Days", "#new-campaign").fill("1")
    planner.press("Make the campaign")
    planner.press("Duplicate")
    page.click("[data-phase='2'] .entry")
    planner.fill("Name", "<b>Night</b>")
    planner.press("Add weather")
    planner.pick("Kind", "darkness")
    planner.press("Flak")
    planner.click_hex("0404")
    planner.tab("campaign")
    page.click("summary:text('Replacements')")
    planner.fill("Yak (soviet)", "many")
    expect(page.locator("#panel p.mistake")).to_contain_text("many")
    planner.fill("Yak (soviet)", 1)
    planner.tab("phases")
    planner.press("Earlier", "[data-phase='2']")
    expect(page.locator("[data-phase='1'] b")).to_have_text("1. <b>Night</b>")
    page.click("#undo")
    planner.press("Save")
    night = load_campaign(app.folder / "bridge.campaign.yaml").phases[1]
    assert (night.name, night.replacements, night.arrivals) == (
        "<b>Night</b>",
        {"yak": 1},
        ["flak"],
    )
    assert night.scenario.house_rules.weather[0].kind == "darkness"
    planner.press("Play the campaign")
    planner.press("Play it once")
    expect(page.frame_locator("dialog iframe").locator("body")).to_contain_text(
        "<b>Night</b>", timeout=60_000
    )
    planner.press("Close", "dialog")
    planner.press("Begin")
    planner.press("Concede…", "[data-side=german].side")
    planner.press("Concede", "dialog")
    expect(page.locator("#phase")).to_contain_text("The winner is soviet.")
