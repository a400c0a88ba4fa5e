import multiprocessing
import os
import subprocess
import sys
from itertools import count

import pytest
from command_line import run

from mlirtext import workers
from mlirtext.workers import parallel_map


def processes(items, seconds_each, monkeypatch):
    """Which process does each item, if the clock says that each takes so long."""
    monkeypatch.setattr(workers, "perf_counter", count(0, seconds_each).__next__)
    results = list(parallel_map(lambda item: (item, os.getpid()), range(items), 2))
    assert [item for item, _ in results] == list(range(items))
    assert not multiprocessing.active_children()
    return [process for _, process in results]


def test_short_work_is_done_alone(monkeypatch):
    assert set(processes(100, 0.001, monkeypatch)) == {os.getpid()}


def test_long_work_goes_to_workers_after_a_sample(monkeypatch):
    done_by = processes(1000, 0.001, monkeypatch)
    assert done_by[0] == os.getpid() not in done_by[100:]


def test_an_exception_comes_back():
    with pytest.raises(ZeroDivisionError):
        list(parallel_map(lambda item: 1 / item, [2, 1, 0], 2, at_once=True))
    assert not multiprocessing.active_children()


def shared_out():
    return list(parallel_map(abs, [-1, -2], 2, at_once=True))


def test_a_daemon_works_alone():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(shared_out) == [1, 2]


def test_a_worker_that_dies_while_it_sends_a_result():
    script = """
import os
from multiprocessing.connection import Connection
from mlirtext.workers import parallel_map

def work(item):
    if item:
        Connection._send = lambda self, data: (os.write(self.fileno(), data[:5]), os._exit(1))

list(parallel_map(work, [0, 1], 2, at_once=True))
"""
    assert "WorkerDied" in run(sys.executable, "-c", script, timeout=60).errors


def test_workers_end_with_a_parent_that_is_killed():
    script = """
import time
from mlirtext.workers import parallel_map

list(parallel_map(lambda _: (print(flush=True), time.sleep(100)), range(4), 2, at_once=True))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
        # The pipe closes only when all have gone.
        process.communicate(timeout=60)
