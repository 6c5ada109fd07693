import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module

import psutil
import pytest

from dicewise._support.child import Child
from dicewise._support.errors import ChildError
from dicewise._support.opened import watching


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
    pid = child.call("getpid")
    time.sleep(0.2)
    assert child.call("getpid") == pid


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands over orphans")
# It leaves its parent, its group and its session behind, and gives its id.
DAEMON = "import subprocess as s; s.run('sleep 600 & echo $!', shell=True, start_new_session=True)"


@linux_only
def test_a_busy_child_and_what_it_started_die_with_a_killed_parent():
    script = (
        "from importlib import import_module; from dicewise._support.child import Child\n"
        "child = Child(import_module, 'builtins')\n"
        f"child.call('exec', {DAEMON!r} + '; sum(range(10**10))', {{}})"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        assert psutil.pid_exists(int(parent.stderr.readline()))
        os.kill(parent.pid, signal.SIGKILL)
        assert parent.stderr.read() == b""  # The pipe closes only when all of them have gone.


@linux_only
@pytest.mark.parametrize("ending", ["", "os._exit(1)", "os.fork() and os.abort(); input()"])
def test_what_a_child_starts_ends_with_it(capfd, ending):
    child = Child(import_module, "builtins")
    child.call("exec", DAEMON, {})
    daemon = psutil.Process(int(capfd.readouterr().err))
    with suppress(ChildError):
        child.call("exec", f"import os; {ending}", {})
    child.close()
    assert not daemon.is_running()


@pytest.mark.parametrize(
    "how", ["{}", "import subprocess, sys; subprocess.run([sys.executable, '-c', {!r}])"]
)
def test_a_child_is_held_to_its_memory_with_what_it_starts(monkeypatch, how):
    monkeypatch.setenv("DICEWISE_MEMORY_LIMIT", "100")
    child = Child(import_module, "builtins")
    child.call(
        "exec", "import mmap; reserved = mmap.mmap(-1, 10**9); __import__('time').sleep(0.3)", {}
    )
    with pytest.raises(ChildError, match="used more than 100 MB of memory"):
        child.call(
            "exec", how.format("import time; held = b'x' * 200_000_000; time.sleep(600)"), {}
        )
    assert child.call("abs", -1) == 1


def test_a_child_hashes_alike_whatever_the_environment_says(monkeypatch):
    hashes = set()
    for seed in "1", "6640", "random":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        hashes.add(Child(import_module, "builtins").call("hash", "fives"))
    assert len(hashes) == 1


def test_a_process_reports_its_own_files_only_to_a_block_that_asked_for_them(tmp_path):
    (path := tmp_path / "notes.txt").write_text("")
    with watching(here=True) as outer, watching(here=False) as inner:
        path.read_text()
    with watching(here=False) as later:
        path.read_text()
    assert [list(opened.read) for opened in (outer, inner, later)] == [[path], [], []]
