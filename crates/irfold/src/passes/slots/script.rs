//! The instructions that would take the place of a slot's accesses.
//!
//! They are planned before any is made. So their number is known in time to leave the slot as it is,
//! and those that nothing needs are never made.

use std::ops::Range;

use crate::ir::{
    Access, Align, Attachment, BlockId, Detail, Editor, Flags, Id, InstId, Op, Opcode, Place,
    Table, TypeId, Value, id,
};

id! {
    /// An instruction of a script.
    StepId
}

/// A value that exists, or that a step will give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Value(Value),
    Step(StepId),
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Compute(Opcode),
    /// A GEP that adds bytes, and stays in bounds.
    Offset,
    Load(Align),
    Store(Align),
    /// Part of the copy that the step stands before, with the alignment of each end.
    Copy([Align; 2]),
    /// Its incoming blocks are in [`Script::blocks`].
    Phi(BlockId, Range<usize>),
    /// No instruction: what a piece holds at the top of a block, once that has been found.
    Read(Option<Term>),
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) action: Action,
    pub(super) ty: TypeId,
    /// The access that it stands before, and takes its source location from.
    before: InstId,
    operands: Range<usize>,
    is_needed: bool,
    inst: Option<InstId>,
}

#[derive(Debug, Default)]
pub(super) struct Script {
    pub(super) steps: Table<StepId, Step>,
    terms: Vec<Term>,
    blocks: Vec<BlockId>,
    pending: Vec<StepId>,
    values: Vec<Value>,
    /// How many instructions are needed.
    length: usize,
}

impl Script {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.steps.clear();
        self.terms.clear();
        self.blocks.clear();
        self.length = 0;
    }

    pub(super) fn length(&self) -> usize {
        self.length
    }

    pub(super) fn add(
        &mut self,
        action: Action,
        ty: TypeId,
        operands: &[Term],
        before: InstId,
    ) -> StepId {
        let start = self.terms.len();
        self.terms.extend_from_slice(operands);
        let operands = start..self.terms.len();
        self.steps.push(Step { action, ty, before, operands, is_needed: false, inst: None })
    }

    /// Adds an edge to a phi. Those of one phi are added together.
    pub(super) fn add_incoming(&mut self, phi: StepId, term: Term, from: BlockId) {
        let Step { action: Action::Phi(_, blocks), operands, .. } = &mut self.steps[phi] else {
            return;
        };
        self.terms.push(term);
        self.blocks.push(from);
        let count = operands.len() + 1;
        *operands = self.terms.len() - count..self.terms.len();
        *blocks = self.blocks.len() - count..self.blocks.len();
    }

    /// Looks through a read. What a piece holds is never a read itself.
    #[inline]
    pub(super) fn resolve(&self, term: Term) -> Term {
        match term {
            Term::Step(step) => match self.steps[step].action {
                Action::Read(Some(found)) => found,
                _ => term,
            },
            Term::Value(_) => term,
        }
    }

    /// Notes that `root` must be made, and so must all that it uses.
    #[inline]
    pub(super) fn need(&mut self, root: Term) {
        self.reach(root);
        while let Some(step) = self.pending.pop() {
            for operand in self.steps[step].operands.clone() {
                self.reach(self.terms[operand]);
            }
        }
    }

    #[inline]
    fn reach(&mut self, term: Term) {
        if let Term::Step(step) = self.resolve(term)
            && !std::mem::replace(&mut self.steps[step].is_needed, true)
        {
            self.length += 1;
            self.pending.push(step);
        }
    }

    /// Notes that each step with an effect must be made.
    pub(super) fn need_effects(&mut self) {
        for step in self.steps.ids() {
            if matches!(self.steps[step].action, Action::Store(_) | Action::Copy(_)) {
                self.need(Term::Step(step));
            }
        }
    }

    /// How many of the needed steps are among `steps`.
    pub(super) fn count_needed(&self, steps: Range<usize>) -> usize {
        steps.filter(|&step| self.steps[StepId::new(step)].is_needed).count()
    }

    /// What `term` has become, once the script has been performed. `None` if it was not needed.
    #[inline]
    pub(super) fn value(&self, term: Term) -> Option<Value> {
        match self.resolve(term) {
            Term::Value(value) => Some(value),
            Term::Step(step) => self.steps[step].inst.map(Value::from),
        }
    }

    /// Makes the instructions that are needed, which get the next ids in order.
    pub(super) fn perform(&mut self, editor: &mut Editor<'_>) {
        // A step may use a later one, so each is told its id first.
        let mut next = editor.len();
        for step in self.steps.ids() {
            if self.steps[step].is_needed {
                self.steps[step].inst = Some(InstId::new(next));
                next += 1;
            }
        }
        let mut values = std::mem::take(&mut self.values);
        for (_, step) in self.steps.iter().filter(|(_, step)| step.is_needed) {
            values.clear();
            values.extend(self.terms[step.operands.clone()].iter().filter_map(|&t| self.value(t)));
            let inst = self.make(editor, step, &values);
            debug_assert_eq!(Some(inst), step.inst);
        }
        self.values = values;
    }

    fn make(&self, editor: &mut Editor<'_>, step: &Step, operands: &[Value]) -> InstId {
        let access = |align| Detail::Access(Access { align: Some(align), ..Access::default() });
        let (opcode, flags, detail) = match step.action {
            Action::Phi(block, ref blocks) => {
                let phi = editor.insert_phi(Place::Start(block), step.ty);
                editor.set_incoming(phi, operands, &self.blocks[blocks.clone()]);
                return phi;
            }
            Action::Copy(aligns) => return editor.repeat_copy(step.before, operands, aligns),
            Action::Compute(opcode) => (opcode, Flags::NONE, Detail::None),
            Action::Offset => (Opcode::GetElementPtr, Flags::INBOUNDS, Detail::Gep(TypeId::I8)),
            Action::Load(align) => (Opcode::Load, Flags::NONE, access(align)),
            Action::Store(align) => (Opcode::Store, Flags::NONE, access(align)),
            Action::Read(_) => unreachable!("a read is resolved before it is needed"),
        };
        let op = Op::new(opcode, step.ty, operands).with_flags(flags);
        let inst = editor.insert(Place::Before(step.before), op, &[], detail);
        editor.copy_attachments(step.before, inst, &[Attachment::LOCATION]);
        inst
    }
}
