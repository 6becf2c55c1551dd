"""Every interval and verdict, tried many times on cases whose truth is known.

`pytest -s` prints how often each erred.
"""

import json
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sandbox import blue, order, red, site, world, write
from scipy.stats import binom
from synthetic import EVEN, LOPSIDED, RARE, Drawn, Law, assert_seldom, chance, from_table, misses

import airsim
from airsim.engine.phase.phase import begin_phase
from airsim.features.batch import comparison_report, factorial, sweep_report
from airsim.features.batch.sweep_report import extreme_cells
from airsim.features.interactions import measuring
from airsim.features.plan import equilibrium
from airsim.features.plan.candidates import Goal
from airsim.features.plan.choices import halving, report
from airsim.features.plan.writing import findings
from airsim.features.plan.writing.request import planner_for, request_for
from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.plans import AS_WRITTEN, Plan
from airsim.features.review.breakdown import ChoiceWeigher
from airsim.features.review.moments import Cuts
from airsim.features.review.positions import Positions
from airsim.features.review.transcript import Opening, RecordedChoice, RecordedRoll, Transcript
from airsim.features.sensitivity import measuring as sensitivity
from airsim.features.sensitivity.report import sentences
from airsim.present.terms import Terms
from airsim.runner import running
from airsim.runner.intervals import rate_of
from airsim.runner.spec import BatchSpec, Variant
from airsim.runner.summary import Gap, Summary, estimate_of
from airsim.webapp import tasks

pytestmark = pytest.mark.slow

MARGIN, WIN = "side.red.margin", "side.red.win"
GOAL = Goal("red", MARGIN, 1)
NO_STORE = SimpleNamespace(get=lambda task: None, put=lambda task, chunk: None)


@pytest.fixture
def lots():
    return np.random.default_rng(1)


@pytest.fixture(scope="module")
def game():
    """It gives the studies their metrics and flights, and is never played."""
    flights = {id: red("Bomber", order("strike", site="hut")) for id in "abc"}
    flights |= {id: red("Fighter", order("patrol", 5)) for id in "de"}
    flights["f"] = blue("Fighter", order("patrol", 5))
    return Variant("game", airsim.load(world(flights, sites={"hut": site("blue", "target", 2)})))


@pytest.mark.parametrize("runs", [2, 10, 100, 1000])
def test_the_interval_of_a_chance_holds_whatever_the_chance(runs):
    """This needs no trials, since every count of hits can be weighed exactly."""
    hits, chances = np.arange(runs + 1), np.geomspace(1e-5, 0.5, 400)[:, np.newaxis]
    lows, highs = np.array([(e.low, e.high) for e in (rate_of(n, runs) for n in hits.tolist())]).T
    for truth in (chances, 1 - chances):
        held = (binom.pmf(hits, runs, truth) * ((lows <= truth) & (truth <= highs))).sum(axis=1)
        print(f"{1 - held.min():.1%}")
        assert held.min() >= 0.95


@pytest.mark.parametrize(
    ("law", "runs"),
    [(EVEN, 5), (EVEN, 30), (EVEN, 500), (LOPSIDED, 30), (LOPSIDED, 100), (RARE, 100), (RARE, 300)],
)
def test_the_interval_of_a_mean(game, lots, law, runs):
    found = [estimate_of(game.columns[MARGIN], rows) for rows in law.draw(lots, (2000, runs))]
    # Where all the runs agree, the reports give no interval.
    assert_seldom(one.varied and misses(one, law.mean) for one in found)


def test_an_interval_is_not_much_wider_than_it_need_be(game, lots):
    rows = EVEN.draw(lots, 1000)
    assert estimate_of(game.columns[MARGIN], rows).half_width < 1.1 * 1.96 * rows.std() / 1000**0.5


