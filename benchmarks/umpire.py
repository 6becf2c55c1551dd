"""A call of the umpire late in a campaign of 50 phases against an early one, in CPU time."""

import tempfile
import time

from timing import report

import airsim

PHASES = 50


def main():
    campaign = {"name": "Kuban", "phases": ["kuban-theatre"] * PHASES}
    # Scouts that never meet, so that the last phase has as much to play as the first.
    scouts = [
        {"side": "soviet", "orders": {"po2": {"type": "recon", "hex": "2011"}}},
        {"side": "german", "orders": {"rama": {"type": "recon", "hex": "0206"}}},
    ]
    with tempfile.TemporaryDirectory() as folder:
        airsim.umpire(campaign, out=folder, seed=1, plots=None)
        times = []
        for _ in range(PHASES - 1):
            start = time.process_time()
            airsim.umpire(folder, scouts, plots=None)
            times.append(time.process_time() - start)
    early, late = min(times[1:5]), min(times[-4:])
    report(f"a late call against an early one ({early:.2f} s, {late:.2f} s)", f"{late / early:.2f}")


if __name__ == "__main__":
    main()
