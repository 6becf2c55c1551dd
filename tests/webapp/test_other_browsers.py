"""The main paths of the app, the briefing and the replay, in Firefox and WebKit."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

from selenium.common.exceptions import NoSuchWindowException
from selenium.webdriver import ActionChains, Keys

import airsim


def test_a_plan_is_edited_on_the_map_saved_and_played(app, window):
    window.open(app.url)
    window.click('[data-example="hex-331"]')
    window.click('#panel [data-flight="i16"]')
    window.find(".handle.radius circle")
    window.drag(".handle.radius circle", "0904")
    window.shows("#panel .leg", "within 3")
    window.press("Recon")
    window.click_hex("1003")
    window.shows("#panel .leg", "1003")
    window.type("Points", "5", Keys.TAB)
    window.click("#save")
    window.until(lambda: window.text("#saved") == "saved")
    plan = airsim.load(app.folder / window.text("#bar h1")).to_dict()
    assert plan["flights"]["i16"]["orders"] == [
        {"type": "patrol", "hex": "0907", "radius": 3},
        {"type": "recon", "hex": "1003", "points": 5},
    ]
    assert window.driver.execute_script("return String(getSelection())") == ""
    window.shows("[data-chance=soviet] b", "%")
    window.click("[data-tab=studies]")
    window.press("Play it")
    with window.in_dialog():
        window.shows("#turn", "Turn 1")
        window.click("#next-turn")
        window.shows("#turn", "Turn 2")
        assert len(window.all(".counter")) == 4
        with suppress(NoSuchWindowException):  # The frame is gone before the key comes up.
            ActionChains(window.driver).send_keys(Keys.ESCAPE).perform()
    window.until(lambda: not window.all("dialog[open]"))


def give_an_order(window, flight, side):
    window.click(f'#panel [data-flight="{flight}"]')
    window.click("[data-order=patrol]")
    window.click_hex("0913")
    window.shows("#panel .leg", "0913")
    window.press("Save the orders file")
    return window.downloaded(f"{side}-1.orders.yaml")


def test_a_campaign_day_is_played_from_a_briefing_in_the_app_and_one_in_a_file(app, window):
    window.open(app.url)
    window.click("#new-game summary")
    window.click("#new-game button.primary")
    window.click("[data-side=german] a")
    game = window.driver.current_url
    folder = game.rpartition("=")[2]
    with zipfile.ZipFile(window.downloaded(f"{folder}-phase-1-german.zip")) as sent:
        sent.extractall("german")
    window.click("[data-side=soviet] button")
    with window.in_dialog():
        orders = [give_an_order(window, "yak1", "soviet")]
    window.open(Path("german/briefing.html"))
    orders += [give_an_order(window, "bf1", "german")]
    window.open(game)
    for side, file in zip(("soviet", "german"), orders, strict=True):
        window.find(".drop input").send_keys(str(file))
        window.shows(f"[data-side={side}]", "Orders are in.")
    window.click("#play-phase")
    window.shows("#phase", "Phase 2 of 5")
    log = (app.folder / folder / "phase-1/log.txt").read_text("utf-8")
    assert len(re.findall("takes off.*patrol within . of 0913", log)) == 2
