//! The index of a module: what all its functions share, and where everything else lies.

use std::sync::OnceLock;

use super::lexer::{Fault, Lexer};
use super::module::{self, Outline};
use super::parser::{Caches, Parser, Pointers, Scope, Symbols};
use super::references;
use super::survey::Survey;
use super::version::{self, Clues};
use crate::ir::{ConstId, Deferred, GlobalId, GlobalKind, LlvmVersion, Pool, Table, TypeId};
use crate::text::error::{Complaint, Position};
use crate::text::source::check_size;
use crate::text::{Error, Span};
use crate::threads::Threads;

/// The bytes between the positions that are kept for locating errors.
const LANDMARK_SPACING: usize = 1 << 12;

/// What overrides the module's own `target` lines, and the release that its text shows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Target<'a> {
    pub(crate) triple: Option<&'a str>,
    pub(crate) data_layout: Option<&'a str>,
    pub(crate) version: Option<LlvmVersion>,
}

impl Target<'_> {
    /// Whether it sets the triple or the data layout.
    pub(crate) fn overrides(&self) -> bool {
        self.triple.is_some() || self.data_layout.is_some()
    }
}

/// A function with a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    pub(crate) global: GlobalId,
    /// From `define` to `}`.
    pub(crate) span: Span,
    /// The offset of the `(` before the parameters.
    pub(super) params: u32,
    /// The offset of the `{`.
    pub(super) body: u32,
}

/// A numbered block that a `blockaddress` names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockAddress {
    pub(crate) function: GlobalId,
    pub(crate) number: u32,
    /// With the `%`.
    pub(crate) span: Span,
}

/// Immutable once read, so that threads share it. Each list is in the order of the text.
#[derive(Debug)]
pub(crate) struct Index<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) definitions: Vec<Definition>,
    /// Those in bodies, in initializers and in metadata.
    pub(crate) block_addresses: Vec<BlockAddress>,
    pub(super) addressed_blocks: references::AddressedBlocks<'a>,
    /// The statements that a change anywhere makes stale, in order: each `uselistorder`, at the top
    /// level or in a body, and each entry of a ThinLTO summary.
    pub(crate) perishables: Vec<Span>,
    /// Where the first entry of a ThinLTO summary starts.
    pub(crate) summary_start: Option<usize>,
    /// The string of `target triple`, with its quotes.
    pub(crate) triple_span: Option<Span>,
    /// The string of `target datalayout`, with its quotes.
    pub(crate) layout_span: Option<Span>,
    pub(super) symbols: Symbols<'a>,
    /// Empty until someone asks, if only the bodies and initializers can show it.
    pub(super) version: OnceLock<LlvmVersion>,
    /// Where each unknown attribute outside the bodies starts.
    pub(super) unknown_attributes: Vec<usize>,
    /// No option overrides the module's triple.
    pub(super) triple_is_own: bool,
    /// The offset of each initializer or aliasee.
    initializers: Table<GlobalId, Option<u32>>,
    /// The offset of each function's header, after its linkage.
    pub(super) headers: Table<GlobalId, Option<u32>>,
    /// The statement that declares or defines each global.
    pub(crate) statements: Table<GlobalId, Span>,
    /// Whether the first line ends in a carriage return too, as new lines then do.
    pub(crate) has_crlf: bool,
    /// So that many errors do not each count lines from the start.
    landmarks: OnceLock<Vec<Position>>,
}

impl<'a> Index<'a> {
    /// Indexes `text`, and makes the pool of its types and globals.
    pub(crate) fn read(text: &'a [u8], target: Target<'_>) -> Result<(Self, Pool), Error> {
        Self::read_on(Threads::ONE, text, target)
    }

    /// As [`Self::read`], with help.
    pub(crate) fn read_on(
        threads: Threads,
        text: &'a [u8],
        target: Target<'_>,
    ) -> Result<(Self, Pool), Error> {
        check_size(text)?;
        let survey = Survey::new(text);
        let outline =
            |pointers, version| module::read(text, Target { version, ..target }, pointers, &survey);
        let (first, addresses) = threads
            .with_helpers(
                || survey.help(),
                || {
                    outline(Pointers::Opaque, target.version)
                        .map(|outline| (outline, survey.block_addresses()))
                },
            )
            .map_err(|fault| fault.locate(text))?;
        let reread = |pointers, version| {
            let outline = outline(pointers, Some(version)).map_err(|fault| fault.locate(text))?;
            Ok(Self::new(text, outline, &addresses))
        };
        let clues = Clues::of(&first, target.version);
        version::settle(threads, clues, Self::new(text, first, &addresses), reread)
    }

