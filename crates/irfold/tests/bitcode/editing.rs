//! The library edits a module of bitcode, and writes bitcode.

use irfold::{
    Attribute, AttributePlace, Builder, Flags, Linkage, MetadataOperand, Module, Opcode,
    SourceLocation,
};

use crate::{CURRENT, DARWIN, THIN, text, written};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn globals_are_added_and_changed() -> Outcome {
    let module = Module::parse(THIN.0)?;
    let wide = module.parse_type("i100")?;
    module.define_constant("answer", wide.int(-42)?, Linkage::Private)?;
    let hidden = module.global("hidden").unwrap();
    hidden.set_initializer(hidden.value_type().int(9)?)?;
    hidden.set_linkage(Linkage::Weak)?;
    let helper = module.declare_function("helper", module.function_type(wide, &[wide])?)?;
    helper.set_calling_convention("fastcc")?;
    helper.add_attribute(AttributePlace::Function, Attribute::Keyword("cold"))?;
    helper.add_attribute(AttributePlace::Function, Attribute::String("key", "value"))?;
    helper.add_attribute(AttributePlace::Argument(0), Attribute::Keyword("signext"))?;

    let listing = Module::parse(written(&module))?.to_string();
    for line in [
        "@hidden = weak ",
        " global i32 9\n",
        "constant i100 -42\n",
        "declare fastcc i100 @helper(i100 signext) cold \"key\"=\"value\"\n",
    ] {
        assert!(listing.contains(line), "{line} is not in {listing}");
    }
    Ok(())
}

/// One module has a compile unit, and the other gains one.
#[test]
fn a_function_is_built_with_a_line_table() -> Outcome {
    for bitcode in [DARWIN.0, THIN.0] {
        let module = Module::parse(bitcode)?;
        let before: Vec<_> = module.functions().map(text).collect();
        let int = module.parse_type("i32")?;
        let declared = module.declare_function("square", module.function_type(int, &[int])?)?;
        let mut builder = Builder::new(declared, Linkage::External)?;
        let places = [SourceLocation::new("square.c", 3, 5), SourceLocation::new("other.h", 8, 1)];
        builder.set_source_location(Some(&places[0]))?;
        let square =
            builder.binary(Opcode::Mul, Flags::NSW, builder.params()[0], builder.params()[0])?;
        builder.set_source_location(Some(&places[1]))?;
        builder.ret(square)?;
        builder.finish()?;

        let again = Module::parse(written(&module))?;
        let instructions = again.function("square").unwrap().instructions();
        assert!(instructions.map(|one| one.source_location().unwrap()).eq(places));
        assert!(again.functions().map(text).take(before.len()).eq(before));
    }
    Ok(())
}

#[test]
fn a_copy_has_the_nodes_and_the_assembly_of_its_original() -> Outcome {
    for (bitcode, name) in [(THIN.0, "scoped"), (CURRENT.0, "calls"), (CURRENT.0, "funclets")] {
        let module = Module::parse(bitcode)?;
        let copy = text(module.function(name).unwrap().clone_as("copy", Linkage::External, &[])?);
        assert_eq!(text(Module::parse(written(&module))?.function("copy").unwrap()), copy);
    }
    Ok(())
}

#[test]
fn a_function_s_own_nodes_are_read() -> Outcome {
    let module = Module::parse(THIN.0)?;
    let load = module.function("scoped").unwrap().instructions().next().unwrap();
    let [("range", range), ("note", note)] = load.attachments()[..] else { panic!("{load}") };
    assert_eq!(range.to_string(), "!{i8 0, i8 4}");
    let operands = [
        MetadataOperand::Node(note),
        MetadataOperand::String("only here"),
        MetadataOperand::Node(range),
    ];
    assert_eq!(note.operands().unwrap(), operands);
    Ok(())
}
