//! What one lane of a value holds.

use std::iter;
use std::rc::Rc;

use irfold_rules::Scalar;

use crate::{int, pointer};

/// An undef of more bits than this has too many values to list.
pub const MAX_LISTED_BITS: u32 = 5;
/// How many combinations of operands one operation is tried on.
const MAX_COMBINATIONS: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Lane {
    One(u64),
    /// Each use sees any of these, which are sorted.
    Several(Rc<[u64]>),
    /// Each use sees `value`, with any of the bits `undef` set too. They are too many to list.
    Partial {
        value: u64,
        undef: u64,
    },
    /// Poison, for some choice of undef at least.
    Poison,
    /// Outside the model. Nothing is concluded from it.
    Unknown,
}

/// Why a run ends early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Undefined,
    /// The behaviour may be undefined, for all that the model knows.
    Unknown,
    /// It has entered as many blocks as a run may.
    TooLong,
}

impl From<Option<u64>> for Lane {
    fn from(value: Option<u64>) -> Self {
        value.map_or(Self::Poison, Self::One)
    }
}

impl Lane {
    pub fn undef(scalar: Scalar) -> Self {
        Self::with_undef_bits(0, int::mask(scalar.bits()))
    }

    /// `value`, but for the bits `undef`, which each use picks anew.
    pub fn with_undef_bits(value: u64, undef: u64) -> Self {
        let value = value & !undef;
        match undef.count_ones() {
            0 => Self::One(value),
            1..=MAX_LISTED_BITS => {
                let next = |&bits: &u64| (bits != undef).then(|| bits.wrapping_sub(undef) & undef);
                Self::Several(iter::successors(Some(0), next).map(|bits| value | bits).collect())
            }
            _ => Self::Partial { value, undef },
        }
    }

    /// The arguments for which [`Self::with_undef_bits`] gives this lane, if there are any.
    pub fn bits(&self) -> Option<(u64, u64)> {
        match *self {
            Self::Partial { value, undef } => Some((value, undef)),
            _ => {
                let (values, &least) = (self.values(), self.values().first()?);
                let undef = values.iter().fold(0, |undef, value| undef | value ^ least);
                let has_all = 1usize.checked_shl(undef.count_ones()) == Some(values.len());
                has_all.then_some((least, undef))
            }
        }
    }

    /// The values, if they are listed.
    pub fn values(&self) -> &[u64] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Several(values) => values,
            Self::Partial { .. } | Self::Poison | Self::Unknown => &[],
        }
    }

    /// Whether some use is known to be able to see `wanted`.
    pub fn may_be(&self, wanted: u64) -> bool {
        match *self {
            Self::Poison => true,
            Self::Partial { value, undef } => wanted & !undef == value,
            _ => self.values().contains(&wanted),
        }
    }

    /// Whether `new` can stand for this lane of type `scalar`, for all that the model knows.
    pub fn is_refined_by(&self, new: &Self, scalar: Scalar) -> bool {
        let allows = |new| match (self, scalar) {
            (Self::Partial { .. }, Scalar::Pointer(_)) => self.may_be(pointer::address(new)),
            (_, Scalar::Pointer(_)) => self.values().iter().any(|&old| pointer::refines(old, new)),
            _ => self.may_be(new),
        };
        match (self, new) {
            (Self::Poison | Self::Unknown, _) => true,
            (_, Self::Poison) => false,
            (Self::Partial { .. }, &Self::Partial { value, undef }) => {
                allows(value) && allows(value | undef)
            }
            (_, &Self::Partial { value, undef }) => {
                let subsets = self.values().iter().filter(|&&old| old & !undef == value).count();
                1usize.checked_shl(undef.count_ones()) == Some(subsets)
            }
            _ => new.values().iter().copied().all(allows),
        }
    }

    /// The value, where undef and poison are undefined behaviour.
    pub fn defined(&self) -> Result<u64, Stop> {
        match self {
            Self::One(value) => Ok(*value),
            Self::Unknown => Err(Stop::Unknown),
            Self::Several(_) | Self::Partial { .. } | Self::Poison => Err(Stop::Undefined),
        }
    }

    /// Any of `lanes`.
    pub fn union(lanes: impl IntoIterator<Item = Self>) -> Self {
        // Most values are small, and a mask sorts those for nothing.
        let (mut small, mut large, mut unknown) = (0u64, Vec::new(), false);
        for lane in lanes {
            if lane == Self::Poison {
                return lane;
            }
            unknown |= lane.values().is_empty();
            for &value in lane.values() {
                if value < 64 { small |= 1 << value } else { large.push(value) }
            }
        }
        large.sort_unstable();
        large.dedup();
        let mut values = Vec::with_capacity(small.count_ones() as usize + large.len());
        while small != 0 {
            values.push(small.trailing_zeros().into());
            small &= small - 1;
        }
        values.append(&mut large);
        match values[..] {
            _ if unknown => Self::Unknown,
            [value] => Self::One(value),
            _ => Self::Several(values.into()),
        }
    }

    /// What `select` gives for each value of this lane.
    pub fn then(&self, mut select: impl FnMut(u64) -> Self) -> Self {
        match self {
            Self::One(value) => select(*value),
            Self::Several(values) => Self::union(values.iter().map(|&value| select(value))),
            Self::Poison => Self::Poison,
            Self::Partial { .. } | Self::Unknown => Self::Unknown,
        }
    }

    /// Applies an operation that passes poison on to each combination of its operands' values.
    pub fn lift(operands: [&Self; 3], mut apply: impl FnMut([u64; 3]) -> Self) -> Self {
        match operands {
            [Self::One(a), Self::One(b), Self::One(c)] => apply([*a, *b, *c]),
            _ if operands.contains(&&Self::Poison) => Self::Poison,
            _ if operands.iter().map(|lane| lane.values().len()).product::<usize>()
                > MAX_COMBINATIONS =>
            {
                Self::Unknown
            }
            _ if operands.iter().any(|lane| lane.values().is_empty()) => Self::Unknown,
            _ => {
                let [a, b, c] = operands.map(Self::values);
                let pairs = a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b)));
                Self::union(pairs.flat_map(|(a, b)| c.iter().map(move |&c| [a, b, c])).map(apply))
            }
        }
    }
}
