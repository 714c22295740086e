//! A function's body as a module keeps it: the IR, and what has been worked out since it last changed.

use std::sync::{OnceLock, RwLock};

use hashbrown::{HashMap, HashSet};

use super::format::Format;
use crate::analysis::Flow;
use crate::ir::{
    self, Attachment, Attachments, BlockId, Const, Contents, Extent, GlobalId, InstId, Linkage,
    Local, Node, Pool, Table, TypeId,
};
use crate::text::{Names, Numbering, Text, Writer};

pub(super) struct Slot {
    pub(super) global: GlobalId,
    pub(super) name: String,
    pub(super) body: RwLock<Body>,
}

impl Slot {
    pub(super) fn new(pool: &Pool, body: Body) -> Self {
        let global = body.ir.global();
        let name = String::from_utf8_lossy(&pool.global(global).name).into_owned();
        Self { global, name, body: body.into() }
    }
}

pub(super) struct Body {
    pub(super) ir: ir::Function,
    /// Whether it was made through the API, and so is not in the file.
    pub(super) is_built: bool,
    /// Whether anything but a pass has changed it, so that it may do what it did not.
    pub(super) is_edited: bool,
    /// The linkage that a body will get if it is not in the module yet.
    pub(super) draft: Option<Linkage>,
    /// The `DISubprogram` that the API made for it.
    pub(super) added_subprogram: Option<Node>,
    /// `None` if it is known to be complete.
    pub(super) loose_ends: Option<LooseEnds>,
    /// How much of the pool there was when it last changed.
    pub(super) extent: Extent,
    /// How many edits have done more than add to it.
    pub(super) rewrites: u64,
    /// The names of its values and blocks, once a new one has been needed.
    pub(super) taken_names: Option<HashSet<Box<[u8]>>>,
    /// Whether it has any token, once that has been asked. No edit adds one.
    pub(super) has_tokens: OnceLock<bool>,
    /// The same for a `callbr` of an intrinsic.
    pub(super) has_intrinsic_branch: OnceLock<bool>,
    /// What any edit makes stale.
    pub(super) derived: Derived,
    /// What a change of blocks or edges makes stale.
    pub(super) graph: Graph,
}

/// What is owed to a function that is being built, and that verifying it settles.
#[derive(Default)]
pub(super) struct LooseEnds {
    /// Incoming values that are not in their phis yet. Adding each at once would copy the others.
    pub(super) incoming: Vec<(InstId, ir::Value, BlockId)>,
    pub(super) new_phis: HashSet<InstId>,
    /// The blocks whose terminator was erased. Phis keep their values from these, for any edge
    /// that comes back.
    pub(super) reopened: HashSet<BlockId>,
}

#[derive(Default)]
pub(super) struct Derived {
    names: OnceLock<Names>,
    global_users: OnceLock<HashMap<GlobalId, Vec<InstId>>>,
}

#[derive(Default)]
pub(super) struct Graph {
    flow: OnceLock<Flow>,
    predecessors: OnceLock<Table<BlockId, Vec<BlockId>>>,
}

/// For each block, the source of each edge into it, in the order of the layout.
pub(super) fn predecessors(function: &ir::Function) -> Table<BlockId, Vec<BlockId>> {
    let mut sources = Table::default();
    sources.reset(function.block_count(), Vec::new());
    for from in function.blocks() {
        function.successors(from).iter().for_each(|&to| sources[to].push(from));
    }
    sources
}

impl Body {
    pub(super) fn read(ir: ir::Function, extent: Extent) -> Self {
        Self {
            ir,
            is_built: false,
            is_edited: false,
            draft: None,
            added_subprogram: None,
            loose_ends: None,
            extent,
            rewrites: 0,
            taken_names: None,
            has_tokens: OnceLock::new(),
            has_intrinsic_branch: OnceLock::new(),
            derived: Derived::default(),
            graph: Graph::default(),
        }
    }

