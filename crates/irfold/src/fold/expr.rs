//! Making constant expressions, and folding nested ones.

use super::Folder;
use crate::ir::{Const, ConstId, Contents, Flags, InRange, Op, Opcode, Type, TypeId};
use crate::num::{Float, FloatFormat};

/// The kinds of constant expression that folds may make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kinds {
    /// Those that every LLVM from 14 to 23 reads, at sizes worth printing.
    #[default]
    Writable,
    /// All that any of them has had.
    All,
}

/// Folds recurse over expressions, so they make none deeper than this, and leave deeper ones alone.
const MAX_DEPTH: u16 = 200;
/// An expression is spelled out at each use, so a large one costs more than its instructions did.
const MAX_WRITTEN_EXPR_WEIGHT: u32 = 512;
/// The most leaves that a written constant may have.
const MAX_WRITTEN_WEIGHT: u32 = 1 << 20;
/// The most elements that a walk visits in one aggregate. No text spells out more.
pub(super) const MAX_WALKED_ELEMENTS: u64 = 1 << 26;

/// Whether LLVM 14 had an expression with this opcode.
fn was_a_kind(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.is_binary()
        || opcode.is_cast()
        || opcode.is_compare()
        || matches!(opcode, FNeg | Select | ExtractValue | InsertValue | GetElementPtr)
}

