"""A parsed module, and what is known of its values."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from . import _native
from ._settings import Target

if sys.version_info >= (3, 11):
    from typing import Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class KnownBits:
    """Masks of the bits that are known to be 0 and to be 1. A bit in both means no value fits."""

    width: int
    zeros: int
    ones: int

    def __str__(self) -> str:
        zeros, ones = (format(mask, f"0{self.width}b") for mask in (self.zeros, self.ones))
        signs = {"00": "?", "10": "0", "01": "1", "11": "!"}
        return "".join(signs[zero + one] for zero, one in zip(zeros, ones, strict=True))


@dataclass(frozen=True)
class Range:
    """The least and the greatest value, read as unsigned and as signed. None if no value fits."""

    width: int
    unsigned: tuple[int, int] | None
    signed: tuple[int, int] | None

    @classmethod
    def _from_native(
        cls, width: int, unsigned: tuple[int, int] | None, signed: tuple[int, int] | None
    ) -> Range:
        sign = 1 << (width - 1)
        if signed is not None:
            signed = (signed[0] ^ sign) - sign, (signed[1] ^ sign) - sign
        return cls(width, unsigned, signed)


class Module:
    """Text or bitcode, parsed for questions. Names have no `@`, `%` or quotes.

    A question gives an answer for each integer or pointer of a function, by name. The answer holds
    unless the value is poison, and in every lane of a vector. It is about the place where the value
    is defined, unless `at` names a block or an instruction. Then it is about that place, and uses
    the branches that lead there, and values that are not defined there are left out.
    """

    def __init__(self, module: str | bytes, **target: Unpack[Target]) -> None:
        self._native = _native.Module(module, target)
        self._source, self._target = module, target

    def __reduce__(self) -> tuple[Callable[[str | bytes], Module], tuple[str | bytes]]:
        return partial(type(self), **self._target), (self._source,)

    @property
    def functions(self) -> list[str]:
        """The names of the functions that have a body."""
        return self._native.functions()

    def known_bits(self, function: str, *, at: str | None = None) -> dict[str, KnownBits]:
        """The bits that are known of each value."""
        answers = self._native.known_bits(function, at)
        return {name: KnownBits(*fields) for name, fields in answers}

    def ranges(self, function: str, *, at: str | None = None) -> dict[str, Range]:
        """Bounds on each value."""
        answers = self._native.ranges(function, at)
        return {name: Range._from_native(*fields) for name, fields in answers}
