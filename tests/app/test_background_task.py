import time
from threading import Event

import pytest

from game.app.background_task import run_in_background
from game.common.errors import InputError


def make_idle_tasks(done, count=3):
    try:
        for index in range(count):
            done.append(index)
            yield
    finally:
        done.append("tidied")


def test_a_task_that_never_reports_shows_nothing_and_starts_no_idle_task():
    shown, done = [], []
    assert (
        run_in_background(
            lambda report: 7, lambda *report: shown.append(report), make_idle_tasks(done)
        )
        == 7
    )
    assert shown == done == []


def test_idle_tasks_run_while_the_task_runs():
    shown, done, finished = [], [], Event()

    def show_progress(fraction, text):
        shown.append(text)
        if done[-1:] == [2]:
            finished.set()

    def run_task(report):
        report(0.5, "halfway")
        return finished.wait(30)

    assert run_in_background(run_task, show_progress, make_idle_tasks(done))
    assert done == [0, 1, 2, "tidied"]
    assert set(shown) == {"halfway"}


def test_the_works_error_reaches_the_caller():
    def run_task(report):
        report(0.1, "beginning")
        raise InputError("no room")

    with pytest.raises(InputError, match="no room"):
        run_in_background(run_task, lambda *report: None, make_idle_tasks([]))


def test_closing_the_window_gives_up_the_work():
    steps = []

    def iter_forever(report):
        while len(steps) < 3000:
            steps.append(report(0.1, "still going"))
            time.sleep(0.01)

    def close_window(fraction, text):
        raise SystemExit

    with pytest.raises(SystemExit):
        run_in_background(iter_forever, close_window, make_idle_tasks([]))
    assert len(steps) < 3000
