"""Times each job of credence.cluster on one worker process and on two.

scripts/test-python && build/venv/bin/python -B tools/bench/features/workers.py
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import credence
import dask.dataframe
import distributed
import numpy as np
import pandas
from credence import cluster
from processes import report

TARGET = 1.7
RULES = """
stv(0.7, 0.9)::risky(i0). stv(0.4, 0.9)::risky(i1). stv(0.2, 0.9)::epidemic.
stv(0.6, 0.95)::frail(P) :- age(P, A), A > 60.
stv(0.5, 0.95)::frail(P) :- illness(P, I), risky(I).
stv(0.9, 0.95)::admit(P) :- frail(P), epidemic.
"""
MEANING = {"fact": ["age(patient, age)", "illness(patient, illness)"]}

Job = Callable[[], Any]


def patients(part: int, rows: int) -> "pandas.DataFrame":
    draw = np.random.default_rng(part)
    return pandas.DataFrame(
        {
            "patient": np.char.add("p", (np.arange(rows) + part * rows).astype(str)),
            "age": draw.integers(90, size=rows),
            "illness": np.char.add("i", draw.integers(4, size=rows).astype(str)),
        }
    )


def table_job(scale: int, folder: str) -> Job:
    dask.dataframe.from_map(patients, range(16), rows=25_000 * scale).to_parquet(folder)
    base = credence.KnowledgeBase()
    base.tell(RULES)
    return lambda: cluster.ask_by_key(
        base, dask.dataframe.read_parquet(folder), "admit($p)", by="patient", **MEANING
    )


def questions_job(scale: int, _folder: str) -> Job:
    """Reachability within each of many small towns with uncertain roads."""
    draw = np.random.default_rng(1)
    towns, places, roads = 200 * scale, 40, 120
    base = credence.KnowledgeBase()
    base.tell("reach(A, B) :- road(A, B). reach(A, C) :- reach(A, B), road(B, C).")
    ends = draw.integers(places, size=(2, towns * roads)) + np.repeat(np.arange(towns) * places, roads)
    base.tell_table(head=ends[0], relation="road", tail=ends[1], strength=0.5)
    return lambda: cluster.ask(base, [f"reach({ends[0, town * roads]}, $to)" for town in range(towns)])


def learning_job(scale: int, _folder: str) -> Job:
    """Each relation but the first two is most of the composition of two earlier ones."""
    draw = np.random.default_rng(1)
    size = 2000 * scale
    maps = [draw.integers(size, size=size) for _ in range(2)]
    while len(maps) < 16:
        first, second = draw.choice(len(maps), 2)
        maps.append(
            np.where(draw.random(size) < 0.9, maps[first][maps[second]], draw.integers(size, size=size))
        )
    base = credence.KnowledgeBase()
    for number, tails in enumerate(maps):
        base.tell_table(head=np.arange(size), relation=f"r{number}", tail=tails)
    return lambda: cluster.learn_rules(base)


def timed(job: Job, workers: int) -> tuple[float, float, float]:
    """Seconds in all; and the processor seconds of the workers, and of the client with its scheduler."""
    with (
        distributed.LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as local,
        distributed.Client(local) as client,
    ):
        client.run(lambda: cluster.__name__)  # imports it
        before = time.perf_counter(), sum(client.run(time.process_time).values()), time.process_time()
        job().map_partitions(len).compute()
        after = time.perf_counter(), sum(client.run(time.process_time).values()), time.process_time()
    return after[0] - before[0], after[1] - before[1], after[2] - before[2]


def main() -> int:
    jobs = {"table": table_job, "questions": questions_job, "learning": learning_job}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the sizes")
    parser.add_argument("--only", choices=jobs)
    arguments = parser.parse_args()
    met = True
    for name in [arguments.only] if arguments.only else jobs:
        with tempfile.TemporaryDirectory() as folder:
            job = jobs[name](arguments.scale, folder)
            (one, work, _), (two, spread, central) = timed(job, 1), timed(job, 2)
        figure = (
            f"{one:.1f} s, {two:.1f} s on two: {one / two:.2f}×; processor: workers {work:.1f} s, "
            f"{spread:.1f} s on two, client and scheduler {central:.2f} s"
        )
        met &= report(name, figure, f"{TARGET}×", one / two >= TARGET)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
