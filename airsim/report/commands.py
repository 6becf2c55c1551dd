"""Command lines that repeat a result."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from airsim.reading.yamlfile import one_line
from airsim.scenario.model import Scenario


def quoted(argument: object) -> str:
    """Double quotes, where they suffice, since cmd, PowerShell and sh all take them."""
    text = str(argument)
    if re.fullmatch(r"[\w./=:+-]+", text):
        return text
    if re.search(r'["$`!]|\\\\|\\$', text):
        return "'" + text.replace("'", "'\\''") + "'"
    return f'"{text}"'


def value_text(value: Any) -> str:
    # Every scalar is read as text anyway, so quotes round digits would only need escaping.
    return re.sub(r'"(\w+)"', r"\1", one_line(_plain(value)))


def settings(overrides: Mapping[str, Any]) -> list[str]:
    return [part for path, v in overrides.items() for part in ("--set", f"{path}={value_text(v)}")]


def command(*arguments: object) -> str:
    return " ".join(["airsim", *map(quoted, arguments)])


def scenario_arguments(scenario: Scenario) -> Iterable[str]:
    """How to name a scenario again. One that a program built has no file, so a name stands in."""
    origin = scenario.origin
    return [origin.source, *settings(origin.overrides)] if origin.source else ["SCENARIO.yaml"]


def replay_command(scenario: Scenario, seed: int, run: int) -> str:
    return command("run", *scenario_arguments(scenario), "--seed", seed, "--run", run)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if value is None or type(value) in (bool, int, float) else str(value)
