//! Random operations on constants.

use irfold::{FloatFormat, FloatPredicate, IntPredicate};

use super::value::{Random, Scalar, Type, list};

const INT_OPERATORS: &[&str] = &[
    "add",
    "add nsw",
    "sub",
    "sub nuw",
    "mul",
    "mul nuw nsw",
    "udiv",
    "sdiv",
    "sdiv exact",
    "urem",
    "srem",
    "shl",
    "shl nsw",
    "lshr",
    "lshr exact",
    "ashr",
    "and",
    "or",
    "or disjoint",
    "xor",
];
const BINARY_INTRINSICS: &[&str] =
    &["smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"];
const REDUCTIONS: &[&str] = &["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"];
const BOOL: Scalar = Scalar::Int(1);
/// Its arithmetic, and conversions from it, are in [`super::pair`].
const PAIR: Scalar = Scalar::Float(FloatFormat::DoubleDouble);

pub struct Operation {
    /// The instruction defines `%v` and this number.
    pub id: usize,
    pub ty: String,
    pub text: String,
    /// The definition of a global that it reads, or nothing.
    pub global: String,
    /// Other instructions with the same result, for an operation that opt gets wrong.
    pub in_steps: Option<String>,
}

/// An operation's type, and its text after `=`.
pub type Typed = (String, String);

fn typed(ty: impl ToString, text: String) -> Typed {
    (ty.to_string(), text)
}

fn call(ty: impl ToString, name: &str, arguments: &[String]) -> Typed {
    let ty = ty.to_string();
    let text = format!("call {ty} @llvm.{name}({})", arguments.join(", "));
    (ty, text)
}

/// A type as it is spelled in an intrinsic's name.
fn suffix(ty: Type) -> String {
    ty.lanes.map(|lanes| format!("v{lanes}")).unwrap_or_default() + &ty.scalar.to_string()
}

/// Whether a `bitcast` between these types would cut across lanes, which opt gets wrong.
fn is_uneven(from: Type, to: Type) -> bool {
    let [a, b] = [from, to].map(|ty| ty.scalar.bits());
    from.bits() == to.bits() && !a.is_multiple_of(b) && !b.is_multiple_of(a)
}

impl Random {
    pub fn operation(&mut self, id: usize) -> Operation {
        let (mut global, mut in_steps) = (String::new(), None);
        let (ty, text) = match self.0.u32(..21) {
            0..4 => self.int_operator(),
            4..7 => self.float_operator(),
            7..9 => self.compare(),
            9..12 => self.conversion(),
            12..14 => self.bitcast(id, &mut in_steps),
            14..16 => self.element_operation(),
            16..19 => self.intrinsic(),
            19 => self.pair_operation(id, &mut in_steps),
            _ => self.load(id, &mut global, &mut in_steps),
        };
        Operation { id, ty, text: format!("%v{id} = {text}"), global, in_steps }
    }

    fn on_two(&mut self, operator: &str, ty: Type) -> String {
        let first = self.value(ty);
        let second = if self.one_in(12) { first.clone() } else { self.value(ty) };
        format!("{operator} {ty} {first}, {second}")
    }

    fn int_operator(&mut self) -> Typed {
        let (operator, ty) = (self.pick(INT_OPERATORS), self.int().times(self.lanes()));
        typed(ty, self.on_two(operator, ty))
    }

    fn float_operator(&mut self) -> Typed {
        let ty = self.float().times(self.lanes());
        match self.pick(&["fadd", "fsub", "fmul", "fdiv", "frem", "fneg"]) {
            "fneg" => typed(ty, format!("fneg {}", self.operand(ty))),
            _ if ty.scalar == PAIR => self.float_operator(),
            operator => typed(ty, self.on_two(operator, ty)),
        }
    }

    fn compare(&mut self) -> Typed {
        let ty = self.number().times(self.lanes());
        let operator = match ty.scalar {
            Scalar::Int(_) => format!("icmp {}", self.pick(IntPredicate::ALL).name()),
            Scalar::Float(_) => format!("fcmp {}", self.pick(FloatPredicate::ALL).name()),
        };
        typed(BOOL.times(ty.lanes), self.on_two(&operator, ty))
    }

