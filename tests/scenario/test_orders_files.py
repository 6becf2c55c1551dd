"""Orders files, laid over a theatre."""

import openpyxl
import pytest

import airsim

THEATRE = {
    "name": "Theatre",
    "map": {"columns": 20, "rows": 9},
    "airfields": {
        "east": {"side": "soviet", "hex": "1905"},
        "west": {"side": "german", "hex": "0205"},
        "strip": {"side": "german", "hex": "0501", "hidden": True},
    },
    "sites": {"depot": {"side": "german", "kind": "target", "hex": "0705", "points": 3}},
    "flights": {
        "yak": {"aircraft": "LaGG-3", "airfield": "east", "count": 2},
        "il2": {"aircraft": "Il-2", "airfield": "east"},
        "wreck": {"aircraft": "I-16", "airfield": "east", "grounded": True},
        "bf": {
            "aircraft": "Bf-109",
            "airfield": "west",
            "order": {"type": "patrol", "hex": "0705"},
        },
    },
}
YAML = """side: soviet
orders:
  yak: {type: escort, flight: il2, doctrine: {withdraw_at: 1}}
  il2: [{type: strike, site: depot}, {type: recon, hex: H7}]
  wreck:
"""
ROWS = [
    ["id", "order", "flight", "site", "hex", "withdraw_at"],
    ["yak", "escort", "il2", "", "", 1],
    ["il2", "strike", "", "depot", "", ""],
    ["il2", "recon", "", "", "H7", ""],
    ["wreck", "", "", "", "", ""],
]


def written(tmp_path, text, name="orders.yaml"):
    (tmp_path / name).write_text(text, "utf-8")
    return tmp_path / name


def metrics_of(batch):
    return [variant["metrics"] for variant in batch.cells]


def refusal(path):
    with pytest.raises(airsim.InputError) as raised:
        airsim.load(THEATRE, orders=path)
    (error,) = raised.value.errors
    return error


def test_yaml_csv_and_a_workbook_give_the_game_of_the_merged_scenario(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Day 1"], *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "orders.xlsx")
    sheet = "".join(";".join(map(str, row)) + "\n" for row in ROWS)
    merged = {
        "flights.yak.order": {"type": "escort", "flight": "il2", "doctrine": {"withdraw_at": 1}},
        "flights.il2.orders": [{"type": "strike", "site": "depot"}, {"type": "recon", "hex": "H7"}],
    }
    expected = airsim.run(THEATRE, seed=4, overrides=merged)
    assert expected.metrics["flight.yak-2.sorties"]
    for path in (
        written(tmp_path, YAML),
        written(tmp_path, sheet, "o.csv"),
        tmp_path / "orders.xlsx",
    ):
        result = airsim.run(THEATRE, seed=4, orders=[path])
        assert (result.events, result.warnings) == (expected.events, [])


def test_a_change_reaches_the_orders_from_a_file_in_a_run_and_in_a_sweep(tmp_path):
    path = written(tmp_path, YAML)
    late = airsim.run(THEATRE, seed=1, orders=path, overrides={"flights.il2.order.start": 3})
    assert next(e["turn"] for e in late.events if e.get("airfield") == "east") == 3
    out = tmp_path / "sweep"
    sweep = airsim.sweep(
        THEATRE,
        orders=path,
        vary={"flights.yak.order.start": [1, 99]},
        runs=5,
        seed=1,
        out=out,
        plots=False,
    )
    assert [one["flight.yak-1.sorties"]["mean"] for one in metrics_of(sweep)] == [1, 0]
    assert airsim.resume(out, plots=False).to_dict() == sweep.to_dict()


@pytest.mark.parametrize(
    ("line", "real", "invented"),
    [
        ("il2: {{type: strike, site: {}}}", "strip", "strop"),
        ("il2: {{type: recon, hex: {}}}", "strip", "strop"),
        ("il2: {{type: intercept, flight: {}}}", "bf", "bg"),
        ("il2: {{type: recon, hex: H7, after: {}}}", "bf", "bg"),
        ("il2: {{type: strike, site: {{random: [depot, {}]}}}}", "strip", "strop"),
        ("{}: {{type: recon, hex: H7}}", "bf", "bg"),
    ],
)
def test_what_a_side_does_not_know_is_refused_whether_or_not_it_exists(
    tmp_path, line, real, invented
):
    texts = []
    for id in real, invented:
        error = refusal(written(tmp_path, f"side: soviet\norders:\n  {line.format(id)}\n"))
        assert (error.file, error.line) == (str(tmp_path / "orders.yaml"), 3)
        texts.append(str(error).replace(id, "ID"))
    assert texts[0] == texts[1]


@pytest.mark.parametrize(
    ("order", "key"),
    [
        ("{type: recon, hex: H7, points: 9}", "points"),
        ("{type: recon, hex: H7, then: {type: landing, hex: H7, Troops: 9}}", "troops"),
        ("{random: [{type: recon, hex: H7, points: 9}]}", "points"),
    ],
)
def test_points_and_troops_are_the_organisers(tmp_path, order, key):
    error = refusal(written(tmp_path, f"side: soviet\norders:\n  il2: {order}\n"))
    assert (error.line, error.message) == (3, f"an orders file cannot set {key}; remove this")


def test_an_order_for_a_flight_that_cannot_fly_is_a_warning_for_its_side_alone(tmp_path):
    path = written(tmp_path, "side: soviet\norders:\n  wreck: {type: recon, hex: H7}\n")
    for side, expected in (None, [3]), ("soviet", [3]), ("german", []):
        for command in airsim.run, airsim.check:
            warnings = command(THEATRE, orders=path, side=side).warnings
            assert [one["line"] for one in warnings if one["code"] == "cannot_fly"] == expected


def test_an_empty_list_keeps_a_flight_at_home_and_a_blank_keeps_its_orders():
    for orders, sorties in ([], 0), (None, 1):
        run = airsim.run(THEATRE, seed=1, orders={"side": "german", "orders": {"bf": orders}})
        assert run.metrics["flight.bf.sorties"] == sorties


def test_two_files_cannot_command_one_flight(tmp_path):
    other = written(tmp_path, "orders: {yak-2: {type: recon, hex: H7}}", "more.yaml")
    with pytest.raises(airsim.InputError, match=r"'yak-2' has orders at .*orders.yaml:3 too"):
        airsim.load(THEATRE, orders=[written(tmp_path, YAML), other])


def test_two_sides_that_wait_for_each_other_are_not_told_so():
    theatre = THEATRE | {"sightings": {"bf": {"side": "german"}, "il2": {"side": "soviet"}}}
    orders = [
        {"side": "soviet", "orders": {"il2": {"type": "intercept", "flight": "bf"}}},
        {"side": "german", "orders": {"bf": {"type": "intercept", "flight": "il2"}}},
    ]
    scenario = airsim.load(theatre, orders=orders)
    assert airsim.run(scenario.to_dict(), seed=1).metrics["flight.bf.sorties"] == 0
    assert airsim.check(scenario, side="soviet").warnings == []


def test_an_orders_file_given_as_a_scenario_is_named_for_what_it_is(tmp_path):
    with pytest.raises(airsim.InputError, match="this is an orders file"):
        airsim.run(written(tmp_path, "game: Kuban\n" + YAML))
