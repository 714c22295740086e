//! A pattern as a sequence of tests on the values below the root.

use std::collections::VecDeque;

use irfold_ops::{Flags, Opcode};

use crate::{Case, Kinds, Literal, NodeId, NodeKind, Outcome, PoisonLanes, Term, TypeTest};

/// The operand positions that lead from the root to a value.
pub(crate) type Path = Vec<usize>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    /// The value has this opcode and at least this many operands.
    Op(Path, Opcode, usize),
    /// The operation has just this many operands, though its opcode allows more.
    Arity(Path, usize),
    Literal(Path, Literal, PoisonLanes),
    /// Each operand of the root but the first is this literal.
    Indices(Literal, PoisonLanes),
    Constant(Path, Kinds, PoisonLanes),
    Same(Path, Path),
    Flags {
        path: Path,
        required: Flags,
        forbidden: Flags,
    },
    /// The call has no attribute, such as `range`, that can make its result poison.
    PlainCall(Path),
    /// No other use sees a choice that the float operation makes.
    Unseen(Path),
    SameType(Path, Path),
    Kinds(Path, Kinds),
    Bits(Path, u32),
    SameWidth(Path, Path),
}

/// What one form tests once its root's opcode is known, and where that finds each node.
pub(crate) struct Checklist {
    pub(crate) tests: Vec<Test>,
    pub(crate) paths: Vec<Path>,
}

impl Checklist {
    /// Tests go level by level, opcodes first, so that many forms start alike.
    pub(crate) fn of(form: &Case) -> Self {
        let mut paths: Vec<Option<Path>> = vec![None; form.nodes.len()];
        let mut ranked = Vec::new();
        let mut queue = VecDeque::from([(form.root(), Path::new())]);
        while let Some((id, path)) = queue.pop_front() {
            let (level, here) = (path.len(), path.clone());
            if let Some(first) = &paths[id.0] {
                ranked.push(((level, 2), Test::Same(first.clone(), here)));
                continue;
            }
            match form[id].kind {
                NodeKind::Any => {}
                NodeKind::Literal(literal, lanes) if form[id].repeated => {
                    ranked.push(((level, 1), Test::Indices(literal, lanes)))
                }
                NodeKind::Literal(literal, lanes) => {
                    ranked.push(((level, 1), Test::Literal(here, literal, lanes)))
                }
                NodeKind::Constant(lanes) => {
                    ranked.push((
                        (level, 1),
                        Test::Constant(here, form.types[form[id].ty.0].kinds, lanes),
                    ));
                }
                NodeKind::Op { opcode, required, forbidden, ref operands } => {
                    if level > 0 {
                        ranked.push(((level, 0), Test::Op(here, opcode, operands.len())));
                    }
                    if matches!(opcode, Opcode::ExtractValue | Opcode::InsertValue)
                        && form.whole_of(&form[id]).is_some()
                    {
                        ranked.push(((level + 1, 1), Test::Arity(path.clone(), operands.len())));
                    }
                    if !(required | forbidden).is_empty() {
                        ranked.push((
                            (usize::MAX, 0),
                            Test::Flags { path: path.clone(), required, forbidden },
                        ));
                    }
                    let below = |(index, &operand)| (operand, [&path[..], &[index]].concat());
                    queue.extend(operands.iter().enumerate().map(below));
                }
            }
            paths[id.0] = Some(path);
        }
        ranked.sort_by_key(|&(rank, _)| rank);

        let paths: Vec<_> = paths.into_iter().flatten().collect();
        let path = |id: NodeId| paths[id.0].clone();
        let mut tests: Vec<_> = ranked.into_iter().map(|(_, test)| test).collect();
        tests.extend(form.type_tests.iter().map(|&test| match test {
            TypeTest::Same(a, b) => Test::SameType(path(a), path(b)),
            TypeTest::Kinds(id, kinds) => Test::Kinds(path(id), kinds),
            TypeTest::Bits(id, bits) => Test::Bits(path(id), bits),
            TypeTest::AddressWide { integer, pointer } => {
                Test::SameWidth(path(integer), path(pointer))
            }
        }));
        tests.extend(exposed_calls(form).into_iter().map(|id| Test::PlainCall(path(id))));
        tests.extend(bypassed_floats(form).into_iter().map(|id| Test::Unseen(path(id))));
        Self { tests, paths }
    }
}

