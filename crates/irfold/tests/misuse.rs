//! Calls the public API at random, mostly wrongly. Nothing may panic, and what is accepted must
//! print as IR that can be read again.

use fastrand::Rng;
use irfold::{
    Analyzer, Builder, Constant, Flags, FloatPredicate, Function, Global, IntPredicate, Linkage,
    Misuse, Module, Opcode, Signedness, Type, Value, Width,
};

const PRELUDE: &str = r#"
%pair = type { i8, i32 }
%hidden = type opaque
@table = constant [2 x %pair] [%pair { i8 1, i32 2 }, %pair undef]
@weak = extern_weak global %hidden
@far = addrspace(1) global i32 0
declare float @sqrtf(float)
declare void @log(i8, ...)
declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.smul.fix.i8(i8, i8, i32)
declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)
declare i8 @llvm.vector.reduce.add.v2i8(<2 x i8>)
declare <2 x i8> @llvm.vector.splice.v2i8(<2 x i8>, <2 x i8>, i32)
declare void @llvm.assume(i1)
"#;
const TYPES: &str = "i1;i8;i8;i32;i32;i64;i70;float;half;ptr;ptr addrspace(1);<2 x i1>;<2 x i8>;\
    <2 x i32>;<2 x ptr>;<vscale x 2 x i32>;{ i8, i1 };{};[0 x i8];[2 x i8];void;label;token;metadata";
const OPCODES: &str = "add sub mul sdiv shl and xor fadd fneg trunc zext sext fpext fptosi uitofp \
    ptrtoint ptrtoaddr inttoptr bitcast addrspacecast extractelement insertelement shufflevector \
    extractvalue insertvalue getelementptr select freeze phi load call ret";

/// What calls can be made of so far.
struct Stock<'m> {
    rng: Rng,
    module: &'m Module,
    types: Vec<Type<'m>>,
    constants: Vec<Constant<'m>>,
    values: Vec<Value<'m>>,
}

impl<'m> Stock<'m> {
    fn new(module: &'m Module, seed: u64) -> Self {
        let mut types: Vec<_> = TYPES.split(';').map(|ty| module.parse_type(ty).unwrap()).collect();
        types.extend(module.globals().map(Global::value_type));
        let of = |ty: &Type<'m>| [ty.zero(), ty.undef(), ty.poison(), ty.int(1), ty.int(-1)];
        let mut constants: Vec<_> = types.iter().flat_map(of).flatten().collect();
        constants.extend(module.globals().map(Global::address));
        Self { rng: Rng::with_seed(seed), module, types, constants, values: Vec::new() }
    }

