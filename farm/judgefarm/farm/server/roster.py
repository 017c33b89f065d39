"""Tracks which workers are alive, and the lease of each assignment."""

from collections.abc import Collection
from dataclasses import dataclass

from judgefarm.farm.protocol import WorkerStatus
from judgefarm.farm.server.ledger import Assignment
from judgefarm.model.verdict import Environment


@dataclass
class Lease:
    assignment: Assignment
    renewed_at: float
    worker: str | None = None
    holder: str | None = None
    """The secret of the worker that has claimed it."""


class Roster:
    """The workers and leases. Its clock stops while the server stalls, so none expires then."""

    def __init__(self, lease_s: float) -> None:
        self._lease_s = lease_s
        self._now = 0.0
        self._workers: dict[str, tuple[WorkerStatus, float]] = {}
        self.leases: dict[str, Lease] = {}

    @property
    def is_starting(self) -> bool:
        return self._now < self._lease_s / 2

    @property
    def workers(self) -> list[WorkerStatus]:
        return [worker for worker, _ in list(self._workers.values())]

    @property
    def assignments(self) -> list[Assignment]:
        return [lease.assignment for lease in self.leases.values()]

    def slots(self, environment: Environment) -> int:
        return sum(worker.slots for worker in self.workers if worker.environment == environment)

    def is_served(self, environment: Environment) -> bool:
        able = (worker for worker in self.workers if worker.slots and not worker.problem)
        return self.is_starting or any(worker.environment == environment for worker in able)

    def add_lease(self, assignment: Assignment) -> None:
        self.leases[assignment.attempt] = Lease(assignment, self._now)

    def claim(self, attempt: str, holder: str) -> Lease | None:
        """Renews and returns an attempt's lease, which belongs to the first worker to claim it."""
        lease = self.leases.get(attempt)
        if not lease or lease.holder not in (None, holder):
            return None
        lease.renewed_at, lease.holder = self._now, holder
        return lease

    def heartbeat(self, worker: WorkerStatus, holder: str) -> list[str]:
        """Records a heartbeat, and returns those of the worker's attempts that it must drop."""
        self._workers[worker.name] = (worker, self._now)
        if not worker.slots and not worker.attempts:
            del self._workers[worker.name]
        held = {attempt: self.claim(attempt, holder) for attempt in worker.attempts}
        for lease in filter(None, held.values()):
            lease.worker = worker.name
        return [attempt for attempt, lease in held.items() if not lease]

    def advance(self, seconds: float, queued: Collection[str] | None) -> list[Lease]:
        """Advances the clock, and returns the expired leases. `queued` is None if Redis is down."""
        self._now += seconds
        oldest = self._now - self._lease_s
        self._workers = {name: each for name, each in self._workers.items() if each[1] > oldest}
        for attempt, lease in self.leases.items():
            if lease.holder is None and (queued is None or attempt in queued):
                lease.renewed_at = self._now
        return [lease for lease in self.leases.values() if lease.renewed_at <= oldest]
