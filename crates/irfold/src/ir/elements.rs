//! The elements of constant structs, arrays and vectors.
//!
//! Elements are the leaves of a uniqued tree whose shape depends on their number alone. So equal
//! sequences share a root, changing one element costs a path and not a copy, and a billion equal
//! elements take a handful of nodes. The numbers of a long string are packed, a byte each.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};

use super::{Const, ConstId, Contents, Id, Pool, Run, Summary, Table, Type, TypeId, id};
use crate::num::{Int, Width};

id! {
    /// A subtree of elements.
    NodeId
}

const FANOUT_BITS: u32 = 5;
const FANOUT: usize = 1 << FANOUT_BITS;

/// A node at this level whose elements are all `i8` numbers holds them as bytes, and has no children.
const PACKED_LEVEL: u32 = 1;
const PACKED_LEN: usize = FANOUT * FANOUT;

#[derive(Clone, Debug)]
struct Node {
    /// At level 0 the children are constants, and above it nodes.
    level: u32,
    children: Run,
    bytes: Run,
    digest: Digest,
}

/// What is known of a run of elements, kept so that no question walks them.
#[derive(Clone, Copy, Debug, Default)]
struct Digest {
    summary: Summary,
    /// The element, if all are the same.
    uniform: Option<ConstId>,
    /// The same, leaving out those that are poison unless all are.
    common: Option<ConstId>,
    /// The greatest integer among them, read as unsigned and saturated.
    greatest: u32,
}

impl Digest {
    fn beside(self, other: Self) -> Self {
        let common = match (self.summary.contents, other.summary.contents) {
            (Contents::POISON, _) => other.common,
            (_, Contents::POISON) => self.common,
            _ => self.common.filter(|_| self.common == other.common),
        };
        let greatest = self.greatest.max(other.greatest);
        let uniform = self.uniform.filter(|_| self.uniform == other.uniform);
        Self { summary: self.summary.beside(other.summary), uniform, common, greatest }
    }
}

/// One of the parts of a subtree of elements.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Branch {
    Element(ConstId),
    Subtree(NodeId),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    nodes: Table<NodeId, Node>,
    children: Vec<u32>,
    bytes: Vec<u8>,
    /// The constant for each byte, once any are packed.
    numbers: Vec<ConstId>,
    ids: HashTable<NodeId>,
    /// The fields of structs that are zero, undef or poison as a whole.
    spelled_out: HashMap<ConstId, NodeId>,
    hasher: RandomState,
}

/// Which child of a node at `level` leads to element `index`.
fn slot(index: u64, level: u32) -> usize {
    (index >> (level * FANOUT_BITS)) as usize % FANOUT
}

impl Nodes {
    /// Roughly the bytes that they take.
    pub(super) fn bulk(&self) -> usize {
        self.nodes.len() * size_of::<Node>() + size_of_val(&*self.children) + self.bytes.len()
    }

    pub(super) fn summary(&self, id: NodeId) -> Summary {
        self.nodes[id].digest.summary
    }

    fn children(&self, id: NodeId) -> &[u32] {
        &self.children[self.nodes[id].children.range()]
    }

    fn bytes(&self, id: NodeId) -> &[u8] {
        &self.bytes[self.nodes[id].bytes.range()]
    }

    /// What makes a node the one it is.
    fn key(&self, id: NodeId) -> (u32, &[u32], &[u8]) {
        (self.nodes[id].level, self.children(id), self.bytes(id))
    }

    fn find(&self, key: (u32, &[u32], &[u8])) -> Result<NodeId, u64> {
        let hash = self.hasher.hash_one(key);
        self.ids.find(hash, |&id| self.key(id) == key).copied().ok_or(hash)
    }

    /// Adds a node that [`Self::find`] did not, with the hash that it gave.
    fn insert(&mut self, hash: u64, node: Node) -> NodeId {
        let id = self.nodes.push(node);
        let mut ids = std::mem::take(&mut self.ids);
        ids.insert_unique(hash, id, |&id| self.hasher.hash_one(self.key(id)));
        self.ids = ids;
        id
    }

