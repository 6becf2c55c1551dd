"""A campaign between two players."""

import json
import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import airsim
from airsim.base import files
from airsim.present.plots import style

THEATRE = """
name: Ridge
turns: 6
map: {columns: 16, rows: 7}
airfields:
  east: {side: soviet, hex: "1604"}
  west: {side: german, hex: "0104"}
sites:
  depot: {side: german, kind: target, hex: "0704", strength: 9, points: 3}
  dump: {side: german, kind: target, hex: "0602", hidden: true}
flights:
  il2: {aircraft: Il-2, airfield: east}
  po2: {aircraft: Po-2, airfield: east}
  bf: {aircraft: Bf-109, airfield: west}
  ghost: {aircraft: Ju-52, airfield: west}
"""
SOVIET = {"side": "soviet", "orders": {"il2": {"type": "strike", "site": "depot"}}}
GERMAN = {"side": "german", "orders": {"bf": {"type": "patrol", "hex": "0704"}}}


@pytest.fixture(autouse=True)
def quick_pictures(monkeypatch, request):
    """Drawing takes most of a call's time, and only one test is about it."""
    if "byte_for_byte" not in request.node.name:
        monkeypatch.setattr(style, "render", lambda *_: b"")


@pytest.fixture
def begin(tmp_path):
    (tmp_path / "ridge.yaml").write_text(THEATRE)
    campaign = tmp_path / "war.campaign.yaml"
    campaign.write_text("name: War\nphases: [ridge, {scenario: ridge, replacements: {il2: 2}}]")

    def begin(folder="game", seed=5, **more):
        return airsim.umpire(campaign, out=tmp_path / folder, seed=seed, **more)

    return begin


def send(game, *orders, **more):
    return airsim.umpire(game.folder, orders, plots=False, **more)


