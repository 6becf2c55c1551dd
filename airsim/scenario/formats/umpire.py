"""The file that makes a folder a game between two players."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from airsim.base import maxima
from airsim.base.errors import Problem
from airsim.base.language import LANGUAGES
from airsim.reading import fields
from airsim.reading.nodes import from_python, refuse
from airsim.reading.normalize import validate
from airsim.reading.shapes import Record
from airsim.reading.yamlfile import read_yaml
from airsim.scenario import consistency
from airsim.scenario.sources import Opened
from airsim.scenario.spec import FileHeaderSpec, Seed

LEAST_BUDGET = 200  # runs in which to write a side's orders
LOWEST_LEVEL, USUAL_LEVEL, HIGHEST_LEVEL = 1, 2, 3  # of the computer
CAUTIOUS, BALANCED, BOLD = STYLES = "cautious", "balanced", "bold"


class UmpireSpec(FileHeaderSpec):
    game: fields.Text
    seed: Seed
    languages: dict[fields.Id, Annotated[str, fields.keywords(LANGUAGES)]] = Field(
        default_factory=dict
    )
    every: Annotated[int, fields.whole(1, maxima.TURNS)] | None = None
    computer: tuple[fields.Id, ...] = ()
    level: Annotated[int, fields.whole(LOWEST_LEVEL, HIGHEST_LEVEL)] = USUAL_LEVEL
    style: Annotated[str, fields.keywords(STYLES)] = BALANCED
    budget: Annotated[int, fields.whole(LEAST_BUDGET, maxima.BUDGET)] | None = None

    def to_dict(self) -> dict[str, Any]:
        chosen: dict[str, Any] = {"every": self.every, "computer": list(self.computer)}
        if self.computer:
            chosen |= {"level": self.level, "style": self.style, "budget": self.budget}
        head = {"game": self.game, "seed": self.seed, "languages": self.languages}
        return head | {key: value for key, value in chosen.items() if value}


def load_umpire(source: Path | Mapping[str, Any], sides: list[str]) -> UmpireSpec:
    problems: list[Problem] = []
    tree = read_yaml(source, problems) if isinstance(source, Path) else from_python(source)
    root = Opened(tree, "umpire", Path(), problems).normalized(Record(UmpireSpec))
    spec = validate(UmpireSpec, root, problems)
    for side, node in root.get("languages").entries().items():
        problems += consistency.known_side(side, node, sides)
    for node in root.get("computer").items():
        problems += consistency.known_side(node.value, node, sides)
    refuse(problems)
    assert spec is not None
    return spec
