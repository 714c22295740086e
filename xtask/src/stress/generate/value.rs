//! Finds or makes a value of a given type.

use std::fmt;

use irfold::{IntPredicate, Opcode};
use irfold_reference::MAX_LISTED_BITS;
use irfold_rules::Scalar;

use super::{BOOL, Generator, Inputs, Operation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ty {
    pub scalar: Scalar,
    /// Zero for a scalar.
    pub lanes: u32,
    /// Whether it is the result of a `with.overflow` intrinsic.
    pub pair: bool,
}

impl Ty {
    pub fn new(scalar: Scalar, lanes: u32) -> Self {
        Self { scalar, lanes, pair: false }
    }

    /// The same number of lanes of another type.
    pub fn of(self, scalar: Scalar) -> Self {
        Self::new(scalar, self.lanes)
    }

    pub fn element(self) -> Self {
        Self::new(self.scalar, 0)
    }

    pub fn bits(self) -> u32 {
        self.scalar.bits() * self.lanes.max(1)
    }

    /// How many values a parameter can have, with undef and poison.
    fn inputs(self) -> usize {
        2usize
            .saturating_pow(self.scalar.bits())
            .saturating_add(2)
            .saturating_pow(self.lanes.max(1))
    }

    pub fn truth(self) -> Self {
        self.of(BOOL)
    }

    pub fn is_int(self) -> bool {
        matches!(self.scalar, Scalar::Int(_))
    }

    /// As in the name of an intrinsic.
    pub fn suffix(self) -> String {
        let lanes = if self.lanes == 0 { String::new() } else { format!("v{}", self.lanes) };
        match self.scalar {
            Scalar::Int(bits) => format!("{lanes}i{bits}"),
            Scalar::Float(bits) => format!("{lanes}f{bits}"),
            Scalar::Pointer(_) => format!("{lanes}p0"),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            _ if self.pair => write!(f, "{{ {}, {} }}", self.of(self.scalar), self.truth()),
            0 => self.scalar.fmt(f),
            lanes => write!(f, "<{lanes} x {}>", self.scalar),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Value {
    pub ty: Ty,
    pub text: String,
}

impl Value {
    pub fn int(bits: u32, value: impl ToString) -> Self {
        Self { ty: Ty::new(Scalar::Int(bits), 0), text: value.to_string() }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

/// Whether the first two operands can change places and leave the instruction valid.
fn is_swappable(opcode: Opcode) -> bool {
    opcode.is_binary() || opcode.commuted().is_some()
}

impl Generator<'_> {
    pub(super) fn scalar(&mut self) -> Scalar {
        let index = if self.chance(60) { 0 } else { self.rng.usize(..self.style.scalars.len()) };
        self.style.scalars[index]
    }

    pub(super) fn ty(&mut self) -> Ty {
        let lanes = if self.chance(75) { self.style.lanes } else { 0 };
        Ty::new(self.scalar(), lanes)
    }

    pub(super) fn name(&mut self, ty: Ty) -> Value {
        self.names += 1;
        Value { ty, text: format!("%v{}", self.names) }
    }

    pub(super) fn define(&mut self, ty: Ty, text: &str, operation: Option<Operation>) -> Value {
        let value = self.name(ty);
        self.lines.push(format!("{} = {text}", value.text));
        self.available.push((value.clone(), operation));
        value
    }

    /// The result of a call, which is another one each time round a loop.
    pub(super) fn opaque(&mut self, ty: Ty) -> Value {
        let (callee, attributes) = (format!("{ty} @get.{}()", ty.suffix()), self.attributes(ty));
        let effects = "willreturn nounwind memory(inaccessiblemem: readwrite)";
        self.declarations.insert(format!("declare {callee} {effects}\n"));
        self.define(ty, &format!("call{attributes} {callee}"), None)
    }

    /// An integer made from a parameter of another width, or else a constant.
    fn resized(&mut self, ty: Ty) -> Value {
        let parameters = self.parameters.iter().map(|(value, _)| value);
        let alike: Vec<_> = parameters.filter(|value| value.ty.lanes == ty.lanes).collect();
        let Some(value) = self.rng.choice(alike).cloned() else { return self.constant(ty) };
        let extension = self.pick(&[Opcode::ZExt, Opcode::SExt]);
        let opcode = if value.ty.bits() > ty.bits() { Opcode::Trunc } else { extension };
        self.emit(ty, opcode, vec![value])
    }

    /// A parameter or an instruction, the later the likelier. Parameters are added while all their
    /// values can still be tried.
    pub(super) fn variable(&mut self, ty: Ty) -> Value {
        let parameters = || self.parameters.iter().map(|(value, _)| value);
        let inputs =
            parameters().fold(ty.inputs(), |all, value| all.saturating_mul(value.ty.inputs()));
        let known = parameters().chain(self.available.iter().map(|(value, _)| value));
        let known: Vec<_> = known.filter(|value| value.ty == ty).collect();
        let few = self.style.inputs == Inputs::Few;
        let room = inputs <= self.style.combinations && ty.scalar.bits() <= MAX_LISTED_BITS
            || !few && ty.inputs() > 64 && known.len() < 2;
        let wanted = self.rng.u8(..100) < if ty.scalar == BOOL { 10 } else { 35 };
        if self.rng.u8(..100) < 30 {
            let notable: Vec<_> =
                self.notable.iter().filter(|value| known.contains(value)).collect();
            if let Some(value) = self.rng.choice(notable) {
                return value.clone();
            }
        }
        if !(known.is_empty() || room && wanted) {
            let first = if self.rng.bool() { 0 } else { known.len().saturating_sub(3) };
            return known[self.rng.usize(first..known.len())].clone();
        }
        if few && !room {
            return self.resized(ty);
        } else if !few && ty.is_int() && self.chance(if room { 25 } else { 100 }) {
            return self.opaque(ty);
        }
        let (value, attributes) = (self.name(ty), self.attributes(ty));
        self.parameters.push((value.clone(), attributes));
        value
    }

    /// A variable, or a new expression up to `depth` operations deep.
    pub(super) fn value(&mut self, ty: Ty, depth: u32) -> Value {
        match self.rng.u8(..100) {
            0..4 => self.constant(ty),
            4..50 if depth > 0 => self.expression(ty, depth - 1),
            50..80 if depth > 0 && ty.scalar == BOOL => self.expression(ty, depth - 1),
            _ => self.variable(ty),
        }
    }

    /// As [`Self::value`], but often a constant.
    pub(super) fn operand(&mut self, ty: Ty, depth: u32) -> Value {
        if self.chance(45) { self.constant(ty) } else { self.value(ty, depth) }
    }

    /// A comparison of `value` with something.
    pub(super) fn test(&mut self, value: Value, depth: u32) -> Value {
        let (ty, other) = (value.ty, self.operand(value.ty, depth));
        self.notable.push(value.clone());
        let opcode = match ty.scalar {
            Scalar::Float(_) => Opcode::FCmp(self.pick(irfold::FloatPredicate::ALL)),
            _ if self.chance(20) => Opcode::ICmp(self.pick(&[IntPredicate::Eq, IntPredicate::Ne])),
            _ => Opcode::ICmp(self.pick(IntPredicate::ALL)),
        };
        let operands = if self.chance(85) { vec![value, other] } else { vec![other, value] };
        self.emit(ty.truth(), opcode, operands)
    }

    /// An earlier operation over again, with flags of its own and perhaps in another order. Mostly it
    /// computes the same, and at times it only looks as if it did.
    pub(super) fn repetition(&mut self) -> Option<Value> {
        let earlier = self.available.iter().rev();
        let earlier = earlier.filter_map(|(value, how)| Some((value.ty, how.clone()?))).take(6);
        let (ty, Operation { mut opcode, mut operands, .. }) =
            self.rng.choice(earlier.collect::<Vec<_>>())?;
        let (is_reordered, is_equal) = (self.rng.bool(), self.chance(75));
        if is_reordered && opcode == Opcode::Select {
            operands.swap(1, 2);
            if is_equal {
                let negation = vec![operands[0].clone(), self.splat(operands[0].ty, "true")];
                operands[0] = self.emit(operands[0].ty, Opcode::Xor, negation);
            }
        } else if is_reordered && is_swappable(opcode) {
            operands.swap(0, 1);
            opcode = opcode.commuted().filter(|_| is_equal).unwrap_or(opcode);
        }
        Some(self.emit(ty, opcode, operands))
    }

    /// An earlier operation over again, with one thing changed.
    pub(super) fn variation(&mut self, ty: Ty) -> Option<Value> {
        let earlier = self.available.iter().filter(|(value, _)| value.ty == ty);
        let earlier: Vec<_> = earlier.filter_map(|(_, operation)| operation.as_ref()).collect();
        let Operation { mut opcode, mut operands, .. } = self.rng.choice(earlier)?.clone();
        let swappable = is_swappable(opcode);
        match self.rng.u8(..4) {
            0 if swappable => operands.swap(0, 1),
            0 if opcode == Opcode::Select => operands.swap(1, 2),
            1 => opcode = self.sibling(opcode),
            _ => {
                let index = if swappable { self.rng.usize(..2) } else { 0 };
                if !operands[index].ty.pair {
                    operands[index] = self.operand(operands[index].ty, 0);
                }
            }
        }
        Some(self.emit(ty, opcode, operands))
    }
}
