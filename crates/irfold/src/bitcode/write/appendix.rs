//! What a module gains or changes outside its bodies: globals, their constants, and a few nodes.
//!
//! New values and nodes are numbered after all the module's own, which so keep their numbers. Those
//! of a function then start later, so every body must be encoded anew.

use hashbrown::HashMap;

use super::Rewrite;
use super::body::PLAIN_WIDTH;
use super::constants::{ConstantList, Encoder, portable};
use super::draft::{Draft, Emitter, Number};
use super::nodes::{NodeField, NodeList};
use super::wants::{Entry, Wants};
use crate::bitcode::codes::{self, GlobalFields, metadata, module};
use crate::bitcode::fault::Checked;
use crate::bitcode::stream::Style;
use crate::ir::{ConstId, GlobalFlags, GlobalId, GlobalKind, Interface, Linkage, Pool};

/// The fields of the record of a function or a variable, as LLVM 14 has them.
const FIELD_COUNT: usize = 19;
const DLL_IMPORT: u64 = 1;

/// A global that is new, or whose entry in the pool is not what the file says.
#[derive(Clone, Debug)]
pub(crate) struct GlobalChange {
    pub(crate) id: GlobalId,
    /// `None` if it is as the file has it.
    pub(crate) interface: Option<Interface>,
    pub(crate) initializer: Option<ConstId>,
    /// The function whose personality, section and the like it has.
    pub(crate) original: Option<GlobalId>,
}

/// A new node, and the named list that it is added to.
#[derive(Clone, Debug)]
pub(crate) struct ListedNode {
    pub(crate) list: &'static str,
    pub(crate) code: u32,
    pub(crate) fields: Vec<NodeField>,
}

#[derive(Debug, Default)]
pub(crate) struct Appendix {
    /// By where the old record starts.
    pub(super) replaced: HashMap<usize, Draft>,
    /// Each with its code.
    pub(super) added: Vec<(u32, Draft)>,
    /// What the string table gains.
    pub(super) names: Vec<u8>,
    pub(super) constants: Emitter,
    pub(super) has_block_addresses: bool,
    pub(super) nodes: Emitter,
    pub(super) wanted: Vec<Entry>,
}

impl Rewrite<'_> {
    /// Encodes `changes` and `nodes`, and gives the number of each of the latter. The string table
    /// has `strings` bytes so far. This must come before any body is encoded.
    pub(crate) fn append(
        &mut self,
        pool: &mut Pool,
        changes: &[GlobalChange],
        nodes: &[ListedNode],
        strings: usize,
    ) -> Checked<(Appendix, Vec<u32>)> {
        let index = self.index;
        for change in changes.iter().filter(|change| index.symbols.get(change.id).is_none()) {
            self.added_globals.push((change.id, self.first_local));
            self.first_local += 1;
        }
        let (mut wants, mut constants, mut draft) = <(Wants, ConstantList, Draft)>::default();
        constants.reset(self.first_local);
        let at = index.module.block.header;
        let mut out = Encoder {
            module: self,
            pool,
            wants: &mut wants,
            constants: &mut constants,
            draft: &mut draft,
            at,
        };
        let mut appendix = Appendix::default();
        for change in changes {
            let mut record = out.global_record(change)?;
            let global = out.pool.global(change.id);
            match index.symbols.get(change.id) {
                Some(symbol) => _ = appendix.replaced.insert(symbol.at, record),
                None if index.module.strings.is_none() => {
                    return Err(out.unwritable("a name, with no string table,"));
                }
                None => {
                    let name = if global.flags.contains(GlobalFlags::NUMBERED) {
                        &[][..]
                    } else {
                        &global.name
                    };
                    record.fields[..2].copy_from_slice(
                        &[strings + appendix.names.len(), name.len()].map(|n| n as u64),
                    );
                    appendix.names.extend(name);
                    let is_function = global.kind == GlobalKind::Function;
                    appendix.added.push((
                        if is_function { module::FUNCTION } else { module::VARIABLE },
                        record,
                    ));
                }
            }
        }
        let (mut list, mut numbers) = (NodeList::default(), Vec::new());
        list.reset(index.nodes.len(), PLAIN_WIDTH);
        for node in nodes {
            let number = list.add_nested(&mut out, (node.code, &node.fields), &|_| {
                unreachable!("its parts are nested")
            })?;
            let (bits, style) = (&mut list.block.bits, Style::plain(PLAIN_WIDTH));
            bits.record(style, metadata::NAME, &codes::characters(node.list.as_bytes()));
            bits.record(style, metadata::NAMED_NODE, &[number.into()]);
            numbers.push(number);
        }
        (self.first_local, self.added_nodes) = (constants.next, list.next - index.nodes.len());
        (appendix.constants, appendix.has_block_addresses) =
            (constants.block, constants.has_block_addresses);
        (appendix.nodes, appendix.wanted) = (list.block, wants.take());
        Ok((appendix, numbers))
    }
}

