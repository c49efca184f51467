"""One queue of jobs, and the one thread that does them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import get_ident
from typing import TypeVar

T = TypeVar("T")


class Owner:
    """Each caller waits for its job, so the queue never holds more than one for each thread."""

    def __init__(self) -> None:
        self._queue = ThreadPoolExecutor(1, "game")
        self._thread = self._queue.submit(get_ident).result()

    def do(self, job: Callable[[], T]) -> T:
        return job() if get_ident() == self._thread else self._queue.submit(job).result()

    def close(self) -> None:
        self._queue.shutdown()
