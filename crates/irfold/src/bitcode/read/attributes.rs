//! Attributes. A group has those of one place: a function, its result or one argument. A list has
//! the groups of one function or call.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::Index;
use super::types::TypeTable;
use crate::bitcode::codes::{self, FUNCTION_PLACE, attribute, attribute_form as form};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::{Block, Bookmark, Cursor, Fields};
use crate::bitcode::{arguments, numbers};
use crate::ir::{
    Attribute, AttributeArgument, FunctionAttrs, FunctionFlags, Interface, Measure, Pool,
    StringAttributes, TypeId, ValueAttrs, ValueFlags,
};
use crate::num::{DenormalMode, Int};

/// One attribute of a group.
enum Stated<'f> {
    Keyword(&'static str, Argument),
    String(&'f [u64], &'f [u64]),
    Unknown(u64),
}

enum Argument {
    None,
    Number(u64),
    Type(TypeId),
    Range([Int; 2]),
    Ranges(Vec<[Int; 2]>),
}

#[derive(Debug)]
struct Group {
    /// Where its record starts.
    at: usize,
    place: u32,
    function: FunctionAttrs,
    value: ValueAttrs,
}

/// What folds read of a list.
#[derive(Debug, Default)]
pub(crate) struct List {
    groups: Vec<u32>,
    pub(super) function: FunctionAttrs,
    pub(super) result: ValueAttrs,
    /// Each with the position of its argument, in order. Those that say nothing are left out.
    pub(super) arguments: Vec<(u32, ValueAttrs)>,
    pub(super) has_unknown: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Attributes {
    groups: HashMap<u32, Group>,
    group_block: Bookmark,
    lists: Vec<List>,
    empty: List,
    /// The codes that no LLVM up to 23 has.
    pub(super) unknown: BTreeSet<u64>,
}

impl Attributes {
    /// The number of the first group, and of the first list, that the file does not have.
    pub(crate) fn first_free(&self) -> (u32, u32) {
        let highest = self.groups.keys().max().copied().unwrap_or(0);
        (highest.saturating_add(1), self.lists.len() as u32 + 1)
    }

    /// Lists are numbered from 1.
    #[inline(always)]
    pub(super) fn list(&self, number: u32, at: usize) -> Checked<&List> {
        let Some(position) = number.checked_sub(1) else { return Ok(&self.empty) };
        let list = self.lists.get(position as usize);
        list.ok_or_else(|| Fault::new(at, "a list of attributes that is not defined"))
    }

