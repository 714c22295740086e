//! Questions about a parsed module.

use std::panic::{RefUnwindSafe, UnwindSafe};

use irfold::{
    Access, Analyzer, AtomicOperation, AtomicOrdering, Attribute, AttributePlace, Block, Builder,
    Function, Instruction, IntPredicate, Label, MetadataOperand, Module, Value,
};

use crate::{Result, instruction, value};

const TEXT: &str = r#"
%"a struct" = type { i32 }
@"a global" = global %"a struct" zeroinitializer, !origin !1
declare coldcc void @callee(ptr byval(%"a struct") align 4, i8 signext) #0

define fastcc i32 @"a function"(ptr %"a pointer", i1 %c) {
"a block":
  %old = atomicrmw volatile umax ptr @"a global", i32 1 syncscope("agent") acq_rel, align 8
  %both = cmpxchg weak ptr %"a pointer", i32 %old, i32 %old release acquire, align 4
  br i1 %c, label %loop, label %done
loop:
  call coldcc void @callee(ptr byval(%"a struct") align 4 getelementptr (i8, ptr @"a global", i64 4), i8 signext 0) cold
  call void %"a pointer"()
  br i1 %c, label %loop, label %done
done:
  %v = load i32, ptr %"a pointer", !range !0, !origin !1
  ret i32 %v
}
attributes #0 = { memory(read) "key"="a \22value\22" }
!0 = !{i32 0, i32 9}
!1 = !{!"a string", !0, null}
"#;

