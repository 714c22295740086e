//! Computing with constants: nested expressions, memory, calls and whole instructions.

use hashbrown::HashMap;

use super::folder::Operation;
use super::{Constant, Folder, Global, Instruction, Misuse, Type, TypeKind};
use crate::fold::{self, CallSite};
use crate::ir::{
    self, Const, ConstId, Contents, Detail, FunctionAttrs, GlobalId, Intrinsic, Op, Opcode,
    Signature,
};

impl<'m> Folder<'m> {
    fn constant(self, id: ConstId) -> Constant<'m> {
        Constant { module: self.module, id }
    }

    /// `constant` with every expression in it folded, each shared one once.
    pub fn evaluate(self, constant: Constant<'_>) -> Result<Constant<'m>, Misuse> {
        self.module.owns(constant.module)?;
        Ok(self.constant(self.module.folding(|folder| match self.uses_layout {
            true => folder.evaluate(constant.id),
            false => folder.refold(constant.id),
        })))
    }

    /// The operation of `expression` on other operands, folded.
    pub fn with_operands(
        self,
        expression: Constant<'_>,
        operands: &[Constant<'_>],
    ) -> Result<Constant<'m>, Misuse> {
        self.module.owns(expression.module)?;
        let expr = self
            .module
            .read()
            .pool
            .as_expr(expression.id)
            .cloned()
            .ok_or(Misuse::WrongOperation)?;
        let given = if expr.opcode.is_cast() { Some(expression.ty().id) } else { expr.source };
        self.apply(
            Operation { opcode: expr.opcode, flags: expr.flags, given, range: expr.in_range },
            operands,
        )
    }

    /// The operation of `expression` with operand `index` replaced, folded.
    pub fn with_operand(
        self,
        expression: Constant<'_>,
        index: usize,
        operand: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        let mut operands = expression.operands();
        let missing = Misuse::Mistyped { operand: index, expected: "one that the expression has" };
        *operands.get_mut(index).ok_or(missing)? = operand;
        self.with_operands(expression, &operands)
    }

    /// `constant` with `replacement` for each use of the address of `global`, folded.
    ///
    /// ```
    /// let module = irfold::Module::parse(
    ///     "@hook = extern_weak global i8
    ///      @state = global { ptr, i64 } { ptr @hook, i64 ptrtoint (ptr @hook to i64) }",
    /// )?;
    /// let state = module.global("state").unwrap().initializer().unwrap();
    /// let (hook, null) = (module.global("hook").unwrap(), module.pointer_type().zero()?);
    /// assert_eq!(module.folder().replace_global(state, hook, null)?, state.ty().zero()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replace_global(
        self,
        constant: Constant<'_>,
        global: Global<'_>,
        replacement: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.module.ids_of(&[constant, global.address(), replacement])?;
        Misuse::unless(
            replacement.ty().id == global.address().ty().id,
            2,
            "of the type of the global's address",
        )?;
        let replaced = self.module.folding(|folder| {
            let mut substitution = Substitution {
                global: global.id,
                replacement: replacement.id,
                done: HashMap::new(),
            };
            folder.is_shallow(constant.id).then(|| substitution.apply(folder, constant.id))
        });
        self.evaluate(self.constant(replaced.ok_or(Misuse::TooDeep)?))
    }

    /// What a load of type `ty` from `address` gives, if that is in a constant global.
    /// This and the methods below always use the data layout.
    ///
    /// ```
    /// let module = irfold::Module::parse(r#"@magic = constant [4 x i8] c"\01\02\00\00""#)?;
    /// let address = module.global("magic").unwrap().address();
    /// let word = module.folder().load(module.parse_type("i32")?, address)?;
    /// assert_eq!(word.unwrap().to_string(), "i32 513");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(self, ty: Type<'_>, address: Constant<'_>) -> Result<Option<Constant<'m>>, Misuse> {
        let is_pointer = matches!(address.ty().kind(), TypeKind::Pointer { .. });
        Misuse::unless(is_pointer, 1, "a pointer")?;
        self.read(ty, address, |folder, address| folder.load(ty.id, address))
    }

    /// What a load of type `ty` gives, `offset` bytes into memory that holds `contents`.
    pub fn load_at(
        self,
        ty: Type<'_>,
        contents: Constant<'_>,
        offset: i64,
    ) -> Result<Option<Constant<'m>>, Misuse> {
        self.read(ty, contents, |folder, contents| folder.load_at(contents, ty.id, offset))
    }

    fn read(
        self,
        ty: Type<'_>,
        from: Constant<'_>,
        load: impl FnOnce(&mut fold::Folder<'_>, ConstId) -> Option<ConstId>,
    ) -> Result<Option<Constant<'m>>, Misuse> {
        self.module.owns(ty.module).and(self.module.owns(from.module))?;
        Misuse::unless(ty.align().is_some(), 0, "a sized type")?;
        let loaded = self.module.folding(|folder| {
            let from = folder.refold(from.id);
            load(folder, from)
        });
        Ok(loaded.map(|id| self.constant(id)))
    }

    /// The value, of type `ty`, of a target-independent intrinsic, if it has a known one.
    ///
    /// ```
    /// let module = irfold::Module::new();
    /// let word = module.int_type(irfold::Width::I32);
    /// let ones = module.folder().intrinsic(irfold::Intrinsic::CtPop, word, &[word.int(0xf0f)?])?;
    /// assert_eq!(ones, Some(word.int(8)?));
    /// # Ok::<(), irfold::Misuse>(())
    /// ```
    pub fn intrinsic(
        self,
        intrinsic: Intrinsic,
        ty: Type<'_>,
        arguments: &[Constant<'_>],
    ) -> Result<Option<Constant<'m>>, Misuse> {
        self.module.owns(ty.module)?;
        let ids = self.module.ids_of(arguments)?;
        self.module.folding(|folder| {
            let params = ids.iter().map(|&id| folder.pool.type_of(id)).collect();
            let signature =
                folder.pool.types.function(Signature { result: ty.id, params, variadic: false });
            let fits = folder.pool.types.fits_intrinsic(intrinsic, signature);
            Misuse::unless(
                fits,
                0,
                "the first of the arguments that this intrinsic takes for this result",
            )?;
            let ids: Vec<_> = ids.iter().map(|&id| folder.refold(id)).collect();
            Ok(folder
                .fold(Op::new(Opcode::Intrinsic(intrinsic), ty.id, &ids))
                .map(|id| self.constant(id)))
        })
    }

    /// The value of a call to a declared intrinsic or library function, if it has a known one.
    ///
    /// ```
    /// let module = irfold::Module::parse("declare double @cbrt(double)")?;
    /// let root = module.folder().call(module.global("cbrt").unwrap(), &[module.float(27.0.into())])?;
    /// assert_eq!(root, Some(module.float(3.0.into())));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn call(
        self,
        callee: Global<'_>,
        arguments: &[Constant<'_>],
    ) -> Result<Option<Constant<'m>>, Misuse> {
        self.module.owns(callee.module)?;
        let ids = self.module.ids_of(arguments)?;
        self.module.folding(|folder| {
            let global = folder.pool.global(callee.id);
            let signature =
                folder.pool.types.signature(global.value_type).ok_or(Misuse::WrongOperation)?;
            let extra = if signature.variadic { 0 } else { ids.len() };
            check_types(
                folder.pool,
                &ids[..signature.params.len().max(extra).min(ids.len())],
                &signature.params,
            )?;
            let (opcode, ty) =
                (global.intrinsic.map_or(Opcode::Call, Opcode::Intrinsic), signature.result);
            let ids: Vec<_> = ids.iter().map(|&id| folder.refold(id)).collect();
            let site = CallSite { callee: callee.id, attrs: FunctionAttrs::default() };
            Ok(folder.call(site, Op::new(opcode, ty, &ids)).map(|id| self.constant(id)))
        })
    }

    /// The value of an instruction whose operands are all constants, if it has a known one. Its
    /// function's attributes count, such as `"denormal-fp-math"`.
    pub fn instruction(self, instruction: Instruction<'_>) -> Result<Option<Constant<'m>>, Misuse> {
        self.module.owns(instruction.function.module)?;
        let operands: Option<Vec<_>> =
            instruction.operands().iter().map(|operand| operand.as_constant()).collect();
        operands.map_or(Ok(None), |operands| self.instruction_with(instruction, &operands))
    }

    /// As [`Self::instruction`], with `operands` in place of its own.
    ///
    /// ```
    /// let module = irfold::Module::parse("define i8 @f(i8 %x) { %y = lshr i8 %x, 2  ret i8 %y }")?;
    /// let shift = module.function("f").unwrap().instructions().next().unwrap();
    /// let byte = module.parse_type("i8")?;
    /// let value = module.folder().instruction_with(shift, &[byte.int(44)?, byte.int(2)?])?;
    /// assert_eq!(value, Some(byte.int(11)?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn instruction_with(
        self,
        instruction: Instruction<'_>,
        operands: &[Constant<'_>],
    ) -> Result<Option<Constant<'m>>, Misuse> {
        self.module.owns(instruction.function.module)?;
        let ids = self.module.ids_of(operands)?;
        let (body, id) = (&instruction.function.read().ir, instruction.id);
        if body[id].is_erased {
            return Err(Misuse::Erased);
        }
        self.module.folding(|folder| {
            let op = body.op(id);
            let types: Vec<_> =
                op.operands.iter().map(|&operand| body.type_of(folder.pool, operand)).collect();
            check_types(folder.pool, &ids, &types)?;
            let ids: Vec<_> = ids.iter().map(|&id| folder.refold(id)).collect();
            let op = op.on(&ids);
            let typed: Vec<_> =
                ids.iter().zip(types).map(|(&id, ty)| ir::Typed { ty, value: id.into() }).collect();
            folder.pool.check_indices(op, &typed).map_err(Misuse::mistyped)?;
            folder.caller = folder.pool.global(body.global()).attrs;
            let value = match (op.opcode, body[id].detail, body.call(id)) {
                (Opcode::Load, Detail::Access(access), _) if !access.volatile => {
                    folder.load(op.ty, ids[0])
                }
                (Opcode::Phi, ..) => {
                    ids.first().copied().filter(|&first| ids.iter().all(|&each| each == first))
                }
                (_, _, Some(call)) => {
                    let callee = body.callee(folder.pool, id);
                    callee
                        .and_then(|callee| folder.call(CallSite { callee, attrs: call.attrs }, op))
                }
                _ => folder.fold(op),
            };
            Ok(value.map(|id| self.constant(id)))
        })
    }
}