    pub(super) fn read_groups(
        &mut self,
        (mut cursor, block): (Cursor<'_>, Block),
        types: &TypeTable,
        pool: &mut Pool,
    ) -> Checked<()> {
        let mut record = Vec::new();
        while let Some(code) = cursor.next_record(&mut record)? {
            let fields = &mut Fields::new(&record, cursor.entry);
            if code != attribute::GROUP {
                return Err(fields.unknown(format_args!("an attribute record of kind {code}")));
            }
            let (number, place) = (fields.small()?, fields.small()?);
            let (function, value) = Default::default();
            let mut group = Group { at: fields.at, place, function, value };
            let (mut strings, mut has_environment) = (StringAttributes::default(), false);
            while !fields.is_empty() {
                match stated(fields, types)? {
                    Stated::Keyword(name, argument) if u64::from(place) == FUNCTION_PLACE => {
                        describe_function(&mut group.function, name, &argument);
                        has_environment |= name == "denormal_fpenv";
                    }
                    Stated::Keyword(name, argument) => {
                        describe_value(&mut group.value, name, argument, pool);
                    }
                    Stated::String(key, value) if u64::from(place) == FUNCTION_PLACE => {
                        let (key, attrs) = (text(key), &mut group.function);
                        // In bitcode, even LLVM 23 reads these, and in place of `denormal_fpenv`.
                        if key.starts_with(b"denormal-fp-math")
                            && std::mem::take(&mut has_environment)
                        {
                            (attrs.denormal, attrs.denormal_f32) = (DenormalMode::IEEE, None);
                        }
                        let added = strings.add(attrs, &key, &text(value), true);
                        added.map_err(|message| fields.fault(message))?;
                    }
                    Stated::String(..) => {}
                    Stated::Unknown(code) => {
                        self.unknown.insert(code);
                        group.function.flags |= FunctionFlags::UNKNOWN;
                        group.value.flags |= ValueFlags::UNKNOWN;
                    }
                }
            }
            strings.finish(&mut group.function, pool);
            self.groups.insert(number, group);
        }
        self.group_block = cursor.bookmark(block);
        Ok(())
    }

    pub(super) fn read_lists(&mut self, mut cursor: Cursor<'_>) -> Checked<()> {
        let mut record = Vec::new();
        while let Some(code) = cursor.next_record(&mut record)? {
            let (fields, mut list) = (&mut Fields::new(&record, cursor.entry), List::default());
            if code != attribute::LIST {
                return Err(fields.unknown(format_args!("an attribute record of kind {code}")));
            }
            let mut places = Vec::new();
            while !fields.is_empty() {
                let number = fields.small()?;
                // As in LLVM, a group that is never defined is empty.
                let Some(group) = self.groups.get(&number) else { continue };
                match group.place {
                    0 => list.result = group.value,
                    place if u64::from(place) == FUNCTION_PLACE => list.function = group.function,
                    _ if group.value == ValueAttrs::default() => {}
                    place => list.arguments.push((place - 1, group.value)),
                }
                list.has_unknown |= group.function.has_unknown();
                list.groups.push(number);
                places.push(group.place);
            }
            places.sort_unstable();
            if places.array_windows().any(|[a, b]| a == b) {
                return Err(fields.unknown("a list with two groups of attributes for one place"));
            }
            list.arguments.sort_by_key(|argument| argument.0);
            self.lists.push(list);
        }
        Ok(())
    }
}

impl List {
    /// Gives `attrs` an entry for each of the first `count` arguments, up to the last that has any.
    #[inline(always)]
    pub(super) fn describe_arguments(&self, count: usize, attrs: &mut Vec<ValueAttrs>) {
        for &(position, own) in self.arguments.iter().take_while(|one| (one.0 as usize) < count) {
            attrs.resize(position as usize, ValueAttrs::default());
            attrs.push(own);
        }
    }
}

fn text(fields: &[u64]) -> Vec<u8> {
    Fields::new(fields, 0).text()
}

/// Takes the next attribute of a group.
fn stated<'f>(fields: &mut Fields<'f>, types: &TypeTable) -> Checked<Stated<'f>> {
    let string = |fields: &mut Fields<'f>| {
        let length = fields.rest.iter().take_while(|&&field| field != 0).count();
        let string = fields.take(length as u64)?;
        fields.next().map(|_terminator| string)
    };
    let form = fields.next()?;
    if form == form::KEY || form == form::KEY_AND_VALUE {
        let key = string(fields)?;
        return Ok(Stated::String(key, if form == form::KEY { &[] } else { string(fields)? }));
    }
    let code = fields.next()?;
    let argument = match form {
        form::KEYWORD | form::NO_TYPE => Argument::None,
        form::NUMBER => Argument::Number(fields.next()?),
        form::TYPE => Argument::Type(types.next(fields)?),
        form::RANGE => Argument::Range(numbers::bounds(numbers::width(fields)?, fields)?),
        form::RANGES => {
            let (count, width) = (fields.next()?, numbers::width(fields)?);
            Argument::Ranges(
                (0..count).map(|_| numbers::bounds(width, fields)).collect::<Checked<_>>()?,
            )
        }
        _ => {
            // Nothing says where it ends.
            fields.rest = &[];
            return Ok(Stated::Unknown(code));
        }
    };
    let name = codes::attribute_name(code);
    Ok(name.map_or(Stated::Unknown(code), |name| Stated::Keyword(name, argument)))
}

