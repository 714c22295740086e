//! The state that the grammar of types, constants and attributes needs.

use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut};

use hashbrown::HashMap;

use super::function_attributes::FunctionAttributes;
use super::keyword::Keyword;
use super::lexer::{Fault, Lexer, Parsed};
use super::memo::Memo;
use super::names::{NameMap, NumberMap};
use crate::ir::{AddressSpace, ConstId, GlobalId, Mistyped, Pool, Type, TypeId, Typed, ValueAttrs};
use crate::text::{MAX_NESTING, Span};

/// How a module's pointer types are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pointers {
    /// `i8*` means `ptr`, as it has since LLVM 17.
    Opaque,
    Typed,
}

/// How large a type is when it is written out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Expansion {
    pub(super) depth: u32,
    pub(super) bytes: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct NamedType {
    pub(super) ty: TypeId,
    /// `None` for a struct, which is known by its name. Any other name stands for its type written out.
    pub(super) abbreviation: Option<Expansion>,
    pub(super) defined: bool,
}

/// What the names at the top level of a module stand for.
#[derive(Debug)]
pub(super) struct Symbols<'a> {
    pub(super) pointers: Pointers,
    pub(super) types: NameMap<'a, NamedType>,
    pub(super) globals: NameMap<'a, GlobalId>,
    pub(super) attribute_groups: HashMap<u32, FunctionAttributes>,
    /// Where the attributes of each group start. A group may be defined in several parts.
    pub(super) group_offsets: HashMap<u32, smallvec::SmallVec<[u32; 1]>>,
    /// Where each numbered node starts.
    pub(super) metadata: NumberMap<NonZeroU32>,
    /// Every node with a number below this is defined.
    pub(super) gapless_nodes: u32,
    /// The address spaces that the data layout names.
    pub(super) address_spaces: HashMap<Vec<u8>, AddressSpace>,
}

impl Symbols<'_> {
    pub(super) fn new(text_length: usize, pointers: Pointers) -> Self {
        Self {
            pointers,
            types: NameMap::new(text_length),
            globals: NameMap::new(text_length),
            attribute_groups: HashMap::new(),
            group_offsets: HashMap::new(),
            metadata: NumberMap::new(text_length),
            gapless_nodes: 0,
            address_spaces: HashMap::new(),
        }
    }

    #[inline(always)]
    pub(super) fn has_node(&self, number: u32) -> bool {
        number < self.gapless_nodes || self.metadata.get(number).is_some()
    }
}

pub(super) enum Scope<'a, 'p> {
    /// The index is being built, so a type may be named before it is defined. `early` lists where.
    Open {
        symbols: &'p mut Symbols<'a>,
        early: &'p mut Vec<usize>,
    },
    Closed(&'p Symbols<'a>),
}

/// What one pool has made of spellings that recur.
#[derive(Debug, Default)]
pub(super) struct Caches {
    pub(super) keywords: Memo<[u64; 2], Keyword, 1024>,
    /// Each with how deep it nests.
    pub(super) types: Memo<[u64; 2], (TypeId, u32), 256>,
    pub(super) ints: Memo<(TypeId, i64), ConstId, 512>,
    /// By type and value.
    pub(super) digits: [[Option<ConstId>; 10]; 10],
    /// The last struct with a long name: where that was spelled with a comma, and its type.
    pub(super) last_struct: Option<(Span, TypeId)>,
    /// Constants that are one short word, by that and their type.
    pub(super) words: Memo<([u64; 2], TypeId), ConstId, 1024>,
    /// By the hash of a spelling: where that was seen, how much of it the attributes take, and what they say.
    pub(super) value_attrs: Memo<u64, (Span, u32, ValueAttrs), 512>,
    /// The bounds of `!range` nodes, by offset.
    pub(super) ranges: HashMap<usize, ConstId>,
    /// The numbers in nodes such as `!align`'s, by offset.
    pub(super) numbers: HashMap<usize, u64>,
    pub(super) opaque_metadata: Option<ConstId>,
    /// They are kept here since a spelling that is remembered is not noted again.
    pub(super) notes: Notes,
}

/// What the grammar has met that bears on more than the construct that holds it.
#[derive(Debug, Default)]
pub(super) struct Notes {
    /// A spelling that only LLVM 23 reads.
    pub(super) saw_llvm_23: bool,
    /// An intrinsic that is declared as only LLVM 15 and earlier print it.
    pub(super) saw_llvm_15: bool,
    /// Something that was read as LLVM 22 reads it, and that means something else to LLVM 23.
    pub(super) differs_in_llvm_23: bool,
    /// Where each attribute starts that no LLVM up to 23 has.
    pub(super) unknown_attributes: Vec<usize>,
}

