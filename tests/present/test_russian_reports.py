"""No log, report, plot or warning of a shipped example shows English to a Russian reader."""

import re
from functools import partial
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from english import english_words
from matplotlib.text import Text
from sandbox import ROOT

import airsim
from airsim.present.plots import style
from airsim.scenario.sources import shipped

pytestmark = pytest.mark.slow

FEW = {"runs": 30, "seed": 1, "jobs": 1}


@pytest.fixture(autouse=True)
def drawn(monkeypatch):
    """The texts on every plot. Nothing is painted, which would take most of the time."""
    texts = []

    def render(plot, image_format):
        texts.extend(text.get_text() for text in plot.draw().findobj(Text))
        return b""

    monkeypatch.setenv("AIRSIM_LANG", "ru")
    monkeypatch.setattr(style, "render", render)
    return texts


def page_text(path):
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    for unread in page.select("script, style, code, pre, textarea"):
        unread.decompose()
    return page.get_text("\n")


def assert_russian(results, drawn):
    texts = [*(str(result).replace("\\", "") for result in results), *drawn]
    texts += [path.read_text("utf-8-sig") for path in Path().rglob("log.txt")]
    texts += [page_text(path) for path in Path().rglob("report.html")]
    # The folders that the tests run in may have any names.
    folders = "|".join(r"[\\/]*".join(map(re.escape, one.parts[1:])) for one in (Path.cwd(), ROOT))
    texts = [re.sub(rf"(\w:)?[\\/]*({folders})", "", text) for text in texts]
    lines = sorted({line for text in texts for line in text.splitlines()})
    found = {word: line for line in lines for word in english_words(line)}
    assert not found, "\n".join(f"{word} in: {line[:200]!r}" for word, line in found.items())


@pytest.mark.parametrize("name", shipped())
def test_a_run_a_batch_and_the_check_of_each_example(name, drawn):
    results = [airsim.check(name, out="c"), airsim.run(name, seed=1, out="r")]
    results += [airsim.run(name, seed=1, side=side, out=side) for side in airsim.load(name).sides]
    results.append(airsim.batch(name, **FEW, out="b"))
    assert_russian(results, drawn)


GUNNERS = {"rules.gunners_hit": ["exactly", "at_most"]}
LATER = {"flights.stuka.order.start": 3}
SEARCH = {"seed": 1, "jobs": 1}
STUDIES = {
    "compare": partial(
        airsim.compare, "raid", variants={"позже": LATER, "d10": {"rules.combat": "d10"}}, **FEW
    ),
    "compare files": partial(airsim.compare, "patrol", "intercept", **FEW),
    "sweep": partial(airsim.sweep, "raid", vary={"flights.stuka.order.start": [1, 2]}, **FEW),
    "sweep of three": partial(
        airsim.sweep,
        "raid",
        vary=GUNNERS | {"flights.cap.pilots": ["ace", "novice"], "weather": ["fog", "rain"]},
        metric="flight.sb2.destroyed",
        **FEW,
    ),
    "sweep of files": partial(airsim.sweep, "patrol", "intercept", vary=GUNNERS, **FEW),
    "sweep of a fight": partial(airsim.sweep, "last-man", vary=GUNNERS),
    "interactions": partial(airsim.interactions, "crossing", **FEW),
    "interactions of files": partial(airsim.interactions, ["escort", "crossing"], **FEW),
    "sensitivity": partial(airsim.sensitivity, "escort", **FEW),
    "search": partial(airsim.plan, "best-patrol", budget=7400, **SEARCH),
    "game": partial(airsim.plan, "drop-zone", budget=1000, **SEARCH),
    "orders": partial(airsim.plan, "crossing", side="soviet", budget=300, **SEARCH),
    "replies": partial(
        airsim.plan, "two-zones", side="soviet", against="reply", budget=600, **SEARCH
    ),
    "review": partial(
        airsim.review, "raid", side="soviet", runs=10, metric="site.depot.damage", **SEARCH
    ),
    "odds": partial(airsim.odds, "last-man", advise="lagg"),
    "matchups": airsim.matchups,
    "campaign": partial(airsim.campaign, "three-days", seed=1),
    "campaigns": partial(airsim.campaign, "three-days", **FEW),
    "umpire": partial(airsim.umpire, "kuban", ["kuban-1-soviet", "kuban-1-german"], seed=1),
}


@pytest.mark.parametrize("study", STUDIES)
def test_each_kind_of_study(study, drawn):
    assert_russian([STUDIES[study](out="о")], drawn)


def test_the_table_of_cards(drawn):
    assert_russian([airsim.aircraft()], drawn)
