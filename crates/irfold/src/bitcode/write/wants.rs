//! Numbers types, attributes and names: as the file does, or as entries to be added to its tables.

use hashbrown::HashMap;

use super::draft::{Draft, Number};
use crate::bitcode::codes::{
    self, FUNCTION_PLACE, SIMPLE_TYPES, attribute_form as form, block, types as code,
};
use crate::bitcode::read::Index;
use crate::bitcode::stream::{BitWriter, Style};
use crate::bitcode::{arguments, numbers};
use crate::ir::{Attribute, AttributeArgument, ConstId, Interface, Pool, Type, TypeId, Types};
use crate::num::{Int, Width};
use crate::text::unquote;

/// The blocks that may gain entries. Each may refer to those before it.
pub(super) const TABLES: [u32; 6] = [
    block::TYPES,
    block::ATTRIBUTE_GROUPS,
    block::ATTRIBUTE_LISTS,
    block::METADATA_KINDS,
    block::BUNDLE_TAGS,
    block::SYNC_SCOPES,
];
/// The code of the one kind of record in a block of tags or scopes.
const STRING: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    table: u32,
    code: u32,
    /// That of a struct or a target's type, which is a record of its own.
    name: Vec<u8>,
    draft: Draft,
}

/// The entries that one function needs and the file lacks.
#[derive(Debug, Default)]
pub(super) struct Wants {
    entries: Vec<Entry>,
    positions: HashMap<Entry, u32>,
    types: HashMap<TypeId, Number>,
}

impl Wants {
    /// Each comes after those that it refers to.
    pub(super) fn take(&mut self) -> Vec<Entry> {
        self.positions.clear();
        self.types.clear();
        std::mem::take(&mut self.entries)
    }

