//! Describes folds in the terms of the input.

use crate::Rule;
use crate::ir::{Function, Id, Inst, InstId, Local, Pool, Span, TypeId, Value, ValueKind};
use crate::passes::{Change, History};
use crate::text::{Index, Name, Printer, SourceLocation, SourceLocator, Sourced};

/// A larger operand is only outlined, since many folds may share it.
const MAX_OPERAND_BYTES: u64 = 256;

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
    operands: Vec<String>,
    premises: Vec<String>,
    source: Option<SourceLocation>,
}

impl Fold {
    /// `instruction` and `name` spell what the input has.
    pub(super) fn new(
        pool: &Pool,
        function: &Function,
        history: History<'_>,
        change: &Change,
        instruction: Option<String>,
        name: impl Fn(InstId) -> Option<String>,
    ) -> Self {
        let Inst { opcode, ty, .. } = function[change.inst];
        let instruction = instruction.unwrap_or_else(|| match ty {
            TypeId::VOID => format!("{} ...", opcode.name()),
            _ => format!("%{} = {} ...", made_up_name(change.inst), opcode.name()),
        });
        let spell = |value: Value| match value.kind() {
            ValueKind::Const(id) => Printer::to_string(pool, |printer| printer.constant(id)),
            ValueKind::Inst(inst) => {
                format!("%{}", name(inst).unwrap_or_else(|| made_up_name(inst)))
            }
        };
        let typed = |&operand: &Value| {
            let ty = function.type_of(pool, operand);
            let is_large = pool.fixed_size(ty).is_some_and(|size| size > MAX_OPERAND_BYTES);
            format!(
                "{} {}",
                pool.type_text(ty),
                if is_large { "...".into() } else { spell(operand) }
            )
        };
        let operands = function.operands(change.inst).iter();
        let premises = history.premises.get(&change.inst).into_iter().flatten();
        Self {
            function: String::from_utf8_lossy(&pool.global(function.global()).name).into_owned(),
            span: Span::default(),
            line: 0,
            source: None,
            instruction,
            ty: pool.type_text(ty),
            replacement: change.replacement.map(spell).unwrap_or_default(),
            rule: Rule(change.reason),
            operands: operands.filter(|_| change.reason.is_constant_fold()).map(typed).collect(),
            premises: (premises.filter(|_| change.replacement.is_some()))
                .map(|premise| format!("{} {}", spell(premise.value.into()), premise.claim))
                .collect(),
        }
    }

    /// [`locate`] is yet to give it its line.
    pub(super) fn in_text(sourced: Sourced<'_>, history: History<'_>, change: &Change) -> Self {
        let Sourced { index, pool, function, spans, .. } = sourced;
        let text = |span: Span| String::from_utf8_lossy(&index.text[span.range()]).into_owned();
        let name = |inst| match spans.name(Local::Inst(inst)) {
            Name::Text(name) => Some(text(name)),
            Name::Number(number) => Some(number.to_string()),
            Name::None => None,
        };
        let origin = Some(function[change.inst].origin).filter(|origin| !origin.is_empty());
        let span = origin.unwrap_or(Span { end: spans.body.start, ..spans.body });
        Self { span, ..Self::new(pool, function, history, change, origin.map(text), name) }
    }

    pub(super) fn at(self, source: Option<SourceLocation>) -> Self {
        Self { source, ..self }
    }

    /// The name of the function, without its `@`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The line of the input on which the instruction starts, from 1. For one that a pass has made,
    /// that on which the function's body starts. Bitcode has no lines, and gives 0.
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

    /// If the rule is `constant_fold`, the operands as they were folded, such as `i32 6`. One of over
    /// 256 bytes is outlined, as in `<64 x i64> ...`.
    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.operands.iter().map(String::as_str)
    }

    /// If the analysis decided a comparison, what it knew of the operands, such as
    /// `%x has range 0..=255`. Then the conditions in force that bear on them, such as `%c is true`.
    /// These are for people to read, and their wording may change.
    pub fn premises(&self) -> impl Iterator<Item = &str> {
        self.premises.iter().map(String::as_str)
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
