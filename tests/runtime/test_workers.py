import os
from itertools import count, islice

from bganalyze.runtime.workers import Failure, Workers
from tests.helpers import write


def square(number):
    if number == 3:
        raise ValueError("not three")
    if number == 5:
        os._exit(1)
    return number * number


def die_the_first_time(marker):
    if not marker.exists():
        write(marker, "")
        os._exit(1)
    return marker.name


def test_a_job_that_raises_or_kills_its_worker_costs_only_itself():
    assert [result for _, result in Workers(2).run(square, range(8))] == [
        *(0, 1, 4, Failure("ValueError: not three")),
        *(16, Failure("the worker process died"), 36, 49),
    ]


def test_a_worker_that_dies_by_chance_costs_nothing(tmp_path):
    jobs = [write(tmp_path / "a", ""), tmp_path / "b", write(tmp_path / "c", "")]
    assert [result for _, result in Workers(2).run(die_the_first_time, jobs)] == ["a", "b", "c"]


def test_results_stream_and_few_jobs_are_held():
    jobs = count(10)
    assert list(islice(Workers(2).run(square, jobs), 2)) == [(10, 100), (11, 121)]
    assert next(jobs) < 30