    fn new(text: &'a [u8], outline: Outline<'a>, addresses: &[usize]) -> (Self, Pool) {
        let Outline { mut pool, symbols, found, notes, .. } = outline;
        let mut index = Self {
            text,
            definitions: found.definitions,
            block_addresses: Vec::new(),
            addressed_blocks: Default::default(),
            summary_start: found.summary.first().map(|entry| entry.range().start),
            perishables: found.summary,
            triple_span: found.triple_span,
            layout_span: found.layout_span,
            symbols,
            version: OnceLock::new(),
            unknown_attributes: notes.unknown_attributes,
            triple_is_own: found.triple_is_own,
            initializers: found.initializers,
            headers: found.headers,
            statements: found.statements,
            has_crlf: memchr::memchr(b'\n', text).is_some_and(|end| text[..end].ends_with(b"\r")),
            landmarks: OnceLock::new(),
        };
        let mut caches = Caches::default();
        let mut parser = index.parser(&mut pool, &mut caches, 0);
        let addresses = references::block_addresses(&mut parser, addresses);
        let orders = references::use_list_orders(&mut parser, &found.use_list_orders);
        (index.block_addresses, index.addressed_blocks) = addresses;
        index.perishables.extend(orders);
        index.perishables.sort_by_key(|span| span.start);
        (index, pool)
    }

    pub(super) fn parser<'p>(
        &'p self,
        pool: &'p mut Pool,
        caches: &'p mut Caches,
        offset: usize,
    ) -> Parser<'a, 'p> {
        Parser::new(Lexer::new(self.text, offset), pool, Scope::Closed(&self.symbols), caches)
    }

    /// The node `!number`, without any `distinct`.
    pub(crate) fn metadata_text(&self, number: u32) -> Option<Span> {
        let start = self.symbols.metadata.get(number)?.get() as usize;
        let mut lexer = Lexer::new(self.text, start);
        lexer.skip_inline_node().ok()?;
        Some(Span::new(start, lexer.end))
    }

    /// An error about the token at `offset`.
    pub(crate) fn error(&self, offset: usize, complaint: impl Into<Complaint>) -> Error {
        let landmarks = self.landmarks.get_or_init(|| {
            let mut position = Position::default();
            let offsets = (0..=self.text.len()).step_by(LANDMARK_SPACING);
            let advance = |offset| {
                position = position.advance(self.text, offset);
                position
            };
            offsets.map(advance).collect()
        });
        Error::at(
            self.text,
            landmarks[offset / LANDMARK_SPACING].advance(self.text, offset),
            complaint.into(),
        )
    }

    pub(super) fn locate(&self, fault: Fault) -> Error {
        let (offset, complaint) = fault.into_parts();
        self.error(offset, complaint)
    }

    pub(crate) fn has_typed_pointers(&self) -> bool {
        self.symbols.pointers == Pointers::Typed
    }

    pub(super) fn has_initializer(&self, global: GlobalId) -> bool {
        self.initializers.get(global).is_some_and(Option::is_some)
    }

    /// Parses the initializer or aliasee of `global`.
    pub(super) fn initializer(
        &self,
        pool: &mut Pool,
        caches: &mut Caches,
        global: GlobalId,
    ) -> Option<ConstId> {
        let offset = (*self.initializers.get(global)?)?;
        let (kind, ty) = (pool.global(global).kind, pool.global(global).value_type);
        let mut parser = self.parser(pool, caches, offset as usize);
        match kind {
            GlobalKind::Variable => parser.constant(ty),
            _ if parser.keyword().0.starts_instruction() => parser.expression(TypeId::VOID),
            _ => parser.typed_constant(),
        }
        .ok()
        .filter(|&target| {
            kind != GlobalKind::Alias || pool.type_of(target) == pool.global(global).ty
        })
    }
}

impl Deferred for Index<'_> {
    fn definition(&self, pool: &mut Pool, global: GlobalId) -> Option<ConstId> {
        // A load would read such a null as zeros.
        if pool.holds_null_of_ones([pool.global(global).value_type]) {
            return None;
        }
        self.initializer(pool, &mut Caches::default(), global)
    }

    fn llvm_version(&self, pool: &Pool) -> LlvmVersion {
        self.shown_version(Threads::ONE, pool)
    }
}
