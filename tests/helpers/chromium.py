"""Fixtures that open pages in a real browser."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
expect.set_options(timeout=120_000)  # A busy machine must not fail a test.


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    path = os.environ.get("AIRSIM_BROWSER") or next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=path, args=QUIET)
        except Error:
            if os.environ.get("AIRSIM_REQUIRE_BROWSER"):
                raise
            pytest.skip(
                "no Chromium on PATH or in AIRSIM_BROWSER; try: playwright install chromium"
            )
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test on any console error, dialog or request."""
    context, trouble = browser.new_context(), []

    def open_page(path, fragment="", width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog))
        page.on(
            "request",
            lambda r: (
                r.url.startswith("data:")
                or (r.url.startswith("file:") and r.is_navigation_request())
                or trouble.append(r.url)
            ),
        )
        page.goto(Path(path).resolve().as_uri() + fragment)
        return page

    yield open_page
    context.close()
    assert not trouble, trouble
