import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import irfold

SCRIPT = Path(sysconfig.get_path("scripts"), "irfold")
SUM = b"define i8 @f() {\n  %x = add i8 1, 2\n  ret i8 %x\n}\n"


def run(*command, stdin=b""):
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


@pytest.mark.parametrize("command", [[SCRIPT], [sys.executable, "-m", "irfold"]])
def test_it_is_the_command(command):
    assert run(*command, "-S", "-passes=instsimplify", stdin=SUM).stdout == irfold.simplify(SUM)
    assert run(*command, "--version").stdout.decode() == f"irfold {irfold.__version__}\n"


def test_exit_status():
    assert run(SCRIPT, stdin=SUM).returncode == 0
    assert run(SCRIPT, "--no-such-option").returncode == 2
    failed = run(SCRIPT, stdin=b"define")
    assert failed.returncode == 1
    assert b"<stdin>:1:" in failed.stderr


def test_a_file_s_name_need_not_be_utf_8(tmp_path):
    path = tmp_path / os.fsdecode(b"\xff.ll")
    path.write_bytes(SUM)
    assert run(SCRIPT, path).stdout == irfold.simplify(SUM)


def test_ctrl_c_stops_it_at_once(tmp_path):
    pipe = tmp_path / "in.ll"
    os.mkfifo(pipe)
    # A shell's background job ignores the signal, and the command would inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen([SCRIPT, pipe])
    signal.signal(signal.SIGINT, previous)
    # Opening the pipe waits until the native code has opened it too.
    with process, pipe.open("wb"):
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == -signal.SIGINT