def read(path):
    return YAML(typ="safe").load(Path(path))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def events_of(folder):
    return [json.loads(line) for line in (folder / "events.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.slow
def test_kuban_through_the_umpire_is_the_campaign_with_the_same_orders_and_seed(tmp_path):
    whole, game = airsim.campaign("kuban", seed=2), airsim.umpire("kuban", seed=2, out=tmp_path)
    for day, phase in enumerate(whole.phases, 1):
        assert (game.phase, game.waiting) == (day, ["german", "soviet"])
        game = send(game, f"kuban-{day}-soviet", f"kuban-{day}-german")
        assert events_of(tmp_path / f"phase-{day}") == phase["events"]
    assert read(tmp_path / "roster.yaml") == whole.roster
    assert (game.phase, game.waiting, game.scenario) == (None, [], None)
    assert "phase-5/replay.html" in (tmp_path / "report.html").read_text("utf-8")
    assert set(contents(game.handouts["soviet"])) == {
        "briefing.html",
        "log.txt",
        "replay.html",
        *(f"truth-{day}.html" for day in range(1, 6)),
    }
    with pytest.raises(airsim.InputError, match="the game is over"):
        send(game, SOVIET)


@pytest.mark.slow
def test_neither_side_wins_kuban_more_than_seven_times_in_ten():
    metrics = airsim.campaign("kuban", runs=100, seed=1, jobs=1).metrics
    assert all(metrics[f"side.{side}.win"]["high"] < 0.7 for side in ("german", "soviet"))


def test_a_new_file_replaces_the_earlier_one_until_both_are_in(begin):
    game = begin()
    assert set(contents(game.handouts["soviet"])) == {"briefing.html", "known.yaml", "orders.yaml"}
    scouting = {"side": "soviet", "orders": {"po2": {"type": "recon", "hex": "1204"}}}
    assert send(game, scouting).waiting == ["german"]
    assert (send(game, SOVIET).phase, send(game).waiting) == (1, ["german"])
    assert send(game, GERMAN).phase == send(game).phase == 2
    flew = {e["flight"] for e in events_of(game.folder / "phase-1") if e["type"] == "take_off"}
    assert flew == {"il2", "bf"}


def test_the_template_is_for_its_own_game_and_phase(begin):
    game, other = begin(), begin("other", name="Return match")
    template = Path(game.handouts["soviet"]) / "orders.yaml"
    assert list(read(template)["orders"]) == ["il2", "po2"]
    with pytest.raises(airsim.InputError, match=r"orders.yaml:8: .*for game 'War'"):
        send(other, template)
    assert send(game, template, GERMAN).phase == 2
    with pytest.raises(airsim.InputError, match=r"orders.yaml:9: .*for phase 1"):
        send(game, template)


def test_what_was_sighted_or_revealed_can_be_named_the_next_day(begin):
    game = begin()
    watch = {"type": "intercept", "flight": "bf", "hex": "east"}
    hunt = {"il2": watch, "po2": {"type": "strike", "site": "dump"}}
    hunt = {"side": "soviet", "orders": hunt}
    with pytest.raises(airsim.InputError, match=r"(?s)no flight 'bf'.*no site or airfield 'dump'"):
        send(game, hunt)
    look = {"side": "soviet", "orders": {"il2": {"type": "recon", "hex": "0703", "radius": 2}}}
    passing = {"side": "german", "orders": {"bf": {"type": "recon", "hex": "0803", "turns": 3}}}
    game = send(game, look, passing)
    known = Path(game.handouts["soviet"]) / "known.yaml"
    assert list(read(known)["sightings"]) == ["bf"]
    for scenario in known, game.scenario:
        assert airsim.run(scenario, orders=hunt, seed=1).metrics["flight.po2.sorties"] == 1
    assert send(game, hunt).waiting == ["german"]


def test_a_corrected_roster_reaches_the_handouts_and_the_check_of_orders(begin):
    game = begin(languages={"soviet": "ru"})
    (game.folder / "roster.yaml").write_text("flights: {il2: {strength: 0}}")
    game = send(game, SOVIET)
    assert [warning["code"] for warning in game.warnings] == ["cannot_fly"]
    assert read(Path(game.handouts["soviet"]) / "known.yaml")["flights"]["il2"]["strength"] == 0
    for side, heading in ("soviet", "Ваши звенья"), ("german", "Your flights"):
        assert heading in (Path(game.handouts[side]) / "briefing.html").read_text("utf-8")


def test_a_filled_template_is_never_written_over(begin):
    game = begin()
    template = Path(game.handouts["soviet"]) / "orders.yaml"
    template.write_text(filled := template.read_text().replace("po2:", "po2: []"))
    (game.folder / "roster.yaml").write_text("flights: {il2: {strength: 1}}")
    send(game)
    assert template.read_text() == filled


def test_a_phase_that_is_taken_back_can_be_played_again_with_dice_from_the_table(begin):
    game = begin()
    fresh, quiet = read(game.folder / "roster.yaml"), {"side": "german"}
    send(game, SOVIET, quiet)
    back = send(game, undo=True)
    assert (back.phase, back.waiting) == (1, ["german", "soviet"])
    assert read(game.folder / "roster.yaml") == fresh
    (kept,) = game.folder.glob("taken-back/*/played/soviet.orders.yaml")
    with pytest.raises(airsim.InputError, match="gives 0 to 4, not 9"):
        send(game, kept, quiet, dice={"rolls": {"il2": {"bombs": [9]}}})
    send(game, kept, dice={"rolls": {"il2": {"bombs": [4]}}})
    send(game, quiet)
    assert read(game.folder / "roster.yaml")["sites"]["depot"] == {"damage": 4}


def test_setting_next_phase_back_by_hand_does_not_play_a_phase_twice(begin):
    game = send(begin(), SOVIET, GERMAN)
    roster = game.folder / "roster.yaml"
    roster.write_text(roster.read_text().replace("next_phase: 2", "next_phase: 1"))
    with pytest.raises(airsim.InputError, match="next_phase does not match"):
        send(game)


def test_a_game_is_never_begun_over_another(begin):
    begin()
    with pytest.raises(airsim.InputError, match="this folder holds a game"):
        begin()


@pytest.mark.slow
def test_a_kill_before_any_write_loses_no_orders_and_plays_the_phase_once(
    begin, monkeypatch, tmp_path
):
    game = send(begin(), SOVIET)
    shutil.copytree(game.folder, tmp_path / "start")
    done = send(game, GERMAN)
    expected = read(game.folder / "roster.yaml"), contents(done.handouts["soviet"])
    replacing, moment = files.replacing, 0
    while True:
        folder, left = (
            shutil.copytree(tmp_path / "start", tmp_path / str(moment)),
            iter(range(moment)),
        )

        def dying(path, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            return replacing(path)

        with monkeypatch.context() as patch:
            patch.setattr(files, "replacing", dying)
            try:
                airsim.umpire(folder, GERMAN, plots=False)
                break
            except KeyboardInterrupt:
                pass
        after = airsim.umpire(folder, [] if moment else [GERMAN], plots=False)
        assert (read(folder / "roster.yaml"), contents(after.handouts["soviet"])) == expected
        moment += 1
    assert moment > 15


def test_handouts_are_byte_for_byte_the_same_whatever_the_unseen_enemy_did(begin):
    scouting = {"side": "soviet", "orders": {"po2": {"type": "recon", "hex": "1304"}}}
    unseen = {"side": "german", "orders": {"ghost": {"type": "recon", "hex": "0201", "start": 4}}}
    one = send(begin("one", seed=1), scouting, GERMAN)
    other = send(begin("other", seed=2), scouting, unseen)
    assert len(contents(one.handouts["soviet"])) == 5
    assert contents(one.handouts["soviet"]) == contents(other.handouts["soviet"])
    assert contents(one.handouts["german"]) != contents(other.handouts["german"])
