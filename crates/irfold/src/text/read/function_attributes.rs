//! The attributes of functions and calls.

use smallvec::SmallVec;

use super::attributes::{Ending, Other};
use super::lexer::{Fault, Parsed};
use super::names::unescape;
use super::parser::Parser;
use crate::ir::{Align, FunctionAttrs, FunctionFlags, LlvmVersion, StringAttributes, Untouched};
use crate::num::{DenormalKind, DenormalMode};

fn is_calling_convention(word: &[u8]) -> bool {
    let families = ["aarch64_", "amdgpu_", "cheriot_", "ptx_", "spir_"];
    word.ends_with(b"cc") || families.iter().any(|family| word.starts_with(family.as_bytes()))
}

/// The attributes of a function, a call or a group.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FunctionAttributes {
    pub(super) attrs: FunctionAttrs,
    pub(super) align: Option<Align>,
    /// Whether it has `nosync`, and `readnone`. Up to 15, LLVM prints both on a pure intrinsic.
    pub(super) old_purity: (bool, bool),
}

/// The numbers of the groups that a list of attributes mentions.
pub(super) type Groups = SmallVec<[u32; 2]>;

impl FunctionAttributes {
    /// Adds what a group says, which wins where the two differ.
    pub(super) fn merge(&mut self, group: &Self) {
        fn overlay<T: Copy + Default + PartialEq>(own: &mut T, other: T) {
            if other != T::default() {
                *own = other;
            }
        }
        self.attrs.flags |= group.attrs.flags;
        overlay(&mut self.old_purity, group.old_purity);
        overlay(&mut self.align, group.align);
        overlay(&mut self.attrs.untouched, group.attrs.untouched);
        overlay(&mut self.attrs.denormal, group.attrs.denormal);
        overlay(&mut self.attrs.denormal_f32, group.attrs.denormal_f32);
        overlay(&mut self.attrs.vscale_range, group.attrs.vscale_range);
        match (self.attrs.no_builtin, group.attrs.no_builtin) {
            // Joining the lists at each mention could cost their length each time.
            (Some(own), Some(other)) if own != other => {
                self.attrs.flags |= FunctionFlags::NO_BUILTINS
            }
            (own, other) => self.attrs.no_builtin = own.or(other),
        }
    }
}

impl Parser<'_, '_> {
    /// The flag that a calling convention sets, if one comes next.
    #[inline]
    pub(super) fn calling_convention(&mut self) -> Parsed<FunctionFlags> {
        let word = self.word();
        let is_c = match word {
            b"ccc" => {
                self.pass(word.len());
                true
            }
            [b'c', b'c'] | [b'c', b'c', b'0'..=b'9', ..] => {
                self.pass(2);
                self.number::<u32>()? == 0
            }
            _ if is_calling_convention(word) => {
                self.skip_attribute(word)?;
                false
            }
            _ => true,
        };
        Ok(if is_c { FunctionFlags::NONE } else { FunctionFlags::FOREIGN_CONVENTION })
    }

    /// The attributes of a function, a call or a group. The groups that they mention are only listed.
    #[inline]
    pub(super) fn function_attributes(
        &mut self,
        into: &mut FunctionAttributes,
        groups: &mut Groups,
        ending: Ending,
    ) -> Parsed<()> {
        let mut strings = StringAttributes::default();
        loop {
            match self.peek() {
                b'#' if self.byte(self.at + 1).is_ascii_digit() => {
                    groups.push(self.group_number()?)
                }
                b'"' if self.label().is_none() => {
                    self.function_string_attribute(&mut into.attrs, &mut strings)?
                }
                b'a'..=b'z'
                    if !self.keyword().0.starts_instruction()
                        && self.function_attribute(into, ending)? => {}
                _ => break,
            }
        }
        strings.finish(&mut into.attrs, self.pool);
        Ok(())
    }

    /// `#7`
    #[inline]
    pub(super) fn group_number(&mut self) -> Parsed<u32> {
        if self.peek() != b'#' {
            return Err(self.expected("an attribute group, such as `#0`"));
        }
        self.at += 1;
        self.number()
    }

    fn function_string_attribute(
        &mut self,
        attrs: &mut FunctionAttrs,
        strings: &mut StringAttributes,
    ) -> Parsed<()> {
        let start = self.at;
        let (key, value) = self.string_attribute()?;
        // In text, LLVM 23 takes a denormal mode from `denormal_fpenv` alone.
        let reads_denormal_modes = self.pool.version < LlvmVersion::V23;
        let added = strings.add(attrs, &unescape(key), &unescape(value), reads_denormal_modes);
        added.map_err(|message| Fault::new(start, message))?;
        self.caches.notes.differs_in_llvm_23 |= strings.flushes_denormals;
        Ok(())
    }