pub(super) struct Parser<'a, 'p> {
    pub(super) lexer: Lexer<'a>,
    pub(super) pool: &'p mut Pool,
    pub(super) scope: Scope<'a, 'p>,
    pub(super) caches: &'p mut Caches,
    /// How many types and constants are open.
    pub(super) depth: u32,
    /// The greatest depth so far.
    pub(super) deepest: u32,
    /// The bytes that the abbreviations so far stand for.
    pub(super) expanded: usize,
    /// Whether the keyword `ptr` was passed.
    pub(super) saw_ptr: bool,
    /// Whether an instruction with `!fpmath` was passed.
    pub(super) saw_fpmath: bool,
}

impl<'a> Deref for Parser<'a, '_> {
    type Target = Lexer<'a>;

    #[inline(always)]
    fn deref(&self) -> &Lexer<'a> {
        &self.lexer
    }
}

impl DerefMut for Parser<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.lexer
    }
}

impl<'a, 'p> Parser<'a, 'p> {
    pub(super) fn new(
        lexer: Lexer<'a>,
        pool: &'p mut Pool,
        scope: Scope<'a, 'p>,
        caches: &'p mut Caches,
    ) -> Self {
        Self {
            lexer,
            pool,
            scope,
            caches,
            depth: 0,
            deepest: 0,
            expanded: 0,
            saw_ptr: false,
            saw_fpmath: false,
        }
    }

    #[inline(always)]
    pub(super) fn symbols(&self) -> &Symbols<'a> {
        match &self.scope {
            Scope::Open { symbols, .. } => symbols,
            Scope::Closed(symbols) => symbols,
        }
    }

    /// Notes that something nests `levels` below here.
    pub(super) fn reach(&mut self, levels: u32) -> Parsed<()> {
        self.deepest = self.deepest.max(self.depth + levels);
        if self.depth + levels > MAX_NESTING {
            let message =
                format!("types and constants nest deeper than the limit of {MAX_NESTING} here");
            return Err(Fault::new(self.at, message));
        }
        Ok(())
    }

    /// Runs a rule that may lead back to itself.
    #[inline]
    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.reach(1)?;
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Runs a rule on the text at `offset`, and comes back.
    pub(super) fn elsewhere<T>(
        &mut self,
        offset: usize,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let here = self.lexer;
        self.lexer = Lexer::new(here.text, offset);
        let result = rule(self);
        self.lexer = here;
        result
    }

    /// The type of a pointer to `pointee`.
    pub(super) fn pointer_to(&mut self, pointee: TypeId, space: AddressSpace) -> TypeId {
        match (self.symbols().pointers, space) {
            (Pointers::Opaque, AddressSpace(0)) => TypeId::PTR,
            (Pointers::Opaque, _) => self.pool.types.intern(Type::Pointer { space, pointee: None }),
            (Pointers::Typed, _) => {
                self.pool.types.intern(Type::Pointer { space, pointee: Some(pointee) })
            }
        }
    }

    /// A type, for a message.
    #[cold]
    pub(super) fn show(&self, ty: TypeId) -> String {
        format!("`{}`", self.pool.type_text(ty))
    }

    /// The value at `offset` has type `found`, which is not `wanted`.
    #[cold]
    pub(super) fn mismatch(&self, offset: usize, found: TypeId, wanted: TypeId) -> Fault {
        let (name, found, wanted) = (self.quote(offset), self.show(found), self.show(wanted));
        Fault::new(offset, format!("{name} has type {found}, but {wanted} is expected"))
    }

    /// The type `found` at `offset` is not of the kind `wanted`.
    #[cold]
    pub(super) fn wrong_type(&self, offset: usize, found: TypeId, wanted: &str) -> Fault {
        Fault::new(offset, format!("expected {wanted}, found {}", self.show(found)))
    }

    #[inline(always)]
    pub(super) fn require_type(&self, offset: usize, found: TypeId, wanted: TypeId) -> Parsed<()> {
        if found == wanted {
            Ok(())
        } else {
            Err(self.wrong_type(offset, found, &self.show(wanted)))
        }
    }

    /// Locates a broken type rule among operands that start at `starts`.
    #[cold]
    pub(super) fn mistyped(&self, rule: Mistyped, starts: &[usize], types: &[Typed]) -> Fault {
        match starts.get(rule.operand).zip(types.get(rule.operand)) {
            Some((&start, found)) => Fault::new(
                start,
                format!("expected {}; this has type {}", rule.expected, self.show(found.ty)),
            ),
            None => Fault::new(self.end, format!("expected {}", rule.expected)),
        }
    }
}
