"""The app and the briefing's order editor, in a real browser."""

import re
import zipfile
from pathlib import Path

from inapp import Planner, serving
from onpage import HOSTILE
from PIL import Image
from playwright.sync_api import expect

import airsim


def example(app, enter, name="hex-331", **options):
    file = app.do("create", example=name)["file"]
    return file, enter(app, f"file={file}", **options)


def saved(app, planner):
    planner.page.click("#save")
    planner.settle()
    return airsim.load(app.folder / planner.page.inner_text("#bar h1")).to_dict()


def test_the_worked_example_from_an_empty_board_by_clicks(app, enter, cli):
    planner = enter(app)
    page = planner.page
    page.click("#empty")
    page.wait_for_selector("#numbers text")
    planner.fill("Turns in the phase", 8)
    planner.tab("ground")
    for side, hex in ("soviet", "1601"), ("soviet", "1306"), ("soviet", "1511"), ("german", "0106"):
        planner.press(side)
        planner.press("Airfield")
        planner.click_hex(hex)
    planner.tab("flights")
    for number, (aircraft, order, goal, values) in enumerate([
        ("LaGG-3", "Recon", "0806", {"Turns over the goal": 4, "Points": 2}),
        ("Li-2", "Landing", "0806", {"Points": 4}),
        ("I-16", "Patrol", "0907", {}),
        ("Bf-109F2", "Intercept", None, {"Points": 2}),
    ]):  # fmt: skip
        planner.tab("flights")
        page.select_option("#new-aircraft", aircraft)
        page.select_option("#new-airfield", index=number)
        planner.press("Add the flight")
        planner.press(order)
        planner.click_hex(goal) if goal else page.click('.counter[data-flight="li2"]')
        planner.settle()
        for label, value in values.items():
            planner.fill(label, value)
    page.locator("#panel summary:visible", has_text="Doctrine").click()
    planner.pick("First targets", "fighters")
    planner.press("Rename")
    planner.answer("bf109")
    expect(page.locator("#panel h3").first).to_have_text("bf109")
    expect(page.locator("[data-chance=soviet] b")).to_have_text(re.compile("9[4-9]%"))
    saved(app, planner)
    ours = cli("run", app.folder / "my-plan.yaml", "--dice", "hex-331", "--no-plots", "--json").json
    published = airsim.run("hex-331", dice="hex-331")

    def story(events):
        return [{key: event[key] for key in event if key != "airfield"} for event in events]

    assert story(ours["events"][1:]) == story(published.events[1:])


def test_dragging_and_painting_are_edits_that_undo_takes_back(app, enter):
    file, planner = example(app, enter)
    page, original = planner.page, (app.folder / file).read_text("utf-8")
    page.click('#panel [data-flight="i16"]')
    planner.drag(".handle.radius", "0904")
    planner.drag(".handle.gap", "1203")
    planner.drag(".handle.stop", "1204")
    planner.drag("1306", "1407")
    planner.tab("board")
    planner.press("Forest")
    planner.drag("1401", "1404")
    planner.click_hex("0601")
    planner.drag("0302", "0303")
    planner.press("Add weather")
    planner.press("Paint its area")
    planner.click_hex("0202")
    plan = saved(app, planner)
    order = {"type": "patrol", "hex": "0907", "radius": 3, "via": ["1204"]}
    assert (plan["flights"]["i16"]["orders"], plan["airfields"]["east"]["hex"]) == ([order], "1407")
    forest, river = plan["map"]["terrain"]["forest"], plan["map"]["terrain"]["river"]
    assert (forest[0], river[0]) == ("0402", "0602")
    assert forest[-5:] == ["1401", "1402", "1403", "1404", "0601"]
    assert plan["weather"] == [{"kind": "rain", "area": {"hexes": ["0202"]}}]
    page.reload()
    for _ in range(9):
        page.click("#undo")
        planner.settle()
    expect(page.locator("#undo")).to_be_disabled()
    saved(app, planner)
    assert (app.folder / file).read_text("utf-8") == original
    page.keyboard.press("Control+y")
    planner.settle()
    assert saved(app, planner)["flights"]["i16"]["orders"][0]["radius"] == 3


def test_an_order_by_keyboard_alone(app, enter):
    _, planner = example(app, enter)
    keyboard = planner.page.keyboard

    def tab_to(selector):
        for _ in range(80):
            keyboard.press("Tab")
            if planner.page.evaluate("(one) => document.activeElement.matches(one)", selector):
                return keyboard.press("Enter")
        raise AssertionError(selector)

    planner.page.wait_for_selector("#panel .entry")
    tab_to('[data-flight="li2"]')
    tab_to("[data-order=recon]")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowUp", "Enter", "Control+s"):
        keyboard.press(key)
    planner.settle()
    orders = airsim.load(app.folder / planner.page.inner_text("#bar h1")).to_dict()["flights"][
        "li2"
    ]
    assert orders["orders"][1] == {"type": "recon", "hex": "1105"}


