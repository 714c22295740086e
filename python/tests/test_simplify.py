import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata

import pytest
from llvmlite import binding

import irfold
from irfold import _native

SUM = "define i8 @f() {\n  %x = add i8 1, 2\n  ret i8 %x\n}\n"
THREE = "define i8 @f() {\n  ret i8 3\n}\n"
SLOT = SUM.replace(
    "%x = add i8 1, 2", "%p = alloca i8\n  store i8 3, ptr %p\n  %x = load i8, ptr %p"
)
BROKEN = "define i8 @f() {\n  ret i8 %nowhere\n}\n"
ROOT = """declare double @sqrt(double)
define double @f() { %x = call double @sqrt(double 4.0) ret double %x }"""
OPTNONE = SUM.replace("()", "() noinline optnone")
NUMBERED = "define i8 @f(i8 %x) { %1 = add i8 1, 2 %2 = add i8 %x, %1 ret i8 %2 }"
MINNUM = """define float @f(float %x) {
  %y = call float @llvm.minnum.f32(float %x, float %x)
  ret float %y
}"""
LOCATED = """define i8 @f() !dbg !1 {
  %x = add i8 1, 2, !dbg !2
  ret i8 %x
}
!0 = !DIFile(filename: "a.c", directory: "")
!1 = distinct !DISubprogram(name: "f", file: !0)
!2 = !DILocation(line: 7, column: 3, scope: !1)
"""


def bitcode(text):
    return binding.parse_assembly(text).as_bitcode()


def copied(value):
    return pickle.loads(pickle.dumps(value))


def test_the_version_is_the_distribution_s():
    assert irfold.__version__ == metadata.version("irfold")


@pytest.mark.parametrize("comment", ["", "; naïve 🙂\n"])
def test_text_keeps_its_type(comment):
    assert irfold.simplify(comment + SUM) == comment + THREE
    assert irfold.simplify((comment + SUM).encode()) == (comment + THREE).encode()


def test_text_may_be_saved_in_any_way():
    assert irfold.simplify("\ufeff" + SUM) == THREE
    assert irfold.simplify(SUM.replace("\n", "\r\n")) == THREE.replace("\n", "\r\n")
    assert irfold.simplify(SUM.encode("utf-16")) == THREE.encode()
    assert irfold.simplify(b"; \xff\n" + SUM.encode()) == b"; \xff\n" + THREE.encode()


def test_bitcode_gives_bitcode():
    output = irfold.simplify(bitcode(SLOT), clean=True)
    assert THREE in str(binding.parse_bitcode(output))


EFFECTS = [
    ("clean", True, SLOT, THREE),
    ("passes", "function(sroa,dce)", SLOT, THREE),
    ("passes", ["mem2reg", "dce"], SLOT, THREE),
    ("passes", [], SUM, SUM),
    ("functions", ["@g"], SUM + THREE.replace("@f", "@g"), SUM),
    ("ignore_optnone", True, OPTNONE, "ret i8 3"),
    ("keep_numbers", True, NUMBERED, "ret i8 %2"),
    ("disable_rules", ["constant_fold"], ROOT, "ret double %x"),
    ("fuel", 0, SUM, SUM),
    ("triple", "riscv64-unknown-elf", SUM, 'target triple = "riscv64-unknown-elf"'),
    ("data_layout", "E-p:16:16", SUM, 'target datalayout = "E-p:16:16"'),
    ("llvm_version", 14, MINNUM, "ret float %y"),
    ("disable_builtins", ("sqrt",), ROOT, "ret double %x"),
    ("disable_library_calls", True, ROOT, "ret double %x"),
    ("disable_float_calls", True, ROOT, "ret double %x"),
]


@pytest.mark.parametrize(("name", "value", "module", "part"), EFFECTS)
def test_each_setting_has_its_effect(name, value, module, part):
    assert part in irfold.simplify(module, **{name: value})
    assert part not in irfold.simplify(module)


def test_the_declared_settings_are_the_tested_ones():
    tested = {name for name, *_ in EFFECTS} | {"keep_going", "threads"}
    assert set(irfold.Settings.__annotations__) == tested


