"""An umpired game that is played a round at a time, and its record."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image
from sandbox import ROOT, at, blue, errors_of, order, red, site, world, write

import airsim
from airsim.engine.phase import ground
from airsim.present.plots import style
from airsim.reading.yamlfile import dump_yaml

FLIGHTS = {"scout": red("Truck"), "raid": red("Bomber"), "cap": blue("Truck")}
SITES = {"dump": site("blue", "target", 9, hidden=True, strength=100)}
LOOK = {"side": "red", "orders": {"scout": order("recon", 9)}}
STRIKE = {"side": "red", "orders": {"raid": order("strike", site="dump")}}
BOTH = ["red", "blue"]


@pytest.fixture(autouse=True)
def _quick_pictures(monkeypatch):
    monkeypatch.setattr(style, "render", lambda *_: b"")


def begin(every=2, days=1, out="game", **more):
    write("day.yaml", dump_yaml(world(FLIGHTS, sites=SITES, turns=6, **more)))
    source = "day.yaml" if days == 1 else {"name": "War", "phases": ["day.yaml"] * days}
    return airsim.umpire(source, every=every, out=out, seed=1, plots=None)


def call(*orders, folder="game", **more):
    return airsim.umpire(folder, orders, plots=None, **more)


def events_of(phase, folder="game"):
    lines = Path(folder, f"phase-{phase}", "events.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def handout(game, side, name):
    return Path(game.handouts[side], name).read_text("utf-8")


def everything(folder):
    """But for scratch files, and the notes of what was written."""
    paths = [one for one in Path(folder).rglob("*") if one.is_file() and one.name[0] != "."]
    return {str(one.relative_to(folder)): one.read_bytes() for one in paths}


def test_the_scout_reports_and_the_bombers_are_sent():
    assert (begin().turn, call(LOOK).waiting) == (1, ["blue"])
    assert "no site" in errors_of(call, STRIKE)[0].message
    game = call(same="blue")
    assert (game.phase, game.turn, game.waiting) == (1, 3, ["blue", "red"])
    assert "dump" in handout(game, "red", "log.txt")
    assert "homebound over" in handout(game, "red", "orders.yaml")
    assert call(STRIKE, same="blue").turn == 5
    assert (call(same=BOTH).phase, call().turn) == (None, None)

    alone = airsim.Game("day.yaml", seed=1, orders=LOOK)
    alone.step()
    alone.step()
    alone.order("red", STRIKE["orders"])
    assert events_of(1) == alone.finish().events
    assert [event["turn"] for event in events_of(1) if event["type"] == "bombed"] == [4]
    assert airsim.replay("game/phase-1", side="red").is_file()


@pytest.mark.slow
def test_with_no_new_orders_it_is_the_game_that_is_played_at_once():
    airsim.umpire("kuban", ["kuban-1-soviet", "kuban-1-german"], seed=2, out="once", plots=None)
    game = airsim.umpire("kuban", every=4, seed=2, out="game", plots=None)
    game = call("kuban-1-soviet", "kuban-1-german")
    while game.phase == 1:
        game = call(same=["soviet", "german"])
    assert events_of(1) == events_of(1, "once")
    assert Path("game/roster.yaml").read_bytes() == Path("once/roster.yaml").read_bytes()


def test_orders_for_another_turn_are_refused_and_no_change_is_one_word():
    first = write("first.yaml", handout(begin(), "red", "orders.yaml"))
    assert [one["code"] for one in call(first, same="blue").warnings] == ["nobody_flies"]
    assert "for turn 1, and the turn to play is 3" in errors_of(call, first)[0].message
    for word in "same", "Без изменений":
        done = call(write("word.txt", f"side: red\norders: {word}"))
        assert (done.waiting, done.warnings) == (["blue"], [])


def test_known_yaml_takes_the_orders_of_its_round():
    begin()
    game = call(LOOK, same="blue")
    assert airsim.check(Path(game.handouts["red"], "known.yaml"), orders=STRIKE).routes


def test_the_ground_changes_for_those_who_know_and_lasts_into_the_next_phase():
    before = handout(begin(every=3, days=2), "red", "known.yaml")
    guns = site("blue", "flak", 25, hidden=True)
    game = call(ground={"sites": {"guns": guns, "dump": {"hex": at(7), "damage": 3}}})
    assert "guns" in handout(game, "blue", "known.yaml")
    assert "guns" not in handout(game, "red", "known.yaml") + before
    call(same=BOTH)
    game = call(same=BOTH, ground={"sites": {"east": {"hidden": True}}})
    sites = airsim.load(game.scenario).sites
    assert (game.phase, sites["dump"].damage, sites["guns"].known) == (2, 3, False)
    assert list(airsim.load(Path(game.handouts["red"], "known.yaml")).sites) == ["west"]
    assert "for turn 9" in errors_of(call, ground={"turn": 9, "weather": ["rain"]})[0].message


def test_a_secret_change_leaves_the_other_sides_handouts_as_they_were():
    for folder in "one", "other":
        begin(out=folder)
    call(folder="other", ground={"sites": {"dump": {"hex": at(28)}}})
    assert everything("one/handouts/phase-1/red") == everything("other/handouts/phase-1/red")


def test_orders_that_a_change_makes_illegal_are_asked_for_again():
    begin()
    call({"side": "red", "orders": {"scout": order("recon", 9, start="1..2")}})
    game = call(ground={"weather": ["rain"]})
    assert (game.waiting, game.warnings[0]["code"]) == (["blue", "red"], "orders_set_aside")


def test_dice_from_the_table_are_for_their_round():
    begin()
    call(LOOK, same="blue")
    call(STRIKE, same="blue", dice={"rolls": {"raid": {"bombs": [4, 0]}}})
    call(same=BOTH)
    assert [event["damage"] for event in events_of(1) if event["type"] == "bombed"] == [4]


def test_a_round_is_taken_back_with_its_orders_kept_and_both_sides_are_told():
    begin()
    call(LOOK, same="blue")
    call(STRIKE, same="blue")
    played, back = events_of(1), call(undo=True)
    assert (back.turn, back.waiting, events_of(1)[-1]["turn"]) == (3, ["blue", "red"], 2)
    assert all("has taken back" in handout(back, side, "briefing.html") for side in BOTH)
    assert (call(*call().kept.values()).turn, events_of(1)) == (5, played)
    assert [call(undo=True).turn for _ in "12"] == [3, 1]
    assert "nothing has been played" in errors_of(call, undo=True)[0].message


@pytest.mark.skipif(not ground.__file__.endswith(".py"), reason="compiled code cannot be patched")
def test_a_later_correction_of_the_rules_never_rewrites_what_was_played(monkeypatch):
    SITES["tanks"] = site("blue", "target", 20, route=[at(1)])
    try:
        begin(days=2)
    finally:
        del SITES["tanks"]
    call(LOOK, same="blue")
    history, advance = events_of(1)[:-1], ground._advance
    monkeypatch.setattr(ground, "_advance", lambda *pair: [advance(*pair), advance(*pair)])
    call(STRIKE, same="blue")
    game = call(same=BOTH)
    assert events_of(1)[: len(history)] == history
    tomorrow = airsim.load(game.scenario)
    assert tomorrow.board.positions[tomorrow.sites["tanks"].hex] == (20 - 2 - 4 * 2, 5)
    assert (tomorrow.sites["dump"].known, tomorrow.flights["raid"].strength) == (True, 2)


def test_every_other_file_can_be_made_again_from_the_record():
    begin(every=3, days=2)
    call(LOOK, same="blue")
    game = call(STRIKE, same="blue")
    whole = everything("game")
    for path in Path("game").iterdir():
        if path.name not in ("record", "campaign.json"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert call().to_dict() == game.to_dict()
    assert everything("game").items() <= whole.items()
    assert {"roster.yaml", "phase-1/log.txt", "phase-1/red-turn-4.orders.yaml"} <= {
        name.replace(os.sep, "/") for name in everything("game")
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "asked"),
    [(KeyboardInterrupt, {"same": BOTH}), (OSError(28, "No space left on device"), {"undo": True})],
)
def test_a_call_that_fails_at_any_write_is_done_once_when_it_is_repeated(fault, asked, monkeypatch):
    begin(every=6 if "undo" in asked else 3, days=3)
    call(LOOK, same="blue")
    shutil.copytree("game", "start")
    before, after = call().to_dict(), call(**asked).to_dict()
    expected = everything("game")
    for moment in range(1000):
        shutil.rmtree("game")
        shutil.copytree("start", "game")
        left = iter(range(moment))

        def failing(real, left=left):
            def act(*arguments):
                if next(left, None) is None:
                    raise fault
                return real(*arguments)

            return act

        with monkeypatch.context() as patch:
            for name in "replace", "rename":
                patch.setattr(Path, name, failing(getattr(Path, name)))
            try:
                call(**asked)
                break
            except (KeyboardInterrupt, OSError):
                pass
        shutil.copytree("game", "looked-at")
        standing = call(folder="looked-at")
        assert (standing.phase, standing.turn) in [
            (one["phase"], one["turn"]) for one in (before, after)
        ]
        shutil.rmtree("looked-at")
        assert call(**asked).to_dict() == after
        assert everything("game") == expected
    assert moment > 8


def test_calls_at_once_take_turns():
    begin(every=0, days=3)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(call, [LOOK, {"side": "blue"}]))
    assert (call().phase, call().waiting) == (2, ["blue", "red"])


def test_a_refused_call_changes_nothing_and_tells_each_files_fate():
    begin()
    before, sound = everything("game"), write("sound.yaml", dump_yaml(LOOK))
    faulty = write("faulty.yaml", "side: blue\norders: {nobody: []}")
    faults = errors_of(call, sound, faulty, every=1, ground={"weather": ["rain"]})
    assert [(one.file, "is sound" in one.message) for one in faults] == [
        (faulty, False),
        (sound, True),
    ]
    errors_of(call, faulty, computer="red")
    assert everything("game") == before
    errors_of(airsim.umpire, "day.yaml", faulty, out="other")
    assert not Path("other").exists()


def test_a_second_file_says_that_it_replaces_the_first():
    begin()
    assert ["in place of" in str(call(LOOK)) for _ in "12"] == [False, True]


def test_the_computer_flies_its_own_orders_for_a_player_who_has_left():
    begin()
    call(same=BOTH)
    call({"side": "red", "orders": {"scout": order("recon", [30, 1])}})
    assert "are dropped" in str(call(computer="red", budget=200, jobs=1))
    assert call(same="blue", jobs=1).turn == 5
    assert not [one for one in events_of(1) if one.get("terms", {}).get("hex") == [30, 1]]


def test_the_boards_picture_travels_with_the_game():
    Path("club").mkdir()
    Image.new("RGB", (300, 90), "green").save("club/board.png")
    begin(out="club/game", map={"picture": "club/board.png"})
    Path("club").rename("moved")
    game = call(folder="moved/game", same=BOTH)
    assert "data:image/" in handout(game, "red", "replay.html")


def test_an_edit_of_the_position_is_kept_with_a_warning():
    path = Path(begin().scenario)
    path.write_text(edited := path.read_text("utf-8") + "# mine\n", "utf-8")
    assert [one["code"] for one in call().warnings] == ["edit_not_played"]
    assert [one.read_text("utf-8") for one in path.parent.glob("scenario-edited*")] == [edited]


def test_a_game_of_the_last_release_goes_on_by_turns_and_is_taken_back_to_its_start():
    shutil.copytree(ROOT / "tests" / "stored" / "0.2-club" / "game", "game")
    first_day = events_of(1)
    game = call(every=2)
    assert (game.phase, game.waiting) == (2, ["german"])
    assert call(same="german").turn == 3
    assert [call(undo=True).phase for _ in "12"] == [2, 1]
    call(*call().kept.values(), every=0)
    assert [one["type"] for one in events_of(1)] == [one["type"] for one in first_day]


def test_a_flight_can_end_the_game_on_an_airfield_that_was_added():
    begin(every=0)
    move = {"side": "red", "orders": {"scout": order("rebase", airfield="strip")}}
    game = call(move, same="blue", ground={"airfields": {"strip": {"side": "red", "hex": at(4)}}})
    assert (game.phase, call(undo=True).phase) == (None, 1)


def test_a_call_that_was_broken_off_is_known_again_after_a_look_and_in_any_order(monkeypatch):
    begin(every=0, days=3)
    files = [write("red.yaml", dump_yaml(LOOK)), write("blue.yaml", "side: blue")]
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(style, "render", lambda *_: 1 / 0)
        airsim.umpire("game", files)
    assert "Phase 1 is played" in str(call())
    assert [call(*reversed(files)).phase for _ in "12"] == [2, 3]


def test_orders_that_are_put_into_the_folder_by_hand_are_taken():
    begin()
    call(same="red")
    write("game/phase-1/red.orders.yaml", dump_yaml(LOOK))
    write("game/phase-1/blue.orders.yaml", "side: blue")
    assert "dump" in handout(call(), "red", "log.txt")


def test_a_game_that_begins_in_a_fight_shows_each_side_its_enemy():
    game = airsim.umpire("turn-five", every=1, out="game", seed=1, plots=None)
    assert "in_sight: true" in handout(game, "soviet", "known.yaml")
    assert call(same=["soviet", "german"]).turn == 6


def test_a_change_to_the_ground_is_told_and_is_taken_back_by_itself():
    begin()
    call(LOOK, same="blue")
    assert "with strength 97" in str(call(ground={"sites": {"dump": {"damage": 3}}}))
    game = call(undo=True)
    assert (game.turn, airsim.load(game.scenario).sites["dump"].damage) == (3, 0)
    assert "back to turn 1" in str(call(undo=True))


def test_a_briefing_counts_the_objectives_that_are_earned():
    begin(objectives={"look": {"side": "red", "type": "recon", "hex": at(9), "points": 2}})
    briefing = handout(call(LOOK, same="blue"), "red", "briefing.html")
    assert ("<td>2 of 2" in briefing.replace(' class="number"', ""), "0 of 2" in briefing) == (
        True,
        False,
    )
