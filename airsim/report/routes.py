"""Each sortie of a rehearsal: where it flies, and when."""

from typing import Any

from airsim.report.story import Sortie, Story


def routes_of(story: Story) -> list[dict[str, Any]]:
    return [_route(sortie, story) for sortie in story.sorties]


def _route(sortie: Sortie, story: Story) -> dict[str, Any]:
    turns = range(sortie.take_off["turn"], int(sortie.end) + 1)
    own = [e for e in story.events if e.get("flight") == sortie.flight and e["turn"] in turns]
    arrivals = [e["turn"] for e in own if e["type"] == "on_task" or e.get("result") == "completed"]
    attacks = [{"flight": e["prey"], "turn": e["turn"]} for e in own if e["type"] == "contact"]
    turned = min((time for time, duty in sortie.activities if duty == "homebound"), default=None)
    out = [place for time, place in sortie.track if turned is None or time <= turned]
    return {
        "flight": sortie.flight,
        "order": sortie.orders[0]["order"] if sortie.orders else None,
        "takes_off": sortie.take_off["turn"],
        "arrives": arrivals[0] if arrivals else None,
        "lands": int(sortie.end) if sortie.ending else None,
        "attacks": attacks[0] if attacks else None,
        "out": out,
        "back": [place for _, place in sortie.track[max(0, len(out) - 1) :]],
        "turns": [{"turns": turns, "hex": place} for turns, place in sortie.turn_ends()],
    }