    fn conversion(&mut self) -> Typed {
        let (from, to, lanes) = (self.number(), self.number(), self.lanes());
        let (widens, narrows) = (to.bits() > from.bits(), to.bits() < from.bits());
        let opcode = match (from, to) {
            (PAIR, _) => return self.conversion(),
            (Scalar::Int(_), Scalar::Int(_)) if widens => self.pick(&["zext", "sext"]),
            (Scalar::Int(_), Scalar::Int(_)) if narrows => "trunc",
            (Scalar::Float(_), Scalar::Float(_)) if widens => "fpext",
            (Scalar::Float(_), Scalar::Float(_)) if narrows => "fptrunc",
            (Scalar::Int(_), Scalar::Float(_)) => self.pick(&["uitofp", "sitofp"]),
            (Scalar::Float(_), Scalar::Int(_)) => self.pick(&["fptoui", "fptosi"]),
            _ => return self.conversion(),
        };
        let to = to.times(lanes);
        typed(to, format!("{opcode} {} to {to}", self.operand(from.times(lanes))))
    }

    /// A type of exactly `bits` bits. opt folds no `bitcast` of `ppc_fp128`.
    fn shape(&mut self, bits: u32) -> Type {
        let counts: Vec<_> = (1..=12).filter(|&count| bits.is_multiple_of(count)).collect();
        let count = self.pick(&counts);
        let fits = |format: &&FloatFormat| {
            format.width().bits() * count == bits && **format != FloatFormat::DoubleDouble
        };
        let mut scalars: Vec<_> =
            FloatFormat::ALL.iter().filter(fits).map(|&format| Scalar::Float(format)).collect();
        scalars.push(Scalar::Int(bits / count));
        self.pick(&scalars).times((count > 1 || self.one_in(4)).then_some(count))
    }

    fn bitcast(&mut self, id: usize, in_steps: &mut Option<String>) -> Typed {
        let bits = self.pick(&[6, 12, 16, 32, 48, 60, 64, 80, 96, 128, 160, 256]);
        let (from, to) = (self.shape(bits), self.shape(bits));
        // opt leaves `half` to `bfloat` unfolded.
        if !is_uneven(from, to) && [from, to].map(|ty| ty.scalar.bits()) != [16, 16] {
            return typed(to, format!("bitcast {} to {to}", self.operand(from)));
        }
        let value = self.defined(from);
        *in_steps = Some(format!(
            "%w{id} = bitcast {value} to i{bits} %v{id} = bitcast i{bits} %w{id} to {to}"
        ));
        typed(to, format!("bitcast {value} to {to}"))
    }

    fn element_operation(&mut self) -> Typed {
        let (scalar, count) = (self.number(), self.length());
        let (lane, vector) = (scalar.times(None), scalar.times(Some(count)));
        let index = if self.one_in(20) { "undef".into() } else { self.0.u32(..=count).to_string() };
        let (whole, part) = (self.operand(vector), self.operand(lane));
        let record = format!("{{ {lane}, [2 x {vector}] }}");
        let members = format!("{{ {part}, [2 x {vector}] [{whole}, {}] }}", self.operand(vector));
        let members = if self.one_in(4) {
            self.pick(&["undef", "poison", "zeroinitializer"])
        } else {
            &members
        };
        match self.0.u32(..6) {
            0 => typed(lane, format!("extractelement {whole}, i32 {index}")),
            1 => typed(vector, format!("insertelement {whole}, {part}, i64 {index}")),
            2 => {
                let length = self.length();
                let mask = list(length, || match self.one_in(6) {
                    true => "i32 poison".into(),
                    false => format!("i32 {}", self.0.u32(..2 * count)),
                });
                let other = self.operand(vector);
                typed(
                    scalar.times(Some(length)),
                    format!("shufflevector {whole}, {other}, <{length} x i32> <{mask}>"),
                )
            }
            3 => {
                let lanes = self.0.bool().then_some(count);
                let condition = self.operand(BOOL.times(lanes));
                typed(vector, format!("select {condition}, {whole}, {}", self.operand(vector)))
            }
            4 => typed(vector, format!("extractvalue {record} {members}, 1, {}", self.0.u32(..2))),
            _ => typed(
                &record,
                format!(
                    "insertvalue {record} {members}, {}, 1, {}",
                    self.operand(vector),
                    self.0.u32(..2)
                ),
            ),
        }
    }

