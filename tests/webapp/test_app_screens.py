"""The app's first screen, its studies and its results, in a real browser."""

import re
from pathlib import Path

from playwright.sync_api import expect

import airsim

BOARD = "map: {columns: 9, rows: 9}\nairfields: {east: {side: red, hex: A1}}\n"


def on_play_tab(app, enter, name="hex-331"):
    file = app.do("create", example=name)["file"]
    planner = enter(app, f"file={file}")
    planner.page.wait_for_selector("#panel .entry")
    planner.tab("studies")
    return file, planner


def start(planner, kind, **fields):
    study = f"[data-study={kind}]"
    planner.page.locator(study).evaluate("(one) => one.open = true")
    for label, text in fields.items():
        planner.field(label, study).fill(text)
    planner.page.click(f"{study} button.primary")


def report(planner):
    return planner.page.frame_locator("dialog iframe")


def close_report(planner):
    planner.press("Close", "dialog")


def bring_in(page, files, picker="#bring-in input"):
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")
    page.set_input_files(picker, list(files))


def test_a_replay_opens_closes_by_esc_and_is_listed_with_its_score(app, enter):
    _, planner = on_play_tab(app, enter)
    page = planner.page
    start(planner, "run")
    expect(report(planner).locator("#turn")).to_have_text("Turn 1")
    report(planner).locator("#next").click()
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()
    page.goto(app.url)
    page.locator(".result", has_text=re.compile("Drop on hex 331, seed.*Score: ")).first.click()
    expect(report(planner).locator("#turn")).to_have_text("Turn 1")


def test_a_batch_shows_its_progress_and_can_be_cancelled_and_discarded(app, enter):
    _, planner = on_play_tab(app, enter)
    page, before = planner.page, len(app.do("jobs")["jobs"])
    page.locator("#panel details").evaluate_all("(all) => all.forEach((one) => one.open = true)")
    planner.field("Runs", "[data-study=batch]").fill("5,000,000")
    page.dblclick("[data-study=batch] button.primary")
    page.locator("[data-study=sensitivity] button.primary").scroll_into_view_if_needed()
    expect(page.locator("[data-job]")).to_contain_text(re.compile("Runs played: [1-9]"))
    expect(page.locator("[data-job]")).to_be_in_viewport(ratio=1)
    assert len(app.do("jobs")["jobs"]) == before + 1
    planner.press("Cancel", "#panel")
    for card in "[data-state=cancelled]", ".unfinished":
        expect(page.locator(card)).to_contain_text(re.compile("played: [1-9].* of 5,000,000"))
    planner.press("Close", "[data-job]")
    planner.press("Discard")
    planner.press("Discard", "dialog")
    expect(page.locator(".unfinished, [data-job]")).to_have_count(0)


def test_a_double_click_makes_one_board(app, enter):
    page, before = enter(app).page, len(app.do("home")["scenario"])
    page.dblclick("#empty")
    page.wait_for_selector("#numbers text")
    assert len(app.do("home")["scenario"]) == before + 1


def test_each_plan_of_a_mix_is_offered_and_an_offer_stays_as_it_was_left(app, enter):
    file, planner = on_play_tab(app, enter, "two-depots")
    page = planner.page
    page.click("[data-study=plan] summary")
    planner.pick("The enemy", "answers as well as it can")
    start(planner, "plan")
    expect(report(planner).locator("#answer")).to_contain_text("by lot")
    close_report(planner)
    targets = []
    for number in 1, 2:
        planner.press(f"Use plan {number}")
        expect(page.locator("[data-job] .row").nth(number - 1)).to_contain_text("taken")
        targets += [app.do("open", file=file)["values"]["flights"]["raider"]["orders"][0]["site"]]
    assert sorted(targets) == ["food", "fuel"]
    planner.press("Close", "[data-job]")
    expect(page.locator("[data-job]")).to_have_count(0)
    with page.expect_response("**/do/jobs*"):
        page.reload()
    planner.tab("studies")
    expect(page.locator("[data-job]")).to_have_count(0)


def test_the_game_that_is_reviewed_is_this_plans_last_whole_one(app, enter):
    file = app.do("create", example="intercept")["file"]
    own = app.carry_out("run", file, seed=3)["page"].removesuffix("/replay.html")
    app.carry_out("run", file, seed=4, side="german")
    app.carry_out("run", app.do("create", example="recon")["file"])
    planner = enter(app, f"file={file}")
    planner.page.wait_for_selector("#panel .entry")
    planner.tab("studies")
    expect(planner.page.locator("[data-study=review] select").first).to_have_value(own)
    start(planner, "review")
    expect(report(planner).locator("h1")).to_contain_text("seed 3: a review")
    _, other = on_play_tab(app, enter, "strike")
    expect(other.page.locator("[data-study=review] select").first).to_have_value("")


def test_a_sweep_plays_the_values_that_it_proposes_and_shows_its_errors_in_sight(app, enter):
    _, planner = on_play_tab(app, enter)
    start(planner, "sweep", Runs="5")
    expect(report(planner).locator("h1")).to_contain_text("5 runs")
    close_report(planner)
    values = planner.field("Values")
    for path, proposed in {
        "flights.i16.orders.0.radius": "1, 2, 3, 4",
        "flights.i16.present": "0.25, 0.5, 0.75, 1",
        "aircraft.I-16.speed": "2, 3, 4, 5",
    }.items():
        planner.field("What to vary").select_option(path)
        expect(values).to_have_attribute("placeholder", proposed)
    start(planner, "sweep", Values="fast")
    planner.page.locator("[data-study=sensitivity]").scroll_into_view_if_needed()
    expect(planner.page.locator("[data-job] .mistake")).to_be_in_viewport(ratio=1)


def test_a_missing_sheet_is_asked_for_and_a_corrected_one_is_offered(app, enter):
    planner, sheet = enter(app), "id,aircraft,airfield\nfirst,{},east\n"
    page = planner.page
    bring_in(page, {"dawn.txt": BOARD + "flights: dawn.csv\n"})
    expect(page.locator("#banner")).to_contain_text("needs the file dawn.csv")
    bring_in(page, {"dawn.csv": sheet.format("Po-2")}, ".missing input")
    expect(page.locator("#times, #chances, .counter").first).to_be_visible()
    expect(page.locator("#banner")).to_be_empty()
    page.click(".brand")
    bring_in(page, {"dawn.csv": sheet.format("Il-2")})
    planner.press("Use it in dawn.yaml")
    expect(page.locator('#panel [data-flight="first"]')).to_contain_text("Il-2")


def test_a_plan_is_renamed_removed_and_brought_back(app, enter):
    (app.folder / "spare.yaml").write_text(BOARD)
    planner = enter(app)
    planner.press("Rename", '[data-key="spare.yaml"]')
    planner.answer("Запас")
    planner.press("Remove", '[data-key="Запас.yaml"]')
    expect(planner.page.locator("#message")).to_contain_text("Запас.yaml is removed")
    assert not (app.folder / "Запас.yaml").exists()
    planner.press("Undo", "#message")
    expect(planner.page.locator('[data-file="Запас.yaml"]')).to_be_visible()
    assert (app.folder / "Запас.yaml").read_text() == BOARD


def test_a_game_against_the_computer_shows_only_the_players_side(app, enter):
    airsim.umpire("kuban", out=app.folder / "solo", computer="german", plots=None)
    expect(enter(app, "game=solo").page.locator("[data-side]")).to_have_count(1)
