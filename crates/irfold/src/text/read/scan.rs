//! Classifying bytes sixteen at a time. Tokens are short and of uneven length, so a loop over
//! single bytes would spend its time on mispredicted branches.

use wide::u8x16;

pub(super) const WINDOW: usize = 16;

/// The bytes at `offset`, with zeros past the end of the text. No more than [`WINDOW`].
#[inline(always)]
pub(super) fn window<const N: usize>(text: &[u8], offset: usize) -> [u8; N] {
    const { assert!(N <= WINDOW) };
    match ahead(text, offset) {
        Some(bytes) => *bytes,
        None => *last_window(text, offset).to_le_bytes().first_chunk().expect("a short window"),
    }
}

/// The bytes at `offset`, if the text has so many.
#[inline(always)]
pub(super) fn ahead<const N: usize>(text: &[u8], offset: usize) -> Option<&[u8; N]> {
    // Offsets fit 32 bits. Saying so leaves one comparison.
    let offset = offset as u32 as usize;
    likely(text.get(offset..offset + N))?.first_chunk()
}

/// Tells the compiler that `None` is rare, as it is where only the end of the text gives that.
#[inline(always)]
pub(super) fn likely<T>(option: Option<T>) -> Option<T> {
    if option.is_none() {
        std::hint::cold_path();
    }
    option
}

/// Starts to draw into the cache the text that a reader at `offset` will soon come to. The
/// processor does that by itself only as far as the end of a page.
#[inline(always)]
pub(super) fn fetch_ahead(text: &[u8], offset: usize) {
    const DISTANCE: usize = 2048;
    if let Some(_byte) = text.get(offset + DISTANCE) {
        #[cfg(target_arch = "x86_64")]
        safe_arch::prefetch_t0(_byte);
    }
}

/// The first `length` bytes of a window, fewer than all, and zeros after them.
#[inline(always)]
pub(super) fn packed(bytes: [u8; WINDOW], length: usize) -> [u64; 2] {
    static MASKS: [[u64; 2]; WINDOW] = {
        let (mut masks, mut length) = ([[0; 2]; WINDOW], 0);
        while length < WINDOW {
            let mask = (1_u128 << (8 * length)) - 1;
            masks[length] = [mask as u64, (mask >> 64) as u64];
            length += 1;
        }
        masks
    };
    let (whole, [low, high]) = (u128::from_le_bytes(bytes), MASKS[length % WINDOW]);
    [whole as u64 & low, (whole >> 64) as u64 & high]
}

/// A number comes back in registers. An array would put every window through memory.
#[cold]
#[inline(never)]
fn last_window(text: &[u8], offset: usize) -> u128 {
    u128::from_le_bytes(std::array::from_fn(|at| text.get(offset + at).copied().unwrap_or(0)))
}

#[inline(always)]
pub(super) fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
pub(super) fn within(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    is((bytes - u8x16::splat(first)).saturating_sub(u8x16::splat(last - first)), 0)
}

/// The bytes of a keyword.
#[inline(always)]
pub(super) fn in_word(bytes: u8x16) -> u8x16 {
    within(bytes | u8x16::splat(0x20), b'a', b'z') | within(bytes, b'0', b'9') | is(bytes, b'_')
}

/// The bytes of an unquoted name.
#[inline(always)]
pub(super) fn in_name(bytes: u8x16) -> u8x16 {
    in_word(bytes) | within(bytes, b'-', b'.') | is(bytes, b'$')
}

/// How many of the first bytes are in `class`.
#[inline(always)]
pub(super) fn leading(bytes: [u8; WINDOW], class: impl Fn(u8x16) -> u8x16) -> usize {
    class(u8x16::from_array(bytes)).to_bitmask().trailing_ones() as usize
}

/// The end of the run of bytes in `class` that starts at `offset`. Zero must not be in `class`.
#[inline(always)]
pub(super) fn run_end(text: &[u8], mut offset: usize, class: impl Fn(u8x16) -> u8x16) -> usize {
    loop {
        let length = leading(window(text, offset), &class);
        offset += length;
        if length < WINDOW {
            return offset;
        }
    }
}

/// A bit for each of the two windows of bytes at `offset` that is in `class`.
#[inline(always)]
pub(super) fn members(text: &[u8], offset: usize, class: impl Fn(u8x16) -> u8x16) -> u32 {
    let half = |at| class(u8x16::from_array(window(text, offset + at))).to_bitmask();
    half(0) | half(WINDOW) << WINDOW
}

/// The offset of the next byte in `class`. If zero is in `class`, the text ends in one.
#[inline(always)]
pub(super) fn find(
    text: &[u8],
    mut offset: usize,
    class: impl Fn(u8x16) -> u8x16,
) -> Option<usize> {
    while let Some(bytes) = ahead::<{ 2 * WINDOW }>(text, offset) {
        match members(bytes, 0, &class) {
            0 => offset += 2 * WINDOW,
            found => return Some(offset + found.trailing_zeros() as usize),
        }
    }
    let found = members(text, offset, &class);
    (found != 0).then(|| offset + found.trailing_zeros() as usize)
}

