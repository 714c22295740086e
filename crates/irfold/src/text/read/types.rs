//! The grammar of types.

use smallvec::SmallVec;

use super::lexer::{Fault, Lexer, Parsed, is_trivia};
use super::list::List;
use super::names::unescape;
use super::parser::{Expansion, NamedType, Parser, Scope};
use super::scan::{self, WINDOW, is};
use crate::ir::{AddressSpace, Lanes, Signature, TargetType, Type, TypeId};
use crate::num::{FloatFormat, Width};
use crate::text::Span;

pub(super) type TypeList = SmallVec<[TypeId; 8]>;

/// The type that one word spells, integers and pointers aside.
fn simple_type(word: &[u8]) -> Option<Type> {
    Some(match word {
        b"void" => Type::Void,
        b"label" => Type::Label,
        b"metadata" => Type::Metadata,
        b"token" => Type::Token,
        b"x86_amx" => Type::X86Amx,
        b"x86_mmx" => Type::X86Mmx,
        b"half" => Type::Float(FloatFormat::Half),
        b"bfloat" => Type::Float(FloatFormat::BFloat),
        b"float" => Type::Float(FloatFormat::Single),
        b"double" => Type::Float(FloatFormat::Double),
        b"x86_fp80" => Type::Float(FloatFormat::X87),
        b"fp128" => Type::Float(FloatFormat::Quad),
        b"ppc_fp128" => Type::Float(FloatFormat::DoubleDouble),
        _ => return None,
    })
}

pub(super) fn starts_type(word: &[u8]) -> bool {
    matches!(word, b"ptr" | b"target" | [b'i' | b'b', b'0'..=b'9', ..])
        || simple_type(word).is_some()
}

/// The commonest types, when a blank or a comma follows: the type, and its length.
#[inline(always)]
pub(super) fn short_type(bytes: [u8; 4]) -> Option<(TypeId, usize)> {
    // Their second bytes differ in the low three bits, so one comparison finds any of them.
    static TYPES: [(u32, u32, TypeId, u8); 8] = {
        let spelled: [(&[u8; 4], _); 5] = [
            (b"ptr\0", TypeId::PTR),
            (b"i8\0\0", TypeId::I8),
            (b"i16\0", TypeId::I16),
            (b"i32\0", TypeId::I32),
            (b"i64\0", TypeId::I64),
        ];
        let (mut types, mut at) = ([(1, 0, TypeId::VOID, 0); 8], 0);
        while at < spelled.len() {
            let (word, ty) = spelled[at];
            let length = if word[2] == 0 { 2 } else { 3 };
            types[word[1] as usize % 8] =
                (u32::from_le_bytes(*word), (1 << (8 * length)) - 1, ty, length);
            at += 1;
        }
        types
    };
    let (word, (spelling, mask, ty, length)) =
        (u32::from_le_bytes(bytes), TYPES[usize::from(bytes[1]) % 8]);
    let next = (word >> (8 * length)) as u8;
    (word & mask == spelling && (next <= b' ') | (next == b',')).then_some((ty, length.into()))
}

