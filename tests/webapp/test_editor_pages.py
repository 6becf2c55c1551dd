"""Editing in a real browser loses nothing that was typed, and shows true figures."""

import base64
import io
import itertools
import json

import pytest
from atdesk import Desk
from PIL import Image
from playwright.sync_api import expect

NUMBERS = itertools.count()
PLAN = """\
map: {columns: 16, rows: 11, terrain: {forest: ["0202", "1510", "1611"]}}
airfields: {east: {side: soviet, hex: "1205"}, west: {side: german, hex: "0205"}}
flights:
  po2:
    aircraft: Po-2
    airfield: east
    orders:
      - {type: recon, hex: "1003", start: 2, then: {type: recon, hex: "0904"}}
      - {type: recon, hex: "1107"}
  bf: {aircraft: Bf-109F2, airfield: west, order: {type: intercept, flight: po2}}
"""


def opened(app, enter, text=PLAN):
    file = f"typed-{next(NUMBERS)}.yaml"
    (app.folder / file).write_text(text, "utf-8")
    planner = enter(app, f"file={file}")
    planner.page.wait_for_selector("#panel [data-key]")
    return file, planner


def orders(app, file):
    return app.do("open", file=file)["values"]["flights"]["po2"]["orders"]


def test_typed_text_outlasts_a_reload_a_step_back_and_a_change_on_disk(app, enter):
    file, planner = opened(app, enter)
    page = planner.page

    def type_more(text):
        planner.tab("text")
        page.focus("textarea")
        page.keyboard.press("Control+End")
        page.keyboard.type(text[:-1])
        page.keyboard.insert_text(text[-1])
        expect(page.locator("#saved")).to_have_text("not saved")
        planner.settle()

    type_more("# one")
    page.reload()
    planner.settle()
    type_more(" two")
    page.evaluate("location.hash = ''")
    expect(page.locator("#workbench")).to_be_hidden()
    page.go_back()
    page.wait_for_selector("#panel .entry")
    type_more(" three\v")
    (app.folder / file).write_text("turns: 3\n" + PLAN, "utf-8")
    expect(page.locator("#conflict")).to_be_visible()
    planner.press("Apply")
    expect(page.locator("#panel p.mistake")).to_contain_text("Line 11: the control character")
    expect(page.locator("textarea")).to_have_value(PLAN + "# one two three\v")


def test_nothing_is_called_saved_while_the_server_is_away(app, enter):
    for tab, field in ("text", "Text"), ("board", "Turns in the phase"):
        _, planner = opened(app, enter)
        planner.tab(tab)
        planner.page.route("**/do/*", lambda route: route.abort())
        planner.fill(field, 9)
        expect(planner.page.locator("#saved")).to_have_text("not saved")
        expect(planner.field(field)).to_have_value("9")


def test_text_that_another_tab_has_overtaken_stays_in_its_box(app, enter):
    file, planner = opened(app, enter)
    planner.tab("text")
    planner.page.route("**/do/standing*", lambda _: None)
    app.set(file, "turns", 5)
    planner.fill("Text", PLAN + "# mine")
    expect(planner.page.locator("#message")).to_contain_text("still in its box")
    assert "turns: 5" in app.do("open", file=file)["text"]
    planner.press("Apply")
    expect(planner.page.locator("#message")).to_be_hidden()
    assert app.do("open", file=file)["text"] == PLAN + "# mine"


def test_a_half_typed_value_does_not_land_on_another_order(app, enter):
    file, planner = opened(app, enter)
    planner.page.click('#panel [data-flight="po2"]')
    planner.field("Points").press_sequentially("7")
    app.set(file, "flights.po2.orders.0")
    expect(planner.page.locator("#message")).to_contain_text("changed elsewhere")
    planner.page.keyboard.press("Tab")
    planner.settle()
    assert orders(app, file) == [{"type": "recon", "hex": "1107"}]


def test_a_removal_takes_only_what_it_must_and_says_so(app, enter):
    file, planner = opened(app, enter)
    page = planner.page
    page.click('#panel [data-flight="po2"]')
    planner.press("Remove", ".leg >> nth=0")
    assert orders(app, file)[0] == {"type": "recon", "hex": "0904", "start": 2}
    planner.press("Delete")
    expect(page.locator("#message")).to_contain_text("removed too: bf, intercept.")
    planner.press("Undo", "#message")
    assert len(orders(app, file)) == 2


