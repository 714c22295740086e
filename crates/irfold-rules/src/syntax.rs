//! One rule's tokens as trees, with names unresolved.

use irfold_ops::{Flags, FloatPredicate, IntPredicate, Intrinsic, Opcode};

use crate::lex::is_name;
use crate::{Marks, PoisonLanes};

pub(crate) struct Rule<'s> {
    pub(crate) name: String,
    pub(crate) marks: Marks,
    pub(crate) mechanism: Option<String>,
    pub(crate) pattern: Pattern<'s>,
    pub(crate) guard: Option<Tree<'s>>,
    pub(crate) result: Tree<'s>,
}

#[derive(Clone)]
pub(crate) enum Pattern<'s> {
    /// A name or a literal.
    Leaf(Tree<'s>, PoisonLanes),
    Op {
        opcode: Opcode,
        required: Flags,
        forbidden: Flags,
        operands: Vec<Pattern<'s>>,
    },
    Named(&'s str, Box<Pattern<'s>>),
    Typed(Box<Pattern<'s>>, &'s str),
    Either(Vec<Pattern<'s>>),
}

/// A guard or a result. An operator is a call, and a word has no arguments.
#[derive(Clone)]
pub(crate) struct Tree<'s> {
    pub(crate) head: &'s str,
    pub(crate) arguments: Vec<Tree<'s>>,
}

impl<'s> Tree<'s> {
    pub(crate) fn word(head: &'s str) -> Self {
        Self { head, arguments: Vec::new() }
    }

    pub(crate) fn parts(&self) -> (&'s str, &[Tree<'s>]) {
        (self.head, &self.arguments)
    }

    pub(crate) fn as_word(&self) -> Option<&'s str> {
        self.arguments.is_empty().then_some(self.head)
    }
}

impl Pattern<'_> {
    /// The patterns without `Either` that this one stands for.
    pub(crate) fn alternatives(&self) -> Vec<Self> {
        let within = |inner: &Self| inner.alternatives().into_iter().map(Box::new);
        match self {
            Self::Leaf(..) => vec![self.clone()],
            Self::Either(choices) => choices.iter().flat_map(Self::alternatives).collect(),
            Self::Named(name, inner) => {
                within(inner).map(|inner| Self::Named(name, inner)).collect()
            }
            Self::Typed(inner, ty) => within(inner).map(|inner| Self::Typed(inner, ty)).collect(),
            &Self::Op { opcode, required, forbidden, ref operands } => {
                let mut lists = vec![Vec::new()];
                for operand in operands {
                    let choices = operand.alternatives();
                    let longer = |list: Vec<Self>| {
                        choices
                            .iter()
                            .map(move |choice| [&list[..], std::slice::from_ref(choice)].concat())
                    };
                    lists = lists.into_iter().flat_map(longer).collect();
                }
                lists
                    .into_iter()
                    .map(|operands| Self::Op { opcode, required, forbidden, operands })
                    .collect()
            }
        }
    }
}

/// Binary operators, loosest first.
const PRECEDENCE: &[&[&str]] = &[
    &["or"],
    &["and"],
    &["==", "!=", "<u", "<=u", ">u", ">=u", "<s", "<=s", ">s", ">=s"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>u", ">>s"],
    &["+", "-"],
    &["*"],
];

/// Reads `name [marks] in mechanism: pattern if guard => result`.
pub(crate) fn rule<'s>(tokens: &[&'s str]) -> Result<Rule<'s>, String> {
    let mut parser = Parser { tokens };
    let name = parser.name()?.into();
    let marks = parser.marks()?;
    let mechanism = if parser.eat("in") { Some(parser.name()?.into()) } else { None };
    parser.expect(":")?;
    let pattern = parser.pattern()?;
    let guard = if parser.eat("if") { Some(parser.tree(0)?) } else { None };
    parser.expect("=>")?;
    let result = parser.tree(0)?;
    if !parser.tokens.is_empty() {
        return Err(parser.expected("the end of the rule"));
    }
    Ok(Rule { name, marks, mechanism, pattern, guard, result })
}

/// The operation that one word names. `llvm.` tells the intrinsic `trunc` from the cast.
fn opcode(word: &str) -> Option<Opcode> {
    let intrinsic = || {
        let name = word.strip_prefix("llvm.").unwrap_or(word);
        Intrinsic::from_name(name).or_else(|| Intrinsic::from_name(&format!("experimental.{name}")))
    };
    Opcode::from_keyword(word).or_else(|| intrinsic().map(Opcode::Intrinsic))
}

struct Parser<'t, 's> {
    tokens: &'t [&'s str],
}

