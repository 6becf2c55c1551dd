"""Work that takes time is done in other processes, so that it never holds up an edit."""

import itertools
import os
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import loky.backend
import psutil

from airsim.base import files, language, registry
from airsim.base.errors import InputError, Problem, WorkError
from airsim.base.language import tr
from airsim.scenario.sources import shipped_folder

_STOP = "stop"
_SECONDS_TO_STOP = 2
_MOST_JOBS = 4
# An edit comes first, then the chances of the plan, and then a job.
_PREVIEW_NICENESS, _JOB_NICENESS = 6, 19


class StoppedError(Exception):
    pass


@dataclass(frozen=True)
class Call:
    """A call of a function in `tasks`, which is also given `progress`."""

    name: str
    arguments: dict[str, Any]
    lang: str = field(default_factory=language.current)
    additions: bytes = field(default_factory=registry.additions)


class Worker:
    """A process that makes one call at a time. It ends when its pipe is closed."""

    def __init__(self, folder: Path) -> None:
        context = loky.backend.get_context("loky")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(theirs, folder), env={"OPENBLAS_NUM_THREADS": "1"}
        )
        self._process.start()
        self._sending = threading.Lock()
        theirs.close()

    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def make(self, call: Call, progress: Callable[[int, int], None] = lambda *_: None) -> Any:
        try:
            self._send(call)
            while isinstance(answer := self._pipe.recv(), tuple):
                progress(*answer)
        except (EOFError, OSError):
            raise WorkError(tr("the process that did this work has ended")) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        """The call ends at its next report of progress."""
        with suppress(OSError):
            self._send(_STOP)

    def lower_priority(self, niceness: int) -> None:
        """Its child processes inherit the priority. Windows has classes instead of numbers."""
        windows_class = "IDLE_PRIORITY_CLASS" if niceness > 10 else "BELOW_NORMAL_PRIORITY_CLASS"
        with suppress(psutil.Error):
            psutil.Process(self._process.pid).nice(getattr(psutil, windows_class, niceness))

    def end(self) -> None:
        if self.is_alive():
            with suppress(psutil.Error):
                own = psutil.Process(self._process.pid)
                for process in [*own.children(recursive=True), own]:
                    with suppress(psutil.Error):
                        process.kill()
        self._process.join()

    def _send(self, message: object) -> None:
        with self._sending:
            self._pipe.send(message)


def _serve(pipe: Any, folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.chdir(folder)
    tasks = import_module("airsim.webapp.tasks")

    def progress(done: int, total: int) -> None:
        if pipe.poll():
            raise StoppedError
        pipe.send((done, total))

    with suppress(EOFError, OSError), files.confined_to(folder, shipped_folder()):
        while True:
            if (call := pipe.recv()) == _STOP:
                continue
            registry.adopt(call.additions)
            try:
                with language.speaking(call.lang):
                    answer = getattr(tasks, call.name)(progress=progress, **call.arguments)
            except Exception as error:
                answer = presentable(error)
            pipe.send(answer)


def presentable(error: Exception) -> Exception:
    """An error that a page can show. An unexpected one is a bug, and is printed as well."""
    if isinstance(error, InputError | WorkError | StoppedError):
        return error
    if isinstance(error, OSError):
        return InputError(Problem(error.strerror or str(error), str(error.filename or "")))
    traceback.print_exception(error)
    return WorkError(tr("airsim has met a fault of its own: {fault}", fault=repr(error)))


def problems_of(error: Exception) -> tuple[Problem, ...]:
    return error.errors if isinstance(error, InputError) else (Problem(str(error)),)


class PreviewWorker:
    """Works out the chances of whichever plan was asked about last."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._worker = folder, Worker(folder)
        self._tickets, self._latest, self._busy = itertools.count(), 0, threading.Lock()
        self._replacing, self._has_ended = threading.Lock(), False

    def make(self, call: Call) -> Any:
        ticket = self._latest = next(self._tickets)
        self._worker.stop()
        with self._busy:
            if ticket != self._latest:
                raise StoppedError
            with self._replacing:
                if self._has_ended:  # A new process would keep the app from closing.
                    raise StoppedError
                if not self._worker.is_alive():
                    self._worker = Worker(self._folder)
            self._worker.lower_priority(_PREVIEW_NICENESS)
            return self._worker.make(call)

    def stop(self) -> None:
        self._worker.stop()

    def end(self) -> None:
        with self._replacing:
            self._has_ended = True
        self._worker.end()


@dataclass
class Job:
    id: int
    title: str
    file: str  # that it is about
    call: Call
    state: str = "running"  # then stopping, and done, cancelled or failed
    done: int = 0
    total: int = 0
    page: str | None = None
    problems: tuple[Problem, ...] = ()
    offers: list[dict[str, Any]] = field(default_factory=list)  # each with its share and orders
    searched: dict[str, Any] = field(default_factory=dict)  # the scenario that they are for
    taken: int | None = None  # the offer that was put into the plan last
    dismissed: bool = False

    @property
    def is_busy(self) -> bool:
        return self.state in ("running", "stopping")


class Jobs:
    """The app's jobs. Each has a process of its own, and one more process is kept ready."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._ready = folder, Worker(folder)
        self._working: dict[int, Worker] = {}
        self._lock, self._has_ended = threading.Lock(), False
        self.all: list[Job] = []

    def start(self, title: str, file: str, call: Call, when_done: Callable[[Job], None]) -> Job:
        with self._lock:
            if self._has_ended:
                raise StoppedError
            if len(self._working) >= _MOST_JOBS:
                raise InputError(tr("enough is being worked on; wait for one, or cancel it"))
            self.all.append(job := Job(len(self.all), title, file, call))
            self._working[job.id], self._ready = self._ready, Worker(self._folder)
        threading.Thread(target=self._run, args=(job, when_done), daemon=True).start()
        return job

    def _run(self, job: Job, when_done: Callable[[Job], None]) -> None:
        worker = self._working[job.id]
        worker.lower_priority(_JOB_NICENESS)
        try:
            with language.speaking(job.call.lang):
                done = worker.make(job.call, lambda *n: vars(job).update(done=n[0], total=n[1]))
            vars(job).update(done)
            when_done(job)
            ending = "done"
        except (InputError, WorkError, StoppedError) as error:
            ending = "cancelled" if job.state == "stopping" else "failed"
            job.problems = problems_of(error) if ending == "failed" else ()
        worker.end()
        with self._lock:
            del self._working[job.id]
            job.state = ending

    def cancel(self, id: int) -> None:
        with self._lock:
            if (worker := self._working.get(id)) is None:
                return
            self.all[id].state = "stopping"
        worker.stop()
        timer = threading.Timer(_SECONDS_TO_STOP, worker.end)
        timer.daemon = True
        timer.start()

    def end(self) -> None:
        with self._lock:
            self._has_ended, workers = True, [self._ready, *self._working.values()]
        for worker in workers:
            worker.end()
