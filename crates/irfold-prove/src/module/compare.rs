//! States that one trace refines another.

use foldhash::HashMap;

use super::public::{Origin, Public, Write};
use super::trace::{Hazard, Trace};
use crate::model::{Encoded, Goal, Lane, Machine};
use crate::smt::Term;

pub(super) fn compare<'t>(
    machine: &mut Machine<'t>,
    source: &Trace<'t>,
    target: &Trace<'t>,
) -> Encoded<Goal<'t>> {
    let terms = machine.terms;
    machine.reached = terms.bool(true);
    if source.slot_keys() != target.slot_keys() || source.has_twin_slots {
        machine.doubt(None, terms.bool(true), "which stack slots correspond".into());
    }
    let mut pair = Pair { machine, source, target };
    let (old_events, new_events) = (&source.run.events, &target.run.events);
    let (mut effects_differ, mut common) = (Vec::new(), 0);
    for (old, new) in
        old_events.iter().zip(new_events).take_while(|(old, new)| old.kind == new.kind)
    {
        new.require_contract_of(old)?;
        let args = old.args.iter().zip(&new.args).map(|(&old, &new)| differs(old, new));
        let differs = terms.any(args) | pair.memory_differs_at_event(common);
        effects_differ.push(old.happens ^ new.happens | old.happens & differs);
        common += 1;
    }
    let (mut old_result, mut new_result) = (Vec::new(), Vec::new());
    let unmatched = || old_events[common..].iter().chain(&new_events[common..]);
    if unmatched().next().is_some() {
        effects_differ.push(terms.any(unmatched().map(|event| event.happens)));
        // The functions surely differ if the first call that each may make here is opaque.
        let firsts = [old_events, new_events].into_iter().filter_map(|events| events.get(common));
        let is_needless = terms.any(firsts.filter(|own| !own.is_opaque).map(|own| own.happens));
        // An indirect call may be to the very function that the other names.
        let pair_here = old_events.get(common).zip(new_events.get(common));
        let may_be_one = pair_here.is_some_and(|(old, new)| old.is_indirect != new.is_indirect);
        let is_needless = is_needless | terms.bool(may_be_one);
        pair.machine.doubt(None, is_needless, "a call that only one of the functions makes".into());
    } else {
        let memory = source.run.returns & pair.memory_differs_at_return(common);
        effects_differ.push(source.run.returns ^ target.run.returns | memory);
        (old_result, new_result) = (source.run.result.clone(), target.run.result.clone());
    }

    // A hazard that the old code has met by then is no new undefined behaviour.
    let mut met = HashMap::default();
    for hazard in &source.hazards {
        met.entry(hazard.condition).or_insert(hazard);
    }
    let is_new = |new: &&Hazard<'t>| {
        // Past the common events the functions differ anyway.
        new.events_before <= common
            && met.get(&new.condition).is_none_or(|old| old.events_before > new.events_before)
    };
    let strikes = |hazard: &Hazard<'t>| hazard.reached & hazard.condition;
    Ok(Goal {
        source: old_result,
        target: new_result,
        source_ub: terms.any(source.hazards.iter().map(strikes)),
        target_ub: terms.any(target.hazards.iter().filter(is_new).map(strikes)),
        effects_differ,
    })
}

fn differs<'t>(old: Lane<'t>, new: Lane<'t>) -> Term<'t> {
    !new.refines(old)
}

struct Pair<'a, 't> {
    machine: &'a mut Machine<'t>,
    source: &'a Trace<'t>,
    target: &'a Trace<'t>,
}

impl<'t> Pair<'_, 't> {
    fn memory_differs_at_event(&mut self, event: usize) -> Term<'t> {
        let [old, new] = [self.source, self.target].map(|trace| &trace.epochs[event]);
        let happens = self.source.run.events[event].happens;
        // A callee may store to a slot that is alive.
        let dies_early = new.dead_slots.iter().any(|key| !old.dead_slots.contains(key));
        let dies_early = self.machine.terms.bool(dies_early);
        self.machine.doubt(None, happens & dies_early, "which slots a call may use".into());
        let mut any = dies_early;
        for (address, differs) in self.differences(&old.memory, &new.memory) {
            let is_seen = self.source.epochs[event + 1].reach.covers(address, &self.source.closed);
            let is_hidden = happens & differs & !is_seen;
            self.machine.doubt(None, is_hidden, "what memory a call can see".into());
            any |= differs;
        }
        any
    }

    fn memory_differs_at_return(&mut self, events: usize) -> Term<'t> {
        let traces = [self.source, self.target];
        let [old, new] = traces.map(|trace| trace.epochs[events].memory.without_slots());
        let terms = self.machine.terms;
        let mut any = terms.bool(false);
        for (address, differs) in self.differences(&old, &new) {
            let slots =
                traces.iter().flat_map(|trace| &trace.slots).filter(|slot| slot.key.is_some());
            let differs = differs & !terms.any(slots.map(|slot| slot.object.contains(address)));
            let is_seen = self.source.epochs[0].reach.covers(address, &self.source.closed);
            let is_seen = is_seen & terms.bool(!self.source.has_dying_arguments);
            let matters = self.source.run.returns & differs;
            self.machine.doubt(None, matters & !is_seen, "what memory the caller can see".into());
            any |= differs;
        }
        any
    }

    /// Some addresses, each with whether `new` fails to refine `old` there. One arbitrary address stands
    /// for all, unless the old code has written a choice, which must then suit all of its bytes at once.
    fn differences(&mut self, old: &Public<'t>, new: &Public<'t>) -> Vec<(Term<'t>, Term<'t>)> {
        let Some(first) = old.writes.iter().chain(&new.writes).next() else { return Vec::new() };
        if old.writes == new.writes {
            return Vec::new();
        }
        let mut addresses = vec![self.machine.shared("compared address", first.parts()[0].width())];
        for &write in &old.writes {
            if let Write::Byte(_, address, byte) = write
                && self.machine.source_chooses(byte.packed())
            {
                addresses.push(address);
            }
        }
        addresses.into_iter().map(|address| (address, self.differs_at(old, new, address))).collect()
    }

    fn differs_at(&mut self, old: &Public<'t>, new: &Public<'t>, address: Term<'t>) -> Term<'t> {
        let machine = &mut *self.machine;
        let [(was_stored, old_aliases), (is_stored, new_aliases)] =
            [old, new].map(|memory| memory.stores_to(address));
        let [old, new] = [old, new].map(|memory| memory.read(Origin::Unknown, address));
        let is_fresh = old.is_fresh | new.is_fresh;
        let [old, new] = [old, new].map(|reading| reading.byte.packed());
        let changes = !old.sign() & !new.equals(old);
        // Even to store what is already there may race with another thread, or fault.
        let is_added = is_stored & !was_stored;

        let same_data = !new.sign() & new.extract(0, 8).equals(old.extract(0, 8));
        machine.doubt(None, changes & same_data, "which object a stored pointer is into".into());
        machine.doubt(None, changes & is_fresh, "the contents of a new stack slot".into());
        machine.doubt(None, is_added & !changes, "whether an added store is harmless".into());
        if self.source.has_alias_facts {
            machine.doubt(None, old_aliases | new_aliases, "which accesses may overlap".into());
        }
        changes | is_added
    }
}
