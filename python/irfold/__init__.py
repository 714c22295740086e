"""Cleans up LLVM IR, as text or bitcode, without LLVM.

>>> import irfold
>>> irfold.simplify("define i8 @f(i8 %x) { %y = and i8 %x, -1 ret i8 %y }")
'define i8 @f(i8 %x) { ret i8 %x }'

Each call releases the GIL, and each result and exception can be pickled.
"""

from __future__ import annotations

import sys
import warnings
from typing import TYPE_CHECKING, TypeVar

from . import _native
from ._errors import Error, InputError, InputWarning, InternalError, SolverError
from ._module import KnownBits, Module, Range
from ._results import Evaluation, Fold, Report, SourceLocation, Verdict
from ._settings import Settings, Target

if sys.version_info >= (3, 11):
    from typing import Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Error",
    "Evaluation",
    "Fold",
    "InputError",
    "InputWarning",
    "InternalError",
    "KnownBits",
    "Module",
    "Range",
    "Report",
    "Settings",
    "SolverError",
    "SourceLocation",
    "Target",
    "Verdict",
    "eval",
    "simplify",
    "simplify_with_report",
    "verify",
]
__version__: str = _native.VERSION

_Source = TypeVar("_Source", bound=str | bytes)


def simplify(module: _Source, **settings: Unpack[Settings]) -> _Source:
    """Simplify text in a `str`, or text or bitcode in `bytes`, and return the same kind.

    The default is the job of `opt -passes=instsimplify`, and `clean=True` runs every pass.
    `Settings` lists the keywords. Raises `InputError` if the module is not valid IR.
    """
    output, messages = _native.simplify(module, settings)
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=2)
    return output


def simplify_with_report(
    module: _Source, *, explain: bool = True, **settings: Unpack[Settings]
) -> tuple[_Source, Report]:
    """As `simplify`, with a report that takes the place of its warnings.

    With `explain=False` the report has the counts but no folds, which saves time and memory.
    """
    output, fields = _native.simplify_with_report(module, explain, settings)
    return output, Report._from_native(**fields)


def eval(text: str, **target: Unpack[Target]) -> Evaluation | None:
    """Fold one instruction or constant expression. Return None if it does not fold.

    Each `%name` in it stands for any value, and each `@name` for an external symbol.
    """
    folded = _native.eval(text, target)
    return None if folded is None else Evaluation(*folded)


def verify(before: str | bytes, after: str | bytes, **target: Unpack[Target]) -> dict[str, Verdict]:
    """Check that each function of `after` refines its namesake in `before`.

    A function that only one of them defines is unknown. Raises `SolverError` if a proof needs
    `z3` and that is not on `PATH`.
    """
    old, new = _native.Module(before, target), _native.Module(after, target)
    unmatched = Verdict("unknown", "only one of the modules defines it")
    verdicts = dict.fromkeys(old.functions() + new.functions(), unmatched)
    return verdicts | {name: Verdict(*fields) for name, fields in _native.verify(old, new)}


# Tracebacks and pickles name these by their public path, so the private modules are free to change.
for _name in __all__:
    globals()[_name].__module__ = __name__