def test_none_means_the_default():
    names = ["passes", "functions", "fuel", "threads", "triple", "data_layout", "llvm_version"]
    assert irfold.simplify(SUM, **dict.fromkeys(names)) == THREE


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"colour": 1}, TypeError, "colour: unexpected keyword"),
        ({"clean": "yes"}, TypeError, "clean: "),
        ({"functions": "f"}, TypeError, "functions: "),
        ({"functions": []}, ValueError, "at least one"),
        ({"functions": ["g"]}, ValueError, "no function @g"),
        ({"passes": "licm"}, ValueError, "`licm`"),
        ({"passes": "dce,solve"}, ValueError, "`solve`"),
        ({"disable_rules": ["none"]}, ValueError, "`none`"),
        ({"llvm_version": 3}, ValueError, "LLVM 3"),
        ({"threads": -1}, ValueError, "threads: "),
        ({"data_layout": "?"}, ValueError, "layout"),
    ],
)
def test_a_wrong_setting_is_named(settings, kind, message):
    with pytest.raises(kind, match=message) as raised:
        irfold.simplify(SUM, **settings)
    assert not isinstance(raised.value, irfold.Error)


def test_a_path_is_not_a_module(tmp_path):
    with pytest.raises(TypeError, match="must be str or bytes"):
        irfold.simplify(tmp_path)


def test_an_error_in_text_has_its_place():
    with pytest.raises(irfold.InputError) as caught:
        irfold.simplify(BROKEN)
    for error in caught.value, copied(caught.value):
        assert (error.line, error.column, error.offset) == (2, 10, None)
        assert error.source_line == "  ret i8 %nowhere"
        assert str(error) == f"2:10: {error.message}\n  ret i8 %nowhere"


def test_an_error_shows_no_control_codes():
    with pytest.raises(irfold.InputError) as caught:
        irfold.simplify("oops \x1b[2J")
    assert str(caught.value).endswith("\noops \\x1b[2J")


def test_an_error_in_bitcode_has_an_offset():
    with pytest.raises(irfold.InputError, match="at byte") as caught:
        irfold.simplify(bitcode(SUM)[:200])
    assert caught.value.line is None
    assert 0 < caught.value.offset <= 200


def test_what_is_left_alone_is_a_warning():
    with pytest.warns(irfold.InputWarning, match="2:10: .*copied") as caught:
        assert irfold.simplify(BROKEN, keep_going=True) == BROKEN
    assert caught[0].filename == __file__
    _, report = irfold.simplify_with_report(BROKEN, keep_going=True)
    assert report.warnings == [str(caught[0].message)]


def test_a_panic_is_an_ordinary_exception():
    with pytest.raises(irfold.InternalError, match="a test asked") as caught:
        _native.panic()
    assert isinstance(copied(caught.value), Exception)
    assert irfold.simplify(SUM) == THREE


def test_the_report_has_counts_and_folds():
    output, report = irfold.simplify_with_report(LOCATED)
    source = irfold.SourceLocation("a.c", 7, 3)
    fold = irfold.Fold(
        function="f",
        line=2,
        instruction="%x = add i8 1, 2, !dbg !2",
        type="i8",
        replacement="3",
        rule="constant_fold",
        source=source,
    )
    assert output == irfold.simplify(LOCATED)
    assert (
        report
        == copied(report)
        == irfold.Report(
            functions=1,
            changed_functions=1,
            optnone_functions=0,
            instructions=2,
            removed_instructions=1,
            rule_counts={fold.rule: 1},
            folds=[fold],
            warnings=[],
        )
    )


def test_the_report_may_leave_out_the_folds():
    _, report = irfold.simplify_with_report(SUM, explain=False)
    assert (report.folds, report.rule_counts) == ([], {"constant_fold": 1})


def test_a_fold_in_bitcode_has_no_line():
    _, report = irfold.simplify_with_report(bitcode(SUM))
    assert [(fold.line, fold.replacement) for fold in report.folds] == [(None, "3")]


def many(function, count):
    return "".join(function.replace("@f", f"@f{n}") for n in range(count))


def test_threads_get_the_same_result():
    with ThreadPoolExecutor(4) as pool:
        outputs = pool.map(lambda n: irfold.simplify(many(SUM, 3000), threads=n), range(1, 5))
    assert set(outputs) == {many(THREE, 3000)}


def test_the_gil_is_released():
    module, go, ran = many(SUM, 3000), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    # The other thread can now run only when this one gives up the GIL.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(irfold.simplify(module, threads=1) and ran for _ in range(100))
    finally:
        sys.setswitchinterval(interval)
        other.join()
