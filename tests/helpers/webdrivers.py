"""Firefox and WebKit, which Selenium drives. Chromium's fixtures are in chromium.py."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from airsim.rules.board import Board

BOARD = Board(30, 30, "flat-even", frozenset())
# The page may be redrawn between finding an element and using it.
NOT_READY = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        give_up = pytest.fail if os.environ.get("AIRSIM_REQUIRE_BROWSER") else pytest.skip
        give_up(f"no {names[0]} on PATH")
    return found


@contextmanager
def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(home))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit(home):
    """WebKitGTK cannot do without a display, so it gets one of its own."""
    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(
        [*command, "-screen", "0", "1440x1000x24"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as display:
        try:
            settings = dict.fromkeys(("HOME", "XDG_CONFIG_HOME"), str(home))  # It downloads there.
            settings |= {"DISPLAY": f":{int(display.stdout.readline())}", "GDK_BACKEND": "x11"}
            service = webdriver.WebKitGTKService(path, env=os.environ | settings)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display.terminate()


class Window:
    """Each step waits until the page is ready for it."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def until(self, condition):
        return WebDriverWait(self.driver, 90, 0.05, NOT_READY).until(lambda _: condition())

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(address.resolve().as_uri() if isinstance(address, Path) else address)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def text(self, selector):
        return " ".join(one.get_property("textContent") for one in self.all(selector))

    def shows(self, selector, text):
        self.until(lambda: text in self.text(selector))

    def click(self, selector, by=By.CSS_SELECTOR):
        def clicked():
            element = self.driver.find_element(by, selector)
            return element.is_enabled() and element.click() is None

        self.until(clicked)

    def press(self, words):
        self.click(f'//*[self::button or self::a][normalize-space() = "{words}"]', By.XPATH)

    def type(self, label, *keys):
        field = self.find(f'input[aria-label="{label}"]')
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()", field)
        field.send_keys(*keys)

    def click_hex(self, hex):
        self.pointing(ActionChains(self.driver), hex).click().perform()

    def drag(self, handle, hex):
        holding = self.pointing(ActionChains(self.driver), handle).click_and_hold()
        self.pointing(holding, hex).release().perform()

    def pointing(self, actions, at):
        """At a hex's four digits, or at a selector. The pointer is placed from the map's middle."""
        stage = self.find("#stage")
        where = BOARD.centre(BOARD.at(int(at[:2]), int(at[2:]))) if at.isdigit() else at
        script = """
            const [stage, where] = arguments;
            stage.scrollIntoView({ block: "center" });
            const middle = (element) => {
                const { x, y, width, height } = element.getBoundingClientRect();
                return { x: x + width / 2, y: y + height / 2 };
            };
            const point = typeof where === "string" ? middle(document.querySelector(where))
                : new DOMPoint(100 * where[0], 100 * where[1])
                    .matrixTransform(document.getElementById("world").getScreenCTM());
            return [point.x - middle(stage).x, point.y - middle(stage).y].map(Math.round);"""
        offset = self.driver.execute_script(script, stage, where)
        return actions.move_to_element_with_offset(stage, *offset)

    @contextmanager
    def in_dialog(self):
        self.driver.switch_to.frame(self.find("dialog iframe"))
        try:
            yield
        finally:
            self.driver.switch_to.default_content()

    def downloaded(self, name):
        """The file is moved out of the way of the next one of that name."""
        path = self.downloads / name
        self.until(lambda: path.exists() and path.stat().st_size)
        return Path(shutil.move(path, Path.cwd() / name))


@pytest.fixture(scope="module", params=[firefox, webkit])
def window(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("browser")
    with request.param(home) as driver:
        driver.set_window_size(1400, 950)
        yield Window(driver, home)