impl<'s> Parser<'_, 's> {
    fn expected(&self, what: &str) -> String {
        match self.tokens.first() {
            Some(token) => format!("expected {what}, found `{token}`"),
            None => format!("expected {what} at the end"),
        }
    }

    /// Consumes the next token if `read` accepts it.
    fn take<T>(&mut self, read: impl FnOnce(&'s str) -> Option<T>) -> Option<T> {
        let (&first, rest) = self.tokens.split_first()?;
        let found = read(first)?;
        self.tokens = rest;
        Some(found)
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.take(|token| (token == wanted).then_some(())).is_some()
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn name(&mut self) -> Result<&'s str, String> {
        self.take(|token| is_name(token).then_some(token)).ok_or_else(|| self.expected("a name"))
    }

    fn word(&mut self) -> Result<Tree<'s>, String> {
        let is_word =
            |token: &str| is_name(token) || token.starts_with(|c: char| c.is_ascii_digit());
        let word = self.take(|token| is_word(token).then(|| Tree::word(token)));
        word.ok_or_else(|| self.expected("a name or a number"))
    }

    fn list<T>(
        &mut self,
        separator: &str,
        item: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn marks(&mut self) -> Result<Marks, String> {
        let mut marks = Marks::default();
        if self.eat("[") {
            match self.name()? {
                "exact" => marks.exact = true,
                "undef" => marks.chooses_undef = true,
                "algebraic" => marks.algebraic = true,
                other => {
                    return Err(format!(
                        "`{other}` is not a mark: use `exact`, `undef` or `algebraic`"
                    ));
                }
            }
            self.expect("]")?;
        }
        Ok(marks)
    }

    fn pattern(&mut self) -> Result<Pattern<'s>, String> {
        self.list("|", Self::operation).map(Pattern::Either)
    }

    fn operation(&mut self) -> Result<Pattern<'s>, String> {
        let opcode = if self.eat("icmp") {
            let predicate = self.take(IntPredicate::from_keyword);
            Opcode::ICmp(predicate.ok_or_else(|| self.expected("a predicate"))?)
        } else if self.eat("fcmp") {
            let predicate = self.take(FloatPredicate::from_keyword);
            Opcode::FCmp(predicate.ok_or_else(|| self.expected("a predicate"))?)
        } else if let Some(opcode) = self.take(opcode) {
            opcode
        } else {
            return self.operand();
        };
        let (mut required, mut forbidden) = (Flags::NONE, Flags::NONE);
        loop {
            if self.eat("!") {
                forbidden |=
                    self.take(Flags::from_keyword).ok_or_else(|| self.expected("a flag"))?;
            } else if let Some(flag) = self.take(Flags::from_keyword) {
                required |= flag;
            } else {
                let operands = self.list(",", Self::operand)?;
                return Ok(Pattern::Op { opcode, required, forbidden, operands });
            }
        }
    }

    fn operand(&mut self) -> Result<Pattern<'s>, String> {
        let pattern = if self.eat("(") {
            let inner = self.pattern()?;
            self.expect(")")?;
            inner
        } else if self.tokens.get(1) == Some(&"@") {
            let name = self.name()?;
            self.expect("@")?;
            Pattern::Named(name, Box::new(self.operand()?))
        } else {
            let negated = self.eat("-");
            let word = self.word()?;
            let leaf = if negated { Tree { head: "-", arguments: vec![word] } } else { word };
            Pattern::Leaf(
                leaf,
                if self.eat("!") { PoisonLanes::Forbidden } else { PoisonLanes::Allowed },
            )
        };
        Ok(if self.eat(":") { Pattern::Typed(Box::new(pattern), self.name()?) } else { pattern })
    }

    fn tree(&mut self, level: usize) -> Result<Tree<'s>, String> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.primary() };
        let mut left = self.tree(level + 1)?;
        while let Some(head) = self.take(|token| operators.contains(&token).then_some(token)) {
            left = Tree { head, arguments: vec![left, self.tree(level + 1)?] };
        }
        Ok(left)
    }

    fn arguments(&mut self, close: &str) -> Result<Vec<Tree<'s>>, String> {
        let arguments = self.list(",", |parser| parser.tree(0))?;
        self.expect(close)?;
        Ok(arguments)
    }

    fn primary(&mut self) -> Result<Tree<'s>, String> {
        if let Some(head) = self.take(|token| matches!(token, "-" | "~").then_some(token)) {
            return Ok(Tree { head, arguments: vec![self.primary()?] });
        }
        if self.eat("(") {
            let inner = self.tree(0)?;
            self.expect(")")?;
            return Ok(inner);
        }
        if self.eat("{") {
            return Ok(Tree { head: "{", arguments: self.arguments("}")? });
        }
        let mut tree = self.word()?;
        if self.eat("(") {
            tree.arguments = self.arguments(")")?;
        }
        Ok(tree)
    }
}
