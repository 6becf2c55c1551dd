"""A side's replay and briefing, in a browser."""

from fogged import field, flight
from onpage import HOSTILE, counter, go_to

import airsim

SCENARIO = field(
    sites={
        "post": {"side": "soviet", "kind": "target", "hex": "1003"},
        "nest": {"side": "german", "kind": "flak", "hex": "0701", "hidden": True, "firepower": 1},
    },
    flights={
        "ju": flight("Ju-52", "west", type="landing", hex="0503"),
        "po": flight("Po-2", "east", type="recon", hex="0501", radius=2, start=5),
    },
)


def index(events, kind):
    return next(n for n, event in enumerate(events) if event["type"] == kind)


def test_an_enemy_appears_when_sighted_and_leaves_a_mark(visit, tmp_path):
    events = airsim.run(SCENARIO, seed=1, side="soviet", out=tmp_path, plots=False).events
    page = visit(tmp_path / "replay.html")
    assert not counter(page, "ju").is_visible()
    assert not page.locator("#view").count()
    for kind, status, column in ("sighted", "air", "12"), ("lost_sight", "lastSeen", "08"):
        go_to(page, index(events, kind), "ju")
        assert counter(page, "ju").get_attribute("data-status") == status
        assert counter(page, "ju").get_attribute("data-hex")[:2] == column
    go_to(page, index(events, "flak"))
    assert page.locator("#blow .flak").count() == 1
    assert not page.locator('[data-site="nest"]').count()
    go_to(page, index(events, "revealed"))
    assert page.locator('[data-site="nest"]').count() == 1
    assert page.locator("#score").text_content() == "soviet 0"


def test_the_organisers_replay_switches_between_views(visit, tmp_path):
    airsim.run(SCENARIO, seed=1, out=tmp_path, plots=False)
    page = visit(tmp_path / "replay.html", "#turn=2")
    assert "not for players" in page.locator("header").text_content()
    for side, has_nest in ("soviet", 0), ("german", 1), ("", 1):
        with page.expect_event("load"):
            page.select_option("#view", side)
        assert page.locator('[data-site="nest"]').count() == has_nest
        assert page.locator("#score span").count() == (1 if side else 2)


def test_a_briefing_fits_a_phone_and_keeps_text_as_text(visit, tmp_path):
    game = airsim.umpire("kuban", seed=1, out=tmp_path, name=HOSTILE, languages={"soviet": "ru"})
    game = airsim.umpire(tmp_path, ["kuban-1-soviet", "kuban-1-german"], plots=False)
    page = visit(f"{game.handouts['soviet']}/briefing.html", width=390)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("h1").text_content().startswith(HOSTILE)
    assert page.locator("#editor #hexes path").count()