fn describe_function(attrs: &mut FunctionAttrs, name: &str, argument: &Argument) {
    match (name, argument) {
        ("memory", &Argument::Number(number)) => attrs.untouched = arguments::untouched(number),
        ("allockind", &Argument::Number(number)) => {
            for kind in arguments::allocation_kinds(number) {
                attrs.flags |= FunctionFlags::of_allocation_kind(kind.as_bytes());
            }
        }
        ("vscale_range", &Argument::Number(number)) => {
            attrs.vscale_range = ((number >> 32) as u32, number as u32);
        }
        ("denormal_fpenv", &Argument::Number(number)) => {
            (attrs.denormal, attrs.denormal_f32) = arguments::denormal_modes(number);
        }
        _ => _ = attrs.add_keyword(name.as_bytes()),
    }
}

fn describe_value(attrs: &mut ValueAttrs, name: &str, argument: Argument, pool: &mut Pool) {
    let flags = ValueFlags::of_keyword(name.as_bytes()).unwrap_or_default();
    attrs.flags |= flags;
    match argument {
        Argument::Number(bits) if name == "captures" => {
            attrs.flags |= ValueFlags::despite_capture(arguments::worst_capture(bits).as_bytes());
        }
        Argument::Number(number) if let Some(measure) = Measure::named(name.as_bytes()) => {
            measure.set(attrs, number);
        }
        Argument::Type(ty) if flags.names_pointee() => attrs.pointee = Some(ty),
        Argument::Range(bounds) if name == "range" => {
            let bounds = bounds.map(|bound| pool.scalar_int(bound));
            attrs.range = pool.range(&bounds);
        }
        _ => {}
    }
}

impl Index<'_> {
    /// All that list `number` says of a function or call with so many arguments.
    pub(crate) fn interface(
        &self,
        convention: u16,
        number: u32,
        arguments: usize,
    ) -> Checked<Interface> {
        let mut interface = Interface {
            convention: codes::convention(convention),
            arguments: vec![Vec::new(); arguments],
            ..Interface::default()
        };
        let (attributes, mut record) = (&self.attributes, Vec::new());
        for group in
            attributes.list(number, 0)?.groups.iter().map(|group| &attributes.groups[group])
        {
            let list = match group.place {
                0 => &mut interface.result,
                place if u64::from(place) == FUNCTION_PLACE => &mut interface.function,
                place if let Some(list) = interface.arguments.get_mut(place as usize - 1) => list,
                _ => continue,
            };
            self.reread(&attributes.group_block, group.at, &mut record)?;
            let fields = &mut Fields::new(&record, group.at);
            let _number_and_place = fields.array::<2>()?;
            while !fields.is_empty() {
                list.push(self.attribute(stated(fields, &self.types)?));
            }
        }
        Ok(interface)
    }

    fn attribute(&self, stated: Stated<'_>) -> Attribute {
        let spelled = |text: String| AttributeArgument::Spelled(text.into_bytes().into());
        let (name, argument) = match stated {
            Stated::Keyword(name, argument) => (name, argument),
            Stated::String(key, value) => {
                return Attribute::String(text(key).into(), text(value).into());
            }
            Stated::Unknown(code) => {
                return Attribute::Keyword("unknown".into(), AttributeArgument::Number(code));
            }
        };
        let argument = match argument {
            Argument::None => AttributeArgument::None,
            Argument::Number(number) => arguments::unpack(name, number, self.version),
            Argument::Type(ty) => AttributeArgument::Type(ty),
            Argument::Range([low, high]) => {
                spelled(format!("i{} {low}, {high}", low.width().bits()))
            }
            Argument::Ranges(ranges) => {
                let ranges: Vec<_> =
                    ranges.iter().map(|[low, high]| format!("({low}, {high})")).collect();
                spelled(ranges.join(", "))
            }
        };
        Attribute::Keyword(name.into(), argument)
    }
}
