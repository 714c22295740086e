"""What the calls return. Later releases may add fields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class SourceLocation:
    """A place in the program that the IR was compiled from, as its debug info has it."""

    file: str
    line: int
    column: int | None


@dataclass(frozen=True, kw_only=True)
class Fold:
    """One instruction that was replaced, removed or changed.

    `instruction` is its text in the input, and starts on `line`; bitcode has no lines.
    `replacement` is the value that took its place, if one did.
    """

    function: str
    line: int | None
    instruction: str
    type: str
    replacement: str | None
    rule: str
    source: SourceLocation | None

    @classmethod
    def _from_native(cls, source: tuple[str, int, int | None] | None, **fields: Any) -> Fold:
        return cls(source=None if source is None else SourceLocation(*source), **fields)


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a run did.

    `functions` counts the bodies that were read, and `instructions` what they had before the run.
    `optnone_functions` were left alone for being marked `optnone`.
    """

    functions: int
    changed_functions: int
    optnone_functions: int
    instructions: int
    removed_instructions: int
    rule_counts: dict[str, int]
    folds: list[Fold]
    warnings: list[str]

    @classmethod
    def _from_native(cls, folds: list[dict[str, Any]], **fields: Any) -> Report:
        return cls(folds=[Fold._from_native(**fold) for fold in folds], **fields)


@dataclass(frozen=True)
class Evaluation:
    """What an instruction folds to: `text` is a type and a value, such as "i8 -128".

    As in LLVM, an operation that breaks a flag such as `nsw` folds to its wrapped value.
    `refines_poison` tells that case.
    """

    text: str
    refines_poison: bool

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Verdict:
    """What came of checking one function. It is true only if `status` is "proved".

    Otherwise `status` is "refuted", with the inputs in `detail`, "bounded" for a loop that
    holds in short runs, or a word such as "unknown", with the reason.
    """

    status: str
    detail: str

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __str__(self) -> str:
        return f"{self.status}: {self.detail}" if self.detail else self.status
