"""Seats in real browsers, and opening them from the app."""

import json
import os
import re
from pathlib import Path

import pytest
from inapp import Planner
from onpage import HOSTILE
from playwright.sync_api import expect
from seated import Seat, seats_of

import airsim

PHONE = {"width": 390, "height": 800}
FRONT = {
    "name": "Front",
    "turns": 3,
    "map": {"columns": 16, "rows": 11, "places": {"Mill": "0805"}, "russian": {"Mill": "Мельница"}},
    "aircraft": {"Il-2": {"bombs": 24}},
    "airfields": {
        "east": {"side": "soviet", "hex": "1206"},
        "west": {"side": "german", "hex": "0106"},
    },
    "sites": {
        "dump": {"side": "german", "kind": "target", "hex": "0806", "hidden": True, "strength": 1}
        | {"points": 5, "name": HOSTILE}
    },
    "flights": {
        "po2": {"aircraft": "Po-2", "airfield": "east"},
        "il2": {"aircraft": "Il-2", "airfield": "east"},
        "ju": {"aircraft": "Ju-52", "airfield": "west"},
    },
}
ENDING = "Score: german 0, soviet 5. The winner is soviet."


def begin(out="game", **more):
    return airsim.umpire(FRONT, **{"every": 1, "seed": 1, "out": out, "plots": None} | more)


@pytest.fixture
def sit(browser):
    """Opens a link on a phone, and fails the test on any script error or outside request."""
    context, trouble = browser.new_context(viewport=PHONE, has_touch=True), []
    context.set_default_timeout(60_000)

    def open_seat(link):
        page, own = context.new_page(), ("data:", "blob:", "file:", "http://127.0.0.1:")
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog))
        page.on("request", lambda one: one.url.startswith(own) or trouble.append(one.url))
        page.on(
            "request",
            lambda one: "referer" in one.headers and one.headers["referer"] and trouble.append(one),
        )
        page.goto(link)
        return Planner(page)

    yield open_seat
    context.close()
    assert not trouble, trouble


def give(player, flight, order, hex=None, piece=None):
    player.page.click(f"#panel [data-flight={flight}]")
    player.page.click(f"[data-order={order}]")
    player.click_hex(hex) if hex else player.page.click(f"[data-piece={piece}]")
    player.page.click(".narrow-only")


def orders_shown(player):
    return player.page.locator("#panel .entry:has(.new)")


def test_two_phones_play_a_game_turn_by_turn_to_its_end(sit):
    begin()
    with seats_of("game") as seats:
        soviet, german = sit(seats["soviet"].link), sit(seats["german"].link)
        give(soviet, "po2", "recon", "0806")
        soviet.page.click("#send")
        expect(soviet.page.locator("#sending")).to_contain_text("Sent. The enemy is not ready")
        expect(german.page.locator("#sending")).to_contain_text("The enemy is ready.")
        german.page.click("#send")
        soviet.page.click(".news a:has-text('You found')")
        replay = soviet.page.frame_locator("#replay iframe")
        expect(replay.locator("#caption")).to_have_text(f"po2 reveals {HOSTILE}")
        soviet.page.go_back()
        expect(soviet.page.locator("#replay")).to_be_hidden()
        give(soviet, "il2", "strike", piece="dump")
        for turn in 2, 3:
            for player in soviet, german:
                expect(player.page.locator("#standing")).to_contain_text(f"Turn {turn} of 3")
                assert player.page.evaluate("document.documentElement.scrollWidth") <= 390
                player.page.click("#send")
        for player in soviet, german:
            expect(player.page.locator("#ending")).to_contain_text(ENDING)
        german.page.click("a[href^=truth]")
        expect(german.page.frame_locator("#replay iframe").locator("#flight-count")).to_have_text(
            "3"
        )


def test_firefox_and_webkit_play_it_too(window):
    begin()
    driver = window.driver
    with seats_of("game") as seats:
        tabs = {}
        for side in "german", "soviet":
            if tabs:
                driver.switch_to.new_window("window")
                driver.set_window_size(1400, 950)
            window.open(seats[side].link)
            tabs[side] = driver.current_window_handle
        for turn, flight, order in (1, "po2", "recon"), (2, "il2", "strike"), (3, None, None):
            window.shows("#standing", f"Turn {turn} of 3")
            if turn == 2:
                window.click(".news a")
                with window.in_dialog():
                    window.shows("#caption", "po2 reveals")
                window.press("Back")
            if flight:
                window.click(f"#panel [data-flight={flight}]")
                window.click(f"[data-order={order}]")
                window.click_hex("0806") if turn == 1 else window.click("[data-piece=dump]")
                window.shows("#send", "Send the orders")
            window.click("#send")
            window.shows("#sending", "Sent.")
            driver.switch_to.window(tabs["german"])
            window.shows("#standing", f"Turn {turn} of 3")
            window.click("#send")
            driver.switch_to.window(tabs["soviet"])
        window.shows("#ending", ENDING)
        driver.close()
        driver.switch_to.window(tabs["german"])
        window.shows("#ending", ENDING)
        window.open("about:blank")


