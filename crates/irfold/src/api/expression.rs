//! Constant expressions: asking about them.

use super::{Constant, Global};
use crate::fold::Relocation;
use crate::ir::Opcode;
use crate::num::Int;

/// Expressions.
impl<'m> Constant<'m> {
    /// An expression's operation. A comparison's holds its predicate.
    pub fn opcode(self) -> Option<Opcode> {
        self.module.read().pool.as_expr(self.id).map(|expr| expr.opcode)
    }

    /// An expression's operands. Any other constant has none.
    pub fn operands(self) -> Vec<Self> {
        let expr = self.module.read().pool.as_expr(self.id).cloned();
        expr.iter().flat_map(|expr| &expr.operands).map(|&id| self.sibling(id)).collect()
    }

    /// The indices of an `extractvalue` or `insertvalue` expression: its last operands.
    pub fn indices(self) -> Option<Vec<u32>> {
        let first = match self.opcode()? {
            Opcode::ExtractValue => 1,
            Opcode::InsertValue => 2,
            _ => return None,
        };
        self.operands()[first..]
            .iter()
            .map(|index| index.as_int()?.to_u64()?.try_into().ok())
            .collect()
    }

    /// Whether computing it may be undefined behaviour, because it holds a division that may fail.
    pub fn can_trap(self) -> bool {
        self.module.folding(|folder| folder.can_trap(self.id))
    }

    /// Whether LLVM 22 still has each kind of expression in it. Of the operators it has only `add`,
    /// `sub` and `xor`; of the casts `trunc`, `bitcast` and those on pointers; and no comparison,
    /// `select`, `extractvalue` or `insertvalue`.
    pub fn is_writable(self) -> bool {
        self.module.folding(|folder| folder.has_only_current_kinds(self.id))
    }

    /// What a linker must do to place it in memory. The distance between two labels of one
    /// function needs nothing.
    pub fn relocation(self) -> Relocation {
        self.module.folding(|folder| folder.relocation(self.id))
    }

    /// Whether this is a GEP whose indices, after the first, are numbers within their arrays and
    /// vectors.
    pub fn is_gep_without_over_indexing(self) -> bool {
        self.module.folding(|folder| folder.is_gep_without_over_indexing(self.id))
    }

    /// A pointer, or its cast to an integer, as a global and a signed offset in bytes.
    ///
    /// ```
    /// let module = irfold::Module::parse(
    ///     "@table = global [8 x i32] zeroinitializer
    ///      @third = global ptr getelementptr ([8 x i32], ptr @table, i64 0, i64 2)",
    /// )?;
    /// let third = module.global("third").unwrap().initializer().unwrap();
    /// let (global, offset) = third.offset_from_global().unwrap();
    /// assert_eq!((&*global.name(), offset.to_i64()), ("table", Some(8)));
    /// # Ok::<(), irfold::Error>(())
    /// ```
    pub fn offset_from_global(self) -> Option<(Global<'m>, Int)> {
        let (id, offset) = self.module.folding(|folder| folder.offset_from_global(self.id))?;
        Some((Global { module: self.module, id }, offset))
    }
}