    /// Reads one attribute, if one comes next.
    fn function_attribute(
        &mut self,
        into: &mut FunctionAttributes,
        ending: Ending,
    ) -> Parsed<bool> {
        let (word, attrs) = (self.word(), &mut into.attrs);
        if self.label().is_some() {
            return Ok(false);
        }
        into.old_purity.0 |= word == b"nosync";
        into.old_purity.1 |= word == b"readnone";
        match word {
            _ if attrs.add_keyword(word) => {}
            b"memory" | b"allockind" | b"vscale_range" | b"align" | b"alignstack"
            | b"denormal_fpenv" => {}
            _ => {
                let other = self.other_attribute(word, ending)?;
                if other == Some(Other::Unknown) {
                    attrs.flags |= FunctionFlags::UNKNOWN;
                }
                return Ok(other.is_some());
            }
        }
        self.pass(word.len());
        match word {
            b"memory" => attrs.untouched = self.memory_effects()?,
            b"allockind" => attrs.flags |= self.allocation_kind()?,
            b"vscale_range" => attrs.vscale_range = self.vscale_range()?,
            b"denormal_fpenv" => self.denormal_environment(attrs)?,
            // A group spells these two with `=`.
            b"align" | b"alignstack" => {
                self.eat(b'=');
                into.align = Some(self.alignment()?).filter(|_| word == b"align").or(into.align);
            }
            _ => {}
        }
        Ok(true)
    }

    fn memory_effects(&mut self) -> Parsed<Untouched> {
        self.expect(b'(')?;
        let (mut default, mut errno, mut elsewhere) = (Untouched::ALL, None, Untouched::ALL);
        loop {
            let mut after = self.lexer;
            let location = Some(after.take_word("a kind of access")?).filter(|_| after.eat(b':'));
            if let Some(location) = location {
                self.caches.notes.saw_llvm_23 |= location == b"target_mem";
                self.lexer = after;
            }
            let start = self.lexer;
            let untouched = match self.take_word("a kind of access")? {
                b"none" => Untouched::ALL,
                b"read" => Untouched::WRITES,
                b"write" => Untouched::READS,
                b"readwrite" => Untouched::NONE,
                _ => return Err(start.expected("`none`, `read`, `write` or `readwrite`")),
            };
            match location {
                None => default = untouched,
                Some(b"errnomem") => errno = Some(untouched),
                Some(_) => elsewhere &= untouched,
            }
            if !self.continues(b')')? {
                return Ok(Untouched::of_memory(errno.unwrap_or(default), default & elsewhere));
            }
        }
    }

    /// `(mode)`, `(mode, float: mode)` or `(float: mode)`.
    fn denormal_environment(&mut self, attrs: &mut FunctionAttrs) -> Parsed<()> {
        self.caches.notes.saw_llvm_23 = true;
        self.expect(b'(')?;
        if self.word() != b"float" {
            attrs.denormal = self.denormal_mode()?;
            if !self.continues(b')')? {
                return Ok(());
            }
        }
        self.expect_word("float")?;
        self.expect(b':')?;
        attrs.denormal_f32 = Some(self.denormal_mode()?);
        self.expect(b')')
    }

    /// `output|input`, or one word for both.
    fn denormal_mode(&mut self) -> Parsed<DenormalMode> {
        let output = self.denormal_kind()?;
        let input = if self.eat(b'|') { self.denormal_kind()? } else { output };
        Ok(DenormalMode { output, input })
    }

    fn denormal_kind(&mut self) -> Parsed<DenormalKind> {
        let word = self.word();
        let kind = match word {
            b"ieee" => DenormalKind::Ieee,
            b"preservesign" => DenormalKind::PreserveSign,
            b"positivezero" => DenormalKind::PositiveZero,
            b"dynamic" => DenormalKind::Dynamic,
            _ => return Err(self.expected("`ieee`, `preservesign`, `positivezero` or `dynamic`")),
        };
        self.pass(word.len());
        Ok(kind)
    }

    fn allocation_kind(&mut self) -> Parsed<FunctionFlags> {
        self.expect(b'(')?;
        let flags =
            self.string()?.split(|&byte| byte == b',').map(FunctionFlags::of_allocation_kind);
        self.expect(b')').map(|()| flags.fold(FunctionFlags::NONE, FunctionFlags::union))
    }

    fn vscale_range(&mut self) -> Parsed<(u32, u32)> {
        self.expect(b'(')?;
        let least = self.number()?;
        let most = if self.eat(b',') { self.number()? } else { least };
        self.expect(b')').map(|()| (least, most))
    }
}
