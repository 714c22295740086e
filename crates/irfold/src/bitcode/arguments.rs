//! The attributes whose argument bitcode packs into a number, and text spells in words.

use crate::ir::{AttributeArgument, FloatClass, LlvmVersion, Untouched};
use crate::num::{DenormalKind, DenormalMode};

/// Sets of bits with their words, in the order LLVM prints them.
type Words = [(&'static str, u64)];

const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];
const CAPTURES: &Words =
    &[("address", 3), ("address_is_null", 1), ("provenance", 12), ("read_provenance", 4)];

/// The word of a `captures(...)` that allows the most.
pub(super) fn worst_capture(number: u64) -> &'static str {
    const WRITES: u64 = 8 | 8 << 4;
    match number {
        0 => "none",
        _ if number & WRITES == 0 => "read_provenance",
        _ => "provenance",
    }
}

#[rustfmt::skip]
const ALLOCATIONS: &Words = &[
    ("alloc", 1), ("realloc", 2), ("free", 4), ("uninitialized", 8), ("zeroed", 16), ("aligned", 32),
];
#[rustfmt::skip]
const CLASSES: [&str; 16] = [
    "all", "nan", "snan", "qnan", "inf", "ninf", "pinf", "zero", "nzero", "pzero", "sub", "nsub",
    "psub", "norm", "nnorm", "pnorm",
];
const DENORMALS: [(&str, DenormalKind); 4] = [
    ("ieee", DenormalKind::Ieee),
    ("preservesign", DenormalKind::PreserveSign),
    ("positivezero", DenormalKind::PositiveZero),
    ("dynamic", DenormalKind::Dynamic),
];
/// The top byte of `memory` says how the rest is laid out.
const MEMORY_LAYOUT: u32 = 56;
const NO_NUMBER: u64 = u32::MAX as u64;

/// The layout of `memory` in a release, and the kinds of memory that it has two bits for. The one
/// with no name is all other memory.
fn memories(version: LlvmVersion) -> (u64, &'static [&'static str]) {
    const ALL: &[&str] =
        &["argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"];
    match version.major() {
        ..=20 => (0, &["argmem", "inaccessiblemem", ""]),
        21 => (1, &ALL[..4]),
        22 => (1, ALL),
        _ => (2, ALL),
    }
}

/// What `memory` rules out.
pub(super) fn untouched(number: u64) -> Untouched {
    let of = |access: u64| {
        [Untouched::ALL, Untouched::WRITES, Untouched::READS, Untouched::NONE][access as usize & 3]
    };
    // Before `errno` had a place of its own, it was part of the memory in that place.
    let is_elsewhere = |&place: &u32| place != 2 || number >> MEMORY_LAYOUT == 0;
    let places = (0..MEMORY_LAYOUT / 2).filter(is_elsewhere);
    Untouched::of_memory(of(number >> 4), of(places.fold(0, |all, at| all | number >> (2 * at))))
}

/// The modes of `denormal_fpenv`: that of all types, and that of `float` if it differs.
pub(super) fn denormal_modes(number: u64) -> (DenormalMode, Option<DenormalMode>) {
    let kind = |shift: u32| DENORMALS[(number >> shift & 3) as usize].1;
    let [all, float] = [0, 4].map(|at| DenormalMode { output: kind(at), input: kind(at + 2) });
    (all, Some(float).filter(|&float| float != all))
}

/// The words of `allockind`.
pub(super) fn allocation_kinds(number: u64) -> Vec<&'static str> {
    words(ALLOCATIONS.iter().copied(), number)
}

