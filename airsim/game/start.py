"""All that it takes to play one game again from its first turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from airsim.base import files, maxima
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.commands import arguments
from airsim.engine.live import Sent
from airsim.engine.phase.forces import as_fielded
from airsim.engine.tabletop.policies import Policies, names_of
from airsim.game import saves
from airsim.reading import fields
from airsim.reading.nodes import Node, refuse
from airsim.reading.normalize import Normalizer, validate
from airsim.reading.shapes import Record
from airsim.scenario import loading
from airsim.scenario.formats.dice import Script, load_dice
from airsim.scenario.model import Forces, Scenario
from airsim.scenario.sources import Source
from airsim.scenario.spec import Seed


@dataclass(frozen=True)
class Start:
    scenario: Scenario
    seed: int
    run: int = 0
    script: Script | None = None  # rolls and choices from the table
    policies: Policies = field(default_factory=dict)
    commanders: Policies = field(default_factory=dict)
    sent: Sequence[Sent] = ()  # orders and changes to the ground, in the order of their coming
    later_seeds: Mapping[int, int] = field(default_factory=dict)  # each from that turn on
    # In a campaign: the number of the phase, from 0, and what the earlier ones have left.
    phase: int = 0
    forces: Forces | None = None
    phases_to_come: int = 0

    @property
    def identity(self) -> dict[str, Any]:
        """What tells this game from every other, however often it is saved and taken up again."""
        saved = self.scenario.game
        origin = (saved and saved.origin) or files.fingerprint(self.scenario.to_dict())
        return {"seed": self.seed, "run": self.run, "origin": origin}

    def fielded(self) -> Scenario:
        """Its scenario, with the strengths and damage that it begins with."""
        return self.scenario if self.forces is None else as_fielded(self.scenario, self.forces)

    def to_dict(self, stop_after: int | None = None) -> dict[str, Any]:
        """As a run's summary.json and a saved game hold it."""
        later = {str(turn): seed for turn, seed in self.later_seeds.items()}
        return {
            "seed": self.seed, "run": self.run, "stop_after": stop_after,
            "dice": self.script and self.script.to_dict(), "scenario": self.scenario.to_dict(),
            **names_of(self.policies), **({"later_seeds": later} if later else {}),
            **({"sent": list(self.sent)} if self.sent else {}),
        }  # fmt: skip


class StoredSpec(fields.Spec):
    """What a run's summary.json or a saved game says beside its scenario."""

    seed: Seed
    run: Annotated[int, fields.whole(0, maxima.RUNS)] = 0
    stop_after: fields.Turn | None = None
    turn: fields.Count | None = None  # in a saved game, the one about to be played
    later_seeds: dict[fields.Turn, Seed] = Field(default_factory=dict)


def stored_with(scenario: Scenario) -> StoredSpec | None:
    """Nothing if the scenario was read from a file of its own, or from one side's view."""
    stored, problems = scenario.origin.stored, list[Any]()
    if stored is None or not stored.child("seed"):
        return None
    own = {
        key: one.clone() for key, one in stored.entries().items() if key in StoredSpec.model_fields
    }
    Normalizer(problems).normalize(node := stored.holding(own), Record(StoredSpec))
    spec = validate(StoredSpec, node, problems)
    refuse(problems)
    return spec


def start_of(
    scenario: Scenario,
    stored: StoredSpec | None,
    seed: int | None,
    run: int | None,
    dice: Source | None,
    *,
    is_secret: bool = False,
) -> Start:
    """What is not given comes from the `stored` game, the dice file or a saved position.

    If none of them has a seed, one is drawn: a long one if it `is_secret` from a side.
    """
    later_seeds: Mapping[int, int] = {}
    if seed is None and stored is not None:
        seed, run, later_seeds = stored.seed, stored.run if run is None else run, stored.later_seeds
        dice = dice or (scenario.origin.stored or Node(None)).get("dice").plain() or None
    script = None if dice is None else load_dice(dice, scenario)
    if script is not None:
        seed, run = script.seed if seed is None else seed, script.run if run is None else run
        scenario = scenario.with_notices(script.notices)
    saved, own = scenario.game, None
    if saved is not None and saved.seed is not None:
        own = saved.seed, saved.run
    elif saved is not None:
        own = saves.dice_in_comment(scenario.origin.source)
        if own is None and seed is None and saved.rolled:
            message = tr("the saved game has lost its seed, so it goes on with other dice")
            notice = scenario.tree.get("game").notice("other_dice", message)
            scenario = scenario.with_notices([notice])
    seed, run = arguments.dice_of(seed, run, own, secret=is_secret)
    sent = () if stored is None else sent_in(scenario.origin.stored or Node(None))
    return Start(scenario, seed, run, script, sent=sent, later_seeds=later_seeds)


def sent_in(stored: Node) -> list[Sent]:
    found = []
    for node in stored.get("sent").items():
        sent, turn = node.plain(), str(node.get("turn").value)
        if not (
            turn.isdecimal()
            and any(node.get(key).entries() for key in ("orders", "ground", "dice"))
        ):
            raise InputError(
                node.problem(tr("this file is missing or damaged; restore it from a copy"))
            )
        found.append(sent | {"turn": int(turn)})
    return found


def load_start(
    source: arguments.ScenarioSource,
    overrides: arguments.Overrides,
    orders: arguments.OrderFiles,
    seed: int | None = None,
) -> tuple[Scenario, StoredSpec | None]:
    """A scenario, and what its file says of a game of it. A loaded one says nothing.

    A saved game is played again from its start, unless the call changes it or its `seed`. Then it
    goes on from its position.
    """
    scenario = arguments.scenario_of(source, overrides, orders)
    stored = scenario.origin.stored
    if isinstance(source, Scenario) or stored is None:
        return scenario, None
    if stored.child("position"):
        if overrides or orders or seed is not None:
            return scenario, None
        origin = replace(scenario.origin, written=None)
        scenario = loading.restore(stored.get("scenario").plain(), origin)
    notices = tuple(one for one in scenario.notices if one.code != "start_only")
    return replace(scenario, notices=notices), stored_with(scenario)
