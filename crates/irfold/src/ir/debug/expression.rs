//! The DWARF stack program that computes a variable from the operands of a debug record: LLVM's
//! `DIExpression`.

macro_rules! operators {
    ($($variant:ident $name:literal $arguments:literal,)*) => {
        /// The operators that LLVM allows in an expression.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Dwarf {
            $($variant,)*
        }

        impl Dwarf {
            /// The operator of this name, without its `DW_OP_`.
            pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|operator| operator.name().as_bytes() == name)
            }

            /// Without `DW_OP_`.
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn argument_count(self) -> usize {
                match self {
                    $(Self::$variant => $arguments,)*
                }
            }
        }
    };
}

// `DW_OP_LLVM_entry_value` and `DW_OP_LLVM_implicit_pointer` are left out. Nothing may come before
// them, so an expression that has one cannot be rewritten.
operators! {
    Arg "LLVM_arg" 1,
    Fragment "LLVM_fragment" 2,
    Convert "LLVM_convert" 2,
    TagOffset "LLVM_tag_offset" 1,
    ExtractBitsSext "LLVM_extract_bits_sext" 2,
    ExtractBitsZext "LLVM_extract_bits_zext" 2,
    StackValue "stack_value" 0,
    Deref "deref" 0,
    DerefSize "deref_size" 1,
    XDeref "xderef" 0,
    ConstU "constu" 1,
    ConstS "consts" 1,
    Lit0 "lit0" 0,
    Dup "dup" 0,
    Over "over" 0,
    Swap "swap" 0,
    PlusUConst "plus_uconst" 1,
    Plus "plus" 0,
    Minus "minus" 0,
    Mul "mul" 0,
    Div "div" 0,
    Mod "mod" 0,
    Not "not" 0,
    And "and" 0,
    Or "or" 0,
    Xor "xor" 0,
    Shl "shl" 0,
    Shr "shr" 0,
    Shra "shra" 0,
    Eq "eq" 0,
    Ne "ne" 0,
    Lt "lt" 0,
    Le "le" 0,
    Gt "gt" 0,
    Ge "ge" 0,
}

/// An operator and its arguments. Those that it does not take are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operation(pub(crate) Dwarf, pub(crate) [u64; 2]);

impl Operation {
    /// The second argument of a conversion: DWARF's `DW_ATE_signed`.
    pub(crate) const SIGNED: u64 = 5;
    /// DWARF's `DW_ATE_unsigned`.
    pub(crate) const UNSIGNED: u64 = 7;

    pub(crate) fn with(operator: Dwarf, argument: u64) -> Self {
        Self(operator, [argument, 0])
    }

    /// Pushes this operand of the record.
    pub(crate) fn operand(position: usize) -> Self {
        Self::with(Dwarf::Arg, position as u64)
    }

    pub(crate) fn arguments(&self) -> &[u64] {
        &self.1[..self.0.argument_count()]
    }
}

impl From<Dwarf> for Operation {
    fn from(operator: Dwarf) -> Self {
        Self(operator, [0; 2])
    }
}

/// With one operand, that is on the stack from the start. A program for a list of operands pushes
/// each where it needs it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Expression(pub(crate) Vec<Operation>);

impl Expression {
    /// LLVM gives up on a variable rather than describe it with more operators and arguments.
    pub(crate) const MAX_ELEMENTS: usize = 128;

    fn has(&self, operator: Dwarf) -> bool {
        self.0.iter().any(|operation| operation.0 == operator)
    }

    /// Whether it gives the address at which the variable lies, even in a record of a value. LLVM
    /// reads any computation so unless it ends in `DW_OP_stack_value`.
    pub(super) fn gives_address(&self) -> bool {
        use Dwarf::*;
        let keeps_value = |operation: &Operation| {
            matches!(
                operation.0,
                Arg | Fragment | TagOffset | Convert | ExtractBitsSext | ExtractBitsZext
            )
        };
        !self.has(StackValue) && !self.0.iter().all(keeps_value)
    }

    /// Rewrites the program so that it pushes its first operand itself.
    pub(super) fn push_first_operand(&mut self) {
        if !self.has(Dwarf::Arg) {
            self.0.insert(0, Operation::operand(0));
        }
    }

    /// Undoes [`Self::push_first_operand`].
    pub(super) fn drop_first_push(&mut self) {
        if self.0.first() == Some(&Operation::operand(0))
            && !self.0[1..].contains(&Operation::operand(0))
        {
            self.0.remove(0);
        }
    }

    /// Applies `program` to an operand wherever it is pushed. `None` if that grows too long.
    pub(super) fn apply(&mut self, operand: usize, program: &[Operation]) -> Option<()> {
        let mut applied = Vec::with_capacity(self.0.len() + program.len());
        for &operation in &self.0 {
            applied.push(operation);
            if operation == Operation::operand(operand) {
                applied.extend_from_slice(program);
            }
        }
        self.0 = applied;
        let elements: usize = self.0.iter().map(|operation| 1 + operation.arguments().len()).sum();
        (elements <= Self::MAX_ELEMENTS).then_some(())
    }

    /// Says that the result is the variable's value, not its place.
    pub(super) fn make_stack_value(&mut self) {
        if !self.has(Dwarf::StackValue) {
            let fragment = self.0.iter().position(|operation| operation.0 == Dwarf::Fragment);
            self.0.insert(fragment.unwrap_or(self.0.len()), Dwarf::StackValue.into());
        }
    }

    /// Drops arithmetic that does nothing, and joins runs of additions or multiplications.
    pub(super) fn fold_constants(&mut self) {
        use Dwarf::*;
        let mut folded = Vec::with_capacity(self.0.len());
        for &operation in &self.0 {
            folded.push(operation);
            let dropped = match &mut folded[..] {
                [.., Operation(PlusUConst, [0, _])] => 1,
                [.., Operation(ConstU, [0, _]), Operation(Plus | Minus | Shl | Shr, _)]
                | [.., Operation(ConstU, [1, _]), Operation(Mul | Div, _)] => 2,
                [.., Operation(PlusUConst, [a, _]), Operation(PlusUConst, [b, _])] => {
                    a.checked_add(*b).map(|sum| *a = sum).map_or(0, |()| 1)
                }
                [
                    ..,
                    Operation(ConstU, [a, _]),
                    Operation(Mul, _),
                    Operation(ConstU, [b, _]),
                    Operation(Mul, _),
                ] => a.checked_mul(*b).map(|product| *a = product).map_or(0, |()| 2),
                _ => 0,
            };
            folded.truncate(folded.len() - dropped);
        }
        self.0 = folded;
    }
}
