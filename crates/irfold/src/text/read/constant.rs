//! The grammar of constants. Expressions are kept as written: nothing here folds.

use smallvec::SmallVec;

use super::keyword::Keyword;
use super::lexer::{Fault, Parsed};
use super::list::List;
use super::names::unescape;
use super::parser::Parser;
use crate::ir::{
    Const, ConstId, Flags, GlobalId, GlobalKind, InRange, Op, Opcode, Type, TypeId, Typed,
};
use crate::num::{Int, Width};

/// Whether a constant can start with `word`, operators aside.
#[inline]
pub(super) fn starts_constant(word: &[u8]) -> bool {
    matches!(
        word,
        b"null"
            | b"true"
            | b"false"
            | b"undef"
            | b"poison"
            | b"zeroinitializer"
            | b"none"
            | b"c"
            | b"splat"
            | b"blockaddress"
            | b"dso_local_equivalent"
            | b"no_cfi"
            | b"ptrauth"
            | b"asm"
            | [b'u' | b's' | b'f', b'0', b'x', ..]
    )
}

impl Parser<'_, '_> {
    /// A type, and a constant of it.
    pub(super) fn typed_constant(&mut self) -> Parsed<ConstId> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: TypeId) -> Parsed<ConstId> {
        match self.peek() {
            b'0'..=b'9' | b'-' | b'+' => self.literal(ty),
            _ => self.checked_constant(ty),
        }
    }

    #[inline(never)]
    fn checked_constant(&mut self, ty: TypeId) -> Parsed<ConstId> {
        let start = self.at;
        let constant = self.constant_like(ty)?;
        match self.pool.type_of(constant) {
            found if found == ty => Ok(constant),
            found => Err(self.mismatch(start, found, ty)),
        }
    }

    /// A constant that takes type `ty` unless its spelling gives it another.
    pub(super) fn constant_like(&mut self, ty: TypeId) -> Parsed<ConstId> {
        match self.peek() {
            b'@' => return self.global().map(|global| self.pool.address(global)),
            b'[' | b'{' | b'<' => return self.nested(|this| this.aggregate(ty)),
            _ => {}
        }
        let (word, kind) = (self.word(), self.pool.types.get(ty));
        let has_values = !matches!(kind, Type::Label | Type::Metadata);
        let constant = match word {
            b"true" | b"false" => self.pool.bool(TypeId::BOOL, word == b"true"),
            b"null" if matches!(kind, Type::Pointer { .. }) => self.pool.zero(ty),
            b"none" if kind == Type::Token => self.pool.zero(ty),
            b"zeroinitializer" if has_values => self.pool.zero(ty),
            b"undef" if has_values => self.pool.undef(ty),
            b"poison" if has_values => self.pool.poison(ty),
            [b'u' | b's' | b'f', b'0', b'x', ..] => return self.literal(ty),
            _ => return self.nested(|this| this.compound_constant(ty)),
        };
        self.pass(word.len());
        Ok(constant)
    }

    pub(super) fn global(&mut self) -> Parsed<GlobalId> {
        let start = self.at;
        let ident = self.ident_with(b'@', "a global")?;
        self.symbols().globals.get(ident).ok_or_else(|| self.undefined("global", start))
    }

    #[cold]
    fn not_of_type(&self, offset: usize, what: &str, ty: TypeId) -> Fault {
        Fault::new(offset, format!("{what} is not a constant of type {}", self.show(ty)))
    }

    fn aggregate(&mut self, ty: TypeId) -> Parsed<ConstId> {
        let start = self.at;
        let packed = self.open_struct();
        let (close, fits) = match (packed, self.pool.types.get(ty)) {
            (Some(packed), Type::Struct(id)) => {
                (b'}', self.pool.types.struct_type(id).packed == packed)
            }
            (None, Type::Array { .. }) => (b']', self.eat(b'[')),
            (None, Type::Vector { .. }) => (b'>', self.eat(b'<')),
            _ => (0, false),
        };
        let count = self.pool.types.element_count(ty).filter(|_| fits);
        let count = count.ok_or_else(|| self.not_of_type(start, "this", ty))?;
        let mut elements = SmallVec::<[ConstId; 16]>::new();
        let mut list = List::until(close);
        while list.next(self)? {
            let (element_start, element) = (self.at, self.value_type()?);
            let wanted = self.pool.types.element(ty, elements.len() as u64);
            self.require_type(element_start, element, wanted.unwrap_or(element))?;
            elements.push(self.constant(element)?);
        }
        if packed == Some(true) {
            self.expect(b'>')?;
        }
        if elements.len() as u64 != count {
            let message = format!(
                "wrong number of elements: {}, but {} has {count}",
                elements.len(),
                self.show(ty)
            );
            return Err(Fault::new(start, message));
        }
        Ok(self.pool.aggregate(ty, &elements))
    }

    /// A constant that starts with a keyword and goes on.
    fn compound_constant(&mut self, ty: TypeId) -> Parsed<ConstId> {
        let start = self.at;
        if self.eat_word("c") {
            let bytes = unescape(self.string()?);
            Ok(self.string_constant(ty, &bytes))
        } else if self.eat_word("splat") {
            self.expect(b'(')?;
            let lane = self.typed_constant()?;
            self.expect(b')')?;
            let fits = self.pool.types.is_vector(ty)
                && self.pool.types.scalar(ty) == self.pool.type_of(lane);
            if fits {
                Ok(self.pool.splat(ty, lane))
            } else {
                Err(self.not_of_type(start, "this splat", ty))
            }
        } else if self.eat_word("blockaddress") {
            self.block_address()
        } else if self.eat_word("dso_local_equivalent") {
            self.global().map(|global| {
                self.pool.intern(self.pool.global(global).ty, Const::DsoLocalEquivalent(global))
            })
        } else if self.eat_word("no_cfi") {
            self.global()
                .map(|global| self.pool.intern(self.pool.global(global).ty, Const::NoCfi(global)))
        } else if self.eat_word("ptrauth") {
            self.signed_pointer()
        } else if self.eat_word("asm") {
            while ["sideeffect", "alignstack", "inteldialect", "unwind"]
                .iter()
                .any(|word| self.eat_word(word))
            {}
            self.string()?;
            self.expect(b',')?;
            self.string()?;
            let is_pointer = matches!(self.pool.types.get(ty), Type::Pointer { .. });
            if is_pointer {
                Ok(self.pool.intern(ty, Const::Opaque))
            } else {
                Err(self.not_of_type(start, "assembly", ty))
            }
        } else {
            self.expression(ty)
        }
    }

    /// An array of `b8` if that is what `ty` is, and else of `i8`.
    fn string_constant(&mut self, ty: TypeId, bytes: &[u8]) -> ConstId {
        match self.pool.types.get(ty) {
            Type::Array { element, len }
                if len == bytes.len() as u64
                    && self.pool.types.get(element) == Type::Byte(Width::I8) =>
            {
                let constant = |&byte: &u8| {
                    self.pool.intern(element, Const::Byte(Int::from_le_bytes(Width::I8, &[byte])))
                };
                let elements: Vec<_> = bytes.iter().map(constant).collect();
                self.pool.aggregate(ty, &elements)
            }
            _ => self.pool.byte_array(bytes),
        }
    }

    fn block_address(&mut self) -> Parsed<ConstId> {
        self.expect(b'(')?;
        let (start, function) = (self.at, self.global()?);
        self.expect(b',')?;
        let block = self.ident_with(b'%', "a block")?;
        self.expect(b')')?;
        let global = self.pool.global(function);
        let space = self
            .pool
            .types
            .address_space(global.ty)
            .filter(|_| global.kind == GlobalKind::Function);
        let space = space
            .ok_or_else(|| Fault::new(start, format!("{} is not a function", self.quote(start))))?;
        let ty = self.pointer_to(TypeId::I8, space);
        Ok(self.pool.intern(
            ty,
            Const::BlockAddress {
                function,
                block: block.bytes().into(),
                numbered: block.is_number(),
            },
        ))
    }

    fn signed_pointer(&mut self) -> Parsed<ConstId> {
        self.expect(b'(')?;
        let (start, pointer) = (self.at, self.typed_constant()?);
        let ty = self.pool.type_of(pointer);
        if !matches!(self.pool.types.get(ty), Type::Pointer { .. }) {
            return Err(self.wrong_type(start, ty, "a pointer"));
        }
        let mut operands = vec![pointer];
        while self.continues(b')')? {
            operands.push(self.typed_constant()?);
        }
        Ok(self.pool.intern(ty, Const::PtrAuth(operands.into())))
    }

    /// Every kind of constant expression that LLVM 14 had, and those added since.
    pub(super) fn expression(&mut self, hint: TypeId) -> Parsed<ConstId> {
        let (opcode, flags) = match self.operator()? {
            Some(operator) => operator,
            None if hint == TypeId::VOID => return Err(self.expected("a constant expression")),
            None => return Err(self.expected(&format!("a value of type {}", self.show(hint)))),
        };
        let is_gep = opcode == Opcode::GetElementPtr;
        let in_range =
            if is_gep && self.eat_word("inrange") { Some(self.in_range_bytes()?) } else { None };
        self.expect(b'(')?;
        self.expression_operands(opcode, flags, in_range)
    }

    /// The opcode and flags of an expression, if one comes next.
    fn operator(&mut self) -> Parsed<Option<(Opcode, Flags)>> {
        match self.keyword() {
            (keyword @ (Keyword::ICmp | Keyword::FCmp), length) => {
                self.pass(length);
                self.comparison(keyword).map(Some)
            }
            (Keyword::Opcode(opcode), length) if is_expression(opcode) => {
                self.pass(length);
                Ok(Some((opcode, self.flags(opcode.allowed_flags()))))
            }
            _ => Ok(None),
        }
    }

    /// Reads on from an expression's `(`.
    fn expression_operands(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        mut in_range: Option<InRange>,
    ) -> Parsed<ConstId> {
        let is_gep = opcode == Opcode::GetElementPtr;
        let source = if is_gep { Some(self.stored_type()?) } else { None };
        let (mut starts, mut constants) =
            (SmallVec::<[usize; 4]>::new(), SmallVec::<[ConstId; 4]>::new());
        while constants.is_empty() && !is_gep || self.eat(b',') {
            if is_gep && self.eat_word("inrange") {
                in_range = Some(InRange::Operand(constants.len() as u32));
            }
            starts.push(self.at);
            constants.push(match (opcode, &constants[..]) {
                (Opcode::ExtractValue, [_, ..]) | (Opcode::InsertValue, [_, _, ..]) => {
                    self.member_index()?
                }
                _ => self.typed_constant()?,
            });
        }
        let destination = if opcode.is_cast() {
            Some(self.expect_word("to").and_then(|()| self.value_type())?)
        } else {
            None
        };
        self.expect(b')')?;
        let typed: SmallVec<[Typed; 4]> = constants
            .iter()
            .map(|&c| Typed { ty: self.pool.type_of(c), value: c.into() })
            .collect();
        let opcode =
            destination.map_or(opcode, |to| self.pool.types.cast_opcode(opcode, typed[0].ty, to));
        let ty = self.pool.result_type(opcode, source.or(destination), &typed);
        let ty = ty.map_err(|rule| self.mistyped(rule, &starts, &typed))?;
        Ok(self.pool.expr(Op { opcode, flags, ty, operands: &constants, source }, in_range))
    }

    /// An index of `extractvalue` or `insertvalue`.
    pub(super) fn member_index(&mut self) -> Parsed<ConstId> {
        let index: u32 = self.number()?;
        self.small_int(TypeId::I32, index.into()).ok_or_else(|| self.expected("an index"))
    }

    fn in_range_bytes(&mut self) -> Parsed<InRange> {
        let mut bound = |before| {
            self.expect(before)?;
            let (start, value) = (self.at, self.literal(TypeId::I64)?);
            let value = self.pool.as_int(value).and_then(Int::to_i64);
            value.ok_or_else(|| Fault::new(start, "expected an offset"))
        };
        let range = InRange::Bytes(bound(b'(')?, bound(b',')?);
        self.expect(b')').map(|()| range)
    }
}

/// Whether some LLVM has had constant expressions with `opcode`.
fn is_expression(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.is_binary()
        || opcode.is_cast()
        || matches!(
            opcode,
            FNeg | Select
                | GetElementPtr
                | ExtractElement
                | InsertElement
                | ShuffleVector
                | ExtractValue
                | InsertValue
        )
}
