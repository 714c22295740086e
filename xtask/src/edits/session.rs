//! One module that is being edited at random, and how the arguments of calls are chosen. Most are
//! plausible, so that many calls are accepted. Some are mistyped, erased or from another function.

use fastrand::Rng;
use irfold::{
    Access, AtomicOrdering, Attribute, AttributePlace, Block, Builder, Constant, Flags, Function,
    Global, Instruction, Linkage, Misuse, Module, Opcode, SourceLocation, Type, TypeKind, Value,
};

use super::actions::ACTIONS;
use super::mend::mend;

const TYPES: &str = "i1;i1;i8;i8;i32;i32;i32;i64;i64;i70;half;float;double;x86_fp80;ptr;ptr;ptr;\
    i8*;i32*;i64*;ptr addrspace(1);<2 x i1>;<2 x i32>;<4 x float>;<2 x ptr>;<vscale x 2 x i32>;\
    { i32, i1 };{};[0 x i8];[2 x i32];void;label;token;metadata";
const KEYWORDS: &str = "alwaysinline cold convergent hot immarg inreg minsize naked nest noalias \
    nocapture nofree noinline nonnull noreturn noundef nounwind optnone optsize readnone readonly \
    returned returns_twice signext speculatable ssp strictfp swifterror uwtable writeonly zeroext";
const CONVENTIONS: &str = "ccc fastcc coldcc tailcc swifttailcc ghccc x86_thiscallcc ptx_kernel \
    amdgpu_kernel x86_intrcc nonsense";
const NAMES: [&str; 9] = ["x", "x", "entry", "0", "", "a b", "\"\\", "é\n", "llvm.x"];

/// Why a call was not accepted. `None` if there was nothing to make it on.
pub type Refusal = Option<Misuse>;

pub struct Session<'m> {
    pub rng: Rng,
    pub module: &'m Module,
    pub types: Vec<Type<'m>>,
    pub constants: Vec<Constant<'m>>,
    /// Its function is the one that edits go to.
    pub builder: Builder<'m>,
    /// Handles from earlier calls, whatever has become of them.
    old_instructions: Vec<Instruction<'m>>,
    old_blocks: Vec<Block<'m>>,
    /// Whether the text is compared around each call. That is slow, and settles the phis early.
    is_watched: bool,
}

impl<'m> Session<'m> {
    pub fn new(module: &'m Module, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut types: Vec<_> = TYPES.split(';').flat_map(|ty| module.parse_type(ty)).collect();
        types.extend(module.globals().take(8).map(Global::value_type));
        let params = ["i32", "i1", "float"].map(|ty| module.parse_type(ty).expect("it is a type"));
        let signature =
            module.function_type(params[0], &[&params[..], &[module.pointer_type()]].concat());
        let built = signature.and_then(|signature| module.declare_function("built", signature));
        let builder = built.and_then(|built| Builder::new(built, Linkage::External));
        let mut session = Self {
            is_watched: rng.u8(..8) == 0,
            rng,
            module,
            types,
            constants: vec![module.bytes(b"caf\xe9\0")],
            builder: builder.expect("the name is free"),
            old_instructions: Vec::new(),
            old_blocks: Vec::new(),
        };
        _ = session.move_on();
        session
    }

    /// Makes one call, and gives its action and whether it was accepted.
    pub fn step(&mut self) -> Option<(&'static str, bool)> {
        let mut ticket = self.rng.u32(..ACTIONS.iter().map(|action| action.1).sum::<u32>());
        let mut actions = ACTIONS.iter();
        let &(name, _, action) =
            actions.find(|action| ticket.checked_sub(action.1).map(|n| ticket = n).is_none())?;
        let function = self.function();
        let state = || (function.verify(), function.text(), function.module().to_string());
        let before = self.is_watched.then(state);
        let refusal = action(self).err();
        if let (Some(Some(misuse)), Some(before)) = (&refusal, before) {
            assert!(state() == before, "`{name}` made a change, and yet said: {misuse}");
        }
        refusal.map_or(Some((name, true)), |misuse| misuse.map(|_| (name, false)))
    }