    fn add(&mut self, table: u32, code: u32, name: &[u8], draft: Draft) -> Number {
        let entry = Entry { table, code, name: name.to_vec(), draft };
        Number::Wanted(*self.positions.entry(entry).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            self.entries.len() as u32 - 1
        }))
    }

    #[inline(always)]
    pub(super) fn ty(&mut self, index: &Index<'_>, types: &Types, ty: TypeId) -> Number {
        index.types.number(ty).map_or_else(|| self.new_type(index, types, ty), Number::Known)
    }

    #[cold]
    fn new_type(&mut self, index: &Index<'_>, types: &Types, ty: TypeId) -> Number {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let (mut name, one) = (Vec::new(), |part| vec![part]);
        // The types in it stand between two runs of numbers.
        let (code, before, parts, after): (_, Vec<u64>, _, Vec<u64>) = match types.get(ty) {
            Type::Int(width) => (code::INTEGER, vec![width.bits().into()], vec![], vec![]),
            Type::Byte(width) => (code::BYTE, vec![width.bits().into()], vec![], vec![]),
            Type::Pointer { space, pointee } => {
                let code = if pointee.is_some() { code::TYPED_POINTER } else { code::POINTER };
                (code, vec![], Vec::from_iter(pointee), vec![space.0.into()])
            }
            Type::Array { element, len } => (code::ARRAY, vec![len], one(element), vec![]),
            Type::Vector { element, lanes } => (
                code::VECTOR,
                vec![lanes.count.into()],
                one(element),
                Vec::from_iter(lanes.scalable.then_some(1)),
            ),
            Type::Struct(id) => {
                let own = types.struct_type(id);
                own.name.as_ref().inspect(|spelled| name = unquote(&spelled[1..]).into_owned());
                let code = match (&own.name, &own.fields) {
                    (None, _) => code::LITERAL_STRUCT,
                    (_, None) => code::OPAQUE,
                    _ => code::NAMED_STRUCT,
                };
                (
                    code,
                    vec![own.packed.into()],
                    own.fields.as_deref().unwrap_or_default().to_vec(),
                    vec![],
                )
            }
            Type::Target(id) => {
                let own = types.target_type(id);
                name = own.name.to_vec();
                let numbers = own.numbers.iter().map(|&number| number.into()).collect();
                (code::TARGET, vec![own.types.len() as u64], own.types.to_vec(), numbers)
            }
            _ if let Some(own) = types.signature(ty) => (
                code::FUNCTION,
                vec![own.variadic.into()],
                [&[own.result], &*own.params].concat(),
                vec![],
            ),
            other => {
                let simple = SIMPLE_TYPES.iter().find(|simple| simple.1 == other);
                (simple.expect("every other type is simple").0, vec![], vec![], vec![])
            }
        };
        let mut draft = Draft::of(before);
        parts.into_iter().for_each(|part| draft.push_number(self.ty(index, types, part)));
        draft.fields.extend(after);
        let number = self.add(block::TYPES, code, &name, draft);
        *self.types.entry(ty).or_insert(number)
    }

    /// The list of the attributes in `interface`. The error is an attribute with no encoding.
    pub(super) fn attributes<'i>(
        &mut self,
        index: &Index<'_>,
        types: &Types,
        interface: &'i Interface,
    ) -> Result<Number, &'i str> {
        let places = [(FUNCTION_PLACE, &interface.function), (0, &interface.result)];
        let mut list = Draft::default();
        for (place, attributes) in places.into_iter().chain((1..).zip(&interface.arguments)) {
            let mut group = Draft::of([place]);
            for attribute in attributes {
                match attribute {
                    Attribute::Keyword(name, argument) => {
                        self.keyword(index, types, name, argument, &mut group).ok_or(&**name)?;
                    }
                    Attribute::String(key, value) => {
                        group.push(if value.is_empty() { form::KEY } else { form::KEY_AND_VALUE });
                        for string in [key].into_iter().chain((!value.is_empty()).then_some(value))
                        {
                            string.iter().chain(&[0]).for_each(|&byte| group.push(byte));
                        }
                    }
                }
            }
            if !attributes.is_empty() {
                list.push_number(self.add(
                    block::ATTRIBUTE_GROUPS,
                    codes::attribute::GROUP,
                    &[],
                    group,
                ));
            }
        }
        if list.fields.is_empty() {
            return Ok(Number::Known(0));
        }
        Ok(self.add(block::ATTRIBUTE_LISTS, codes::attribute::LIST, &[], list))
    }

    fn keyword(
        &mut self,
        index: &Index<'_>,
        types: &Types,
        name: &str,
        argument: &AttributeArgument,
        group: &mut Draft,
    ) -> Option<()> {
        let (code, fields) = (codes::attribute_code(name)?, &mut group.fields);
        match argument {
            AttributeArgument::None => fields.extend([form::KEYWORD, code]),
            &AttributeArgument::Number(number) => fields.extend([form::NUMBER, code, number]),
            &AttributeArgument::Type(ty) => {
                fields.extend([form::TYPE, code]);
                group.push_number(self.ty(index, types, ty));
            }
            AttributeArgument::Spelled(text) => match (name, str::from_utf8(text).ok()?.trim()) {
                ("range", text) => {
                    let (ty, bounds) = text.split_once(char::is_whitespace)?;
                    let width = Width::new(ty.strip_prefix('i')?.parse().ok()?)?;
                    fields.extend([form::RANGE, code, width.bits().into()]);
                    push_range(width, bounds, fields)?;
                }
                ("initializes", text) => {
                    let ranges = text.split('(').skip(1).map(|rest| rest.split(')').next());
                    fields.extend([form::RANGES, code, ranges.clone().count() as u64, 64]);
                    ranges
                        .into_iter()
                        .try_for_each(|bounds| push_range(Width::I64, bounds?, fields))?;
                }
                (_, text) => {
                    fields.extend([form::NUMBER, code, arguments::pack(name, text, index.version)?])
                }
            },
        }
        Some(())
    }

    /// The kind of attachment with this name.
    pub(super) fn kind(&mut self, index: &Index<'_>, name: &[u8]) -> Number {
        let numbers = index.kinds.iter().filter(|(_, kind)| *kind.name == *name);
        let known = numbers.map(|(&number, _)| number).min().map(Number::Known);
        known.unwrap_or_else(|| self.string(block::METADATA_KINDS, codes::metadata::KIND, name))
    }

    pub(super) fn tag(&mut self, index: &Index<'_>, pool: &Pool, tag: ConstId) -> Number {
        self.listed(block::BUNDLE_TAGS, &index.tags, pool, Some(tag))
    }

    pub(super) fn scope(
        &mut self,
        index: &Index<'_>,
        pool: &Pool,
        scope: Option<ConstId>,
    ) -> Number {
        self.listed(block::SYNC_SCOPES, &index.scopes, pool, scope)
    }

    fn listed(
        &mut self,
        table: u32,
        known: &[ConstId],
        pool: &Pool,
        name: Option<ConstId>,
    ) -> Number {
        let name = name.and_then(|name| pool.as_string(name)).unwrap_or_default();
        match known.iter().position(|&known| pool.as_string(known) == Some(name)) {
            Some(position) => Number::Known(position as u32),
            None => self.string(table, STRING, name),
        }
    }

    fn string(&mut self, table: u32, code: u32, text: &[u8]) -> Number {
        self.add(table, code, &[], Draft::of(text.iter().map(|&byte| byte.into())))
    }
}

