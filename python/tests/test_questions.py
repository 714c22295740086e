import pickle

import pytest
from llvmlite import binding

import irfold
from irfold import KnownBits, Range

BRANCH = """define i8 @f(i8 %x, float %other) {
  %small = icmp ult i8 %x, 10
  br i1 %small, label %then, label %else
then:
  %twice = shl i8 %x, 1
  %1 = sub i8 %x, 5
  %wide = sext i8 %x to i200
  %high = shl i200 %wide, 190
  ret i8 %twice
else:
  ret i8 0
}
"""


def test_eval():
    assert irfold.eval("add nsw i8 127, 1") == irfold.Evaluation("i8 -128", refines_poison=True)
    assert str(irfold.eval("and i8 %x, -1")) == "i8 %x"
    assert irfold.eval("add i8 %x, %y") is None
    assert irfold.eval("call double @sqrt(double 4.0)", disable_builtins=["sqrt"]) is None
    with pytest.raises(irfold.InputError) as caught:
        irfold.eval("add i8 1, ?")
    assert (caught.value.line, caught.value.column) == (1, 11)
    with pytest.raises(TypeError, match="clean"):
        irfold.eval("add i8 1, 2", clean=True)


@pytest.mark.parametrize("source", [BRANCH, binding.parse_assembly(BRANCH).as_bitcode()], ids=type)
def test_values_are_known_where_they_are_defined(source):
    module = irfold.Module(source)
    bits, ranges = module.known_bits("f"), module.ranges("f")
    assert module.functions == ["f"]
    assert list(bits) == list(ranges) == ["x", "small", "twice", "1", "wide", "high"]
    assert (bits["twice"], str(bits["twice"])) == (KnownBits(8, 0b11100001, 0), "000????0")
    assert bits["high"] == KnownBits(200, (1 << 200) - 1 - (15 << 190), 0)
    assert ranges["x"] == Range(8, (0, 255), (-128, 127))
    assert ranges["1"] == Range(8, (0, 255), (-5, 4))


def test_a_place_adds_what_its_branches_say():
    module = irfold.Module(BRANCH)
    assert module.ranges("f", at="else") == {
        "x": Range(8, (10, 255), (-128, 127)),
        "small": Range(1, (0, 0), (0, 0)),
    }
    assert list(module.ranges("f", at="1")) == ["x", "small", "twice", "1"]
    assert list(module.ranges("f", at="then")) == ["x", "small"]
    assert str(module.known_bits("f", at="then")["x"]) == "0000????"


def test_unknown_names_and_bad_input_are_errors():
    with pytest.raises(ValueError, match="no function @g"):
        irfold.Module(BRANCH).ranges("g")
    with pytest.raises(ValueError, match="no block or instruction %nowhere"):
        irfold.Module(BRANCH).ranges("f", at="nowhere")
    with pytest.raises(irfold.InputError):
        irfold.Module("define")


def test_a_module_is_pickled_with_its_target():
    module = irfold.Module("define void @f(ptr %p) { ret void }", data_layout="p:16:16")
    assert pickle.loads(pickle.dumps(module)).known_bits("f") == {"p": KnownBits(16, 0, 0)}


def test_answers_can_be_pickled():
    module = irfold.Module(BRANCH)
    answers = [module.known_bits("f"), module.ranges("f"), irfold.eval("add i8 1, 2")]
    assert pickle.loads(pickle.dumps(answers)) == answers


def functions(**bodies):
    define = "define i32 @{}(i32 %x) {{ %y = {} ret i32 %y }}\n".format
    return "".join(define(*pair) for pair in bodies.items())


BEFORE = functions(right="mul i32 %x, 2", wrong="and i32 %x, 2147483647", old="add i32 %x, 1")
AFTER = functions(right="shl i32 %x, 1", wrong="or i32 %x, 0", new="add i32 %x, 1")


def test_verify():
    verdicts = irfold.verify(BEFORE, AFTER.encode())
    statuses = {name: verdict.status for name, verdict in verdicts.items()}
    assert statuses == {"right": "proved", "wrong": "refuted", "old": "unknown", "new": "unknown"}
    assert [name for name, verdict in verdicts.items() if verdict] == ["right"]
    assert str(verdicts["wrong"]).startswith("refuted: with %x = ")
    assert pickle.loads(pickle.dumps(verdicts)) == verdicts


def test_verify_says_that_it_needs_z3(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(irfold.SolverError, match="z3"):
        irfold.verify(BEFORE, AFTER)


def test_a_number_and_a_name_that_looks_like_it_are_two_functions():
    before = 'define i2 @0() { ret i2 1 } define i2 @"0"() { ret i2 1 }'
    verdicts = irfold.verify(before, before.replace("i2 1", "i2 0", 1))
    assert {name: own.status for name, own in verdicts.items()} == {"0": "refuted", '"0"': "proved"}


def test_names_may_have_their_sigils():
    module = irfold.Module(BRANCH)
    assert module.ranges("@f", at="%then") == module.ranges("f", at="then")
