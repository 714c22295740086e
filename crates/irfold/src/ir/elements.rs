//! The elements of constant structs, arrays and vectors.
//!
//! Elements are the leaves of a uniqued tree whose shape depends on their number alone. So equal
//! sequences share a root, changing one element costs a path and not a copy, and a billion equal
//! elements take a handful of nodes.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{Const, ConstId, Contents, Id, Pool, Run, Summary, Table, Type, TypeId, id};

id! {
    /// A subtree of elements.
    NodeId
}

const FANOUT_BITS: u32 = 5;
const FANOUT: usize = 1 << FANOUT_BITS;

#[derive(Clone, Debug)]
struct Node {
    /// At level 0 the children are constants, and above it nodes.
    level: u32,
    children: Run,
    summary: Summary,
    /// The element, if all are the same.
    uniform: Option<ConstId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    nodes: Table<NodeId, Node>,
    children: Vec<u32>,
    ids: HashTable<NodeId>,
    hasher: RandomState,
}

/// Which child of a node at `level` leads to element `index`.
fn slot(index: u64, level: u32) -> usize {
    (index >> (level * FANOUT_BITS)) as usize % FANOUT
}

impl Nodes {
    pub(super) fn summary(&self, id: NodeId) -> Summary {
        self.nodes[id].summary
    }

    fn children(&self, id: NodeId) -> &[u32] {
        &self.children[self.nodes[id].children.range()]
    }

    fn element(&self, mut node: NodeId, index: u64) -> ConstId {
        loop {
            let level = self.nodes[node].level;
            let child = self.children(node)[slot(index, level)] as usize;
            if level == 0 {
                return ConstId::new(child);
            }
            node = NodeId::new(child);
        }
    }
}

impl Pool {
    /// The node with these `children`, of which there are 1 to `FANOUT`.
    fn node(&mut self, level: u32, children: &[u32]) -> NodeId {
        let store = &self.constants.nodes;
        let hash = store.hasher.hash_one((level, children));
        if let Some(&id) = store
            .ids
            .find(hash, |&id| store.nodes[id].level == level && store.children(id) == children)
        {
            return id;
        }
        let describe = |&child: &u32| match level {
            0 => (self.summary(ConstId::new(child as usize)), Some(ConstId::new(child as usize))),
            _ => {
                let node = &store.nodes[NodeId::new(child as usize)];
                (node.summary, node.uniform)
            }
        };
        let both = |a: (Summary, Option<ConstId>), b: (Summary, _)| {
            (a.0.beside(b.0), a.1.filter(|_| a.1 == b.1))
        };
        let (summary, uniform) = children.iter().map(describe).reduce(both).unwrap_or_default();
        let Nodes { nodes, children: store, ids, hasher } = &mut self.constants.nodes;
        let id =
            nodes.push(Node { level, children: Run::append(store, children), summary, uniform });
        ids.insert_unique(hash, id, |&id| {
            hasher.hash_one((nodes[id].level, &store[nodes[id].children.range()]))
        });
        id
    }

    /// The tree of `elements`, of which there is at least one.
    fn tree(&mut self, elements: &[ConstId]) -> NodeId {
        let mut row: Vec<u32> = elements.iter().map(|element| element.index() as u32).collect();
        let mut level = 0;
        while row.len() > FANOUT {
            row = row.chunks(FANOUT).map(|chunk| self.node(level, chunk).index() as u32).collect();
            level += 1;
        }
        self.node(level, &row)
    }

    /// The tree of `len` copies of `element`, where `len` is at least one.
    fn uniform_tree(&mut self, element: ConstId, mut len: u64) -> NodeId {
        // Each row is `len - 1` copies of `full`, and then `last`.
        let (mut full, mut last) = (element.index() as u32, element.index() as u32);
        let mut level = 0;
        loop {
            let mut children = [full; FANOUT];
            let end = slot(len - 1, 0);
            children[end] = last;
            let tail = self.node(level, &children[..=end]);
            len = len.div_ceil(FANOUT as u64);
            if len == 1 {
                return tail;
            }
            (full, last) = (self.node(level, &[full; FANOUT]).index() as u32, tail.index() as u32);
            level += 1;
        }
    }

    fn updated_tree(&mut self, node: NodeId, index: u64, element: ConstId) -> NodeId {
        let level = self.constants.nodes.nodes[node].level;
        let mut children = self.constants.nodes.children(node).to_vec();
        let child = &mut children[slot(index, level)];
        *child = match level {
            0 => element.index(),
            _ => self.updated_tree(NodeId::new(*child as usize), index, element).index(),
        } as u32;
        self.node(level, &children)
    }

    /// The one representation of the constant whose elements are `root`'s.
    fn rooted(&mut self, ty: TypeId, root: NodeId) -> ConstId {
        let Node { summary, uniform, .. } = self.constants.nodes.nodes[root];
        match (summary.contents, uniform) {
            (Contents::NUMBER, _) => self.zero(ty),
            (Contents::UNDEF, _) => self.undef(ty),
            (Contents::POISON, _) => self.poison(ty),
            (_, Some(lane)) if self.types.is_vector(ty) => self.splat(ty, lane),
            _ => self.intern(ty, Const::Aggregate(root)),
        }
    }

