"""Work spread over threads. The kernels give up the GIL, so threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

BATCH = 1 << 16  # Characters: enough that handing a batch to a thread costs little.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(function: Callable[[T], U], items: Iterable[T], jobs: int) -> Iterator[U]:
    """`map` on `jobs` threads. It reads only a few items ahead, so memory stays flat."""
    if jobs == 1:
        yield from map(function, items)
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(jobs) as pool:
        pending: deque[Future[U]] = deque()
        try:
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) > 2 * jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def batches(texts: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Runs of texts with about BATCH characters in each."""
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + 1
        if size >= BATCH or end == len(texts):
            yield texts[start:end]
            start, size = end, 0
