//! What is known of every lane of a constant vector.
//!
//! Each user of a value may ask about that value's constant operands. So the lanes are joined
//! subtree by subtree, and each subtree only once.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::facts::Fact;
use super::lanes::MAX_LANES;
use super::{Analysis, FloatFacts};
use crate::ir::{Branch, Const, ConstId, Contents, NodeId};

/// The join of each subtree of numbers that has been read, or `None` if it is all poison. This
/// outlasts a function: it depends on the numbers alone, and costs no fuel.
pub(super) type Subtrees = HashMap<NodeId, Option<Fact>>;

impl Analysis<'_> {
    /// What holds of each lane of `vector` that is not poison, if it is spelled lane by lane.
    #[cold]
    pub(super) fn constant_lanes_fact(&mut self, vector: ConstId) -> Fact {
        let pool = self.pool();
        let (&Const::Aggregate(root), Some(lanes)) =
            (pool.get(vector), pool.types.lanes(pool.type_of(vector)))
        else {
            return Fact::Unknown;
        };
        // What is known of an address depends on the function, and is found afresh each time.
        let is_numeric = !pool.holds(vector, Contents::SYMBOL);
        let joined =
            (is_numeric || lanes.count <= MAX_LANES).then(|| self.subtree_fact(root, is_numeric));
        joined.flatten().unwrap_or(Fact::Unknown)
    }

    fn subtree_fact(&mut self, node: NodeId, is_numeric: bool) -> Option<Fact> {
        if let Some(known) = self.state.subtrees.get(&node) {
            return known.clone();
        }
        let branches: SmallVec<[Branch; 32]> = self.pool().branches(node).collect();
        let facts = branches.into_iter().filter_map(|branch| match branch {
            Branch::Element(lane) => self.constant_lane_fact(lane),
            Branch::Subtree(node) => self.subtree_fact(node, is_numeric),
        });
        let joined = facts.reduce(|a, b| a.join(&b));
        if is_numeric {
            self.state.subtrees.insert(node, joined.clone());
        }
        joined
    }

    fn constant_lane_fact(&mut self, lane: ConstId) -> Option<Fact> {
        match *self.pool().get(lane) {
            Const::Poison => None,
            Const::Float(value) => Some(FloatFacts::constant(value).into()),
            _ => Some(self.constant_facts(lane).into()),
        }
    }
}
