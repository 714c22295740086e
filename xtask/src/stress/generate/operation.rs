//! Draws operations of each type, and writes them as IR.

use fastrand::Rng;
use irfold::{Flags, FloatPredicate, IntPredicate, Intrinsic, Opcode};
use irfold_rules::Scalar;

use super::{BOOL, Generator, POINTER, Ty, Value};

const LOGIC: &str = "and or xor";
const INT_BINARY: &str =
    "add add add sub sub mul and and or or xor xor shl lshr ashr udiv sdiv urem srem";
const INT_CALLS: &str = "umin umax smin smax umin umax smin smax abs ctpop ctlz cttz bitreverse fshl \
    fshr uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat expect";
const CHECKED: &str = "uadd.with.overflow sadd.with.overflow usub.with.overflow ssub.with.overflow \
    umul.with.overflow smul.with.overflow";
const FLOAT_BINARY: &str = "fadd fsub fmul fdiv frem";
const FLOAT_BOUNDS: &str = "minnum maxnum minimum maximum minimumnum maximumnum";
const FLOAT_CALLS: &str =
    "fabs fabs copysign sqrt fma floor ceil round rint roundeven exp exp2 log sin cos";
const REDUCTIONS: &str = "vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or \
    vector.reduce.xor vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin";

#[derive(Clone)]
pub struct Operation {
    pub opcode: Opcode,
    pub flags: Flags,
    pub operands: Vec<Value>,
}

fn opcodes(names: &str) -> impl Iterator<Item = Opcode> {
    names.split(' ').filter_map(|name| {
        Opcode::from_keyword(name).or_else(|| Intrinsic::from_name(name).map(Opcode::Intrinsic))
    })
}

fn one_of(names: &str, rng: &mut Rng) -> Opcode {
    rng.choice(opcodes(names).collect::<Vec<_>>()).expect("each list has opcodes")
}

pub fn int_opcode(rng: &mut Rng) -> Opcode {
    let names = match rng.u8(..16) {
        0..3 => INT_CALLS,
        3 => CHECKED,
        4..6 => "select",
        _ => INT_BINARY,
    };
    one_of(names, rng)
}

impl Operation {
    fn text(&self, ty: Ty) -> String {
        let Self { opcode, flags, operands } = self;
        let flags: String = flags.keywords().flat_map(|flag| [" ", flag]).collect();
        let name = format!("{}{flags}", opcode.name());
        let list = || operands.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        let pair = || format!("{}, {}", operands[0], operands[1].text);
        match *opcode {
            Opcode::ICmp(predicate) => format!("{name} {} {}", predicate.name(), pair()),
            Opcode::FCmp(predicate) => format!("{name} {} {}", predicate.name(), pair()),
            _ if opcode.is_binary() || *opcode == Opcode::ExtractValue => {
                format!("{name} {}", pair())
            }
            _ if opcode.is_cast() => format!("{name} {} to {ty}", operands[0]),
            Opcode::Load => format!("load {ty}, {}, align 1", operands[0]),
            Opcode::GetElementPtr => format!("{name} i8, {}", list()),
            Opcode::Intrinsic(intrinsic) => {
                // LLVM declares an intrinsic, and mends its name's suffix, by how it is called.
                let types = [ty].into_iter().chain(operands.iter().map(|operand| operand.ty));
                let suffix: String = types.map(|ty| format!(".{}", ty.suffix())).collect();
                let environment =
                    [", metadata !\"round.tonearest\"", ", metadata !\"fpexcept.ignore\""];
                let metadata =
                    environment[2 - intrinsic.signature().matches('m').count()..].concat();
                format!("{name} {ty} @llvm.{}{suffix}({}{metadata})", intrinsic.name(), list())
            }
            _ => format!("{name} {}", list()),
        }
    }
}

