"""Times `irfold.simplify` beside llvmlite's parse, passes and print. Prints a Markdown table."""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from llvmlite import binding

import irfold
from irfold import _native

# The clean-up's passes that llvmlite has too: it lacks instsimplify and early-cse.
PASSES = {
    "sroa": "add_sroa_pass",
    "sccp": "add_sccp_pass",
    "simplifycfg": "add_simplify_cfg_pass",
    "adce": "add_aggressive_dce_pass",
}

FUNCTION = """\
define i32 @clamp{n}(i32 %x) {{
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %seen = load i32, ptr %slot
  %limit = mul i32 {n}, 100
  %over = icmp sgt i32 %seen, %limit
  br i1 %over, label %cut, label %keep
cut:
  store i32 %limit, ptr %slot
  br label %done
keep:
  br label %done
done:
  %kept = load i32, ptr %slot
  %twice = shl i32 %kept, 1
  %result = add i32 %twice, 0
  ret i32 %result
}}

"""
HUNDRED_LINES = "".join(FUNCTION.format(n=n) for n in range(1, 6))


def with_llvmlite(text: str, machine: binding.TargetMachine) -> str:
    with (
        binding.create_context() as context,
        binding.parse_assembly(text, context) as module,
        binding.create_pipeline_tuning_options() as tuning,
        binding.create_pass_builder(machine, tuning) as builder,
        binding.create_new_module_pass_manager() as manager,
    ):
        for method in PASSES.values():
            getattr(manager, method)()
        manager.run(module, builder)
        return str(module)


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure(text: str, machine: binding.TargetMachine, runs: int) -> tuple[float, list[float]]:
    """llvmlite's seconds, and the ratios of the table. Each is a median over turns taken in a row."""
    passes, data = ",".join(PASSES), text.encode()
    rows = []
    for _ in range(runs):
        theirs = seconds(lambda: with_llvmlite(text, machine))
        # Untimed, so that neither of the next two pays for the caches that llvmlite has emptied.
        irfold.simplify(text, passes=passes, threads=1)
        library = _native.library_seconds(data, {"passes": passes, "threads": 1})
        one = seconds(lambda: irfold.simplify(text, passes=passes, threads=1))
        every = seconds(lambda: irfold.simplify(text, passes=passes))
        clean = seconds(lambda: irfold.simplify(text, clean=True))
        rows.append([theirs, theirs / one, theirs / every, theirs / clean, one / library])
    theirs, *ratios = map(statistics.median, zip(*rows, strict=True))
    return theirs, ratios


def show(name: str, milliseconds: str, ratios: list[float]) -> None:
    *speeds, cost = ratios
    cells = [name, milliseconds, *(f"{speed:.1f}x" for speed in speeds), f"{cost - 1:.1%}"]
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .ll files")
    parser.add_argument("--runs", type=int, default=5, help="turns for each module of the corpus")
    args = parser.parse_args()
    paths = sorted(args.corpus.glob("*.ll"))
    if not paths:
        parser.error(f"{args.corpus} has no .ll file")
    binding.initialize_native_target()
    machine = binding.Target.from_default_triple().create_target_machine()

    print("| Module | llvmlite, ms | 1 thread | All threads | `clean=True` | The call adds |")
    print("|---|--:|--:|--:|--:|--:|")
    rows = []
    for path in paths:
        theirs, ratios = measure(path.read_text(encoding="utf-8"), machine, args.runs)
        show(path.stem, f"{theirs * 1e3:.0f}", ratios)
        rows.append(ratios)
    show("Geometric mean", "", list(map(statistics.geometric_mean, zip(*rows, strict=True))))
    theirs, ratios = measure(HUNDRED_LINES, machine, args.runs * 100)
    show("100 lines", f"{theirs * 1e3:.2f}", ratios)


if __name__ == "__main__":
    main()
