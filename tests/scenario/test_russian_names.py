"""The `russian` keys change what people read in Russian, and nothing else."""

import json
import re
from pathlib import Path

import pytest
from sandbox import errors_of, write

import airsim
from airsim.base import language
from airsim.scenario.known import known_to

SHIPPED = [entry["name"] for entry in airsim.scenarios(lang="en").scenarios]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_scenario_shows_no_id_in_russian_and_no_russian_in_english(name):
    scenario = airsim.load(name)
    russian, english = (airsim.run(scenario, seed=1, lang=lang) for lang in ("ru", "en"))
    ids = {*scenario.flights, *scenario.sites, *scenario.objectives, *scenario.sides}
    ids |= {place for place in scenario.names.places if not place.isdigit()}
    told = "\n".join(line for line in str(russian).split("\n") if "Предупреждение" not in line)
    assert ids & set(re.findall(r"[\w-]+", told)) == set()
    assert scenario.name not in told
    assert not re.search("[а-я]", str(english))
    assert (russian.events, russian.metrics) == (english.events, english.metrics)


def test_the_files_of_a_campaign_hold_the_same_data_in_both_languages():
    stored = []
    for lang in ("en", "ru"):
        airsim.campaign("three-days", seed=1, out=lang, plots=False, lang=lang)
        paths = Path(lang).rglob("*.json*")
        stored.append({path.relative_to(lang): path.read_bytes() for path in paths})
    assert stored[0] == stored[1] != {}
    assert "День 2" in airsim.replay("en/phase-2", lang="ru").read_text("utf-8")


def test_a_title_follows_the_language():
    scenario = airsim.load("raid")
    with language.speaking("ru"):
        assert (scenario.title, scenario.name) == ("Налёт на склад", "Raid on the depot")
    assert scenario.title == "Raid on the depot"


def test_copies_are_numbered():
    assert "Ю-88 № 3" in str(airsim.run("june-22", seed=1, lang="ru"))


def test_the_russian_name_of_a_place_is_read_as_its_hex():
    changed = airsim.run("patrol", seed=1, overrides={"flights.i16.order.hex": "Город"})
    assert changed.metrics == airsim.run("patrol", seed=1).metrics


@pytest.mark.parametrize(
    ("names", "says"),
    [
        ({"Nort": "Север"}, "did you mean 'North'"),
        ({"North": "Луг", "South": "Луг"}, "already names another hex"),
        ({"North": "South"}, "already names another hex"),
    ],
)
def test_a_russian_name_needs_a_place_and_names_one_hex(names, says):
    (error,) = errors_of(airsim.load, "two-zones", overrides={"map.russian": names})
    assert says in error.message


def test_a_view_has_the_russian_names_of_what_it_knows_and_no_others():
    view = json.dumps(
        known_to(airsim.load("kuban-theatre"), "soviet").to_dict(), ensure_ascii=False
    )
    known = ["Кубань", "Крымская", "Як-1 № 1", "Советская батарея", "Егеря", "Удержать плацдарм"]
    secret = ["Склад", "Немецкая батарея", "Ме-109 № 1", "Удержать рубеж"]
    assert [name for name in known + secret if name in view] == known


def test_a_handout_reads_in_russian():
    airsim.umpire("kuban", out="game", seed=1, languages={"soviet": "ru"}, plots=False)
    folder = Path("game/handouts/phase-1/soviet")
    briefing = (folder / "briefing.html").read_text("utf-8")
    assert "Кубань, СССР: День 1, плацдарм" in briefing
    assert "<td>Як-1 № 1</td>" in briefing
    assert "game: Kuban\nphase: 1\nside: soviet" in (folder / "orders.yaml").read_text("utf-8")


