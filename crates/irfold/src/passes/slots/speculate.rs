//! Turns a load through a phi or a select of slots into a phi or a select of loads, so that the slots
//! can be promoted: LLVM's `speculatePHINodeLoads` and `speculateSelectInstLoads`.

use smallvec::SmallVec;

use super::survey::Standing;
use super::{Round, SPECULATED_LOAD};
use crate::ir::{Access, Attachment, Detail, FunctionFlags, InstId, Op, Opcode, Place, Value};

/// How far below the top of its block a load through a phi may stand.
const MAX_DEPTH: usize = 32;

impl Round<'_, '_, '_> {
    pub(super) fn speculate_loads(&mut self) {
        let loads = self.find_speculable_loads();
        let merges = || loads.chunk_by(|a, b| a.0 == b.0);
        // A slot is freed only if every phi and select of it goes.
        for &merge in &self.survey.merges {
            if loads.binary_search_by_key(&merge, |pair| pair.0).is_err() {
                for &arm in self.editor.operands(merge) {
                    if let Some(at) = self.survey.address(arm) {
                        self.survey.slots[at.slot].standing = Standing::Escapes;
                    }
                }
            }
        }
        let is_sanitized = self.has_flag(FunctionFlags::SANITIZED);
        let is_allowed = |group: &&[_]| {
            self.may_free_a_slot(group) && !(is_sanitized && self.lasting_loads(group) > 0)
        };
        let chosen: Vec<_> = merges().filter(is_allowed).collect();
        // Unless all of them go, no slot is sure to be promoted, and each new load may stay.
        let lasting = chosen.iter().map(|group| self.lasting_loads(group)).sum();
        let all_go = self.has_room(lasting, chosen.len())
            && (!is_sanitized || chosen.len() == self.survey.merges.len());
        for group in chosen {
            let merge = group[0].0;
            if (all_go || !is_sanitized && self.has_room(group.len() * self.arms(merge).len(), 1))
                && self.journal.admits(&SPECULATED_LOAD, merge)
            {
                group.iter().for_each(|&(_, load)| self.speculate(merge, load));
                self.editor.erase(merge);
            }
        }
    }

    /// The phis and selects whose every use is a load that can move, each with those, sorted.
    fn find_speculable_loads(&mut self) -> Vec<(InstId, InstId)> {
        self.survey.merges.sort_unstable();
        let (function, merges) = (&**self.editor, &self.survey.merges);
        let is_merge = |&used: &InstId| {
            matches!(function[used].opcode, Opcode::Phi | Opcode::Select)
                && merges.binary_search(&used).is_ok()
        };
        let mut uses = Vec::new();
        for user in function.ids() {
            let used = function.uses(user).iter().filter_map(|used| used.as_inst());
            uses.extend(used.filter(is_merge).map(|merge| (merge, user)));
        }
        uses.sort_unstable();
        let mut loads = Vec::new();
        for group in uses.chunk_by(|a, b| a.0 == b.0) {
            let steps = group.len() * function.operands(group[0].0).len();
            if self.own.budget.spend(steps).is_some()
                && group.iter().all(|&(merge, user)| self.can_speculate(merge, user))
            {
                loads.extend_from_slice(group);
            }
        }
        loads
    }

    /// The pointers among which a phi or a select chooses.
    fn arms(&self, merge: InstId) -> &[Value] {
        &self.editor.operands(merge)[usize::from(self.editor[merge].opcode == Opcode::Select)..]
    }

    fn can_speculate(&self, merge: InstId, load: InstId) -> bool {
        let function = &**self.editor;
        let (Opcode::Load, Detail::Access(Access { volatile: false, atomic: None, .. })) =
            (function[load].opcode, function[load].detail)
        else {
            return false;
        };
        let layout = self.editor.pool.layout_of(function[load].ty).filter(|own| !own.scalable);
        let is_in_slot = |&arm: &Value| {
            let at = self.survey.address(arm);
            let room = at.and_then(|at| Some(self.survey.slots[at.slot].size? - at.offset));
            room.zip(layout).is_some_and(|(room, layout)| layout.store_size() <= room.into())
        };
        if function[merge].opcode == Opcode::Select {
            return self.arms(merge).iter().all(is_in_slot);
        }
        // Any pointer may be loaded at the end of a block from which the load is sure to be reached.
        let is_safe = |(arm, &from)| match function.terminator(from).map(|end| function.op(end)) {
            Some(Op { opcode: Opcode::Br, .. }) => match function.successors(from) {
                [one, other] => one != other && is_in_slot(arm),
                _ => true,
            },
            _ => false,
        };
        let is_harmless = |&inst: &InstId| match function[inst].opcode {
            Opcode::Load => matches!(
                function[inst].detail,
                Detail::Access(Access { volatile: false, atomic: None, .. })
            ),
            Opcode::Phi | Opcode::GetElementPtr | Opcode::Select => true,
            opcode => opcode.is_cast() || opcode.is_compare() || opcode.is_binary(),
        };
        let above = function.insts(function[merge].block).take(MAX_DEPTH);
        above.take_while(is_harmless).any(|inst| inst == load)
            && self.arms(merge).iter().zip(function.blocks_of(merge)).all(is_safe)
    }

    fn may_free_a_slot(&self, group: &[(InstId, InstId)]) -> bool {
        let mut addresses =
            self.arms(group[0].0).iter().filter_map(|&arm| self.survey.address(arm));
        addresses.any(|at| !self.survey.slots[at.slot].standing.escapes())
    }

    /// How many of the new loads are not of all of a slot that can then be promoted.
    fn lasting_loads(&self, group: &[(InstId, InstId)]) -> usize {
        let stays = |load: InstId, arm| {
            !self.survey.address(arm).is_some_and(|at| {
                let slot = &self.survey.slots[at.slot];
                (slot.standing, slot.ty, at.offset)
                    == (Standing::Whole, Some(self.editor[load].ty), 0)
            })
        };
        let arms = self.arms(group[0].0);
        group.iter().map(|&(_, load)| arms.iter().filter(|&&arm| stays(load, arm)).count()).sum()
    }

    fn speculate(&mut self, merge: InstId, load: InstId) {
        let (ty, is_phi) = (self.editor[load].ty, self.editor[merge].opcode == Opcode::Phi);
        let blocks = SmallVec::<[_; 4]>::from_slice(self.editor.blocks_of(merge));
        let mut values = SmallVec::<[_; 4]>::from_slice(self.editor.operands(merge));
        let Detail::Access(Access { align, .. }) = self.editor[load].detail else { return };
        for (position, arm) in values.iter_mut().enumerate().skip(usize::from(!is_phi)) {
            let end = blocks.get(position).and_then(|&from| self.editor.terminator(from));
            let align = match self.survey.address(*arm) {
                Some(at) => Some(self.survey.slots[at.slot].align.at_offset(at.offset.into())),
                None => align,
            };
            let detail = Detail::Access(Access { align, ..Access::default() });
            let place = Place::Before(end.unwrap_or(load));
            let own = self.editor.insert(place, Op::new(Opcode::Load, ty, &[*arm]), &[], detail);
            self.editor.copy_attachments(load, own, &[Attachment::LOCATION]);
            *arm = own.into();
        }
        let merged = if is_phi {
            let phi = self.editor.insert_phi(Place::Start(self.editor[merge].block), ty);
            self.editor.set_incoming(phi, &values, &blocks);
            phi
        } else {
            let op = Op::new(Opcode::Select, ty, &values);
            let select = self.editor.insert(Place::Before(load), op, &[], Detail::None);
            self.editor.copy_attachments(load, select, &[Attachment::LOCATION]);
            self.editor.copy_attachments(merge, select, &[b"prof", b"unpredictable"]);
            select
        };
        self.own.replacements.insert(load, merged.into());
        self.editor.erase(load);
    }
}
