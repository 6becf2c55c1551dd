"""A study that lives outside the package. Run this file as you would run `airsim`."""

from typing import Annotated, Unpack

import airsim
from airsim.base import files
from airsim.cli import main
from airsim.commands import options
from airsim.commands.declaration import AppJob, Option, command
from airsim.present.blocks import Report, Text
from airsim.present.result import STUDY_FILES, JsonKey, Result, publish


class Length(Result):
    """How long a phase lasts."""

    turns = JsonKey[list[int]]("The turn in which each game ended.")


@command(
    page="report.html",
    writes=STUDY_FILES,
    job=AppJob("How long it lasts", "Plays a few games.", ("games",)),
)
def length(
    scenario: options.OneScenario,
    *,
    games: Annotated[int, Option("How many games to play.", typed=int, label="games")] = 3,
    **shared: Unpack[options.StudyOptions],
) -> Length:
    """Find in which turn a phase ends."""
    settings = options.Settings(shared)
    loaded = settings.scenario(scenario)
    turns = [airsim.run(loaded, seed=seed).events[-1]["turn"] for seed in range(games)]
    result = Length(
        _data={"turns": turns},
        _report=lambda: Report(loaded.title, [Text(f"{games} games end by turn {max(turns)}.")]),
        _rows=lambda: [["seed", "turn"], *enumerate(turns)],
        folder=files.claim(settings.out, "length", [loaded.to_dict(), games]),
    )
    publish(result, list, None, {loaded.title: loaded.rules}, None)
    return result


if __name__ == "__main__":
    main()
