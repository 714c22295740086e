//! Plans what takes the place of each access to a slot: LLVM's `AllocaSliceRewriter`, and the
//! renaming of `PromoteMemToReg`.
//!
//! A piece holds undef until it is written. So a phi of undef and one value is made like any other:
//! whether that value can stand for it is the simplifier's question.

use std::ops::Range;

use smallvec::SmallVec;

use super::Budget;
use super::convert::Converter;
use super::pieces::{Home, Leaf, Piece, Pieces, find_leaves};
use super::script::{Action, StepId, Term};
use super::ssa::{Definition, Ssa, Write};
use super::survey::{Survey, Use, UseKind, accessed_type, is_undefining};
use crate::ir::{Align, BlockId, Id, InstId, Opcode, Pool, Replacements, TypeId, ValueFlags};
use crate::num::Width;

/// What some bytes of the slot hold from an access or a phi on, for debug records.
#[derive(Clone, Debug)]
pub(super) struct Note {
    pub(super) bytes: Range<u32>,
    /// `None` if no value will have it.
    pub(super) term: Option<Term>,
    /// `None` for a phi, which is the term.
    pub(super) access: Option<InstId>,
}

/// All that is to be done for one slot, besides its script.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The loads that go, each with what it gives.
    pub(super) loads: Vec<(InstId, Term)>,
    /// The accesses that go, the loads too.
    pub(super) dropped: Vec<Use>,
    /// Those that stay, if only in part.
    pub(super) kept: Vec<Use>,
    pub(super) notes: Vec<Note>,
    /// The steps that access another slot that may yet be split.
    pub(super) passed_on: Vec<Range<usize>>,
    latest: Vec<Latest>,
    /// Each with its piece.
    writes: Vec<(usize, Write)>,
    reads: Vec<(usize, BlockId, StepId)>,
    own_writes: Vec<Write>,
    own_readers: Vec<BlockId>,
    leaves: Vec<Leaf>,
}

/// What a piece holds in the block that last touched it.
#[derive(Clone, Copy, Debug, Default)]
struct Latest {
    block: Option<BlockId>,
    /// `None` for undef.
    term: Option<Term>,
    /// Its place among the writes, if that block wrote it.
    write: Option<usize>,
}

pub(super) struct Planner<'a> {
    pub(super) plan: &'a mut Plan,
    pub(super) steps: Converter<'a>,
    pub(super) pieces: &'a Pieces,
    pub(super) survey: &'a Survey,
    pub(super) replacements: &'a mut Replacements,
    pub(super) budget: &'a mut Budget,
    pub(super) takes_notes: bool,
}

