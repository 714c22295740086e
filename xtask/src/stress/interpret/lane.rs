//! What one lane of a value holds.

use std::rc::Rc;

use irfold_rules::Scalar;

/// An undef of more bits than this has too many values to list.
const MAX_LISTED_BITS: u32 = 5;
/// How many combinations of operands one operation is tried on.
const MAX_COMBINATIONS: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Lane {
    One(u64),
    /// Each use sees any of these, which are sorted.
    Several(Rc<[u64]>),
    /// Poison, for some choice of undef at least.
    Poison,
    /// Outside the model. Nothing is concluded from it.
    Unknown,
}

/// The run ends here: its behaviour is undefined, or may be for all that the model knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Undefined,
    Unknown,
}

impl From<Option<u64>> for Lane {
    fn from(value: Option<u64>) -> Self {
        value.map_or(Self::Poison, Self::One)
    }
}

impl Lane {
    pub fn undef(scalar: Scalar) -> Self {
        match scalar.bits() {
            bits @ ..=MAX_LISTED_BITS => Self::Several((0..1 << bits).collect()),
            _ => Self::Unknown,
        }
    }

    pub fn values(&self) -> &[u64] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Several(values) => values,
            Self::Poison | Self::Unknown => &[],
        }
    }

    /// The value, where undef and poison are undefined behaviour.
    pub fn defined(&self) -> Result<u64, Stop> {
        match self {
            Self::One(value) => Ok(*value),
            Self::Unknown => Err(Stop::Unknown),
            Self::Several(_) | Self::Poison => Err(Stop::Undefined),
        }
    }

    /// Any of `lanes`.
    pub fn union(lanes: impl IntoIterator<Item = Self>) -> Self {
        let (mut values, mut unknown) = (Vec::new(), false);
        for lane in lanes {
            match lane {
                Self::Poison => return lane,
                Self::Unknown => unknown = true,
                _ => values.extend(lane.values()),
            }
        }
        values.sort_unstable();
        values.dedup();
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
            Self::Poison | Self::Unknown => self.clone(),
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
            [a, b, c] => a.then(|a| b.then(|b| c.then(|c| apply([a, b, c])))),
        }
    }
}
