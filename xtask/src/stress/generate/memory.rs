//! Writes the statements that touch memory: loads, stores, copies, atomic operations and calls.

use irfold::{IntPredicate, Opcode};
use irfold_rules::Scalar;

use super::place::{Freedom, Place};
use super::shape::Shape;
use super::{BOOL, Generator, POINTER, Ty, Value};

pub const BYTE: Ty = Ty { scalar: Scalar::Int(8), lanes: 0, pair: false };

impl Generator<'_> {
    pub(super) fn memory_statement(&mut self) {
        match self.habit(100) {
            0..46 => {
                let place = self.place();
                self.load_or_store(&place);
            }
            46..62 => self.interrupted_accesses(),
            62..75 => self.copy_or_fill(),
            75..78 => self.restart_lifetime(),
            78..81 => self.synchronize(),
            81..83 => self.temporary(),
            83..87 => self.repeat_call(),
            _ => self.call(),
        }
    }

    pub(super) fn load_or_store(&mut self, place: &Place) {
        if self.rng.bool() { self.load(place) } else { self.store(place) }
    }

    /// Two accesses to one place, and between them something that may keep them apart.
    fn interrupted_accesses(&mut self) {
        let place = self.place();
        self.load_or_store(&place);
        match self.habit(8) {
            0 => {}
            1 => self.synchronize(),
            2 => self.copy_or_fill(),
            3..6 => self.call(),
            _ => {
                let other = self.place();
                self.load_or_store(&other);
            }
        }
        self.load_or_store(&place);
    }

    pub(super) fn initialize(&mut self, slot: &Place) {
        if slot.freedom >= Freedom::Bytes && self.chance(30) {
            return self.fill(slot);
        } else if slot.freedom == Freedom::Whole || self.chance(20) {
            return self.store(slot);
        }
        for (leaf, _) in slot.shape.leaves().into_iter().take(6) {
            let place = self.inside(slot, leaf);
            self.store(&place);
        }
    }

    /// A value of any type that memory may hold.
    pub(super) fn stored(&mut self, ty: Ty) -> Value {
        match ty.scalar {
            POINTER if self.chance(15) => Value { ty, text: "null".into() },
            POINTER => self.address(),
            _ if self.chance(30) => self.constant(ty),
            _ => self.value(ty, 1),
        }
    }

    /// What goes before the type of an access, and what goes after its pointer.
    fn manner(&mut self, place: &Place, ordering: &str) -> (&'static str, String) {
        let align = if self.chance(80) { place.align.min(place.shape.align()) } else { 1 };
        let is_rare = self.chance(if place.freedom == Freedom::Escapes {
            self.style.ordering_chance
        } else {
            2
        });
        let is_word = matches!(place.shape, Shape::Leaf(ty) if ty.lanes == 0 && [8, 16, 32].contains(&ty.bits()));
        match self.rng.bool() {
            true if is_rare => ("volatile ", format!(", align {align}")),
            false if is_rare && is_word => {
                let ordering =
                    self.pick(&["unordered", "unordered", "monotonic", ordering, "seq_cst"]);
                ("atomic ", format!(" {ordering}, align {align}"))
            }
            _ => ("", format!(", align {align}")),
        }
    }

    fn store_text(&mut self, value: &str, place: &Place) {
        let (before, after) = self.manner(place, "release");
        self.lines
            .push(format!("store {before}{} {value}, ptr {}{after}", place.shape, place.pointer));
    }

    fn store(&mut self, place: &Place) {
        let shape = &place.shape;
        if let Shape::Leaf(ty) = *shape {
            let value = self.stored(ty);
            return self.store_text(&value.text, place);
        }
        let mut whole =
            String::from(self.pick(&["poison", "undef", "zeroinitializer", "zeroinitializer"]));
        for (leaf, ty) in shape.leaves().into_iter().take(3) {
            if self.chance(75) {
                let (value, name) = (self.stored(ty), self.name(ty).text);
                self.lines.push(format!(
                    "{name} = insertvalue {shape} {whole}, {value}{}",
                    indices(&leaf.path)
                ));
                whole = name;
            }
        }
        self.store_text(&whole, place);
    }

    fn attachments(&mut self, shape: &Shape) -> String {
        let claim = match *shape {
            _ if !self.chance(self.style.claim_chance) => "",
            Shape::Leaf(BYTE) => self.pick(&[", !range !6", ", !range !7", ", !range !8"]),
            Shape::Leaf(Ty { scalar: POINTER, .. }) => {
                self.pick(&[", !nonnull !4", ", !nonnull !4", ", !align !5"])
            }
            _ => "",
        };
        format!(
            "{claim}{}",
            if self.chance(if claim.is_empty() { 6 } else { 40 }) { ", !noundef !4" } else { "" }
        )
    }

    fn load(&mut self, place: &Place) {
        let (shape, (before, after)) = (&place.shape, self.manner(place, "acquire"));
        let text = format!(
            "load {before}{shape}, ptr {}{after}{}",
            place.pointer,
            self.attachments(shape)
        );
        let loaded = if let Shape::Leaf(ty) = *shape {
            self.define(ty, &text, None).text
        } else {
            let (whole, (leaf, ty)) = (self.name(BYTE).text, self.pick(&shape.leaves()));
            self.lines.push(format!("{whole} = {text}"));
            self.define(ty, &format!("extractvalue {shape} {whole}{}", indices(&leaf.path)), None);
            whole
        };
        match self.rng.u8(..10) {
            0 => self.store_text(&loaded, place),
            1..3 if let Some(copy) = self.bytes(Freedom::Bytes, shape) => {
                self.store_text(&loaded, &copy)
            }
            3..6 if !self.style.is_quiet => {
                self.lines.push(format!("call void (...) @show({shape} {loaded})"))
            }
            // Nothing will use it.
            6 => drop(self.available.pop()),
            7.. if let Shape::Leaf(ty @ Ty { scalar: POINTER, .. }) = *shape => {
                let operands = [loaded, "null".into()].map(|text| Value { ty, text });
                self.emit(ty.truth(), Opcode::ICmp(IntPredicate::Eq), operands.into());
            }
            _ => {}
        }
    }

    fn fill(&mut self, place: &Place) {
        let (byte, size) = (self.stored(BYTE), place.shape.stored_size());
        let (to, volatile) = (argument(place), self.chance(4));
        self.lines.push(format!(
            "call void @llvm.memset.p0.i16({to}, {byte}, i16 {size}, i1 {volatile})"
        ));
    }

    fn copy_or_fill(&mut self) {
        let whole = self.rng.choice(&self.objects).map_or(1, |object| object.shape.size());
        let size = if self.chance(50) { whole } else { self.rng.u32(1..=whole) };
        let shape = Shape::Array(size, Shape::Leaf(BYTE).into());
        let Some(to) = self.bytes(Freedom::Bytes, &shape) else { return };
        let from = match self.rng.u8(..10) {
            0..2 => return self.fill(&to),
            2 if size <= 8 => Place { pointer: "@table".into(), align: 1, ..to.clone() },
            _ => self.bytes(Freedom::Bytes, &shape).unwrap_or_else(|| to.clone()),
        };
        // Two places in one object may overlap, which is mostly undefined behaviour for `memcpy`.
        let name =
            if self.chance(if size == whole { 80 } else { 30 }) { "memcpy" } else { "memmove" };
        let size = match self.rng.u8(..25) {
            0 => "0".into(),
            1 => {
                let condition = self.variable(Ty::new(BOOL, 0));
                self.define(
                    Ty::new(Scalar::Int(16), 0),
                    &format!("select {condition}, i16 {size}, i16 0"),
                    None,
                )
                .text
            }
            _ => size.to_string(),
        };
        let (to, from, volatile) = (argument(&to), argument(&from), self.chance(4));
        self.lines.push(format!(
            "call void @llvm.{name}.p0.p0.i16({to}, {from}, i16 {size}, i1 {volatile})"
        ));
    }

    fn restart_lifetime(&mut self) {
        let Some(slot) = self.rng.choice(&self.marked).cloned() else { return };
        let moments: &[_] =
            self.pick(&[&["end", "start"][..], &["end", "start"], &["start"], &["end"]]);
        moments.iter().for_each(|moment| self.mark(moment, &slot));
    }

    fn synchronize(&mut self) {
        let ordering = self.pick(&["acquire", "release", "acq_rel", "seq_cst"]);
        let Some(place) = self.bytes(Freedom::Escapes, &Shape::Leaf(BYTE)) else { return };
        let (pointer, value) = (place.pointer, self.operand(BYTE, 0));
        match self.rng.u8(..3) {
            0 => self.lines.push(format!("fence {ordering}")),
            1 => drop(self.define(
                BYTE,
                &format!("atomicrmw xchg ptr {pointer}, {value} {ordering}, align 1"),
                None,
            )),
            _ => {
                let (pair, expected) = (self.name(BYTE).text, self.rng.u8(..3));
                self.lines.push(format!("{pair} = cmpxchg ptr {pointer}, i8 {expected}, {value} {ordering} monotonic, align 1"));
                self.define(BYTE, &format!("extractvalue {{ i8, i1 }} {pair}, 0"), None);
            }
        }
    }

    /// A slot outside the entry block, which is a new one each time round a loop.
    fn temporary(&mut self) {
        let (pointer, shape) = (self.name(BYTE).text, Shape::Leaf(BYTE));
        self.lines.push(format!("{pointer} = alloca i8, align 1"));
        let (place, load) =
            (Place { pointer, shape, align: 1, freedom: Freedom::Whole }, self.rng.usize(..2));
        for step in 0..2 {
            if step == load {
                self.define(BYTE, &format!("load i8, ptr {}, align 1", place.pointer), None);
            } else {
                self.store(&place);
            }
        }
    }

    /// A callee that may unwind, with its arguments.
    pub(super) fn unwinding_call(&mut self) -> String {
        match self.rng.u8(..4) {
            0 => format!("i8 @raise({})", self.small_argument()),
            1 => format!("i8 (...) @throw({})", self.address()),
            _ => format!("i8 (...) @throw(i7 {})", self.names % 64),
        }
    }

    /// An argument that an earlier call is likely to have had too.
    fn small_argument(&mut self) -> Value {
        if self.chance(30) { Value::int(8, self.rng.u8(..2)) } else { self.variable(BYTE) }
    }

    fn call(&mut self) {
        let callee = match self.habit(16) {
            0..3 => {
                let address = self.address();
                return self.show(&[address]);
            }
            3..5 => return self.show(&[]),
            5 => {
                let address = self.address();
                return self.lines.push(format!("call void @poke({address})"));
            }
            6..8 => format!("i8 @peek({})", self.address()),
            8..10 => "i8 @scan()".into(),
            10 => format!("i8 @pure({})", self.small_argument()),
            11 => format!("i8 @spin({})", self.small_argument()),
            12..14 => format!("i8 @raise({})", self.small_argument()),
            _ => self.unwinding_call(),
        };
        let result = self.name(BYTE);
        let attributes = if self.chance(self.style.claim_chance) {
            self.pick(&["noundef ", "range(i8 0, 2) "])
        } else {
            ""
        };
        self.lines.push(format!("{} = call {attributes}{callee}", result.text));
        if self.chance(75) {
            self.available.push((result, None));
            self.past.calls.push(callee);
            if self.chance(self.style.repeat_chance) {
                self.repeat_call();
            }
        }
    }

    /// Makes a call over again.
    pub(super) fn repeat_call(&mut self) {
        if let Some(callee) = self.rng.choice(&self.past.calls) {
            self.define(BYTE, &format!("call {callee}"), None);
        }
    }
}

fn indices(path: &[usize]) -> String {
    path.iter().map(|index| format!(", {index}")).collect()
}

fn argument(place: &Place) -> String {
    format!("ptr align {} {}", place.align, place.pointer)
}