    /// The struct, array or fixed vector of type `ty` with these elements.
    pub(crate) fn aggregate(&mut self, ty: TypeId, elements: &[ConstId]) -> ConstId {
        debug_assert_eq!(self.types.element_count(ty), Some(elements.len() as u64));
        if elements.is_empty() {
            return self.zero(ty);
        }
        let root = self.tree(elements);
        self.rooted(ty, root)
    }

    /// Element `index` of a struct, array or vector. `None` if it is out of range, or the constant
    /// is an expression.
    pub(crate) fn element(&mut self, id: ConstId, index: u64) -> Option<ConstId> {
        let ty = self.types.element(self.type_of(id), index)?;
        match *self.get(id) {
            Const::Null => Some(self.zero(ty)),
            Const::Undef => Some(self.undef(ty)),
            Const::Poison => Some(self.poison(ty)),
            Const::Splat(lane) => Some(lane),
            Const::Aggregate(root) => Some(self.constants.nodes.element(root, index)),
            _ => None,
        }
    }

    /// The elements of a [`Const::Aggregate`]. There may be billions: see [`Summary::weight`].
    pub(crate) fn elements(
        &self,
        id: ConstId,
    ) -> Option<impl Iterator<Item = ConstId> + Clone + '_> {
        let Const::Aggregate(root) = *self.get(id) else { return None };
        let len = self.types.element_count(self.type_of(id))?;
        Some((0..len).map(move |index| self.constants.nodes.element(root, index)))
    }

    /// The element of a struct, array or vector whose elements are all the same.
    pub(crate) fn uniform_element(&mut self, id: ConstId) -> Option<ConstId> {
        match *self.get(id) {
            Const::Aggregate(root) => self.constants.nodes.nodes[root].uniform,
            _ if matches!(self.types.get(self.type_of(id)), Type::Struct(_)) => None,
            _ => self.element(id, 0),
        }
    }

    /// A struct, array or fixed vector with element `index` changed.
    pub(crate) fn with_element(
        &mut self,
        id: ConstId,
        index: u64,
        element: ConstId,
    ) -> Option<ConstId> {
        let ty = self.type_of(id);
        let len = self.types.element_count(ty).filter(|&len| index < len)?;
        let root = if let Const::Aggregate(root) = *self.get(id) {
            root
        } else if let Some(filler) = self.uniform_element(id) {
            self.uniform_tree(filler, len)
        } else {
            let fields =
                (0..len).map(|field| self.element(id, field)).collect::<Option<Vec<_>>>()?;
            self.tree(&fields)
        };
        let root = self.updated_tree(root, index, element);
        Some(self.rooted(ty, root))
    }

    /// As [`Self::unsplat`], but poison lanes count as equal to the others.
    #[inline]
    pub(crate) fn unsplat_allowing_poison(&self, id: ConstId) -> ConstId {
        if !self.holds(id, Contents::POISON) || !self.types.is_vector(self.type_of(id)) {
            return self.unsplat(id);
        }
        let mut lanes =
            self.elements(id).into_iter().flatten().filter(|&lane| !self.is_poison(lane));
        lanes.next().filter(|&first| lanes.all(|lane| lane == first)).unwrap_or(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::num::{Int, Width};

    fn byte(pool: &mut Pool, value: u64) -> ConstId {
        pool.scalar_int(Int::from_u64(Width::new(8).unwrap(), value))
    }

    #[test]
    fn an_array_has_one_id_however_it_was_built() {
        let mut pool = Pool::default();
        for len in [1, 31, 32, 33, 1024, 1025, 1100] {
            let ty = pool.types.intern(Type::Array { element: TypeId::I8, len });
            let elements: Vec<_> = (0..len).map(|index| byte(&mut pool, (index + 1) % 7)).collect();
            let mut stepwise = pool.poison(ty);
            for (index, &element) in (0..).zip(&elements) {
                stepwise = pool.with_element(stepwise, index, element).unwrap();
            }
            assert_eq!(stepwise, pool.aggregate(ty, &elements));
            assert!(pool.elements(stepwise).unwrap().eq(elements));
        }
    }

    #[test]
    fn a_huge_array_is_not_expanded() {
        let mut pool = Pool::default();
        let ty = pool.types.intern(Type::Array { element: TypeId::I8, len: u64::MAX });
        let (empty, zero, five) = (pool.zero(ty), byte(&mut pool, 0), byte(&mut pool, 5));
        let poked = pool.with_element(empty, 1 << 62, five).unwrap();
        assert_eq!(
            (pool.element(poked, 1 << 62), pool.element(poked, u64::MAX - 1)),
            (Some(five), Some(zero))
        );
        assert_eq!(pool.with_element(poked, 1 << 62, zero), Some(empty));
    }
}
