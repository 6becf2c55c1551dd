"""The replay and the report, in a real browser."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from generated import make
from onpage import HOSTILE, counter, facts, fight_panel, first_event, go_to
from playwright.sync_api import expect
from sandbox import errors_of, write

import airsim


@pytest.fixture
def example():
    airsim.run("hex-331", dice="hex-331", seed=1, out="o", plots=None)
    return "o/replay.html"


def test_stepping_through_the_worked_example_shows_each_stages_rolls(visit, example):
    page, stages = visit(example), {}
    while "phase ends" not in page.text_content("#caption"):
        page.keyboard.press("ArrowRight")
        heading = page.text_content("#fight")
        if "stage" in heading:
            strengths = [
                counter(page, id).get_attribute("data-strength") for id in ("bf109", "lagg3")
            ]
            stages[heading.partition("stage ")[2][:3]] = fight_panel(page), strengths
    assert stages["1.1"] == (
        {
            "bf109": "→ lagg3; initiative 6/9; speed 3/5; maneuver 2/4; fire 3/6",
            "lagg3": "initiative 5/8; maneuver 2/4; fortitude: passes; hits 3, protection 2",
            "i16": "→ bf109; initiative 3/8; speed 2/3",
            "li2": "slipped away; initiative 0/2",
        },
        ["2", "1"],
    )
    assert stages["1.2"][0] == {
        "bf109": "speed 2/5; maneuver 2/4; hits 2, protection 2",
        "lagg3": "→ bf109; maneuver 3/3",
        "i16": "→ bf109; speed 3/3; fire 2/6",
    }
    assert (
        stages["1.3"][0]["bf109"]
        == "broken; maneuver 2/4; maneuver 0/4; fortitude: fails; hits 4, protection 2"
    )
    assert stages["1.3"][1] == ["1", "1"]
    assert stages["1.4"][0]["lagg3"] == "→ bf109; speed 3/4"
    assert stages["2.1"][0] == {
        "bf109": "withdrew; speed 2/5",
        "lagg3": "remained; speed 1/4",
        "i16": "remained; speed 1/3",
    }
    expect(page.locator("#score")).to_have_text("german 1soviet 7")


def test_turns_the_log_the_flight_card_and_the_link(visit, example):
    page = visit(example)
    page.keyboard.press("ArrowDown")
    expect(page.locator("#turn")).to_have_text("Turn 2")
    assert [counter(page, id).get_attribute("data-hex") for id in ("bf109", "li2")] == [
        "0906",
        "331",
    ]
    page.get_by_text("bf109 fails fortitude").click()
    counter(page, "lagg3").click()
    for shown in (page, visit(example, "#" + page.url.partition("#")[2])):
        expect(shown.locator("#log [aria-current]")).to_contain_text("bf109 fails fortitude")
        expect(shown.locator("#card")).to_contain_text("maneuver 4/3")
        facts = shown.locator("#card dd").all_text_contents()
        assert facts == ["1/2", "recon over 331", "6", "1601 1502 1402 1303 1203 1104 1004 0905"]
    page.locator("#scrubber").fill("0")
    expect(page.locator("#caption")).to_contain_text("takes off")


def test_it_plays_to_the_end_pans_and_zooms(visit, example):
    page = visit(example)
    page.select_option("#speed", "8")
    page.click("#play")
    expect(page.locator("#caption")).to_contain_text("phase ends")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")
    before = page.locator("#hexes").bounding_box()
    page.mouse.move(200, 200)
    page.mouse.down()
    page.mouse.move(260, 200)
    page.mouse.up()
    assert page.locator("#hexes").bounding_box()["x"] == pytest.approx(before["x"] + 60, abs=1)
    page.keyboard.press("+")
    assert page.locator("#hexes").bounding_box()["width"] == pytest.approx(
        1.4 * before["width"], rel=0.02
    )


@pytest.mark.parametrize("width", [1280, 375])
def test_counters_on_one_hex_do_not_cover_each_other_and_the_page_fits(visit, width):
    airsim.run("june-22", seed=1, out="o", plots=None)
    page = visit("o/replay.html", width=width)
    boxes = [one.bounding_box() for one in page.locator(".counter:visible rect").all()]
    assert len(boxes) == 13
    for one, other in combinations(boxes, 2):
        assert (
            abs(one["x"] - other["x"]) >= one["width"] - 1
            or abs(one["y"] - other["y"]) >= one["height"] - 1
        )
    assert page.evaluate("() => document.documentElement.scrollWidth") <= width


def test_d10_shows_ammunition_and_russian_is_spoken(visit):
    airsim.run("hex-331", seed=1, overrides={"rules.combat": "d10"}, out="o", plots=None, lang="ru")
    page = visit("o/replay.html")
    page.get_by_text("Боезапас в раундах").first.click()
    assert "Боезапас в раундах: 4" in fight_panel(page)["bf109"]
    assert page.get_attribute("html", "lang") == "ru"


@pytest.mark.parametrize("seed", range(4))
def test_any_run_replays_to_its_own_score_even_from_a_saved_game(visit, seed):
    document = make(seed + 20)
    for folder, scenario in (
        ("a", document),
        ("b", airsim.run(document, seed=1, stop_after=2).state),
    ):
        run = airsim.run(scenario, seed=1, out=folder, plots=None)
        page = visit(f"{folder}/replay.html")
        if folder == "b":
            aloft = {id for id, one in scenario["flights"].items() if "hex" in one.get("state", {})}
            shown = page.locator('.counter[data-status="air"]').all()
            assert {one.get_attribute("data-flight") for one in shown} == aloft
        page.evaluate("""() => { const bar = document.getElementById("scrubber");
            for (let step = 0; step < bar.max; step += 3) {
                bar.value = step; bar.dispatchEvent(new Event("input")); } }""")
        page.keyboard.press("End")
        scores = [
            float(text.split()[1]) for text in page.locator("#score span").all_text_contents()
        ]
        assert scores == pytest.approx(
            [run.metrics[f"side.{side}.score"] for side in "ab"], abs=0.006
        )


def test_a_report_leads_with_the_answer_links_its_typical_run_and_keeps_names_as_text(visit):
    changes = {"name": HOSTILE, "flights.li2.name": HOSTILE, "airfields.east.name": HOSTILE}
    batch = airsim.batch("hex-331", runs=50, seed=1, overrides=changes, out="b")
    page = visit("b/report.html", width=375)
    expect(page.locator("h1 + #answer")).to_contain_text("soviet wins")
    assert (
        page.evaluate("() => [...document.images].map((image) => image.naturalWidth > 0)")
        == [True] * 3
    )
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 375
    assert page.evaluate("() => Math.max(...[...document.images].map((one) => one.width))") < 375
    page.get_by_label("Enlarge").first.check()
    assert page.evaluate("() => document.images[0].width") > 600
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 375
    for text in (HOSTILE, "pursuit roll", "--runs 50 --seed 1"):
        expect(page.locator("main")).to_contain_text(text)
    page.click("nav a")
    typical = batch.results[0]["examples"]["typical"]["run"]
    expect(page.locator("h1")).to_have_text(
        f"{HOSTILE}, seed 1" + f", run {typical}" * bool(typical)
    )
    expect(page.locator("#log")).to_contain_text(f"{HOSTILE} (4 x Li-2) takes off from {HOSTILE}")


def crowd(count):
    """Two groups of patrols that meet in one fight."""
    patrols = {"count": count, "aircraft": "I-16", "order": {"type": "patrol", "hex": "F4"}}
    return {
        "turns": 1,
        "rules": {"stages_per_turn": 1},
        "map": {"columns": 12, "rows": 8},
        "airfields": {"east": {"side": "a", "hex": "H4"}, "west": {"side": "b", "hex": "D4"}},
        "flights": {
            "red": patrols | {"name": "123rd Fighter Regiment", "airfield": "east"},
            "blue": patrols | {"name": "123rd Fighter Squadron", "airfield": "west"},
        },
    }


def test_a_saved_game_opens_on_its_position_with_its_attacker_and_ammunition(visit):
    saved = {
        "rules.combat": "d10",
        "flights.bf109.state.ammunition_used": 2,
        "game.open_fights": {"1": {"attacking": "soviet"}},
    }
    airsim.run("turn-five", seed=1, overrides=saved, out="o", plots=None)
    page = visit("o/replay.html")
    for _ in range(2):
        states = [counter(page, id).get_attribute("data-status") for id in ("il2", "lagg3", "la5")]
        assert states == ["air", "air", "ground"]
        assert counter(page, "il2").get_attribute("data-hex") == "360"
        assert page.text_content("#fight h2") == "Fight 1 (147), soviet attacks"
        assert fight_panel(page) == {"bf109": "→ lagg3; Rounds left: 3", "lagg3": "Rounds left: 5"}
        assert page.text_content('[data-site="depot"]') == "depot (3/4)"
        page.keyboard.press("End")
        page.keyboard.press("Home")


def test_a_saved_game_keeps_its_broken_flights_and_failed_orders(visit):
    saved = {
        "flights.lagg3.state.broken": True,
        "flights.il2.state.result": "failed",
        "flights.il2.state.homebound": True,
    }
    airsim.run("turn-five", seed=1, overrides=saved, out="o", plots=None)
    page = visit("o/replay.html", "#flight=il2")
    assert fight_panel(page)["lagg3"] == "broken"
    assert (facts(page)["order"], facts(page)["outcomes"]) == ("homebound", "strike depot: failed")


def test_flak_bombs_and_damage_are_drawn_and_a_failed_order_is_not_current(visit):
    run = airsim.run("raid", seed=1, out="o", plots=None)
    page = visit("o/replay.html")
    field = page.locator('[data-site="forward"]')
    go_to(page, first_event(run, "flak"))
    assert page.get_attribute("#blow g", "class") == "flak"
    bombing = first_event(run, "bombed", site="forward")
    go_to(page, bombing)
    assert page.get_attribute("#blow g", "class") == "bombs"
    assert field.text_content() == f"forward ({run.events[bombing]['strength']}/6)"
    assert field.locator(".damage").count() == 1
    go_to(page, first_event(run, "order_begun", flight="shield"), "shield")
    assert (field.text_content(), page.locator("#blow g").count()) == ("forward", 0)
    assert facts(page)["order"] == "escort sb2"
    for event in (first_event(run, "order_ended", flight="shield"), len(run.events)):
        go_to(page, event, "shield")
        assert "escort" not in facts(page).get("order", "")
        assert facts(page)["outcomes"].startswith("escort sb2: failed")


def test_a_d10_loss_reads_as_a_loss(visit):
    run = airsim.run("hex-331", seed=1, overrides={"rules.combat": "d10"}, out="o", plots=None)
    loss = first_event(run, "loss", lost=1)
    page = visit("o/replay.html", f"#event={loss}")
    assert "aircraft lost: 1" in fight_panel(page)[run.events[loss]["flight"]]


@pytest.mark.parametrize("width", [1280, 390])
def test_in_a_crowd_names_differ_and_the_events_flight_and_a_tapped_card_are_in_view(visit, width):
    run = airsim.run(crowd(13), seed=1, out="o", plots=None)
    page = visit("o/replay.html", width=width)
    names = page.locator(".counter .name").all_text_contents()
    assert len(set(names)) == 26
    assert all(name.startswith("123") and len(name) <= 14 for name in names)
    targeting = [index for index, event in enumerate(run.events) if event["type"] == "pass"]
    for index in (targeting[-1], targeting[0]):
        go_to(page, index)
        row = page.locator(f'.fighter[data-flight="{run.events[index]["flight"]}"]')
        expect(row).to_be_in_viewport(ratio=0.95)
    counter(page, "red-13").dispatch_event("click")
    expect(page.locator("#card")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#card")).to_contain_text("123rd Fighter Regiment 13")
    page.get_by_text("All flights (26)").click()
    assert page.locator("#roster button:visible").count() == 26
    assert page.eval_on_selector("#roster", "list => list.scrollHeight - list.clientHeight") == 0
    assert page.evaluate("() => document.documentElement.scrollWidth") <= width


def test_the_address_follows_playback_and_fast_scrubbing(visit, example):
    page = visit(example)
    page.select_option("#speed", "8")
    shown, fragment = page.evaluate("""() => new Promise((done) => {
        const look = () => document.getElementById("scrubber").value === "0"
            ? requestAnimationFrame(look)
            : done([document.querySelector("#log [aria-current]").dataset.event, location.hash]);
        document.getElementById("play").click();
        look(); })""")
    assert fragment == f"#event={shown}"
    last = page.evaluate("""() => { const bar = document.getElementById("scrubber");
        for (let step = 0; step <= 250; step++) {
            bar.value = step < 250 ? step % 2 : 9; bar.dispatchEvent(new Event("input")); }
        return document.querySelector("#log [aria-current]").dataset.event; }""")
    expect(page).to_have_url(f"{Path(example).resolve().as_uri()}#event={last}")


def test_a_resize_keeps_a_chosen_zoom_and_refits_the_whole_map(visit, example):
    page = visit(example)

    def map_width_at(width):
        page.set_viewport_size({"width": width, "height": 800})
        return page.evaluate("""() => new Promise((done) => requestAnimationFrame(() =>
            requestAnimationFrame(() => done(
                document.getElementById("hexes").getBoundingClientRect().width))))""")

    assert map_width_at(390) < 390
    page.keyboard.press("+")
    zoomed = map_width_at(390)
    assert map_width_at(1280) == pytest.approx(zoomed, abs=1)


def test_on_a_phone_wide_tables_keep_their_row_names(visit):
    long_name = "Транспортнаяэскадрильяособогоназначения 123-го истребительного полка"
    changes = {"flights.li2.name": long_name}
    options = {"runs": 4, "seed": 1, "jobs": 1, "plots": None, "lang": "ru"}
    airsim.batch("hex-331", overrides=changes, out="batch", **options)
    late = {long_name: {"flights.i16.order.start": 2}}
    airsim.compare("hex-331", variants=late, out="compare", **options)
    airsim.interactions("hex-331", overrides=changes, out="interactions", **options)
    airsim.campaign("three-days", out="campaign", **options)
    vary = {"flights.bf109.order.delay": [0, 1], "flights.i16.order.start": [1, 2]}
    airsim.sweep("hex-331", vary=vary, out="sweep", **options)
    for folder in ("batch", "compare", "interactions", "campaign", "sweep"):
        page = visit(f"{folder}/report.html", width=390)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 390
        rows = page.evaluate("""() => [...document.querySelectorAll(
            "td:first-child, .stacked td:not(.number)")].map((one) => {
            one.closest(".scroll").scrollLeft = 9999;
            const [name, last] = [one, one.parentNode.lastElementChild].map(
                (cell) => cell.getBoundingClientRect());
            return [name.left, name.right, last.left, last.right]; })""")
        assert rows
        for name_left, name_right, last_left, last_right in rows:
            assert 0 <= name_left < name_right <= last_left + 1 < last_right <= 390, folder


def test_replay_rebuilds_the_same_page_and_refuses_a_broken_record(example):
    original = Path(example).read_bytes()
    Path(example).unlink()
    assert airsim.replay("o").read_bytes() == original
    write("o/events.jsonl", '{"turn": 1}\n{broken\n')
    assert errors_of(airsim.replay, "o")[0].line == 2


def test_open_hands_the_page_to_the_browser(cli, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or True)
    cli("run", "recon", "--no-plots", "--out", "o", "--open")
    assert opened == [Path("o/replay.html").resolve().as_uri()]


@pytest.mark.parametrize("width", [390, 1280])
def test_no_name_runs_off_the_map_or_lies_under_a_fights_star(visit, width):
    places = {"Верхнебаканский перевал": "0102", "Нижнебаканская станица": "2413"}
    run = airsim.run(
        "june-22", seed=1, overrides={"map.places": places}, out="o", plots=None, lang="ru"
    )
    fights = [number for number, event in enumerate(run.events) if event["type"] == "fight_opened"]
    page = visit("o/replay.html", f"#event={fights[-1]}", width)
    stage = page.locator("#stage").bounding_box()
    names = page.locator("#stage text", has_text=re.compile("[а-я]{4}")).all()
    assert {*places, "Западный", "Южный"} <= {name.text_content() for name in names}
    for name in names:
        box = name.bounding_box()
        for start, size in ("x", "width"), ("y", "height"):
            assert stage[start] <= box[start] <= stage[start] + stage[size] - box[size]
    under_a_star = """() => [...document.querySelectorAll("#sites text")].filter((name) => {
        const { x, y, width, height } = name.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).closest("#fights"); })
        .map((name) => name.textContent)"""
    assert (page.locator("#fights path").count() > 0, page.evaluate(under_a_star)) == (True, [])
