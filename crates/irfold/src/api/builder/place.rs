//! Where a builder puts instructions.

use super::{Builder, Label};
use crate::analysis::Site;
use crate::api::editing::Editing;
use crate::api::rules::is_pad;
use crate::api::{Block, Instruction, Misuse, Value};
use crate::ir::{self, BlockId, Detail, InstId, Local, Op, Opcode, Place};

/// An insertion point.
#[derive(Clone, Copy)]
pub(super) enum Point {
    Before(InstId),
    End(BlockId),
}

impl Point {
    pub(super) fn block(self, function: &ir::Function) -> BlockId {
        match self {
            Self::Before(next) => function[next].block,
            Self::End(block) => block,
        }
    }
}

/// The insertion point.
impl<'m> Builder<'m> {
    /// A builder that inserts just before `instruction`, with its source location.
    ///
    /// ```
    /// use irfold::{Builder, Flags, Module, Opcode};
    ///
    /// let module = Module::parse("define i8 @f(i8 %x) {\n  ret i8 %x\n}")?;
    /// let ret = module.function("f").unwrap().entry().terminator().unwrap();
    /// let x = ret.operands()[0];
    /// let square = Builder::before(ret)?.binary(Opcode::Mul, Flags::NONE, x, x)?;
    /// square.set_name("square")?;
    /// ret.set_operand(0, square)?;
    /// assert!(module.to_string().contains("  %square = mul i8 %x, %x\n  ret i8 %square\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `instruction` is erased.
    pub fn before(instruction: Instruction<'m>) -> Result<Self, Misuse> {
        let editing = instruction.edit()?;
        Ok(Self::at(&editing, Point::Before(instruction.id), editing.location_of(instruction.id)))
    }

    /// A builder that inserts after `instruction`, and after any phis or landing pad that follow
    /// it, with its source location.
    ///
    /// # Errors
    ///
    /// `instruction` is erased.
    pub fn after(instruction: Instruction<'m>) -> Result<Self, Misuse> {
        let editing = instruction.edit()?;
        let (function, id) = (&editing.body.ir, instruction.id);
        let mut later = std::iter::successors(function.next(id), |&inst| function.next(inst));
        let next = later
            .find(|&inst| function[inst].opcode != Opcode::Phi && !is_pad(function[inst].opcode));
        let point = next.map_or(Point::End(function[id].block), Point::Before);
        Ok(Self::at(&editing, point, editing.location_of(id)))
    }

    /// A builder that appends to `block`.
    ///
    /// # Errors
    ///
    /// `block` is erased.
    pub fn at_end(block: impl Into<Block<'m>>) -> Result<Self, Misuse> {
        let block = block.into();
        let editing = block.function.extend();
        editing.live_block(block.id).map(|()| Self::at(&editing, Point::End(block.id), None))
    }

    /// Adds an empty block at the end of the function. A name that is taken gets a suffix.
    pub fn add_block(&mut self, name: &str) -> Label<'m> {
        let mut editing = self.function.extend();
        let id = editing.add(|editor| editor.add_block(None));
        editing.name(Local::Block(id), name);
        editing.body.loosen();
        editing.forget_graph();
        Label(self.function.block(id))
    }

    /// The block that instructions go into.
    pub fn current_block(&self) -> Label<'m> {
        Label(self.function.block(self.point.block(&self.function.peek().ir)))
    }

    /// Appends instructions to `block` from now on.
    ///
    /// # Errors
    ///
    /// The block belongs to another function, or is erased.
    pub fn switch_to(&mut self, block: Label<'m>) -> Result<(), Misuse> {
        let id = self.function.own_block(block.0)?;
        self.function.extend().live_block(id)?;
        self.point = Point::End(id);
        Ok(())
    }

    /// Whether the builder is at the end of a block that has its terminator, and so can add nothing.
    pub fn is_ended(&self) -> bool {
        matches!(self.point, Point::End(block) if self.function.peek().ir.terminator(block).is_some())
    }

    /// The operands of a new instruction, each of which can be written in this function.
    pub(super) fn operands(&self, values: &[Value<'m>]) -> Result<Vec<ir::Value>, Misuse> {
        if self.is_ended() {
            return Err(Misuse::BlockEnded);
        }
        values
            .iter()
            .enumerate()
            .map(|(operand, &value)| self.function.operand(value, operand))
            .collect()
    }

    /// Locks the function, if an instruction other than a phi can go here and use `uses`. Of those,
    /// the ones that `may_be_swift_error` picks are the caller's to check for that.
    pub(super) fn open(
        &self,
        uses: &[ir::Value],
        may_be_swift_error: impl Fn(usize) -> bool,
    ) -> Result<Editing<'m>, Misuse> {
        let editing = self.function.extend();
        let (body, block) = (&editing.body, self.point.block(&editing.body.ir));
        let site = match self.point {
            Point::Before(next) => editing
                .live(next)
                .and_then(|()| editing.check_gap_before(next))
                .map(|()| Site::Before(next)),
            Point::End(block) if body.ir.terminator(block).is_some() => Err(Misuse::BlockEnded),
            Point::End(block) => editing.live_block(block).map(|()| Site::End(block)),
        }?;
        for (operand, &used) in uses.iter().enumerate() {
            editing.live(used)?;
            if !may_be_swift_error(operand) {
                editing.check_swift_error(used, false, operand)?;
            }
            // While edges are missing, dominance waits for the check of the whole function.
            if body.loose_ends.is_none()
                && !used.is_const()
                && !site.has(&body.ir, body.flow(), used)
            {
                return Err(Misuse::NotDominated(editing.block_name(block)));
            }
        }
        Ok(editing)
    }

    /// Adds an instruction that [`Self::open`] has found room for.
    pub(super) fn insert(
        &self,
        editing: &mut Editing<'m>,
        op: Op<'_>,
        hidden: &[ir::Value],
        detail: Detail,
    ) -> InstId {
        let place = match self.point {
            Point::Before(next) => Place::Before(next),
            Point::End(block) => Place::End(block),
        };
        let inst = editing.add(|editor| editor.insert(place, op, hidden, detail));
        editing.set_location(inst, self.location);
        inst
    }

    /// The value that `op` folds to, or else a new instruction for it.
    pub(super) fn fold_or_insert(
        &mut self,
        mut editing: Editing<'m>,
        op: Op<'_>,
        detail: Detail,
    ) -> Value<'m> {
        let folded = self.sketch.fold(&mut editing, op, None);
        let value = folded.unwrap_or_else(|| self.insert(&mut editing, op, &[], detail).into());
        editing.value(value)
    }
}
