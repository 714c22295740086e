//! Describes folds in terms of the input's text.

use crate::Rule;
use crate::ir::{Id, InstId, Span, TypeId, ValueKind};
use crate::text::{Index, Name, Printer, SourceLocation, SourceLocator, Sourced};

/// One instruction that was replaced, removed or changed, and why.
#[derive(Clone, Debug)]
pub struct Fold {
    function: String,
    span: Span,
    line: usize,
    instruction: String,
    ty: String,
    replacement: String,
    rule: Rule,
    source: Option<SourceLocation>,
}

impl Fold {
    pub(super) fn new(sourced: Sourced<'_>, fold: &crate::passes::Change) -> Self {
        let Sourced { index, pool, function, spans, .. } = sourced;
        let (span, ty) = (function[fold.inst].origin, pool.type_text(function[fold.inst].ty));
        let instruction = match (span.is_empty(), function[fold.inst].opcode.name()) {
            (false, _) => String::from_utf8_lossy(&index.text[span.range()]).into_owned(),
            (true, opcode) if function[fold.inst].ty == TypeId::VOID => format!("{opcode} ..."),
            (true, opcode) => format!("%{} = {opcode} ...", made_up_name(fold.inst)),
        };
        let span =
            if span.is_empty() { Span { end: spans.body.start, ..spans.body } } else { span };
        let replacement =
            Printer::to_string(pool, |printer| match fold.replacement.map(|value| value.kind()) {
                None => {}
                Some(ValueKind::Const(id)) => printer.constant(id),
                Some(ValueKind::Inst(inst)) => {
                    printer.out.push("%");
                    match spans.name(crate::ir::Local::Inst(inst)) {
                        Name::Text(name) => printer.out.push(&index.text[name.range()]),
                        Name::Number(number) => printer.out.number(number),
                        Name::None => printer.out.push(made_up_name(inst)),
                    }
                }
            });
        Self {
            function: String::from_utf8_lossy(&pool.global(function.global()).name).into_owned(),
            span,
            line: 0,
            source: None,
            instruction,
            ty,
            replacement,
            rule: Rule(fold.reason),
        }
    }

    /// The name of the function, without its `@`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The line of the input on which the instruction starts, from 1. For one that a pass has made,
    /// that on which the function's body starts.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The instruction as the input spells it. Earlier folds may have replaced its operands. One that
    /// a pass has made is outlined, as in `%new.7 = phi ...`.
    pub fn instruction(&self) -> &str {
        &self.instruction
    }

    /// The type of the instruction's result.
    pub fn ty(&self) -> &str {
        &self.ty
    }

    /// The value that took its place, such as `7` or `%x`. Names are those of the input. Empty if
    /// no value did, as for a store or a branch.
    pub fn replacement(&self) -> &str {
        &self.replacement
    }

    /// The rule that made the fold.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Where the instruction came from, if it has debug info.
    pub fn source_location(&self) -> Option<&SourceLocation> {
        self.source.as_ref()
    }
}

/// What a report calls an instruction that the input does not have.
fn made_up_name(inst: InstId) -> String {
    format!("new.{}", inst.index())
}

/// Gives each fold its line, in one pass over the text, and its place in the program's source.
pub(super) fn locate(folds: &mut [Fold], index: &Index<'_>) {
    let mut in_text_order: Vec<_> = folds.iter_mut().collect();
    in_text_order.sort_by_key(|fold| fold.span.start);
    let (mut at, mut line, mut locator) = (0, 1, SourceLocator::new(index));
    for fold in in_text_order {
        let start = fold.span.range().start;
        line += memchr::memchr_iter(b'\n', &index.text[at..start]).count();
        (at, fold.line, fold.source) = (start, line, locator.locate(fold.span));
    }
}