@pytest.mark.parametrize(
    ("both", "gained", "lost", "runs"),
    [
        (0.4, 0.1, 0.1, 100),
        (0.5, 0.1, 0, 30),
        (0, 0.004, 0, 50),
        (0.5, 0.03, 0, 100),
        (0, 0.7, 0.2, 5),
    ],
)
def test_the_interval_of_a_difference_of_chances(game, lots, both, gained, lost, runs):
    kinds = Law((3, 2, 1, 0), (both, gained, lost, 1 - both - gained - lost))
    gaps = (
        Gap(game.columns[WIN]).add(rows // 2, rows % 2) for rows in kinds.draw(lots, (1500, runs))
    )
    assert_seldom(misses(gap.estimate(), gained - lost) for gap in gaps)


@pytest.mark.parametrize(
    ("metric", "law", "half_width"),
    [
        (WIN, chance(0.1), 0.1),
        (WIN, chance(0.5), 0.15),
        (MARGIN, LOPSIDED, 0.6),
        (MARGIN, RARE, 0.3),
    ],
)
def test_a_batch_that_stops_when_it_is_precise(game, lots, metric, law, half_width):
    """It looks after every ten runs, as it does in the largest scenarios."""
    spec = BatchSpec("batch", [game], 1, 10_000, 10, {metric: half_width})

    def trial():
        summary = Summary(game.columns.values())
        played = running.PlayedBatch(spec, NO_STORE, [summary])
        while not summary.histograms[metric] or not played.is_precise(0):
            summary.histograms[metric].update(law.draw(lots, spec.chunk).tolist())
        return misses(summary.estimate(metric), law.mean)

    assert_seldom(trial() for _ in range(600))


def test_a_comparison_of_equal_variants(game, lots):
    spec = BatchSpec(
        "compare", [replace(game, name=name) for name in "vwxyz"], 1, 60, 60, metric=MARGIN
    )
    workers = Drawn(game, lambda task: chance(0.5).draw(lots, (60, len(game.measured))))

    def trial():
        blocks = comparison_report.compare_report(running.play(spec, NO_STORE, workers)).blocks
        rows = [row for block in blocks for row in getattr(block, "rows", ()) if row[0] != MARGIN]
        return {
            "headlines": any(one.text.endswith(("higher.", "lower.")) for one in blocks[:4]),
            "tables": any(row[1] in ("higher", "lower") for row in rows),
        }

    assert_seldom(trial() for _ in range(60))


def swept(game, metric, table):
    cells, runs = table.shape
    spec = SimpleNamespace(variants=[game] * cells, seed=1, runs=runs, chunk=runs)
    found = [{metric: estimate_of(game.columns[metric], rows)} for rows in table]
    summaries = [SimpleNamespace(estimates=one) for one in found]
    return extreme_cells(
        running.PlayedBatch(spec, from_table(game, table), summaries), metric, range(cells)
    )


@pytest.mark.parametrize(
    ("metric", "law", "cells", "runs"),
    [
        (MARGIN, EVEN, 5, 100),
        (MARGIN, EVEN, 20, 100),
        (MARGIN, EVEN, 5, 20),
        (MARGIN, LOPSIDED, 5, 40),
        (MARGIN, RARE, 5, 100),
        (WIN, chance(0.3), 5, 200),
    ],
)
def test_a_sweep_of_equal_cells_calls_them_tied(game, lots, metric, law, cells, runs):
    ends = (swept(game, metric, law.draw(lots, (cells, runs))) for _ in range(5000 // cells))
    assert_seldom(len(highest) + len(lowest) < 2 * cells for highest, lowest in ends)


def test_a_sweep_finds_a_cell_that_is_truly_ahead(game, lots):
    tables = EVEN.draw(lots, (100, 5, 200)) + np.array([[0], [0], [0.6], [0], [0]])
    assert_seldom(swept(game, MARGIN, table)[0] != [2] for table in tables)


def quoted(sentence):
    """The interval that a sentence gives."""
    low, high = re.search(r"(-?[.0-9]+) to \+?(-?[.0-9]+)", sentence).groups()
    return SimpleNamespace(low=float(low), high=float(high))


def test_the_figure_that_a_sweep_quotes_for_its_highest_cell(game, lots):
    """The cell is named whatever its rivals gave, so that its luck is all in its figure."""

    def trial():
        found = [estimate_of(game.columns[MARGIN], rows) for rows in EVEN.draw(lots, (12, 100))]
        ends = [[pick(range(12), key=lambda n: found[n].mean)] for pick in (max, min)]
        grid = sweep_report.Grid(
            "", MARGIN, False, [{"n": n} for n in range(12)], found, lambda _: ends, 100, Terms()
        )
        return misses(quoted(sweep_report.sweep_report(grid).blocks[0].text), 0)

    assert_seldom(trial() for _ in range(200))


def test_a_sampled_sweep_of_equal_fights_calls_them_tied(lots):
    trials = (
        [rate_of(n, 2000) for n in hits.tolist()] for hits in lots.binomial(2000, 0.3, (300, 20))
    )
    assert_seldom(
        len(sweep_report.extremes_by_interval(found, range(20))[0]) < 20 for found in trials
    )


def solved(game, table, goal=GOAL):
    rows, columns, runs = table.shape
    plans = {"red": [f"r{n}" for n in range(rows)], "blue": [f"b{n}" for n in range(columns)]}
    workers = from_table(game, table.reshape(-1, runs))
    return equilibrium.solve([game] * (rows * columns), plans, goal, runs, 1, workers)


@pytest.mark.parametrize(
    ("metric", "law", "shape", "sign"),
    [
        (MARGIN, EVEN, (12, 1, 100), 1),
        (MARGIN, LOPSIDED, (12, 1, 100), 1),
        (MARGIN, EVEN, (2, 6, 30), -1),
        (WIN, chance(0.2), (4, 3, 100), 1),
    ],
)
def test_a_game_of_equal_plans(game, lots, metric, law, shape, sign):
    def trial():
        found = solved(game, law.draw(lots, shape), Goal("red", metric, sign))
        return {
            "at worst": misses(found.first.worst_case, law.mean),
            "the enemy's worst": misses(found.second.worst_case, law.mean),
            "value": misses(found.value, law.mean),
            "safest": len(found.first.as_safe) < shape[0] - 1,
            "dominated": any(sure for _, sure in found.first.dominated.values()),
        }

    assert_seldom(trial() for _ in range(200))


def test_a_game_whose_plans_differ(game, lots):
    """The first two plans are played 2 to 3, for a value of 1, and the third is always worse."""
    means = np.array([[4, -2], [-1, 3], [-3, -3]])

    def trial():
        found = solved(game, EVEN.draw(lots, (3, 2, 100)) + means[..., np.newaxis])
        first = found.first
        return {
            "value": misses(found.value, 1),
            "these mixes": misses(found.value, first.mix @ means @ found.second.mix),
            "vague": found.value.half_width > 0.6,
            "at worst": misses(first.worst_case, -1),
            "safest": (first.safest, first.as_safe) != (1, []),
            "dominated": not first.dominated[2][1],
        }

    assert_seldom(trial() for _ in range(100))


@pytest.mark.parametrize("lead", [0, 0.3])
def test_a_search_among_plans(game, lots, lead):
    """The last of 24 candidates is ahead of the rest by `lead`."""
    plans = [replace(game, name=f"plan {n}") for n in range(24)]
    truth = {plan.name: lead * (plan is plans[-1]) for plan in plans}
    for plan in plans:
        vars(plan).update(document=game.document, measured=game.measured)
    workers = Drawn(
        game, lambda task: EVEN.draw(lots, task.stop - task.start) + lead * (task.variant == 23)
    )

    def trial():
        found = halving.search(game, plans, GOAL, 4000, 1, workers)
        best, leader = found.finalists[0], found.candidates[0]
        said = next(report._search_answers(found, Terms()))
        return {
            "value": misses(best.estimate, truth[best.variant.name]),
            "gain": misses(best.gain, truth[best.variant.name]),
            "leader": misses(leader.estimate, truth[leader.variant.name]),
            "beaten": any(
                truth[one.variant.name] <= truth[best.variant.name] for one in found.ahead
            ),
            "the best": said.startswith("The best plan is") and not truth[best.variant.name],
        }

    assert_seldom(trial() for _ in range(200))


def test_a_search_calls_no_plan_the_best_while_a_dropped_one_may_be_better(game, lots):
    """The last candidate is the best, by a rare prize that its few early runs seldom show."""
    laws = [Law((1,), (1,)), *[Law((0,), (1,))] * 14, Law((-1, 30), (0.9, 0.1))]
    plans = [replace(game, name=f"plan {n}") for n in range(16)]
    for plan in plans:
        vars(plan).update(document=game.document, measured=game.measured)
    workers = Drawn(game, lambda task: laws[task.variant].draw(lots, task.stop - task.start))
    found = (halving.search(game, plans, GOAL, 500, 1, workers) for _ in range(100))
    said = (next(report._search_answers(one, Terms())) for one in found)
    assert_seldom(text.startswith("The best plan is plan 0") for text in said)


@pytest.fixture
def measured(game, lots, monkeypatch):
    """The findings of a search that ended on a mix of two plans, given each plan's true worth."""
    monkeypatch.setattr(findings, "plans_in_mix", lambda *_: [])
    request = request_for(game.scenario, "red", 1, "reply", budget=1)
    written = Plan.written(game.scenario, "red")
    mix = {written.changed({"e": []}): 0.7, written.changed({"d": []}): 0.3}
    planner = SimpleNamespace(
        mix=mix, enemy_mix=AS_WRITTEN, written=written, answer_to_written=AS_WRITTEN,
        players=planner_for(request, Evaluator(game.scenario, 1, None)).players,
        last_replies=[written, Plan.written(game.scenario, "blue")],
    )  # fmt: skip

    def measure(worth):
        def draw(task):
            return EVEN.draw(lots, task.stop - task.start) + worth(task.changes[0].orders())

        return findings.measure(
            request, planner, Evaluator(game.scenario, 1, Drawn(game, draw)), 540
        )

    return measure


def test_the_figures_of_orders_that_the_computer_wrote(measured):
    """Each of the three strikes is worth 1, and no patrol is worth anything."""

    def trial():
        found = measured(lambda orders: sum(len(orders.get(id, "+")) for id in "abc"))
        return {
            "value": misses(found.whole.estimate, 3),
            "gain": misses(found.whole.gain, 0),
            "worth": misses(found.worths[0].estimate, 1),
            "reply": misses(found.reply_gains["blue"], 0),
            "matters most": found.key_order,
        }

    assert_seldom(trial() for _ in range(200))


def test_an_order_that_truly_matters_most_is_named(measured):
    assert measured(lambda orders: 2 * len(orders.get("b", "+"))).key_order.flight == "b"


def grounded(game, lots, law, worths, runs):
    """Each flight adds its worth, whoever else flies."""
    subject = measuring.subject_of(game, None, MARGIN)
    means = [-sum(worths.get(id, 0) for id in ids) for ids in measuring.groundings(subject.ids)]
    table = law.draw(lots, (len(means), runs)) + np.array(means)[:, np.newaxis]
    (found,), by_type = measuring.measure([subject], runs, 1, from_table(game, table))
    return found, by_type


@pytest.mark.parametrize(("law", "runs"), [(EVEN, 20), (LOPSIDED, 60), (RARE, 100)])
def test_flights_that_are_worth_nothing(game, lots, law, runs):
    def trial():
        found, by_type = grounded(game, lots, law, {}, runs)
        return {
            "effect": found.effects["a"].varied and misses(found.effects["a"], 0),
            "interaction": misses(found.pairs["a", "b"], 0),
            "sure": found.strongest() or found.findings(),
            "by type": any(one.sure for one in by_type),
        }

    assert_seldom(trial() for _ in range(150))


@pytest.mark.parametrize("worth", [0.4, 3])
def test_flights_of_equal_worth_are_tied(game, lots, worth):
    found = (grounded(game, lots, EVEN, dict.fromkeys("abcdef", worth), 100)[0] for _ in range(200))
    assert_seldom(0 < len(one.strongest()) < 6 for one in found)


def test_steps_that_change_nothing(game, lots):
    moved = {(("rules", str(n)), 1): game for n in range(30)}
    workers = Drawn(game, lambda task: LOPSIDED.draw(lots, task.stop - task.start))
    found = (sensitivity.measure([game], moved, MARGIN, 60, 0, 1, workers) for _ in range(150))
    assert_seldom(any(map(one.is_sure, one.effects.values())) for one in found)


def test_the_figure_that_is_quoted_for_the_largest_of_equal_steps(game, lots):
    column, places = game.columns[MARGIN], [("rules", str(n), "contact_range") for n in range(20)]

    def trial():
        effects = {(place, 1): estimate_of(column, EVEN.draw(lots, 100) + 1) for place in places}
        found = sensitivity.Sensitivity(column, 100, None, dict.fromkeys(places, 1), effects, [])
        return misses(quoted(sentences(game.scenario, found)[0]), 1)

    assert_seldom(trial() for _ in range(150))


@pytest.mark.parametrize(("gain", "share"), [(0, 0), (0.05, 1)])
def test_the_worlds_in_which_a_variant_is_better(game, lots, gain, share):
    def trial():
        worlds = [
            estimate_of(game.columns[MARGIN], rows + gain) for rows in EVEN.draw(lots, (20, 60))
        ]
        found = sensitivity.Robustness("", worlds[0], worlds, 1)
        wrongly = found.surely(-1) + found.surely(1) * (not gain)
        return {"share": misses(found.better, share), "surely": wrongly}

    assert_seldom(trial() for _ in range(200))


def positions_of(game, lots, entries):
    """Every position is worth 0, so that no roll and no choice matters."""
    phase = begin_phase(game.scenario, 1)
    phase.finish()
    record = Transcript(Opening(game.scenario), entries, [], phase.sky)
    workers = Drawn(game, lambda task: EVEN.draw(lots, task.stop - task.start))

    def positions():
        fresh = Positions(game.scenario, record, [MARGIN, WIN], 1, workers)
        fresh.result, fresh.chance = np.zeros(2), lambda position: None
        return fresh

    return record, positions


def test_a_review_of_choices_that_do_not_matter(game, lots):
    options = {str(n): n for n in range(6)}
    entries = [RecordedChoice(0, 1, "a", "target", options, "0", "1")] * 3 + [RecordedRoll(0, 1)]
    record, positions = positions_of(game, lots, entries)
    scales = ChoiceWeigher(game.scenario, record, [{"stage": 1}], "red")

    def trial():
        weighed = scales.weigh(positions(), 200, 1)
        return {
            "missed": any(one.missed for one in weighed),
            "sure": any(one.sure for one in weighed),
            "against the best": misses(weighed[0].against_best, 0),
            "an option": misses(weighed[0].options["3"], 0),
        }

    assert_seldom(trial() for _ in range(300))


def test_a_review_of_rolls_that_do_not_matter(game, lots):
    record, positions = positions_of(game, lots, [RecordedRoll(2 * n, 1) for n in range(60)])
    events = [{"turn": n // 20} for n in range(120)]

    def trial():
        moments = Cuts(record, events).moments(positions(), 100)
        largest = max(moments, key=lambda one: abs(one.swing.mean))
        return {"sure": any(one.sure for one in moments), "largest": misses(largest.swing, 0)}

    assert_seldom(trial() for _ in range(60))


def test_sampled_odds_hold_the_exact_ones():
    fight = ["I-16", "vs", "Bf-109F2"]
    exact = airsim.odds(fight)

    def trial(seed):
        found = airsim.odds(fight, method="sampled", runs=60, seed=seed).intervals
        claims = {
            "holds": (found["holds"]["a"], exact.holds["a"]),
            "wiped out": (found["wiped_out"], exact.wiped_out),
            "lost": (found["flights"]["a1"]["lost"], exact.flights["a1"]["lost"]),
            "stages": (found["stages"], exact.stages),
        }
        return {
            name: misses(SimpleNamespace(**one), truth) for name, (one, truth) in claims.items()
        }

    assert_seldom(map(trial, range(200)))


def test_a_campaign_of_two_raids():
    """Each raid rolls four dice that hit half the time, at a hut that is too strong to fall."""
    flights = {"r": red("Bomber", order("strike", site="hut"))}
    raid = world(flights, turns=1, sites={"hut": site("blue", "target", 2, strength=20)})
    campaign = {"phases": [write("raid.json", json.dumps(raid))] * 2}
    found = (airsim.campaign(campaign, runs=15, seed=seed).metrics for seed in range(150))
    assert_seldom(misses(SimpleNamespace(**one["phase.2.site.hut.damage"]), 4) for one in found)


def test_a_plan_that_equals_the_pinned_one_in_any_of_the_apps_looks(game, lots):
    def trial():
        plan, pinned = EVEN.draw(lots, (2, 1500))
        figures = {
            MARGIN: (plan, pinned),
            WIN: (1.0 * (plan > 0), 1.0 * (pinned > 0)),
            "side.blue.win": (1.0 * (plan < 0), 1.0 * (pinned < 0)),
        }
        return any(
            tasks.surely_moved(
                {
                    name: Gap(game.columns[name]).add(own[:runs], other[:runs]).estimate()
                    for name, (own, other) in figures.items()
                }
            )
            for runs in (15, 45, 150, 450, 1500)
        )

    assert_seldom(trial() for _ in range(400))


@pytest.mark.parametrize(("law", "runs"), [(EVEN, 30), (LOPSIDED, 100)])
def test_a_factorial_with_no_terms_seldom_finds_one(game, lots, law, runs):
    """Every combination has the same true mean."""
    spec = BatchSpec("factorial", factorial.cells_of(game, "abcde"), 1, runs, runs, metric=MARGIN)

    def trial():
        table = law.draw(lots, (len(spec.variants), runs))
        played = running.PlayedBatch(spec, NO_STORE, [], headline=[[row] for row in table])
        terms = factorial.terms_of(played).terms
        return {
            "a false term": any(one.is_sure for one in terms),
            "an interval misses": any(misses(one.estimate, 0) for one in terms),
        }

    assert_seldom(trial() for _ in range(200))
