from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar, final

from typing_extensions import Self

__all__ = [
    "VERSION",
    "Module",
    "command",
    "eval",
    "library_seconds",
    "panic",
    "simplify",
    "simplify_with_report",
    "verify",
]

_Source = TypeVar("_Source", bound=str | bytes)
_Keywords: TypeAlias = Mapping[str, object]
_Bounds: TypeAlias = tuple[int, int] | None

VERSION: str

@final
class Module:
    def __new__(cls, module: str | bytes, target: _Keywords) -> Self: ...
    def functions(self) -> list[str]: ...
    def known_bits(
        self, function: str, at: str | None
    ) -> list[tuple[str, tuple[int, int, int]]]: ...
    def ranges(
        self, function: str, at: str | None
    ) -> list[tuple[str, tuple[int, _Bounds, _Bounds]]]: ...

def simplify(module: _Source, settings: _Keywords) -> tuple[_Source, list[str]]: ...
def simplify_with_report(
    module: _Source, explain: bool, settings: _Keywords
) -> tuple[_Source, dict[str, Any]]: ...
def eval(text: str, target: _Keywords) -> tuple[str, bool] | None: ...
def verify(before: Module, after: Module) -> list[tuple[str, tuple[str, str]]]: ...
def command(arguments: Sequence[str]) -> int: ...
def library_seconds(module: bytes, settings: _Keywords) -> float: ...
def panic() -> None: ...
