//! The shortcut for direct calls.

use crate::ir::{Opcode, TypeId, Value, ValueAttrs, ValueFlags};
use crate::text::Role;
use crate::text::read::body::Body;
use crate::text::read::call::Head;
use crate::text::read::function_attributes::FunctionAttributes;
use crate::text::read::line::Line;
use crate::text::read::scan::is;

impl<'a> Body<'a, '_> {
    /// A call whose text, up to the arguments, the full grammar has read before.
    #[inline(never)]
    pub(super) fn common_call(&mut self, mut line: Line<'a>) -> Option<()> {
        let start = line.offset();
        line.pass_to(|bytes| is(bytes, b'@') | is(bytes, b'\n'))?;
        line.pass_to(|bytes| is(bytes, b'(') | is(bytes, b'\n'))?;
        let mut head: Head = *self.state.heads.get(self.text.get(start..line.offset())?)?;
        line.expect(b"(")?;
        self.line_arguments(&mut line, head.signature)?;

        let mut attributes = FunctionAttributes::default();
        attributes.attrs.flags = head.convention;
        if line.eat(b" #") {
            attributes.merge(self.symbols().attribute_groups.get(&line.number()?)?);
        }
        self.state.parts.blocks.clear();
        if head.opcode == Opcode::Invoke {
            line.expect(b"\n          to ")?;
            let normal = self.line_successor(&mut line)?;
            line.expect(b" unwind ")?;
            let unwind = self.line_successor(&mut line)?;
            self.state.parts.blocks.extend([normal, unwind]);
        }
        let attrs = self.line_value_attachments(line, head.result)?;
        // Attributes or bundles might follow in the next line.
        let goes_on = match self.peek() {
            _ if head.opcode == Opcode::Invoke => false,
            b'%' => false,
            b'#' => self.byte(self.at + 1) != b'd',
            _ if self.sees(b"call ") || self.sees(b"br ") => false,
            _ => !self.keyword().0.starts_instruction(),
        };
        if goes_on {
            return None;
        }
        head.result_attrs.range = head.result_attrs.range.or(attrs.range);
        self.state.parts.bundles.clear();
        self.state.parts.hidden.clear();
        self.add_call(&head, attributes.attrs);
        Some(())
    }

    /// Reads on from the `(`.
    #[inline(always)]
    fn line_arguments(&mut self, line: &mut Line<'a>, signature: TypeId) -> Option<()> {
        self.state.parts.values.clear();
        self.state.parts.attrs.clear();
        let mut more = !line.eat(b")");
        while more {
            let (ty, value) = self.line_argument(line)?;
            let signature = self.pool.types.signature(signature)?;
            let position = self.state.parts.values.len();
            if signature.params.get(position).map_or(!signature.variadic, |&wanted| wanted != ty) {
                return None;
            }
            self.state.parts.values.push(value);
            more = line.eat(b", ");
            if !more {
                line.expect(b")")?;
            }
        }
        (self.state.parts.values.len() >= self.pool.types.signature(signature)?.params.len())
            .then_some(())
    }

    #[inline(always)]
    fn line_argument(&mut self, line: &mut Line<'a>) -> Option<(TypeId, Value)> {
        if line.eat(b"metadata !") {
            self.line_node(line)?;
            return Some((TypeId::METADATA, self.opaque_metadata().into()));
        }
        let ty = self.line_type(line)?;
        line.expect(b" ")?;
        let flags = if line.eat(b"noundef ") { ValueFlags::NOUNDEF } else { ValueFlags::NONE };
        if line.peek()?.is_ascii_lowercase()
            && !matches!(&line.window()?, b"true" | b"fals" | b"null")
        {
            (self.end, self.at) = (line.offset() - 1, line.offset());
            let attrs = self
                .value_attrs()
                .ok()
                .filter(|attrs| !attrs.flags.contains(ValueFlags::UNKNOWN))?;
            self.check_attrs(0, &attrs, ty).ok()?;
            self.state.parts.describe_argument(ValueAttrs { flags: attrs.flags | flags, ..attrs });
            line.pass_until(self.at)?;
        } else {
            self.state.parts.describe_argument(ValueAttrs { flags, ..ValueAttrs::default() });
        }
        Some((ty, self.line_value(line, ty, Role::Use)?))
    }
}
