"""Metrics, settings and their values are told in words."""

import re

import pytest

import airsim
from airsim.base import language
from airsim.engine.phase.metrics import METRICS
from airsim.present import labels
from airsim.present.terms import Terms


def in_both(name, tell):
    scenario, told = airsim.load(name), []
    for lang in language.LANGUAGES:
        with language.speaking(lang):
            told.append(tell(Terms.of(scenario)))
    return told


@pytest.mark.parametrize(
    ("metric", "english", "russian"),
    [
        ("side.soviet.margin", "soviet margin", "перевес (СССР)"),
        ("flight.la5.destroyed", "chance that la5 is destroyed", "шанс уничтожения (Ла-5)"),
        (
            "zone.soviet.North.covered",
            "turns of cover over North (soviet)",
            "ходов прикрытия: Север (СССР)",
        ),
        ("draw", "chance of a draw", "шанс ничьей"),
    ],
)
def test_a_metric(metric, english, russian):
    assert in_both("two-zones", lambda terms: terms.metric(metric)) == [english, russian]


def test_a_formula_stays_as_it_was_typed():
    formula = "side.soviet.score - side.german.lost"
    assert in_both("raid", lambda terms: terms.metric(formula)) == [formula, formula]


def test_every_metric_has_words():
    assert METRICS.keys() <= labels.METRICS.keys()


def test_changes_name_each_owner_once():
    values = {
        "rules.gunners_hit": "at_most",
        "flights.la5.order.hex": "South",
        "flights.la5.order.start": {"random": [1, 3]},
    }
    assert in_both("two-zones", lambda terms: terms.changes(values)) == [
        "gunners hit on their accuracy or less, la5: hex South, take off in turn 1 / 3",
        "стрелки попадают на значении меткости и ниже, Ла-5: гекс Юг, взлёт в ход 1 / 3",
    ]


def test_a_group_and_a_drawn_value():
    assert (
        in_both("june-22", lambda terms: terms.setting("flights.i16.pilots"))[1] == "И-16, лётчики"
    )
    assert "приказ 1, взлёт в ход: " in str(airsim.run("june-22", seed=1, lang="ru"))


def test_a_plot_of_chances_is_marked_in_per_cent():
    vary = {"flights.la5.order.radius": [1, 2]}
    swept = airsim.sweep(
        "two-zones", vary=vary, metric="side.soviet.win", runs=40, seed=1, out="o", plots="svg"
    )
    assert re.search(r"<!-- [0-9.]+% -->", (swept.folder / "sweep.svg").read_text("utf-8"))
