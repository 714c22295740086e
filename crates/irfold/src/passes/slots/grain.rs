//! Says when a value of some type can stand for bytes of memory and lose nothing.
//!
//! Memory has poison byte by byte, and remembers which bytes are of a pointer. A number is poison as
//! a whole, or lane by lane, and has no provenance. So no type can carry what one `memcpy` brought to
//! another, unless it is known what wrote those bytes or what will read them.

use smallvec::SmallVec;

use super::Budget;
use super::survey::{Address, Survey, Use, UseKind, accessed_type, is_undefining};
use crate::ir::{AddressSpace, Function, Pool, Type, TypeId};

/// No wider number is taken apart, or made of a repeated byte.
pub(super) const MAX_NUMBER_BYTES: u32 = 128;

/// How many uses a search along copies looks at.
const MAX_SEARCH: usize = 256;

/// What a write can put in some bytes, or what a read can tell of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grain {
    /// Numbers, of which each is poison or not. If they are floats, they have this type, and cannot
    /// be trusted with other bits: the x87 quiets a NaN as it loads one.
    Numbers { lanes: u32, float: Option<TypeId> },
    /// An integer that does not fill its bytes, whose other bits are not specified.
    Narrow(TypeId),
    /// A pointer that is an address and a provenance, and whose null is zero.
    Pointer(AddressSpace),
    /// A type that is converted to no other.
    Only(TypeId),
    /// Anything: the bytes of a copy.
    Raw,
}

impl Grain {
    pub(super) const NUMBER: Self = Self::Numbers { lanes: 1, float: None };

    pub(super) fn of(pool: &Pool, ty: TypeId) -> Self {
        let types = &pool.types;
        let lane_bits = types.primitive_bits(types.scalar(ty)).unwrap_or(0);
        let is_small =
            types.primitive_bits(ty).is_some_and(|bits| bits <= 8 * u64::from(MAX_NUMBER_BYTES));
        match (types.get(ty), types.get(types.scalar(ty))) {
            (Type::Pointer { space, .. }, _) => {
                let layout = pool.layout.pointer(space);
                let is_plain = !layout.is_non_integral() && !layout.null_is_ones;
                let fills_bytes = layout.width.bits().is_multiple_of(8);
                if is_plain && fills_bytes { Self::Pointer(space) } else { Self::Only(ty) }
            }
            (_, lane @ (Type::Int(_) | Type::Float(_)))
                if is_small && lane_bits.is_multiple_of(8) =>
            {
                let float = matches!(lane, Type::Float(_)).then(|| types.scalar(ty));
                Self::Numbers { lanes: types.lanes(ty).map_or(1, |lanes| lanes.count), float }
            }
            (Type::Int(_), _) if is_small => Self::Narrow(ty),
            _ => Self::Only(ty),
        }
    }

    /// Whether it has every distinction that `other` has, of the same bytes.
    pub(super) fn keeps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Numbers { lanes, float: None }, Self::Numbers { lanes: fewer, .. }) => {
                lanes % fewer == 0
            }
            _ => self == other,
        }
    }

    fn converts_to(self, other: Self) -> bool {
        match (self, other) {
            _ if self == other => true,
            (Self::Raw, _) | (_, Self::Raw) => true,
            (Self::Only(_), _) | (_, Self::Only(_)) | (Self::Pointer(_), Self::Pointer(_)) => false,
            _ => true,
        }
    }

    /// Whether what each of `writers` wrote reaches each of `readers` through a value of this grain
    /// as it would through memory.
    pub(super) fn carries(self, writers: &[Self], readers: &[Self]) -> bool {
        let is_one_number =
            |grain| matches!(grain, Self::Numbers { lanes: 1, .. } | Self::Narrow(_));
        let is_exact = |writer, reader| {
            self.keeps(writer)
                || self.keeps(reader)
                || is_one_number(writer)
                    && is_one_number(reader)
                    && !matches!(self, Self::Narrow(_) | Self::Numbers { float: Some(_), .. })
        };
        writers.iter().chain(readers).all(|&grain| self.converts_to(grain))
            && writers.iter().all(|&writer| readers.iter().all(|&reader| is_exact(writer, reader)))
    }
}

/// Follows the copies between slots.
pub(super) struct Copies<'a> {
    pub(super) survey: &'a Survey,
    pub(super) function: &'a Function,
    pub(super) pool: &'a Pool,
}

impl Copies<'_> {
    /// Whether a value of `grain` loses nothing of the `len` bytes at `origin`: all that copies bring
    /// there was stored as such a value, or all that they take from there is loaded as one.
    pub(super) fn keep_to(
        &self,
        grain: Grain,
        origin: Address,
        len: u32,
        budget: &mut Budget,
    ) -> bool {
        [(UseKind::CopyIn, UseKind::Store), (UseKind::CopyOut, UseKind::Load)]
            .into_iter()
            .any(|(copy, access)| self.search(grain, origin, len, [copy, access], budget).is_some())
    }

    fn search(
        &self,
        grain: Grain,
        origin: Address,
        len: u32,
        [copy, access]: [UseKind; 2],
        budget: &mut Budget,
    ) -> Option<()> {
        let mut reached = SmallVec::<[Address; 8]>::from_slice(&[origin]);
        let (mut next, mut steps) = (0, MAX_SEARCH);
        while let Some(&here) = reached.get(next) {
            next += 1;
            for found in self.survey.uses(here.slot) {
                steps = steps.checked_sub(1)?;
                budget.spend(1)?;
                let (start, end) = (found.at.offset, found.at.offset + found.len);
                if self.function[found.inst].is_erased
                    || end <= here.offset
                    || here.offset + len <= start
                {
                    continue;
                }
                if found.kind == copy {
                    (start <= here.offset && here.offset + len <= end).then_some(())?;
                    let far = self.survey.address(found.far_end(self.function))?;
                    self.survey.slots[far.slot].is_candidate().then_some(())?;
                    let far = Address { offset: far.offset + (here.offset - start), ..far };
                    if !reached.contains(&far) {
                        reached.push(far);
                    }
                } else if self.is_counted(found, access) {
                    (found.kind == access && (start, found.len) == (here.offset, len))
                        .then_some(())?;
                    let ty = accessed_type(self.function, self.pool, found.inst);
                    grain.keeps(Grain::of(self.pool, ty)).then_some(())?;
                }
            }
        }
        Some(())
    }

    /// Whether `found` may move bytes the way that `access` does.
    fn is_counted(&self, found: Use, access: UseKind) -> bool {
        match found.kind {
            UseKind::Volatile => true,
            UseKind::Look => access == UseKind::Load,
            UseKind::Fill => access == UseKind::Store,
            kind => kind == access && !is_undefining(self.function, self.pool, found),
        }
    }
}
