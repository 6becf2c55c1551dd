"""Formulas, studies over several scenarios or a fight, and sensitivity."""

import json

import pytest
from sandbox import errors_of

import airsim
from airsim.cli import execute

TRADE = "side.german.lost - 2 * side.soviet.lost"
D10 = {"d10": {"rules.combat": "d10"}}


@pytest.mark.parametrize(
    ("formula", "by_hand"),
    [
        (TRADE, lambda r: r["side.german.lost"] - 2 * r["side.soviet.lost"]),
        ("stages / max(fights, 1)", lambda r: r["stages"] / max(r["fights"], 1)),
        ("abs(−side.soviet.margin)", lambda r: abs(r["side.soviet.margin"])),
        ("1 < stages <= 3 or draw", lambda r: int(1 < r["stages"] <= 3 or r["draw"])),
    ],
)
def test_a_formula_is_worked_out_run_by_run(formula, by_hand):
    found = airsim.compare("hex-331", variants=D10, metric=formula, runs=50, seed=1)
    rows = found.to_arrow().to_pylist()
    assert [row[formula] for row in rows] == pytest.approx([by_hand(row) for row in rows])
    gap = sum(map(by_hand, rows[50:])) - sum(map(by_hand, rows[:50]))
    assert found.differences["d10"][formula]["mean"] == pytest.approx(gap / 50)


def test_an_id_with_a_hyphen_is_no_subtraction():
    formula = "flight.cap-1.lost-flight.cap-2.lost"
    copies = {"flights.cap.count": 2}
    found = airsim.compare("raid", variants=D10, overrides=copies, metric=formula, runs=20, seed=1)
    rows = found.to_pandas()
    assert (rows[formula] == rows["flight.cap-1.lost"] - rows["flight.cap-2.lost"]).all()


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("__import__('os').getcwd()", "no metric"),
        ("stages.real", "no metric"),
        ("stages ** 9 ** 9", "no formula"),
        ("[stages]", "no formula"),
        ("stages +", "no formula"),
        ("(" * 400 + "stages" + ")" * 400, "no formula"),
        ("stages" + " + 1" * 500, "limit"),
        ("stagse + 1", "did you mean 'stages'"),
        ("stages / draw", "divides by 0 in run"),
    ],
    ids=range(9),
)
def test_anything_else_is_refused(formula, cause):
    (error,) = errors_of(airsim.compare, "hex-331", variants=D10, metric=formula, runs=20, seed=1)
    assert cause in str(error)


def test_every_study_takes_a_formula():
    twice, plain = "2 * side.soviet.margin", "side.soviet.margin"
    study = {
        "scenario": "crossing",
        "choices": {"soviet": {"vary": {"flights.cap.order.radius": "1..3"}}},
    }
    figures = [
        lambda m: airsim.interactions("hex-331", metric=m, runs=20, seed=1).baseline["mean"],
        lambda m: airsim.sensitivity("hex-331", metric=m, runs=5, seed=1).baseline["mean"],
        lambda m: airsim.review("hex-331", side="soviet", metric=m, runs=20, seed=1).expected,
        lambda m: airsim.plan("crossing", side="soviet", metric=m, budget=300, seed=1).best["mean"],
        lambda m: airsim.plan(study, metric=m, budget=200, seed=1).best["mean"],
    ]
    for figure in figures:
        assert figure(twice) == pytest.approx(2 * figure(plain))


def test_a_sweep_over_scenarios_holds_each_ones_own_sweep():
    options = {"vary": {"rules.stages_per_turn": "1..2"}, "runs": 30, "seed": 1}
    both = airsim.sweep(["hex-331", "raid"], **options).cells
    alone = [cell for name in ("hex-331", "raid") for cell in airsim.sweep(name, **options).cells]
    assert [cell["metrics"] for cell in both] == [cell["metrics"] for cell in alone]
    assert [cell["values"]["scenario"] for cell in both] == ["hex-331"] * 2 + ["raid"] * 2


def test_a_sweep_of_a_fight_gives_its_exact_odds(tmp_path, capsys):
    words = "sweep LaGG-3 vs Bf-109F2 --vary flights.a1.pilots=novice,ace --json --no-plots"
    assert execute([*words.split(), "--out", str(tmp_path)]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["method"] == "exact"
    for cell in found["cells"]:
        odds = airsim.odds("LaGG-3 vs Bf-109F2", overrides=cell["values"]).flights["a1"]
        estimate = cell["metrics"]["flight.a1.destroyed"]
        assert [estimate["low"], estimate["high"]] == pytest.approx([odds["destroyed"]] * 2)


def test_the_worth_of_a_type_of_order_is_the_mean_of_its_cases():
    options = {"runs": 30, "seed": 1, "metric": "side.soviet.margin"}
    found = airsim.interactions(["raid", "crossing"], **options)
    assert found.results[0]["effects"] == airsim.interactions("raid", **options).effects
    by_type = {(one["order"], one["other"], one["relation"]): one for one in found.by_type}
    strikes = [found.results[0]["effects"][id]["worth"]["mean"] for id in ("sb2", "stuka")]
    assert by_type["strike", None, None]["mean"] == pytest.approx(sum(strikes) / 2)
    (pair,) = [one for one in found.results[0]["pairs"] if one["flights"] == ["sb2", "shield"]]
    assert by_type["escort", "strike", "named"]["mean"] == pytest.approx(pair["mean"])


def test_many_variants_have_one_plot_that_ranks_them(tmp_path):
    variants = {f"{n} stages": {"rules.stages_per_turn": n} for n in (1, 2)}
    airsim.compare("hex-331", variants=variants, runs=20, seed=1, out=tmp_path, plots="svg")
    assert (tmp_path / "differences-ranked.svg").exists()


def test_an_effect_is_the_comparison_with_that_value_moved():
    effects = airsim.sensitivity("raid", runs=12, seed=1, metric="side.soviet.margin").effects
    for path in ("aircraft.SB-2.cruise", "sites.guns.firepower"):
        moved = {
            "down": {path: effects[path]["value"] - 1},
            "up": {path: effects[path]["value"] + 1},
        }
        compared = airsim.compare("raid", variants=moved, runs=12, seed=1).differences
        for way in moved:
            assert compared[way]["side.soviet.margin"].items() <= effects[path][way].items()
    assert not [path for path in effects if "d10" in path or "speed" in path]


def test_d10_values_are_moved_under_d10_rules():
    changes = D10["d10"] | {"rules.contact_range": 1}
    effects = airsim.sensitivity("hex-331", runs=2, overrides=changes).effects
    assert effects["rules.contact_range"]["down"] is None
    assert effects["aircraft.Bf-109F2.d10.attack"]["up"]
    assert "aircraft.Bf-109F2.fortitude" not in effects


def test_a_variant_is_tried_in_random_worlds():
    variants = {"guarded": {"flights.guard.order.hex": "L2"}, "same": {"name": "Same"}}
    away = {"flights.guard.order.hex": "L12"}
    found = airsim.sensitivity(
        "two-depots", variants=variants, overrides=away, worlds=6, runs=40, seed=1
    )
    assert found.metric == "side.soviet.margin"
    assert len({world["mean"] for world in found.variants["guarded"]["worlds"]}) > 2
    ahead = sum(world["mean"] > 0 for world in found.variants["guarded"]["worlds"])
    assert found.variants["guarded"]["better"]["mean"] == pytest.approx(ahead / 6)
    assert ahead > 2
    assert found.variants["same"]["better"]["mean"] == 0
