"""A side's page. It is the same one in a file and at a seat."""

from collections.abc import Callable
from functools import partial
from typing import Any

from airsim.base.language import tr
from airsim.features.umpire.briefing import Briefing
from airsim.features.umpire.news import news_in
from airsim.features.umpire.ordersheet import order_sheet
from airsim.features.umpire.record import Data
from airsim.features.umpire.rounds import scenario_of, whole_events
from airsim.features.umpire.situation import situation
from airsim.game.report import view_title
from airsim.present import pages, scripts, words
from airsim.present.blocks import short

REPLAY = "replay.html"


def briefing_page(briefing: Briefing, map_url: str | None) -> str:
    """The picture of the map is for a reader whose program runs no scripts."""
    sheet = None if briefing.today is None else order_sheet(briefing)
    return _page(_title(briefing), _to_tell(briefing), {"sheet": sheet}, map_url)


def seat_page() -> str:
    """It holds nothing of any game. Its script asks for what `told` and `order_sheet` give."""
    return _page("airsim", None, {"isSeat": True}, None)


def told(briefing: Briefing) -> str:
    return pages.page("told.html", told=_to_tell(briefing))


def replays(briefing: Briefing) -> dict[str, Callable[[], str]]:
    """The pages that a briefing links to, by their file names."""
    found: dict[str, Callable[[], str]] = {}
    if (view := briefing.earlier) is not None:
        found[REPLAY] = lambda: pages.replay_page(
            view.scenario, briefing.told, replay_title(briefing), {}
        )
    for number, (caption, result) in enumerate(
        briefing.ending.phases if briefing.ending else (), 1
    ):
        found[_truth(number)] = partial(_whole_replay, caption, result)
    return found


def replay_title(briefing: Briefing) -> str:
    assert briefing.earlier is not None
    number = briefing.number - briefing.earlier.over
    return view_title(f"{briefing.title}, {tr('phase')} {number}", briefing.side)


def _whole_replay(title: str, result: Data) -> str:
    return pages.replay_page(scenario_of(result), whole_events(result), title, {})


def _truth(number: int) -> str:
    return f"truth-{number}.html"


def _page(title: str, to_tell: Data | None, data: Data, map_url: str | None) -> str:
    script = scripts.joined(scripts.WEB / "briefing.js")
    data = data | {"words": scripts.translations(script)}
    return pages.page(
        "briefing.html", title=title, told=to_tell, data=data, script=script, map_url=map_url
    )


def _title(briefing: Briefing) -> str:
    title = f"{briefing.title}, {words.side(briefing.side)}"
    return title if briefing.title.startswith(briefing.name) else f"{title}: {briefing.name}"


def _to_tell(briefing: Briefing) -> dict[str, Any]:
    ending, setting = briefing.ending, briefing.setting
    rules = [] if setting is None else [pages.rules_table({briefing.name: setting.rules})]
    phases = enumerate(ending.phases if ending else (), 1)
    return {
        "title": _title(briefing),
        "standing": _standing(briefing),
        "ending": ending,
        "hasOrdersToGive": briefing.today is not None,
        "truths": [(caption, _truth(number)) for number, (caption, _) in phases],
        "news": news_in(briefing),
        "replay": REPLAY if briefing.earlier else None,
        "remarks": _remarks(briefing),
        "blocks": pages.with_kinds([*situation(briefing), *rules]),
    }


def _standing(briefing: Briefing) -> str:
    parts = []
    if briefing.today is not None and briefing.phases > 1:
        parts.append(
            tr("Phase {number} of {count}.", number=briefing.number, count=briefing.phases)
        )
    if briefing.today is not None:
        coming, count = briefing.turns, briefing.today.turns
        coming = coming or range(briefing.today.first_turn, count + 1)
        text = tr("Turn {first} of {count}.")
        if len(coming) > 1:
            text = (
                tr("Turns {first}–{last} of {count}.")
                if briefing.turns
                else tr("Turns {first}–{last}.")
            )
        parts.append(text.format(first=coming.start, last=coming.stop - 1, count=count))
    elif briefing.ending is not None and briefing.ending.winner is not None:
        parts.append(
            tr("You have won.") if briefing.ending.winner == briefing.side else tr("You have lost.")
        )
    return " ".join([*parts, tr("Your score is {score}.", score=short(briefing.score))])


def _remarks(briefing: Briefing) -> list[str]:
    if briefing.today is None:
        return [] if briefing.ending else [tr("Your side takes no part in this phase.")]
    remarks = []
    if briefing.taken_back:
        remarks.append(
            tr(
                "The organiser has taken back what was played from here. "
                "Send your orders again, or send new ones."
            )
        )
    if briefing.has_nothing_to_fly:
        remarks.append(
            tr(
                "None of your flights can fly. Just say that you are ready: "
                "playing on without you would tell the enemy."
            )
        )
    return remarks
