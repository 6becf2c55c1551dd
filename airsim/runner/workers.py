"""Where chunks are played: in this process, in worker processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import pickle
import pkgutil
import signal
import threading
import time
import uuid
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from airsim.base.errors import InputError, WorkError
from airsim.base.language import tr
from airsim.runner.chunks import Chunk, Rows, Task, play_chunk, play_elsewhere
from airsim.runner.worker_options import WorkerOptions
from airsim.version import VERSION

_MOST_ATTEMPTS = 5
_SECONDS_WITHOUT_WORKERS = 60
_SECONDS_BETWEEN_COUNTS = 0.5
_IDLE_SECONDS = 300
# Below this many flights times runs, the work is done sooner than workers can start.
_LEAST_WORK_FOR_WORKERS = 16_000


class Workers:
    """Plays each task when its result is asked for. Subclasses play several ahead."""

    ahead = 1

    def __init__(self, progress: Callable[[int], None] | None = None) -> None:
        self._progress = progress

    def stream(
        self, tasks: Iterable[Task], stored: Callable[[Task], Chunk | None] = lambda _: None
    ) -> Iterator[tuple[Task, Chunk, bool]]:
        """The chunks in the order of the tasks, whoever plays them, each with whether it is new."""
        pending: deque[tuple[Task, Any]] = deque()
        for task in tasks:
            pending.append((task, stored(task) or self._submit(task)))
            while len(pending) >= self.ahead:
                yield self._finish(*pending.popleft())
        while pending:
            yield self._finish(*pending.popleft())

    def close(self) -> None:
        """Stop whatever is still running."""

    def _finish(self, task: Task, ticket: Any) -> tuple[Task, Chunk, bool]:
        new = not isinstance(ticket, Chunk)
        chunk = self._collect(task, ticket) if new else ticket
        if self._progress is not None:
            self._progress(task.stop - task.start)
        return task, chunk, new

    def _submit(self, task: Task) -> Any:
        return None

    def _collect(self, task: Task, ticket: Any) -> Chunk:
        return play_chunk(task)


class _Processes(Workers):
    """loky, unlike the standard pool, does not run the user's script again in each worker."""

    def __init__(self, count: int, progress: Callable[[int], None] | None) -> None:
        super().__init__(progress)
        self.ahead = 3 * count
        self._count = count
        self._pool: Any = None

    def close(self) -> None:
        if self._pool is not None:
            pool, self._pool = self._pool, None
            pool.shutdown(wait=True, kill_workers=True)

    def _submit(self, task: Task) -> Any:
        import loky

        with _interrupts_held():
            if self._pool is None:
                self._pool = loky.ProcessPoolExecutor(
                    self._count,
                    context=loky.backend.get_context("loky"),
                    timeout=_IDLE_SECONDS,
                    initializer=_prepare_worker,
                    initargs=(os.getpid(),),
                    env={"OPENBLAS_NUM_THREADS": "1"},
                )
            try:
                return self._pool, self._pool.submit(play_elsewhere, task.packed())
            except loky.BrokenProcessPool:
                return self._pool, None

    def _collect(self, task: Task, ticket: Any) -> Chunk:
        import loky

        for _ in range(_MOST_ATTEMPTS):
            pool, future = ticket
            try:
                if future is not None:
                    chunk: Chunk = future.result()
                    return chunk
            except loky.BrokenProcessPool:
                pass  # A worker died, and took the pool's other tasks with it.
            if pool is self._pool:
                self.close()
            ticket = self._submit(task)
        raise _keeps_dying(task)


class _PlayedOnUnpickling:
    """A task that is played by unpickling it.

    A Dask worker that cannot unpickle its instructions drops out without a word to the client. One
    that is told only to call `pickle.loads` sends back what went wrong.
    """

    def __init__(self, task: Task) -> None:
        self._task = task

    def __reduce__(self) -> tuple[Callable[[Task], Chunk], tuple[Task]]:
        return play_elsewhere, (self._task,)


