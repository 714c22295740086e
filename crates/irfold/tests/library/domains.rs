//! The operations on `Range` and `KnownBits`. The analysis tests the transfer functions under them.

use irfold::{Flags, Int, IntPredicate, KnownBits, Opcode, Range, Signedness, Width};

fn byte(value: i64) -> Int {
    Int::from_i64(Width::I8, value)
}

fn range(first: i64, last: i64) -> Range {
    Range::inclusive(byte(first), byte(last))
}

/// The bits that `pattern` spells, such as `0000??10`.
fn bits(pattern: &str) -> KnownBits {
    let mask = |bit| byte(pattern.chars().fold(0, |mask, own| mask * 2 + i64::from(own == bit)));
    KnownBits::from_masks(mask('0'), mask('1'))
}

#[test]
fn ranges_shift_divide_and_combine() {
    let (a, two) = (range(16, 31), range(2, 2));
    assert_eq!([a.shl(&two), a.lshr(&two)], [range(64, 124), range(4, 7)]);
    assert_eq!([a.not(), a.not().ashr(&two)], [range(-32, -17), range(-8, -5)]);
    assert_eq!([a.udiv(&two), a.sdiv(&range(-2, -2))], [range(8, 15), range(-15, -8)]);
    assert_eq!([a.urem(&range(5, 5)), a.not().srem(&range(5, 5))], [range(0, 4), range(-4, 0)]);
    assert_eq!([a.and(&range(15, 15)), a.or(&range(32, 32))], [range(0, 15), range(48, 63)]);
    assert_eq!(a.xor(&range(16, 16)), range(0, 15));
    assert_eq!(range(120, 127).binary(Opcode::Add, Flags::NSW, &two), Some(range(122, 127)));
    assert_eq!(a.binary(Opcode::FAdd, Flags::NONE, &two), None);
}

#[test]
fn known_bits_shift_and_divide() {
    let (a, four) = (bits("00????10"), bits("00000100"));
    assert_eq!([a.udiv(&four), a.urem(&four)], [bits("0000????"), bits("00000010")]);
    assert_eq!(a.binary(Opcode::Shl, Flags::NONE, &bits("0000000?")), Some(bits("0??????0")));
}

#[test]
fn both_compare_and_convert() {
    let a = range(16, 31);
    assert_eq!(a.compare(IntPredicate::Slt, &range(32, 40)), Some(true));
    assert_eq!(a.compare(IntPredicate::Eq, &range(31, 40)), None);
    assert_eq!(a.satisfying(IntPredicate::Ugt, &range(20, 90)), range(21, 31));
    assert_eq!(bits("???????1").compare(IntPredicate::Eq, &bits("???????0")), Some(false));
    assert_eq!((a.to_known_bits(), bits("0001????").to_range()), (bits("0001????"), a));
    let wide = range(-2, 1).resize(Width::I32, Signedness::Signed);
    assert_eq!(wide.bounds().unwrap().0.to_i64(), Some(-2));
}