    fn intrinsic(&mut self) -> Typed {
        let ty = self.int().times(self.lanes());
        let [a, b, c] = [(); 3].map(|()| self.operand(ty));
        let named = |name: &str| format!("{name}.{}", suffix(ty));
        let sign = self.pick(&["s", "u"]);
        match self.0.u32(..9) {
            0 | 1 => call(ty, &named(self.pick(BINARY_INTRINSICS)), &[a, b]),
            2 => call(
                ty,
                &named(self.pick(&["abs", "ctlz", "cttz"])),
                &[a, format!("i1 {}", self.0.bool())],
            ),
            3 if ty.scalar.bits().is_multiple_of(16) && self.0.bool() => {
                call(ty, &named("bswap"), &[a])
            }
            3 => call(ty, &named(self.pick(&["ctpop", "bitreverse"])), &[a]),
            4 => call(ty, &named(self.pick(&["fshl", "fshr"])), &[a, b, c]),
            5 => {
                let scale = format!("i32 {}", self.0.u32(..ty.scalar.bits()));
                call(ty, &named(self.pick(&["smul.fix", "smul.fix.sat"])), &[a, b, scale])
            }
            6 => {
                let result = Scalar::Int(self.pick(&[2, 8, 70])).times(ty.lanes);
                call(result, &format!("{sign}cmp.{}.{}", suffix(result), suffix(ty)), &[a, b])
            }
            7 => {
                let ty = ty.scalar.times(None);
                let name =
                    format!("{sign}{}.with.overflow.{ty}", self.pick(&["add", "sub", "mul"]));
                call(format!("{{ {ty}, i1 }}"), &name, &[self.operand(ty), self.operand(ty)])
            }
            _ => {
                let vector = ty.scalar.times(Some(self.length()));
                let name = format!("vector.reduce.{}.{}", self.pick(REDUCTIONS), suffix(vector));
                call(ty.scalar, &name, &[self.operand(vector)])
            }
        }
    }

    /// A type of whole bytes that opt can take apart.
    fn stored_type(&mut self) -> Type {
        let floats =
            [FloatFormat::Half, FloatFormat::Single, FloatFormat::Double].map(Scalar::Float);
        let scalar = if self.one_in(4) {
            self.pick(&floats)
        } else {
            Scalar::Int(self.pick(&[8, 16, 24, 32, 40, 64]))
        };
        scalar.times(self.one_in(5).then(|| self.0.u32(1..=4)))
    }

    fn load(&mut self, id: usize, global: &mut String, in_steps: &mut Option<String>) -> Typed {
        let [a, b, c] = [(); 3].map(|()| self.stored_type());
        let (open, close) = self.pick(&[("{", "}"), ("<{", "}>")]);
        let members = format!(
            "{}, [3 x {b}] [{}], {}",
            self.operand(a),
            list(3, || self.operand(b)),
            self.operand(c)
        );
        *global = format!(
            "@g{id} = constant {open} {a}, [3 x {b}], {c} {close} {open} {members} {close}"
        );
        let ty = if self.one_in(4) { self.int().times(None) } else { self.stored_type() };
        let address = format!("ptr getelementptr (i8, ptr @g{id}, i64 {})", self.0.i32(-4..28));
        if [a, b, c].into_iter().any(|member| is_uneven(member, ty)) {
            let bits = ty.bits();
            *in_steps = Some(format!(
                "%w{id} = load i{bits}, {address} %v{id} = bitcast i{bits} %w{id} to {ty}"
            ));
        }
        typed(ty, format!("load {ty}, {address}"))
    }
}
