"""A briefing's map and order forms, under a finger at 390 px."""

from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect
from sandbox import CASES

import airsim

BOXES = "(all) => all.map((one) => one.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def briefing(tmp_path_factory):
    """With most flights in the air."""
    game = tmp_path_factory.mktemp("phone") / "game"
    old = CASES / "kuban-0.2"
    orders = [old / f"kuban-1-{side}.orders.yaml" for side in ("soviet", "german")]
    airsim.umpire(
        old / "kuban-theatre.yaml", orders, every=2, seed=1, out=game, plots=None, lang="ru"
    )
    return max(
        Path(game).glob("handouts/**/soviet/briefing.html"), key=lambda one: one.stat().st_mtime
    )


@pytest.fixture
def page(browser, briefing):
    size = {"width": 390, "height": 844}
    context, errors = browser.new_context(viewport=size, has_touch=True, is_mobile=True), []
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(briefing.as_uri())
    yield page
    context.close()
    assert not errors


def aim_a_strike(page):
    page.locator("#panel [data-order=strike]").first.tap()


def test_a_site_is_picked_by_its_label_by_its_mark_or_by_a_near_miss(page):
    page.tap("#panel [data-flight=pe2]")
    for site, part, miss in (
        ("panzers", ".plate", 0),
        ("kerch", ".mark", 0),
        ("anapa", ".mark", -21),
    ):
        aim_a_strike(page)
        box = page.locator(f"[data-site={site}] {part}").bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] * 0.9, box["y"] + box["height"] / 2 + miss)
        expect(page.get_by_label("Объект", exact=True)).to_have_value(site)


def test_nothing_on_the_map_covers_anything_else_and_no_name_is_doubled(page):
    boxes = page.locator(".counter:visible rect, #sites .plate, #sites .mark").evaluate_all(BOXES)
    assert len(boxes) > 25
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 2.5
    assert page.inner_text("#panel [data-flight=pe2]").count("Пе-2") == 1


def test_each_control_takes_a_thumb_and_the_form_offers_nothing_wrong(page):
    page.tap("#panel [data-flight=po2]")
    page.get_by_label("Гекс", exact=True).fill("R3")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Гекс", exact=True)).to_have_value("1803")
    start = page.get_by_label("Взлёт в ход", exact=True)
    assert start.locator("option").all_inner_texts()[-1] == "10"
    arrival = page.locator("""select[data-key$='"arrive"]']""")
    expect(arrival).to_have_count(0)
    start.select_option("")
    expect(arrival).to_have_count(1)
    page.locator("#panel [data-order=rebase]").first.tap()
    controls = page.locator("#editor :is(button, select, summary, input:not([type])):visible")
    assert min(min(one["width"], one["height"]) for one in controls.evaluate_all(BOXES)) >= 44
