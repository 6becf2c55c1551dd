"""The command that tells luck from choices in a played game, with its result and files."""

import os
from functools import partial
from typing import Annotated, Any, Unpack

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.arguments import ScenarioSource
from airsim.commands.declaration import AppJob, Option, command
from airsim.commands.options import Settings, StudyOptions
from airsim.engine.views.view import both_views
from airsim.features.review import played
from airsim.features.review.breakdown import MOST_RUNS, GameReview, WeighedChoice
from airsim.features.review.commentary import Commentary
from airsim.features.review.moments import Moment
from airsim.features.review.report import REPLAY, review_plots, review_report
from airsim.features.review.transcript import RecordedChoice
from airsim.game.files import label_of
from airsim.game.start import load_start, start_of
from airsim.present import words
from airsim.present.estimate_rows import estimate_entries
from airsim.present.result import STUDY_FILES, Entry, JsonKey, Result, publish, rows_of
from airsim.reading.commandline import command_line
from airsim.runner.intervals import EstimateEntry
from airsim.runner.spec import Variant

_SUMS = ("expected", "luck", "choices", "own_choices", "enemy_choices", "percentile")


class ReviewResult(Result):
    """A side's result in one game: `expected` + `luck` + `choices` = `result`.

    If anything was sent between turns, `orders` and `ground` are parts of that sum too.
    """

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
    orders = JsonKey[float]("What both sides' new orders added, if anything came between turns.")
    own_orders = JsonKey[float]("The side's own share of that.")
    enemy_orders = JsonKey[float]("The enemy's share.")
    ground = JsonKey[float]("What the organiser's changes added, in such a game.")
    percentile = JsonKey[float]("How many games in a hundred would have gone worse.")
    estimates = JsonKey[dict[str, EstimateEntry]]("Those figures with their intervals.")
    moments = JsonKey[list[Entry]]("The game cut into rolls, choices and news, with their swings.")
    decisions = JsonKey[list[Entry]]("The side's choices, each against the other options.")
    unweighed = JsonKey[int]("How many of its choices were left out of `decisions`.")


@command(
    page="report.html",
    writes=(*STUDY_FILES, "review", "replay"),
    job=AppJob(
        phrase("Was I unlucky?"),
        phrase("Splits the result of a game into what was expected, luck and choices."),
        ("side", "seed"),
    ),
)
def review(
    game: Annotated[
        ScenarioSource, Option("A scenario, or the folder of a run, a game or a played phase.")
    ],
    *,
    side: Annotated[str, Option("Whose result to explain.", "SIDE")],
    dice: options.Dice = None,
    seed: options.Seed = None,
    run: options.RunNumber = None,
    metric: options.Metric = None,
    runs: Annotated[
        int | None, Option("Runs from each position: 1000, or fewer in a long game.", typed=int)
    ] = None,
    **shared: Unpack[StudyOptions],
) -> ReviewResult:
    """Tell luck from choices in a played game.

    It splits a side's result into what was expected, luck and choices, by playing on from each
    position of the game. A scenario is first played as `run` would play it.
    """
    settings = Settings(shared)
    runs = None if runs is None else arguments.whole("runs", runs, 2, MOST_RUNS)
    if isinstance(game, str | os.PathLike) and game and os.path.isdir(files.expand_home(game)):
        message = tr("a stored game is reviewed as it was played; leave this out")
        orders, changes = settings.orders or None, settings.changes or None
        arguments.refuse_given(message, dice=dice, run=run, orders=orders, overrides=changes)
        found = played.from_folder(files.expand_home(game))
        seed = arguments.seed_of(found.seed if seed is None else seed)
        repeat = partial(command_line, "review", game)
    else:
        scenario, stored = load_start(game, settings.changes, settings.orders)
        if seed is None and stored and (stored.stop_after or scenario.turns) < scenario.turns:
            raise InputError(Problem(played.unfinished(), scenario.origin.source))
        start = start_of(scenario, stored, seed, run, dice)
        found, seed = played.from_start(start), start.seed
        dice_file = dice if isinstance(dice, str | os.PathLike | None) else "DICE.yaml"
        again = start.scenario.origin.command
        repeat = partial(again, "review", dice=dice_file, run=start.run or None)
    side = arguments.side_among(side, found.scenario.sides, "side")
    scenario, events = found.scenario, found.events
    column = Variant(scenario.name, scenario).formula(metric or f"side.{side}.margin").column
    game_review = GameReview(scenario, events, found.record, side, column, runs)
    label = f"{label_of(scenario)}-review-{files.slug(side)}-seed-{seed}"
    identity = ["review", scenario.to_dict(), events, side, column.name, game_review.runs, seed]
    folder = files.claim(settings.out, label, identity)
    commentary = Commentary(scenario, events, game_review.measure(seed, settings.workers))
    title = tr("{name}: a review for {side}", name=found.title, side=words.side(side))
    data: dict[str, Any] = {"seed": seed} | _data(commentary)
    result = ReviewResult(
        _data=data,
        _rows=partial(rows_of, data["moments"]),
        _report=partial(review_report, commentary, title),
        _notices=found.notices,
        folder=folder,
    )
    if folder is not None:
        from airsim.present.pages import replay_page

        page = replay_page(
            scenario, events, title, both_views(scenario, events), commentary.curve()
        )
        files.write_text(folder / REPLAY, page)
    plots, rules = partial(review_plots, commentary, title), {scenario.title: scenario.rules}
    repeat = partial(repeat, seed=seed, side=side, metric=metric, runs=game_review.runs)
    links = {tr("Replay the game with its chances"): REPLAY}
    publish(result, plots, settings.image_format, rules, repeat, links)
    return result