def kuban_orders(side, orders):
    return airsim.load("kuban-theatre", orders={"side": side, "orders": orders})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ({"type": "patrol", "hex": "крымская"}, {"type": "patrol", "hex": "Krymskaya"}),
        ({"type": "patrol", "hex": "плацдарм"}, {"type": "patrol", "hex": "bridgehead"}),
        ({"type": "strike", "site": "Егеря"}, {"type": "strike", "site": "jaegers"}),
        ({"type": "rebase", "airfield": "краснодар"}, {"type": "rebase", "airfield": "krasnodar"}),
        (
            {"type": "escort", "flight": ["ил-2 №1", "Пе-2"]},
            {"type": "escort", "flight": ["il1", "pe2"]},
        ),
    ],
)
def test_a_player_can_write_the_names_that_they_read(typed, meant):
    (russian,) = kuban_orders("СССР", {"ил-2 №2": typed}).flights["il2"].missions
    assert russian.order == kuban_orders("soviet", {"il2": meant}).flights["il2"].missions[0].order


def test_the_name_of_a_hidden_site_is_as_unknown_as_any_other():
    def refusal(name):
        (error,) = errors_of(kuban_orders, "soviet", {"il2": {"type": "strike", "site": name}})
        return error.message.replace(name, "")

    assert refusal("Склад") == refusal("Сарай")


def test_orders_under_two_names_of_one_flight_are_refused():
    patrol = {"type": "patrol", "hex": "0606"}
    (error,) = errors_of(kuban_orders, "soviet", {"la5": patrol, "Ла-5": patrol})
    assert error.path.endswith("Ла-5")


def test_a_side_has_its_russian_name_in_a_scenario_and_in_an_argument():
    changed = airsim.load("raid", overrides={"sites.ring.side": "ссср"})
    assert changed.to_dict() == airsim.load("raid").to_dict()
    views = [airsim.run("raid", seed=1, side=side).to_dict() for side in ("Германия", "german")]
    assert views[0] == views[1]


def test_terrain_has_its_russian_name():
    def game(terrain):
        rule = {"name": "x", "when": {"terrain": terrain}, "grounds": True}
        changes = {"modifiers": [rule], "airfields.west.hex": "0709"}
        return airsim.run("raid", seed=1, overrides=changes)

    assert game("Лес").events == game("forest").events != game("marsh").events
    blocked = airsim.load("raid", overrides={"map.blocked_terrain": "болото"}).board.blocked
    assert len(blocked) == 5


def test_a_briefing_gives_the_id_of_a_flight_whose_name_another_has_too():
    twins = {"flights.yak2.russian": "Як-1 № 1"}
    airsim.umpire("kuban", out="game", overrides=twins, plots=False, lang="ru")
    briefing = Path("game/handouts/phase-1/soviet/briefing.html").read_text("utf-8")
    assert re.findall(r"<td>(\w+) \(", briefing)[:2] == ["yak1", "yak2"]


@pytest.mark.parametrize("other", ["SOVIET", "СССР"])
def test_a_side_in_a_fight_file_is_one_side_however_it_is_spelled(other):
    flights = {
        id: {"side": side, "aircraft": "I-16"}
        for id, side in zip("abc", ["soviet", other, "german"], strict=True)
    }
    assert airsim.odds({"flights": flights}, stages=1).holds.keys() == {"soviet", "german"}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("orders: {yak1: {тип: патруль, hex: D4}}", "did you mean 'type'"),
        ("orders: {yak1: {type: patrol, гекс: D4}}", "did you mean 'hex'"),
        ("orders: {yak1: [], Як-1 № 1: []}", "calls this flight otherwise"),
    ],
)
def test_a_refusal_of_russian_words_names_the_cause(text, says):
    errors = errors_of(lambda: airsim.load("kuban-theatre", orders=[write("orders.yaml", text)]))
    assert says in errors[0].message


def test_orders_may_name_the_game_as_a_russian_player_reads_it():
    orders = {"game": "Кубань", "side": "soviet", "orders": {"yak1": []}}
    game = airsim.umpire("kuban", [orders], out="game", plots=None)
    assert game.waiting == ["german"]


def test_a_roster_with_a_score_and_no_phase_gets_a_warning():
    played = airsim.campaign("kuban", roster=write("r.yaml", "score: {soviet: 3}"), stop_after=1)
    assert "no_next_phase" in [one["code"] for one in played.warnings]
