//! Type inference, by unification.

use irfold_ops::Opcode;

use crate::{Kinds, Type, TypeVar};

impl Type {
    pub(crate) const ANY: Self = Self::of(Kinds::ANY);
    pub(crate) const INT: Self = Self::of(Kinds::INT);
    pub(crate) const FLOAT: Self = Self::of(Kinds::FLOAT);
    pub(crate) const POINTER: Self = Self::of(Kinds::POINTER);
    pub(crate) const INT_OR_POINTER: Self = Self::of(Kinds::INT.union(Kinds::POINTER));
    pub(crate) const NUMBER: Self = Self::of(Kinds::INT.union(Kinds::FLOAT));
    pub(crate) const BOOL: Self = Self::int(1);

    const fn of(kinds: Kinds) -> Self {
        Self { kinds, bits: None }
    }

    pub(crate) const fn int(bits: u32) -> Self {
        Self { kinds: Kinds::INT, bits: Some(bits) }
    }
}

/// Type variables, and what is known of them.
#[derive(Clone, Default)]
pub(crate) struct Inference {
    parents: Vec<usize>,
    types: Vec<Type>,
}

/// The types of an operation.
pub(crate) struct Signature {
    pub(crate) result: TypeVar,
    pub(crate) operands: Vec<TypeVar>,
    /// Whether the last operand is an `immarg`.
    pub(crate) ends_in_immediate: bool,
}

impl Inference {
    pub(crate) fn fresh(&mut self, ty: Type) -> TypeVar {
        self.parents.push(self.parents.len());
        self.types.push(ty);
        TypeVar(self.types.len() - 1)
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = TypeVar> + use<> {
        (0..self.types.len()).map(TypeVar)
    }

    /// The variable that stands for all those equal to `var`.
    pub(crate) fn find(&self, mut var: TypeVar) -> TypeVar {
        while self.parents[var.0] != var.0 {
            var.0 = self.parents[var.0];
        }
        var
    }

    pub(crate) fn get(&self, var: TypeVar) -> Type {
        self.types[self.find(var).0]
    }

    pub(crate) fn narrow(&mut self, var: TypeVar, ty: Type) -> Result<(), String> {
        let (old, root) = (self.get(var), self.find(var));
        let kinds = old.kinds & ty.kinds;
        if kinds.is_empty() || old.bits.zip(ty.bits).is_some_and(|(a, b)| a != b) {
            return Err(format!("a value cannot be both {old} and {ty}"));
        }
        self.types[root.0] = Type { kinds, bits: old.bits.or(ty.bits) };
        Ok(())
    }

    pub(crate) fn unify(&mut self, a: TypeVar, b: TypeVar) -> Result<(), String> {
        self.narrow(a, self.get(b))?;
        let b = self.find(b);
        self.parents[b.0] = self.find(a).0;
        Ok(())
    }

    /// Fresh types for `opcode`, if rules can mention it. The letters are those of
    /// [`irfold_ops::Intrinsic::signature`].
    pub(crate) fn signature(&mut self, opcode: Opcode) -> Option<Signature> {
        use Opcode::*;
        let letters = match opcode {
            _ if opcode.is_int_binary() => "I:II",
            _ if opcode.is_float_binary() => "F:FF",
            FNeg => "F:F",
            ICmp(_) => "B:CC",
            FCmp(_) => "B:FF",
            Select => "T:BTT",
            Freeze => "T:T",
            BitCast => "_:T",
            Trunc | ZExt | SExt => "j:I",
            FPTrunc | FPExt => "g:F",
            FPToUI | FPToSI => "j:F",
            UIToFP | SIToFP => "g:I",
            PtrToInt | PtrToAddr => "j:P",
            IntToPtr => "P:I",
            // A vector of indices, or a typed pointer, gives the result another type than the base.
            GetElementPtr => "p:Pn",
            ExtractElement => "_:Tn",
            InsertElement => "T:T_n",
            ExtractValue => "_:Ti",
            InsertValue => "T:T_i",
            Intrinsic(it) if it.is_lanewise() || it.is_constrained() => it.signature(),
            _ => return None,
        };
        let (result, operands) = letters.trim_end_matches('m').split_once(':')?;
        let ends_in_immediate = operands.ends_with(['b', 'i']);
        let mut overloaded = None;
        let mut variable = |letter| {
            let ty = match letter {
                'I' | 'O' | 'j' => Type::INT,
                'F' | 'g' => Type::FLOAT,
                'P' | 'p' => Type::POINTER,
                'C' => Type::INT_OR_POINTER,
                'T' | '_' => Type::ANY,
                'B' | 'b' => Type::BOOL,
                'i' => Type::int(32),
                'n' => Type::INT,
                _ => return None,
            };
            let shared = "IOFCT".contains(letter) || letter == 'P' && opcode != IntToPtr;
            Some(if shared {
                *overloaded.get_or_insert_with(|| self.fresh(ty))
            } else {
                self.fresh(ty)
            })
        };
        let operands = operands.chars().map(&mut variable).collect::<Option<_>>()?;
        Some(Signature { result: variable(result.chars().next()?)?, operands, ends_in_immediate })
    }
}