    fn element(&self, mut node: NodeId, index: u64) -> ConstId {
        loop {
            if let Some(&byte) = self.bytes(node).get(index as usize % PACKED_LEN) {
                return self.numbers[usize::from(byte)];
            }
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
        if level == PACKED_LEVEL {
            let leaves = children.iter().flat_map(|&id| store.children(NodeId::new(id as usize)));
            let bytes = leaves.map(|&leaf| self.as_byte(ConstId::new(leaf as usize)));
            if let Some(bytes) = bytes.collect::<Option<Vec<_>>>() {
                return self.packed_node(&bytes);
            }
        }
        let hash = match store.find((level, children, &[])) {
            Ok(id) => return id,
            Err(hash) => hash,
        };
        let describe = |&child: &u32| match level {
            0 => self.digest(ConstId::new(child as usize)),
            _ => store.nodes[NodeId::new(child as usize)].digest,
        };
        let digest = children.iter().map(describe).reduce(Digest::beside).unwrap_or_default();
        let store = &mut self.constants.nodes;
        let children = Run::append(&mut store.children, children);
        store.insert(hash, Node { level, children, bytes: Run::default(), digest })
    }

    /// The digest of a run of one element.
    fn digest(&self, element: ConstId) -> Digest {
        let greatest = self.as_int(element).map_or(0, |int| int.limited(u32::MAX));
        let only = Some(element);
        Digest { summary: self.summary(element), uniform: only, common: only, greatest }
    }

    fn as_byte(&self, id: ConstId) -> Option<u8> {
        self.as_int(id).filter(|_| self.type_of(id) == TypeId::I8).map(|int| int.low_u64() as u8)
    }

    fn byte(&mut self, byte: u8) -> ConstId {
        self.scalar_int(Int::from_u64(Width::I8, byte.into()))
    }

    /// The node at `PACKED_LEVEL` with these elements, of which there are 1 to `PACKED_LEN`.
    fn packed_node(&mut self, bytes: &[u8]) -> NodeId {
        if self.constants.nodes.numbers.is_empty() {
            self.constants.nodes.numbers = (0..=u8::MAX).map(|byte| self.byte(byte)).collect();
        }
        let store = &mut self.constants.nodes;
        let hash = match store.find((PACKED_LEVEL, &[], bytes)) {
            Ok(id) => return id,
            Err(hash) => hash,
        };
        let first = bytes[0];
        let uniform =
            bytes.iter().all(|&byte| byte == first).then(|| store.numbers[usize::from(first)]);
        let nonzero =
            if uniform.is_some() && first == 0 { Contents::NONE } else { Contents::NONZERO };
        let summary =
            Summary { contents: Contents::NUMBER | nonzero, depth: 0, weight: bytes.len() as u32 };
        let greatest = bytes.iter().copied().fold(0, u8::max).into();
        let digest = Digest { summary, uniform, common: uniform, greatest };
        let bytes = Run::copy(&mut store.bytes, bytes);
        store.insert(hash, Node { level: PACKED_LEVEL, children: Run::default(), bytes, digest })
    }

    /// The nodes at `level` that have these children between them.
    fn row(&mut self, level: u32, children: &[u32]) -> Vec<u32> {
        children.chunks(FANOUT).map(|chunk| self.node(level, chunk).index() as u32).collect()
    }

    /// The root of the tree whose nodes at `level` have these children, of which there is at least one.
    fn root(&mut self, mut level: u32, mut children: Vec<u32>) -> NodeId {
        while children.len() > FANOUT {
            children = self.row(level, &children);
            level += 1;
        }
        self.node(level, &children)
    }

    /// The tree of `elements`, of which there is at least one.
    fn tree(&mut self, elements: &[ConstId]) -> NodeId {
        self.root(0, elements.iter().map(|element| element.index() as u32).collect())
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
        let store = &self.constants.nodes;
        let (level, mut children) = (store.nodes[node].level, store.children(node).to_vec());
        if children.is_empty() {
            let number = |&byte: &u8| store.numbers[usize::from(byte)].index() as u32;
            let leaves: Vec<_> = store.bytes(node).iter().map(number).collect();
            children = self.row(0, &leaves);
        }
        let child = &mut children[slot(index, level)];
        *child = match level {
            0 => element.index(),
            _ => self.updated_tree(NodeId::new(*child as usize), index, element).index(),
        } as u32;
        self.node(level, &children)
    }

    /// The one representation of the constant whose elements are `root`'s.
    fn rooted(&mut self, ty: TypeId, root: NodeId) -> ConstId {
        let Digest { summary, uniform, .. } = self.constants.nodes.nodes[root].digest;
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

    /// The array of `i8` with these elements.
    pub(crate) fn byte_array(&mut self, bytes: &[u8]) -> ConstId {
        let ty = self.types.intern(Type::Array { element: TypeId::I8, len: bytes.len() as u64 });
        if bytes.len() <= FANOUT {
            let elements: Vec<_> = bytes.iter().map(|&byte| self.byte(byte)).collect();
            return self.aggregate(ty, &elements);
        }
        let root = if bytes.len() <= PACKED_LEN {
            self.packed_node(bytes)
        } else {
            let packed =
                bytes.chunks(PACKED_LEN).map(|chunk| self.packed_node(chunk).index() as u32);
            let packed = packed.collect();
            self.root(PACKED_LEVEL + 1, packed)
        };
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
            Const::Aggregate(root) => self.constants.nodes.nodes[root].digest.uniform,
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
        } else if let Some(&root) = self.constants.nodes.spelled_out.get(&id) {
            root
        } else {
            let fields =
                (0..len).map(|field| self.element(id, field)).collect::<Option<Vec<_>>>()?;
            let root = self.tree(&fields);
            self.constants.nodes.spelled_out.insert(id, root);
            root
        };
        let root = self.updated_tree(root, index, element);
        Some(self.rooted(ty, root))
    }

    /// As [`Self::unsplat`], but poison lanes count as equal to the others.
    #[inline]
    pub(crate) fn unsplat_allowing_poison(&self, id: ConstId) -> ConstId {
        match *self.get(id) {
            Const::Aggregate(root) if self.types.is_vector(self.type_of(id)) => {
                self.constants.nodes.nodes[root].digest.common.unwrap_or(id)
            }
            _ => self.unsplat(id),
        }
    }

    /// The greatest integer among the lanes of a vector, or a scalar's own: read as unsigned,
    /// saturated, and zero if there is none.
    pub(crate) fn greatest_lane(&self, id: ConstId) -> u32 {
        match *self.get(id) {
            Const::Aggregate(root) => self.constants.nodes.nodes[root].digest.greatest,
            _ => self.digest(id).greatest,
        }
    }

    /// The parts of a subtree, in order. Constants that differ in a few elements share the other
    /// subtrees, so a walk that remembers subtrees visits only what is new.
    pub(crate) fn branches(&self, node: NodeId) -> impl Iterator<Item = Branch> + '_ {
        let store = &self.constants.nodes;
        let level = store.nodes[node].level;
        let child = move |&child: &u32| match level {
            0 => Branch::Element(ConstId::new(child as usize)),
            _ => Branch::Subtree(NodeId::new(child as usize)),
        };
        let byte = |&byte: &u8| Branch::Element(store.numbers[usize::from(byte)]);
        store.children(node).iter().map(child).chain(store.bytes(node).iter().map(byte))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_has_one_id_however_it_was_built() {
        let mut pool = Pool::default();
        for len in [1, 31, 32, 33, 1024, 1025, 1100] {
            let ty = pool.types.intern(Type::Array { element: TypeId::I8, len });
            let bytes: Vec<_> = (0..len).map(|index| ((index + 1) % 7 * 40) as u8).collect();
            let elements: Vec<_> = bytes.iter().map(|&byte| pool.byte(byte)).collect();
            let mut stepwise = pool.poison(ty);
            for (index, &element) in (0..).zip(&elements) {
                stepwise = pool.with_element(stepwise, index, element).unwrap();
            }
            assert_eq!(stepwise, pool.aggregate(ty, &elements));
            assert_eq!(stepwise, pool.byte_array(&bytes));
            assert!(pool.elements(stepwise).unwrap().eq(elements));
            assert_eq!(pool.byte_array(&vec![0; bytes.len()]), pool.zero(ty));
        }
    }

    #[test]
    fn digests_agree_with_the_lanes() {
        let (mut pool, mut random) = (Pool::default(), fastrand::Rng::with_seed(1));
        let poison = pool.poison(TypeId::I8);
        let choices = [poison, pool.undef(TypeId::I8), pool.byte(0), pool.byte(7), pool.byte(200)];
        for len in [2, 33, 1025, 2100].repeat(40) {
            let ty = pool.types.vector(TypeId::I8, crate::ir::Lanes::fixed(len as u32));
            let mut lanes = vec![random.choice(choices).unwrap(); len];
            for _ in 0..random.usize(..3) {
                lanes[random.usize(..len)] = random.choice(choices).unwrap();
            }
            let vector = pool.aggregate(ty, &lanes);
            let numbers = lanes.iter().filter_map(|&lane| pool.as_int(lane).map(Int::low_u64));
            assert_eq!(u64::from(pool.greatest_lane(vector)), numbers.max().unwrap_or(0));
            lanes.retain(|&lane| lane != poison);
            lanes.dedup();
            let is_splat = lanes.len() == 1 && !pool.is_undef(vector);
            assert_eq!(
                pool.unsplat_allowing_poison(vector),
                if is_splat { lanes[0] } else { vector }
            );
        }
    }

    #[test]
    fn a_huge_array_is_not_expanded() {
        let mut pool = Pool::default();
        let ty = pool.types.intern(Type::Array { element: TypeId::I8, len: u64::MAX });
        let (empty, zero, five) = (pool.zero(ty), pool.byte(0), pool.byte(5));
        let poked = pool.with_element(empty, 1 << 62, five).unwrap();
        assert_eq!(
            (pool.element(poked, 1 << 62), pool.element(poked, u64::MAX - 1)),
            (Some(five), Some(zero))
        );
        assert_eq!(pool.with_element(poked, 1 << 62, zero), Some(empty));
    }
}
