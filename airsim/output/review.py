"""The result of a review, and the files that it leaves."""

from collections.abc import Callable
from functools import partial
from typing import Any

from airsim import files
from airsim.files import Destination
from airsim.knowledge.view import both_views
from airsim.language import tr
from airsim.output.estimates import estimate_entries
from airsim.output.played import PlayedGame
from airsim.output.result import Result, publish, rows_of
from airsim.output.runs import label_of
from airsim.phase.metrics import Column
from airsim.report import words
from airsim.report.moments import Commentary
from airsim.report.review import REPLAY, review_plots, review_report
from airsim.study.batch.crew import Crew
from airsim.study.review.account import Inquest
from airsim.study.review.choices import Weighed
from airsim.study.review.moments import Moment
from airsim.tabletop.record import Decided

_SUMS = ("expected", "luck", "choices", "own_choices", "enemy_choices", "percentile")


def review(
    game: PlayedGame,
    side: str,
    metric: Column,
    runs: int | None,
    seed: int,
    crew: Crew,
    out: Destination | None,
    image_format: str | None,
    repeat: Callable[..., str],
) -> Result:
    scenario, events = game.scenario, game.events
    inquest = Inquest(scenario, events, game.record, side, metric, runs)
    label = f"{label_of(scenario)}-review-{files.slug(side)}-seed-{seed}"
    identity = ["review", scenario.to_dict(), events, side, metric.name, inquest.runs, seed]
    folder = files.claim(out, label, identity)
    told = Commentary(scenario, events, inquest.hold(seed, crew))
    title = tr("{name}: a review for {side}", name=game.title, side=words.side(side))
    data: dict[str, Any] = {"seed": seed} | _data(told)
    result = Result(
        _data=data,
        _rows=partial(rows_of, data["moments"]),
        _report=partial(review_report, told, title),
        _notices=game.notices,
        folder=folder,
    )
    if folder is not None:
        from airsim.report.pages import replay_page

        page = replay_page(scenario, events, title, both_views(scenario, events), told.curve())
        files.write_text(folder / REPLAY, page)
        publish(
            result,
            partial(review_plots, told, title),
            image_format,
            {scenario.title: scenario.rules},
            partial(repeat, runs=inquest.runs),
            {tr("Replay the game with its chances"): REPLAY},
        )
    return result


def _data(told: Commentary) -> dict[str, Any]:
    account = told.account
    sums = {name: getattr(account, name) for name in _SUMS}
    return {
        "side": account.side,
        "metric": account.metric.name,
        "goal": "maximize" if account.good > 0 else "minimize",
        "runs": account.runs,
        "result": account.result,
        **{name: one.mean for name, one in sums.items()},
        "estimates": estimate_entries(sums | {"win": account.chance}),
        "moments": [_moment(told, one) for one in account.moments],
        "decisions": [_decision(told, one) for one in account.weighed],
        "unweighed": account.unweighed,
    }


def _place(told: Commentary, event: int) -> dict[str, Any]:
    return {"event": event} | {
        key: told.events[event].get(key) for key in ("turn", "fight", "stage")
    }


def _choice(told: Commentary, choice: Decided) -> dict[str, Any]:
    named = {key: getattr(choice, key) for key in ("flight", "chosen", "default")}
    return named | {"side": told.side_of(choice)}


def _moment(told: Commentary, moment: Moment) -> dict[str, Any]:
    first, last = told.reach(moment)
    if moment.choice is None:
        own = {"kind": "luck", "rolls": len(moment.entries), "last_event": last}
    else:
        own = {"kind": "choice"} | _choice(told, moment.choice)
    figures = estimate_entries({"swing": moment.swing, "value": moment.value, "win": moment.chance})
    return own | _place(told, first) | {"text": told.text(moment), "sure": moment.sure} | figures


def _decision(told: Commentary, one: Weighed) -> dict[str, Any]:
    return {
        "kind": one.choice.kind,
        **_place(told, told.told_at(one.choice.event)),
        **_choice(told, one.choice),
        "by_doctrine": not one.choice.departs,
        "best": one.best,
        "sure": one.sure,
        "missed": one.missed,
        "against_doctrine": one.against_doctrine.to_dict(),
        "against_best": one.against_best.to_dict(),
        "options": estimate_entries(one.options),
    }