impl Generator<'_> {
    /// Some of the flags that an operation can have, but none that allow another result.
    pub(super) fn flags(&mut self, ty: Ty, opcode: Opcode) -> Flags {
        if !opcode.is_lanewise() {
            return Flags::NONE;
        }
        let on_floats = matches!(ty.scalar, Scalar::Float(_)) || matches!(opcode, Opcode::FCmp(_));
        let allowed =
            opcode.allowed_flags().without(if on_floats { Flags::NONE } else { Flags::FAST });
        let all = "inbounds nusw nuw nsw exact disjoint nneg samesign nnan ninf nsz".split(' ');
        let chance = self.style.flag_chance / if opcode.is_compare() { 3 } else { 1 };
        all.filter_map(Flags::from_keyword)
            .filter(|&flag| allowed.contains(flag) && self.chance(chance))
            .fold(Flags::NONE, Flags::union)
    }

    pub(super) fn write(&mut self, ty: Ty, operation: Operation) -> Value {
        self.define(ty, &operation.text(ty), Some(operation))
    }

    pub(super) fn emit(&mut self, ty: Ty, opcode: Opcode, operands: Vec<Value>) -> Value {
        let flags = self.flags(ty, opcode);
        self.write(ty, Operation { opcode, flags, operands })
    }

    /// An opcode that takes the same operands.
    pub(super) fn sibling(&mut self, opcode: Opcode) -> Opcode {
        let families =
            [INT_BINARY, CHECKED, FLOAT_BINARY, FLOAT_BOUNDS, "umin umax smin smax", "zext sext"];
        match opcode {
            Opcode::ICmp(_) => Opcode::ICmp(self.pick(IntPredicate::ALL)),
            Opcode::FCmp(_) => Opcode::FCmp(self.pick(FloatPredicate::ALL)),
            _ => (families.into_iter().find(|names| opcodes(names).any(|other| other == opcode)))
                .map_or(opcode, |names| one_of(names, &mut self.rng)),
        }
    }

    /// A new operation, with operands up to `depth` operations deep.
    pub(super) fn expression(&mut self, ty: Ty, depth: u32) -> Value {
        let special = match self.rng.u8(..100) {
            0..14 => self.variation(ty),
            14..24 => self.conversion(ty, depth),
            24..27 => Some(self.apply(Opcode::Freeze, ty, None, depth)),
            27..34 => Some(self.apply(Opcode::Select, ty, None, depth)),
            34..54 if self.style.lanes > 0 => Some(self.across_lanes(ty, depth)),
            54..64 if self.style.scalars[0] == POINTER => self.through_addresses(ty, depth),
            _ if self.chance(self.style.rule_chance / 3) => self.instance(Some(ty)),
            _ => None,
        };
        special.unwrap_or_else(|| match ty.scalar {
            BOOL if self.chance(90) => self.condition(ty, depth),
            _ => self.successor(ty, None, depth),
        })
    }

    /// An operation that is usual for the type, on `first` if that is given.
    pub(super) fn successor(&mut self, ty: Ty, first: Option<Value>, depth: u32) -> Value {
        let opcode = match ty.scalar {
            Scalar::Int(_) => self.style.opcodes[self.rng.usize(..self.style.opcodes.len())],
            Scalar::Float(_) => {
                let names =
                    self.pick(&[FLOAT_BINARY, FLOAT_BINARY, FLOAT_BOUNDS, FLOAT_CALLS, "fneg"]);
                one_of(names, &mut self.rng)
            }
            Scalar::Pointer(_) if self.chance(10) => Opcode::Intrinsic(Intrinsic::PtrMask),
            Scalar::Pointer(_) => Opcode::GetElementPtr,
        };
        self.apply(opcode, ty, first, depth)
    }

    pub(super) fn apply(
        &mut self,
        opcode: Opcode,
        ty: Ty,
        first: Option<Value>,
        depth: u32,
    ) -> Value {
        let mut operands = vec![first.unwrap_or_else(|| self.value(ty, depth))];
        match opcode {
            Opcode::Intrinsic(Intrinsic::Expect) if ty.lanes > 0 => return operands.remove(0),
            Opcode::Select => {
                let lanes = if self.chance(80) { ty.lanes } else { 0 };
                operands.insert(0, self.value(Ty::new(BOOL, lanes), depth + 1));
                operands.insert(self.rng.usize(1..3), self.operand(ty, depth));
            }
            Opcode::GetElementPtr => {
                let scalar = self.style.scalars[self.rng.usize(1..self.style.scalars.len())];
                let index = self.operand(ty.of(scalar), depth);
                let element = self.pick(&["i8", "i8", "i16"]);
                return self.gep(element, &operands[0], &index);
            }
            Opcode::Intrinsic(intrinsic) => {
                for kind in intrinsic.signature().chars().skip(3) {
                    operands.push(match kind {
                        'b' => Value::int(1, self.rng.bool()),
                        'j' => self.operand(ty.of(Scalar::Int(ty.scalar.bits())), depth),
                        _ => self.operand(ty, depth),
                    });
                }
                if intrinsic.signature().starts_with('O') {
                    let pair = self.emit(Ty { pair: true, ..ty }, opcode, operands);
                    let field = |index| vec![pair.clone(), Value::int(32, index)];
                    self.emit(ty.truth(), Opcode::ExtractValue, field(1));
                    return self.emit(ty, Opcode::ExtractValue, field(0));
                }
            }
            // A divisor that is often zero would end most runs early.
            _ if opcode.is_int_division() && self.chance(50) => {
                let lane = self.pick(&["1", "2", "3", "-1", "-2"]);
                operands.push(self.splat(ty, if ty.scalar == BOOL { "1" } else { lane }));
            }
            _ if opcode.is_binary() => {
                operands.insert(usize::from(self.chance(80)), self.operand(ty, depth));
            }
            _ => {}
        }
        self.emit(ty, opcode, operands)
    }

    pub(super) fn condition(&mut self, ty: Ty, depth: u32) -> Value {
        let compared = ty.of(self.scalar());
        match self.rng.u8(..20) {
            0..4 if depth > 0 => {
                let operands = vec![self.value(ty, depth), self.value(ty, depth)];
                let opcode = one_of(LOGIC, &mut self.rng);
                self.emit(ty, opcode, operands)
            }
            4..6 if depth > 0 => {
                let mut operands = vec![self.value(ty, depth), self.value(ty, depth)];
                let lane = self.pick(&["true", "false"]);
                operands.insert(self.rng.usize(1..3), self.splat(ty, lane));
                self.emit(ty, Opcode::Select, operands)
            }
            6 => {
                let operands = vec![self.value(ty, depth), self.splat(ty, "true")];
                self.emit(ty, Opcode::Xor, operands)
            }
            7..10 if matches!(compared.scalar, Scalar::Float(_)) => {
                let operands =
                    vec![self.value(compared, depth), Value::int(32, self.rng.u16(..1024))];
                self.emit(ty, Opcode::Intrinsic(Intrinsic::IsFpClass), operands)
            }
            _ => {
                let value = self.value(compared, depth + 1);
                self.test(value, depth)
            }
        }
    }

    fn conversion(&mut self, ty: Ty, depth: u32) -> Option<Value> {
        use Scalar::{Float, Int, Pointer};
        let from = if self.chance(25) { BOOL } else { self.scalar() };
        let names = match (from, ty.scalar) {
            (Int(_), Int(2..)) if self.chance(10) => "scmp ucmp",
            (Int(from), Int(to)) if from < to => "zext sext",
            (Int(from), Int(to)) if from > to => "trunc",
            (Float(from), Float(to)) if from < to => "fpext",
            (Float(from), Float(to)) if from > to => "fptrunc",
            (Int(from), Float(to)) | (Float(from), Int(to)) if from == to => "bitcast",
            (Int(_), Float(_)) => "uitofp sitofp",
            (Float(_), Int(_)) => "fptoui fptosi fptoui.sat fptosi.sat",
            (Pointer(_), Int(8 | 16)) if ty.lanes == 0 && self.chance(40) => "load",
            (Pointer(_), Int(_)) => "ptrtoint",
            (Int(_), POINTER) => "inttoptr",
            _ => return None,
        };
        let mut operands = vec![self.value(ty.of(from), depth)];
        if names.contains("cmp") {
            operands.push(self.operand(ty.of(from), depth));
        }
        let opcode = one_of(names, &mut self.rng);
        Some(self.emit(ty, opcode, operands))
    }

    /// The distance between two pointers, or one of them by way of its address.
    fn through_addresses(&mut self, ty: Ty, depth: u32) -> Option<Value> {
        let (pointer, int) = (ty.of(POINTER), ty.of(Scalar::Int(POINTER.bits())));
        if ty != pointer && ty != int {
            return None;
        }
        let base = self.value(pointer, depth);
        let moved = match self.chance(60) {
            true => self.successor(pointer, Some(base.clone()), 0),
            false => self.operand(pointer, depth),
        };
        if ty == pointer && self.chance(30) {
            let (equal, pair) = (Opcode::ICmp(IntPredicate::Eq), vec![base, moved]);
            let equal = self.emit(ty.truth(), equal, pair.clone());
            return Some(self.emit(ty, Opcode::Select, [vec![equal], pair].concat()));
        }
        let [from, to] = [&base, &moved].map(|p| self.emit(int, Opcode::PtrToInt, vec![p.clone()]));
        if ty == pointer && self.rng.bool() {
            return Some(self.emit(ty, Opcode::IntToPtr, vec![to]));
        }
        let distance = self.emit(int, Opcode::Sub, vec![to, from]);
        Some(if ty == int { distance } else { self.gep("i8", &base, &distance) })
    }

    fn gep(&mut self, element: &str, base: &Value, index: &Value) -> Value {
        if element == "i8" {
            return self.emit(base.ty, Opcode::GetElementPtr, vec![base.clone(), index.clone()]);
        }
        let flags = self.flags(base.ty, Opcode::GetElementPtr);
        self.define(base.ty, &format!("getelementptr {flags} {element}, {base}, {index}"), None)
    }

    /// An operation that moves or mixes the lanes of a vector.
    fn across_lanes(&mut self, ty: Ty, depth: u32) -> Value {
        let vector = Ty::new(ty.scalar, self.style.lanes);
        let first = self.value(vector, depth);
        let place = match self.chance(75) {
            true => Value::int(32, self.rng.u32(..vector.lanes * 8 + 1) / 8),
            false => self.value(Ty::new(Scalar::Int(2), 0), depth),
        };
        match (ty.lanes, self.rng.u8(..8)) {
            (0, 0..2) if ty.is_int() => {
                let opcode = one_of(REDUCTIONS, &mut self.rng);
                self.emit(ty, opcode, vec![first])
            }
            (0, _) => self.emit(ty, Opcode::ExtractElement, vec![first, place]),
            (_, 0) => self.emit(ty, Opcode::Intrinsic(Intrinsic::VectorReverse), vec![first]),
            (_, 1) if ty.is_int() && ty.bits() <= 64 => {
                let whole = Ty::new(Scalar::Int(ty.bits()), 0);
                let bits = self.emit(whole, Opcode::BitCast, vec![first]);
                let changed = self.successor(whole, Some(bits), 0);
                self.emit(ty, Opcode::BitCast, vec![changed])
            }
            (_, ..4) => {
                let element = self.operand(ty.element(), depth);
                self.emit(ty, Opcode::InsertElement, vec![first, element, place])
            }
            (lanes, _) => {
                let sources = lanes * self.rng.u32(1..3);
                let mask = (0..lanes).map(|_| match self.chance(10) {
                    true => "i32 poison".into(),
                    false => format!("i32 {}", self.rng.u32(..sources)),
                });
                let text = format!("<{}>", mask.collect::<Vec<_>>().join(", "));
                let mask = Value { ty: ty.of(Scalar::Int(32)), text };
                let operands = vec![first, self.operand(ty, depth), mask];
                self.emit(ty, Opcode::ShuffleVector, operands)
            }
        }
    }
}
