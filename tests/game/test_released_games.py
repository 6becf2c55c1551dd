"""A seed gives the game that it gave in release 0.1.0.

`stored/games` holds 200 generated scenarios, and that release's digests of their games and of the
shipped scenarios'. A digest changes only where a wrong result is corrected.
"""

import gzip
import hashlib
import json
from pathlib import Path

import pytest

import airsim

GAMES = Path(__file__).parents[1] / "stored" / "games"
GENERATED = json.loads(gzip.decompress((GAMES / "generated.json.gz").read_bytes()))
DIGESTS = json.loads((GAMES / "digests.json").read_text("utf-8"))


def digest(value):
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()


def digests_of(name):
    found = {}
    for combat in ("pool", "d10"):
        scenario = airsim.load(GENERATED.get(name, name), overrides={"rules.combat": combat})
        runs = [airsim.run(scenario, seed=1, run=run) for run in range(3)]
        # The first event only says which airsim wrote the rest.
        found[f"{combat} events"] = digest([run.events[1:] for run in runs])
        found[f"{combat} metrics"] = digest([run.metrics for run in runs])
    return found


@pytest.mark.parametrize("name", DIGESTS)
def test_a_seed_gives_the_released_game(name):
    assert digests_of(name) == DIGESTS[name]