class _Cluster(Workers):
    def __init__(self, address: str, progress: Callable[[int], None] | None) -> None:
        super().__init__(progress)
        try:
            from distributed import Client
        except ImportError:
            raise InputError(tr('a cluster needs Dask: pip install ".[cluster]"')) from None
        try:
            self._client = Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            message = tr("cannot reach the Dask scheduler at {address}: {error}")
            raise WorkError(message.format(address=address, error=error)) from None
        self._counted = self._workers_seen = time.monotonic()
        try:
            with _cluster_errors():
                self._check_versions()
                self._count_workers()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        # A client that has lost its scheduler logs a traceback when told to stop reconnecting.
        def is_worth_logging(record: logging.LogRecord) -> bool:
            return not record.exc_info or isinstance(record.exc_info[1], Exception)

        log = logging.getLogger("distributed.client")
        log.addFilter(is_worth_logging)
        try:
            self._client.close()
        finally:
            log.removeFilter(is_worth_logging)

    def _submit(self, task: Task) -> Any:
        with _cluster_errors():
            sealed = pickle.dumps(_PlayedOnUnpickling(task.packed()))
            return self._client.submit(pickle.loads, sealed, key=f"airsim-{uuid.uuid4()}")

    def _collect(self, task: Task, ticket: Any) -> Chunk:
        from distributed import KilledWorker

        with _cluster_errors():
            for _ in range(_MOST_ATTEMPTS):
                try:
                    return self._wait_for(ticket)
                except KilledWorker:
                    ticket = self._submit(task)
                except Exception:
                    if ticket.status == "error":
                        self._check_versions()  # The worker may have joined since the last check.
                    raise
        raise _keeps_dying(task)

    def _wait_for(self, ticket: Any) -> Chunk:
        while True:
            if time.monotonic() - self._counted >= _SECONDS_BETWEEN_COUNTS:
                self._count_workers()
            try:
                chunk: Chunk = ticket.result(timeout=2)
            except TimeoutError:
                if ticket.status == "error":
                    raise
            else:
                return chunk

    def _count_workers(self) -> None:
        """Keep enough tasks waiting for all the workers, including any that joined later."""
        threads = sum(self._client.nthreads().values()) if self._client.status == "running" else 0
        self.ahead, self._counted = 3 * max(2, threads), time.monotonic()
        if threads:
            self._workers_seen = self._counted
        elif self._counted - self._workers_seen > _SECONDS_WITHOUT_WORKERS:
            raise WorkError(tr("the Dask cluster has no workers"))

    def _check_versions(self) -> None:
        # The question is put with the standard library alone, which every machine has.
        question = pkgutil.resolve_name, "airsim:__version__"
        try:
            answers = {tr("scheduler"): self._client.run_on_scheduler(*question)}
        except (ImportError, AttributeError) as error:
            answers = {tr("scheduler"): error}
        for address, answer in self._client.run(*question, on_error="return").items():
            if not isinstance(answer, OSError):  # A worker that has just died is no obstacle.
                answers[tr("worker {address}", address=address)] = answer
        for who, answer in answers.items():
            if answer == VERSION:
                continue
            if isinstance(answer, str):
                message = tr(
                    "the Dask {who} has airsim {answer}; "
                    "install airsim {version} there and start it again"
                )
            else:
                message = tr(
                    "the Dask {who} cannot import airsim ({answer}); "
                    "install airsim {version} there and start it again"
                )
            raise WorkError(message.format(who=who, answer=answer, version=VERSION)) from None


@contextmanager
def _cluster_errors() -> Iterator[None]:
    from distributed import CancelledError

    try:
        yield
    except (CancelledError, OSError, ImportError) as error:
        raise WorkError(tr("the Dask cluster failed: {error}", error=error)) from None


@contextmanager
def start_workers(worker_options: WorkerOptions, runs: int, flights: int) -> Iterator[Workers]:
    """Workers for that many runs in all, of scenarios with about that many flights."""
    jobs, progress = worker_options.jobs, worker_options.counter(runs)
    if worker_options.scheduler is not None:
        workers: Workers = _Cluster(worker_options.scheduler, progress)
    elif multiprocessing.current_process().daemon:
        workers = Workers(progress)  # A worker of the caller's own pool may have no children.
    else:
        if jobs is None and runs * flights >= _LEAST_WORK_FOR_WORKERS:
            import loky

            jobs = loky.cpu_count()
        workers = _Processes(jobs, progress) if jobs and jobs > 1 else Workers(progress)
    try:
        yield workers
    finally:
        workers.close()


def _keeps_dying(task: Task) -> WorkError:
    message = tr("workers died {count} times on runs {first} to {last}")
    return WorkError(message.format(count=_MOST_ATTEMPTS, first=task.start, last=task.stop - 1))


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so a Ctrl-C while they start up prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if os.name == "nt":  # There a process keeps the id of its dead parent.
            import psutil

            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent).wait()
        else:
            while os.getppid() == parent:
                time.sleep(0.3)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def gather(
    workers: Workers, tasks: Iterable[Task], read: Callable[[Task, Rows], Rows]
) -> dict[int, Rows]:
    """Play the tasks, and join by variant what `read` makes of each chunk's rows."""
    parts = defaultdict(list)
    for task, chunk, _ in workers.stream(tasks):
        parts[task.variant].append(read(task, chunk.rows))
    return {variant: np.concatenate(own) for variant, own in parts.items()}
