import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

from llvmlite import binding
from pyarrow import parquet

import irfold

ROOT = Path(__file__).parents[2]
SUM = "define i8 @f() {\n  %x = add i8 1, 2\n  ret i8 %x\n}\n"


def run(script, *arguments):
    command = [sys.executable, ROOT / script, *arguments]
    local = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"}
    return subprocess.check_output(command, env=local, text=True, timeout=300)


def test_the_docs_show_what_the_calls_give():
    blocks = re.findall("```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    text = "\n".join([*blocks, irfold.__doc__])
    test = doctest.DocTestParser().get_doctest(text, {}, "docs", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert blocks
    assert attempted > len(blocks)
    assert not failed


def test_llvmlite_runs_the_cleaned_function():
    printed = run("examples/llvmlite_jit.py")
    assert "phi" in printed
    assert "alloca" not in printed
    assert printed.endswith("triangle(100) = 5050\n")


def test_on_ray_a_bad_module_fails_only_its_row(tmp_path):
    good = {"a.ll": SUM.encode(), "deep/b.bc": binding.parse_assembly(SUM).as_bitcode()}
    (tmp_path / "in/deep").mkdir(parents=True)
    for name, module in {**good, "bad.ll": b"\ndefine ?", "notes.txt": b"?"}.items():
        (tmp_path / "in" / name).write_bytes(module)

    run("examples/ray_clean.py", tmp_path / "in", tmp_path / "out")

    rows = {row["module"]: row for row in parquet.read_table(tmp_path / "out/counts").to_pylist()}
    assert rows.pop("bad.ll")["error"].startswith("2:8: ")
    assert not (tmp_path / "out/modules/bad.ll").exists()
    assert rows.keys() == good.keys()
    for name, row in rows.items():
        assert (row["instructions"], row["removed_instructions"], row["error"]) == (2, 1, "")
        expected = irfold.simplify(good[name], clean=True)
        assert (tmp_path / "out/modules" / name).read_bytes() == expected


def test_the_benchmark_prints_its_table(tmp_path):
    (tmp_path / "sum.ll").write_text(SUM)
    rows = run("python/benchmarks/against_llvmlite.py", tmp_path, "--runs", "1").splitlines()[2:]
    assert [row.split("|")[1].strip() for row in rows] == ["sum", "Geometric mean", "100 lines"]
