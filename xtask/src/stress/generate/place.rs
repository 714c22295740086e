//! Makes a function's stack slots, and finds places in them and in other memory to access.

use irfold_rules::Scalar;

use super::shape::{Member, Shape};
use super::{BOOL, Generator, POINTER, Ty, Value};

/// A pointer that is stored or passed on has at least this many bytes after it.
const SHARED_ROOM: u32 = 2;

/// How freely an object is used. Each allows what those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// It is loaded and stored with its own type, as `mem2reg` needs.
    Whole,
    /// Its members are accessed with their own types.
    Members,
    /// Any of its bytes are accessed with any type, and copied and filled.
    Bytes,
    /// Its address is computed with, stored and passed to calls, and its accesses may be volatile.
    Escapes,
}

/// Some bytes that can be accessed.
#[derive(Clone)]
pub struct Place {
    pub pointer: String,
    pub shape: Shape,
    pub align: u32,
    pub freedom: Freedom,
}

impl Generator<'_> {
    /// Writes the entry block's slots, and draws the other objects.
    pub(super) fn allocate(&mut self) {
        use Freedom::*;
        for index in 0..self.rng.usize(1..5) {
            let freedom = self.pick(&[Whole, Whole, Members, Bytes, Bytes, Escapes, Escapes]);
            let depth = self.pick(if freedom == Whole { &[0, 0, 0, 0, 1] } else { &[0, 1, 1, 2] });
            let (shape, pointer) = (self.shape(12, depth), format!("%s{index}"));
            let align = self.pick(&[shape.align(), shape.align(), 1, 8]);
            self.lines.push(format!("{pointer} = alloca {shape}, align {align}"));
            self.objects.push(Place { pointer, shape, align, freedom });
        }
        let slots = self.objects.clone();
        if self.chance(60) {
            let shape = self.shape(8, 1);
            self.objects.push(Place { pointer: "@data".into(), shape, align: 8, freedom: Escapes });
        }
        let kinds = [("", 40), ("", 20), (" noalias", 15)];
        for (attribute, _) in
            kinds.map(|kind| self.chance(kind.1).then_some(kind)).into_iter().flatten()
        {
            let (parameter, shape) = (self.name(Ty::new(POINTER, 0)), self.shape(4, 1));
            self.objects.push(Place {
                pointer: parameter.text.clone(),
                shape,
                align: 1,
                freedom: Escapes,
            });
            self.parameters.push((parameter, format!("{attribute} noundef dereferenceable(4)")));
        }
        for slot in slots {
            if self.chance(30) {
                self.marked.push(slot.pointer.clone());
                self.mark("start", &slot.pointer);
            }
            if self.chance(80) {
                self.initialize(&slot);
            }
        }
    }

    pub(super) fn mark(&mut self, moment: &str, slot: &str) {
        self.lines.push(format!("call void @llvm.lifetime.{moment}.p0(ptr {slot})"));
    }

    /// Writes an instruction that gives a pointer, which is not shown to any call.
    fn derive(&mut self, text: &str) -> String {
        let name = self.name(Ty::new(POINTER, 0)).text;
        self.lines.push(format!("{name} = {text}"));
        name
    }

    /// A member of `whole`, or with no path, some of its bytes.
    pub(super) fn inside(&mut self, whole: &Place, member: Member) -> Place {
        let Member { path, offset, shape } = member;
        let (base, flags) = (&whole.pointer, self.pick(&["inbounds ", "inbounds nuw ", ""]));
        let pointer = if !path.is_empty() && self.chance(60) {
            let indices: String = path.iter().map(|index| format!(", i32 {index}")).collect();
            self.derive(&format!(
                "getelementptr {flags}{}, ptr {base}, i16 0{indices}",
                whole.shape
            ))
        } else if offset > 0 {
            self.derive(&format!("getelementptr {flags}i8, ptr {base}, i16 {offset}"))
        } else {
            base.clone()
        };
        Place { pointer, shape, align: 1 << (whole.align | offset).trailing_zeros(), ..*whole }
    }

    /// An object that has `room` bytes and may be used with `freedom`, if there is one.
    fn object(&mut self, freedom: Freedom, room: u32) -> Option<Place> {
        let fits = |object: &&Place| object.freedom >= freedom && object.shape.size() >= room;
        self.rng.choice(self.objects.iter().filter(fits).collect::<Vec<_>>()).cloned()
    }

    /// A place for a `shape` at any offset of some object.
    pub(super) fn bytes(&mut self, freedom: Freedom, shape: &Shape) -> Option<Place> {
        let size = shape.stored_size();
        let object = self.object(freedom, size)?;
        let offset = self.rng.u32(..=object.shape.size() - size);
        let offset = if self.chance(60) { offset - offset % size } else { offset };
        Some(self.inside(&object, Member { path: Vec::new(), offset, shape: shape.clone() }))
    }

    /// A pointer that may be stored or passed on.
    pub(super) fn address(&mut self) -> Value {
        let ty = Ty::new(POINTER, 0);
        let known = self.available.iter().map(|(value, _)| value).filter(|value| value.ty == ty);
        let known = self.rng.choice(known.collect::<Vec<_>>()).cloned();
        let room = Shape::Leaf(Ty::new(Scalar::Int(8 * SHARED_ROOM), 0));
        let text = match (known, self.rng.u8(..30)) {
            (_, 0) => self.pick(&["null", "null", "undef", "poison"]).into(),
            (Some(known), ..12) => known.text,
            _ => self.bytes(Freedom::Escapes, &room).map_or("@data".into(), |place| place.pointer),
        };
        Value { ty, text }
    }

    /// A place to load from or store to. One that was accessed just before is likely.
    pub(super) fn place(&mut self) -> Place {
        let recent = self.rng.choice(self.past.accessed.iter().rev().take(4));
        if let Some(recent) = recent.filter(|_| self.rng.u8(..100) < 40) {
            return recent.clone();
        }
        let object = self.object(Freedom::Whole, 0).expect("there is a slot");
        let place = match (object.freedom, self.rng.u8(..10)) {
            (Freedom::Whole, _) => object,
            (Freedom::Escapes, 0..3) => self.computed(object),
            (Freedom::Bytes | Freedom::Escapes, 3..6) => {
                let depth = u32::from(self.chance(15));
                let shape = self.shape(object.shape.size(), depth);
                self.bytes(Freedom::Bytes, &shape).unwrap_or(object)
            }
            (_, 9) => {
                let member = self.pick(&object.shape.members());
                self.inside(&object, member)
            }
            _ => {
                let (leaf, _) = self.pick(&object.shape.leaves());
                self.inside(&object, leaf)
            }
        };
        self.past.accessed.push(place.clone());
        place
    }

    /// A place whose address is known only when the function runs.
    fn computed(&mut self, object: Place) -> Place {
        let (shape, condition) = (self.shape(SHARED_ROOM, 0), self.variable(Ty::new(BOOL, 0)));
        let pointer = match self.rng.u8(..3) {
            0 if object.shape.size() > SHARED_ROOM => {
                let index = self.define(
                    Ty::new(Scalar::Int(16), 0),
                    &format!("zext {condition} to i16"),
                    None,
                );
                self.derive(&format!("getelementptr inbounds i8, ptr {}, {index}", object.pointer))
            }
            1 => {
                let [yes, no] = [(); 2].map(|()| self.address());
                self.derive(&format!("select {condition}, {yes}, {no}"))
            }
            _ => self.address().text,
        };
        Place { pointer, shape, align: 1, ..object }
    }
}
