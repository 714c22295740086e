//! The DWARF stack program that computes a variable from the operands of a debug record: LLVM's
//! `DIExpression`.

macro_rules! operators {
    ($($variant:ident = $code:literal $name:literal $arguments:literal,)*) => {
        /// The operators that LLVM allows in an expression. Each has DWARF's number, or LLVM's own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Dwarf {
            $($variant = $code,)*
        }

        impl Dwarf {
            /// The operator of this name, without its `DW_OP_`.
            pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|operator| operator.name().as_bytes() == name)
            }

            pub(crate) fn from_code(code: u64) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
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
    Arg = 0x1005 "LLVM_arg" 1,
    Fragment = 0x1000 "LLVM_fragment" 2,
    Convert = 0x1001 "LLVM_convert" 2,
    TagOffset = 0x1002 "LLVM_tag_offset" 1,
    ExtractBitsSext = 0x1006 "LLVM_extract_bits_sext" 2,
    ExtractBitsZext = 0x1007 "LLVM_extract_bits_zext" 2,
    StackValue = 0x9f "stack_value" 0,
    Deref = 0x06 "deref" 0,
    DerefSize = 0x94 "deref_size" 1,
    XDeref = 0x18 "xderef" 0,
    ConstU = 0x10 "constu" 1,
    ConstS = 0x11 "consts" 1,
    Lit0 = 0x30 "lit0" 0,
    Dup = 0x12 "dup" 0,
    Over = 0x14 "over" 0,
    Swap = 0x16 "swap" 0,
    PlusUConst = 0x23 "plus_uconst" 1,
    Plus = 0x22 "plus" 0,
    Minus = 0x1c "minus" 0,
    Mul = 0x1e "mul" 0,
    Div = 0x1b "div" 0,
    Mod = 0x1d "mod" 0,
    Not = 0x20 "not" 0,
    And = 0x1a "and" 0,
    Or = 0x21 "or" 0,
    Xor = 0x27 "xor" 0,
    Shl = 0x24 "shl" 0,
    Shr = 0x25 "shr" 0,
    Shra = 0x26 "shra" 0,
    Eq = 0x29 "eq" 0,
    Ne = 0x2e "ne" 0,
    Lt = 0x2d "lt" 0,
    Le = 0x2c "le" 0,
    Gt = 0x2b "gt" 0,
    Ge = 0x2a "ge" 0,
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

    /// Whether the low bits of the result may depend on higher bits of an operand.
    pub(super) fn reads_high_bits(&self) -> bool {
        use Dwarf::*;
        [Shr, Shra, Div, Mod, Eq, Ne, Lt, Le, Gt, Ge].into_iter().any(|operator| self.has(operator))
    }

    /// An expression for the same part of the variable, that computes nothing.
    pub(crate) fn only_fragment(mut self) -> Self {
        self.0.retain(|operation| operation.0 == Dwarf::Fragment);
        self
    }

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