def test_the_board_keeps_its_offsets_and_can_lose_hexes_that_are_off_it(app, enter):
    text = "map: {columns: 9, rows: 9, labels: {first_column: 21, first_row: 11}, "
    file, planner = opened(app, enter, text + "terrain: {forest: [2111, 2918, 2919]}}\n")
    planner.pick("Column 8, row 6 is called", "28.16")
    planner.pick("Column 8, row 6 is called", "2816")
    planner.fill("Columns", 8)
    planner.press("Remove these hexes: 2")
    board = app.do("open", file=file)["values"]["map"]
    assert (board["labels"], board["terrain"]) == (
        [{"first_column": 21, "first_row": 11}],
        {"forest": ["2111"]},
    )


def test_a_sheets_rows_and_an_unknown_key_have_their_places(app, enter):
    (app.folder / "rows.csv").write_text("id,aircraft,airfield\npo2,Po-2,east\n,I-16,east\n")
    file, planner = opened(
        app, enter, PLAN.partition("flights")[0] + "flights: rows.csv\nturn: 5\n"
    )
    page = planner.page
    page.click("#outlook .problem:has-text('unknown key')")
    selected = "(box) => box.value.slice(box.selectionStart, box.selectionEnd)"
    assert page.locator("textarea").evaluate(selected) == "turn: 5"
    page.click("#outlook .problem:has-text('rows.csv, row 3')")
    expect(page.locator("#panel p.mistake")).to_contain_text("rows.csv, row 3: this row has no id")
    page.click('#panel [data-flight="po2"]')
    planner.pick("Pilots", "aces")
    expect(page.locator(".amendment")).to_contain_text("Pilots")
    planner.press("As in the sheet")
    assert not app.do("open", file=file)["unsaved"]


def test_a_group_shows_the_chances_of_all_its_flights_and_a_verdict_goes_by_wins(app, enter):
    def estimate(mean, sure=False):
        return {"mean": mean, "low": mean - 0.02, "high": mean + 0.02, "sure": sure}

    means = {"po2-1": 0.61, "po2-2": 0.97}
    chances = {"runs": 100, "isLast": True, "revision": 1, "wins": [], "draw": estimate(0.5)}
    chances["orders"] = [
        {"flight": id, "order": 0, "leg": 0, "completed": estimate(mean)}
        for id, mean in means.items()
    ]
    chances["gains"] = [
        {"side": "german", "margin": estimate(-1, True), "win": estimate(0.01)},
        {"side": "soviet", "margin": estimate(1, True), "win": estimate(-0.1, True)},
    ]
    file, planner = opened(app, enter)
    planner.page.route("**/do/chances*", lambda route: route.fulfill(body=json.dumps(chances)))
    planner.press("Pin this plan")
    app.set(file, "flights.po2.count", 2)
    expect(planner.page.locator('#panel [data-flight="po2"] .badge')).to_contain_text("61 … 97%")
    expect(planner.page.locator("#verdict b")).to_have_text(
        "Worse than the pinned plan for: soviet"
    )


@pytest.mark.parametrize("marked", [2, 3, 4])
def test_a_scan_is_laid_under_the_grid_by_any_hexes(marked):
    desk = Desk("map: {columns: 16, rows: 11}")
    board = desk.shown["board"]
    colours = {(3, 2): "red", (12, 9): "blue", (4, 10): "lime", (14, 3): "black"}
    centres = [board["hexes"][(column - 1) * 11 + row - 1][:2] for column, row in colours]
    # The scan lies on its side, at 30 pixels to a hex.
    scan, spots = (
        Image.new("RGB", (500, 600), "white"),
        [(450 - 30 * y, 40 + 30 * x) for x, y in centres],
    )
    for (x, y), colour in zip(spots, colours.values(), strict=True):
        scan.paste(colour, tuple(map(round, (x - 6, y - 6, x + 6, y + 6))))
    scan.save("scan.png")
    corners = [share for x, y in spots[:marked] for share in (x / 500, y / 600)]
    picture = {"file": "scan.png", "corners": corners, "hexes": list(colours)[:marked]}
    url = desk.edit("map.picture", picture)["board"]["picture"]["url"]
    flat = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
    left, top, right, bottom = board["extent"]
    for (x, y), colour in zip(centres, colours.values(), strict=True):
        at = (x - left) / (right - left) * flat.width, (y - top) / (bottom - top) * flat.height
        wanted = Image.new("RGB", (1, 1), colour).getpixel((0, 0))
        assert flat.getpixel(at) == pytest.approx(wanted, abs=40)
    desk.edit("map.picture.hexes.1", [3, 2])
    assert "different hexes" in desk.mistakes[-1]["message"]