/// `bounds` is two numbers and a comma.
fn push_range(width: Width, bounds: &str, fields: &mut Vec<u64>) -> Option<()> {
    let bound = |text: &str| match text.trim() {
        word @ ("true" | "false") => Some(Int::from_bool(word == "true")),
        digits => Int::parse(width, digits, 10),
    };
    let (low, high) = bounds.split_once(',')?;
    numbers::push_bounds(&[bound(low)?, bound(high)?], fields);
    Some(())
}

/// What the module's tables gain.
#[derive(Debug)]
pub(super) struct Amendments {
    numbers: HashMap<Entry, u32>,
    /// Each with its number, in the order of those.
    entries: Vec<(u32, Entry)>,
    next: HashMap<u32, u32>,
}

impl Amendments {
    pub(super) fn new(index: &Index<'_>) -> Self {
        let (group, list) = index.attributes.first_free();
        let kind = index.kinds.keys().max().map_or(0, |highest| highest.saturating_add(1));
        let [types, tags, scopes] =
            [index.types.len(), index.tags.len(), index.scopes.len()].map(|len| len as u32);
        let next = TABLES.into_iter().zip([types, group, list, kind, tags, scopes]).collect();
        Self { numbers: HashMap::new(), entries: Vec::new(), next }
    }

    /// Adds those of `wanted` that are new, and gives the number of each.
    pub(super) fn grant(&mut self, wanted: &[Entry]) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(wanted.len());
        for entry in wanted {
            let entry = Entry { draft: Draft::of(entry.draft.resolve(&numbers)), ..entry.clone() };
            numbers.push(*self.numbers.entry(entry).or_insert_with_key(|entry| {
                let next = self.next.entry(entry.table).or_default();
                self.entries.push((*next, entry.clone()));
                std::mem::replace(next, next.saturating_add(1))
            }));
        }
        numbers
    }

    pub(super) fn has(&self, table: u32) -> bool {
        self.entries.iter().any(|(_, entry)| entry.table == table)
    }

    pub(super) fn type_count(&self) -> u32 {
        self.next[&block::TYPES]
    }

    /// Writes the new entries of `table`, whose ids have `width` bits.
    pub(super) fn write(&self, table: u32, width: u32, out: &mut BitWriter) {
        for (number, entry) in self.entries.iter().filter(|(_, entry)| entry.table == table) {
            if !entry.name.is_empty() {
                out.record(Style::plain(width), code::NAME, &codes::characters(&entry.name));
            }
            let states_number = matches!(table, block::ATTRIBUTE_GROUPS | block::METADATA_KINDS);
            let fields = states_number
                .then_some((*number).into())
                .into_iter()
                .chain(entry.draft.fields.iter().copied());
            out.record(Style::plain(width), entry.code, &fields.collect::<Vec<_>>());
        }
    }

    /// Writes what a reader assumes of a table that the file does not have.
    pub(super) fn write_implied(table: u32, width: u32, out: &mut BitWriter) {
        for name in codes::FIRST_SCOPES.iter().filter(|_| table == block::SYNC_SCOPES) {
            out.record(Style::plain(width), STRING, &codes::characters(name));
        }
    }
}
