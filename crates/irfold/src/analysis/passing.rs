//! What it says of its operands that an instruction has run: an assume, a division or an access.

use super::Analysis;
use super::domain::IntFacts;
use super::facts::FactId;
use crate::ir::{Const, Detail, FunctionFlags, InstId, Intrinsic, Opcode, Value, ValueFlags};
use crate::num::Int;

/// How many GEPs are searched for a pointer that is asked about, before that is presumed.
const MAX_DERIVATIONS: usize = 4;

impl Analysis<'_> {
    /// Goes past `inst`, and takes in what its having run says of its operands.
    #[inline(always)]
    pub(crate) fn pass(&mut self, inst: InstId) {
        use Intrinsic::{Assume, Guard};
        self.state.place.passed = Some(inst);
        let (function, data) = (self.function, &self.function[inst]);
        match (data.opcode, data.detail) {
            (Opcode::Load | Opcode::Store, Detail::Access(access)) if !access.volatile => {
                if let Some(&pointer) = function.operands(inst).last()
                    && self.may_need_access(pointer)
                {
                    self.pass_access(inst, pointer);
                }
            }
            (Opcode::Call, _) => self.pass_call(inst),
            (Opcode::Intrinsic(Assume | Guard), _) => self.pass_check(inst),
            (opcode, _) if opcode.is_int_division() => self.pass_check(inst),
            _ => {}
        }
    }

    /// Goes past a load or a store. One of no bytes needs no object.
    fn pass_access(&mut self, access: InstId, pointer: Value) {
        let ty = match *self.function.operands(access) {
            [stored, _] => self.type_of(stored),
            _ => self.function[access].ty,
        };
        if self.pool().fixed_size(ty) != Some(0) {
            self.mark_accessed(pointer);
        }
    }

    fn pass_call(&mut self, call: InstId) {
        for (index, &argument) in self.function.operands(call).iter().enumerate() {
            if self.may_need_access(argument) {
                let attrs = self.function.arg_attrs(self.pool(), call, index);
                if attrs.dereferenceable > 0
                    || attrs.flags.contains(ValueFlags::NONNULL | ValueFlags::NOUNDEF)
                {
                    self.mark_accessed(argument);
                }
            }
        }
    }

    /// Goes past an assume, a guard or a division.
    fn pass_check(&mut self, inst: InstId) {
        let scope = self.open_scope();
        let outcome = match (self.function[inst].opcode, self.function.operands(inst)) {
            (Opcode::Intrinsic(Intrinsic::Assume), &[condition]) => {
                self.assume_bundles(inst).and_then(|()| self.assume(condition, true))
            }
            (Opcode::Intrinsic(_), &[condition, ..]) => self.assume(condition, true),
            (_, &[_, divisor]) if !divisor.is_const() => self.assume_non_zero(divisor),
            _ => Ok(()),
        };
        if outcome.is_err() {
            self.close_scope(scope);
            self.state.place.doomed = Some(self.state.place.block);
        }
    }

    fn assume_bundles(&mut self, assume: InstId) -> super::Learnt {
        for (tag, operands) in self.function.bundles(assume) {
            let Const::String(tag) = self.pool().get(tag).clone() else { continue };
            let Some((&pointer, arguments)) = operands.split_first() else { continue };
            if self.is_beyond_comparing(pointer) {
                continue;
            }
            let Some(width) =
                self.pool().pointer_layout(self.type_of(pointer)).map(|layout| layout.index_width)
            else {
                continue;
            };
            match (&*tag, arguments) {
                (b"nonnull", []) => self.assume_non_zero(pointer)?,
                (b"dereferenceable", &[size])
                    if self.as_int(size).is_some_and(|size| !size.is_zero()) =>
                {
                    self.mark_accessed(pointer)
                }
                (b"align", &[align, ref offset @ ..]) => {
                    let offset = offset.first().map_or(Some(Int::zero(width)), |&offset| {
                        Some(self.as_int(offset)?.resize(width, crate::ir::Signedness::Signed))
                    });
                    let Some((align, offset)) =
                        self.as_int(align).filter(|align| align.is_power_of_two()).zip(offset)
                    else {
                        continue;
                    };
                    let mask = Int::low_bits(width, align.trailing_zeros().min(width.bits()));
                    let low = IntFacts::constant(&offset & &mask);
                    let operands = [&self.int_facts(pointer), &IntFacts::constant(mask)];
                    let aligned = IntFacts::operand_given(
                        Opcode::And,
                        crate::ir::Flags::NONE,
                        0,
                        &low,
                        &operands,
                    );
                    let aligned = self.state.facts.of_int(aligned);
                    self.learn(pointer, aligned)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the null pointer of `pointer`'s address space may be the address of an object.
    #[inline]
    pub(crate) fn null_is_valid(&self, pointer: Value) -> bool {
        self.folder.caller.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID)
            || self.types().address_space(self.type_of(pointer)).is_none_or(|space| space.0 != 0)
    }

    /// Whether some fold may ask about `pointer`, or about one that it is derived from.
    #[inline(always)]
    fn may_need_access(&self, mut pointer: Value) -> bool {
        for _ in 0..MAX_DERIVATIONS {
            let Some(inst) = pointer.as_inst() else { return false };
            if self.is_ever_read(inst) {
                return !self.state.marks[inst].accessed;
            }
            if !matches!(self.function[inst].opcode, Opcode::GetElementPtr | Opcode::BitCast) {
                return false;
            }
            pointer = self.function.operands(inst)[0];
        }
        true
    }

    /// Notes that `pointer` is not null, and so neither is a pointer that it is in bounds of.
    /// Accesses are too common to put each in the cache: one is only marked until a fold asks.
    fn mark_accessed(&mut self, mut pointer: Value) {
        if self.null_is_valid(pointer) {
            return;
        }
        while let Some(inst) = pointer.as_inst().filter(|&inst| !self.state.marks[inst].accessed) {
            self.state.marks[inst].accessed = true;
            self.state.accesses.push(inst);
            let data = &self.function[inst];
            let in_bounds = data.opcode == Opcode::GetElementPtr
                && data.flags.contains(crate::ir::Flags::INBOUNDS);
            if !(in_bounds || data.opcode == Opcode::BitCast)
                || !self.flow().is_reachable(data.block)
                || !self.spend(1)
            {
                break;
            }
            pointer = self.function.operands(inst)[0];
        }
    }

    /// `known`, with its width and with what [`Self::mark_accessed`] marked, which moves into the cache.
    pub(super) fn with_accesses(&mut self, pointer: InstId, known: FactId) -> FactId {
        let known = self.with_width(known, pointer.into());
        if !self.state.marks[pointer].accessed
            || self.state.place.isolated
            || self.state.facts.int(known).is_non_zero()
        {
            return known;
        }
        let fact = self.state.facts.non_zero(known);
        if self.state.facts.is_empty(fact) {
            return known;
        }
        self.state.cache.narrow(pointer, fact);
        fact
    }
}
