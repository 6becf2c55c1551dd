"""The result of one air phase."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.errors import Notice
from airsim.engine.commanders import Deciders
from airsim.engine.views.view import known_metrics, view_of
from airsim.game.files import label_of, seed_label, view_label, write_run
from airsim.game.report import run_report, run_title, view_title
from airsim.game.start import Start
from airsim.present.result import TABLE_NAMES, JsonKey, Result, rows_of
from airsim.rules.events import Event
from airsim.scenario.known import own_notices
from airsim.scenario.model import Scenario
from airsim.version import stamp

# A scenario and its events, with the numbers that tell them from those of other phases and runs.
Recorded = tuple[Scenario, list[Event], dict[str, int]]


@dataclass(kw_only=True, repr=False)
class Run(Result):
    """One air phase that has been played."""

    seed = JsonKey[int]("A side's view has none.")
    run = JsonKey[int]("Which run of the seed's batch it is. A side's view has none.")
    side = JsonKey[str]("Whose view it is, if it is one.")
    metrics = JsonKey[dict[str, float]]("By name.")
    events = JsonKey[list[Event]]("All that happened, in order.")
    policies = JsonKey[dict[str, str]]("The name of each side's policy, if any has one.")
    commanders = JsonKey[dict[str, str]]("The name of each side's commander, if any has one.")
    finished = JsonKey[bool]("From `referee`: whether the game was played to its end.")
    dice = JsonKey[dict[str, Any]]("From `referee`: the dice file that repeats the game.")

    _state: Callable[[], dict[str, Any]] = field(default=dict, compare=False)

    @property
    def state(self) -> dict[str, Any]:
        """The position at the end, as a scenario that goes on from there. A view has none."""
        return self._state()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_state": partial(dict, self.state)}


@dataclass(frozen=True)
class GameSoFar:
    """A game as far as it has been played."""

    start: Start
    scenario: Scenario  # with all that was added in play
    stop_after: int | None  # its last turn, if it is not over
    events: list[Event]
    metrics: dict[str, float]
    notices: Sequence[Notice]  # about what the dice file held in vain
    rolls_skipped: int  # of the dice file, as a saved position had used them already
    position: Callable[[], dict[str, Any]]


def run_result(
    played: GameSoFar,
    claim: Callable[[str, object], Path | None],
    image_format: str | None,
    side: str | None = None,
) -> Run:
    """`claim` gives the folder for a label and a content. With `side`, only its view is made."""
    start, events, values = played.start, played.events, played.metrics
    scenario, seed, run = played.scenario, start.seed, start.run
    if side is None:
        notices, title = [*scenario.notices, *played.notices], run_title(scenario.title, seed, run)
        head: dict[str, Any] = {"seed": seed, "run": run}
        stored, skipped = start.to_dict(played.stop_after), played.rolls_skipped
        folder = claim(
            f"{label_of(scenario)}-{seed_label(seed)}" + f"-run-{run}" * bool(run), stored
        )
    else:
        view = view_of(scenario, events, side)
        values, notices = known_metrics(scenario, values, view), own_notices(scenario, side)
        scenario, events, skipped = view.scenario, view.events, 0
        title, head = view_title(scenario.title, side), {"side": side}
        stored = {"scenario": scenario.to_dict()}
        folder = claim(view_label(scenario, side), [stored, events])
    policies = {one: policy for one, policy in start.policies.items() if side in (None, one)}
    commanders = {one: own for one, own in start.commanders.items() if side in (None, one)}
    deciders = Deciders(policies, commanders)
    data = head | deciders.names() | {"metrics": values}
    result = Run(
        _data=data | {"events": events},
        _report=partial(run_report, scenario, events, values, title, skipped, deciders),
        _rows=partial(rows_of, [values if side else head | values]),
        _tables=tables_of([(scenario, events, {} if side else {"run": run})]),
        _notices=notices,
        _state=dict if side else played.position,
        folder=folder,
    )
    if folder is not None:
        summary = stamp() | data | {"warnings": result.warnings} | stored
        files.write_json(folder / "summary.json", summary)
        write_run(folder, scenario, events, values, title, image_format)
    return result


def tables_of(phases: Sequence[Recorded]) -> dict[str, Callable[[], Iterable[Any]]]:
    """Every table of phases whose events are at hand. Each is made only if it is asked for."""
    return {name: partial(_tabulated, name, phases) for name in TABLE_NAMES}


def _tabulated(name: str, phases: Sequence[Recorded]) -> list[Any]:
    from airsim.runner.tables import Tabulator

    tabulator = Tabulator([name], tuple(phases[0][2]))
    for scenario, events, keys in phases:
        tabulator.add(scenario, events, *keys.values())
    return [tabulator.table(name)]