impl<'a> Parser<'a, '_> {
    /// Any type, `void` and function types included.
    #[inline]
    pub(super) fn any_type(&mut self) -> Parsed<TypeId> {
        match self.common_type(true) {
            Some(ty) => Ok(ty),
            None => self.uncommon_type(),
        }
    }

    /// A type that a value can have.
    #[inline]
    pub(super) fn value_type(&mut self) -> Parsed<TypeId> {
        match self.common_type(false) {
            Some(ty) => Ok(ty),
            None => self.uncommon_value_type(),
        }
    }

    /// Most types are one of a few short words, before a space or comma and no suffix.
    #[inline(always)]
    fn common_type(&mut self, allow_void: bool) -> Option<TypeId> {
        let bytes: [u8; 8] = scan::window(self.text, self.at);
        let (ty, length) = match bytes {
            _ if let Some(short) = short_type(*bytes.first_chunk()?) => short,
            [b'i', b'1', b' ', ..] => (TypeId::BOOL, 2),
            [b'v', b'o', b'i', b'd', b' ', ..] if allow_void => (TypeId::VOID, 4),
            _ => return None,
        };
        // What follows the type must not continue it.
        let next = if bytes[length] == b' ' { length + 1 } else { length };
        if is_trivia(bytes[next]) || matches!(bytes[next], b'*' | b'(' | b'a') {
            return None;
        }
        (self.end, self.at) = (self.at + length, self.at + next);
        self.saw_ptr |= ty == TypeId::PTR;
        Some(ty)
    }

    #[inline(never)]
    fn uncommon_value_type(&mut self) -> Parsed<TypeId> {
        let start = self.at;
        let ty = self.uncommon_type()?;
        match self.pool.types.get(ty) {
            Type::Void | Type::Function(_) => {
                Err(self.wrong_type(start, ty, "the type of a value"))
            }
            _ => Ok(ty),
        }
    }

    /// A type that memory can hold.
    #[inline]
    pub(super) fn stored_type(&mut self) -> Parsed<TypeId> {
        let start = self.at;
        match self.value_type()? {
            ty @ (TypeId::LABEL | TypeId::METADATA) => {
                Err(self.wrong_type(start, ty, "a type that memory can hold"))
            }
            ty => Ok(ty),
        }
    }

    /// The type that memory can hold and that all of `text` from `offset` on spells, if any.
    pub(super) fn lone_type(&mut self, text: &'a [u8], offset: usize) -> Option<TypeId> {
        let first = *text.get(offset)?;
        // This word may be a label, and one such as `b1` must not be noted as LLVM 23's type.
        if first != b'%' && !starts_type(Lexer::new(text, offset).word())
            || matches!(text[offset..], [b'b', b'0'..=b'9', ..])
            || matches!(self.scope, Scope::Open { .. })
        {
            return None;
        }
        let here = std::mem::replace(&mut self.lexer, Lexer::new(text, offset));
        let ty = self.stored_type().ok().filter(|_| self.end == text.len());
        self.lexer = here;
        ty
    }

    /// As [`Self::stored_type`], for a type that is likely a struct's name.
    #[inline(never)]
    pub(super) fn long_type(&mut self) -> Parsed<TypeId> {
        if let Some((spelling, ty)) = self.caches.last_struct
            && self.sees(&self.text[spelling.range()])
        {
            self.at += spelling.range().len() - ",".len();
            self.end = self.at;
            return Ok(ty);
        }
        if self.peek() == b'%'
            && let Some((ident, end)) = self.ident_at(self.at + 1)
            && self.byte(end) == b','
            && let Some(NamedType { ty, abbreviation: None, .. }) = self.symbols().types.get(ident)
        {
            self.caches.last_struct = Some((Span::new(self.at, end + 1), ty));
            (self.end, self.at) = (end, end);
            return Ok(ty);
        }
        self.stored_type()
    }

    #[inline(never)]
    fn uncommon_type(&mut self) -> Parsed<TypeId> {
        let outer_deepest = std::mem::replace(&mut self.deepest, self.depth);
        let mut ty = self.base_type()?;
        loop {
            // Without its `*`, an `addrspace` is not part of the type.
            let space = self.address_space()?;
            ty = match self.peek() {
                b'*' => {
                    self.pass(1);
                    self.saw_star = true;
                    self.pointer_to(ty, space.unwrap_or_default())
                }
                _ if space.is_some() => return Err(self.expected("`*`")),
                b'(' => self.nested(|this| this.function_type(ty))?,
                _ => break,
            };
            self.reach(self.deepest - self.depth + 1)?;
        }
        self.deepest = self.deepest.max(outer_deepest);
        Ok(ty)
    }

    fn base_type(&mut self) -> Parsed<TypeId> {
        match self.peek() {
            b'%' => self.named_type(),
            b'[' | b'{' | b'<' => self.recurring_composite_type(),
            b'i' if self.byte(self.at + 1).is_ascii_digit() => {
                self.type_width("an integer").map(|width| self.pool.types.int(width))
            }
            b'b' if self.byte(self.at + 1).is_ascii_digit() => {
                self.caches.notes.saw_llvm_23 = true;
                self.type_width("a byte type")
                    .map(|width| self.pool.types.intern(Type::Byte(width)))
            }
            _ if self.eat_word("void") => Ok(TypeId::VOID),
            _ if self.eat_word("ptr") => {
                self.saw_ptr = true;
                let space = self.address_space()?.unwrap_or_default();
                if self.peek() == b'*' {
                    return Err(Fault::new(self.at, "`ptr` takes no `*`"));
                }
                Ok(self.pool.types.intern(Type::Pointer { space, pointee: None }))
            }
            _ if self.eat_word("target") => self.nested(Self::target_type),
            _ => {
                let word = self.word();
                let ty = simple_type(word).ok_or_else(|| self.expected("a type"))?;
                self.pass(word.len());
                Ok(self.pool.types.intern(ty))
            }
        }
    }

    /// Passes `i8` or `b8`.
    fn type_width(&mut self, kind: &str) -> Parsed<Width> {
        let parsed = scan::decimal(self.text, self.at + 1);
        let Some((width, end)) =
            parsed.and_then(|(bits, end)| Some((Width::new(bits.try_into().ok()?)?, end)))
        else {
            return Err(Fault::new(self.at, format!("{kind} has 1 to {} bits", Width::MAX.bits())));
        };
        self.finish(end);
        Ok(width)
    }

    fn named_type(&mut self) -> Parsed<TypeId> {
        let start = self.at;
        let ident = self.ident()?;
        if let Some(NamedType { ty, abbreviation, .. }) = self.symbols().types.get(ident) {
            let Expansion { depth, bytes } = abbreviation.unwrap_or_default();
            self.expanded = self.expanded.saturating_add(bytes);
            return self.reach(depth).map(|()| ty);
        }
        let Scope::Open { symbols, early } = &mut self.scope else {
            return Err(self.undefined("type", start));
        };
        let ty = self.pool.types.named_struct(&self.lexer.text[start..self.lexer.end]);
        symbols.types.insert(ident, NamedType { ty, abbreviation: None, defined: false });
        early.push(start);
        Ok(ty)
    }

    #[cold]
    pub(super) fn undefined(&self, kind: &str, offset: usize) -> Fault {
        Fault::new(offset, format!("undefined {kind} {}", self.quote(offset)))
    }

    /// Short types such as `{ ptr, i64 }` recur, so each is remembered by its spelling.
    fn recurring_composite_type(&mut self) -> Parsed<TypeId> {
        let (start, bytes) = (self.at, scan::window(self.text, self.at));
        let stops = |bytes| is(bytes, b']') | is(bytes, b'}') | is(bytes, b'>') | is(bytes, b'%');
        let length = scan::leading(bytes, |bytes| !stops(bytes)) + 1;
        let key = (length < WINDOW).then(|| scan::packed(bytes, length));
        if let Some((ty, depth)) = key.and_then(|key| self.caches.types.get(key[0] ^ key[1], key)) {
            self.reach(depth)?;
            self.pass(length);
            return Ok(ty);
        }
        let ty = self.nested(Self::composite_type)?;
        if let Some(key) = key.filter(|_| self.end == start + length) {
            self.caches.types.set(key[0] ^ key[1], key, (ty, self.deepest - self.depth));
        }
        Ok(ty)
    }

    fn composite_type(&mut self) -> Parsed<TypeId> {
        if let Some((fields, packed)) = self.struct_body()? {
            return Ok(self.pool.types.literal_struct(&fields, packed));
        }
        if self.eat(b'[') {
            let len = self.number()?;
            self.expect_word("x")?;
            let element = self.stored_type()?;
            self.expect(b']')?;
            return Ok(self.pool.types.intern(Type::Array { element, len }));
        }
        self.expect(b'<')?;
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let count_start = self.at;
        let count = self
            .number::<u64>()
            .ok()
            .and_then(|count| u32::try_from(count).ok())
            .filter(|&count| count > 0);
        let count = count.ok_or_else(|| {
            Fault::new(count_start, format!("a vector has 1 to {} lanes", u32::MAX))
        })?;
        self.expect_word("x")?;
        let (element_start, element) = (self.at, self.value_type()?);
        if !matches!(
            self.pool.types.get(element),
            Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Pointer { .. } | Type::Target(_)
        ) {
            return Err(self.wrong_type(
                element_start,
                element,
                "an integer, a float or a pointer",
            ));
        }
        self.expect(b'>')?;
        Ok(self.pool.types.vector(element, Lanes { count, scalable }))
    }

    /// Passes `{` or `<{` if one comes next, and says whether it was the second, which is packed.
    pub(super) fn open_struct(&mut self) -> Option<bool> {
        let mut after = self.lexer;
        let packed = after.eat(b'<');
        after.eat(b'{').then(|| {
            self.lexer = after;
            packed
        })
    }

    /// The fields of a struct, if one comes next, and whether it is packed.
    pub(super) fn struct_body(&mut self) -> Parsed<Option<(TypeList, bool)>> {
        let Some(packed) = self.open_struct() else { return Ok(None) };
        let mut fields = TypeList::new();
        let mut list = List::until(b'}');
        while list.next(self)? {
            fields.push(self.stored_type()?);
        }
        if packed {
            self.expect(b'>')?;
        }
        Ok(Some((fields, packed)))
    }

    fn function_type(&mut self, result: TypeId) -> Parsed<TypeId> {
        self.expect(b'(')?;
        let mut params = TypeList::new();
        let mut list = List::until(b')');
        while list.next_param(self)? {
            params.push(self.value_type()?);
        }
        self.signature(result, &params, list.variadic)
    }

    pub(super) fn signature(
        &mut self,
        result: TypeId,
        params: &[TypeId],
        variadic: bool,
    ) -> Parsed<TypeId> {
        if matches!(self.pool.types.get(result), Type::Function(_) | Type::Label | Type::Metadata) {
            return Err(Fault::new(
                self.end - 1,
                format!("a function cannot return {}", self.show(result)),
            ));
        }
        Ok(self.pool.types.function(Signature { result, params: params.into(), variadic }))
    }

    fn target_type(&mut self) -> Parsed<TypeId> {
        self.expect(b'(')?;
        let name = unescape(self.string()?).into();
        let (mut types, mut numbers) = (Vec::new(), Vec::new());
        while self.continues(b')')? {
            if self.peek().is_ascii_digit() || !numbers.is_empty() {
                numbers.push(self.number()?);
            } else {
                types.push(self.any_type()?);
            }
        }
        Ok(self.pool.types.target(TargetType {
            name,
            types: types.into(),
            numbers: numbers.into(),
        }))
    }

    /// `addrspace(...)`, if it comes next.
    #[inline]
    pub(super) fn address_space(&mut self) -> Parsed<Option<AddressSpace>> {
        // After `ret void` it may be the next block's label.
        let found = self.sees(b"addrspace") && self.label().is_none() && self.eat_word("addrspace");
        found.then(|| self.address_space_argument()).transpose()
    }

    fn address_space_argument(&mut self) -> Parsed<AddressSpace> {
        self.expect(b'(')?;
        let start = self.at;
        let space = if self.peek() == b'"' {
            let name = unescape(self.string()?);
            match &*name {
                b"A" => Some(self.pool.layout.alloca_space),
                b"G" => Some(self.pool.layout.global_space),
                b"P" => Some(self.pool.layout.program_space),
                name => self.symbols().address_spaces.get(name).copied(),
            }
        } else {
            Some(AddressSpace(self.number()?)).filter(|space| space.0 < 1 << 24)
        };
        let space = space.ok_or_else(|| {
            Fault::new(start, format!("{} is not an address space", self.quote(start)))
        })?;
        self.expect(b')').map(|()| space)
    }
}
