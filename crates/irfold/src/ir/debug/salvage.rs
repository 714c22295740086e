//! Keeps a variable visible in a debugger after its value is erased, by computing that value from
//! the instruction's operands: LLVM's `salvageDebugInfo`.
//!
//! A debugger computes on numbers as wide as an address. It divides and compares them as signed,
//! and it finds a narrower operand in the low bits of a register whose other bits may be anything.
//! So an operation that looks at those other bits must first extend its operands.

use smallvec::SmallVec;

use super::{DebugForm, Dwarf, Expression, Operation};
use crate::ir::{AddressSpace, Flags, Function, IntPredicate, Op, Opcode, Pool, Signedness, Value};
use crate::num::{Int, Width};

/// LLVM's limit on the operands of a salvaged record.
const MAX_OPERANDS: usize = 16;
/// Casts that add nothing to an expression can form a cycle in unreachable code.
const MAX_STEPS: usize = 256;

/// What a location gives of its variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Describes {
    /// Its value, from one operand or from a list of them.
    Value,
    /// Its value, from just one operand.
    SingleValue,
    /// Its address, from just one operand.
    Address,
}

/// One location, while its erased operands are replaced by theirs.
pub(crate) struct Salvage<'a> {
    pool: &'a Pool,
    function: &'a Function,
    describes: Describes,
    /// Whether the module's LLVM knows DWARF's comparisons, as every one that has records does.
    may_compare: bool,
    /// Whether the expression, as it was, would see what a narrow operation leaves above its width.
    must_wrap: bool,
    operands: SmallVec<[Value; 2]>,
    /// The operations that compute the instruction at hand from its first operand.
    program: Vec<Operation>,
}

impl<'a> Salvage<'a> {
    pub(crate) fn new(
        pool: &'a Pool,
        function: &'a Function,
        describes: Describes,
        form: DebugForm,
        operands: &[Value],
    ) -> Self {
        let (may_compare, operands) = (form == DebugForm::Record, operands.into());
        Self {
            pool,
            function,
            describes,
            may_compare,
            must_wrap: false,
            operands,
            program: Vec::new(),
        }
    }

    /// What the operands and `expression` become once no operand is erased. `is_list` says whether
    /// the location was a list of operands, as it then stays.
    pub(crate) fn run(
        mut self,
        mut expression: Expression,
        is_list: bool,
    ) -> Option<(SmallVec<[Value; 2]>, Expression)> {
        if expression.gives_address() {
            self.describes = Describes::Address;
        }
        self.must_wrap = expression.reads_high_bits();
        expression.push_first_operand();
        for _ in 0..MAX_STEPS {
            let erased = self.operands.iter().enumerate().find_map(|(position, value)| {
                Some((position, value.as_inst().filter(|&inst| self.function[inst].is_erased)?))
            });
            let Some((position, inst)) = erased else {
                expression.fold_constants();
                if !is_list && self.operands.len() == 1 {
                    expression.drop_first_push();
                }
                return Some((self.operands, expression));
            };
            let op = self.function.op(inst);
            self.program.clear();
            self.compute(op)?;
            self.operands[position] = op.operands[0];
            expression.apply(position, &self.program)?;
            if self.describes != Describes::Address && !self.program.is_empty() {
                expression.make_stack_value();
            }
        }
        None
    }

    fn compute(&mut self, op: Op<'_>) -> Option<()> {
        use Signedness::{Signed, Unsigned};
        let (operator, extension) = match op.opcode {
            Opcode::BitCast => return Some(()),
            _ if self.pool.types.is_vector(op.ty) => return None,
            Opcode::GetElementPtr => return self.gep(op),
            opcode if opcode.is_cast() => return self.conversion(op),
            Opcode::ICmp(predicate) if self.may_compare => return self.comparison(predicate, op),
            Opcode::Add => (Dwarf::Plus, None),
            Opcode::Sub => (Dwarf::Minus, None),
            Opcode::Mul => (Dwarf::Mul, None),
            Opcode::And => (Dwarf::And, None),
            Opcode::Or => (Dwarf::Or, None),
            Opcode::Xor => (Dwarf::Xor, None),
            Opcode::Shl => (Dwarf::Shl, None),
            Opcode::LShr => (Dwarf::Shr, Some(Unsigned)),
            Opcode::AShr => (Dwarf::Shra, Some(Signed)),
            Opcode::SDiv => (Dwarf::Div, Some(Signed)),
            // Debuggers disagree on the sign of `DW_OP_mod`, so remainders are not described.
            _ => return None,
        };
        let (width, right) = (self.width_on_stack(op.operands[0])?, op.operands[1]);
        self.extend(width, extension);
        match (operator, self.number(right).and_then(|number| number.to_i64())) {
            (Dwarf::Plus, Some(number)) => self.offset(number),
            (Dwarf::Minus, Some(number)) => self.offset(number.wrapping_neg()),
            (Dwarf::Shl | Dwarf::Shr | Dwarf::Shra, _) => {
                self.push(right, Some(Unsigned))?;
                self.program.push(operator.into());
            }
            _ => {
                self.push(right, extension)?;
                self.program.push(operator.into());
            }
        }
        // A variable takes up whole bytes, so a debugger shows the bits above an `i1`.
        self.extend(width, (self.must_wrap || width.bits() % 8 != 0).then_some(Unsigned));
        Some(())
    }

