//! The data layout: byte order, and the sizes and alignments of scalars.

use std::collections::BTreeMap;

use super::AddressSpace;
use crate::num::Width;

/// An alignment: a power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Align(u8);

impl Align {
    pub(crate) const ONE: Self = Self(0);

    pub(crate) fn new(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self(bytes.trailing_zeros() as u8))
    }

    /// The least alignment that is at least `bits`.
    fn natural(bits: u64) -> Self {
        Self(bits.div_ceil(8).next_power_of_two().trailing_zeros() as u8)
    }

    pub(crate) fn bytes(self) -> u64 {
        1 << self.0
    }

    /// How many low bits of an aligned address are zero.
    pub(crate) fn log2(self) -> u32 {
        self.0.into()
    }

    /// What is left of it `offset` bytes further on.
    pub(crate) fn at_offset(self, offset: u64) -> Self {
        self.min(Self(offset.trailing_zeros() as u8))
    }

    pub(crate) fn round_up(self, offset: u64) -> Option<u64> {
        offset.checked_next_multiple_of(self.bytes())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// The alignment that the ABI demands, and the one that the target prefers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Alignments {
    pub(crate) abi: Align,
    pub(crate) preferred: Align,
}

impl Alignments {
    fn both(align: Align) -> Self {
        Self { abi: align, preferred: align }
    }
}

/// The pointers of one address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PointerLayout {
    pub(crate) width: Width,
    /// The width of offsets, and of the address that `ptrtoaddr` and `icmp` see.
    pub(crate) index_width: Width,
    pub(crate) align: Alignments,
    /// A pointer's bits may change while the program runs (`pu`, or `ni`).
    pub(crate) unstable: bool,
    /// A pointer has state outside its bits (`pe`).
    pub(crate) external_state: bool,
    /// The bits of null are all ones (`po`), and not zeros (`pz`).
    pub(crate) null_is_ones: bool,
}

impl PointerLayout {
    /// Whether a pointer is more than a stable address.
    pub(crate) fn is_non_integral(&self) -> bool {
        self.unstable || self.external_state || self.width != self.index_width
    }
}

/// What `Fi` or `Fn` says of function pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FunctionAlign {
    pub(crate) align: Align,
    /// The pointer is also a multiple of the function's own `align`.
    pub(crate) follows_function: bool,
}

/// A parsed `target datalayout`.
#[derive(Clone, Debug)]
pub(crate) struct DataLayout {
    pub(crate) byte_order: ByteOrder,
    pub(crate) program_space: AddressSpace,
    pub(crate) global_space: AddressSpace,
    pub(crate) alloca_space: AddressSpace,
    pub(crate) function_align: Option<FunctionAlign>,
    pub(super) aggregate: Alignments,
    /// Each by size in bits.
    ints: BTreeMap<u64, Alignments>,
    floats: BTreeMap<u64, Alignments>,
    vectors: BTreeMap<u64, Alignments>,
    /// A vector with no entry is aligned as its lanes are (`ve`), and not to its size.
    vectors_follow_lanes: bool,
    /// That of address space 0, and of any that `other_pointers` lacks.
    pointer: PointerLayout,
    other_pointers: BTreeMap<u32, PointerLayout>,
    /// No pointer is wider.
    pub(super) widest_pointer: Width,
    /// Null is all ones in some address space.
    pub(super) has_null_of_ones: bool,
    /// It has a part that only LLVM 23 reads.
    pub(crate) is_llvm_23: bool,
    /// It stands in for the layout of an unknown architecture.
    pub(crate) is_guessed: bool,
}

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |sizes: &[u64]| {
            sizes.iter().map(|&bits| (bits, Alignments::both(Align::natural(bits)))).collect()
        };
        let mut ints: BTreeMap<_, _> = natural(&[8, 16, 32]);
        ints.insert(64, Alignments { abi: Align(2), preferred: Align(3) });
        let pointer = PointerLayout {
            width: Width::I64,
            index_width: Width::I64,
            align: Alignments::both(Align(3)),
            unstable: false,
            external_state: false,
            null_is_ones: false,
        };
        Self {
            byte_order: ByteOrder::Little,
            program_space: AddressSpace(0),
            global_space: AddressSpace(0),
            alloca_space: AddressSpace(0),
            function_align: None,
            aggregate: Alignments { abi: Align::ONE, preferred: Align(3) },
            ints,
            floats: natural(&[16, 32, 64, 128]),
            vectors: BTreeMap::new(),
            vectors_follow_lanes: false,
            pointer,
            other_pointers: BTreeMap::new(),
            widest_pointer: Width::I64,
            has_null_of_ones: false,
            is_llvm_23: false,
            is_guessed: false,
        }
    }
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&n| n < 1 << 24)
}

fn align(bits: &str) -> Option<Align> {
    Align::new(number(bits).filter(|bits| bits % 8 == 0)?.max(8) as u64 / 8)
}

fn alignments(fields: &[&str]) -> Option<Alignments> {
    let abi = align(fields.first()?)?;
    let preferred = fields.get(1).map_or(Some(abi), |bits| align(bits))?;
    (abi <= preferred).then_some(Alignments { abi, preferred })
}

/// The letters that may follow the `p` of a pointer's specification.
const POINTER_FLAGS: [char; 4] = ['u', 'e', 'z', 'o'];

impl DataLayout {
    /// The address spaces that a layout string names, as in `p2(global):32:8`.
    pub(crate) fn named_spaces(text: &str) -> impl Iterator<Item = (&str, AddressSpace)> {
        text.split('-').filter_map(|spec| {
            let head = spec.strip_prefix('p')?.trim_start_matches(POINTER_FLAGS);
            let (digits, rest) = head.split_once('(')?;
            let space = if digits.is_empty() { 0 } else { number(digits)? };
            Some((rest.split_once(')')?.0, AddressSpace(space)))
        })
    }

