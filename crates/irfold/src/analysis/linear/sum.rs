//! Linear expressions over the mathematical integers. An operation that would overflow gives `None`.

/// How many unknowns one system may have.
pub(super) const MAX_UNKNOWNS: usize = 16;

/// The index of an unknown in its system.
pub(super) type Unknown = usize;

/// A constant, plus each unknown times its factor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sum {
    /// A bit for each unknown whose factor is not zero.
    used: u16,
    factors: [i32; MAX_UNKNOWNS],
    pub(super) constant: i128,
}

impl From<i128> for Sum {
    fn from(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl Sum {
    pub(super) fn of(unknown: Unknown) -> Self {
        let mut sum = Self { used: 1 << unknown, ..Self::default() };
        sum.factors[unknown] = 1;
        sum
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        (self.used == 0).then_some(self.constant)
    }

    pub(super) fn factor(&self, unknown: Unknown) -> i128 {
        self.factors[unknown].into()
    }

    /// The unknowns that occur, each with its factor.
    pub(super) fn terms(&self) -> impl Iterator<Item = (Unknown, i128)> + '_ {
        let mut rest = self.used;
        std::iter::from_fn(move || {
            let unknown = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some((unknown, self.factor(unknown)))
        })
    }

    pub(super) fn as_one_term(&self) -> Option<(Unknown, i128)> {
        self.terms().next().filter(|_| self.used.is_power_of_two())
    }

    pub(super) fn has_same_terms(&self, other: &Self) -> bool {
        self.used == other.used && self.factors == other.factors
    }

    /// `self + other * times`.
    pub(super) fn plus_times(&self, other: &Self, times: i128) -> Option<Self> {
        let mut sum = self.offset(other.constant.checked_mul(times)?)?;
        for (unknown, factor) in other.terms() {
            let added = i32::try_from(factor).ok()?.checked_mul(times.try_into().ok()?)?;
            sum.factors[unknown] = sum.factors[unknown].checked_add(added)?;
            sum.used = sum.used & !(1 << unknown) | u16::from(sum.factors[unknown] != 0) << unknown;
        }
        Some(sum)
    }

    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        self.plus_times(other, 1)
    }

    pub(super) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus_times(other, -1)
    }

    pub(super) fn times(&self, factor: i128) -> Option<Self> {
        Self::default().plus_times(self, factor)
    }

    pub(super) fn offset(&self, amount: i128) -> Option<Self> {
        Some(Self { constant: self.constant.checked_add(amount)?, ..*self })
    }

    /// Divides by what the factors have in common, rounding the constant down. Over the integers,
    /// the result is negative just where `self` is.
    pub(super) fn reduce(&mut self) {
        let common =
            self.terms().fold(0, |common, (_, factor)| gcd(common, factor.unsigned_abs() as u32));
        if let Ok(common @ 2..) = i32::try_from(common) {
            self.factors
                .iter_mut()
                .filter(|factor| **factor != 0)
                .for_each(|factor| *factor /= common);
            self.constant = self.constant.div_euclid(common.into());
        }
    }
}

fn gcd(mut a: u32, mut b: u32) -> u32 {
    while a > 1 {
        (a, b) = (b % a, a);
    }
    if a == 0 { b } else { 1 }
}
