//! From a pattern's tree to typed nodes.

use irfold_ops::{Flags, Intrinsic, Opcode};

use crate::infer::{Inference, Signature};
use crate::syntax::{Pattern, Rule, Tree};
use crate::{Case, Kinds, Literal, Node, NodeId, NodeKind, PoisonLanes, Type, TypeTest, TypeVar};

/// The name of the root.
const ROOT: &str = "it";
/// Any number of indices, all zero.
const ZEROS: &str = "0...";

/// A case in the making.
#[derive(Default)]
pub(crate) struct Lowering {
    pub(crate) nodes: Vec<Node>,
    pub(crate) types: Inference,
    /// What literals and annotations ask for. Valid IR does not guarantee it.
    wishes: Vec<(TypeVar, Type)>,
}

pub(crate) fn case(pattern: &Pattern, rule: &Rule) -> Result<Case, String> {
    let mut lowering = Lowering::default();
    let root = lowering.node(pattern)?;
    if lowering.nodes[root.0].opcode().is_none() {
        return Err("a pattern starts with an operation".into());
    }
    let guaranteed = lowering.types.clone();
    for (var, ty) in std::mem::take(&mut lowering.wishes) {
        lowering.types.narrow(var, ty)?;
    }
    let mut guards =
        rule.guard.as_ref().map_or(Ok(Vec::new()), |guard| lowering.conjuncts(guard))?;
    let mut outcome = lowering.outcome(&rule.result)?;
    lowering.settle_defaults()?;
    let type_tests = lowering.type_tests(&guaranteed);

    let Lowering { mut nodes, types, .. } = lowering;
    let roots: Vec<_> = types.variables().filter(|&var| types.find(var) == var).collect();
    let mut renumber = |var: &mut TypeVar| {
        let root = types.find(*var);
        var.0 = roots.partition_point(|other| other.0 < root.0);
    };
    nodes.iter_mut().for_each(|node| renumber(&mut node.ty));
    guards.iter_mut().for_each(|guard| guard.for_each_type(&mut renumber));
    outcome.for_each_type(&mut renumber);
    let types = roots.iter().map(|&var| types.get(var)).collect();
    let case = Case { nodes, guards, outcome, types, type_tests };
    check_shape(&case).map(|()| case)
}

/// Refuses the patterns whose meaning a proof would not cover.
fn check_shape(case: &Case) -> Result<(), String> {
    for id in case.ids() {
        let (node, is_gep) = (&case[id], case[id].opcode() == Some(Opcode::GetElementPtr));
        let mut operands = node.operands().iter().enumerate();
        if is_gep && id != case.root()
            || operands.any(|(at, &operand)| case[operand].repeated != (is_gep && at == 1))
        {
            return Err(format!("`getelementptr` and `{ZEROS}` go together, and at the root"));
        }
        let whole = case.whole_of(node);
        let is_nested = whole.is_some() && !node.is_insert() && case.is_whole(id)
            || node.operands().iter().skip(1).any(|&part| case.is_whole(part));
        if is_nested || case.has_wholes() && node.opcode().is_some() && whole.is_none() {
            return Err("a rule on wholes has only extracts and inserts, one level deep".into());
        }
    }
    Ok(())
}

/// The literal that `tree` spells, and the types that have it.
pub(crate) fn literal(tree: &Tree) -> Option<(Literal, Type)> {
    let (word, negative) = match tree.parts() {
        ("-", [inner]) => (inner.as_word()?, true),
        _ => (tree.as_word()?, false),
    };
    let float = |value: f64| (Literal::Float(if negative { -value } else { value }), Type::FLOAT);
    Some(match word {
        "inf" => float(f64::INFINITY),
        "largest" => (Literal::Largest { negative }, Type::FLOAT),
        "0" => (Literal::Int(0), Type::INT_OR_POINTER),
        _ if word.starts_with(|c: char| c.is_ascii_digit()) => match word.parse::<i64>() {
            Ok(value) => (Literal::Int(if negative { -value } else { value }), Type::INT),
            Err(_) => float(word.parse().ok()?),
        },
        _ if negative => return None,
        "nan" => float(f64::NAN),
        "true" => (Literal::Int(-1), Type::BOOL),
        "false" => (Literal::Int(0), Type::BOOL),
        "null" => (Literal::Int(0), Type::POINTER),
        "SMIN" => (Literal::SignedMin, Type::INT),
        "SMAX" => (Literal::SignedMax, Type::INT),
        "undef" => (Literal::Undef, Type::ANY),
        "poison" => (Literal::Poison, Type::ANY),
        _ => return None,
    })
}

