//! Writes a rule's pattern as IR, often with a slip that should keep the rule from firing.

use irfold::{Flags, Opcode};
use irfold_rules::{Case, Fact, Guard, Literal, NodeId, NodeKind, Scalar};

use super::{BOOL, Generator, Operation, Ty, Value};

/// How many rules are looked at for one whose result has the wanted type.
const ATTEMPTS: usize = 6;

impl Generator<'_> {
    /// An instance of some rule, with a result of the type `wanted` if that is given.
    pub(super) fn instance(&mut self, wanted: Option<Ty>) -> Option<Value> {
        let (rules, mut scalars) = (self.rules, self.style.scalars.clone());
        scalars.push(BOOL);
        (0..ATTEMPTS).find_map(|_| {
            let cases = self.rng.choice(rules)?;
            let case = self.rng.choice(cases).filter(|case| !case.has_wholes())?;
            let root = &case[case.root()];
            let mut typings = case.typings(&scalars);
            typings.retain(|typing| {
                wanted.is_none_or(|ty| ty.scalar == typing[root.ty.0] && !root.is_pair())
            });
            // Most values should have the main type, where those of other operations can meet them.
            if self.chance(80) && typings.iter().any(|typing| typing.contains(&scalars[0])) {
                typings.retain(|typing| typing.contains(&scalars[0]));
            }
            let typing = self.rng.choice(typings)?;
            let lanes = wanted.unwrap_or_else(|| self.ty()).lanes;
            Some(self.instantiate(case, &typing, lanes))
        })
    }

    /// An integer of which a guard can learn something: some of its bits, or that it has only one.
    fn telling(&mut self, ty: Ty) -> Value {
        let (value, opcode) =
            (self.variable(ty), self.pick(&[Opcode::And, Opcode::Or, Opcode::Shl]));
        let operands = match opcode {
            Opcode::Shl => vec![self.splat(ty, "1"), value],
            _ => vec![value, self.constant(ty)],
        };
        self.emit(ty, opcode, operands)
    }

    /// A constant that is often the `last` one or its complement, as guards tend to ask.
    fn related_constant(&mut self, ty: Ty, last: &mut Option<i64>) -> Value {
        let lane = match *last {
            Some(last) if self.rng.bool() => {
                Literal::Int(self.pick(&[last, !last])).to_ir(ty.scalar)
            }
            _ => self.plain_lane(ty.scalar),
        };
        *last = lane.parse().ok();
        self.splat(ty, &lane)
    }

    fn instantiate(&mut self, case: &Case, typing: &[Scalar], lanes: u32) -> Value {
        let slips = self.pick(&[0, 5, 15]);
        let (mut values, mut number) = (Vec::<Value>::new(), None);
        for id in case.ids() {
            let (node, scalar) = (&case[id], typing[case[id].ty.0]);
            let lanes = if case.stays_scalar(id) { 0 } else { lanes };
            let ty = Ty { scalar, lanes, pair: node.is_pair() };
            let value = match node.kind {
                NodeKind::Literal(literal, _) if node.immediate || !self.chance(slips) => {
                    self.splat(ty, &literal.to_ir(scalar))
                }
                _ if node.immediate => Value::int(scalar.bits(), self.rng.u8(..2)),
                NodeKind::Any if case.guards.is_empty() => self.value(ty, 0),
                NodeKind::Any if !case.guards.contains(&Guard::Fact(Fact::Constant, id)) => {
                    if ty.is_int() && self.rng.bool() {
                        self.telling(ty)
                    } else {
                        self.value(ty, 1)
                    }
                }
                NodeKind::Constant(_) if ty.is_int() => self.related_constant(ty, &mut number),
                NodeKind::Op { opcode, required, ref operands, .. } => {
                    let opcode = if self.chance(slips) { self.sibling(opcode) } else { opcode };
                    let operand = |id: &NodeId| match &values[id.0] {
                        value if case[*id].immediate || value.ty.pair => value.clone(),
                        value if self.chance(slips / 2) => self.variable(value.ty),
                        value => value.clone(),
                    };
                    let mut operands: Vec<_> = operands.iter().map(operand).collect();
                    let swapped = opcode.commuted().filter(|_| self.rng.bool());
                    if swapped.is_some() {
                        operands.swap(0, 1);
                    }
                    let kept = opcode.allowed_flags().contains(required) && !self.chance(slips * 2);
                    let flags = self.flags(ty, opcode) | if kept { required } else { Flags::NONE };
                    self.write(ty, Operation { opcode: swapped.unwrap_or(opcode), flags, operands })
                }
                _ => self.constant(ty),
            };
            values.push(value);
        }
        values.swap_remove(case.root().0)
    }
}
