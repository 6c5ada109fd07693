"""A signal stops a command even where Python would drop the exception."""

import os
import subprocess
import sys

import pytest

COMMAND = """
import ctypes, signal, sys, time
from dicewise.cli import main
from dicewise.cli._commands import odds

def hit(*_):
    signal.raise_signal(signal.{name})

def command():
    {where}
    for _ in range(2000):
        time.sleep(0.01)

odds.command, sys.argv[1:] = command, ["odds"]
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Tests that run under nohup ignore it.
sys.exit(main())
"""
IN_LLVM = """
    import llvmlite.binding as llvm
    llvm.ffi.register_lock_callback(lambda: None, hit)
    llvm.get_process_triple()
    print("whole")
"""


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize(
    ("name", "where"),
    [
        ("SIGTERM", "ctypes.CFUNCTYPE(None)(hit)()"),
        ("SIGINT", "type('Doomed', (), {'__del__': hit})()"),
        ("SIGHUP", IN_LLVM),
    ],
    ids=["a callback from C", "a finalizer", "LLVM"],
)
def test_no_signal_is_swallowed(name, where):
    program = COMMAND.format(name=name, where=where)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()) == (1, "dicewise: Interrupted.")
    assert done.stdout == ("whole\n" if where == IN_LLVM else "")