/// The offset of the last byte from `from` up to `end` that is in `class`.
#[inline(always)]
pub(super) fn find_last(
    text: &[u8],
    from: usize,
    mut end: usize,
    class: impl Fn(u8x16) -> u8x16,
) -> Option<usize> {
    while end > from {
        let start = end.saturating_sub(2 * WINDOW).max(from);
        let found = members(text, start, &class) << (2 * WINDOW - (end - start));
        if found != 0 {
            return Some(end - 1 - found.leading_zeros() as usize);
        }
        end = start;
    }
    None
}

/// As [`find`], for a byte that is likely to be far off.
#[inline(always)]
pub(super) fn find_far(
    text: &[u8],
    offset: usize,
    class: impl Fn(u8x16) -> u8x16,
) -> Option<usize> {
    const STRIDE: usize = 4;
    let (strides, _) = text.get(offset..)?.as_chunks::<WINDOW>().0.as_chunks::<STRIDE>();
    let misses = |stride: &&[[u8; WINDOW]; STRIDE]| {
        fetch_ahead(text, stride.as_ptr().addr() - text.as_ptr().addr());
        let [a, b, c, d] = stride.map(|bytes| class(u8x16::from_array(bytes)));
        (a | b | c | d).to_bitmask() == 0
    };
    find(text, offset + strides.iter().take_while(misses).count() * STRIDE * WINDOW, &class)
}

/// The value and the end of the decimal digits at `offset`. `None` if there are none, or if the
/// value passes 64 bits.
#[inline(always)]
pub(super) fn decimal(text: &[u8], offset: usize) -> Option<(u64, usize)> {
    match short_decimal(window(text, offset)) {
        Some((value, length)) => Some((value.into(), offset + length)),
        None => long_decimal(text, offset),
    }
}

/// As [`short_decimal`], for one to four digits, which take smaller constants and a step fewer.
#[inline(always)]
pub(super) fn tiny_decimal(bytes: [u8; 8]) -> Option<(u32, usize)> {
    const EACH: u32 = u32::MAX / 0xff;
    let digits = u64::from_le_bytes(bytes) as u32 ^ (EACH * u32::from(b'0'));
    let others = (digits.wrapping_add(EACH * (0x80 - 10)) | digits) & (EACH * 0x80);
    if others & 0x80 != 0 || (others == 0) & bytes[4].is_ascii_digit() {
        return None;
    }
    let bits = others.trailing_zeros() & !7;
    let twos = (digits << (32 - bits)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff;
    Some((twos.wrapping_mul(100 << 16 | 1) >> 16, bits as usize / 8))
}

/// The value and the number of the first digits, if there are one to seven.
#[inline(always)]
pub(super) fn short_decimal(bytes: [u8; 8]) -> Option<(u32, usize)> {
    const EACH: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    let others = (digits.wrapping_add(EACH * (0x80 - 10)) | digits) & (EACH * 0x80);
    if others == 0 || others & 0x80 != 0 {
        return None;
    }
    let length = others.trailing_zeros() / 8;
    // Joins neighbours into pairs, the pairs into fours, and those into the whole.
    let ones = digits << (64 - 8 * length);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, length as usize))
}

#[inline(never)]
fn long_decimal(text: &[u8], offset: usize) -> Option<(u64, usize)> {
    let end = digits_end(text, offset);
    let push = |value: u64, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    let digits = text.get(offset..end).filter(|digits| !digits.is_empty())?;
    Some((digits.iter().try_fold(0, push)?, end))
}

pub(super) fn digits_end(text: &[u8], offset: usize) -> usize {
    run_end(text, offset, |bytes| within(bytes, b'0', b'9'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_of_every_length_agree_with_the_standard_parser() {
        let digits = "987650123419283746550";
        for length in 0..=digits.len() {
            for tail in [&b""[..], b":", b"/9", b"\xff1"] {
                let text = [&digits.as_bytes()[..length], tail].concat();
                let expected = digits[..length].parse().ok().map(|n| (n, length));
                assert_eq!(decimal(&text, 0), expected);
                let tiny = tiny_decimal(window(&text, 0)).map(|(n, length)| (n.into(), length));
                assert_eq!(tiny, expected.filter(|_| length <= 4));
            }
        }
    }

    #[test]
    fn the_last_member_is_found_in_every_range() {
        let text: Vec<u8> = (0..120)
            .map(|at| if [0, 31, 32, 70, 119].contains(&at) { b';' } else { b'x' })
            .collect();
        for end in 0..=text.len() {
            for from in 0..=end {
                let expected = (from..end).rfind(|&at| text[at] == b';');
                assert_eq!(find_last(&text, from, end, |bytes| is(bytes, b';')), expected);
            }
        }
    }

    #[test]
    fn classes_hold_exactly_their_bytes() {
        for byte in 0..=u8::MAX {
            let word = byte.is_ascii_alphanumeric() || byte == b'_';
            assert_eq!(run_end(&[byte; 40], 0, in_word) == 40, word);
            assert_eq!(run_end(&[byte; 40], 0, in_name) == 40, word || b"-.$".contains(&byte));
        }
    }
}
