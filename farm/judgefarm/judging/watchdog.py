"""Watches all of a slot's processes: for a page past its limits, and for a machine at fault."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from judgefarm.model.app import Limits
from judgefarm.sandbox.processes import descendants, kill
from judgefarm_kit.browser.connection import BrowserLost, Connection
from judgefarm_kit.unmet import Runaway

TICK_S = 0.25
TICKS_PER_SEARCH = 4
# After a longer gap between two ticks, the page's own waits for the browser may have run out.
SLEEP_S = 5
# One action may leave the kit waiting this long while nothing computes.
STALL_S = 8
IDLE_SHARE = 0.25
# A case that has used this much of its deadline, mostly in waiting for the app, is given up.
SLOW_SHARE = 0.8
# After a failure, the slot has this long to save evidence before its processes are killed.
GRACE_S = 4
# What Playwright's processes and its browser may take on top of the app's limit.
PLAYWRIGHT_MB = 1024
BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)
# Chrome starts these again silently, and the page only sees requests or storage fail.
SERVICES = {"network.mojom.NetworkService": "network", "storage.mojom.StorageService": "storage"}
# It may start twice, while Chrome finds out what the machine can do.
LATE_SERVICES = {"--type=gpu-process": "GPU"}


class TooSlow(Runaway):
    """No single step went past a limit, but the whole case would miss its deadline."""


@dataclass
class _Usage:
    cpu_s: float = 0
    memory: int = 0
    is_busy: bool = False


def _usage_of(process: psutil.Process) -> _Usage | None:
    with suppress(psutil.Error), process.oneshot():
        cpu, memory, status = process.cpu_times(), process.memory_info(), process.status()
        if status != psutil.STATUS_ZOMBIE:
            own = memory.rss - getattr(memory, "shared", 0)
            return _Usage(cpu.user + cpu.system, own, status in BUSY)
    return None


class Watchdog:
    """Watches one browser for as long as it runs, and ends a wait with `Connection.fail`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._usages: dict[psutil.Process, _Usage] = {}
        self._services: dict[psutil.Process, str] = {}
        self._memory_before: int | None = None
        self._has_shown_a_page = self._is_relaxed = False
        self._cpu_s = self._stalled_s = self._waited_s = 0.0
        self._last_wait: float | None = None

    @contextmanager
    def watching(self, limits: Limits) -> Iterator[None]:
        """Enforces limits in a block. Until `begin_checkpoint`, the build has only a time limit."""
        self._memory_before, self._waited_s = None, 0
        has_ended = threading.Event()
        thread = threading.Thread(target=self._watch, args=(limits, has_ended), daemon=True)
        self._last_tick = time.time()
        thread.start()
        try:
            yield
        finally:
            has_ended.set()
            thread.join()
            self._check_for_sleep()
            self.check_services()

    @contextmanager
    def relaxed(self) -> Iterator[None]:
        """Lets Playwright and its browser work, which keep their own time and come and go."""
        self._is_relaxed = True
        try:
            yield
        finally:
            with self._lock:
                self._is_relaxed, self._cpu_s = False, 0

    def begin_checkpoint(self) -> None:
        with self._lock:
            if self._memory_before is None:
                self._search(SERVICES)
                self._measure()
                self._memory_before = self._memory
            elif not self._has_shown_a_page:
                self._has_shown_a_page = True
                self._search(LATE_SERVICES)
            self._cpu_s = 0

    def check_services(self) -> None:
        for process, name in list(self._services.items()):
            if not _usage_of(process):
                self._blame_machine(f"the browser's {name} process was killed")

    def _watch(self, limits: Limits, has_ended: threading.Event) -> None:
        began, ticks = time.monotonic(), 0
        while not has_ended.wait(TICK_S):
            ticks += 1
            self._check_for_sleep()
            with self._lock:
                if ticks % TICKS_PER_SEARCH == 0:
                    self._search({} if self._is_relaxed else SERVICES | LATE_SERVICES)
                self._count_tick()
                breach = self._breach(limits, time.monotonic() - began)
            self.check_services()
            if breach:
                self._connection.fail(breach)
            if self._connection.failure:
                is_urgent = self._is_past(limits.memory_mb)
                if is_urgent or not has_ended.wait(GRACE_S):
                    self._services.clear()
                    kill(descendants(os.getpid()))
                return

    def _count_tick(self) -> None:
        """Adds up one tick. Ticks count, not seconds, since a busy machine has fewer of them."""
        cpu_s = self._measure()
        wait = self._connection.waiting_since
        others = (each for process, each in self._usages.items() if process.pid != os.getpid())
        is_idle = cpu_s < IDLE_SHARE * TICK_S and not any(each.is_busy for each in others)
        self._cpu_s += cpu_s
        self._waited_s += TICK_S if wait or self._memory_before is None else 0
        if not wait or wait != self._last_wait:
            self._stalled_s = 0
        elif is_idle:
            self._stalled_s += TICK_S
        self._last_wait = wait

    def _breach(self, limits: Limits, seconds: float) -> Runaway | None:
        if seconds > SLOW_SHARE * limits.deadline_seconds and self._waited_s > seconds / 2:
            wanted = f"an app that can be judged within {limits.deadline_seconds:g} s"
            return TooSlow(wanted, "it takes longer")
        if self._memory_before is None:
            return None
        if self._is_past(limits.memory_mb):
            wanted = f"a page that stays under {limits.memory_mb} MB of memory"
            return Runaway(wanted, "it took more", may_be_chance=True)
        if self._cpu_s > limits.cpu_seconds and not self._is_relaxed:
            wanted = f"a page that needs under {limits.cpu_seconds:g} s of CPU time in a checkpoint"
            return Runaway(wanted, "it ran on, as an endless loop does")
        if self._stalled_s > (longest := max(STALL_S, limits.cpu_seconds / 2)):
            observed = f"it stalled for {longest:g} s"
            return Runaway("a page that comes to rest", observed, may_be_chance=True)
        return None

    def _is_past(self, memory_mb: int) -> bool:
        before, extra = self._memory_before, PLAYWRIGHT_MB if self._is_relaxed else 0
        return before is not None and self._memory - before > (memory_mb + extra) * 2**20

    @property
    def _memory(self) -> int:
        return sum(each.memory for each in self._usages.values())

    def _measure(self) -> float:
        """Returns the CPU time that has been used since the last call."""
        before = self._usages
        self._usages = {process: each for process in before if (each := _usage_of(process))}
        return sum(each.cpu_s - before[process].cpu_s for process, each in self._usages.items())

    def _search(self, services: dict[str, str]) -> None:
        for process in (psutil.Process(), *descendants(os.getpid())):
            self._usages.setdefault(process, _Usage())
            with suppress(psutil.Error):
                command = " ".join(process.cmdline())
                is_chrome = "--type=" in command and process.uids().real == os.getuid()
                for sign, name in services.items():
                    if is_chrome and sign in command:
                        self._services[process] = name

    def _check_for_sleep(self) -> None:
        last, self._last_tick = self._last_tick, time.time()
        if self._last_tick - last > SLEEP_S and not self._connection.failure:
            self._blame_machine("the machine slept, or stood still, during the case")

    def _blame_machine(self, reason: str) -> None:
        """Replaces any other failure with this fault of the machine, which may have caused it."""
        self._connection.failure = BrowserLost(reason)
