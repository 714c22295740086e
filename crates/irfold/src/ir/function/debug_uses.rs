//! The edits of debug records.

use super::Editor;
use super::users::User;
use crate::ir::{
    BlockId, DebugForm, DebugKind, DebugLocation, DebugRecord, Describes, Expression, ExpressionId,
    Gap, InstId, Opcode, RecordId, Salvage, Span, Value,
};
use crate::num::Width;

/// Records are repeated only up to this many, since a chain of diamonds doubles them at each step.
const MOST_RECORDS_PER_INST: usize = 32;

impl Editor<'_> {
    /// Rewrites each record that names an erased instruction.
    pub(super) fn salvage_debug_records(&mut self) {
        if self.erased.is_empty() {
            return;
        }
        let erased = std::mem::take(&mut self.erased);
        // Where there are use lists, edits come one by one, and each must not cost a whole pass.
        if self.use_lists.get().is_none() {
            return self.debug.ids().for_each(|record| self.salvage(record));
        }
        for inst in erased {
            for user in self.possible_users(inst) {
                if let User::Record(record) = user {
                    self.salvage(record);
                }
            }
        }
    }

    /// Adds a record about the same variable as `like`, at the end of `gap`.
    pub(crate) fn add_record(
        &mut self,
        like: RecordId,
        kind: DebugKind,
        operand: Value,
        expression: ExpressionId,
        gap: Gap,
    ) -> RecordId {
        let debug = &mut self.function.debug;
        let location = DebugLocation {
            operands: debug.add_operands(&[operand]),
            is_list: false,
            origin: Span::default(),
            expression: Span::default(),
            has_new_operands: true,
            computed: Some(expression),
        };
        let (origin, location) = (Span::default(), Some(location));
        let record = DebugRecord { kind, origin, location, address: None, ..debug[like] };
        let id = debug.add(record, Some(gap));
        self.note_use(operand, User::Record(id));
        id
    }

    pub(crate) fn add_debug_expression(&mut self, expression: Expression) -> ExpressionId {
        self.function.debug.expressions.push(expression)
    }

    /// `None` if it is too long to add to, or has an operator that irfold does not know.
    pub(crate) fn debug_expression(&self, location: &DebugLocation) -> Option<Expression> {
        match location.computed {
            Some(computed) => Some(self.debug.expressions[computed].clone()),
            None => self.source.expression(location.expression),
        }
    }

    /// Makes an assignment whose address has gone a record of its value, or erases it if it has none.
    pub(crate) fn demote_assignment(&mut self, id: RecordId) {
        let is_defined = |&value: &Value| {
            !value.as_const().is_some_and(|id| self.pool.is_undef(id) || self.pool.is_poison(id))
        };
        let location = self.debug[id].location.filter(|location| {
            let operands = self.debug.operands_of(location);
            !operands.is_empty() && operands.iter().all(is_defined)
        });
        let Some(expression) = location.and_then(|location| self.debug_expression(&location))
        else {
            return self.erase_record(id);
        };
        let computed = Some(self.add_debug_expression(expression));
        let record = &mut self.function.debug[id];
        (record.kind, record.origin, record.address) = (DebugKind::Value, Span::default(), None);
        record.location =
            location.map(|old| DebugLocation { has_new_operands: true, computed, ..old });
    }

    /// Moves the records that stand among the phis of `block` to the first place where one may stand.
    /// A block that is only a `catchswitch` has no such place.
    pub(crate) fn move_records_below_phis(&mut self, block: BlockId) {
        use Opcode::{CatchPad, CleanupPad, LandingPad, Phi};
        let is_header = |opcode| matches!(opcode, Phi | LandingPad | CatchPad | CleanupPad);
        let Some(top) = self.insts(block).find(|&inst| !is_header(self[inst].opcode)) else {
            return;
        };
        let mut previous = self.previous(top);
        while let Some(inst) = previous {
            match self[top].opcode {
                Opcode::CatchSwitch => self.erase_records_before(inst),
                _ => self.function.debug.shift(Gap::Before(inst), Gap::Before(top)),
            }
            previous = self.previous(inst);
        }
    }

    pub(crate) fn erase_record(&mut self, id: RecordId) {
        self.function.debug.erase(id);
    }

    pub(crate) fn erase_records_before(&mut self, inst: InstId) {
        self.function.debug.erase_all(Gap::Before(inst));
    }

    /// For a block that comes to run on other paths too: each variable that it gave a value now has
    /// none that a debugger could trust.
    pub(crate) fn forget_debug_values(&mut self, block: BlockId) {
        if self.debug.is_empty() {
            return;
        }
        let records: Vec<_> = self.insts(block).flat_map(|inst| self.debug.before(inst)).collect();
        for id in records {
            match (self.debug[id].kind, self.debug[id].location) {
                (DebugKind::Label, _) => self.function.debug.erase(id),
                (DebugKind::Value | DebugKind::Assign, Some(mut location)) => {
                    self.lose_operands(&mut location, |_, _| true);
                    self.function.debug[id].location = Some(location);
                }
                _ => {}
            }
        }
    }

    /// Moves the records of `block`, which is about to go, to the top of `heir`, which other paths
    /// reach too.
    pub(crate) fn pass_on_records(&mut self, block: BlockId, heir: BlockId) {
        if self.debug.is_empty() {
            return;
        }
        self.forget_debug_values(block);
        let top = self.insts(heir).find(|&inst| self[inst].opcode != Opcode::Phi);
        let mut next = self.last(block);
        while let Some((inst, top)) = next.zip(top) {
            self.function.debug.shift(Gap::Before(inst), Gap::Before(top));
            next = self.previous(inst);
        }
    }

    /// Repeats at the top of `heir` what `block` says of values, for the edges that now go past that.
    /// The variables get no value if `block` computes it, or unless all ways to `heir` were through it.
    pub(crate) fn repeat_records(&mut self, block: BlockId, heir: BlockId, was_only_way: bool) {
        if self.debug.is_empty() || self.debug.ids().len() > MOST_RECORDS_PER_INST * self.len() {
            return;
        }
        let Some(top) = self.insts(heir).find(|&inst| self[inst].opcode != Opcode::Phi) else {
            return;
        };
        let records: Vec<_> = self.insts(block).flat_map(|inst| self.debug.before(inst)).collect();
        for id in records {
            let DebugRecord {
                kind: DebugKind::Value | DebugKind::Assign,
                location: Some(location),
                ..
            } = self.debug[id]
            else {
                continue;
            };
            let Some(expression) = self.debug_expression(&location) else { continue };
            let is_outside =
                |value: Value| value.as_inst().is_none_or(|inst| self[inst].block != block);
            let (operand, expression) = match *self.debug.operands_of(&location) {
                [value] if was_only_way && !location.is_list && is_outside(value) => {
                    (value, expression)
                }
                _ => {
                    let bit = self.pool.types.int(Width::BOOL);
                    (self.pool.undef(bit).into(), expression.only_fragment())
                }
            };
            let expression = self.add_debug_expression(expression);
            self.add_record(id, DebugKind::Value, operand, expression, Gap::End(heir));
        }
        self.function.debug.shift(Gap::End(heir), Gap::Before(top));
    }

    fn is_erased(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self[inst].is_erased)
    }

    #[inline]
    fn salvage(&mut self, id: RecordId) {
        if self.debug.is_erased(id) || !self.debug.uses(id).any(|used| self.is_erased(used)) {
            return;
        }
        let mut record = self.debug[id];
        let (kind, form) = (record.kind, record.form);
        for (location, describes) in record.locations_mut() {
            if self.debug.operands_of(location).iter().any(|&used| self.is_erased(used))
                && (kind == DebugKind::Argument
                    || self.recompute(location, describes, form).is_none())
            {
                self.lose_operands(location, Self::is_erased);
            }
        }
        self.function.debug[id] = record;
        for used in self.debug.uses(id).collect::<smallvec::SmallVec<[_; 2]>>() {
            self.note_use(used, User::Record(id));
        }
    }

    /// Has `location` compute its erased operands from theirs, if DWARF can say that.
    fn recompute(
        &mut self,
        location: &mut DebugLocation,
        describes: Describes,
        form: DebugForm,
    ) -> Option<()> {
        let expression = self.debug_expression(location)?;
        let operands = self.debug.operands_of(location);
        let (operands, expression) =
            Salvage::new(self.pool, self.function, describes, form, operands)
                .run(expression, location.is_list)?;
        let debug = &mut self.function.debug;
        location.has_new_operands = true;
        location.is_list |= operands.len() > 1;
        location.operands = debug.add_operands(&operands);
        location.computed = Some(debug.expressions.push(expression));
        Some(())
    }

    /// An undefined operand tells a debugger that the variable has no value here.
    fn lose_operands(&mut self, location: &mut DebugLocation, is_lost: fn(&Self, Value) -> bool) {
        for slot in location.operands.range() {
            let used = self.debug.operands[slot];
            if is_lost(self, used) {
                // A writer can patch where the source names a value, but not where it has a constant.
                location.has_new_operands |= used.is_const();
                let ty = self.type_of(self.pool, used);
                self.function.debug.operands[slot] = self.pool.undef(ty).into();
            }
        }
    }
}
