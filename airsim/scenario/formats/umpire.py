"""The file that makes a folder a game between two players."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from airsim.base import maxima
from airsim.base.errors import Problem
from airsim.base.language import LANGUAGES
from airsim.reading import fields
from airsim.reading.nodes import refuse
from airsim.reading.shapes import Record
from airsim.reading.tidy import validate
from airsim.reading.yamlfile import read_yaml
from airsim.scenario import consistency
from airsim.scenario.sources import Opened
from airsim.scenario.spec import Seed, Stamped

LEAST_BUDGET = 200  # runs in which to write a side's orders


class UmpireSpec(Stamped):
    game: fields.Text
    seed: Seed
    languages: dict[fields.Id, Annotated[str, fields.keywords(LANGUAGES)]] = Field(
        default_factory=dict
    )
    computer: tuple[fields.Id, ...] = ()
    budget: Annotated[int, fields.whole(LEAST_BUDGET, maxima.BUDGET)] | None = None


def load_umpire(path: Path, sides: list[str]) -> UmpireSpec:
    problems: list[Problem] = []
    root = Opened(read_yaml(path, problems), path.stem, path.parent, problems).tidied(
        Record(UmpireSpec)
    )
    spec = validate(UmpireSpec, root, problems)
    for side, node in root.get("languages").entries().items():
        problems += consistency.known_side(side, node, sides)
    for node in root.get("computer").items():
        problems += consistency.known_side(node.value, node, sides)
    refuse(problems)
    assert spec is not None
    return spec
