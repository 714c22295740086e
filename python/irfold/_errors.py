"""The exceptions, which the native module raises by name."""


class Error(Exception):
    """The base of irfold's exceptions. A wrong argument raises `TypeError` or `ValueError`."""


class InputError(Error, ValueError):
    """The input is not valid IR.

    For text, `line` and `column` count from 1, and `source_line` is that line, or a part of it if
    it is very long. For bitcode those are None, and `offset` is the byte where the fault lies.
    """

    def __init__(
        self,
        summary: str,
        message: str,
        line: int | None,
        column: int | None,
        source_line: str | None,
        offset: int | None,
    ) -> None:
        super().__init__(summary, message, line, column, source_line, offset)
        self.message = message
        self.line = line
        self.column = column
        self.source_line = source_line
        self.offset = offset

    def __str__(self) -> str:
        summary, line = self.args[0], self.source_line
        return f"{_plain(summary)}\n{_plain(line)}" if line else _plain(summary)


def _plain(text: str) -> str:
    """Escape control codes, so that the input cannot drive a terminal that shows a traceback."""
    return "".join(
        each if each.isprintable() or each == "\t" else repr(each)[1:-1] for each in text
    )


class SolverError(Error, RuntimeError):
    """`z3` is missing or misbehaves."""


class InternalError(Error, RuntimeError):
    """irfold panicked, which is a bug in it. Other calls are not affected."""


class InputWarning(UserWarning):
    """A part of the module was left alone, because irfold does not know it or cannot read it."""