#[test]
fn names_have_no_quotes() -> Result {
    let module = Module::parse(TEXT)?;
    let (f, global) = (module.function("a function").unwrap(), module.global("a global").unwrap());
    assert_eq!((f.name(), &*global.name()), ("a function", "a global"));
    assert_eq!((f.entry().name(), f.params()[0].name()), ("a block", Some("a pointer")));
    assert_eq!(global.value_type().name(), Some("a struct"));
    assert_eq!(f.params()[0].to_string(), r#"ptr %"a pointer""#);
    Ok(())
}

#[test]
fn users_include_calls_and_constant_expressions() -> Result {
    let module = Module::parse(TEXT)?;
    let f = module.function("a function").unwrap();
    let [old, both, _, direct, indirect, _, v, _] = f.instructions().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!(Value::from(old).users(), [both]);
    assert_eq!(value(f, "a pointer").users(), [both, indirect, v]);
    assert_eq!(module.global("callee").unwrap().users(), [direct]);
    assert_eq!(module.global("a global").unwrap().users(), [old, direct]);
    direct.erase()?;
    assert_eq!(module.global("a global").unwrap().users(), [old]);
    Ok(())
}

#[test]
fn blocks_know_their_predecessors_and_dominators() -> Result {
    let module = Module::parse(TEXT)?;
    let f = module.function("a function").unwrap();
    let [entry, body, done] = f.blocks().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(body.predecessors(), [entry, body]);
    assert_eq!([entry, done].map(Block::immediate_dominator), [None, Some(entry)]);
    assert!(entry.dominates(done) && !body.dominates(done));
    assert!(value(f, "old").dominates(instruction(f, "v")));
    assert!(!value(f, "v").dominates(instruction(f, "old")));
    entry.terminator().unwrap().set_successor(1, body)?;
    assert_eq!(done.immediate_dominator(), Some(body));
    Ok(())
}

#[test]
fn functions_and_calls_show_their_conventions_and_attributes() -> Result {
    let module = Module::parse(TEXT)?;
    let callee = module.global("callee").unwrap();
    let call = callee.users()[0];
    assert_eq!(
        (callee.calling_convention(), call.calling_convention()),
        ("coldcc", Some("coldcc"))
    );
    assert_eq!(
        callee.attributes(AttributePlace::Function),
        [Attribute::Spelled("memory", "read"), Attribute::String("key", "a \"value\"")]
    );
    assert_eq!(call.attributes(AttributePlace::Function), [Attribute::Keyword("cold")]);
    assert_eq!(
        call.attributes(AttributePlace::Argument(0)),
        [
            Attribute::Type("byval", module.named_struct("a struct").unwrap()),
            Attribute::Number("align", 4)
        ]
    );
    Ok(())
}

#[test]
fn atomic_instructions_show_their_details() -> Result {
    use AtomicOrdering::*;
    let module = Module::parse(TEXT)?;
    let [old, both] =
        ["old", "both"].map(|name| instruction(module.function("a function").unwrap(), name));
    assert_eq!(old.atomic_operation(), Some(AtomicOperation::UMax));
    let update = Access::new().with_ordering(AcquireRelease).with_scope("agent");
    assert_eq!(old.access(), Some(update.with_volatile(true).with_align(8)));
    let exchange = Access::new().with_ordering(Release).with_failure_ordering(Acquire);
    assert_eq!(both.access(), Some(exchange.with_weak(true).with_align(4)));
    Ok(())
}

#[test]
fn attachments_can_be_walked() -> Result {
    let module = Module::parse(TEXT)?;
    let load = instruction(module.function("a function").unwrap(), "v");
    let [("range", range), ("origin", origin)] = load.attachments()[..] else { panic!() };
    assert_eq!(range.operands().unwrap()[1], MetadataOperand::Constant(load.ty().int(9)?));
    assert_eq!(
        origin.operands().unwrap(),
        [MetadataOperand::String("a string"), MetadataOperand::Node(range), MetadataOperand::Null]
    );
    assert_eq!(module.global("a global").unwrap().attachments(), [("origin", origin)]);
    Ok(())
}

#[test]
fn threads_analyse_and_edit_different_functions_at_once() -> Result {
    let text =
        (1..=8).map(|n| format!("define i8 @f{n}(i8 %x) {{ %r = urem i8 %x, {n}  ret i8 %r }}"));
    let module = Module::parse(text.collect::<String>())?;
    std::thread::scope(|scope| {
        for (function, first) in module.functions().zip(1..) {
            scope.spawn(move || {
                let (mut analyzer, rest) = (Analyzer::new(function), instruction(function, "r"));
                for divisor in first..100 {
                    let range = analyzer.range(rest, rest).unwrap();
                    assert_eq!(range.bounds().unwrap().1.to_i64(), Some(divisor - 1));
                    rest.set_operand(1, rest.ty().int(divisor + 1).unwrap()).unwrap();
                }
            });
        }
    });
    assert_eq!(module.to_string().matches("urem i8 %x, 100").count(), 8);
    Ok(())
}

#[test]
fn the_handles_keep_their_auto_traits() {
    fn shared<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn copied<T: Copy>() {}
    shared::<(Module, Builder, Analyzer, Label, Function, Block, Instruction, Value)>();
    copied::<(Label, Function, Block, Instruction, Value)>();
}

#[test]
fn null_is_not_taken_for_zero_where_it_is_all_ones() -> Result {
    for (layout, is_zero) in [("p1:64:64", true), ("po1:64:64", false)] {
        let module = Module::parse(format!(
            "target datalayout = \"{layout}\"
             declare void @g(ptr addrspace(1) nonnull)
             define i1 @f(ptr addrspace(1) nonnull %p) {{
               %above = icmp ugt ptr addrspace(1) %p, null
               ret i1 %above
             }}
             define void @plain() {{ ret void }}"
        ))?;
        let f = module.function("f").unwrap();
        let (p, above, mut analyzer) = (value(f, "p"), instruction(f, "above"), Analyzer::new(f));
        let null = p.ty().zero()?;
        assert_eq!(analyzer.range(p, above)?.is_full(), !is_zero);
        assert_eq!(analyzer.compare(IntPredicate::Ugt, p, null, above)?, is_zero.then_some(true));
        assert_eq!(analyzer.simplify(above)?.is_some(), is_zero);

        let plain = module.function("plain").unwrap();
        let bits = Analyzer::new(plain).known_bits(null, plain.entry().terminator().unwrap())?;
        assert_eq!(bits.is_unknown(), !is_zero);

        let mut builder = Builder::new(module.global("g").unwrap(), irfold::Linkage::External)?;
        let p = builder.params()[0];
        assert_eq!(builder.range(p)?.is_full(), !is_zero);
        assert_eq!(builder.icmp(IntPredicate::Ugt, p, null)?.as_constant().is_some(), is_zero);
    }
    Ok(())
}
