"""Which job gets the next free worker.

Nobody knows beforehand what a job will cost, so each is tried. Those that turn out long may hold
only some of the workers, and the rest stay open to jobs not yet tried.
"""

import threading
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from mle_core.workers.process import Worker


@dataclass(eq=False)
class Job:
    function: Hashable
    long: bool = False
    worker: Worker | None = None
    called: threading.Event = field(default_factory=threading.Event)

    def call(self, worker: Worker | None) -> None:
        """End its wait, with no worker if the queue has no room for it."""
        self.worker = worker
        self.called.set()


class Scheduler:
    def __init__(self, workers: Sequence[Worker], max_long: int, max_waiting: int) -> None:
        self.workers = workers
        self._max_long = max_long
        self._max_waiting = max_waiting
        self._jobs: list[Job] = []  # oldest first
        self._lock = threading.Lock()

    def add(self, job: Job) -> None:
        with self._lock:
            self._jobs.append(job)
            self._assign()

    def remove(self, job: Job) -> None:
        with self._lock:
            self._jobs.remove(job)
            self._assign()

    def continue_as_long(self, job: Job) -> bool:
        """Whether a running job that has turned out long may keep its worker."""
        with self._lock:
            job.long = job.long or self._has_room_for_long()
            return job.long

    def requeue_as_long(self, job: Job) -> None:
        with self._lock:
            job.long, job.worker = True, None
            job.called.clear()
            self._assign()

    def _has_room_for_long(self) -> bool:
        return sum(job.long for job in self._jobs if job.worker) < self._max_long

    def _assign(self) -> None:
        waiting = [job for job in self._jobs if not job.called.is_set()]
        long = [job for job in waiting if job.long]
        # Newest first, so that no backlog delays a newcomer; and last of all, those that run the
        # same function as jobs already found to be long.
        found_long = Counter(job.function for job in self._jobs if job.long)
        untried = [job for job in reversed(waiting) if not job.long]
        untried.sort(key=lambda job: found_long[job.function])

        taken = {job.worker for job in self._jobs}
        free = [worker for worker in self.workers if worker not in taken]
        free.sort(key=lambda worker: worker.started_at)  # warmest caches first
        while free and long and self._has_room_for_long():
            long.pop(0).call(free.pop(0))
        while len(free) > 1 and untried:
            untried.pop(0).call(free.pop(0))
        # The last worker is kept for a different kind of job, which then need not wait at all.
        at_work = {job.function for job in self._jobs if job.worker or job.long}
        different = next((job for job in untried if job.function not in at_work), None)
        if free and different:
            untried.remove(different)
            different.call(free.pop())
        for job in long[self._max_waiting :] + untried[self._max_waiting :]:
            job.call(None)
