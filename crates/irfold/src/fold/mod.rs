//! Constants in, constant out: arithmetic, casts, compares, addresses, loads and calls.
//!
//! Folding has two levels. [`Folder::build`] does what holds under any data layout, as LLVM does
//! whenever it makes a constant expression. [`Folder::fold`] tries what the layout allows first.
//!
//! Flags are ignored on numbers: `add nsw i8 127, 1` is -128, which refines poison.

mod address;
mod allowance;
mod binary;
mod bits;
mod call;
mod cast;
mod compare;
mod element;
mod expr;
mod float;
mod gep;
mod lanes;
mod load;
mod parts;
mod relation;
mod select;

use hashbrown::HashMap;

pub(crate) use address::{Offsets, Sameness};
pub(crate) use binary::on_integers;
pub(crate) use expr::Kinds;
pub use parts::Relocation;

use allowance::Allowance;

use crate::ir::{Const, ConstId, Deferred, FunctionAttrs, GlobalId, Op, Opcode, Pool};

/// A constant with more leaves than this could make the text much longer.
const LIGHT_WEIGHT: u32 = 300;

/// Which library calls may be folded.
#[derive(Clone, Debug, Default)]
pub(crate) struct LibraryOptions {
    /// `-disable-builtin`
    pub(crate) disabled_builtins: Vec<String>,
    /// `-disable-simplify-libcalls`
    pub(crate) disable_library_calls: bool,
    /// `-disable-fp-call-folding`
    pub(crate) disable_float_calls: bool,
}

/// What one thread remembers between folds on one pool.
#[derive(Clone, Debug, Default)]
pub(crate) struct FoldCache {
    /// The expressions that folds may make, on which the remembered results depend.
    kinds: Kinds,
    refolded: HashMap<ConstId, ConstId>,
    evaluated: HashMap<ConstId, ConstId>,
    allowance: Allowance,
    /// How many functions the module defines, and so shares its allowances among.
    functions: Option<u64>,
}

impl FoldCache {
    pub(crate) fn new(kinds: Kinds) -> Self {
        Self { kinds, ..Self::default() }
    }
}

/// A call, apart from its arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CallSite {
    pub(crate) callee: GlobalId,
    /// The attributes on the call itself.
    pub(crate) attrs: FunctionAttrs,
}

/// Folds constants as they would be computed inside one function.
pub(crate) struct Folder<'a> {
    pub(crate) pool: &'a mut Pool,
    pub(crate) cache: &'a mut FoldCache,
    pub(crate) deferred: &'a dyn Deferred,
    pub(crate) library: &'a LibraryOptions,
    /// The attributes of that function; the default outside any.
    pub(crate) caller: FunctionAttrs,
}

impl Folder<'_> {
    /// The value of any operation but a load or a call to other than a known intrinsic.
    pub(crate) fn fold(&mut self, op: Op<'_, ConstId>) -> Option<ConstId> {
        self.afford(op)?;
        if let Some(value) = self.on_two_integers(op) {
            return Some(value);
        }
        match op.opcode {
            Opcode::Intrinsic(intrinsic) => self.intrinsic(intrinsic, op),
            _ if self.flushes_denormals(op) => self.with_denormals_flushed(op),
            _ => self.with_layout(op),
        }
    }

    /// Whether `constant` can be written at any number of uses.
    pub(crate) fn is_cheap_to_write(&mut self, constant: ConstId) -> bool {
        self.pool.summary(constant).weight <= LIGHT_WEIGHT && self.is_writable(constant)
    }

    /// The common case, which needs none of the others' checks.
    #[inline]
    fn on_two_integers(&mut self, op: Op<'_, ConstId>) -> Option<ConstId> {
        let &[a, b] = op.operands else { return None };
        let (Const::Int(a), Const::Int(b)) = (self.pool.get(a), self.pool.get(b)) else {
            return None;
        };
        match op.opcode {
            Opcode::ICmp(predicate) => Some(self.pool.bool(op.ty, a.holds(predicate, b))),
            opcode => binary::on_integers(opcode, a, b).map(|value| self.pool.int(op.ty, value)),
        }
    }

    /// As [`Self::fold`], in the default float environment.
    fn with_layout(&mut self, op: Op<'_, ConstId>) -> Option<ConstId> {
        let known = match (op.opcode, op.operands) {
            (Opcode::GetElementPtr, _) => {
                let address = self.build(op)?;
                return Some(if address == op.operands[0] {
                    address
                } else {
                    self.evaluate(address)
                });
            }
            (Opcode::And, &[a, b]) => self.masked_address(a, b),
            (Opcode::Sub, &[a, b]) => self.address_difference(a, b),
            (Opcode::ICmp(predicate), &[a, b]) => self.icmp_with_layout(predicate, op.ty, a, b),
            (opcode, &[a]) if opcode.is_cast() => self.cast_with_layout(opcode, a, op.ty),
            _ => None,
        };
        known.or_else(|| self.build(op))
    }

    /// The value of `op` under any data layout, or else `op` as an expression.
    pub(crate) fn build(&mut self, op: Op<'_, ConstId>) -> Option<ConstId> {
        self.reduce(op).or_else(|| self.expr(op, None))
    }

    /// Something simpler than `op` that has its value under any data layout.
    fn reduce(&mut self, op: Op<'_, ConstId>) -> Option<ConstId> {
        match (op.opcode, op.operands) {
            (opcode, &[a, b]) if opcode.is_binary() => self.binary(opcode, a, b),
            (opcode, &[a]) if opcode.is_cast() => self.cast(opcode, a, op.ty),
            (Opcode::ICmp(predicate), &[a, b]) => self.icmp(predicate, op.ty, a, b),
            (Opcode::FCmp(predicate), &[a, b]) => self.fcmp(predicate, op.ty, a, b),
            (Opcode::FNeg, &[a]) => self.fneg(a),
            (Opcode::Freeze, &[a]) => self.is_well_defined(a).then_some(a),
            (Opcode::Select, &[condition, a, b]) => self.select(condition, a, b),
            (Opcode::GetElementPtr, _) => self.gep(op, None),
            (Opcode::ExtractElement, &[vector, index]) => self.extract_element(vector, index),
            (Opcode::InsertElement, &[vector, lane, at]) => self.insert_element(vector, lane, at),
            (Opcode::ShuffleVector, &[a, b, mask]) => self.shuffle(op.ty, a, b, mask),
            (Opcode::ExtractValue, &[whole, ref path @ ..]) => self.extract_value(whole, path),
            (Opcode::InsertValue, &[whole, member, ref path @ ..]) => {
                self.insert_value(whole, member, path)
            }
            _ => None,
        }
    }

    /// Whether the whole constant is `undef` or `poison`.
    fn is_undefined(&self, constant: ConstId) -> bool {
        matches!(self.pool.get(constant), Const::Undef | Const::Poison)
    }
}
