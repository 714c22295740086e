"""The keyword arguments. The native module checks them."""

from collections.abc import Sequence
from typing import TypedDict


class Target(TypedDict, total=False):
    """The keywords that say what a module means.

    triple: Sets the target triple, in the output too.
    data_layout: Sets the data layout, in the output too.
    llvm_version: Reads the module as this major release of LLVM does, from 14 to 23.
    disable_builtins: Treats these library functions as unknown.
    disable_library_calls: Treats every library function as unknown.
    disable_float_calls: Does not evaluate calls on floats.
    """

    triple: str | None
    data_layout: str | None
    llvm_version: int | None
    disable_builtins: Sequence[str]
    disable_library_calls: bool
    disable_float_calls: bool


class Settings(Target, total=False):
    """The keywords of `simplify`: those of `Target`, and these.

    clean: Runs every pass.
    passes: Runs these in place of instsimplify, as in "sroa,early-cse" or ["sroa", "early-cse"].
        With an empty list the module is only checked.
    functions: Simplifies only these, and copies the others unread.
    ignore_optnone: Simplifies functions marked `optnone` too, as `clang -O0` marks them all.
    keep_numbers: Leaves gaps in the numbers of unnamed values.
    keep_going: Copies a function whose body cannot be read, with a warning.
    disable_rules: Turns off these rules, as `irfold rules` names them.
    fuel: Stops after this many folds.
    threads: Uses at most this many threads. The default is one for each processor.
    """

    clean: bool
    passes: str | Sequence[str] | None
    functions: Sequence[str] | None
    ignore_optnone: bool
    keep_numbers: bool
    keep_going: bool
    disable_rules: Sequence[str]
    fuel: int | None
    threads: int | None
