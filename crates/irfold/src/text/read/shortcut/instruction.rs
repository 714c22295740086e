//! The shortcuts for branches, memory accesses, arithmetic, phis and debug records.

use crate::ir::{
    Access, AddressSpace, Align, DebugForm, DebugKind, DebugLocation, DebugRecord, Detail, Flags,
    Node, Op, Opcode, SlotRole, TypeId, Typed, Value, ValueAttrs,
};
use crate::text::read::body::Body;
use crate::text::read::keyword::Keyword;
use crate::text::read::line::Line;
use crate::text::{Role, Span};

/// The most operands of a `getelementptr` that its shortcut takes.
const GEP_OPERANDS: usize = 4;

/// Whether `ty` is one of the integers whose type rules are not worth a call.
#[inline(always)]
fn is_short_int(ty: TypeId) -> bool {
    matches!(ty, TypeId::BOOL | TypeId::I8 | TypeId::I16 | TypeId::I32 | TypeId::I64)
}

impl<'a> Body<'a, '_> {
    #[inline(always)]
    pub(super) fn common_instruction(&mut self, mut line: Line<'a>) -> Option<()> {
        match line.peek()? {
            b'a' if line.eat(b"alloca ") => return self.common_alloca(line),
            b'e' if line.eat(b"extractvalue ") => return self.common_extract_value(line),
            b'u' if line.eat(b"unreachable") => {
                self.line_finish(line)?;
                return self.emit(
                    Opcode::Unreachable,
                    Flags::NONE,
                    TypeId::VOID,
                    &[],
                    Detail::None,
                );
            }
            b'b' if line.eat(b"br ") => return self.common_branch(line),
            b'c' | b'i' | b't' if matches!(&line.window()?, b"call" | b"invo" | b"tail") => {
                return self.common_call(line);
            }
            b'g' if line.eat(b"getelementptr ") => return self.common_gep(line),
            b'l' if line.eat(b"load ") => return self.common_load(line),
            b'p' if line.eat(b"phi ") => return self.common_phi(line),
            b's' if line.eat(b"store ") => return self.common_store(line),
            _ => {}
        }
        let keyword = if line.eat(b"icmp") { Keyword::ICmp } else { self.line_word(&mut line)? };
        line.expect(b" ")?;
        match keyword {
            Keyword::ICmp => {
                let Keyword::Predicate(Some(predicate), _) = self.line_word(&mut line)? else {
                    return None;
                };
                line.expect(b" ")?;
                self.common_binary(line, Opcode::ICmp(predicate), Flags::NONE)
            }
            Keyword::Opcode(opcode) if opcode.is_binary() => {
                self.common_binary(line, opcode, opcode.allowed_flags())
            }
            Keyword::Opcode(opcode) if opcode.is_cast() => self.common_cast(line, opcode),
            _ => None,
        }
    }

    #[inline(always)]
    fn emit(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        ty: TypeId,
        operands: &[Value],
        detail: Detail,
    ) -> Option<()> {
        self.state.function.push(
            self.block,
            Op { opcode, flags, ty, operands, source: None },
            &[],
            detail,
        );
        Some(())
    }

    #[inline(always)]
    fn common_branch(&mut self, mut line: Line<'a>) -> Option<()> {
        if !line.eat(b"i1 ") {
            let target = self.line_successor(&mut line)?;
            self.line_finish(line)?;
            let blocks = self.state.function.add_blocks(&[target]);
            return self.emit(Opcode::Br, Flags::NONE, TypeId::VOID, &[], Detail::Blocks(blocks));
        }
        let condition = self.line_value(&mut line, TypeId::BOOL, Role::Use)?;
        line.expect(b", ")?;
        let taken = self.line_successor(&mut line)?;
        line.expect(b", ")?;
        let other = self.line_successor(&mut line)?;
        self.line_finish(line)?;
        let blocks = self.state.function.add_blocks(&[taken, other]);
        self.emit(Opcode::Br, Flags::NONE, TypeId::VOID, &[condition], Detail::Blocks(blocks))
    }

    /// `, ptr %p, align 4`
    #[inline(always)]
    fn line_access(&mut self, line: &mut Line<'a>) -> Option<(Value, Access)> {
        line.expect(b", ptr ")?;
        self.saw_ptr = true;
        let address = self.line_value(line, TypeId::PTR, Role::Use)?;
        line.expect(b", align ")?;
        let align = Align::new(line.number()?.into())?;
        Some((address, Access { align: Some(align), ..Access::default() }))
    }

    #[inline(always)]
    fn common_load(&mut self, mut line: Line<'a>) -> Option<()> {
        let ty = self.line_type(&mut line)?;
        let (address, mut access) = self.line_access(&mut line)?;
        let attrs = self.line_value_attachments(line, ty)?;
        access.attrs =
            (attrs != ValueAttrs::default()).then(|| self.state.function.add_load_attrs(attrs));
        self.emit(Opcode::Load, Flags::NONE, ty, &[address], Detail::Access(access))
    }

    #[inline(always)]
    fn common_store(&mut self, mut line: Line<'a>) -> Option<()> {
        let stored = self.line_operand(&mut line)?;
        let (address, access) = self.line_access(&mut line)?;
        self.line_finish(line)?;
        self.emit(
            Opcode::Store,
            Flags::NONE,
            TypeId::VOID,
            &[stored.value, address],
            Detail::Access(access),
        )
    }

    #[inline(always)]
    fn common_gep(&mut self, mut line: Line<'a>) -> Option<()> {
        let mut flags = if line.eat(b"inbounds ") { Flags::INBOUNDS } else { Flags::NONE };
        if line.eat(b"nuw ") {
            flags |= Flags::NUW;
        }
        let source = self.line_type(&mut line)?;
        line.expect(b", ")?;
        let (mut operands, mut count) = ([self.line_operand(&mut line)?; GEP_OPERANDS], 1);
        while let [b',', b' ', b'i', _] = line.window()? {
            line.pass(2)?;
            *operands.get_mut(count)? = self.line_operand(&mut line)?;
            count += 1;
        }
        let ty =
            self.pool.result_type(Opcode::GetElementPtr, Some(source), &operands[..count]).ok()?;
        self.line_finish(line)?;
        self.emit(
            Opcode::GetElementPtr,
            flags,
            ty,
            &operands.map(|operand| operand.value)[..count],
            Detail::Gep(source),
        )
    }

    #[inline(always)]
    fn common_binary(&mut self, mut line: Line<'a>, opcode: Opcode, allowed: Flags) -> Option<()> {
        let (flags, ty) = self.line_flags_and_type(&mut line, allowed)?;
        line.expect(b" ")?;
        let left = self.line_value(&mut line, ty, Role::Use)?;
        line.expect(b", ")?;
        let right = self.line_value(&mut line, ty, Role::Use)?;
        let ty = match opcode {
            Opcode::ICmp(_) if ty == TypeId::PTR || is_short_int(ty) => TypeId::BOOL,
            _ if opcode.is_int_binary() && is_short_int(ty) => ty,
            _ => {
                let operands = [left, right].map(|value| Typed { ty, value });
                self.pool.result_type(opcode, None, &operands).ok()?
            }
        };
        self.line_finish(line)?;
        self.emit(opcode, flags, ty, &[left, right], Detail::None)
    }

    #[inline(always)]
    fn common_cast(&mut self, mut line: Line<'a>, opcode: Opcode) -> Option<()> {
        let (flags, from) = self.line_flags_and_type(&mut line, opcode.allowed_flags())?;
        line.expect(b" ")?;
        let value = self.line_value(&mut line, from, Role::Use)?;
        line.expect(b" to ")?;
        let to = self.line_type(&mut line).filter(|&to| self.pool.can_cast(opcode, from, to))?;
        // The type might go on in the next line.
        self.line_finish(line).filter(|()| !matches!(self.peek(), b'*' | b'(' | b'a'))?;
        self.emit(opcode, flags, to, &[value], Detail::None)
    }

    #[inline(never)]
    fn common_alloca(&mut self, mut line: Line<'a>) -> Option<()> {
        let allocated = self.line_type(&mut line)?;
        line.expect(b", align ")?;
        let align = Some(Align::new(line.number()?.into())?);
        // After a comma there might be an address space.
        self.leave(line).filter(|goes_on| !goes_on)?;
        let ty = self.pointer_to(allocated, AddressSpace::default());
        self.emit(
            Opcode::Alloca,
            Flags::NONE,
            ty,
            &[],
            Detail::Alloca { allocated, align, role: SlotRole::Ordinary },
        )
    }

    #[inline(never)]
    fn common_extract_value(&mut self, mut line: Line<'a>) -> Option<()> {
        let aggregate = self.line_operand(&mut line)?;
        line.expect(b", ")?;
        let value = self.small_int(TypeId::I32, line.number()?.into())?.into();
        let operands = [aggregate, Typed { ty: TypeId::I32, value }];
        let ty = self.pool.result_type(Opcode::ExtractValue, None, &operands).ok()?;
        self.line_finish(line)?;
        self.emit(Opcode::ExtractValue, Flags::NONE, ty, &[aggregate.value, value], Detail::None)
    }

    #[inline(never)]
    fn common_phi(&mut self, mut line: Line<'a>) -> Option<()> {
        let ty = self.line_type(&mut line).filter(|_| self.may_add_phi())?;
        self.state.parts.values.clear();
        self.state.parts.blocks.clear();
        line.expect(b" [ ")?;
        loop {
            let value = self.line_value(&mut line, ty, Role::Use)?;
            line.expect(b", %")?;
            let block = self.line_block(&mut line)?;
            self.state.parts.values.push(value);
            self.state.parts.blocks.push(block);
            if !line.eat(b" ], [ ") {
                break;
            }
        }
        line.expect(b" ]")?;
        self.line_finish(line)?;
        self.add_with_blocks(Opcode::Phi, Flags::NONE, ty).ok()
    }

    pub(super) fn common_debug_record(&mut self, mut line: Line<'a>) -> Option<()> {
        let start = line.offset();
        let kind = if line.eat(b"#dbg_value(") {
            DebugKind::Value
        } else {
            line.expect(b"#dbg_declare(").map(|()| DebugKind::Declare)?
        };
        let operand_start = line.offset();
        let ty =
            line.peek().filter(|&first| first != b'!').and_then(|_| self.line_type(&mut line))?;
        line.expect(b" ")?;
        let value = self.line_value(&mut line, ty, self.metadata_role())?;
        let operand = Span::new(operand_start, line.offset());
        line.expect(b", !")?;
        let variable = Some(Node::Numbered(self.line_node(&mut line)?));
        line.expect(b", ")?;
        let expression_start = line.offset();
        if !line.eat(b"!DIExpression()") {
            self.delegate(&mut line, |this| this.node())?;
        }
        let expression = Span::new(expression_start, line.offset());
        line.expect(b", !")?;
        let source_location = Some(Node::Numbered(self.line_node(&mut line)?));
        line.expect(b")")?;
        self.finish_line(line.offset());

        let location = DebugLocation {
            operands: self.state.function.debug.add_operands(&[value]),
            is_list: false,
            origin: operand,
            expression,
            has_new_operands: false,
            computed: None,
        };
        self.add_debug_record(DebugRecord {
            kind,
            form: DebugForm::Record,
            origin: Span::new(start, line.offset()),
            variable,
            source_location,
            location: Some(location),
            address: None,
        });
        Some(())
    }
}
