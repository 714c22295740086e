//! Shows that linear inequalities have no solution in the integers, by Fourier-Motzkin elimination:
//! LLVM's `ConstraintSystem`. Nothing here knows about IR.
//!
//! An inequality that does not fit is dropped. That only admits more solutions.

use smallvec::SmallVec;

use super::sum::{MAX_UNKNOWNS, Sum, Unknown};

/// How many inequalities are kept at a time.
const MAX_ROWS: usize = 48;
/// How many disjunctions a system keeps.
const MAX_DISJUNCTIONS: usize = 8;

/// The least and the greatest that a number can be. The ends of `i128` stand for no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Interval {
    pub(super) least: i128,
    pub(super) most: i128,
}

/// Sums, none of which is negative.
#[derive(Clone, Debug, Default)]
pub(super) struct Case(SmallVec<[Sum; 2]>);

impl Case {
    pub(super) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

/// The case that `low + gap <= high`.
pub(super) fn ordered(low: &Sum, gap: i128, high: &Sum) -> Case {
    Case(high.minus(low).and_then(|room| room.offset(-gap)).into_iter().collect())
}

/// The case that `a == b`.
pub(super) fn equal(a: &Sum, b: &Sum) -> Case {
    ordered(a, 0, b).and(ordered(b, 0, a))
}

/// The cases that `a != b`.
pub(super) fn unequal(a: &Sum, b: &Sum) -> [Case; 2] {
    [ordered(a, 1, b), ordered(b, 1, a)]
}

/// The cases that `sum` is below `limits`, and above them.
pub(super) fn beyond(sum: &Sum, limits: Interval) -> [Case; 2] {
    [ordered(sum, 1, &limits.least.into()), ordered(&limits.most.into(), 1, sum)]
}

/// Bounds on each unknown, and inequalities that all hold.
#[derive(Clone, Debug, Default)]
struct Conjunction {
    bounds: [Interval; MAX_UNKNOWNS],
    /// None of these is negative. Each has two unknowns or more.
    rows: Vec<Sum>,
    is_false: bool,
}

impl Conjunction {
    fn interval(&self, sum: &Sum) -> Interval {
        let (mut least, mut most) = (Some(sum.constant), Some(sum.constant));
        for (unknown, factor) in sum.terms() {
            let add = |total: Option<i128>, end: i128| match factor {
                _ if end == i128::MIN || end == i128::MAX => None,
                1 => total?.checked_add(end),
                -1 => total?.checked_sub(end),
                _ => total?.checked_add(end.checked_mul(factor)?),
            };
            let Interval { least: low, most: high } = self.bounds[unknown];
            let (low, high) = if factor > 0 { (low, high) } else { (high, low) };
            (least, most) = (add(least, low), add(most, high));
        }
        Interval { least: least.unwrap_or(i128::MIN), most: most.unwrap_or(i128::MAX) }
    }

    fn require(&mut self, mut row: Sum) {
        row.reduce();
        let Interval { least, most } = self.interval(&row);
        self.is_false |= most < 0;
        if least >= 0 || most < 0 {
            return;
        }
        match row.as_one_term() {
            Some((unknown, 1)) => self.bounds[unknown].least = row.constant.saturating_neg(),
            Some((unknown, -1)) => self.bounds[unknown].most = row.constant,
            _ => match self.rows.iter().position(|known| known.has_same_terms(&row)) {
                Some(at) => self.rows[at].constant = self.rows[at].constant.min(row.constant),
                None if self.rows.len() < MAX_ROWS => self.rows.push(row),
                None => {}
            },
        }
    }

    fn require_all(&mut self, case: &Case) {
        case.0.iter().for_each(|&row| self.require(row));
    }

    /// Eliminates unknowns until no row is left, or one is false. Says whether one is.
    fn refute(mut self) -> bool {
        let mut bounding = Vec::new();
        while let Some(unknown) = self.cheapest_unknown().filter(|_| !self.is_false) {
            bounding.extend(self.rows.extract_if(.., |row| row.factor(unknown) != 0));
            let Interval { least, most } = self.bounds[unknown];
            for (index, row) in bounding.iter().enumerate() {
                let factor = row.factor(unknown);
                let best = if factor > 0 { most } else { least };
                let at_best = Sum::from(best).minus(&Sum::of(unknown));
                let at_best = at_best.filter(|_| best != i128::MIN && best != i128::MAX);
                if let Some(row) = at_best.and_then(|shift| row.plus_times(&shift, factor)) {
                    self.require(row);
                }
                for other in &bounding[..index] {
                    let opposite = other.factor(unknown);
                    if (factor > 0) != (opposite > 0)
                        && let Some(scaled) = row.times(opposite.abs())
                        && let Some(combined) = scaled.plus_times(other, factor.abs())
                    {
                        self.require(combined);
                    }
                }
            }
            bounding.clear();
        }
        self.is_false
    }

