//! Makes an instruction fit to stand for a later one too: LLVM's `andIRFlags` and
//! `combineMetadataForCSE`.

use crate::ir::{
    Access, Attachment, Detail, Editor, InstId, Interface, Opcode, ValueAttrs, ValueFlags,
};

/// The attachments that speak of an instruction's own run, and so stay true while it stays where it
/// is. Any other may say that some results are poison, which the later one's users did not agree to.
const OWN_AFFAIRS: [&[u8]; 15] = [
    b"dbg",
    b"tbaa",
    b"alias.scope",
    b"noalias",
    b"noundef",
    b"dereferenceable",
    b"dereferenceable_or_null",
    b"invariant.load",
    b"invariant.group",
    b"llvm.access.group",
    b"nontemporal",
    b"nosanitize",
    b"annotation",
    b"prof",
    b"srcloc",
];

/// The attachments that make a result poison. Beside `!noundef` they rule that result out instead.
const CONSTRAINTS: [&[u8]; 4] = [b"range", b"nonnull", b"align", b"nofpclass"];

/// Whether `kept` can stand for `dropped`, which has the same operation and operands.
pub(super) fn is_possible(editor: &mut Editor<'_>, kept: InstId, dropped: InstId) -> bool {
    let (Some(first), Some(second)) = (editor.call(kept), editor.call(dropped)) else {
        return true;
    };
    if first.result_attrs != second.result_attrs {
        return false;
    }
    let callee = editor.callee(editor.pool, kept).filter(|_| editor[kept].opcode == Opcode::Call);
    // LLVM knows which of its intrinsics are convergent, whatever their declarations say.
    if callee.is_some_and(|callee| editor.pool.global(callee).name.starts_with(b"llvm."))
        && editor[kept].block != editor[dropped].block
    {
        return false;
    }
    let (ours, mut theirs) = (interface(editor, kept), interface(editor, dropped));
    // The attributes of an argument go with it where the two are commuted.
    if editor.operands(kept) != editor.operands(dropped) {
        theirs.arguments.swap(0, 1);
    }
    ours == theirs
}

/// What a call says itself, with an entry for each argument.
fn interface(editor: &mut Editor<'_>, call: InstId) -> Interface {
    let origin = editor[call].origin;
    let mut interface = match editor.carried(call) {
        Some(carried) => {
            carried.call.as_ref().map(|call| call.interface.clone()).unwrap_or_default()
        }
        None if origin.is_empty() => Interface::default(),
        None => editor.source.call(editor.pool, origin).interface,
    };
    interface.arguments.resize(editor.operands(call).len(), Vec::new());
    interface
}

/// Takes from `kept` each flag and attachment that could make its result poison where that of
/// `dropped` was not.
pub(super) fn keep_common_promises(editor: &mut Editor<'_>, kept: InstId, dropped: InstId) {
    editor.set_flags(kept, editor[kept].flags & editor[dropped].flags);

    let attrs = editor.result_attrs(editor.pool, kept);
    // A call has the same constraints as the other, or it would not have been merged.
    let keeps_constraints = attrs.is_noundef() || editor.call(kept).is_some();
    let is_safe = |attachment: &Attachment| {
        let kind = &*attachment.kind;
        OWN_AFFAIRS.contains(&kind) || keeps_constraints && CONSTRAINTS.contains(&kind)
    };
    if editor.attachments(editor.source, kept).iter().all(is_safe) {
        return;
    }
    let shared = editor.attachments(editor.source, dropped);
    editor
        .retain_attachments(kept, |attachment| is_safe(attachment) || shared.contains(attachment));
    if let Detail::Access(access @ Access { attrs: Some(_), .. }) = editor[kept].detail {
        let left = editor.attachments(editor.source, kept);
        let attrs =
            backed_by(attrs, |kind| left.iter().any(|attachment| *attachment.kind == *kind));
        editor.set_load_attrs(kept, access, attrs);
    }
}

/// What is left of `attrs` for a load that `has` attachments of only some kinds.
fn backed_by(mut attrs: ValueAttrs, has: impl Fn(&[u8]) -> bool) -> ValueAttrs {
    let nothing = ValueAttrs::default();
    attrs.range = attrs.range.filter(|_| has(b"range"));
    if !has(b"nonnull") {
        attrs.flags = attrs.flags.without(ValueFlags::NONNULL);
    }
    if !has(b"align") {
        attrs.align = nothing.align;
    }
    if !has(b"nofpclass") {
        attrs.never = nothing.never;
    }
    attrs
}