    fn ty(&mut self) -> Type<'m> {
        *self.rng.choice(&self.types).unwrap()
    }

    fn global(&mut self) -> Global<'m> {
        self.rng.choice(self.module.globals().collect::<Vec<_>>()).unwrap()
    }

    fn operation(&mut self) -> (Opcode, Flags) {
        let named = OPCODES.split(' ').map(|name| Opcode::from_keyword(name).unwrap());
        let compares = [Opcode::ICmp(IntPredicate::Ult), Opcode::FCmp(FloatPredicate::Une)];
        let opcode = self.rng.choice(named.chain(compares).collect::<Vec<_>>()).unwrap();
        (opcode, if self.rng.u8(..4) == 0 { opcode.allowed_flags() } else { Flags::NONE })
    }

    /// A value, which is often of the type `like` if there is one.
    fn value(&mut self, like: Option<Type<'m>>) -> Value<'m> {
        let like = like.filter(|_| self.rng.u8(..4) > 0);
        let fitting = (0..40).map(|_| match self.rng.bool() && !self.values.is_empty() {
            true => *self.rng.choice(&self.values).unwrap(),
            false => Value::from(*self.rng.choice(&self.constants).unwrap()),
        });
        let found = { fitting }.find(|value| like.is_none_or(|ty| ty == value.ty()));
        found.unwrap_or(self.constants[0].into())
    }

    fn operands(&mut self) -> Vec<Value<'m>> {
        let first = self.value(None);
        let index = self.module.int_type(Width::I32);
        let others = (0..self.rng.usize(..3)).map(|_| {
            let like = self.rng.choice([first.ty(), first.ty(), first.ty().scalar(), index]);
            self.value(like)
        });
        [first].into_iter().chain(others).collect()
    }

    fn arguments(&mut self, callee: Global<'m>) -> Vec<Value<'m>> {
        match callee.value_type().kind() {
            irfold::TypeKind::Function { params, .. } if self.rng.u8(..8) > 0 => {
                params.into_iter().map(|ty| self.value(Some(ty))).collect()
            }
            _ => self.operands(),
        }
    }

    fn fold(&mut self) -> Result<Option<Constant<'m>>, Misuse> {
        let constants = |values: Vec<Value<'m>>| -> Vec<_> {
            values.into_iter().filter_map(Value::as_constant).collect()
        };
        let (ty, (opcode, flags), global) = (self.ty(), self.operation(), self.global());
        let all = constants(self.operands());
        let (a, b, c) = (all[0], all[all.len() / 2], all[all.len() - 1]);
        let (fold, index) = (self.module.folder(), self.rng.u32(..3));
        let fold = if self.rng.bool() { fold } else { fold.without_layout() };
        let made = match self.rng.u8(..20) {
            0..3 => fold.binary(opcode, flags, a, b),
            3..6 => fold.cast(opcode, a, ty),
            6 => fold.int_cast(a, ty, Signedness::Signed).or_else(|_| fold.pointer_cast(a, ty)),
            7 => fold.icmp(IntPredicate::Ult, a, b).and_then(|less| fold.select(less, c, c)),
            8 => fold.gep(flags, ty, global.address(), &all),
            9 => fold.extract_element(a, c).or_else(|_| fold.extract_value(a, &[index])),
            10 => fold.insert_element(a, b, c).or_else(|_| fold.insert_value(a, b, &[index])),
            11 => fold.shuffle_vector(a, b, c),
            12 => fold.offset_of(ty, index).and(fold.align_of(ty)),
            13 => fold.with_operand(a, index as usize, b),
            14 => fold.replace_global(a, global, b),
            15 => ty.aggregate(&all).or_else(|_| ty.splat(a)),
            16 => return fold.load(ty, a),
            17 => return fold.load_at(ty, a, self.rng.i64(-2..9)),
            _ => return fold.call(global, &constants(self.arguments(global))),
        };
        made.map(Some)
    }

    fn build(&mut self, builder: &mut Builder<'m>) -> Result<Value<'m>, Misuse> {
        let (ty, (opcode, flags), global) = (self.ty(), self.operation(), self.global());
        let operands = self.operands();
        match self.rng.u8(..12) {
            0..5 => builder.operation(opcode, flags, &operands),
            5 | 6 => builder.cast(opcode, flags, operands[0], ty),
            7 => builder.gep(flags, ty, global, &operands),
            8 => builder.load(ty, operands[0]),
            9 => builder.store(operands[0], global).and_then(|()| builder.alloca(ty)),
            _ => builder.call(global, &self.arguments(global)),
        }
    }

    /// The answers are not judged: most questions make no sense.
    fn ask(&mut self, function: Function<'m>) {
        let mut analyzer = Analyzer::new(function);
        for place in function.instructions() {
            let own = place.operands();
            let others: Vec<_> = own.iter().map(|value| self.value(Some(value.ty()))).collect();
            let value = self.value(None);
            _ = (analyzer.simplify(place), analyzer.simplify_with(place, &others));
            _ = (analyzer.range(value, place), analyzer.float_classes(value, place));
            _ = analyzer.compare(IntPredicate::Slt, value, self.value(Some(value.ty())), place);
            let constants: Vec<_> = others.into_iter().filter_map(Value::as_constant).collect();
            _ = self.module.folder().instruction_with(place, &constants);
        }
    }
}

#[test]
fn random_calls_give_valid_ir_or_an_error() -> Result<(), Misuse> {
    let mut built = 0;
    for seed in 0..60 {
        let module = Module::parse(PRELUDE).unwrap();
        let mut stock = Stock::new(&module, seed);
        for _ in 0..400 {
            let made = stock.fold().unwrap_or_default();
            stock.constants.extend(made);
        }
        let mut params = stock.types.clone();
        params.retain(|ty| ty.align().is_some());
        let signature = module.function_type(module.void_type(), &params)?;
        let mut builder =
            Builder::new(module.declare_function("f", signature)?, Linkage::External)?;
        stock.values = builder.params();
        for _ in 0..400 {
            let made = stock.build(&mut builder);
            stock.values.extend(made);
        }
        builder.ret_void()?;
        let function = builder.finish()?;
        built += function.instructions().count();
        stock.ask(function);
        irfold::simplify(&module.to_string())
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
    assert!(built > 1000, "only {built} calls were accepted");
    Ok(())
}

#[test]
fn types_and_aggregates_nest_only_so_deep() -> Result<(), Misuse> {
    let module = Module::new();
    let mut nested = module.bool(true);
    let error = loop {
        match module.array_type(nested.ty(), 1).and_then(|ty| ty.aggregate(&[nested])) {
            Ok(deeper) => nested = deeper,
            Err(error) => break error,
        }
    };
    assert_eq!(error, Misuse::TooDeep);
    module.define_constant("deepest", nested, Linkage::Internal)?;
    let again = Module::parse(module.to_string()).unwrap();
    let read = again.global("deepest").unwrap().initializer().unwrap();
    assert_eq!(read.to_string(), nested.to_string());
    Ok(())
}
