import gc
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from dicewise.cli import main

# Every kernel that any test runs checks its indices, here and in the commands that tests start.
assert "numba" not in sys.modules
os.environ["NUMBA_BOUNDSCHECK"] = "1"
# The workers fill the cores already, and a waiting BLAS or OpenMP thread spins.
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "PASSIVE"}
# As the command does: Numba's compiler makes many objects that last.
gc.set_threshold(50_000)

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")

# A shell starts background jobs with Ctrl-C ignored, which commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def cli(capfd):
    """Run the command in this process, which is quick."""

    def run(*arguments):
        arguments = [str(argument) for argument in arguments]
        capfd.readouterr()
        code = main(arguments)
        return subprocess.CompletedProcess(arguments, code, *capfd.readouterr())

    return run


@pytest.fixture
def shell():
    """Run the command in a process of its own, as a user does."""

    def run(*arguments, input="", **options):
        command = [sys.executable, "-m", "dicewise", *map(str, arguments)]
        return subprocess.run(command, input=input, capture_output=True, text=True, **options)

    return run
