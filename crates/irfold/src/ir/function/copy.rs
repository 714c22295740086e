//! Copies a function: LLVM's `CloneFunction`.

use super::Function;
use crate::ir::{
    Attachment, ConstId, GlobalId, Id, InstId, Local, Pool, Source, Span, Table, Value,
};

impl Function {
    /// A body for `global` that does what this one does. `bound` has an entry for each parameter:
    /// one with a constant is replaced by that, and left out. Other ids stay as they are.
    ///
    /// The copy has no origins and no debug records, and only the attachments that `keep` accepts.
    /// `name` gives the names that the source has.
    pub(crate) fn copy_for(
        &self,
        global: GlobalId,
        (pool, source): (&mut Pool, &dyn Source),
        bound: &[Option<ConstId>],
        keep: impl Fn(&Attachment) -> bool,
        name: impl Fn(Local) -> Option<Box<[u8]>>,
    ) -> Self {
        let mut copy = self.clone();
        copy.edit(pool, source, |editor| {
            for inst in self.instructions() {
                editor.carried_mut(inst).attachments.retain(|attachment| keep(attachment));
            }
        });
        let mut order: Vec<_> = self.params().collect();
        order.sort_by_key(|param| bound[param.index()].is_some());
        let mut heirs: Table<InstId, Value> = self.params().map(Value::from).collect();
        for (new, &old) in self.params().zip(&order) {
            copy.insts[new] = self[old];
            copy.insts[new].is_erased = bound[old.index()].is_some();
            heirs[old] = bound[old.index()].map_or(new.into(), Value::from);
        }
        let heir = |value: Value| *value.as_inst().and_then(|id| heirs.get(id)).unwrap_or(&value);
        copy.uses.iter_mut().for_each(|used| *used = heir(*used));

        let values = self.ids().filter_map(|old| Some((old, heir(old.into()).as_inst()?)));
        let locals = values.map(|(old, new)| (Local::Inst(old), Local::Inst(new)));
        let locals = locals.chain(self.blocks().map(|id| (Local::Block(id), Local::Block(id))));
        copy.given_names = locals.filter_map(|(old, new)| Some((new, name(old)?))).collect();
        self.insts.ids().for_each(|inst| copy.insts[inst].origin = Span::default());
        let gone = bound.iter().flatten().count();
        (copy.param_count, copy.erased_count) = (self.param_count - gone, self.erased_count + gone);
        copy.global = global;
        copy.debug.clear();
        copy.use_lists.take();
        copy
    }
}