impl Encoder<'_> {
    /// The code of the convention, and the number of the list of attributes.
    pub(super) fn interface(&mut self, interface: &Interface) -> Checked<(u16, Number)> {
        let convention = codes::convention_code(interface.convention.as_deref());
        let convention = convention.ok_or_else(|| self.unwritable("this calling convention"))?;
        let list = self.wants.attributes(self.module.index, &self.pool.types, interface);
        Ok((
            convention,
            list.map_err(|name| self.unwritable(format_args!("the attribute `{name}`")))?,
        ))
    }

    /// The file's record for the global, with all that the pool models set anew.
    fn global_record(&mut self, change: &GlobalChange) -> Checked<Draft> {
        let (index, global) = (self.module.index, self.pool.global(change.id).clone());
        let (places, mut record) = (GlobalFields::of(global.kind), Draft::default());
        let own = index.symbols.get(change.id);
        if let Some(symbol) = own.or_else(|| index.symbols.get(change.original?)) {
            index.reread(&index.bookmark, symbol.at, &mut record.fields)?;
        }
        if own.is_none() {
            record.fields.resize(record.fields.len().max(FIELD_COUNT), 0);
            record.fields[places.comdat] = 0;
        }
        let flag = |flag| u64::from(global.flags.contains(flag));
        let space = u64::from(self.pool.types.address_space(global.ty).unwrap_or_default().0);
        // What this module defines, it does not import.
        let is_defined_here =
            flag(GlobalFlags::DEFINED) == 1 && global.linkage != Linkage::AvailableExternally;
        let storage = record.fields.get(places.storage).copied();
        let storage = storage.filter(|&storage| {
            !(global.linkage.is_local() || storage == DLL_IMPORT && is_defined_here)
        });
        let mut fields = vec![
            (places.linkage, codes::linkage_code(global.linkage)),
            (places.visibility, flag(GlobalFlags::HIDDEN) + 2 * flag(GlobalFlags::PROTECTED)),
            (places.is_local, flag(GlobalFlags::DSO_LOCAL)),
            (
                places.unnamed_address,
                flag(GlobalFlags::UNNAMED_ADDR) + 2 * flag(GlobalFlags::LOCAL_UNNAMED_ADDR),
            ),
            (places.alignment, codes::alignment_field(global.align)),
            (places.storage, storage.unwrap_or(0)),
        ];
        match global.kind {
            GlobalKind::Variable => {
                fields.push((places.address_space, space << 2 | 2 | flag(GlobalFlags::CONSTANT)));
                if let Some(initializer) = change.initializer {
                    let initializer = portable(self.pool, initializer, &mut HashMap::new());
                    fields.push((places.definition, u64::from(self.constant(initializer)?) + 1));
                }
                // LLVM leaves out the last fields of a plain variable.
                record.fields.resize(record.fields.len().max(places.is_local + 1), 0);
            }
            GlobalKind::Function => {
                fields.extend([
                    (places.address_space, space),
                    (GlobalFields::IS_DECLARATION, 1 - flag(GlobalFlags::DEFINED)),
                ]);
                if let Some(interface) = &change.interface {
                    let (convention, list) = self.interface(interface)?;
                    fields.push((GlobalFields::CONVENTION, convention.into()));
                    record.set_number(places.attributes, list);
                }
            }
            GlobalKind::Alias | GlobalKind::IFunc => {}
        }
        for (place, value) in fields {
            record.fields.get_mut(place).into_iter().for_each(|field| *field = value);
        }
        record.set_number(2, self.wants.ty(index, &self.pool.types, global.value_type));
        Ok(record)
    }
}
