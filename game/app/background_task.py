"""Runs a long task on a worker thread while the main thread shows its progress."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import SimpleQueue
from threading import Event

from game.world.region import ProgressCallback


def run_in_background[Result](
    task: Callable[[ProgressCallback], Result],
    show_progress: ProgressCallback,
    idle_tasks: Generator[None],
    foreground_task: Callable[[], object] = lambda: None,
) -> Result:
    """Return the result of `task`. The main thread runs `foreground_task` as soon as it starts.

    From the task's first progress report on, the main thread alternates `show_progress` with one
    step of `idle_tasks`. If `show_progress` raises, the task is cancelled at its next report.
    """
    reports = SimpleQueue[tuple[float, str] | None]()
    cancelled = Event()

    def report_progress(fraction: float, text: str) -> None:
        if cancelled.is_set():
            raise InterruptedError
        reports.put((fraction, text))

    with ThreadPoolExecutor(1) as executor, closing(idle_tasks):
        future = executor.submit(task, report_progress)
        future.add_done_callback(lambda _: reports.put(None))
        try:
            foreground_task()
            latest = reports.get()
            while latest:
                show_progress(*latest)
                is_idle = next(idle_tasks, True)
                if is_idle:
                    latest = reports.get()
                while latest and not reports.empty():
                    latest = reports.get()
        finally:
            cancelled.set()
    return future.result()
