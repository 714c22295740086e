//! Spells the top-level entities that have no text of their own, or whose text no longer holds.

use super::Printer;
use crate::ir::{AddressSpace, GlobalFlags, GlobalId, Interface, Linkage, Node, TypeId};
use crate::text::{GlobalText, Writer};

/// What a global has besides its entry in the pool.
#[derive(Default)]
pub(crate) struct Header<'a> {
    pub(crate) interface: Interface,
    pub(crate) carried: GlobalText<'a>,
    /// The text that `carried` was read from.
    pub(crate) source: &'a [u8],
}

impl Printer<'_> {
    /// `%name = type { ... }`
    pub(crate) fn struct_definition(&mut self, ty: TypeId) {
        self.ty(ty);
        self.out.push(" = type ");
        self.struct_body(ty);
    }

    /// A variable, up to where its initializer goes.
    pub(crate) fn variable_head(&mut self, id: GlobalId, header: &Header<'_>) {
        let global = self.pool.global(id);
        let flag = |flag| global.flags.contains(flag);
        self.global_name(id);
        self.out.push(" =");
        self.word(!flag(GlobalFlags::DEFINED) && global.linkage == Linkage::External, "external");
        self.linking(id, header);
        self.address(id, AddressSpace(0));
        self.word(flag(GlobalFlags::EXTERNALLY_INITIALIZED), "externally_initialized");
        self.out.push(if flag(GlobalFlags::CONSTANT) { " constant " } else { " global " });
        self.ty(global.value_type);
    }

    /// What follows a variable's initializer.
    pub(crate) fn variable_tail(&mut self, id: GlobalId, header: &Header<'_>) {
        self.properties(", ", header);
        self.alignment(self.pool.global(id).align);
        self.attachments(", ", header);
    }

    /// A `define` up to its `{` if there is a body, and else a `declare`.
    pub(crate) fn function(&mut self, id: GlobalId, header: &Header<'_>, body: Option<Writer<'_>>) {
        let (global, interface) = (self.pool.global(id), &header.interface);
        let Some(signature) = self.pool.types.signature(global.value_type) else { return };
        self.out.push(if body.is_some() { "define" } else { "declare" });
        if body.is_none() {
            self.attachments(" ", header);
        }
        self.linking(id, header);
        interface.convention.as_deref().inspect(|convention| self.word(true, convention));
        self.attributes(&interface.result);
        self.out.push(" ");
        self.ty(signature.result);
        self.out.push(" ");
        self.global_name(id);
        let mut names = body.map(|body| body.function.params());
        let params = signature.params.iter().enumerate();
        self.parameters(params, signature.variadic, |printer, (position, &ty)| {
            printer.ty(ty);
            printer.attributes(interface.arguments.get(position).map_or(&[], Vec::as_slice));
            if let Some(body) = body
                && let Some(param) = names.as_mut().and_then(Iterator::next)
            {
                printer.out.push(" ");
                body.value(param.into(), printer.out);
            }
        });
        self.address(id, self.pool.layout.program_space);
        self.attributes(&interface.function);
        if let Some(align) = global.align {
            self.out.show(format_args!(" align {}", align.bytes()));
        }
        self.properties(" ", header);
        if body.is_some() {
            self.attachments(" ", header);
        }
    }

    fn word(&mut self, present: bool, word: impl AsRef<[u8]>) {
        if present {
            self.out.push(" ");
            self.out.push(word);
        }
    }

    fn linking(&mut self, id: GlobalId, header: &Header<'_>) {
        let (global, carried) = (self.pool.global(id), &header.carried);
        let (flag, is_local) = (|flag| global.flags.contains(flag), global.linkage.is_local());
        self.word(global.linkage != Linkage::External, global.linkage.name());
        self.word(flag(GlobalFlags::DSO_LOCAL) && !is_local, "dso_local");
        self.word(flag(GlobalFlags::HIDDEN), "hidden");
        self.word(flag(GlobalFlags::PROTECTED), "protected");
        if let Some(storage) = carried.dll_storage.filter(|_| !is_local) {
            // What this module defines, it does not import.
            let is_own =
                flag(GlobalFlags::DEFINED) && global.linkage != Linkage::AvailableExternally;
            self.word(!(is_own && storage == b"dllimport"), storage);
        }
        carried.thread_local.inspect(|spelling| self.word(true, spelling));
    }

    /// `implied` is the address space that a reader assumes if none is named.
    fn address(&mut self, id: GlobalId, implied: AddressSpace) {
        let global = self.pool.global(id);
        self.word(global.flags.contains(GlobalFlags::UNNAMED_ADDR), "unnamed_addr");
        self.word(global.flags.contains(GlobalFlags::LOCAL_UNNAMED_ADDR), "local_unnamed_addr");
        let space = self.pool.types.address_space(global.ty).unwrap_or_default();
        if space != implied || space.0 != 0 {
            self.out.show(format_args!(" addrspace({})", space.0));
        }
    }

    fn properties(&mut self, separator: &str, header: &Header<'_>) {
        for property in &header.carried.properties {
            self.out.push(separator);
            self.out.push(property);
        }
    }

    fn attachments(&mut self, separator: &str, header: &Header<'_>) {
        for attachment in &header.carried.attachments {
            self.out.push(separator);
            self.out.metadata_name(&attachment.kind);
            self.out.push(" ");
            self.out.node(attachment.node, header.source);
        }
    }
}

impl super::Text {
    /// A reference to a node of `source`, or the node itself if it has no number.
    pub(crate) fn node(&mut self, node: Node, source: &[u8]) {
        match node {
            Node::Numbered(number) => self.show(format_args!("!{number}")),
            Node::Inline(span) => self.push(&source[span.range()]),
        }
    }
}
