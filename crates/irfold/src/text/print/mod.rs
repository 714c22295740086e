//! Spells types, constants, attributes and globals from the IR alone.

mod attribute;
mod constant;
mod debug;
mod global;
mod types;

use std::fmt::Display;
use std::io::Write;
use std::num::NonZeroU32;
use std::ops::Range;

use hashbrown::HashMap;

use super::BlockNumbers;
use crate::ir::{ConstId, GlobalFlags, GlobalId, Pool, TypeId};
pub(crate) use global::Header;

/// IR text under construction.
#[derive(Debug, Default)]
pub(crate) struct Text {
    pub(crate) bytes: Vec<u8>,
    /// Numbers that change if their function is renumbered, which may happen later.
    pub(crate) numbered_blocks: Vec<NumberedBlock>,
    /// Whether lines end in a carriage return too.
    pub(crate) crlf: bool,
}

/// The `%7` of a `blockaddress(@f, %7)` in a [`Text`].
#[derive(Clone, Debug)]
pub(crate) struct NumberedBlock {
    pub(crate) function: GlobalId,
    pub(crate) number: u32,
    pub(crate) range: Range<usize>,
}

impl Text {
    /// The digits that [`Self::number_after`] writes at once.
    pub(crate) const SPARE: usize = size_of::<u32>();

    #[inline]
    pub(crate) fn push(&mut self, text: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(text.as_ref());
    }

    pub(crate) fn new_line(&mut self) {
        self.push(if self.crlf { "\r\n" } else { "\n" });
    }

    pub(crate) fn show(&mut self, item: impl Display) {
        // Writing to a vector cannot fail.
        let _ = write!(self.bytes, "{item}");
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, number: u32) {
        self.number_after(&[0; Self::SPARE], 0, number);
    }

    /// Appends the first `length` of `bytes`, which has [`Self::SPARE`] more, and then `number`.
    #[inline(always)]
    pub(crate) fn number_after<const N: usize>(
        &mut self,
        bytes: &[u8; N],
        length: usize,
        number: u32,
    ) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        let Some(&digits) = DECIMALS.get(number as usize) else {
            self.bytes.truncate(start + length);
            return self.long_number(number);
        };
        self.bytes[start..][length..length + Self::SPARE]
            .copy_from_slice(&digits.get().to_le_bytes());
        self.bytes.truncate(start + length + digits.ilog2() as usize / 8 + 1);
    }

    #[inline(never)]
    fn long_number(&mut self, number: u32) {
        self.number(number / 10);
        self.bytes.push(b'0' + (number % 10) as u8);
    }

    /// A name without its sigil, in quotes if it needs them.
    pub(crate) fn name(&mut self, name: &[u8]) {
        let bare = name.first().is_some_and(|first| !first.is_ascii_digit())
            && name.iter().all(|&byte| is_name_byte(byte));
        if bare { self.push(name) } else { self.string(name) }
    }

    pub(crate) fn string(&mut self, bytes: &[u8]) {
        self.push("\"");
        for &byte in bytes {
            match byte {
                b'\\' => self.push("\\\\"),
                b' '..=b'~' if byte != b'"' => self.bytes.push(byte),
                _ => self.show(format_args!("\\{byte:02X}")),
            }
        }
        self.push("\"");
    }

    pub(crate) fn numbered_block(&mut self, function: GlobalId, number: u32, spelling: &[u8]) {
        let range = self.bytes.len()..self.bytes.len() + spelling.len();
        self.numbered_blocks.push(NumberedBlock { function, number, range });
        self.push(spelling);
    }

    /// The text, with the new number in each `blockaddress` whose function was renumbered.
    pub(crate) fn renumbered(self, functions: &HashMap<GlobalId, BlockNumbers>) -> Vec<u8> {
        if self.numbered_blocks.is_empty() {
            return self.bytes;
        }
        let (mut renumbered, mut at) = (Self::default(), 0);
        for block in self.numbered_blocks {
            let numbers = functions.get(&block.function);
            if let Some(number) = numbers.and_then(|numbers| numbers.get(block.number)) {
                renumbered.push(&self.bytes[at..block.range.start]);
                renumbered.show(format_args!("%{number}"));
                at = block.range.end;
            }
        }
        renumbered.push(&self.bytes[at..]);
        renumbered.bytes
    }

    /// `target triple = "..."` or its like, as a line.
    pub(crate) fn target_line(&mut self, keyword: &str, value: &str) {
        self.show(format_args!("target {keyword} = "));
        self.string(value.as_bytes());
        self.new_line();
    }

    pub(crate) fn into_string(self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

/// The text of each small number, with its first digit in the lowest byte.
static DECIMALS: [NonZeroU32; 10_000] = {
    let mut table = [NonZeroU32::MIN; _];
    let mut number = 0;
    while number < table.len() {
        let digit = b'0' as u32 + number as u32 % 10;
        let head = table[number / 10];
        let text =
            if number < 10 { digit } else { head.get() | digit << (head.ilog2() / 8 * 8 + 8) };
        table[number] = NonZeroU32::new(text).unwrap();
        number += 1;
    }
    table
};

/// Whether a name, keyword or number could go on with `byte`.
#[inline]
pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// Appends to a [`Text`], in spellings that every LLVM from 14 to 23 reads.
pub(crate) struct Printer<'a> {
    pool: &'a Pool,
    pub(crate) out: &'a mut Text,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(pool: &'a Pool, out: &'a mut Text) -> Self {
        Self { pool, out }
    }

    /// What `print` writes, as a string.
    pub(crate) fn to_string(pool: &Pool, print: impl FnOnce(&mut Printer<'_>)) -> String {
        let mut text = Text::default();
        print(&mut Printer::new(pool, &mut text));
        text.into_string()
    }

    pub(crate) fn global_name(&mut self, id: GlobalId) {
        let global = self.pool.global(id);
        self.out.push("@");
        if global.flags.contains(GlobalFlags::NUMBERED) {
            self.out.push(&global.name);
        } else {
            self.out.name(&global.name);
        }
    }

    /// Prints each of `items`, with commas between.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.out.push(", ");
            }
            print(self, item);
        }
    }
}

impl Pool {
    /// A type as IR spells it.
    pub(crate) fn type_text(&self, ty: TypeId) -> String {
        Printer::to_string(self, |printer| printer.ty(ty))
    }

    /// A constant as IR spells it, after its type.
    pub(crate) fn constant_text(&self, id: ConstId) -> String {
        Printer::to_string(self, |printer| printer.typed_constant(id))
    }
}

#[cfg(test)]
mod tests {
    use super::Text;

    #[test]
    fn numbers_are_spelled_in_decimal() {
        for number in (0..20_100).chain([99_999_999, 100_000_000, 100_000_010, u32::MAX]) {
            let mut text = Text::default();
            text.number(number);
            assert_eq!(text.into_string(), number.to_string());
        }
    }
}
