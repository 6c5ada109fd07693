import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import psutil
import pytest

from dicewise._child import Child, ChildError


def test_what_a_child_prints_is_not_a_result(capfd):
    child = Child(import_module, "builtins")
    assert child.call("print", "noise") is None
    child.close()
    assert capfd.readouterr() == ("", "noise\n")


def test_a_hang_is_cut_short_and_the_next_call_gets_a_new_child():
    child = Child(import_module, "time")
    with pytest.raises(ChildError, match=r"took more than 0\.1 s"):
        child.call("sleep", 600, seconds=0.1)
    assert not child.alive
    assert child.call("time") > 0


def test_an_exit_is_reported_with_its_code():
    with pytest.raises(ChildError, match="exit code 7"):
        Child(import_module, "os").call("_exit", 7)


def test_a_child_outlives_the_thread_that_made_it():
    with ThreadPoolExecutor(1) as pool:
        child = pool.submit(Child, import_module, "os").result()
    pid = child.pid
    time.sleep(0.2)
    assert child.call("getpid") == pid


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends at its time limit")
def test_a_busy_child_dies_with_a_killed_parent():
    script = (
        "from importlib import import_module; from dicewise._child import Child\n"
        "child = Child(import_module, 'builtins')\n"
        "child.call('exec', 'import os; print(os.getpid()); sum(range(10**15))', {})"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stderr.readline()))
        assert child.ppid() == parent.pid
        os.kill(parent.pid, signal.SIGKILL)
        assert parent.stderr.read() == b""  # The pipe closes only when the child has gone too.