    /// Completes the function that is being edited, and adds it to the module if it is new.
    pub fn close(&mut self) {
        _ = mend(self.function());
        _ = Builder::at_end(self.function().entry()).and_then(Builder::finish);
    }

    /// Turns to one of the module's functions.
    pub fn move_on(&mut self) -> Result<(), Refusal> {
        let next = self.pick(self.module.functions())?;
        self.close();
        self.builder = Builder::before(self.pick(next.instructions())?)?;
        Ok(())
    }

    pub fn function(&self) -> Function<'m> {
        self.builder.function()
    }

    pub fn rarely(&mut self) -> bool {
        self.rng.u8(..12) == 0
    }

    pub fn pick<T>(&mut self, all: impl IntoIterator<Item = T>) -> Result<T, Refusal> {
        self.rng.choice(Vec::from_iter(all)).ok_or(None)
    }

    pub fn among<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())]
    }

    pub fn word(&mut self, words: &'static str) -> &'static str {
        self.among(&Vec::from_iter(words.split_whitespace()))
    }

    pub fn ty(&mut self) -> Type<'m> {
        self.types[self.rng.usize(..self.types.len())]
    }

    pub fn some_types(&mut self) -> Vec<Type<'m>> {
        (0..self.rng.usize(..4)).map(|_| self.ty()).collect()
    }

    pub fn global(&mut self) -> Global<'m> {
        self.among(&Vec::from_iter(self.module.globals()))
    }

    pub fn name(&mut self) -> String {
        match self.rng.bool() {
            true => self.among(&NAMES).to_owned(),
            false => format!("n{}", self.rng.u8(..)),
        }
    }

    pub fn instruction(&mut self) -> Result<Instruction<'m>, Refusal> {
        self.instruction_that(|_| true)
    }

    /// An instruction that nearly always passes `test`.
    pub fn instruction_that(
        &mut self,
        test: fn(&Instruction<'m>) -> bool,
    ) -> Result<Instruction<'m>, Refusal> {
        if self.rarely() {
            return self.pick(self.old_instructions.clone());
        }
        let chosen = self.pick(self.function().instructions().filter(test))?;
        self.old_instructions.push(chosen);
        Ok(chosen)
    }

    pub fn block(&mut self) -> Result<Block<'m>, Refusal> {
        if self.rarely() {
            return self.pick(self.old_blocks.clone());
        }
        let chosen = self.pick(self.function().blocks())?;
        self.old_blocks.push(chosen);
        Ok(chosen)
    }

    /// A constant that is nearly always of type `ty`.
    pub fn constant(&mut self, ty: Type<'m>) -> Constant<'m> {
        let ty = if self.rarely() { self.ty() } else { ty };
        let number = self.among(&[0, 1, 1, 2, -1, 7, 64]);
        let simple = [ty.int(number), ty.int(number), ty.zero(), ty.undef(), ty.poison()];
        let others = self.module.globals().map(Global::address).chain(self.constants.clone());
        let all = simple.into_iter().flatten().chain(others.filter(|other| other.ty() == ty));
        self.pick(all).unwrap_or(self.constants[0])
    }

    /// A value that is nearly always of type `ty`.
    pub fn value(&mut self, ty: Type<'m>) -> Value<'m> {
        let local = if self.rng.u8(..3) > 0 { self.local(|own| own == ty).ok() } else { None };
        local.unwrap_or_else(|| self.constant(ty).into())
    }

    /// A parameter or a result whose type nearly always passes `test`.
    pub fn local(&mut self, test: impl Fn(Type<'m>) -> bool) -> Result<Value<'m>, Refusal> {
        if self.rarely() {
            return self.instruction().map(Value::from);
        }
        let all = self.function().instructions().map(Value::from).chain(self.builder.params());
        self.pick(all.filter(|value| test(value.ty())))
    }

    pub fn any_value(&mut self) -> Value<'m> {
        let ty = self.local(|ty| ty.align().is_some()).map_or_else(|_| self.ty(), Value::ty);
        self.value(ty)
    }

    pub fn pointer(&mut self, pointee: Type<'m>) -> Value<'m> {
        self.value(self.module.pointer_to(pointee).unwrap_or(pointee))
    }

    pub fn arguments(&mut self, signature: Type<'m>) -> Vec<Value<'m>> {
        let TypeKind::Function { params, variadic, .. } = signature.kind() else {
            return Vec::new();
        };
        let extra = (variadic || self.rarely()).then(|| self.any_value());
        params.into_iter().map(|ty| self.value(ty)).chain(extra).collect()
    }

    pub fn opcode(&mut self, keywords: &'static str) -> (Opcode, Flags) {
        let opcode = Opcode::from_keyword(self.word(keywords)).expect("it is an opcode");
        (opcode, self.flags(opcode))
    }

    pub fn flags(&mut self, opcode: Opcode) -> Flags {
        match self.rng.u8(..8) {
            0 => self.among(&[Flags::NUW, Flags::NUSW, Flags::NNAN, Flags::EXACT]),
            1 | 2 => opcode.allowed_flags(),
            _ => Flags::NONE,
        }
    }

    pub fn alignment(&mut self) -> u64 {
        self.among(&[1, 4, 8, 16, 1 << 32, 1 << 33, 0, 3])
    }

    pub fn access(&mut self, is_atomic: bool) -> Access<'static> {
        use AtomicOrdering::*;
        let all = [Unordered, Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent];
        let mut access = Access::new().with_volatile(self.rarely()).with_weak(self.rarely());
        if is_atomic != self.rarely() {
            access = access.with_ordering(self.among(&all));
        }
        match self.rng.u8(..8) {
            0 => access.with_align(self.alignment()),
            1 => access.with_scope(self.among(&NAMES)),
            2 => access.with_failure_ordering(self.among(&all)),
            _ => access,
        }
    }

    pub fn linkage(&mut self) -> Linkage {
        use Linkage::*;
        let usual = self.among(&[External, Internal, Private]);
        let other = [Weak, LinkOnceOdr, AvailableExternally, Common, Appending, ExternWeak];
        if self.rng.bool() { usual } else { self.among(&other) }
    }

    pub fn convention(&mut self) -> &'static str {
        self.word(CONVENTIONS)
    }

    pub fn attribute_place(&mut self) -> AttributePlace {
        use AttributePlace::*;
        self.among(&[
            Function,
            Function,
            Result,
            Argument(0),
            Argument(0),
            Argument(1),
            Argument(3),
        ])
    }

    pub fn attribute(&mut self) -> Attribute<'m> {
        match self.rng.u8(..10) {
            0 => Attribute::Number(self.word("align dereferenceable"), self.alignment()),
            1 => Attribute::Type(self.word("byval byref sret inalloca"), self.ty()),
            2 => Attribute::String(self.among(&NAMES), self.among(&NAMES)),
            3 => Attribute::String(
                self.word("frame-pointer denormal-fp-math no-jump-tables warn-stack-size noinline"),
                self.word("all true ieee 80 nonsense"),
            ),
            4 => Attribute::Spelled(self.word("memory range"), self.word("read none )")),
            _ => Attribute::Keyword(self.word(KEYWORDS)),
        }
    }

    pub fn location(&mut self) -> Option<SourceLocation> {
        let (file, line) = (self.among(&["a.c", "b \"c\".h", ""]), self.rng.u32(..4));
        (!self.rarely()).then(|| SourceLocation::new(file, line, self.among(&[0, 3, 1 << 20])))
    }
}