    fn comparison(&mut self, predicate: IntPredicate, op: Op<'_>) -> Option<()> {
        use IntPredicate::*;
        let width = self.width_on_stack(op.operands[0])?;
        // Only the address of a wider pointer may count.
        let ty = self.function.type_of(self.pool, op.operands[0]);
        if self.pool.pointer_layout(ty).is_some_and(|layout| layout.index_width != width) {
            return None;
        }
        let extension = Some(predicate.signedness().unwrap_or(Signedness::Unsigned));
        // With no spare bit to extend into, flipping both signs turns unsigned order into signed.
        let flips =
            predicate.signedness() == Some(Signedness::Unsigned) && width == self.stack_width();
        let flip = |this: &mut Self| {
            if flips {
                this.with_constant(Dwarf::Xor, 1 << (width.bits() - 1));
            }
        };
        self.extend(width, extension);
        flip(self);
        self.push(op.operands[1], extension)?;
        flip(self);
        self.program.push(Operation::from(match predicate {
            Eq => Dwarf::Eq,
            Ne => Dwarf::Ne,
            Ult | Slt => Dwarf::Lt,
            Ule | Sle => Dwarf::Le,
            Ugt | Sgt => Dwarf::Gt,
            _ => Dwarf::Ge,
        }));
        Some(())
    }

    fn conversion(&mut self, op: Op<'_>) -> Option<()> {
        let encoding = match op.opcode {
            Opcode::SExt => Operation::SIGNED,
            Opcode::Trunc | Opcode::ZExt | Opcode::PtrToInt | Opcode::IntToPtr => {
                Operation::UNSIGNED
            }
            _ => return None,
        };
        let from = self.pool.scalar_width(self.function.type_of(self.pool, op.operands[0]))?;
        let to = self.pool.scalar_width(op.ty)?;
        if from != to {
            let convert = |width: Width| Operation(Dwarf::Convert, [width.bits().into(), encoding]);
            self.program.extend([convert(from), convert(to)]);
        }
        Some(())
    }

    /// Adds each variable index times its stride, and then a constant.
    fn gep(&mut self, op: Op<'_>) -> Option<()> {
        let width = self.pool.pointer_layout(op.ty)?.index_width;
        // An offset that wraps does not carry into the bits above the index width.
        if self.width_on_stack(op.operands[0])? != width && !op.flags.contains(Flags::NUSW) {
            return None;
        }
        let mut offset = Int::zero(width);
        for term in self.pool.gep_terms(op)? {
            let bytes = Int::from_u64(width, term.bytes);
            match term.index.map(|index| (index, self.number(index))) {
                _ if term.scalable => return None,
                None => offset += bytes,
                Some((_, Some(count))) => offset += count.resize(width, Signedness::Signed) * bytes,
                Some((index, None)) => {
                    self.push(index, Some(Signedness::Signed))?;
                    self.with_constant(Dwarf::Mul, term.bytes);
                    self.program.push(Dwarf::Plus.into());
                }
            }
        }
        self.offset(offset.to_i64()?);
        Some(())
    }

    /// The width of the numbers that the debugger computes on.
    fn stack_width(&self) -> Width {
        self.pool.layout.pointer(AddressSpace::default()).width.min(Width::I64)
    }

    /// The width of `value`, if the debugger can compute on all of it.
    fn width_on_stack(&self, value: Value) -> Option<Width> {
        let width = self.pool.scalar_width(self.function.type_of(self.pool, value))?;
        (width <= self.stack_width()).then_some(width)
    }

    fn number(&self, value: Value) -> Option<Int> {
        self.pool.as_int(value.as_const()?).cloned()
    }

    /// Pushes a number, or else adds an operand to the record and pushes that.
    fn push(&mut self, value: Value, extension: Option<Signedness>) -> Option<()> {
        let width = self.width_on_stack(value)?;
        if let Some(number) = self.number(value) {
            self.program.push(match extension {
                Some(Signedness::Signed) => Operation::with(Dwarf::ConstS, number.to_i64()? as u64),
                _ => Operation::with(Dwarf::ConstU, number.low_u64()),
            });
            return Some(());
        }
        if self.describes != Describes::Value || self.operands.len() == MAX_OPERANDS {
            return None;
        }
        self.program.push(Operation::operand(self.operands.len()));
        self.operands.push(value);
        self.extend(width, extension);
        Some(())
    }

    /// Gives the bits above `width`, in the number on top of the stack, their meaning.
    fn extend(&mut self, width: Width, extension: Option<Signedness>) {
        let spare = u64::from(self.stack_width().bits() - width.bits());
        match extension {
            Some(Signedness::Unsigned) if spare > 0 => {
                self.with_constant(Dwarf::And, (1 << width.bits()) - 1);
            }
            Some(Signedness::Signed) if spare > 0 => {
                self.with_constant(Dwarf::Shl, spare);
                self.with_constant(Dwarf::Shra, spare);
            }
            _ => {}
        }
    }

    fn offset(&mut self, offset: i64) {
        match offset {
            0 => {}
            1.. => self.program.push(Operation::with(Dwarf::PlusUConst, offset.unsigned_abs())),
            _ => self.with_constant(Dwarf::Minus, offset.unsigned_abs()),
        }
    }

    fn with_constant(&mut self, operator: Dwarf, number: u64) {
        self.program.extend([Operation::with(Dwarf::ConstU, number), operator.into()]);
    }
}
