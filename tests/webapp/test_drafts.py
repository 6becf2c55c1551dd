"""A draft keeps its file's bytes, and outlasts renames, removals and other apps."""

import os
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from atdesk import Desk
from sandbox import errors_of, write

from airsim.webapp import editor
from airsim.webapp.drafts import StaleError

FLIGHTS = "".join(
    f"  f{n}: {{aircraft: I-16, airfield: east, name: Як №{n}}}  \n" for n in range(12)
)
BOARD = "map: {columns: 9, rows: 9}\nairfields: {east: {side: red, hex: A1}}"
PLAN = f"turns: 8\n{BOARD}\nflights:\n{FLIGHTS}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("ends", [["\n"], ["\r\n"], ["\r"], ["\r\n", "\n"]])
def test_a_save_changes_only_the_edited_bytes(encoding, ends):
    text = "".join(line + ends[n % len(ends)] for n, line in enumerate(PLAN.splitlines()))
    desk = Desk(text.encode(encoding))
    desk.edit("turns", 9)
    desk.do("rewrite", text=desk.shown["text"].replace("A1", "B2"))
    assert desk.saved() == text.replace("turns: 8", "turns: 9").replace("A1", "B2").encode(encoding)


def test_a_name_that_the_code_page_lacks_makes_the_file_unicode():
    desk = Desk(PLAN.encode("cp1251"))
    assert [one["code"] for one in desk.shown["problems"]].count("code_page") == 1
    desk.edit("flights.f0.name", "隼")
    assert desk.saved() == PLAN.replace("Як №0", "隼").encode("utf-8-sig")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_save_keeps_the_files_permissions():
    desk = Desk(PLAN)
    desk.path.chmod(0o640)
    desk.edit("turns", 9)
    desk.saved()
    assert stat.S_IMODE(desk.path.stat().st_mode) == 0o640


def test_typing_is_kept_whatever_it_is_and_is_one_step():
    desk = Desk(PLAN)
    desk.do("keep_typing", text=PLAN + "# a")
    desk.path.write_text("name: theirs\n" + PLAN, "utf-8")
    desk.do("keep_typing", text=PLAN + "# a\vb", continuing=True)
    assert (desk.reload()["text"], desk.shown["unsaved"]) == (PLAN + "# a\vb", True)
    assert (bool(desk.shown["conflict"]), desk.mistakes[0]["line"]) == (True, 17)
    assert desk.do("history", move="undo")["text"] == PLAN


def test_the_first_key_after_a_change_on_disk_is_not_refused():
    desk = Desk(PLAN)
    desk.path.write_text("name: theirs\n" + PLAN, "utf-8")
    assert desk.do("keep_typing", text=PLAN + "#")["conflict"]


def test_a_draft_follows_a_file_that_is_renamed_outside_the_app():
    desk = Desk(PLAN, "my-plan.yaml")
    desk.edit("turns", 9)
    desk.path.rename("Вторник.yaml")
    assert desk.app.create()["file"] == "my-plan-2.yaml"
    assert Desk(file="Вторник.yaml").shown["values"]["turns"] == 9
    assert Desk(PLAN, "twin.yaml").shown["values"]["turns"] == 8


def test_a_plan_is_renamed_removed_and_brought_back_with_its_draft():
    desk = Desk(PLAN)
    desk.edit("turns", 9)
    write("other.yaml", PLAN)
    assert "is taken" in errors_of(desk.app.rename, "plan.yaml", "other")[0].message
    file = desk.app.rename("plan.yaml", "День 1")["file"]
    removed = desk.app.remove(file)["removed"]
    assert sorted(path.name for path in Path().glob("*.yaml")) == ["other.yaml"]
    write(file, "name: newer\n")
    back = Desk(file=desk.app.bring_back(removed, file)["file"])
    assert (back.file, back.shown["values"]["turns"]) == ("День 1-2.yaml", 9)
    assert back.path.read_text("utf-8") == PLAN


@pytest.mark.parametrize("link", ["plan", "plan.yaml"])
def test_a_plan_that_a_campaign_plays_keeps_its_name(link):
    desk = Desk(PLAN)
    write("war.campaign.yaml", f"scenario: {link}\nphases: [{{}}, {{}}]\n")
    assert "war.campaign.yaml" in errors_of(desk.app.rename, "plan.yaml", "new")[0].message
    assert "war.campaign.yaml" in errors_of(desk.app.remove, "plan.yaml")[0].message


def test_of_two_apps_that_edit_at_once_one_is_refused(monkeypatch):
    desks, meeting, apply = [Desk(PLAN), Desk()], threading.Barrier(2), editor.apply

    def waiting_for_the_other(*arguments):
        with suppress(threading.BrokenBarrierError):
            meeting.wait(timeout=0.5)
        return apply(*arguments)

    monkeypatch.setattr(editor, "apply", waiting_for_the_other)
    with ThreadPoolExecutor() as pool:
        edits = [pool.submit(desk.edit, "turns", turns) for turns, desk in enumerate(desks, 2)]
    assert {type(one.exception()) for one in edits} == {type(None), StaleError}


def test_taking_the_old_name_of_a_file_leaves_it_its_draft():
    desk = Desk(PLAN, "old.yaml")
    desk.edit("turns", 9)
    desk.path.rename("moved.yaml")
    other = Desk(PLAN + "name: Other\n", "other.yaml")
    other.app.rename("other.yaml", "old")
    assert Desk(file="moved.yaml").shown["values"]["turns"] == 9
