"""A long call leaves Python's other threads running, reports its progress, and stops when it is told to."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import credence
import numpy as np
import pytest
from credence import inheritance, variable

ENDLESS = {"sweeps": 100_000_000, "timeout": 60}


def test_ctrl_c_from_a_thread_that_runs_meanwhile_stops_the_call(animals):
    """Nothing but the signal can end the run in time: one that reaches its timeout gives a warning."""
    expected = animals.infer().records
    handler = signal.getsignal(signal.SIGINT)
    interrupted = []
    signal.signal(signal.SIGINT, lambda *_: interrupted.append(True))
    try:
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.warns(credence.CredenceWarning):
            assert animals.infer(**ENDLESS).summary.stop == "interrupted"
    finally:
        signal.signal(signal.SIGINT, handler)
    assert interrupted == [True]

    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        animals.infer(**ENDLESS)
    assert animals.infer().records == expected
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_progress_reaches_its_total(animals):
    seen = []
    animals.infer(sweeps=500, progress=lambda *now: seen.append(now))
    assert seen[-1] == ("sampling", 500, 500)
    animals.tell_table(head=np.arange(1000), relation="r", tail="x", progress=lambda *now: seen.append(now))
    assert seen[-1] == ("reading", 1000, 1000)


def test_what_a_callback_raises_stops_the_call(animals):
    with pytest.raises(ZeroDivisionError):
        animals.infer(**ENDLESS, progress=lambda *_: 1 / 0)
    with pytest.raises(credence.UsageError, match="progress callback"):
        animals.infer(**ENDLESS, progress=lambda *_: animals.tell(inheritance("a", "b")))


def test_a_load_that_is_stopped_keeps_nothing():
    kb = credence.KnowledgeBase()
    with pytest.raises(ZeroDivisionError):
        kb.tell_table(head=np.arange(1000), relation="r", tail="x", progress=lambda *_: 1 / 0)
    assert kb.stats().atoms == 0


def test_threads_share_a_base(animals):
    def work(number):
        animals.tell(inheritance(f"bird{number}", "penguin"), 1, 0.9)
        return animals.ask(inheritance(f"bird{number}", variable("$x")), progress=lambda *_: None).names["$x"]

    with ThreadPoolExecutor(4) as pool:
        assert all(sorted(names) == ["bird", "flyer", "penguin"] for names in pool.map(work, range(100)))