/// The calls within the result whose poison a `select` or `freeze` may have been hiding. Proofs know
/// nothing of attributes, so these must have none that matter.
fn exposed_calls(form: &Case) -> Vec<NodeId> {
    let hides = |id| matches!(form[id].opcode(), Some(Opcode::Select | Opcode::Freeze));
    let (in_result, poisons_root) = (in_result(form), reached(form, form.root(), |id| !hides(id)));
    let is_call = |id| matches!(form[id].opcode(), Some(Opcode::Intrinsic(_)));
    form.ids().filter(|&id| is_call(id) && in_result[id.0] && !poisons_root[id.0]).collect()
}

/// The float operations that the result does without. Proofs know nothing of their other uses.
/// One with `reassoc` may be rewritten for each use apart.
fn bypassed_floats(form: &Case) -> Vec<NodeId> {
    let in_result = in_result(form);
    let is_exact_float = |id: NodeId| {
        matches!(form[id].kind, NodeKind::Op { required, .. } if !required.contains(Flags::REASSOC))
            && form.types[form[id].ty.0].kinds == Kinds::FLOAT
    };
    form.ids().filter(|&id| id != form.root() && is_exact_float(id) && !in_result[id.0]).collect()
}

/// For each node, whether the result is computed from it.
fn in_result(form: &Case) -> Vec<bool> {
    match form.outcome {
        Outcome::Value(Term::Node(result)) => reached(form, result, |_| true),
        _ => vec![false; form.nodes.len()],
    }
}

/// For each node, whether `start` leads to it by way of nodes that pass `through`.
fn reached(form: &Case, start: NodeId, through: impl Fn(NodeId) -> bool) -> Vec<bool> {
    let mut reached = vec![false; form.nodes.len()];
    reached[start.0] = true;
    for id in form.ids().rev() {
        if reached[id.0] && through(id) {
            form[id].operands().iter().for_each(|operand| reached[operand.0] = true);
        }
    }
    reached
}

impl Test {
    /// Whether all IR that matches `form` passes this test.
    pub(crate) fn follows_from(&self, form: &Case) -> bool {
        let at = |path: &Path| {
            path.iter().try_fold(form.root(), |id, &index| form[id].operands().get(index).copied())
        };
        let kind = |path| at(path).map(|id| &form[id].kind);
        let var = |path| at(path).map(|id| form[id].ty);
        let ty = |path| var(path).map(|var| form.types[var.0]);
        let tolerates = |general, specific| general == PoisonLanes::Allowed || general == specific;
        match self {
            Self::Op(path, opcode, _) => {
                at(path).is_some_and(|id| form[id].opcode() == Some(*opcode))
            }
            Self::Arity(path, count) => {
                at(path).is_some_and(|id| form[id].operands().len() == *count)
            }
            Self::Indices(literal, lanes) => {
                Self::Literal(vec![1], *literal, *lanes).follows_from(form)
            }
            Self::SameWidth(a, b) => at(a).zip(at(b)).is_some_and(|(integer, pointer)| {
                form.type_tests.contains(&TypeTest::AddressWide { integer, pointer })
            }),
            Self::Literal(path, literal, lanes) => {
                matches!(kind(path), Some(NodeKind::Literal(other, theirs)) if other == literal && tolerates(*lanes, *theirs))
            }
            Self::Constant(path, kinds, lanes) => match kind(path) {
                Some(NodeKind::Literal(Literal::Undef | Literal::Poison, _)) => false,
                Some(&NodeKind::Literal(_, theirs) | &NodeKind::Constant(theirs)) => {
                    tolerates(*lanes, theirs) && ty(path).is_some_and(|ty| ty.kinds == *kinds)
                }
                _ => false,
            },
            Self::Same(a, b) => at(a).is_some() && at(a) == at(b),
            Self::Flags { path, required, forbidden } => matches!(
                kind(path),
                Some(NodeKind::Op { required: present, forbidden: absent, .. })
                    if present.contains(*required) && absent.contains(*forbidden)
            ),
            Self::PlainCall(path) => at(path).is_some_and(|id| exposed_calls(form).contains(&id)),
            Self::Unseen(path) => at(path).is_some_and(|id| bypassed_floats(form).contains(&id)),
            Self::SameType(a, b) => var(a).is_some() && var(a) == var(b),
            Self::Kinds(path, kinds) => ty(path).is_some_and(|ty| kinds.contains(ty.kinds)),
            Self::Bits(path, bits) => ty(path).is_some_and(|ty| ty.bits == Some(*bits)),
        }
    }
}
