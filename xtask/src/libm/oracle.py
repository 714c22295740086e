"""Answers floating-point questions with MPFR.

Each line of input is `OPERATION FORMAT ROUNDING BITS...`, with the operands in hexadecimal. Each
line of output is the bits of the result, or `nan`.
"""

import sys
from typing import NamedTuple

import gmpy2
from gmpy2 import mpfr, mpz


class Format(NamedTuple):
    precision: int
    exponent_bits: int
    explicit_one: bool = False

    @property
    def bias(self) -> int:
        return (1 << self.exponent_bits - 1) - 1

    @property
    def shift(self) -> int:
        """The position of the exponent field."""
        return self.precision - 1 + self.explicit_one

    @property
    def quantum(self) -> int:
        """The exponent of the least subnormal number."""
        return 2 - self.bias - self.precision


FORMATS = {
    "half": Format(11, 5),
    "bfloat": Format(8, 8),
    "float": Format(24, 8),
    "double": Format(53, 11),
    "x86_fp80": Format(64, 15, explicit_one=True),
    "fp128": Format(113, 15),
}
ROUNDINGS = {
    "NearestEven": gmpy2.RoundToNearest,
    "TowardZero": gmpy2.RoundToZero,
    "Upward": gmpy2.RoundUp,
    "Downward": gmpy2.RoundDown,
}


def decode(bits: int, form: Format) -> mpfr:
    one = 1 << form.precision - 1
    fraction, exponent = bits & one - 1, bits >> form.shift & 2 * form.bias + 1
    if exponent > 2 * form.bias:
        value = gmpy2.nan() if fraction else gmpy2.inf()
    else:
        mantissa = fraction | one if exponent else fraction
        value = gmpy2.mul_2exp(mpfr(mantissa), max(exponent - 1, 0)) * mpfr(2) ** form.quantum
    return -value if bits >> form.shift + form.exponent_bits else value


def encode(value: mpfr, form: Format) -> str:
    if gmpy2.is_nan(value):
        return "nan"
    one = 1 << form.precision - 1
    if gmpy2.is_infinite(value):
        exponent, mantissa = 2 * form.bias + 1, one
    elif value == 0:
        exponent, mantissa = 0, 0
    else:
        exponent = max(gmpy2.get_exp(value) - 1 + form.bias, 0)
        mantissa = int(mpz(abs(value) / mpfr(2) ** (form.quantum + max(exponent - 1, 0))))
    high = gmpy2.is_signed(value) << form.exponent_bits | exponent
    return f"{high << form.shift | mantissa & (1 << form.shift) - 1:x}"


def answer(question: str) -> str:
    operation, name, rounding, *operands = question.split()
    form = FORMATS[name]
    context = gmpy2.context(
        precision=form.precision,
        emax=form.bias + 1,
        emin=form.quantum + 1,
        subnormalize=True,
        round=ROUNDINGS[rounding],
    )
    arguments = [decode(int(bits, 16), form) for bits in operands]
    return encode(getattr(context, operation)(*arguments), form)


if __name__ == "__main__":
    gmpy2.get_context().precision = 128
    sys.stdout.writelines(f"{answer(question)}\n" for question in sys.stdin)
