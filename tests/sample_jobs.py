"""Jobs for the executor's tests, here so that workers can import them."""

import os
import time
from pathlib import Path


def square(number):
    if number < 0:
        raise ValueError("negative")
    return number * number


def process_id(_):
    return os.getpid()


def unpicklable(_):
    return lambda: None


def fatal_for_zero(number):
    if number == 0:
        os._exit(9)
    return number


def hold_once(job):
    """Job 2 writes its process id and hangs the first time, for the test to kill that process."""
    number, marker = job[0], Path(job[1])
    if number == 2 and not marker.exists():
        marker.with_suffix(".new").write_text(str(os.getpid()))
        marker.with_suffix(".new").replace(marker)
        time.sleep(120)
    return number * number