impl Folder<'_> {
    /// Whether LLVM 22 has an expression with this opcode and, for a GEP, source element type.
    pub(super) fn is_current_kind(&self, opcode: Opcode, source: Option<TypeId>) -> bool {
        use Opcode::*;
        matches!(opcode, Add | Sub | Xor | Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast)
            || matches!(
                opcode,
                ByteCast | AddrSpaceCast | ExtractElement | InsertElement | ShuffleVector
            )
            || source.is_some_and(|source| self.pool.fixed_size(source).is_some())
    }

    /// `op` as an expression, if that is a kind and size that may be made.
    pub(super) fn expr(&mut self, op: Op<'_, ConstId>, range: Option<InRange>) -> Option<ConstId> {
        let allowed = self.is_current_kind(op.opcode, op.source)
            || self.makes_all_kinds() && was_a_kind(op.opcode);
        // LLVM would spell out every lane as it read one on a vector that is too long to fold.
        let too_long = self.pool.types.lanes(op.ty).is_some_and(|lanes| !lanes.scalable)
            && self.lane_count(op.ty).is_none();
        if !allowed || too_long || self.pool.types.get(op.ty) == Type::X86Amx {
            return None;
        }
        // Like opt, the command keeps no flags on arithmetic that becomes an expression.
        let keeps_flags = op.opcode == Opcode::GetElementPtr
            || self.makes_all_kinds() && op.opcode.is_int_binary();
        let flags = if keeps_flags { op.flags.without(Flags::DISJOINT) } else { Flags::NONE };
        let expr = self.pool.expr(op.with_flags(flags), range);
        (self.is_light(expr) && self.is_shallow(expr)).then_some(expr)
    }

    /// Whether a constant is small enough for the command to spell, or search, at each use.
    pub(super) fn is_light(&self, constant: ConstId) -> bool {
        self.pool.summary(constant).weight <= MAX_WRITTEN_EXPR_WEIGHT || self.makes_all_kinds()
    }

    pub(super) fn makes_all_kinds(&self) -> bool {
        self.cache.kinds == Kinds::All
    }

    /// The operands of `constant`, if it is an expression with this opcode.
    pub(super) fn operands_of<const N: usize>(
        &self,
        opcode: Opcode,
        constant: ConstId,
    ) -> Option<[ConstId; N]> {
        let expr = self.pool.as_expr(constant).filter(|expr| expr.opcode == opcode)?;
        self.is_shallow(constant).then(|| (*expr.operands).try_into().ok())?
    }

    /// Whether a fold may recurse over the constant.
    pub(crate) fn is_shallow(&self, constant: ConstId) -> bool {
        self.pool.summary(constant).depth <= MAX_DEPTH
    }

    /// Whether a fold's result may be written to a module. Under [`Kinds::Writable`], any other
    /// kind of expression in it came from the module itself, so only its size is in question.
    /// An `x86_amx` cannot be a constant at all, not even poison.
    pub(crate) fn is_writable(&mut self, constant: ConstId) -> bool {
        self.pool.summary(constant).weight <= MAX_WRITTEN_WEIGHT
            && self.is_shallow(constant)
            && self.pool.types.get(self.pool.type_of(constant)) != Type::X86Amx
            && !self.is_odd_x87(constant)
    }

    /// Whether this is an `x86_fp80` whose integer bit belies its exponent, or a vector with one.
    /// LLVM would read it back with other bits.
    pub(crate) fn is_odd_x87(&self, constant: ConstId) -> bool {
        let is_odd = |lane| {
            let bits = self.pool.as_float(lane).map(Float::to_bits);
            bits.is_some_and(|bits| (bits >> 64 & 0x7fff == 0) == (bits >> 63 & 1 == 1))
        };
        self.pool.types.float_format(self.pool.type_of(constant)) == Some(FloatFormat::X87)
            && self.pool.elements(constant).map_or(is_odd(constant), |mut lanes| lanes.any(is_odd))
    }

    /// `constant` as LLVM holds it after parsing: folded as far as needs no data layout.
    #[inline]
    pub(crate) fn refold(&mut self, constant: ConstId) -> ConstId {
        if !self.pool.holds(constant, Contents::EXPR) {
            return constant;
        }
        if let Some(&known) = self.cache.refolded.get(&constant) {
            return known;
        }
        let folded = self.in_expression(|folder| {
            folder.map_members(constant, Self::refold, Self::reduce_in_range)
        });
        self.cache.refolded.insert(constant, folded);
        folded
    }

    /// `constant` with every expression in it folded under the data layout.
    pub(crate) fn evaluate(&mut self, constant: ConstId) -> ConstId {
        if !self.pool.holds(constant, Contents::EXPR) {
            return constant;
        }
        if let Some(&known) = self.cache.evaluated.get(&constant) {
            return known;
        }
        let folded = self.in_expression(|folder| {
            folder.map_members(constant, Self::evaluate, |folder, op, range| match op.opcode {
                Opcode::GetElementPtr => folder.gep_with_layout(op, range),
                _ => folder.with_layout(op),
            })
        });
        self.cache.evaluated.insert(constant, folded);
        folded
    }

    /// As [`Self::reduce`], for an operation that may be a GEP with an `inrange`.
    pub(crate) fn reduce_in_range(
        &mut self,
        op: Op<'_, ConstId>,
        range: Option<InRange>,
    ) -> Option<ConstId> {
        if op.opcode == Opcode::GetElementPtr { self.gep(op, range) } else { self.reduce(op) }
    }

    /// `constant` with `member` applied to its elements or operands. An expression then goes to
    /// `fold`, and keeps its form if that finds nothing.
    pub(crate) fn map_members(
        &mut self,
        constant: ConstId,
        mut member: impl FnMut(&mut Self, ConstId) -> ConstId,
        fold: impl FnOnce(&mut Self, Op<'_, ConstId>, Option<InRange>) -> Option<ConstId>,
    ) -> ConstId {
        let ty = self.pool.type_of(constant);
        let len = self.pool.types.element_count(ty).unwrap_or(0);
        let mut all = |folder: &mut Self, members: &[ConstId]| -> Vec<ConstId> {
            members.iter().map(|&each| member(folder, each)).collect()
        };
        match self.pool.get(constant).clone() {
            _ if !self.is_shallow(constant) => constant,
            Const::Splat(lane) => {
                let lane = all(self, &[lane])[0];
                self.pool.splat(ty, lane)
            }
            Const::Aggregate(_) if len <= MAX_WALKED_ELEMENTS => {
                let elements: Vec<_> = self.pool.elements(constant).into_iter().flatten().collect();
                let elements = all(self, &elements);
                self.pool.aggregate(ty, &elements)
            }
            Const::PtrAuth(operands) => {
                let operands = all(self, &operands);
                self.pool.intern(ty, Const::PtrAuth(operands.into()))
            }
            Const::Expr(expr) => {
                let operands = all(self, &expr.operands);
                let op = expr.op(ty).on(&operands);
                let folded = self.afford(op).and_then(|()| fold(self, op, expr.in_range));
                folded.unwrap_or_else(|| self.pool.expr(op, expr.in_range))
            }
            _ => constant,
        }
    }
}
