//! Checks that one function refines another.
//!
//! Instructions with side effects are *events*. If the two functions have no loop and list the same
//! events in the same order, one formula covers all their paths: each event must happen under the same
//! conditions, with arguments that refine. What that leaves open is checked path by path, in `paths.rs`.

use irfold::{AttributePlace, Attributes, Block, Function, Instruction, Opcode};

use super::encoder::is_pure;
use super::flow::Flow;
use super::paths;
use super::run::Run;
use crate::model::{Claim, Encoded, Goal, Machine, Side, Undef, Unsupported, decide};
use crate::smt::Solver;
use crate::{Error, Verdict};

pub(crate) fn verify(
    solver: &mut Solver,
    before: Function<'_>,
    after: Function<'_>,
) -> Result<Verdict, Error> {
    if before.global().value_type().to_string() != after.global().value_type().to_string() {
        return Ok(Verdict::Unknown("the two functions have different types".into()));
    }
    if spelling(before) == spelling(after) {
        return Ok(Verdict::Proved);
    }
    let loops = has_loop(before) || has_loop(after);
    let stores = |function: Function<'_>| {
        function.instructions().filter(|own| own.opcode() == Opcode::Store).count()
    };
    if loops || stores(before) != stores(after) {
        return paths::verify(solver, before, after, loops);
    }
    let pair = Pair { before, after };
    let merged = decide(solver, super::EFFORT, &pair, Undef::Possible)?;
    let is_final = match merged {
        Verdict::Proved => true,
        // Without effects the paths have nothing to add.
        _ if !has_effects(before) && !has_effects(after) => true,
        Verdict::Refuted(_) if !has_events(before) && !has_events(after) => true,
        // The events may only have been paired wrongly, but the paths would overlook undef arguments.
        Verdict::Refuted(_) => {
            decide(solver, super::EFFORT, &pair, Undef::Never)? == Verdict::Proved
        }
        _ => false,
    };
    if is_final { Ok(merged) } else { paths::verify(solver, before, after, false) }
}

fn has_loop(function: Function<'_>) -> bool {
    let flow = Flow::new(function, Block::successors);
    (0..flow.blocks.len()).any(|block| flow.is_in_cycle(block))
}

fn has_events(function: Function<'_>) -> bool {
    let is_event = |own: Instruction<'_>| own.opcode() == Opcode::Store || own.opcode().is_call();
    function.instructions().any(|own| !is_pure(own) && is_event(own))
}

fn has_effects(function: Function<'_>) -> bool {
    function.instructions().any(|instruction| {
        use Opcode::{Br, Phi, Ret, Switch, Unreachable};
        !is_pure(instruction)
            && !matches!(instruction.opcode(), Br | Phi | Ret | Switch | Unreachable)
    })
}

/// What `said` promises, as text.
pub(super) fn promises(said: Attributes<'_>) -> String {
    let flags = [said.is_noundef(), said.is_nonnull(), said.is_noalias(), said.is_returned()];
    format!(
        "{:?}",
        (flags, said.align(), said.dereferenceable(), said.excluded_classes(), said.ranges())
    )
}

/// The function's code, with what its attribute groups and metadata stand for.
fn spelling(function: Function<'_>) -> Vec<String> {
    let modes = [irfold::FloatFormat::Single, irfold::FloatFormat::Double]
        .map(|format| function.denormal_mode(format));
    let mut lines = vec![
        promises(function.result_attributes()),
        format!("{modes:?} {}", function.null_pointer_is_valid()),
    ];
    lines.extend(
        function.params().iter().map(|param| format!("{param} {}", promises(param.attributes()))),
    );
    lines.extend(function.instructions().map(|instruction| {
        let attributes = promises(irfold::Value::from(instruction).attributes());
        let group = instruction.attributes(AttributePlace::Function);
        format!("{} {instruction} {attributes} {group:?}", instruction.block())
    }));
    lines
}

struct Pair<'a, 'b> {
    before: Function<'a>,
    after: Function<'b>,
}

impl Claim for Pair<'_, '_> {
    fn encode<'t>(&self, machine: &mut Machine<'t>) -> Encoded<Goal<'t>> {
        let source = Run::of(machine, self.before, Side::Source)?;
        let target = Run::of(machine, self.after, Side::Target)?;
        if !source
            .events
            .iter()
            .map(|event| &event.kind)
            .eq(target.events.iter().map(|event| &event.kind))
        {
            return Err(Unsupported(
                "the two functions do not make the same calls and stores".into(),
            ));
        }
        if source.numbered_allocas != target.numbered_allocas && target.numbered_allocas > 0 {
            machine.doubt(
                None,
                machine.terms.bool(true),
                "which unnamed allocas correspond".into(),
            );
        }
        let mut effects_differ = vec![source.returns ^ target.returns];
        for (old, new) in source.events.iter().zip(&target.events) {
            new.require_contract_of(old)?;
            let refines = new.args.iter().zip(&old.args).map(|(new, &old)| new.refines(old));
            effects_differ.push(old.happens ^ new.happens);
            effects_differ.extend(refines.map(|refines| old.happens & !refines));
        }
        Ok(Goal {
            source: source.result,
            target: target.result,
            source_ub: source.ub,
            target_ub: target.ub,
            effects_differ,
        })
    }
}