fn annotation(name: &str) -> Option<Type> {
    match name {
        "int" => Some(Type::INT),
        "float" => Some(Type::FLOAT),
        "ptr" => Some(Type::POINTER),
        _ => name.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0).map(Type::int),
    }
}

impl Lowering {
    pub(crate) fn root(&self) -> NodeId {
        NodeId(self.nodes.len() - 1)
    }

    fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes.iter().position(|node| node.name.as_deref() == Some(name)).map(NodeId)
    }

    /// The node that `tree` names in a guard or a result.
    pub(crate) fn named(&self, tree: &Tree) -> Option<NodeId> {
        tree.as_word()
            .and_then(|name| if name == ROOT { Some(self.root()) } else { self.find(name) })
    }

    fn push(&mut self, name: Option<&str>, kind: NodeKind, ty: TypeVar) -> NodeId {
        let name = name.map(String::from);
        self.nodes.push(Node { name, kind, ty, immediate: false, repeated: false });
        self.root()
    }

    fn node(&mut self, pattern: &Pattern) -> Result<NodeId, String> {
        match pattern {
            Pattern::Leaf(tree, lanes) if tree.as_word() == Some(ZEROS) => {
                let id = self.leaf(&Tree::word("0"), *lanes)?;
                self.nodes[id.0].repeated = true;
                Ok(id)
            }
            Pattern::Leaf(tree, lanes) => self.leaf(tree, *lanes),
            &Pattern::Op { opcode, required, forbidden, ref operands } => {
                let operands = operands.iter().map(|operand| self.node(operand));
                let operands = operands.collect::<Result<Vec<_>, _>>()?;
                let stray = (required | forbidden).without(opcode.allowed_flags());
                if stray != Flags::NONE {
                    return Err(format!("`{}` has no flag `{stray}`", opcode.name()));
                }
                let ty = self.result_type(opcode, &operands)?;
                Ok(self.push(None, NodeKind::Op { opcode, required, forbidden, operands }, ty))
            }
            Pattern::Named(name, inner) => {
                let id = self.node(inner)?;
                if self.find(name).is_some() || self.nodes[id.0].name.is_some() {
                    return Err(format!(
                        "`{name} @` must be the first use of its name, on a pattern with no other"
                    ));
                }
                self.nodes[id.0].name = Some((*name).into());
                Ok(id)
            }
            Pattern::Typed(inner, name) => {
                let id = self.node(inner)?;
                let ty = annotation(name).ok_or_else(|| format!("`{name}` is not a type"))?;
                self.wishes.push((self.nodes[id.0].ty, ty));
                Ok(id)
            }
            Pattern::Either(_) => unreachable!("alternatives are expanded first"),
        }
    }

    fn leaf(&mut self, tree: &Tree, lanes: PoisonLanes) -> Result<NodeId, String> {
        let (name, kind, wish) = match (literal(tree), tree.as_word()) {
            (Some((literal, ty)), _) => (None, NodeKind::Literal(literal, lanes), ty),
            (None, Some("_")) => (None, NodeKind::Any, Type::ANY),
            (None, Some(name)) if crate::lex::is_name(name) && name != ROOT => {
                if let Some(id) = self.find(name) {
                    return Ok(id);
                }
                match name.starts_with(char::is_uppercase) {
                    true => (Some(name), NodeKind::Constant(lanes), Type::NUMBER),
                    false => (Some(name), NodeKind::Any, Type::ANY),
                }
            }
            _ => return Err(format!("`{}` cannot start an operand", tree.head)),
        };
        let ty = self.types.fresh(Type::ANY);
        self.wishes.push((ty, wish));
        Ok(self.push(name, kind, ty))
    }

    fn result_type(&mut self, opcode: Opcode, operands: &[NodeId]) -> Result<TypeVar, String> {
        if opcode == Opcode::ExtractValue && self.nodes[operands[0].0].is_pair() {
            return self.field_type(operands);
        }
        let name = crate::display::spelling(opcode);
        let Signature { result, operands: expected, ends_in_immediate } =
            self.types.signature(opcode).ok_or_else(|| format!("rules cannot match `{name}`"))?;
        if operands.len() != expected.len() {
            return Err(format!("`{name}` takes {} operands", expected.len()));
        }
        for (operand, ty) in operands.iter().zip(expected) {
            if self.nodes[operand.0].is_pair() {
                return Err("only `extractvalue` can use a `with.overflow` call".into());
            }
            self.types.unify(ty, self.nodes[operand.0].ty)?;
        }
        if let Some(last) = operands.last().filter(|_| ends_in_immediate) {
            self.nodes[last.0].immediate = true;
        }
        Ok(result)
    }

    fn field_type(&mut self, operands: &[NodeId]) -> Result<TypeVar, String> {
        if let [pair, index] = *operands
            && let NodeKind::Literal(Literal::Int(field @ (0 | 1)), _) = self.nodes[index.0].kind
        {
            self.nodes[index.0].immediate = true;
            self.types.narrow(self.nodes[index.0].ty, Type::int(32))?;
            return Ok(if field == 0 {
                self.nodes[pair.0].ty
            } else {
                self.types.fresh(Type::BOOL)
            });
        }
        Err("a `with.overflow` call has the fields 0 and 1".into())
    }

    /// A constant is an integer unless it must be a float, and a computed integer that meets no
    /// matched value has 64 bits.
    fn settle_defaults(&mut self) -> Result<(), String> {
        for var in self.types.variables() {
            let Type { kinds, bits } = self.types.get(var);
            let is_matched =
                self.nodes.iter().any(|node| self.types.find(node.ty) == self.types.find(var));
            if !is_matched && bits.is_none() {
                self.types.narrow(var, Type::int(64))?;
            } else if kinds == Kinds::INT | Kinds::FLOAT {
                self.types.narrow(var, Type::INT)?;
            }
        }
        Ok(())
    }

    /// The tests that take the `guaranteed` types to the inferred ones.
    fn type_tests(&self, guaranteed: &Inference) -> Vec<TypeTest> {
        let mut tests = Vec::new();
        let mut seen: Vec<NodeId> = Vec::new();
        let ty = |id: NodeId| self.nodes[id.0].ty;
        for id in (0..self.nodes.len()).rev().map(NodeId).filter(|id| !self.nodes[id.0].is_pair()) {
            let same_in = |types: &Inference| {
                seen.iter().copied().find(|&other| types.find(ty(other)) == types.find(ty(id)))
            };
            if same_in(guaranteed).is_some() {
                continue;
            }
            let (had, needed) = (guaranteed.get(ty(id)), self.types.get(ty(id)));
            tests.extend(match (same_in(&self.types), needed.bits) {
                (Some(other), _) => Some(TypeTest::Same(other, id)),
                _ if had == needed => None,
                (_, Some(bits)) => Some(TypeTest::Bits(id, bits)),
                (_, None) => Some(TypeTest::Kinds(id, needed.kinds)),
            });
            seen.push(id);
        }
        for node in &self.nodes {
            if let (Some(Opcode::Intrinsic(Intrinsic::PtrMask)), &[pointer, integer]) =
                (node.opcode(), node.operands())
            {
                tests.push(TypeTest::AddressWide { integer, pointer });
            }
        }
        tests
    }
}
