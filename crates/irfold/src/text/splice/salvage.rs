//! Rewrites the debug records that name a deleted value.

use super::{Simplified, Speller};
use crate::ir::{Describes, Salvage};
use crate::text::{DebugKind, DebugRecord, Printer, Span, Text};

/// Rewrites each location of `record` that names a deleted value. The new text goes to `out`, and
/// `edit` learns which span of the input each piece replaces.
pub(super) fn record(
    speller: Speller<'_>,
    record: &DebugRecord,
    out: &mut Text,
    edit: &mut impl FnMut(Span, Span),
) {
    let Simplified { index, pool, function, spans, changes } = speller.simplified;
    let describes = match record.kind {
        DebugKind::Value | DebugKind::Assign => Describes::Value,
        DebugKind::DeclareValue => Describes::SingleValue,
        DebugKind::Declare | DebugKind::Label => Describes::Address,
    };
    for (location, describes) in
        [(&record.location, describes), (&record.address, Describes::Address)]
    {
        let Some(location) = location else { continue };
        let range = location.operands.start as usize..location.operands.end as usize;
        let operands = spans.debug_operands[range].iter().map(|&operand| changes.resolve(operand));
        if !operands.clone().filter_map(|value| value.as_inst()).any(|inst| changes.is_gone(inst)) {
            continue;
        }
        let mut salvage = Salvage {
            pool,
            function,
            resolve: &|value| changes.resolve(value),
            is_erased: &|inst| changes.is_gone(inst),
            describes,
            may_compare: index.text[record.span.start as usize] == b'#',
            operands: operands.collect(),
            program: Vec::new(),
        };
        // Without an edit the deleted value becomes `undef`, as it does in any metadata.
        let expression = index.debug_expression(location.expression);
        let Some(expression) = expression.and_then(|old| salvage.run(old, location.list)) else {
            continue;
        };

        let start = out.bytes.len();
        let is_list = location.list || salvage.operands.len() > 1;
        out.push(if is_list { "!DIArgList(" } else { "" });
        for (position, &value) in salvage.operands.iter().enumerate() {
            out.push(if position == 0 { "" } else { ", " });
            Printer::new(pool, out).ty(function.type_of(pool, value));
            out.push(" ");
            speller.value(value, out);
        }
        out.push(if is_list { ")" } else { "" });
        let middle = out.bytes.len();
        out.debug_expression(&expression);
        edit(location.span, Span::new(start, middle));
        edit(location.expression, Span::new(middle, out.bytes.len()));
    }
}