    /// Reads a layout string. The error is the specification that is malformed.
    pub(crate) fn parse(text: &str) -> Result<Self, &str> {
        let mut layout = Self::default();
        // `ni` marks address spaces that later specifications may still describe.
        let (last, first): (Vec<_>, Vec<_>) =
            text.split_terminator('-').partition(|spec| spec.starts_with("ni:"));
        for spec in first.into_iter().chain(last) {
            layout.apply(spec).ok_or(spec)?;
        }
        Ok(layout)
    }

    fn apply(&mut self, spec: &str) -> Option<()> {
        let fields: Vec<&str> = spec.split(':').collect();
        let (head, fields) = fields.split_first()?;
        match head.split_at_checked(1)? {
            ("e", "") => self.byte_order = ByteOrder::Little,
            ("E", "") => self.byte_order = ByteOrder::Big,
            ("P", space) => self.program_space = AddressSpace(number(space)?),
            ("G", space) => self.global_space = AddressSpace(number(space)?),
            ("A", space) => self.alloca_space = AddressSpace(number(space)?),
            ("a", _) => self.aggregate = alignments(fields)?,
            ("i", bits) => _ = self.ints.insert(number(bits)?.into(), alignments(fields)?),
            ("f", bits) => _ = self.floats.insert(number(bits)?.into(), alignments(fields)?),
            ("v", "e") if fields.is_empty() => {
                (self.vectors_follow_lanes, self.is_llvm_23) = (true, true);
            }
            ("v", bits) => _ = self.vectors.insert(number(bits)?.into(), alignments(fields)?),
            ("p", head) => self.apply_pointer(head, fields)?,
            ("F", rest) => {
                let (kind @ ("i" | "n"), bits) = rest.split_at_checked(1)? else { return None };
                self.function_align =
                    Some(FunctionAlign { align: align(bits)?, follows_function: kind == "n" });
            }
            ("n", "i") => {
                for space in fields {
                    let space = number(space).filter(|&space| space != 0)?;
                    let pointer =
                        PointerLayout { unstable: true, ..*self.pointer(AddressSpace(space)) };
                    self.other_pointers.insert(space, pointer);
                }
            }
            // Mangling, native widths and the stack's alignment: no fold reads them.
            ("m" | "n" | "S" | "s", _) => {}
            _ => return None,
        }
        Some(())
    }

    fn apply_pointer(&mut self, head: &str, fields: &[&str]) -> Option<()> {
        let head = head.split('(').next()?;
        let digits = head.trim_start_matches(POINTER_FLAGS);
        let space = if digits.is_empty() { 0 } else { number(digits)? };
        let width = Width::new(number(fields.first()?)?)?;
        let index_width = fields.get(3).map_or(Some(width), |bits| Width::new(number(bits)?))?;
        let pointer = PointerLayout {
            width,
            index_width,
            align: alignments(&fields[1..])?,
            unstable: head.contains('u'),
            external_state: head.contains('e'),
            null_is_ones: head.contains('o'),
        };
        self.has_null_of_ones |= pointer.null_is_ones;
        self.is_llvm_23 |= head.contains(['z', 'o']);
        self.widest_pointer = self.widest_pointer.max(width);
        match space {
            0 => self.pointer = pointer,
            _ => _ = self.other_pointers.insert(space, pointer),
        }
        (index_width <= width && !(pointer.null_is_ones && head.contains('z'))).then_some(())
    }

    #[inline]
    pub(crate) fn pointer(&self, space: AddressSpace) -> &PointerLayout {
        match space.0 {
            0 => &self.pointer,
            other => self.other_pointers.get(&other).unwrap_or(&self.pointer),
        }
    }

    /// An integer with no entry of its own takes the next wider one's, or else the widest one's.
    pub(super) fn int_align(&self, bits: u64) -> Alignments {
        let entry = self.ints.range(bits..).next().or(self.ints.last_key_value());
        *entry.expect("the default has entries").1
    }

    pub(super) fn float_align(&self, bits: u64) -> Alignments {
        self.floats.get(&bits).copied().unwrap_or(Alignments::both(Align::natural(bits)))
    }

    pub(super) fn vector_align(&self, bits: u64, lane: Option<Alignments>) -> Alignments {
        let own = self.vectors.get(&bits).copied();
        own.or(lane.filter(|_| self.vectors_follow_lanes))
            .unwrap_or(Alignments::both(Align::natural(bits)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_pointers_and_integers() {
        let layout = DataLayout::parse("E-ni:7-m:e-p7:160:256:256:32-i128:128-n8:16").unwrap();
        let fat = layout.pointer(AddressSpace(7));
        assert_eq!((fat.width.bits(), fat.index_width.bits(), fat.unstable), (160, 32, true));
        assert_eq!(layout.pointer(AddressSpace(3)).width.bits(), 64);
        assert_eq!(
            [1, 24, 64, 65, 300].map(|bits| layout.int_align(bits).abi.bytes()),
            [1, 4, 4, 16, 16]
        );
        assert_eq!(layout.byte_order, ByteOrder::Big);
    }

    #[test]
    fn names_the_malformed_specification() {
        assert_eq!(DataLayout::parse("e-i32:24").unwrap_err(), "i32:24");
        assert_eq!(DataLayout::parse("p:0:8").unwrap_err(), "p:0:8");
    }
}