    /// A body that is not in the module yet.
    pub(super) fn draft(ir: ir::Function, extent: Extent, linkage: Linkage) -> Self {
        Self { is_built: true, draft: Some(linkage), ..Self::read(ir, extent) }
    }

    /// Whether it is other than the file has it.
    pub(super) fn is_changed(&self) -> bool {
        self.is_built || self.ir.revision() > 0 || self.added_subprogram.is_some()
    }

    /// Turns the attachments that the file gives the function into those that it has now.
    pub(super) fn update_attachments(&self, attachments: &mut Attachments) {
        // The subprogram of a declaration cannot describe a definition.
        if self.is_built {
            attachments.retain(|attachment| *attachment.kind != *Attachment::LOCATION);
        }
        let kind = Attachment::LOCATION.into();
        attachments.extend(self.added_subprogram.map(|node| Attachment { kind, node }));
    }

    /// Marks the function as one that has to be verified.
    pub(super) fn loosen(&mut self) -> &mut LooseEnds {
        self.loose_ends.get_or_insert_default()
    }

    pub(super) fn flow(&self) -> &Flow {
        self.graph.flow.get_or_init(|| Flow::new(&self.ir))
    }

    pub(super) fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.graph.predecessors.get_or_init(|| predecessors(&self.ir))[block]
    }

    /// The instructions that name `global`, be it deep in a constant.
    pub(super) fn global_users(&self, pool: &Pool) -> &HashMap<GlobalId, Vec<InstId>> {
        self.derived.global_users.get_or_init(|| {
            let (mut users, mut named) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
            for inst in self.ir.instructions() {
                for constant in self.ir.uses(inst).iter().filter_map(|used| used.as_const()) {
                    for &global in
                        &*named.entry(constant).or_insert_with(|| globals_in(pool, constant))
                    {
                        let users = users.entry(global).or_default();
                        users.extend((users.last() != Some(&inst)).then_some(inst));
                    }
                }
            }
            users
        })
    }
}

/// Names.
impl Body {
    pub(super) fn names(&self, format: &dyn Format, pool: &Pool) -> &Names {
        self.derived.names.get_or_init(|| {
            let is_as_read = !self.is_built && self.ir.revision() == 0;
            let numbering = if is_as_read { Numbering::Kept } else { Numbering::Consecutive };
            let mut names = Names::default();
            names.assign(format.sourced(pool, &self.ir), numbering);
            names
        })
    }

    pub(super) fn writer<'a>(&'a self, format: &'a dyn Format, pool: &'a Pool) -> Writer<'a> {
        Writer::new(format.sourced(pool, &self.ir), self.names(format, pool))
    }

    /// What a value or a block is called, without `%`, and with any quotes if `is_spelled`. One
    /// that is erased, or has no result, has no number.
    pub(super) fn name(
        &self,
        format: &dyn Format,
        pool: &Pool,
        local: Local,
        is_spelled: bool,
    ) -> Option<String> {
        let is_numbered = match local {
            Local::Inst(inst) => !self.ir[inst].is_erased && self.ir[inst].ty != TypeId::VOID,
            Local::Block(block) => self.ir.has_block(block),
        };
        let mut text = Text::default();
        match format.sourced(pool, &self.ir).name(local) {
            Some(name) if is_spelled => text.name(&name),
            Some(name) => text.push(name),
            None if is_numbered => self.writer(format, pool).name(local, &mut text),
            None => return None,
        }
        Some(text.into_string())
    }
}

fn globals_in(pool: &Pool, constant: ir::ConstId) -> Vec<GlobalId> {
    let mut globals = Vec::new();
    pool.for_each_part_with(Contents::SYMBOL, constant, |part| {
        if let Const::Global(global)
        | Const::DsoLocalEquivalent(global)
        | Const::NoCfi(global)
        | Const::BlockAddress { function: global, .. } = pool.get(part)
        {
            globals.push(*global);
        }
    });
    globals
}
