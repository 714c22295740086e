//! A module that was read from text, or from nothing.

use std::io::Write;

use hashbrown::HashMap;
use memchr::memmem;

use super::{Contents, Format, Reading};
use crate::RunError;
use crate::api::body::Body;
use crate::ir::{self, Attachments, GlobalId, Node, Pool};
use crate::text::{
    BodyReader, Error, Index, NodeOperand, SourceLocation, SourceLocator, Sourced, Spans, Target,
    decode,
};

self_cell::self_cell! {
    /// A module's text, and the index into it.
    struct Indexed {
        owner: Vec<u8>,
        #[covariant]
        dependent: Index,
    }
}

pub(in crate::api) struct TextFormat {
    indexed: Indexed,
    spans: HashMap<GlobalId, Spans>,
    /// For a body that the text does not have.
    no_spans: Spans,
    /// What the caller set in place of the text's own `target` lines.
    pub(super) data_layout: Option<String>,
    pub(super) triple: Option<String>,
}

impl TextFormat {
    /// Reads and checks every function.
    pub(in crate::api) fn read(text: &[u8], target: Target<'_>) -> Result<Reading, Error> {
        let mut pool = Pool::default();
        let indexed = Indexed::try_new(decode(text)?.into_owned(), |text| {
            let index;
            (index, pool) = Index::read(text, target)?;
            Ok::<_, Error>(index)
        })?;
        let (index, mut bodies, mut spans) =
            (indexed.borrow_dependent(), Vec::new(), HashMap::new());
        let mut reader = BodyReader::new(index);
        for definition in &index.definitions {
            let (function, own_spans) = reader.read(&mut pool, definition)?;
            bodies.push(function.clone());
            spans.insert(definition.global, own_spans.clone());
        }
        drop(reader);
        let format = Self {
            indexed,
            spans,
            no_spans: Spans::default(),
            data_layout: target.data_layout.map(str::to_owned),
            triple: target.triple.map(str::to_owned),
        };
        Ok(Reading { format: Box::new(format), pool, bodies })
    }

    pub(super) fn index(&self) -> &Index<'_> {
        self.indexed.borrow_dependent()
    }

    fn spelled_out(&self, node: Node) -> Option<&[u8]> {
        Some(&self.index().text[self.index().node_span(node)?.range()])
    }
}

impl Format for TextFormat {
    fn source(&self) -> &dyn ir::Source {
        self.index()
    }

    fn sourced<'a>(&'a self, pool: &'a Pool, function: &'a ir::Function) -> Sourced<'a> {
        let spans = self.spans.get(&function.global()).unwrap_or(&self.no_spans);
        Sourced::new(self.index(), pool, function, spans)
    }

    fn has_typed_pointers(&self) -> bool {
        self.index().has_typed_pointers()
    }

    fn attachments(&self, pool: &mut Pool, global: GlobalId) -> Attachments {
        self.index().global_text(pool, global).unwrap_or_default().attachments
    }

    fn first_free_node(&self) -> u32 {
        self.index().first_free_node()
    }

    fn has_debug_version(&self) -> bool {
        memmem::rfind(self.index().text, b"!\"Debug Info Version\"").is_some()
    }

    fn location(&self, node: Node) -> Option<SourceLocation> {
        SourceLocator::new(self.index()).location(self.spelled_out(node)?)
    }

    fn file_of(&self, scope: Node) -> Option<String> {
        SourceLocator::new(self.index()).file(self.spelled_out(scope)?)
    }

    fn node_text(&self, _: &mut Pool, node: Node) -> String {
        String::from_utf8_lossy(self.spelled_out(node).unwrap_or_default()).into_owned()
    }

    fn inline_nodes(&self) -> &[u8] {
        self.index().text
    }

    fn tuple(&self, pool: &mut Pool, node: Node) -> Option<Vec<NodeOperand>> {
        self.index().tuple(pool, node)
    }

    fn print(&self, contents: Contents<'_>) -> Vec<u8> {
        super::write_text::write(self, contents)
    }

    fn print_function(&self, contents: Contents<'_>, body: &Body) -> String {
        super::write_text::function(self, contents, body).into_string()
    }

    fn write(&self, contents: Contents<'_>, out: &mut dyn Write) -> Result<(), RunError> {
        out.write_all(&self.print(contents)).map_err(RunError::Output)
    }
}
