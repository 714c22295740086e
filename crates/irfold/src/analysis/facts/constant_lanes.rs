//! What is known of every lane of a constant vector.
//!
//! Each user of a value may ask about that value's constant operands. So the lanes are joined
//! subtree by subtree, and each subtree only once.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::table::Fact;
use super::values::constant_facts;
use crate::analysis::code::MAX_LANES;
use crate::analysis::context::Context;
use crate::analysis::domain::FloatFacts;
use crate::ir::{Branch, Const, ConstId, Contents, NodeId};

/// The join of each subtree of numbers that has been read, or `None` if it is all poison. This
/// outlasts a function: it depends on the numbers alone, and costs none of the budget.
#[derive(Debug, Default)]
pub(crate) struct Subtrees(HashMap<NodeId, Option<Fact>>);

/// What holds of each lane of `vector` that is not poison, if it is spelled lane by lane.
#[cold]
pub(super) fn constant_lanes_fact(cx: &mut Context<'_>, vector: ConstId) -> Fact {
    let pool = cx.pool();
    let (&Const::Aggregate(root), Some(lanes)) =
        (pool.get(vector), pool.types.lanes(pool.type_of(vector)))
    else {
        return Fact::Unknown;
    };
    // What is known of an address depends on the function, and is found afresh each time.
    let is_numeric = !pool.holds(vector, Contents::SYMBOL);
    let joined =
        (is_numeric || lanes.count <= MAX_LANES).then(|| subtree_fact(cx, root, is_numeric));
    joined.flatten().unwrap_or(Fact::Unknown)
}

fn subtree_fact(cx: &mut Context<'_>, node: NodeId, is_numeric: bool) -> Option<Fact> {
    if let Some(known) = cx.state.subtrees.0.get(&node) {
        return known.clone();
    }
    let branches: SmallVec<[Branch; 32]> = cx.pool().branches(node).collect();
    let facts = branches.into_iter().filter_map(|branch| match branch {
        Branch::Element(lane) => constant_lane_fact(cx, lane),
        Branch::Subtree(node) => subtree_fact(cx, node, is_numeric),
    });
    let joined = facts.reduce(|a, b| a.join(&b));
    if is_numeric {
        cx.state.subtrees.0.insert(node, joined.clone());
    }
    joined
}

fn constant_lane_fact(cx: &mut Context<'_>, lane: ConstId) -> Option<Fact> {
    match *cx.pool().get(lane) {
        Const::Poison => None,
        Const::Float(value) => Some(FloatFacts::constant(value).into()),
        _ => Some(constant_facts(cx, lane).into()),
    }
}
