//! Simplifies phis.

use smallvec::SmallVec;

use super::{Query, reason};
use crate::analysis::Asker;
use crate::ir::{BlockId, Const, InstId, Opcode, Value, ValueKind};

/// How many phis that only feed each other are seen through.
const MAX_WEB: usize = 16;
/// How many incoming values are checked against the tests on their edges.
const MAX_TESTED_EDGES: usize = 8;

/// The values that reach a phi.
#[derive(Default)]
struct Arrivals {
    /// The one value other than undef and poison.
    value: Option<Value>,
    undef: bool,
}

impl<'a> Query<'a> {
    pub(super) fn simplify_phi(&mut self, phi: InstId) -> Option<Value> {
        (self.only_arrival(phi))
            .or_else(|| self.known_result(self.function.op(phi), Some(phi)))
            .or_else(|| self.phi_of_tested_value(phi))
    }

    /// The one value that reaches `phi`, directly or round a loop through other phis.
    #[inline]
    pub(super) fn only_arrival(&mut self, phi: InstId) -> Option<Value> {
        if self.has_two_plain_values(phi) && self.analysis.takes_shortcuts() {
            return None;
        }
        let in_loop = self.analysis.flow().has_back_edge(self.function[phi].block);
        self.trivial_phi(phi, 1).or_else(|| in_loop.then(|| self.trivial_phi(phi, MAX_WEB))?)
    }

    /// Whether it is plain at a glance that two values reach `phi`.
    #[inline]
    fn has_two_plain_values(&self, phi: InstId) -> bool {
        let (function, block) = (self.function, self.function[phi].block);
        let (&[a, b, ..], &[first, second, ..]) = (function.operands(phi), function.blocks_of(phi))
        else {
            return false;
        };
        let is_plain = |incoming: Value| match incoming.kind() {
            ValueKind::Const(incoming) => {
                !matches!(self.pool().get(incoming), Const::Undef | Const::Poison)
            }
            ValueKind::Inst(incoming) => {
                !matches!(function[incoming].opcode, Opcode::Phi)
                    || incoming != phi && !self.analysis.flow().has_back_edge(block)
            }
        };
        a != b
            && is_plain(a)
            && is_plain(b)
            && self.analysis.takes_edge(first, block)
            && self.analysis.takes_edge(second, block)
    }

    /// The incoming values of `phi` whose edges may be taken.
    fn live_entries(&self, phi: InstId) -> impl Iterator<Item = (Value, BlockId)> + Clone + '_ {
        let (function, block) = (self.function, self.function[phi].block);
        let entries =
            function.operands(phi).iter().copied().zip(function.blocks_of(phi).iter().copied());
        entries.filter(move |&(_, from)| self.analysis.takes_edge(from, block))
    }

    /// What reaches `root`, through at most `limit` phis, unless that is two different values.
    fn arrivals(&self, root: InstId, limit: usize) -> Option<Arrivals> {
        let block = self.function[root].block;
        let mut web = SmallVec::<[InstId; MAX_WEB]>::new();
        web.push(root);
        let (mut arrivals, mut next) = (Arrivals::default(), 0);
        while let Some(&phi) = web.get(next) {
            next += 1;
            for (incoming, _) in
                self.live_entries(phi).filter(|&(incoming, _)| !self.is_poison(incoming))
            {
                match self.as_phi(incoming) {
                    Some(inner) if web.contains(&inner) => {}
                    Some(inner)
                        if web.len() < limit
                            && !self.analysis.is_available_in(incoming, block)
                            && self.function.operands(inner).len() <= MAX_WEB * MAX_WEB =>
                    {
                        web.push(inner)
                    }
                    _ if self.is_choosable_undef(incoming) => arrivals.undef = true,
                    _ if *arrivals.value.get_or_insert(incoming) == incoming => {}
                    _ => return None,
                }
            }
        }
        Some(arrivals)
    }

    fn trivial_phi(&mut self, phi: InstId, limit: usize) -> Option<Value> {
        let (ty, block) = (self.function[phi].ty, self.function[phi].block);
        let Arrivals { value, undef } = self.arrivals(phi, limit)?;
        let answer = match value {
            None if undef => self.pool_mut().undef(ty).into(),
            None => self.pool_mut().poison(ty).into(),
            Some(value) => {
                let on_every_edge =
                    self.function.operands(phi).iter().all(|&incoming| incoming == value)
                        && !self.analysis.flow().has_back_edge(block);
                // Poison does not refine undef.
                let sound = (on_every_edge || self.analysis.is_available_in(value, block))
                    && (!undef || self.analysis.is_never_poison(value));
                // The result of a terminator can be used by a phi where nothing else can use it.
                let usable = !self.opcode(value).is_some_and(Opcode::is_terminator)
                    || self.analysis.is_available_in(value, block);
                (sound && usable).then_some(value)?
            }
        };
        self.because(&reason::TRIVIAL_PHI, answer)
    }

    /// A phi such as `x == 0 ? 0 : x`: each constant incoming value comes by an edge on which one
    /// value has been tested and found to be that constant, and each other incoming value is that
    /// value.
    fn phi_of_tested_value(&mut self, phi: InstId) -> Option<Value> {
        let (function, block) = (self.function, self.function[phi].block);
        self.types().int_width(function[phi].ty)?;
        let all = function.operands(phi);
        if all.len() > MAX_TESTED_EDGES || !all.iter().any(|incoming| incoming.is_const()) {
            return None;
        }
        let entries: SmallVec<[_; MAX_TESTED_EDGES]> = self.live_entries(phi).collect();
        let mut variables =
            entries.iter().map(|incoming| incoming.0).filter(|incoming| !incoming.is_const());
        let candidate = variables.next().or_else(|| {
            self.tested_by(self.analysis.flow().dominator(block)?)
                .filter(|&tested| self.type_of(tested) == function[phi].ty)
        })?;
        if variables.any(|incoming| incoming != candidate)
            || !self.analysis.is_available_in(candidate, block)
        {
            return None;
        }
        let matches =
            entries.iter().filter(|incoming| incoming.0 != candidate).all(|&(incoming, from)| {
                let Some(expected) = self.as_int(incoming).cloned() else { return false };
                let agrees = self.on_edge(from, block, &[candidate], |this| {
                    this.analysis.is_tested(candidate)
                        && this.analysis.int_facts(candidate).as_constant() == Some(&expected)
                });
                agrees != Some(false)
            });
        matches.then(|| self.because(&reason::TESTED_PHI, candidate))?
    }
}