fn check_types(
    pool: &ir::Pool,
    operands: &[ConstId],
    expected: &[ir::TypeId],
) -> Result<(), Misuse> {
    (0..operands.len().max(expected.len())).try_for_each(|index| {
        let found = operands.get(index).map(|&operand| pool.type_of(operand));
        Misuse::unless(
            found == expected.get(index).copied(),
            index,
            "as the callee or instruction declares it",
        )
    })
}

/// The replacement of one global's address throughout a constant, with nothing folded.
struct Substitution {
    global: GlobalId,
    replacement: ConstId,
    done: HashMap<ConstId, ConstId>,
}

impl Substitution {
    fn apply(&mut self, folder: &mut fold::Folder<'_>, constant: ConstId) -> ConstId {
        if let Some(&done) = self.done.get(&constant) {
            return done;
        }
        let (ty, other) = (folder.pool.type_of(constant), folder.pool.as_global(self.replacement));
        let replaced = match (folder.pool.get(constant), other) {
            _ if !folder.pool.holds(constant, Contents::SYMBOL) => return constant,
            (&Const::Global(id), _) if id == self.global => self.replacement,
            (&Const::NoCfi(id), Some(other)) if id == self.global => {
                folder.pool.intern(ty, Const::NoCfi(other))
            }
            (&Const::DsoLocalEquivalent(id), Some(other)) if id == self.global => {
                folder.pool.intern(ty, Const::DsoLocalEquivalent(other))
            }
            _ => folder.map_members(
                constant,
                |folder, member| self.apply(folder, member),
                |_, _, _| None,
            ),
        };
        self.done.insert(constant, replaced);
        replaced
    }
}
