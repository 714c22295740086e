//! What the reader makes of text. `tests/reading.rs` covers what it accepts.

use super::{BodyReader, Index, Target};
use crate::ir::DebugKind;
use crate::ir::{
    AddressSpace, Align, ByteOrder, FloatClass, FunctionFlags, Global, GlobalFlags, GlobalId,
    GlobalKind, Intrinsic, Opcode, Pool, Untouched, ValueFlags,
};
use crate::text::{Role, Span};

const SAMPLES: [&str; 3] = [
    include_str!("../../../tests/reading/llvm23.ll"),
    include_str!("../../../tests/reading/current.ll"),
    include_str!("../../../tests/reading/typed.ll"),
];

fn index(text: &str) -> (Index<'_>, Pool) {
    Index::read(text.as_bytes(), Target::default()).unwrap()
}

fn first_global(text: &str) -> Global {
    index(text).1.globals().iter().next().unwrap().1.clone()
}

fn spelled(text: &str, span: Span) -> &str {
    &text[span.range()]
}

#[test]
fn literals_have_their_values() {
    let cases = [
        ("i8 300", "i8 44"),
        ("i1 -1", "i1 true"),
        ("i64 18446744073709551615", "i64 -1"),
        ("i65 -9223372036854775809", "i65 -9223372036854775809"),
        ("i16 u0x80", "i16 128"),
        ("i16 s0x0C", "i16 -4"),
        ("i16 s0x0", "i16 0"),
        ("float +2.5E1", "float 2.500000e+01"),
        ("float 0x7FF4000000000000", "float 0x7FF4000000000000"),
        ("half 1.", "half 0xH3C00"),
        ("x86_fp80 0xK4000C000000000000001", "x86_fp80 0xK4000C000000000000001"),
        ("fp128 0xL00000000000000013FFF000000000000", "fp128 0xL00000000000000013FFF000000000000"),
        ("float 0.1", "float 0x3FB99999A0000000"),
        // Rounded to a double first, this would be a tie, and go down.
        ("float 1.00000005960464478", "float 0x3FF0000020000000"),
        ("half 0.1", "half 0xH2E66"),
        ("x86_fp80 0.1", "x86_fp80 0xK3FFBCCCCCCCCCCCCCCCD"),
        ("ppc_fp128 0.1", "ppc_fp128 0xM3FB999999999999ABC5999999999999A"),
        ("half -inf", "half 0xHFC00"),
        ("half +qnan", "half 0xH7E00"),
        ("half -nan(0x1)", "half 0xHFE01"),
        ("half +nan(0xFFFF)", "half 0xH7FFF"),
        ("half +snan(0x2)", "half 0xH7C02"),
        ("half +snan(0x0)", "half 0xH7D00"),
        ("x86_fp80 +snan(0x1)", "x86_fp80 0xK7FFF8000000000000001"),
        ("ppc_fp128 +snan(0x1000000000000003)", "ppc_fp128 0xM7FF80000000000800000000000000000"),
        ("double -0x1.8p+1", "double -3.000000e+00"),
        ("half 0x1.003p0", "half 0xH3C01"),
        ("half 0x1.p-24", "half 0xH0001"),
        ("double 0x0.0p+99999999999999999999", "double 0.000000e+00"),
        ("bfloat f0x3f80", "bfloat 0xR3F80"),
        ("fp128 f0x3FFF0000000000000000000000000001", "fp128 0xL00000000000000013FFF000000000000"),
        ("b8 255", "b8 -1"),
        (r#"[2 x b8] c"A\00""#, "[2 x b8] [b8 65, b8 0]"),
        ("<2 x i8> splat (i8 3)", "<2 x i8> <i8 3, i8 3>"),
        (r#"[4 x i8] c"\\\41\z""#, r#"[4 x i8] c"\\A\\z""#),
    ];
    for (text, printed) in cases {
        let module = format!("@g = global {text}");
        let (index, mut pool) = index(&module);
        let constant = pool.definition(GlobalId::at(0), &index).unwrap();
        assert_eq!(pool.constant_text(constant), printed);
    }
}

#[test]
fn memory_attributes_rule_out_accesses() {
    let cases = [
        ("memory(none)", Untouched::ALL),
        ("memory(read)", Untouched::WRITES),
        ("memory(argmem: write)", Untouched::READS | Untouched::ERRNO_WRITES),
        ("memory(read, errnomem: write)", Untouched::OTHER_WRITES),
        ("memory(write, errnomem : none)", Untouched::READS | Untouched::ERRNO_WRITES),
        ("memory(readwrite, argmem: none)", Untouched::NONE),
        ("readonly", Untouched::WRITES),
        ("argmemonly", Untouched::ERRNO_WRITES),
        ("#0 attributes #0 = { readnone }", Untouched::ALL),
        ("#1", Untouched::NONE),
    ];
    for (attribute, untouched) in cases {
        assert_eq!(
            first_global(&format!("declare void @f() {attribute}")).attrs.untouched,
            untouched,
            "{attribute}"
        );
    }
}

#[test]
fn a_header_gives_flags_and_attributes() {
    let text = r#"declare hidden coldcc nofpclass(nan) float @f(ptr dead_on_return(3) align 4 captures(none), ptr captures(ret: address))
        "null-pointer-is-valid"="true" vscale_range(2) align 64"#;
    let function = first_global(text);
    assert_eq!(function.flags, GlobalFlags::HIDDEN | GlobalFlags::DSO_LOCAL);
    assert_eq!(
        function.attrs.flags,
        FunctionFlags::FOREIGN_CONVENTION | FunctionFlags::NULL_POINTER_IS_VALID
    );
    assert_eq!((function.attrs.vscale_range, function.align), ((2, 2), Align::new(64)));
    assert_eq!(function.result_attrs.never, FloatClass::NAN);
    assert_eq!(
        (function.param(0).flags, function.param(0).align.bytes()),
        (ValueFlags::NOCAPTURE | ValueFlags::NO_WRITER_CAPTURED, 4)
    );
    assert_eq!(function.param(1).flags, ValueFlags::NO_WRITER_CAPTURED);
}

#[test]
fn every_initializer_can_be_read_on_demand() {
    for sample in SAMPLES {
        let (index, mut pool) = index(sample);
        for id in pool.globals().ids() {
            let Global { name, kind, flags, .. } = pool.global(id).clone();
            let has_one = kind != GlobalKind::Function && flags.contains(GlobalFlags::DEFINED);
            assert_eq!(pool.definition(id, &index).is_some(), has_one, "{}", name.escape_ascii());
        }
        assert_eq!(pool.semantic_interposition, sample.contains("SemanticInterposition"));
    }
}

#[test]
fn a_triple_gives_the_layout_unless_one_is_stated() {
    let cases = [
        (r#"target triple = "i686-pc-linux-gnu""#, 32, ByteOrder::Little),
        (r#"target triple = "x86_64-pc-linux-gnux32""#, 32, ByteOrder::Little),
        (r#"target triple = "powerpc64-ibm-aix""#, 64, ByteOrder::Big),
        (r#"target triple = "armeb-none-none-eabi" target datalayout = """#, 32, ByteOrder::Big),
        (r#"target triple = "avr""#, 16, ByteOrder::Little),
        (r#"target triple = "mips" target datalayout = "e""#, 64, ByteOrder::Little),
        (r#"target triple = "abacus""#, 64, ByteOrder::Little),
    ];
    for (text, bits, order) in cases {
        let layout = index(text).1.layout;
        assert_eq!(
            (layout.pointer(AddressSpace(0)).width.bits(), layout.byte_order),
            (bits, order),
            "{text}"
        );
    }
}

#[test]
fn keywords_count_only_as_tokens() {
    let text = r#"@blockaddress = global ptr blockaddress ( @f, %1 ) ; blockaddress(@f, %2)
        !0 = !{!"blockaddress(@f, %3) uselistorder", ptr blockaddress(@f, %named)}
        define void @f() { br label %1 1: br label %uselistorder uselistorder: ret void
        uselistorder ptr @f, { 1, 0 } }"#;
    let index = index(text).0;
    let addresses: Vec<_> =
        index.block_addresses.iter().map(|found| spelled(text, found.span)).collect();
    let orders: Vec<_> = index.perishables.iter().map(|&span| spelled(text, span)).collect();
    assert_eq!((addresses, orders), (vec!["%1"], vec!["uselistorder ptr @f, { 1, 0 }"]));
}

#[test]
fn debug_uses_are_mentions_but_not_operands() {
    let text = "define void @f(i8 %0) {
          call void @llvm.dbg.value(metadata i8 %late, metadata !{}, metadata !DIExpression()), !dbg !{}
          br label %2
        2: ; preds = %1, %stale
          %late = call i8 @llvm.abs.i8(i8 %0, i1 false)
          ret void }";
    let (index, mut pool) = index(text);
    let mut reader = BodyReader::new(&index);
    let (function, spans) = reader.read(&mut pool, &index.definitions[0]).unwrap();
    let opcodes: Vec<_> = function.ids().map(|id| function[id].opcode).collect();
    assert_eq!(
        opcodes,
        [Opcode::Parameter, Opcode::Br, Opcode::Intrinsic(Intrinsic::Abs), Opcode::Ret]
    );
    let mentions: Vec<_> =
        spans.mentions.iter().map(|mention| (spelled(text, mention.span), mention.role)).collect();
    use Role::*;
    assert_eq!(
        mentions,
        [
            ("%0", Definition),
            ("%late", Metadata(0)),
            ("%2", Use),
            ("2", Label),
            ("%1", Comment),
            ("%late", Definition),
            ("%0", Use)
        ]
    );
    let records: Vec<_> = function.debug.before(function.ids().nth(1).unwrap()).collect();
    let [record] = records[..] else { panic!("not one record") };
    let record = &function.debug[record];
    assert_eq!(record.kind, DebugKind::Value);
    assert!(
        spelled(text, record.origin).starts_with("call")
            && spelled(text, record.origin).ends_with("!dbg !{}")
    );
    assert_eq!(function.debug.operands[0], function.ids().nth(2).unwrap().into());
}

/// On the samples, and on their lines with one small change each, right or wrong.
#[test]
fn shortcuts_agree_with_the_full_grammar() {
    use crate::shortcuts::Shortcuts::{Avoided, Taken};
    let edits = [
        "",
        " ",
        "\n",
        ",",
        "*",
        "0",
        "1",
        "x",
        ".",
        "%",
        "\"",
        " nsw",
        "\n, !note !0",
        " addrspace(1)",
        "\ncold",
        "\n#1",
        "\n*",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..800 {
        let mut text = SAMPLES[usize::from(round % 5 == 1)].to_owned();
        if round > 1 {
            let mut at = random.usize(text.find("\ndefine ").unwrap()..text.rfind("\n}").unwrap());
            if random.bool() {
                at += text[at..].find([' ', '\n']).unwrap();
            }
            text.replace_range(at..at + random.usize(..2), edits[random.usize(..edits.len())]);
        }
        let Ok((index, mut pool)) = Index::read(text.as_bytes(), Target::default()) else {
            continue;
        };
        let mut reader = BodyReader::new(&index);
        for definition in &index.definitions {
            let [_, full, short] = [Taken, Avoided, Taken].map(|shortcuts| {
                reader.set_shortcuts(shortcuts);
                format!("{:?}", reader.read(&mut pool, definition))
            });
            assert!(full == short, "round {round}: {}", spelled(&text, definition.span));
        }
    }
}