    /// The unknown whose elimination makes the fewest rows. Those with no factor but 1 and -1 come
    /// first, since eliminating them admits no solution in fractions.
    fn cheapest_unknown(&self) -> Option<Unknown> {
        let mut counts = [(false, 0_u8, 0_u8); MAX_UNKNOWNS];
        for (unknown, factor) in self.rows.iter().flat_map(Sum::terms) {
            let (is_scaled, rising, falling) = &mut counts[unknown];
            *is_scaled |= factor.abs() != 1;
            *if factor > 0 { rising } else { falling } += 1;
        }
        let used = counts.iter().enumerate().filter(|(_, count)| count.1 + count.2 > 0);
        let cheapest = used.min_by_key(|&(_, &(is_scaled, rising, falling))| {
            (is_scaled && rising > 0 && falling > 0, u16::from(rising) * u16::from(falling))
        });
        Some(cheapest?.0)
    }
}

/// Inequalities, and disjunctions of them, that all hold.
#[derive(Debug, Default)]
pub(super) struct System {
    certain: Conjunction,
    len: usize,
    /// One case of each holds. The likeliest comes first.
    disjunctions: Vec<Vec<Case>>,
}

impl System {
    pub(super) fn new_unknown(&mut self, interval: Interval) -> Option<Unknown> {
        *self.certain.bounds.get_mut(self.len)? = interval;
        self.len += 1;
        Some(self.len - 1)
    }

    /// The bounds on `sum` that follow from those on each unknown.
    pub(super) fn interval(&self, sum: &Sum) -> Interval {
        self.certain.interval(sum)
    }

    pub(super) fn require(&mut self, case: Case) {
        self.certain.require_all(&case);
    }

    pub(super) fn require_within(&mut self, sum: &Sum, Interval { least, most }: Interval) {
        let known = self.interval(sum);
        if known.least < least {
            self.require(ordered(&least.into(), 0, sum));
        }
        if known.most > most {
            self.require(ordered(sum, 0, &most.into()));
        }
    }

    pub(super) fn require_any(&mut self, cases: impl IntoIterator<Item = Case>) {
        let may_hold = |case: &Case| case.0.iter().all(|row| self.interval(row).most >= 0);
        let cases: Vec<Case> = cases.into_iter().filter(may_hold).collect();
        match &cases[..] {
            [] => self.certain.is_false = true,
            [only] => self.certain.require_all(only),
            _ if self.disjunctions.len() < MAX_DISJUNCTIONS => self.disjunctions.push(cases),
            _ => {}
        }
    }

    /// Whether the system surely has no solution in `case`. Each elimination must be `paid` for.
    pub(super) fn rules_out(&self, case: &Case, paid: &mut impl FnMut() -> bool) -> bool {
        let mut given = self.certain.clone();
        given.require_all(case);
        // Most questions are open, and the likeliest cases show that at once.
        if !self.disjunctions.is_empty() {
            let mut likeliest = given.clone();
            self.disjunctions.iter().for_each(|cases| likeliest.require_all(&cases[0]));
            if !(paid() && likeliest.refute()) {
                return false;
            }
        }
        is_refuted_by_cases(given, &self.disjunctions, paid)
    }
}

fn is_refuted_by_cases(
    given: Conjunction,
    disjunctions: &[Vec<Case>],
    paid: &mut impl FnMut() -> bool,
) -> bool {
    let Some((cases, rest)) = disjunctions.split_first() else {
        return given.is_false || paid() && given.refute();
    };
    is_refuted_by_cases(given.clone(), &[], paid)
        || cases.iter().all(|case| {
            let mut narrower = given.clone();
            narrower.require_all(case);
            is_refuted_by_cases(narrower, rest, paid)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENDS: std::ops::RangeInclusive<i128> = -3..=3;

    fn random_case(rng: &mut fastrand::Rng) -> Case {
        let rows = (0..rng.usize(1..=2)).map(|_| {
            let start = Sum::from(rng.i128(-6..=6));
            (0..3).fold(start, |sum, at| sum.plus_times(&Sum::of(at), rng.i128(-3..=3)).unwrap())
        });
        Case(rows.collect())
    }

    fn holds(case: &Case, point: [i128; 3]) -> bool {
        let value = |row: &Sum| row.terms().map(|(at, factor)| point[at] * factor).sum::<i128>();
        case.0.iter().all(|row| value(row) + row.constant >= 0)
    }

    #[test]
    fn rules_out_nothing_that_has_a_solution_and_most_that_has_none() {
        let mut rng = fastrand::Rng::with_seed(3);
        let points = ENDS.flat_map(|x| ENDS.flat_map(move |y| ENDS.map(move |z| [x, y, z])));
        let (mut unsolvable, mut refuted) = (0, 0);
        for _ in 0..2000 {
            let mut system = System::default();
            for _ in 0..3 {
                system.new_unknown(Interval { least: *ENDS.start(), most: *ENDS.end() });
            }
            let disjunctions: Vec<Vec<Case>> = (0..rng.usize(1..5))
                .map(|_| (0..rng.usize(1..3)).map(|_| random_case(&mut rng)).collect())
                .collect();
            disjunctions.iter().for_each(|cases| system.require_any(cases.clone()));
            let last = random_case(&mut rng);
            let is_solvable = points.clone().any(|point| {
                holds(&last, point)
                    && disjunctions.iter().all(|cases| cases.iter().any(|case| holds(case, point)))
            });
            let is_refuted = system.rules_out(&last, &mut || true);
            assert!(!(is_solvable && is_refuted), "{system:?} has a solution in {last:?}");
            unsolvable += usize::from(!is_solvable);
            refuted += usize::from(is_refuted);
        }
        assert!(unsolvable > 200 && refuted * 10 > unsolvable * 8, "{refuted} of {unsolvable}");
    }
}