def _data(commentary: Commentary) -> dict[str, Any]:
    breakdown = commentary.breakdown
    sums = {name: getattr(breakdown, name) for name in _SUMS} | breakdown.news
    return {
        "side": breakdown.side,
        "metric": breakdown.metric.name,
        "goal": "maximize" if breakdown.good > 0 else "minimize",
        "runs": breakdown.runs,
        "result": breakdown.result,
        **{name: one.mean for name, one in sums.items()},
        "estimates": estimate_entries(sums | {"win": breakdown.chance}),
        "moments": [_moment(commentary, one) for one in breakdown.moments],
        "decisions": [_decision(commentary, one) for one in breakdown.weighed],
        "unweighed": breakdown.unweighed,
    }


def _place(commentary: Commentary, event: int) -> dict[str, Any]:
    entry = commentary.events[event]
    return {"event": event} | {key: entry.get(key) for key in ("turn", "fight", "stage")}


def _choice(commentary: Commentary, choice: RecordedChoice) -> dict[str, Any]:
    named = {key: getattr(choice, key) for key in ("flight", "chosen", "default")}
    return named | {"side": commentary.side_of(choice)}


def _moment(commentary: Commentary, moment: Moment) -> dict[str, Any]:
    first, last = commentary.span_of(moment)
    own: dict[str, Any]
    place = _place(commentary, first)
    if moment.news is not None:
        own = {"kind": moment.kind, "side": moment.news.side}
        place |= {"turn": moment.news.answer["turn"], "fight": None, "stage": None}
    elif moment.choice is None:
        own = {"kind": "luck", "rolls": len(moment.entries), "last_event": last}
    else:
        own = {"kind": "choice"} | _choice(commentary, moment.choice)
    figures = estimate_entries({"swing": moment.swing, "value": moment.value, "win": moment.chance})
    text = {"text": commentary.text(moment), "sure": moment.sure}
    return own | place | text | figures


def _decision(commentary: Commentary, one: WeighedChoice) -> dict[str, Any]:
    return {
        "kind": one.choice.kind,
        **_place(commentary, commentary.logged_at(one.choice.event)),
        **_choice(commentary, one.choice),
        "by_doctrine": not one.choice.departs,
        "best": one.best,
        "sure": one.sure,
        "missed": one.missed,
        "against_doctrine": one.against_doctrine.to_dict(),
        "against_best": one.against_best.to_dict(),
        "options": estimate_entries(one.options),
    }
