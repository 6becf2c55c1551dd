"""Files that the user names for saving: a position or a roster."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from airsim import files
from airsim.errors import InputError
from airsim.reading.nodes import Node
from airsim.reading.yamlfile import dump_yaml, read_yaml
from airsim.scenario.formats.campaign import Campaign
from airsim.scenario.model import Scenario


@dataclass(frozen=True)
class Save:
    """It is guarded when it is named, and again when it is written."""

    path: Path
    is_earlier: Callable[[Node], bool]
    inputs: tuple[object, ...] = ()

    def __post_init__(self) -> None:
        self._guard()

    def write(self, document: object, comment: str) -> None:
        self._guard()
        files.write_text(self.path, dump_yaml(document, comment))

    def _guard(self) -> None:
        files.guard(self.path, self._holds_earlier, *self.inputs)

    def _holds_earlier(self, path: Path) -> bool:
        try:
            root = read_yaml(path, [])
        except InputError:
            return not path.stat().st_size
        return bool(root.child("version")) and self.is_earlier(root)


def of_game(path: str | os.PathLike[str], scenario: Scenario, *inputs: object) -> Save:
    def is_earlier(root: Node) -> bool:
        return bool(root.child("game")) and root.get("name").value == scenario.name

    return Save(files.at_home(path), is_earlier, (scenario.origin.source, *inputs))


def of_roster(path: str | os.PathLike[str], campaign: Campaign, *inputs: object) -> Save:
    def is_earlier(root: Node) -> bool:
        return (
            bool(root.child("next_phase"))
            and root.get("flights").entries().keys() == campaign.flights.keys()
        )

    return Save(files.at_home(path), is_earlier, inputs)
