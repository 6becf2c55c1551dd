"""New orders and changes to the ground, in plots, tables and the replay."""

import random
from pathlib import Path

import pytest
from convoy import convoy
from meddling import meddle
from onpage import counter, facts, first_event, go_to
from sandbox import aloft, at, blue, order, red, site, world
from test_plots import written_on

import airsim
from airsim.base import language
from airsim.game import report
from airsim.game.files import read_run
from airsim.present import map_features, words
from airsim.present.given_orders import waiting_orders
from airsim.present.story import Story


def played(document, script, **more):
    """`script` has by turn the organiser's change, and red's orders."""
    game = airsim.Game(document, seed=1)
    while not game.over:
        ground, orders = script.get(game.turn, ({}, {}))
        game.change(ground)
        game.order("red", orders)
        game.step()
    return game.finish(out="o", plots=None, **more)


def eventful(**more):
    flights = {"scout": red("Truck", order("recon", 9)), "cap": blue("Truck", order("recon", 3))}
    sites = {
        "gun": site("blue", "flak", 15) | {"hex": at(15, 1)},
        "dump": site("blue", "target", 8),
    }
    fresh = {"pier": site("blue", "target", 12), "lair": site("blue", "target", 13, hidden=True)}
    moved = {"gun": {"hex": at(18, 1), "damage": 1}, "dump": {"hidden": True, "hex": at(7, 2)}}
    script = {
        2: ({"sites": fresh, "flights": {"cap": {"strength": 0}}}, {}),
        3: ({"sites": moved}, {}),
        4: ({}, {"scout": [order("recon", 11), order("recon", 2)]}),
    }
    return played(world(flights, sites=sites, turns=7), script, **more)


def words_on(name):
    scenario, events, title = read_run(Path("o"))
    plots = {plot.name: plot for plot in report.run_plots(scenario, events, title, {})}
    return {text.strip() for text in written_on(plots[name].draw())}


def test_the_plots_mark_what_came_between_turns():
    eventful()
    on_map = words_on("map")
    assert {"pier (from turn 2)", "lair (from turn 2, hidden)", "dump (hidden)"} <= on_map
    assert {"new orders", "moved by the organiser", "removed by the organiser"} <= on_map
    assert {"new orders", "strength set by the organiser"} <= words_on("timeline")


def test_a_sides_pages_hold_no_site_that_is_hidden_from_it():
    eventful(side="red")
    on_map = words_on("map")
    assert "pier (from turn 2)" in on_map
    assert not any("dump" in text or "lair" in text for text in on_map)
    assert "lair" not in Path("o/replay.html").read_text("utf-8")


def test_a_flight_turns_back_and_is_removed_as_the_turn_begins():
    cap, scout = sorted(Story(eventful().events).sorties[:2], key=lambda one: one.flight)
    duties = [(time, duty) for time, duty in scout.activities if duty != "on_task"]
    assert duties[:3] == [(0, "outbound"), (2, "homebound"), (3, "outbound")]
    assert scout.new_orders == [(4, at(5))]
    assert (cap.end, cap.ending["type"]) == (1, "strength_changed")


def test_a_moved_column_goes_on_from_where_it_was_put():
    trucks = site("red", "target", 3, route=[at(4), at(10)], speed=1)
    document = world({"a": red("Truck")}, sites={"trucks": trucks}, turns=4)
    played(document, {3: ({"sites": {"trucks": {"hex": at(7)}}}, {})})
    scenario, events, _ = read_run(Path("o"))
    march = map_features.marches(scenario, events)["trucks"]
    ways = march.earlier[0].behind, march.behind, march.ahead
    columns = [[scenario.board.positions[hex][0] for hex in way] for way in ways]
    assert columns == [[3, 4, 5], [7, 8, 9], [9, 10]]


def test_an_order_that_goes_on_is_not_listed_as_waiting():
    patrol = order("patrol", 3, turns=3)
    document = world({"a": red("Fighter", patrol)})
    played(document, {2: ({}, {"a": [patrol, order("recon", 2)]})})
    scenario, events, _ = read_run(Path("o"))
    waiting = waiting_orders(words.Words(scenario), events)
    assert list(waiting.values()) == [["recon over 0205"], []]


def test_the_organisers_changes_are_no_losses_and_end_a_saved_fight():
    flights = {
        id: side("Tank", order("patrol", 9), state=aloft(9, fight=1))
        for id, side in (("a", red), ("b", blue))
    }
    script = {t: ({"flights": {"a": {"strength": n}}}, {}) for t, n in ((1, 0), (3, 1))}
    played(world(flights, turns=3), script)
    table = report.flights_table(*read_run(Path("o"))[:2])
    assert [row[-1] for row in table.rows] == ["0/2", "0/3"]
    assert "a to 0 in turn 1; a to 1 in turn 3" in table.note


def meddled(seed, turns):
    game, chance = airsim.Game(convoy(), seed=seed), random.Random(seed)
    for _ in range(turns):
        meddle(game, chance)
        game.step()
    game.save("game.yaml")
    return "game.yaml"


@pytest.mark.parametrize(("side", "lang", "turns"), [(None, "ru", 8), ("german", "en", 5)])
def test_every_plot_of_a_meddled_game_is_drawn(side, lang, turns):
    airsim.run(meddled(0, turns), stop_after=turns, side=side, out="o", plots=None)
    with language.speaking(lang):
        plots = report.run_plots(*read_run(Path("o")), {})
        assert all(plot.draw().axes for plot in plots)


def sites_on(page):
    return page.evaluate("""() => Object.fromEntries([...document.querySelectorAll("[data-site]")]
        .map((node) => [node.dataset.site, node.dataset.hex]))""")


def test_the_replay_follows_the_ground_and_the_orders_both_ways(visit):
    run = eventful()
    page = visit("o/replay.html")
    start, reach = sites_on(page), page.locator("#zones .flak").get_attribute("d")
    assert start.keys() == {"west", "east", "gun", "dump"}
    assert page.locator(".orders-mark").count() == 1

    given = first_event(run, "orders_given")
    go_to(page, given, "scout")
    assert {"pier": "1205", "gun": "1801", "dump": "0702"}.items() <= sites_on(page).items()
    assert page.locator("#zones .flak").get_attribute("d") != reach
    assert facts(page)["order"] == "homebound"
    assert facts(page)["next"] == "recon over 1105; recon over 0205"
    go_to(page, first_event(run, "order_begun", flight="scout", turn=4), "scout")
    assert (facts(page)["order"], facts(page)["next"]) == ("recon over 1105", "recon over 0205")
    assert "HOME" not in counter(page, "scout").text_content()
    go_to(page, given, "cap")
    assert facts(page)["strength"] == "0/2, removed by the organiser"
    assert not counter(page, "cap").is_visible()
    go_to(page, 0)
    assert sites_on(page) == start

    assert "dump" in sites_on(visit("o/replay.html", "#side=red&turn=2"))
    assert sites_on(visit("o/replay.html", "#side=red&turn=4")).keys() == {
        "west", "east", "gun", "pier",
    }  # fmt: skip