impl Planner<'_> {
    #[inline]
    pub(super) fn begin(&mut self) {
        let plan = &mut *self.plan;
        self.steps.script.clear();
        plan.loads.clear();
        plan.dropped.clear();
        plan.kept.clear();
        plan.notes.clear();
        plan.passed_on.clear();
        plan.writes.clear();
        plan.reads.clear();
        plan.latest.clear();
        plan.latest.resize(self.pieces.all.len(), Latest::default());
    }

    /// Plans a use of a slot that is loaded and stored whole as `ty`. The uses of a block come
    /// together, and in order.
    #[inline]
    pub(super) fn whole(&mut self, found: Use, ty: TypeId) {
        self.steps.before = found.inst;
        match found.kind {
            UseKind::Load => {
                let term = self.read(0, ty);
                self.plan.loads.push((found.inst, term));
            }
            UseKind::Store => {
                let term = self.operand(0);
                self.note(0..found.len, Some(term));
                self.write(0, Some(term));
            }
            UseKind::Start => self.write(0, None),
            _ => {}
        }
    }

    /// As [`Self::whole`], for a slot that has been cut.
    pub(super) fn in_parts(&mut self, found: Use) -> Option<()> {
        let (function, start) = (self.steps.function, found.at.offset);
        self.steps.before = found.inst;
        let over = match found.kind {
            UseKind::Derive | UseKind::Marker | UseKind::Hint => return Some(()),
            UseKind::Start => return self.undefine(0..self.pieces.all.len()),
            _ => self.pieces.over(start, found.len),
        };
        let homes = || self.pieces.all[over.clone()].iter().map(|piece| piece.home);
        let is_in_memory = |home: Home| match found.kind {
            UseKind::Load => home == Home::Memory,
            _ => home.has_memory(),
        };
        let has_value = homes().any(|home| home.ty().is_some());
        let mut stays =
            matches!(found.kind, UseKind::Volatile | UseKind::Look) || homes().any(is_in_memory);
        if stays {
            self.plan.kept.push(found);
        }
        match found.kind {
            _ if is_undefining(function, self.steps.pool, found) => {
                self.undefine(over.clone())?;
                over.for_each(|piece| self.note_piece(piece, None));
            }
            UseKind::Load if stays => (!has_value).then_some(())?,
            UseKind::Load => self.load(found)?,
            UseKind::Store if stays && !has_value => {
                over.for_each(|piece| self.note_piece(piece, None));
            }
            UseKind::Store => self.store(found, over)?,
            UseKind::Fill => self.fill(over),
            UseKind::CopyIn => self.copy(found, over, Self::copy_in),
            UseKind::CopyOut if !homes().all(Home::has_memory) => {
                stays = false;
                self.copy(found, over, Self::copy_out);
            }
            _ => {}
        }
        if !stays {
            self.plan.dropped.push(found);
        }
        Some(())
    }

    #[inline]
    fn operand(&mut self, position: usize) -> Term {
        let operand = self.steps.function.operands(self.steps.before)[position];
        Term::Value(self.replacements.resolve(operand))
    }

    #[inline]
    fn note(&mut self, bytes: Range<u32>, term: Option<Term>) {
        if self.takes_notes {
            self.plan.notes.push(Note { bytes, term, access: Some(self.steps.before) });
        }
    }

    fn note_piece(&mut self, piece: usize, term: Option<Term>) {
        let Piece { start, end, home, .. } = self.pieces.all[piece];
        if !home.has_memory() {
            self.note(start..end, term);
        }
    }

    #[inline]
    fn read(&mut self, piece: usize, ty: TypeId) -> Term {
        let (block, latest) =
            (self.steps.function[self.steps.before].block, &mut self.plan.latest[piece]);
        if latest.block != Some(block) {
            let step = self.steps.script.add(Action::Read(None), ty, &[], self.steps.before);
            *latest = Latest { block: Some(block), term: Some(Term::Step(step)), write: None };
            self.plan.reads.push((piece, block, step));
        }
        latest.term.unwrap_or_else(|| self.steps.pool.undef(ty).into())
    }

    #[inline]
    fn write(&mut self, piece: usize, term: Option<Term>) {
        let Plan { latest, writes, .. } = &mut *self.plan;
        let (block, latest) = (self.steps.function[self.steps.before].block, &mut latest[piece]);
        let write = (piece, (block, term.map_or(Definition::Undefined, Definition::Written)));
        let position = latest.write.filter(|_| latest.block == Some(block));
        match position {
            Some(position) => writes[position] = write,
            None => writes.push(write),
        }
        *latest = Latest { block: Some(block), term, write: position.or(Some(writes.len() - 1)) };
    }

    fn undefine(&mut self, over: Range<usize>) -> Option<()> {
        self.budget.spend(over.len())?;
        for piece in over {
            if self.pieces.all[piece].home.ty().is_some() {
                self.write(piece, None);
            }
        }
        Some(())
    }

    /// The operands of an `insertvalue` or `extractvalue`.
    fn with_path(&mut self, first: &[Term], leaf: &Leaf) -> SmallVec<[Term; 6]> {
        let path = leaf.path.iter().map(|&index| self.steps.number(Width::of(32), index));
        first.iter().copied().chain(path).collect()
    }

    fn load(&mut self, found: Use) -> Option<()> {
        let (ty, start) = (self.steps.function[found.inst].ty, found.at.offset);
        let mut term;
        if self.steps.pool.types.is_aggregate(ty) {
            find_leaves(self.steps.pool, ty, &mut self.plan.leaves)?;
            term = self.steps.pool.undef(ty).into();
            for leaf in 0..self.plan.leaves.len() {
                let leaf = self.plan.leaves[leaf].clone();
                let member = self.load_scalar(start + leaf.offset, leaf.len, leaf.ty)?;
                let operands = self.with_path(&[term, member], &leaf);
                term = self.steps.compute(Opcode::InsertValue, ty, &operands);
            }
        } else {
            term = self.load_scalar(start, found.len, ty)?;
        }
        self.plan.loads.push((found.inst, term));
        Some(())
    }

    fn load_scalar(&mut self, start: u32, len: u32, ty: TypeId) -> Option<Term> {
        let over = self.pieces.over(start, len);
        let term = if over.len() == 1 {
            let piece = self.pieces.all[over.start];
            let own = piece.home.ty()?;
            let held = self.read(over.start, own);
            if piece.len() == len {
                held
            } else {
                let lane = self.steps.number(Width::of(32), (start - piece.start) / len);
                let element = self.steps.pool.types.scalar(own);
                self.steps.compute(Opcode::ExtractElement, element, &[held, lane])
            }
        } else {
            let integer = (len > 0).then(|| self.steps.integer(len))?;
            let mut bits = self.steps.pool.zero(integer).into();
            for position in over {
                let piece = self.pieces.all[position];
                let part = self.read(position, piece.home.ty()?);
                bits = self.steps.with_part(bits, part, piece.start - start, piece.len());
            }
            bits
        };
        Some(self.steps.convert(term, ty))
    }

    fn store(&mut self, found: Use, over: Range<usize>) -> Option<()> {
        let (term, start) = (self.operand(0), found.at.offset);
        let ty = accessed_type(self.steps.function, self.steps.pool, found.inst);
        if !self.steps.pool.types.is_aggregate(ty) {
            self.store_scalar(start, found.len, term);
            return Some(());
        }
        // The padding between its members becomes undefined.
        self.undefine(over)?;
        find_leaves(self.steps.pool, ty, &mut self.plan.leaves)?;
        for leaf in 0..self.plan.leaves.len() {
            let leaf = self.plan.leaves[leaf].clone();
            let operands = self.with_path(&[term], &leaf);
            let member = self.steps.compute(Opcode::ExtractValue, leaf.ty, &operands);
            self.store_scalar(start + leaf.offset, leaf.len, member);
        }
        Some(())
    }

    fn store_scalar(&mut self, start: u32, len: u32, term: Term) {
        let over = self.pieces.over(start, len);
        let is_in_memory = self.pieces.all[over.clone()].iter().any(|one| one.home.has_memory());
        match self.pieces.all[over.clone()] {
            [] | [Piece { home: Home::Memory, .. }] => return,
            [Piece { home: Home::Nowhere, .. }] => {}
            [piece @ Piece { home: Home::Value(own) | Home::Both(own), .. }]
                if piece.len() == len =>
            {
                let converted = self.steps.convert(term, own);
                self.write(over.start, Some(converted));
            }
            [piece @ Piece { home: Home::Value(own) | Home::Both(own), .. }] => {
                let element = self.steps.pool.types.scalar(own);
                let operands = [
                    self.read(over.start, own),
                    self.steps.convert(term, element),
                    self.steps.number(Width::of(32), (start - piece.start) / len),
                ];
                let vector = self.steps.compute(Opcode::InsertElement, own, &operands);
                self.write(over.start, Some(vector));
                return self.note_piece(over.start, Some(vector));
            }
            [first, ..] => {
                // Each use of an undefined value may differ, but the parts must be those of one.
                let whole = if first.is_rejoined { self.settled(term) } else { term };
                let bits = self.steps.bits_of(whole);
                for position in over {
                    let piece = self.pieces.all[position];
                    if piece.home != Home::Nowhere {
                        let part = self.steps.part_of(bits, piece.start - start, piece.len());
                        self.write(position, Some(part));
                    }
                }
            }
        }
        if !is_in_memory {
            self.note(start..start + len, Some(term));
        }
    }

    /// `term`, frozen unless it is plain that it has one value.
    fn settled(&mut self, term: Term) -> Term {
        let Converter { function, ref pool, .. } = self.steps;
        let is_definite =
            |inst| function.result_attrs(pool, inst).flags.contains(ValueFlags::NOUNDEF);
        match term {
            Term::Value(value) if value.as_inst().is_none_or(is_definite) => term,
            _ => self.steps.add(Action::Compute(Opcode::Freeze), self.steps.type_of(term), &[term]),
        }
    }

    fn fill(&mut self, over: Range<usize>) {
        let byte = self.operand(1);
        for position in over {
            let (piece, mut term) = (self.pieces.all[position], None);
            if let Some(own) = piece.home.ty() {
                term = Some(self.steps.repeat(byte, piece.len(), own));
                self.write(position, term);
            } else if self.takes_notes && byte.as_const().is_some() && piece.len() <= 8 {
                // Only a debugger will look at these bytes.
                let integer = self.steps.integer(piece.len());
                term = Some(self.steps.repeat(byte, piece.len(), integer));
            }
            self.note_piece(position, term);
        }
    }

    /// Has `part` plan each piece of a copy, where a run of pieces that it reads from memory is one.
    fn copy(&mut self, found: Use, over: Range<usize>, part: fn(&mut Self, usize, Piece, u32)) {
        let (first_step, mut position) = (self.steps.script.steps.len(), over.start);
        while position < over.end {
            let (mut piece, rest) = (self.pieces.all[position], position + 1..over.end);
            let mut next = rest.start;
            if found.kind == UseKind::CopyOut && piece.home.has_memory() {
                let rest = self.pieces.all[rest].iter();
                next += rest.take_while(|piece| piece.home.has_memory()).count();
                piece.start = piece.start.max(found.at.offset);
                piece.end = self.pieces.all[next - 1].end.min(found.at.offset + found.len);
            }
            part(self, position, piece, piece.start.saturating_sub(found.at.offset));
            position = next;
        }
        let far = self.survey.address(found.far_end(self.steps.function));
        if far.is_some_and(|far| self.survey.slots[far.slot].is_candidate()) {
            self.plan.passed_on.push(first_step..self.steps.script.steps.len());
        }
    }

    /// The pointer to a `ty` at `offset` bytes from one end of the copy at hand, and its alignment.
    fn end_of_copy(&mut self, end: usize, offset: u32, ty: TypeId) -> (Term, Align) {
        let Converter { function, ref pool, before, .. } = self.steps;
        let base = function.operands(before)[end];
        let align = function.arg_attrs(pool, before, end).align.at_offset(offset.into());
        (self.steps.pointer(Term::Value(base), offset, ty), align)
    }

    /// The copy stays as it is if any of its bytes stay in memory.
    fn copy_in(&mut self, position: usize, piece: Piece, offset: u32) {
        let mut term = None;
        if let Some(own) = piece.home.ty() {
            let (pointer, align) = self.end_of_copy(1, offset, own);
            term = Some(self.steps.add(Action::Load(align), own, &[pointer]));
            self.write(position, term);
        }
        self.note_piece(position, term);
    }

    fn copy_out(&mut self, position: usize, piece: Piece, offset: u32) {
        if let Home::Value(own) = piece.home {
            let held = self.read(position, own);
            let (pointer, align) = self.end_of_copy(0, offset, own);
            self.steps.add(Action::Store(align), TypeId::VOID, &[held, pointer]);
        } else {
            let [(to, to_align), (from, from_align)] = [0, 1].map(|end| {
                let (bytes, align) = self.end_of_copy(end, offset, TypeId::I8);
                let original = self.operand(end);
                (self.steps.convert(bytes, self.steps.type_of(original)), align)
            });
            let (len, volatile) = (self.operand(2), self.operand(3));
            let width = self.steps.pool.types.int_width(self.steps.type_of(len));
            let len = self.steps.number(width.unwrap_or(Width::I64), piece.len());
            let action = Action::Copy([to_align, from_align]);
            self.steps.add(action, TypeId::VOID, &[to, from, len, volatile]);
        }
    }

    /// Finds what each read gives, and the phis that this takes.
    pub(super) fn connect(&mut self, ssa: &mut Ssa) -> Option<()> {
        if self.pieces.all.len() > 1 {
            self.plan.writes.sort_unstable_by_key(|&(piece, (block, _))| (piece, block));
            self.plan.reads.sort_unstable_by_key(|&(piece, block, _)| (piece, block));
        }
        let mut first = 0;
        while let Some(&(piece, _, step)) = self.plan.reads.get(first) {
            let Plan { writes, reads, own_writes, own_readers, .. } = &mut *self.plan;
            let writes = &writes[writes.partition_point(|write| write.0 < piece)..];
            own_writes.clear();
            own_writes.extend(writes.iter().map_while(|one| (one.0 == piece).then_some(one.1)));
            own_readers.clear();
            own_readers
                .extend(reads[first..].iter().map_while(|one| (one.0 == piece).then_some(one.1)));
            ssa.solve(self.steps.function, own_writes, own_readers, self.budget)?;
            let ty = self.steps.script.steps[step].ty;
            self.add_answers(ssa, piece, ty, first);
            first += ssa.answers.len();
        }
        Some(())
    }

    fn add_answers(&mut self, ssa: &Ssa, piece: usize, ty: TypeId, first_read: usize) {
        let Converter { script, pool, before, .. } = &mut self.steps;
        let first_phi = script.steps.len();
        for (_, phi) in ssa.phis.iter() {
            let step = script.add(Action::Phi(phi.block, 0..0), ty, &[], *before);
            let Piece { start, end, home, .. } = self.pieces.all[piece];
            if self.takes_notes && !home.has_memory() {
                let (bytes, term) = (start..end, Some(Term::Step(step)));
                self.plan.notes.push(Note { bytes, term, access: None });
            }
        }
        let term = |definition, pool: &mut Pool| match definition {
            Definition::Undefined => pool.undef(ty).into(),
            Definition::Written(term) => term,
            Definition::Phi(phi) => Term::Step(StepId::new(first_phi + phi.index())),
        };
        for (id, phi) in ssa.phis.iter() {
            let step = StepId::new(first_phi + id.index());
            for &(from, brought) in ssa.incoming(id) {
                script.add_incoming(step, term(brought, pool), from);
            }
            for from in ssa.unreachable_predecessors(phi.block) {
                script.add_incoming(step, pool.poison(ty).into(), from);
            }
        }
        for (&(_, _, read), &answer) in self.plan.reads[first_read..].iter().zip(&ssa.answers) {
            script.steps[read].action = Action::Read(Some(term(answer, pool)));
        }
    }

    /// Says which steps are needed. A `!noundef` load of undef is kept in meaning as LLVM keeps it:
    /// by a store to poison.
    pub(super) fn finish(&mut self) {
        let steps = &mut self.steps;
        for &(load, term) in &self.plan.loads {
            steps.script.need(term);
            let pool = &mut *steps.pool;
            if let Some(found) = steps.script.resolve(term).as_const()
                && (pool.is_undef(found) || pool.is_poison(found))
                && steps.function.result_attrs(pool, load).flags.contains(ValueFlags::NOUNDEF)
                && pool.fixed_size(steps.function[load].ty) != Some(0)
            {
                let like = steps.function.type_of(pool, steps.function.operands(load)[0]);
                let pointer = pool.types.pointer_like(like, TypeId::BOOL);
                let operands = [pool.bool(TypeId::BOOL, true).into(), pool.poison(pointer).into()];
                steps.script.add(Action::Store(Align::ONE), TypeId::VOID, &operands, load);
            }
        }
        steps.script.need_effects();
    }
}
