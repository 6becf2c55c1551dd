"""Who is to play a study's runs, and who hears how far they have got."""

from collections.abc import Callable
from dataclasses import dataclass

Progress = Callable[[int, int], None] | None  # hears the runs played so far, and the total


@dataclass(frozen=True)
class WorkerOptions:
    jobs: int | None = None  # worker processes; by default as many as pay
    scheduler: str | None = None
    progress: Progress = None

    def counter(self, total: int) -> Callable[[int], None]:
        done = 0

        def advance(runs: int) -> None:
            nonlocal done
            done += runs
            if self.progress is not None:
                self.progress(done, total)

        return advance