fn words(table: impl Iterator<Item = (&'static str, u64)>, mut bits: u64) -> Vec<&'static str> {
    let take = |(word, set): (_, u64)| {
        bits = (bits & set == set).then_some(bits & !set)?;
        Some(word)
    };
    table.filter_map(take).collect()
}

fn bits_of(table: &Words, word: &str) -> Option<u64> {
    Some(table.iter().find(|entry| entry.0 == word.trim())?.1)
}

fn class_bits(word: &str) -> Option<u64> {
    FloatClass::from_keyword(word).map(|class| class.mask().into()).or(word.parse().ok())
}

/// The argument of the attribute `name`, as text has it. A number that no words give back stays one.
pub(super) fn unpack(name: &str, number: u64, version: LlvmVersion) -> AttributeArgument {
    if matches!((name, number), ("uwtable", 2) | ("dead_on_return", u64::MAX)) {
        return AttributeArgument::None;
    }
    match spell(name, number, version).filter(|text| pack(name, text, version) == Some(number)) {
        Some(text) => AttributeArgument::Spelled(text.into_bytes().into()),
        None => AttributeArgument::Number(number),
    }
}

fn spell(name: &str, number: u64, version: LlvmVersion) -> Option<String> {
    let (high, low) = (number >> 32, number & NO_NUMBER);
    Some(match name {
        "memory" => spell_memory(number, memories(version).1),
        "captures" => {
            let [other, returned] = [number >> 4, number & 15].map(|bits| match bits {
                0 => "none".to_owned(),
                _ => words(CAPTURES.iter().copied(), bits).join(", "),
            });
            match &*other {
                _ if other == returned => other,
                "none" => format!("ret: {returned}"),
                _ => format!("{other}, ret: {returned}"),
            }
        }
        "nofpclass" => {
            let table = CLASSES.into_iter().filter_map(|word| Some((word, class_bits(word)?)));
            words(table, number).join(" ")
        }
        "allockind" => format!("\"{}\"", allocation_kinds(number).join(",")),
        "allocsize" if low == NO_NUMBER => high.to_string(),
        "allocsize" | "vscale_range" => format!("{high},{low}"),
        "uwtable" => "sync".to_owned(),
        "dead_on_return" => number.to_string(),
        "denormal_fpenv" => {
            let [all, float] = [number & 15, number >> 4 & 15].map(|mode| {
                let [output, input] = [mode & 3, mode >> 2].map(|kind| DENORMALS[kind as usize].0);
                if output == input { output.to_owned() } else { format!("{output}|{input}") }
            });
            match &*all {
                _ if all == float => all,
                "ieee" => format!("float: {float}"),
                _ => format!("{all}, float: {float}"),
            }
        }
        _ => return None,
    })
}

fn spell_memory(number: u64, places: &[&str]) -> String {
    let accesses = places.iter().zip(0..).map(|(&place, at)| (place, number >> (2 * at) & 3));
    let default = accesses.clone().find(|(place, _)| place.is_empty()).map_or(0, |other| other.1);
    let mut parts: Vec<_> = accesses
        .filter(|&(_, access)| access != default)
        .map(|(place, access)| format!("{place}: {}", ACCESSES[access as usize]))
        .collect();
    if default != 0 || parts.is_empty() {
        parts.insert(0, ACCESSES[default as usize].to_owned());
    }
    parts.join(", ")
}

/// The number for what text spells between the parentheses of the attribute `name`.
pub(super) fn pack(name: &str, text: &str, version: LlvmVersion) -> Option<u64> {
    // Each item of the list, and the label before it if it has one.
    let mut items = text.split(',').map(|item| match item.split_once(':') {
        Some((label, value)) => (Some(label.trim()), value.trim()),
        None => (None, item.trim()),
    });
    match name {
        "memory" => {
            let (layout, places) = memories(version);
            items.try_fold(layout << MEMORY_LAYOUT, |number, (label, access)| {
                let access = ACCESSES.iter().position(|&known| known == access)? as u64;
                let is_meant = |place: &str| label.is_none_or(|label| place.starts_with(label));
                let meant = places.iter().zip(0..).filter(|(place, _)| is_meant(place));
                let set =
                    |number: u64, (_, at): (_, u32)| number & !(3 << (2 * at)) | access << (2 * at);
                (meant.clone().count() > 0).then(|| meant.fold(number, set))
            })
        }
        "captures" => {
            let (mut other, mut returned) = (0, None);
            for (label, word) in items {
                returned = label.map_or(returned, |_| Some(0));
                let bits = if word == "none" { 0 } else { bits_of(CAPTURES, word)? };
                *returned.as_mut().unwrap_or(&mut other) |= bits;
            }
            Some(other << 4 | returned.unwrap_or(other))
        }
        "nofpclass" => text.split_whitespace().try_fold(0, |all, one| Some(all | class_bits(one)?)),
        "allockind" => (text.trim().trim_matches('"').split(','))
            .try_fold(0, |all, word| Some(all | bits_of(ALLOCATIONS, word)?)),
        "allocsize" | "vscale_range" => {
            let mut numbers = items.map(|item| item.1.parse::<u32>().ok().map(u64::from));
            let first = numbers.next()??;
            let implied = if name == "allocsize" { NO_NUMBER } else { first };
            Some(first << 32 | numbers.next().unwrap_or(Some(implied))?)
        }
        "uwtable" => bits_of(&[("sync", 1), ("async", 2)], text),
        "denormal_fpenv" => items.try_fold(0, |number, (label, mode)| {
            let kind = |word: &str| DENORMALS.iter().position(|known| known.0 == word.trim());
            let (output, input) = mode.split_once('|').unwrap_or((mode, mode));
            let mode = (kind(output)? | kind(input)? << 2) as u64;
            Some(mode << 4 | if label.is_some() { number & 15 } else { mode })
        }),
        _ => text.trim().parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers are those that LLVM 23 wrote for the words.
    #[test]
    fn numbers_and_words_give_each_other() {
        for (name, number, text) in [
            ("memory", 2 << 56 | 1, "argmem: read"),
            ("memory", 2 << 56 | 1381, "read, errnomem: write"),
            ("memory", 2 << 56 | 512, "target_mem0: write"),
            ("captures", 61, "address, ret: address_is_null, provenance"),
            ("captures", 68, "read_provenance"),
            ("nofpclass", 519, "nan inf"),
            ("allockind", 41, "\"alloc,uninitialized,aligned\""),
            ("allocsize", 17_179_869_183, "3"),
            ("vscale_range", 8_589_934_596, "2,4"),
            ("uwtable", 1, "sync"),
            ("denormal_fpenv", 221, "preservesign|dynamic"),
            ("denormal_fpenv", 32, "float: positivezero|ieee"),
            ("denormal_fpenv", 15, "dynamic, float: ieee"),
        ] {
            let spelled = AttributeArgument::Spelled(text.as_bytes().into());
            assert_eq!(unpack(name, number, LlvmVersion::V23), spelled);
        }
        let unspeakable = 9 << 56;
        let argument = unpack("memory", unspeakable, LlvmVersion::V23);
        assert_eq!(argument, AttributeArgument::Number(unspeakable));
    }
}
