//! Spells formulas in SMT-LIB. Terms of width 1 have the sort `Bool`.

use foldhash::HashMap;

use super::term::{FloatFn, Format, Op, Term};

/// Declarations and an assertion: `formula` holds for all values of `universal`, and the
/// constants `w0`, `w1`... equal `wanted`. Names depend on the formula's shape alone.
pub(super) fn assertion<'t>(
    formula: Term<'t>,
    universal: &[Term<'t>],
    wanted: &[Term<'t>],
) -> String {
    let order = formula.terms.under(&[&[formula], wanted].concat());
    let mut printer = Printer::default();
    let (mut text, mut bound, mut lets) = (String::new(), String::new(), Vec::new());
    for (index, &term) in order.iter().enumerate() {
        let (node, sort) = (term.node(), sort(term));
        let name = match node.op {
            Op::Const(value) if node.width == 1 => (value == 1).to_string(),
            Op::Const(value) => format!("(_ bv{value} {})", node.width),
            _ => format!("t{index}"),
        };
        if let Op::Apply(function) = node.op
            && !printer.functions.contains(&function)
        {
            printer.functions.push(function);
            let args: Vec<_> = args(term).map(self::sort).collect();
            text += &format!("(declare-fun f{function} ({}) {sort})\n", args.join(" "));
        }
        match node.op {
            Op::Const(_) => {}
            Op::Var(_) if universal.contains(&term) => bound += &format!("({name} {sort})"),
            Op::Var(_) => text += &format!("(declare-const {name} {sort})\n"),
            _ => lets.push(format!("(let (({name} {}))\n", printer.operation(term))),
        }
        printer.names.insert(term, name);
    }
    let mut body = format!("(and {}", printer.names[&formula]);
    for (index, term) in wanted.iter().enumerate() {
        text += &format!("(declare-const w{index} {})\n", sort(*term));
        body += &format!(" (= w{index} {})", printer.names[term]);
    }
    body = format!("{}{body}){}", lets.concat(), ")".repeat(lets.len()));
    if !bound.is_empty() {
        body = format!("(forall ({bound}) {body})");
    }
    text + &format!("(assert {body})\n")
}

fn sort(term: Term<'_>) -> String {
    match term.width() {
        1 => "Bool".into(),
        width => format!("(_ BitVec {width})"),
    }
}

fn args(term: Term<'_>) -> impl Iterator<Item = Term<'_>> {
    (0..term.node().args.len()).map(move |index| term.arg(index))
}

#[derive(Default)]
struct Printer<'t> {
    names: HashMap<Term<'t>, String>,
    functions: Vec<u32>,
}

impl<'t> Printer<'t> {
    /// `term` as a bit-vector, even if it has one bit.
    fn bits(&self, term: Term<'t>) -> String {
        match term.width() {
            1 => format!("(ite {} #b1 #b0)", self.names[&term]),
            _ => self.names[&term].clone(),
        }
    }

    fn operation(&self, term: Term<'t>) -> String {
        let node = term.node();
        let own: Vec<_> = args(term).map(|arg| self.names[&arg].as_str()).collect();
        let on_own = |head: &str| format!("({head} {})", own.join(" "));
        let on_bits = |head: &str| {
            format!(
                "({head} {})",
                args(term).map(|arg| self.bits(arg)).collect::<Vec<_>>().join(" ")
            )
        };
        let bits = match node.op {
            Op::Not | Op::And | Op::Or | Op::Xor if node.width == 1 => {
                return on_own(&format!("{:?}", node.op).to_lowercase());
            }
            Op::Eq => return on_own("="),
            Op::Ite => return on_own("ite"),
            Op::Apply(function) => return on_own(&format!("f{function}")),
            Op::Ult => return on_bits("bvult"),
            Op::Slt => return on_bits("bvslt"),
            Op::Concat => on_bits("concat"),
            Op::Extract(low) => on_bits(&format!("(_ extract {} {low})", low + node.width - 1)),
            Op::SExt => on_bits(&format!("(_ sign_extend {})", node.width - term.arg(0).width())),
            Op::Float(function) => self.float(function, term),
            // The rest are named as in SMT-LIB.
            _ => on_bits(&format!("bv{:?}", node.op).to_lowercase()),
        };
        if node.width == 1 { format!("(= #b1 {bits})") } else { bits }
    }

    fn float(&self, function: FloatFn, term: Term<'t>) -> String {
        let to = |format: Format| format!("{} {}", format.exponent, format.fraction + 1);
        let floats = |format| {
            let float = |arg| format!("((_ to_fp {}) {})", to(format), self.bits(arg));
            args(term).skip(1).map(float).collect::<Vec<_>>().join(" ")
        };
        let mode = self.rounding(term.arg(0));
        let (width, int) = (term.width(), self.bits(term.arg(1)));
        let float = match function {
            FloatFn::Named(name, format) => format!("({name} {mode} {})", floats(format)),
            FloatFn::Convert(from, format) => {
                format!("((_ to_fp {}) {mode} {})", to(format), floats(from))
            }
            FloatFn::FromSigned(format) => format!("((_ to_fp {}) {mode} {int})", to(format)),
            FloatFn::FromUnsigned(format) => {
                format!("((_ to_fp_unsigned {}) {mode} {int})", to(format))
            }
            FloatFn::ToSigned(from) => {
                return format!("((_ fp.to_sbv {width}) {mode} {})", floats(from));
            }
            FloatFn::ToUnsigned(from) => {
                return format!("((_ fp.to_ubv {width}) {mode} {})", floats(from));
            }
        };
        format!("(fp.to_ieee_bv {float})")
    }

    /// Modes are numbered as `llvm.get.rounding` numbers them.
    fn rounding(&self, mode: Term<'t>) -> String {
        const MODES: [&str; 4] = ["RTZ", "RNE", "RTP", "RTN"];
        if let Some(mode) = mode.value() {
            return MODES.get(mode as usize).unwrap_or(&"RNA").to_string();
        }
        MODES.iter().enumerate().fold("RNA".into(), |others, (number, name)| {
            format!("(ite (= {} (_ bv{number} 3)) {name} {others})", self.names[&mode])
        })
    }
}
