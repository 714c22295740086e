//! What only a linker or a lazy reader would notice in the output.

use hashbrown::HashMap;

use super::Rewrite;
use super::body::Encoded;
use super::draft::Emitter;
use crate::bitcode::File;
use crate::bitcode::codes::{block, module, summary};
use crate::bitcode::read::{Index, Part};
use crate::bitcode::stream::{Entry, Style, WORD};
use crate::ir::{Id, Pool};
use crate::{Options, Pass};

const THIN: &[u8] = include_bytes!("../../../tests/bitcode/thin.bc");

fn index(bytes: &[u8]) -> (File<'_>, Index<'_>, Pool) {
    let file = File::read(bytes).unwrap();
    let (index, pool) = Index::read(&file, &file.modules[0], Default::default()).unwrap();
    (file, index, pool)
}

fn run(options: Options, input: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    options.run(input, &mut output).unwrap();
    output
}

/// The codes and fields of the module's block of this kind.
fn records(index: &Index<'_>, id: u32) -> Vec<(u32, Vec<u64>)> {
    let block = index.blocks().find(|block| block.id == id).unwrap();
    let (mut cursor, mut fields) = (index.info.enter(index.bytes, block), Vec::new());
    std::iter::from_fn(|| Some((cursor.next_record(&mut fields).unwrap()?, fields.clone())))
        .collect()
}

/// The fields of the module's own record with this code.
fn record(index: &Index<'_>, wanted: u32) -> Vec<u64> {
    let start = |part: &Part| match part {
        Part::Record { code, bits } if *code == wanted => Some(bits.start),
        _ => None,
    };
    let mut fields = Vec::new();
    index
        .reread(&index.bookmark, index.parts.iter().find_map(start).unwrap(), &mut fields)
        .unwrap();
    fields
}

#[test]
fn offsets_point_to_the_blocks_as_they_do_in_llvm_s_file() {
    for bytes in [THIN, &run(Options::new().passes(Pass::ALL), THIN)] {
        let (_, index, _) = index(bytes);
        let offset = |header: usize| ((header - index.module.base) / WORD + 1) as u64;
        let table = index.blocks().find(|block| block.id == block::NAMES).unwrap();
        assert_eq!(record(&index, module::NAMES_OFFSET), [offset(table.header)]);
        let entries = index
            .definitions
            .iter()
            .map(|own| vec![index.symbols[own.global].number.into(), offset(own.block.header)]);
        assert!(records(&index, block::NAMES).into_iter().map(|record| record.1).eq(entries));
    }
}

#[test]
fn the_hash_follows_the_contents() {
    let hash = |options| record(&index(&run(options, THIN)).1, module::HASH);
    let hashes =
        [Options::new().check_only(true), Options::new().fuel(1), Options::new()].map(hash);
    assert!(hashes[0] != hashes[1] && hashes[1] != hashes[2] && hashes[2].len() == 5);
    assert_eq!(hash(Options::new()), hashes[2]);
}

#[test]
fn a_summary_lists_the_global_that_a_fold_brings_in() {
    let summary = |bytes| {
        let (_, index, pool) = index(bytes);
        let number = |name: &[u8]| {
            pool.globals().iter().find(|(_, own)| *own.name == *name).unwrap().0.index() as u64
        };
        let is_it = |(code, fields): &(u32, Vec<u64>)| {
            *code == summary::FUNCTION_WITH_PROFILE && fields[0] == number(b"through_table")
        };
        let (_, fields) = records(&index, block::THIN_SUMMARY).into_iter().find(is_it).unwrap();
        (fields[2], fields[4], fields[7..].contains(&number(b"hidden")))
    };
    assert_eq!(summary(THIN), (2, 1, false));
    assert_eq!(summary(&run(Options::new(), THIN)), (1, 2, true));
}

/// `THIN`, with a record that no LLVM has at the end of its first function.
fn with_unknown_record() -> Vec<u8> {
    let (file, index, mut pool) = index(THIN);
    let (definition, mut contents) = (index.definitions[0], Emitter::default());
    let (mut cursor, width) = (index.info.enter(THIN, definition.block), definition.block.width);
    loop {
        match cursor.next().unwrap() {
            Entry::Record(layout) => _ = cursor.skip(layout),
            Entry::Block(_) => {}
            Entry::End => break,
        }
    }
    contents.bits.copy(THIN, definition.block.start..cursor.entry);
    contents.bits.record(Style::plain(width), 99, &[1, 2]);
    contents.bits.end(width);
    let (wanted, has_block_addresses, block_numbers, instructions, references) = Default::default();
    let body = Encoded {
        width,
        contents,
        wanted,
        has_block_addresses,
        block_numbers,
        instructions,
        references,
    };
    let mut module = Rewrite::new(&index, &pool);
    let (appendix, _) = module.append(&mut pool, &[], &[], 0).unwrap();
    let bodies = HashMap::from([(definition.global, body)]);
    let rewritten = module.assemble(&index, &pool, (appendix, bodies), Default::default()).unwrap();
    let mut bytes = Vec::new();
    file.write(&[rewritten], &mut bytes).unwrap();
    bytes
}

#[test]
fn a_function_with_an_unknown_record_is_copied_with_a_warning() {
    let (input, mut output) = (with_unknown_record(), Vec::new());
    let report = Options::new().run(&input, &mut output).unwrap();
    let [warning] = report.warnings() else { panic!("{:?}", report.warnings()) };
    assert!(warning.message().contains("in @through_table: a record of kind 99"), "{warning}");
    let first = |bytes| index(bytes).1.definitions[0].block.contents(bytes);
    assert_eq!(first(&output), first(&input));
    assert!(report.changed_functions() > 0);
}

#[test]
fn a_summary_outlives_the_passes_but_no_other_edit() {
    let has_summary = |module: &crate::Module| {
        let mut bytes = Vec::new();
        module.write(&mut bytes).unwrap();
        index(&bytes).1.blocks().any(|own| own.id == block::THIN_SUMMARY)
    };
    let module = crate::Module::parse(THIN).unwrap();
    assert!(module.simplify(&Options::new()).unwrap() > 0 && has_summary(&module));
    let exit = module.function("through_table").unwrap().instructions().last().unwrap();
    let poison = exit.operands()[0].ty().poison().unwrap();
    exit.set_operand(0, poison).unwrap();
    assert!(!has_summary(&module));
}
