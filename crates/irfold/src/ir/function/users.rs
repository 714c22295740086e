//! Use lists, which are built when they are first asked for. The passes never ask: they replace
//! values in batches.

use smallvec::SmallVec;

use super::Function;
use crate::ir::{Id, InstId, RecordId, Table, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum User {
    Inst(InstId),
    Record(RecordId),
}

/// For each value, all that has used it. An edit only adds, so an entry may be stale or repeated.
#[derive(Clone, Debug, Default)]
pub(super) struct UseLists(Table<InstId, SmallVec<[User; 2]>>);

impl UseLists {
    fn new(function: &Function) -> Self {
        let mut lists = Self::default();
        for inst in function.instructions() {
            function.uses(inst).iter().for_each(|&used| lists.add(used, User::Inst(inst)));
        }
        for record in function.debug.ids() {
            function.debug.uses(record).for_each(|used| lists.add(used, User::Record(record)));
        }
        lists
    }

    pub(super) fn add(&mut self, used: Value, user: User) {
        if let Some(used) = used.as_inst() {
            self.0.grow(used.index() + 1, SmallVec::new());
            self.0[used].push(user);
        }
    }

    /// Forgets the users of `value`, which has none left.
    pub(super) fn clear(&mut self, value: InstId) {
        if value.index() < self.0.len() {
            self.0[value].clear();
        }
    }
}

impl Function {
    /// Each instruction or record that uses `value`, once, and perhaps some that no longer do.
    pub(super) fn possible_users(&self, value: InstId) -> Vec<User> {
        let lists = self.use_lists.get_or_init(|| UseLists::new(self));
        let mut users = lists.0.get(value).map_or_else(Vec::new, |users| users.to_vec());
        users.sort_unstable();
        users.dedup();
        users
    }

    /// The instructions that use `value`, each once, in the order of their ids.
    pub(crate) fn users(&self, value: InstId) -> impl Iterator<Item = InstId> {
        self.possible_users(value).into_iter().filter_map(move |user| match user {
            User::Inst(user) if !self[user].is_erased => {
                self.uses(user).contains(&value.into()).then_some(user)
            }
            _ => None,
        })
    }
}
