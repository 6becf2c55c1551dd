"""Weather, columns, objectives and house rules, in plots and in the replay."""

import json
from pathlib import Path

from convoy import convoy
from onpage import HOSTILE, counter, facts, first_event, go_to
from sandbox import write
from test_plots import plots_of, texts, written_on

import airsim
from airsim.present import map_features


def test_a_run_shows_the_weather_that_came_its_columns_and_its_objectives():
    plots = plots_of(convoy())
    on_map, on_timeline = (written_on(plots[name].draw()) for name in ("map", "timeline"))
    weather = {"rain (turns 2–4)", "fog (turns 1–3)", "night (turns 7–8), whole map"}
    assert weather <= on_map & on_timeline
    assert not any("storm" in text or "chance" in text for text in on_map | on_timeline)
    assert {"Supplies: 5 of 5 ✓", "drop: 0 of 4", "umbrella: 3 (1 a turn) ✓", "guns"} <= on_map
    assert {" route ahead", " column after a turn"} <= on_map


def test_a_plan_and_a_batch_give_the_chance_of_weather():
    airsim.check(convoy(), out="p", plots="svg")
    scenario = airsim.load(convoy())
    airsim.batch(scenario, runs=2, seed=1, jobs=1, out="b", plots="svg")
    for path in ("p/plan.svg", "b/map.svg"):
        assert {"storm (turns 5–8), chance 0.1%", "rain (turns 2–4)"} <= set(texts(path))
    assert "Supplies: mean 5 of 5" in texts("b/map.svg")


def test_a_columns_drawn_course_is_the_way_that_it_goes():
    document = convoy()
    document["map"]["blocked"] = ["K8", "K9", "J5"]
    document["sites"]["guns"]["route"] = ["N8", "L7", "L7", "N8", "B10"]
    for source in (document, airsim.run(document, seed=1, stop_after=3).state):
        scenario, events = airsim.load(source), airsim.run(source, seed=1).events
        for id, march in map_features.marches(scenario, events).items():
            paths = [e["path"] for e in events if e["type"] == "site_moved" and e["site"] == id]
            went = [paths[0][0], *(place for path in paths for place in path[1:])]
            assert march.behind == [scenario.board.at(*place) for place in went]
            assert march.ahead[-1] == scenario.sites[id].route[-1]


def test_a_column_destroyed_before_the_phase_is_a_wreck_with_no_route_ahead():
    document = convoy()
    del document["sites"]["guns"]
    document["sites"]["trucks"]["damage"] = 12
    written = written_on(plots_of(document)["map"].draw())
    assert "trucks (destroyed)" in written
    assert " route ahead" not in written


def on_the_ground(page):
    """The weather that is drawn, each site's and flag's hex, and the flags that are filled."""
    return page.evaluate("""() => {
        const all = (query) => [...document.querySelectorAll(query)].map((node) => node.dataset);
        return {
            weather: all("[data-spell]").map((one) => Number(one.spell)).sort(),
            hexes: Object.fromEntries(all("#sites > g").map((o) => [o.site ?? o.objective, o.hex])),
            scored: all('[data-scored="true"]').map((one) => one.objective),
            range: document.querySelector("#zones .flak").getAttribute("d"),
            routes: document.getElementById("routes").innerHTML }; }""")


def test_weather_columns_and_objectives_follow_the_scrubber_both_ways(visit):
    run = airsim.run(convoy(), seed=1, out="o", plots=None)
    page = visit("o/replay.html")
    start = on_the_ground(page)
    assert (start["weather"], start["scored"], start["hexes"]["supply"]) == ([], [], "1810")
    third = first_event(run, "site_moved", site="trucks", turn=3)
    go_to(page, third)
    middle = on_the_ground(page)
    assert (middle["weather"], middle["scored"]) == ([0, 1], ["look", "umbrella"])
    assert [middle["hexes"][id] for id in ("trucks", "supply", "guns")] == ["1209", "1209", "1207"]
    assert middle["range"] != start["range"]
    assert page.text_content("#sky") == "rain (turns 2–4)fog (turns 1–3)"
    page.keyboard.press("End")
    assert on_the_ground(page)["weather"] == [2]
    assert "storm" not in page.text_content("#forecast")
    assert page.locator("#objectives b").all_text_contents() == [
        "0 of 4", "3 of 3 ✓", "2 of 2 ✓", "5 of 5 ✓", "3 (1 a turn) ✓",
    ]  # fmt: skip
    assert page.locator("#score span").all_text_contents() == [
        f"{side} {points:g}" for side, points in run.events[-1]["score"].items()
    ]
    go_to(page, third)
    assert on_the_ground(page) == middle
    page.keyboard.press("Home")
    assert on_the_ground(page) == start


def test_a_saved_game_opens_with_its_weather_columns_and_objectives(visit):
    saved = airsim.run(convoy(), seed=1, stop_after=3).state
    saved["objectives"]["look"]["name"] = HOSTILE
    airsim.run(saved, seed=1, out="o", plots=None)
    page = visit("o/replay.html", width=390)
    shown = on_the_ground(page)
    assert (shown["weather"], shown["scored"]) == ([0], ["look", "umbrella"])
    assert (shown["hexes"]["trucks"], counter(page, "i16").get_attribute("data-status")) == (
        "1209",
        "air",
    )
    assert HOSTILE in page.text_content("#objectives")
    page.keyboard.press("End")
    assert on_the_ground(page)["hexes"]["supply"] == "1003"
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 390


def test_a_campaigns_later_phase_finds_its_columns_where_they_stopped(visit):
    write("day.json", json.dumps(convoy() | {"turns": 3}))
    days = write("days.json", json.dumps({"phases": ["day.json", "day.json"]}))
    airsim.campaign(days, seed=1, out="c", plots=None)
    page = visit(sorted(Path("c").glob("*/replay.html"))[-1])
    assert on_the_ground(page)["hexes"]["supply"] == "1209"
    ahead = page.get_attribute('[data-column="trucks"] .ahead', "d")
    assert ahead.count("L") == 7
    page.keyboard.press("End")
    assert on_the_ground(page)["hexes"]["supply"] == "1004"


def test_a_scramble_modifiers_and_flak_that_gives_itself_away(visit):
    run = airsim.run(convoy(), seed=1, out="o", plots=None)
    page = visit("o/replay.html")
    scramble = first_event(run, "order_begun", flight="yak")
    go_to(page, first_event(run, "move", flight="stuka", turn=2), "yak")
    assert counter(page, "yak").get_attribute("data-status") == "ground"
    assert "modifiers" not in facts(page)
    go_to(page, scramble, "yak")
    assert (facts(page)["modifiers"], facts(page)["track"]) == ("marksmen", "1703")
    go_to(page, first_event(run, "revealed"))
    assert page.get_attribute("#blow g", "class") == "flak"
    assert page.text_content('[data-site="guns"]') == "guns"
    for event, names in (
        (first_event(run, "bombed"), {"cloud", "empty racks"}),
        (first_event(run, "weather", number=4, state="ends"), {"night", "empty racks"}),
    ):
        go_to(page, event, "late")
        assert set(facts(page)["modifiers"].split(", ")) == names
