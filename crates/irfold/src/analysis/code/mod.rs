//! Reads a function's instructions and constants. Nothing here depends on a place or keeps any
//! state.

mod floats;
mod lanes;
mod pointers;

pub(crate) use floats::unconstrained;
pub(crate) use lanes::Lane;
pub(super) use lanes::MAX_LANES;

use crate::fold::{CallSite, Folder};
use crate::ir::{BlockId, Function, InstId, Op, Opcode, Pool, TypeId, Types, Value, ValueFlags};
use crate::num::{Int, Width};

/// How many of a call's arguments are searched for one that it returns. Each user may ask.
const MAX_ARGUMENTS: usize = 32;

/// A function, with the folder that holds its types and constants.
pub(crate) struct Code<'a> {
    pub(crate) folder: Folder<'a>,
    pub(crate) function: &'a Function,
}

impl<'a> Code<'a> {
    #[inline]
    pub(crate) fn pool(&self) -> &Pool {
        self.folder.pool
    }

    #[inline]
    pub(crate) fn pool_mut(&mut self) -> &mut Pool {
        self.folder.pool
    }

    #[inline]
    pub(crate) fn types(&self) -> &Types {
        &self.folder.pool.types
    }

    #[inline]
    pub(crate) fn type_of(&self, value: Value) -> TypeId {
        self.function.type_of(self.pool(), value)
    }

    /// The operation that defines `value`, unless it is a constant.
    #[inline]
    pub(crate) fn def(&self, value: Value) -> Option<Op<'a>> {
        value.as_inst().map(|inst| self.function.op(inst))
    }

    #[inline]
    pub(crate) fn opcode(&self, value: Value) -> Option<Opcode> {
        value.as_inst().map(|inst| self.function[inst].opcode)
    }

    /// The value of a constant integer, or of a vector that has it in every lane.
    #[inline]
    pub(crate) fn as_int(&self, value: Value) -> Option<&Int> {
        self.pool().as_int(value.as_const()?)
    }

    /// Whether `value` is the constant whose bits are all zero.
    #[inline]
    pub(crate) fn is_zero(&self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| self.pool().is_zero(constant))
    }

    /// Whether `value` is the constant `poison`.
    #[inline]
    pub(crate) fn is_poison(&self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| self.pool().is_poison(constant))
    }

    /// The callee and attributes of `call`, if it names a function.
    pub(crate) fn call_site(&self, call: InstId) -> Option<CallSite> {
        Some(CallSite {
            callee: self.function.callee(self.pool(), call)?,
            attrs: self.function.call(call)?.attrs,
        })
    }

    /// `i1`, or a vector of it as long as `ty`.
    pub(crate) fn bool_type_like(&mut self, ty: TypeId) -> TypeId {
        self.folder.pool.types.shaped_like(TypeId::BOOL, ty)
    }

    /// The width of the [`IntFacts`] about a value of type `ty`: for a pointer, that of its
    /// address.
    #[inline]
    pub(crate) fn fact_width(&self, ty: TypeId) -> Option<Width> {
        self.types().int_width(ty).or_else(|| Some(self.pool().pointer_layout(ty)?.index_width))
    }

    /// As [`Self::fact_width`], for a value that is an integer or a pointer.
    #[inline]
    pub(crate) fn width_of(&self, value: Value) -> Width {
        self.fact_width(self.type_of(value)).unwrap_or(Width::BOOL)
    }

    pub(crate) fn as_phi(&self, value: Value) -> Option<InstId> {
        value.as_inst().filter(|&inst| self.function[inst].opcode == Opcode::Phi)
    }

    /// The value that `phi` takes when control comes from `from`.
    pub(crate) fn incoming_from(&self, phi: InstId, from: BlockId) -> Option<Value> {
        let index = self.function.blocks_of(phi).iter().position(|&block| block == from)?;
        Some(self.function.operands(phi)[index])
    }

    /// The value that the `br` or `switch` at the end of `block` tests.
    #[inline]
    pub(crate) fn tested_by(&self, block: BlockId) -> Option<Value> {
        let test = self
            .function
            .terminator(block)
            .filter(|&test| matches!(self.function[test].opcode, Opcode::Br | Opcode::Switch))?;
        self.function.operands(test).first().copied()
    }

    /// The argument that a call promises to return, if it has the type of the result.
    pub(crate) fn returned_argument(&self, call: InstId) -> Option<Value> {
        let returned = |&(index, _): &(usize, _)| {
            self.function.arg_attrs(self.pool(), call, index).flags.contains(ValueFlags::RETURNED)
        };
        let (_, &argument) =
            self.function.operands(call).iter().take(MAX_ARGUMENTS).enumerate().find(returned)?;
        (self.type_of(argument) == self.function[call].ty).then_some(argument)
    }

    /// Whether the definition of `value` may relate it to another.
    #[inline]
    pub(super) fn is_arithmetic(&self, value: Value) -> bool {
        self.opcode(value)
            .is_some_and(|opcode| opcode.is_lanewise() || matches!(opcode, Opcode::ExtractValue))
    }

    /// Whether the attributes of `inst`, on its result or its arguments, can make it poison.
    pub(crate) fn has_poisoning_attrs(&self, inst: InstId) -> bool {
        self.function.result_attrs(self.pool(), inst).can_make_poison()
            || self.restricts_arguments(inst)
    }

    /// Whether `inst` calls an intrinsic with an attribute that can turn an argument into poison.
    pub(super) fn restricts_arguments(&self, inst: InstId) -> bool {
        matches!(self.function[inst].opcode, Opcode::Intrinsic(_))
            && (0..self.function.operands(inst).len()).any(|index| {
                let attrs = self.function.arg_attrs(self.pool(), inst, index);
                attrs.can_make_poison() && !attrs.is_noundef()
            })
    }
}
