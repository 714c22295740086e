//! One case of a rule at one typing, as a claim of refinement.

use std::fmt;

use irfold_ops::{Flags, Intrinsic, Opcode, Signedness};
use irfold_rules::{self as ast, Case, Literal, Marks, NodeId, NodeKind, Outcome, PoisonLanes};

use super::guard::float;
use crate::model::{Claim, Encoded, Float, FloatEnv, Goal, Lane, Machine, Operation, PointerType};
use crate::model::{Scalar, Side, Subnormals, Value, unsupported};
use crate::smt::{Format, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// The result refines the root.
    Forward,
    /// The root refines the result, where no matched constant has a poison lane.
    Reverse,
}

#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub(super) case: &'a Case,
    pub(super) marks: Marks,
    pub(super) typing: &'a [ast::Scalar],
    /// The lanes of each value, or in a rule on wholes the parts of each whole.
    pub(super) lanes: usize,
    /// How many operands a repeated one stands for.
    pub(super) repeats: usize,
    /// Whether each pointer is twice as wide as its address, and null may be an object's address.
    pub(super) has_fat_pointers: bool,
    pub(super) direction: Direction,
}

impl fmt::Display for Instance<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut types: Vec<String> = Vec::new();
        for id in self.case.ids() {
            let name = match (self.lanes_of(id), self.typing[self.case[id].ty.0]) {
                (1, scalar) => scalar.to_string(),
                (lanes, scalar) => format!("<{lanes} x {scalar}>"),
            };
            if !types.contains(&name) {
                types.push(name);
            }
        }
        let note = if self.has_fat_pointers { ", with fat pointers," } else { "" };
        write!(f, "`{}` at {}{note}", self.case, types.join(", "))
    }
}

impl Claim for Instance<'_> {
    fn encode<'t>(&self, machine: &mut Machine<'t>) -> Encoded<Goal<'t>> {
        let forward = self.direction == Direction::Forward;
        let mut matched = Match::new(*self, machine, Side::Source)?;
        let unmet = !matched.precondition()?;
        let source = if forward { matched.root() } else { matched.result() }?;
        let source_ub = unmet | machine.take_ub();

        let mut matched = Match::new(*self, machine, Side::Target)?;
        // The operands ran before the root did, so their undefined behaviour is the source's.
        matched.machine.take_ub();
        let target = if forward { matched.result() } else { matched.root() }?;
        let (target_ub, effects_differ) = (machine.take_ub(), Vec::new());
        Ok(Goal { source, target, source_ub, target_ub, effects_differ })
    }
}

impl Instance<'_> {
    /// Whether the rule applies, with no variable poison.
    pub(super) fn matches<'t>(&self, machine: &mut Machine<'t>) -> Encoded<Term<'t>> {
        let mut matched = Match::new(*self, machine, Side::Source)?;
        let mut matches = matched.precondition()?;
        for (value, node) in matched.values.iter().zip(&self.case.nodes) {
            if node.kind == NodeKind::Any {
                matches &= !value[0].poison;
            }
        }
        Ok(matches & machine.axioms)
    }

    pub(super) fn lanes_of(&self, id: NodeId) -> usize {
        let case = self.case;
        if case[id].immediate || case.has_wholes() && !case.is_whole(id) { 1 } else { self.lanes }
    }

    pub(super) fn scalar(&self, ty: ast::TypeVar) -> Scalar {
        match self.typing[ty.0] {
            ast::Scalar::Int(width) => Scalar::Int(width),
            ast::Scalar::Float(16) => Scalar::Float(Format::HALF),
            ast::Scalar::Float(32) => Scalar::Float(Format::SINGLE),
            ast::Scalar::Float(_) => Scalar::Float(Format::DOUBLE),
            ast::Scalar::Pointer(index_width) => Scalar::Pointer(PointerType {
                width: if self.has_fat_pointers { 2 * index_width } else { index_width },
                index_width,
                null_is_valid: self.has_fat_pointers,
            }),
        }
    }
}

/// The pattern's values on one side.
pub(super) struct Match<'a, 'm, 't> {
    pub(super) instance: Instance<'a>,
    pub(super) machine: &'m mut Machine<'t>,
    pub(super) env: FloatEnv<'t>,
    /// The lane of each constant that a guard reads.
    pub(super) lane: usize,
    values: Vec<Value<'t>>,
    root_ub: Term<'t>,
    /// What the analyses promise of the bounds that the rule names, and valid IR of its indices.
    pub(super) promises: Term<'t>,
}

impl<'a, 'm, 't> Match<'a, 'm, 't> {
    fn new(instance: Instance<'a>, machine: &'m mut Machine<'t>, side: Side) -> Encoded<Self> {
        machine.side = side;
        let (env, terms) = (environment(instance.case, machine), machine.terms);
        let (root_ub, promises) = (terms.bool(false), terms.bool(true));
        let mut this =
            Self { instance, machine, env, lane: 0, values: Vec::new(), root_ub, promises };
        for id in instance.case.ids() {
            let operands_ub = this.machine.take_ub();
            let value = this.node(id)?;
            this.values.push(value);
            if id == instance.case.root() {
                this.root_ub = this.machine.take_ub();
            }
            this.machine.ub |= operands_ub;
        }
        Ok(this)
    }

