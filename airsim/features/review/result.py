"""The result of a review, and the files that it leaves."""

from collections.abc import Callable
from functools import partial
from typing import Any

from airsim.base import files
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.engine.phase.metrics import Column
from airsim.engine.views.view import both_views
from airsim.features.review.account import GameReview
from airsim.features.review.choices import Weighed
from airsim.features.review.commentary import Commentary
from airsim.features.review.moments import Moment
from airsim.features.review.played import PlayedGame
from airsim.features.review.report import REPLAY, review_plots, review_report
from airsim.features.review.transcript import Decided
from airsim.game.files import label_of
from airsim.present import words
from airsim.present.estimate_rows import estimate_entries
from airsim.present.result import Entry, JsonKey, Result, publish, rows_of
from airsim.runner.intervals import EstimateEntry

_SUMS = ("expected", "luck", "choices", "own_choices", "enemy_choices", "percentile")


class ReviewResult(Result):
    """A side's result in one game: `expected` + `luck` + `choices` = `result`."""

    seed = JsonKey[int]("Of the dice with which the positions were played on.")
    side = JsonKey[str]("Whose result it is.")
    metric = JsonKey[str]("What is measured.")
    goal = JsonKey[str]("maximize or minimize.")
    runs = JsonKey[int]("From each position.")
    result = JsonKey[float]("The metric as the game ended.")
    expected = JsonKey[float]("Its mean before the first roll.")
    luck = JsonKey[float]("What the dice added.")
    choices = JsonKey[float]("What both sides' choices against doctrine added.")
    own_choices = JsonKey[float]("The side's own share of that.")
    enemy_choices = JsonKey[float]("The enemy's share.")
    percentile = JsonKey[float]("How many games in a hundred would have gone worse.")
    estimates = JsonKey[dict[str, EstimateEntry]]("Those figures with their intervals.")
    moments = JsonKey[list[Entry]]("The game cut into rolls and choices, each with its swing.")
    decisions = JsonKey[list[Entry]]("The side's choices, each against the other options.")
    unweighed = JsonKey[int]("How many of its choices were left out of `decisions`.")


def review_result(
    game: PlayedGame,
    side: str,
    metric: Column,
    runs: int | None,
    seed: int,
    settings: Settings,
    repeat: Callable[..., str],
) -> ReviewResult:
    scenario, events = game.scenario, game.events
    game_review = GameReview(scenario, events, game.record, side, metric, runs)
    label = f"{label_of(scenario)}-review-{files.slug(side)}-seed-{seed}"
    identity = ["review", scenario.to_dict(), events, side, metric.name, game_review.runs, seed]
    folder = files.claim(settings.out, label, identity)
    told = Commentary(scenario, events, game_review.hold(seed, settings.workers))
    title = tr("{name}: a review for {side}", name=game.title, side=words.side(side))
    data: dict[str, Any] = {"seed": seed} | _data(told)
    result = ReviewResult(
        _data=data,
        _rows=partial(rows_of, data["moments"]),
        _report=partial(review_report, told, title),
        _notices=game.notices,
        folder=folder,
    )
    if folder is not None:
        from airsim.present.pages import replay_page

        page = replay_page(scenario, events, title, both_views(scenario, events), told.curve())
        files.write_text(folder / REPLAY, page)
        publish(
            result,
            partial(review_plots, told, title),
            settings.image_format,
            {scenario.title: scenario.rules},
            partial(repeat, runs=game_review.runs),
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
