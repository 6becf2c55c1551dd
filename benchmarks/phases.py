"""The speed and memory of batches. Run: python benchmarks/phases.py [--million]"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial

import psutil
import simpy
from timing import fastest, report

import airsim

AIRSIM = [sys.executable, "-m", "airsim"]
TIMEOUTS = 500_000


def bare_timeouts():
    def tick(environment):
        for _ in range(TIMEOUTS):
            yield environment.timeout(1)

    environment = simpy.Environment()
    environment.process(tick(environment))
    environment.run()


def front(sectors):
    """Forty flights to each sector of 20 rows. Every sector has the same orders and a storm."""
    airfields, sites, flights, blocked = {}, {}, {}, []
    for sector in range(sectors):
        chance, top = random.Random(1), 20 * sector
        blocked += [[15, top + 10], [15, top + 11]]
        for side, enemy, home, types in (
            ("west", "east", 2, ["Bf-109", "Hs-126", "Ju-87", "Bf-109", "Bf-109"]),
            ("east", "west", 29, ["I-16", "Po-2", "Il-2", "La-5FN", "LaGG-3"]),
        ):
            sites[f"{side}-guns-{sector}"] = {
                "side": side,
                "kind": "flak",
                "hex": [(home + 15) // 2, top + 8],
                "strength": 9,
            }
            for number in range(20):
                field = f"{side}-{sector}-field-{number // 5}"
                airfields[field] = {"side": side, "hex": [home, top + 3 + number // 5 * 5]}
                hex = [chance.choice([11, 12, 13, 14, 16, 17, 18, 19]), top + chance.randint(1, 20)]
                order = [
                    {"type": "patrol", "hex": hex},
                    {"type": "recon", "hex": hex, "turns": 2},
                    {"type": "strike", "site": f"{enemy}-guns-{sector}"},
                    {"type": "escort", "flight": f"{side}-{sector}-{number - 1}"},
                    {"type": "intercept", "hex": hex},
                ][number % 5] | {"start": chance.randint(1, 3)}
                flights[f"{side}-{sector}-{number}"] = {
                    "aircraft": types[number % 5],
                    "airfield": field,
                    "order": order,
                }
    the_map = {"columns": 30, "rows": 20 * sectors, "blocked": blocked}
    return airsim.load({"map": the_map, "airfields": airfields, "sites": sites, "flights": flights})


def peak_megabytes(*arguments):
    """The most that any one process of a command held."""
    with tempfile.TemporaryDirectory() as folder:
        process = psutil.Popen([*AIRSIM, *arguments, "--out", folder], stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, *(one.memory_info().rss for one in [process, *process.children()]))
            time.sleep(0.02)
        assert process.returncode == 0
    return peak / 1e6


def main():
    version = subprocess.run(
        [*AIRSIM, "--version"], capture_output=True, text=True, check=True
    ).stdout
    print(version.strip())
    scenario = airsim.load("hex-331")

    def batch(subject, runs, jobs=1):
        return partial(airsim.batch, subject, runs=runs, seed=1, jobs=jobs)

    timeouts, phases = fastest(bare_timeouts, batch(scenario, 2000), rounds=15)
    yardstick, phase = timeouts / TIMEOUTS, phases / 2000
    name = f"hex-331 in yardsticks ({1e6 * phase:.0f} us over {1e6 * yardstick:.2f} us)"
    report(name, f"{phase / yardstick:.0f}")

    one, two = fastest(batch(scenario, 100_000), batch(scenario, 100_000, jobs=2), rounds=2)
    report("two workers against one, 100,000 runs", f"{one / two:.2f}")

    small, large = fastest(batch(front(1), 40), batch(front(10), 40), rounds=3)
    report(
        f"400 flights against 40 ({25 * large:.0f} ms, {25 * small:.1f} ms a run)",
        f"{large / small:.1f}",
    )

    with tempfile.TemporaryDirectory() as folder:
        for arguments in (["--help"], ["run", "hex-331", "--no-plots"]):
            command = partial(
                subprocess.run, [*AIRSIM, *arguments], cwd=folder, capture_output=True, check=True
            )
            report("airsim " + " ".join(arguments), f"{fastest(command)[0]:.2f} s")

    for runs in (100_000, 1_000_000) if "--million" in sys.argv else ():
        peak = peak_megabytes("batch", "hex-331", "--runs", str(runs))
        report(f"peak memory of any process, {runs:,} runs", f"{peak:.0f} MB")


if __name__ == "__main__":
    main()