    fn precondition(&mut self) -> Encoded<Term<'t>> {
        let mut holds = !self.machine.take_ub();
        for lane in (0..self.instance.lanes).rev() {
            self.lane = lane;
            for guard in &self.instance.case.guards {
                holds &= self.guard(guard)?;
            }
        }
        // The result may name a bound too.
        self.result()?;
        Ok(holds & self.promises)
    }

    /// Whether the result is a constant that the matcher computes, which makes it a splat.
    fn computes_result(&self) -> bool {
        match &self.instance.case.outcome {
            Outcome::Value(ast::Term::Node(_)) | Outcome::Quieted(_) => false,
            Outcome::Value(ast::Term::Expr(expr)) => {
                !matches!(expr.kind, ast::ExprKind::Literal(_))
            }
            Outcome::Pair(..) => true,
        }
    }

    fn root(&mut self) -> Encoded<Value<'t>> {
        self.machine.ub |= self.root_ub;
        self.machine.at("result");
        self.machine.observe(&self.values[self.instance.case.root().0])
    }

    fn result(&mut self) -> Encoded<Value<'t>> {
        let lanes = self.instance.lanes;
        let value = match &self.instance.case.outcome {
            Outcome::Value(ast::Term::Node(id)) => self.values[id.0].clone(),
            Outcome::Value(ast::Term::Expr(expr)) => {
                self.splat(expr, self.values[self.values.len() - 1].len())?
            }
            Outcome::Quieted(id) => {
                let quieted = |lane| Ok(Lane { bits: float(lane)?.quieted().bits, ..lane });
                self.values[id.0].iter().copied().map(quieted).collect::<Encoded<_>>()?
            }
            Outcome::Pair(value, overflow) => {
                [self.splat(value, lanes)?, self.splat(overflow, lanes)?].concat()
            }
        };
        self.machine.at("result");
        self.machine.observe(&value)
    }

    /// A new use of a matched value.
    pub(super) fn sample(&mut self, id: NodeId) -> Encoded<Value<'t>> {
        self.machine.sample(&self.values[id.0])
    }

    pub(super) fn is_steady(&mut self, id: NodeId) -> Encoded<Term<'t>> {
        self.machine.is_steady(&self.values[id.0])
    }

    fn node(&mut self, id: NodeId) -> Encoded<Value<'t>> {
        let node = &self.instance.case[id];
        let ty = self.instance.scalar(node.ty);
        let mut value = Vec::new();
        for lane in 0..self.instance.lanes_of(id) {
            value.push(match node.kind {
                NodeKind::Op { .. } => return self.operation(id),
                NodeKind::Any if !node.immediate => self.machine.input((id, lane), ty),
                NodeKind::Constant(_)
                    if matches!(ty, Scalar::Int(_)) && !self.computes_result() =>
                {
                    self.machine.defined_input((id, lane), ty)
                }
                NodeKind::Any | NodeKind::Constant(_) => self.machine.defined_input(id, ty),
                NodeKind::Literal(Literal::Undef, _) if !self.instance.marks.chooses_undef => {
                    self.machine.defined_input((id, lane), ty)
                }
                NodeKind::Literal(literal, _) => self.literal(literal, ty)?,
            });
        }
        if let NodeKind::Constant(PoisonLanes::Allowed) | NodeKind::Literal(_, PoisonLanes::Allowed) =
            node.kind
            && let [first, second] = &mut value[..]
            && self.instance.direction == Direction::Forward
        {
            let (any, which) =
                (self.machine.shared((id, "any"), 1), self.machine.shared((id, "which"), 1));
            (*first, *second) = (first.poison_if(any & which), second.poison_if(any & !which));
        }
        let name = match node.kind {
            NodeKind::Literal(literal, _) => format!("`{literal}`"),
            _ => node.name.clone().unwrap_or_else(|| "_".into()),
        };
        if value.iter().any(|lane| lane.bits.is_var() || lane.poison.value().is_none()) {
            self.machine.show(name, &value);
        }
        Ok(value)
    }

    pub(super) fn literal(&mut self, literal: Literal, ty: Scalar) -> Encoded<Lane<'t>> {
        let terms = self.machine.terms;
        let zero = Lane::new(ty, terms.int(ty.model_width(), 0));
        let bits = match (literal, Float::of(zero)) {
            (Literal::Undef, _) => return Ok(self.machine.undef(ty)),
            (Literal::Poison, _) => return Ok(self.machine.poison(ty)),
            (Literal::Int(value), _) => terms.int(ty.width(), i128::from(value).cast_unsigned()),
            (Literal::SignedMin, _) => zero.number().least(Signedness::Signed),
            (Literal::SignedMax, _) => zero.number().greatest(Signedness::Signed),
            (Literal::Float(value), Some(float)) => float.like(value).bits,
            (Literal::Largest { negative }, Some(float)) => {
                float.largest().with_sign(terms.bool(negative)).bits
            }
            _ => return unsupported("a float literal of another type"),
        };
        Ok(Lane::new(ty, bits.zext(ty.model_width())))
    }

    /// The node's operation, with a variable for each flag that the pattern leaves open.
    pub(super) fn describe(&mut self, id: NodeId) -> Encoded<Operation<'t>> {
        let (case, lanes) = (self.instance.case, self.instance.lanes_of(id));
        let NodeKind::Op { opcode, required, forbidden, .. } = case[id].kind else {
            return unsupported("a flag on an operand");
        };
        let ty = vec![self.instance.scalar(case[id].ty); lanes];
        let mut op = Operation::new(self.machine.terms, opcode, required, ty);
        if case[id].is_pair() {
            op.ty.extend(vec![Scalar::BOOL; lanes]);
            op.fields = 2;
        }
        op.env = self.env;
        if opcode == Opcode::GetElementPtr {
            let stride = |index| self.machine.shared((id, "stride", index), 64);
            op.open_strides = (0..self.instance.repeats).map(stride).collect();
        }
        for bit in ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "nusw", "inbounds"]
            .into_iter()
            .chain(["nnan", "ninf", "nsz", "reassoc", "arcp", "contract", "afn"])
        {
            let flag = Flags::from_keyword(bit).unwrap_or_default();
            let is_float =
                matches!(op.ty[0], Scalar::Float(_)) || matches!(opcode, Opcode::FCmp(_));
            let fits =
                opcode.allowed_flags().contains(flag) && (is_float || !Flags::FAST.contains(flag));
            if fits && !required.contains(flag) && !forbidden.intersects(flag) {
                let present = self.machine.shared((id, bit), 1);
                self.machine.show(format!("{bit} on {}", opcode.name()), &[Lane::int(present)]);
                op.flags.open.push((flag, present));
            }
        }
        Ok(op)
    }

    fn operation(&mut self, id: NodeId) -> Encoded<Value<'t>> {
        let (case, op) = (self.instance.case, self.describe(id)?);
        self.machine.at(id);
        let repeats = self.instance.repeats;
        let uses = |&operand: &NodeId| {
            std::iter::repeat_n(operand, if case[operand].repeated { repeats } else { 1 })
        };
        let args = case[id].operands().iter().flat_map(uses).map(|operand| self.sample(operand));
        let args = args.collect::<Encoded<Vec<_>>>()?;
        match op.opcode {
            // A member is like a lane, but that its index is always in range.
            Opcode::ExtractValue | Opcode::InsertValue if case.whole_of(&case[id]).is_some() => {
                let index = args[args.len() - 1][0].bits;
                self.promises &= index.ult(index.like(self.instance.lanes as u128));
                let opcode = if case[id].is_insert() {
                    Opcode::InsertElement
                } else {
                    Opcode::ExtractElement
                };
                self.machine.operate(&Operation { opcode, ..op }, &args)
            }
            Opcode::ExtractValue => {
                let (first, second) = args[0].split_at(self.instance.lanes);
                Ok(if args[1][0].bits.value() == Some(0) { first } else { second }.to_vec())
            }
            Opcode::Freeze if id != case.root() => self.machine.frozen(id, &args[0]),
            _ => self.machine.operate(&op, &args),
        }
    }
}

/// Any float environment that the root can have, as far as the pattern can tell them apart.
fn environment<'t>(case: &Case, machine: &mut Machine<'t>) -> FloatEnv<'t> {
    let mut env = FloatEnv::standard(machine.terms);
    let mut setting = |name: &str, width| {
        let var = machine.shared(name, width);
        machine.show(name.into(), &[Lane::int(var.zext(if width == 1 { 1 } else { 8 }))]);
        var
    };
    if matches!(case[case.root()].opcode(), Some(Opcode::Intrinsic(root)) if root.is_constrained())
    {
        env.rounding = setting("llvm.get.rounding", 3);
        env.ignores_exceptions = setting("ignores_exceptions", 1);
    }
    let must_flush =
        |opcode| matches!(opcode, Opcode::FCmp(_) | Opcode::Intrinsic(Intrinsic::Canonicalize));
    if case.nodes.iter().filter_map(ast::Node::opcode).any(must_flush) {
        let keep_sign = setting("flushing keeps the sign", 1);
        env.inputs = Subnormals { flushed: setting("subnormal inputs are flushed", 1), keep_sign };
        env.outputs =
            Subnormals { flushed: setting("subnormal outputs are flushed", 1), keep_sign };
    }
    env
}