def test_a_mistake_shows_at_its_field_and_hex_and_blocks_nothing(app, enter):
    _, planner = example(app, enter, lang="ru")
    page = planner.page
    planner.tab("board")
    planner.press("Закрытые гексы")
    planner.click_hex("0907")
    expect(page.locator("#plans .wrong")).to_have_attribute("data-hex", "0907")
    planner.fill("Ходов в фазе", 9)
    page.click("#outlook .problem.mistake")
    expect(planner.field("Гекс")).to_be_focused()
    expect(planner.field("Гекс")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#panel p.mistake")).to_contain_text("0907 закрыт")
    planner.fill("Гекс", "0908")
    expect(page.locator("#chances")).to_be_visible()
    assert saved(app, planner)["turns"] == 9


def test_a_pinned_plan_is_compared_and_can_be_brought_back(app, enter):
    _, planner = example(app, enter)
    planner.press("Pin this plan")
    planner.page.click('#panel [data-flight="li2"]')
    planner.press("Remove")
    # With no landing to intercept, the recon's points win every game, by a smaller margin.
    expect(planner.page.locator("#verdict b")).to_have_text(
        "Better than the pinned plan for: soviet"
    )
    expect(planner.page.locator("#verdict")).to_contain_text(re.compile("margin [-−]"))
    planner.press("Go back to the pinned")
    expect(planner.page.locator("#saved")).to_have_text("saved")


def test_another_tab_and_another_program_overwrite_nothing(app, enter):
    file, one = example(app, enter)
    other = enter(app, f"file={file}")
    other.tab("board")
    other.page.route("**/do/standing*", lambda _: None)  # It has not heard the news yet.
    one.tab("board")
    one.fill("Turns in the phase", 9)
    other.fill("Turns in the phase", 10)
    expect(other.page.locator("#message")).to_contain_text("your last step was not taken")
    expect(other.field("Turns in the phase")).to_have_value("9")
    theirs = (app.folder / file).read_text("utf-8").replace("turns: 8", "turns: 5")
    (app.folder / file).write_text(theirs, "utf-8")
    expect(one.page.locator("#conflict")).to_be_visible()
    one.page.keyboard.press("Control+s")
    one.settle()
    assert (app.folder / file).read_text("utf-8") == theirs
    one.press("Take the file")
    expect(one.field("Turns in the phase")).to_have_value("5")
    one.page.click("#undo")
    expect(one.field("Turns in the phase")).to_have_value("9")


def test_refusals_reach_the_page_and_text_stays_text(app, enter):
    _, planner = example(app, enter)
    page = planner.page
    page.click('#panel [data-flight="li2"]')
    page.locator("#panel summary:visible", has_text="More").last.click()
    planner.fill("Name", HOSTILE)
    expect(page.locator("#times")).to_contain_text(HOSTILE)
    planner.press("Rename")
    planner.answer("i16")
    expect(page.locator("#message")).to_contain_text("'i16' is taken")
    planner.tab("board")
    Path("big.tmx").write_bytes(b"x" * 2_000_001)
    page.set_input_files("input[accept^='.tmx']", "big.tmx")
    expect(page.locator("#message")).to_contain_text("over the limit")
    page.goto(f"{app.url}#file=../plan.yaml")
    expect(page.locator("#message")).to_contain_text("names no file")
    assert page.goto(app.url.replace("token=", "token=x")).status == 403


def test_a_tiled_map_and_a_photo_come_in_by_upload(app, enter):
    _, planner = example(app, enter, "recon")
    page = planner.page
    planner.tab("board")
    cells = ",".join(["1"] * 30 * 20)
    Path("поле.tmx").write_text(
        '<map orientation="hexagonal" width="30" height="20" staggeraxis="x" staggerindex="odd">'
        '<tileset firstgid="1" name="land"><tile id="0" type="sea"/></tileset>'
        f'<layer name="ground" width="30" height="20"><data encoding="csv">{cells}</data>'
        "</layer></map>"
    )
    page.set_input_files("input[accept^='.tmx']", "поле.tmx")
    expect(planner.field("Columns")).to_have_attribute("placeholder", "30")
    Image.new("RGB", (400, 200), "tan").save("photo.png")
    page.set_input_files("input[accept^='.png']", "photo.png")
    page.wait_for_selector(".photo[style]")
    for number, (x, y, hex) in enumerate([(0.2, 0.3, "0506"), (0.9, 0.8, None)], 1):
        planner.press("Zoom in", "dialog")
        size = page.locator(".photo img").bounding_box()
        page.click(".photo img", position={"x": x * size["width"], "y": y * size["height"]})
        if hex:
            page.keyboard.type(hex)
        expect(planner.field(f"The hex at mark {number}", "dialog")).to_have_value(hex or "3020")
    assert size["width"] > 2 * page.viewport_size["width"]
    planner.press("Done", "dialog")
    board = saved(app, planner)["map"]
    assert [round(share, 2) for share in board["picture"]["corners"]] == [0.2, 0.3, 0.9, 0.8]
    assert board["picture"]["hexes"] == [[5, 6], [30, 20]]
    assert (board["columns"], len(board["terrain"]["sea"]) > 500) == (30, True)


def test_a_registered_order_has_a_form_and_is_played(enter, tmp_path):
    Path("own.py").write_text("""
import json, sys, airsim

@airsim.register_order
class Leaflets(airsim.HexOrder):
    keyword = "leaflets"
    sacks: int = 1

    def effect(self, me, sky):
        return airsim.Effect(True) if me.hex == self.hex else None

def ready(url):
    print(json.dumps({"url": url}), flush=True)

airsim.app(sys.argv[1], browser=False, ready=ready)
""")
    with serving(tmp_path / "club", ["own.py"]) as own:
        _, planner = example(own, enter)
        planner.page.click('#panel [data-flight="li2"]')
        planner.press("Leaflets")
        planner.click_hex("1406")
        planner.fill("Sacks", 7)
        expect(planner.page.locator(".leg .badge")).to_have_count(2)
        assert (
            '{type: leaflets, hex: "1406", sacks: 7}' in own.do("open", file="hex-331.yaml")["text"]
        )


def test_a_campaign_day_from_two_briefings_to_the_handouts(app, enter, browser):
    organiser = enter(app)
    page = organiser.page
    page.click("#new-game summary")
    organiser.press("Begin")

    def handouts(side):
        with page.expect_download() as download:
            page.click(f"[data-side={side}] a")
        with zipfile.ZipFile(download.value.path()) as archive:
            archive.extractall(side)
            return sorted(archive.namelist())

    phone = browser.new_context(
        viewport={"width": 390, "height": 800}, has_touch=True, offline=True
    )
    players = {}
    for side, flight in ("soviet", "yak1"), ("german", "stuka1"):
        assert handouts(side) == ["briefing.html", "known.yaml", "orders.yaml"]
        players[side] = Planner(phone.new_page(), 24, 14)
        players[side].page.goto(Path(side, "briefing.html").resolve().as_uri())
        players[side].page.tap(f'#panel [data-flight="{flight}"]')
    soviet, german = players.values()
    assert not re.search(r"dump|battery|stuka1", soviet.page.content())
    soviet.press("Patrol")
    soviet.page.touchscreen.tap(*soviet.point("0912"))
    soviet.fill("Radius", "many")
    soviet.press("All flights")
    expect(soviet.page.get_by_role("button", name="Save the orders file")).to_be_disabled()
    soviet.page.tap('#panel [data-flight="yak1"]')
    soviet.fill("Radius", 3)
    soviet.page.reload()
    assert soviet.page.evaluate("document.documentElement.scrollWidth") == 390
    with soviet.page.expect_download() as download:
        soviet.press("Save the orders file")
    download.value.save_as("soviet.orders.yaml")
    german.press("Strike")
    german.page.touchscreen.tap(*german.point("0912"))
    german.press("All flights")
    german.press("Copy the orders")
    letter = german.page.input_value("#letter textarea")
    phone.close()

    page.set_input_files(".drop input", "soviet.orders.yaml")
    expect(page.locator("[data-side=soviet] .received")).to_be_visible()
    expect(page.locator("#play-phase")).to_be_disabled()
    page.click("details:has(> textarea) > summary")
    page.fill("textarea", letter)
    organiser.press("Take these orders")
    page.click("#play-phase")
    expect(page.locator("#phase")).to_contain_text("Phase 2 of 5")
    assert {"replay.html", "log.txt"} < set(handouts("soviet")) & set(handouts("german"))
    assert "patrol within 3 of Myskhako" in Path("soviet/log.txt").read_text("utf-8")
    assert "strike bridgehead" in Path("german/log.txt").read_text("utf-8")
    page.set_input_files(".drop input", "soviet.orders.yaml")
    expect(page.locator("#message")).to_contain_text("this file is for phase 1")