def test_a_draft_outlasts_a_second_tab_a_reload_and_a_restart_and_is_never_shown_as_sent_early(sit):
    begin()
    with seats_of("game") as seats:
        link = seats["soviet"].link
        one, other = sit(link), sit(link)
        give(one, "po2", "recon", "0806")
        give(other, "il2", "recon", "0905")
        one.page.reload()
        expect(orders_shown(one)).to_have_count(2)
        other.page.close()
    expect(one.page.locator("#connection")).to_contain_text("no connection")
    one.page.click("#send")
    expect(one.page.locator("#sending")).to_contain_text("The game did not answer")
    with seats_of("game") as seats:
        assert seats["soviet"].link == link
        expect(one.page.locator("#connection")).to_be_hidden()
        assert seats["soviet"].state()["sent"] is None
        one.page.click("#send")
        expect(one.page.locator("#sending .done")).to_be_visible()
        assert set(seats["soviet"].state()["sent"]) == {"il2", "po2"}
        airsim.umpire("game", new_link="soviet", plots=None)
        one.page.reload()
        expect(one.page.locator("#connection")).to_contain_text("opens no seat")


def test_a_seat_shows_the_umpires_warning_and_refusal_as_the_order_is_given(sit):
    begin()
    with seats_of("game") as seats:
        player = sit(seats["soviet"].link)
        player.page.click("#panel [data-flight=il2]")
        player.page.click("[data-order=recon]")
        player.click_hex("0806")
        player.fill("Radius", 9)
        expect(player.page.locator("#panel .mistake:not(.mark)")).to_contain_text("at most 2")
        player.page.click(".narrow-only")
        expect(player.page.locator("#send")).to_be_disabled()


def test_a_files_draft_outlasts_a_change_of_language_and_is_only_offered_to_another_game(sit):
    campaign = {"name": "War", "phases": ["front.json"] * 2}
    Path("front.json").write_text(json.dumps(FRONT))
    games = [airsim.umpire(campaign, seed=1, out=out, plots=None) for out in "ab"]
    first, second = (Path(game.handouts["soviet"], "briefing.html").resolve() for game in games)
    os.utime(first, (1e9, 1e9))
    player = sit(first.as_uri())
    give(player, "po2", "recon", "0805")
    other = sit(second.as_uri())
    expect(other.page.locator(".offer")).to_be_visible()
    expect(orders_shown(other)).to_have_count(0)
    airsim.umpire("a", languages={"soviet": "ru"}, plots=None)
    player.page.reload()
    expect(orders_shown(player)).to_contain_text("Мельница")
    with player.page.expect_download() as download:
        player.press("Сохранить файл приказов")
    download.value.save_as("sent.orders.yaml")
    tomorrow = airsim.umpire("a", "sent.orders.yaml", same="german", plots=None)
    player = sit(Path(tomorrow.handouts["soviet"], "briefing.html").resolve().as_uri())
    expect(orders_shown(player)).to_have_count(0)
    player.press("Приказы как вчера")
    expect(orders_shown(player)).to_contain_text("Мельница")


def test_a_file_that_runs_no_script_still_tells_the_story_and_shows_the_map(browser):
    begin()
    game = airsim.umpire(
        "game",
        {"side": "soviet", "orders": {"po2": {"type": "recon", "hex": "0806"}}},
        same="german",
    )
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()
        page.goto(Path(game.handouts["soviet"], "briefing.html").resolve().as_uri())
        for selector in ".news a", "#no-script img", "#situation table":
            expect(page.locator(selector).first).to_be_visible()


def test_the_app_asks_before_the_network_and_follows_the_seats(app, enter):
    begin(app.folder / "front")
    page = enter(app, "game=front").page
    page.click("#seats-on-network")
    expect(page.locator("dialog")).to_contain_text("Any device on this computer's networks")
    page.get_by_role("button", name="Cancel").click()
    assert app.do("game", game="front")["seats"] is None
    page.click("#seats-here")
    seat = Seat(page.locator("[data-side=soviet] .seat input").input_value())
    expect(page.locator("[data-side=soviet] .seat img")).to_be_visible()
    assert seat.port != app.port
    stale = app.do("game", game="front")["round"]
    seat.send({"po2": [{"type": "recon", "hex": "0806", "start": 9}]})
    expect(page.locator("[data-side=soviet] summary")).to_contain_text(
        "warnings: 1", timeout=60_000
    )
    page.reload()
    expect(page.locator("[data-side=soviet] details")).to_contain_text(
        "po2: recon over 0806", timeout=60_000
    )
    page.locator("[data-side=german]").get_by_role("button", name="No change").click()
    expect(page.locator("#phase")).to_have_text("Turn 2 of 3")
    assert "moved on" in app.refusal("game", game="front", move="undo", at=stale)
    assert app.do("game", game="front", seats={"to": "nobody"})["seats"] is None


def test_the_first_screen_begins_a_game_against_the_computer_and_shows_only_the_players_seat(
    app, enter
):
    page = enter(app).page
    page.click("#solo-game summary")
    page.locator("#solo-game").get_by_label("What to play").select_option("example_scenario night")
    page.locator("#solo-game").get_by_label("Your side").select_option("german")
    with page.expect_navigation(url=re.compile("lang=en#[\\w-]{32}")):
        page.locator("#solo-game").get_by_role("button", name="Begin").click()
    expect(page.locator("#panel .entry")).to_have_text([re.compile("hunter")])
    expect(page.locator("#sending")).to_contain_text("The enemy is ready.")
    page.click("#send")
    expect(page.locator("#standing")).to_contain_text("Turn 2 of 10")
    page.go_back()
    expect(page.locator(".side")).to_have_count(1)
