//! Questions about all the parts of a constant, each of which is visited once.

use hashbrown::HashSet;

use super::Folder;
use super::expr::MAX_WALKED_ELEMENTS;
use crate::ir::{Const, ConstId, Contents, Expr, GlobalFlags, GlobalId, Opcode};
use crate::num::Int;

/// What a linker must do to place a constant in memory. Later variants ask for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Relocation {
    /// Nothing: the assembler knows the bits.
    None,
    /// It refers only to symbols of its own shared object.
    Local,
    /// It refers to a symbol that the dynamic linker has to look up.
    Global,
}

/// What a walk does after a part.
enum Walk {
    Enter,
    Skip,
    Stop,
}

impl Folder<'_> {
    /// Visits each distinct symbolic part of `root`, owners first. Returns whether it got through.
    fn walk(&mut self, root: ConstId, mut visit: impl FnMut(&mut Self, ConstId) -> Walk) -> bool {
        let (mut seen, mut pending) = (HashSet::new(), vec![root]);
        while let Some(part) = pending.pop() {
            if !self.pool.holds(part, Contents::SYMBOL) || !seen.insert(part) {
                continue;
            }
            match visit(self, part) {
                Walk::Enter => {}
                Walk::Skip => continue,
                Walk::Stop => return false,
            }
            match self.pool.get(part) {
                Const::Expr(expr) => pending.extend(&expr.operands),
                Const::PtrAuth(operands) => pending.extend(&**operands),
                Const::Splat(lane) => pending.push(*lane),
                _ if self.pool.types.element_count(self.pool.type_of(part))
                    > Some(MAX_WALKED_ELEMENTS) =>
                {
                    return false;
                }
                _ => pending.extend(self.pool.elements(part).into_iter().flatten()),
            }
        }
        true
    }

    /// Whether `test` holds of each expression in the constant.
    fn all_exprs(&mut self, constant: ConstId, test: impl Fn(&Self, &Expr) -> bool) -> bool {
        !self.pool.holds(constant, Contents::EXPR)
            || self.walk(constant, |folder, part| match folder.pool.as_expr(part) {
                Some(expr) if !test(folder, expr) => Walk::Stop,
                _ => Walk::Enter,
            })
    }

    /// Whether no part of the constant is undef or poison.
    pub(crate) fn is_well_defined(&mut self, constant: ConstId) -> bool {
        use Opcode::*;
        !self.pool.holds(constant, Contents::UNDEF | Contents::POISON)
            && (!self.pool.holds(constant, Contents::EXPR) || self.is_light(constant))
            && self.all_exprs(constant, |_, expr| {
                let total = matches!(expr.opcode, Add | Sub | Mul | And | Or | Xor | GetElementPtr)
                    || matches!(
                        expr.opcode,
                        Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr | BitCast
                    );
                total && expr.flags.is_empty() && expr.in_range.is_none()
            })
    }

    /// Whether computing the constant may be undefined behaviour: it has a division that may fail.
    pub(crate) fn can_trap(&mut self, constant: ConstId) -> bool {
        !self.all_exprs(constant, |folder, expr| {
            let signed = matches!(expr.opcode, Opcode::SDiv | Opcode::SRem);
            let safe = |divisor: &Int| !(divisor.is_zero() || signed && divisor.is_all_ones());
            !expr.opcode.is_int_division() || folder.pool.as_int(expr.operands[1]).is_some_and(safe)
        })
    }

    /// Whether LLVM 22 has each kind of expression in the constant.
    pub(crate) fn has_only_current_kinds(&mut self, constant: ConstId) -> bool {
        self.all_exprs(constant, |folder, expr| folder.is_current_kind(expr.opcode, expr.source))
    }

    /// Whether the constant depends on no symbol's address.
    pub(super) fn is_manifest(&mut self, constant: ConstId) -> bool {
        (!self.pool.holds(constant, Contents::SYMBOL) || self.is_light(constant))
            && self.walk(constant, |folder, part| match folder.pool.get(part) {
                Const::Expr(_) | Const::Splat(_) | Const::Aggregate(_) => Walk::Enter,
                _ => Walk::Stop,
            })
    }

    pub(crate) fn relocation(&mut self, constant: ConstId) -> Relocation {
        let mut most = Relocation::None;
        let finished = self.walk(constant, |folder, part| match folder.own_relocation(part) {
            Some(relocation) => {
                most = most.max(relocation);
                Walk::Skip
            }
            None => Walk::Enter,
        });
        if finished { most } else { Relocation::Global }
    }

    /// The relocation of a symbol, or of the distance between two labels of one function.
    fn own_relocation(&self, part: ConstId) -> Option<Relocation> {
        if let Some(global) = self.symbol(part) {
            let local = self.is_local_symbol(global)
                || matches!(self.pool.get(part), Const::DsoLocalEquivalent(_));
            return Some(if local { Relocation::Local } else { Relocation::Global });
        }
        let [a, b] = self.operands_of(Opcode::Sub, part)?.map(|side| self.pointer_behind(side));
        match (self.pool.get(a?), self.pool.get(b?)) {
            (Const::BlockAddress { function: a, .. }, Const::BlockAddress { function: b, .. }) => {
                (a == b).then_some(Relocation::None)
            }
            _ => None,
        }
    }

    fn is_local_symbol(&self, id: GlobalId) -> bool {
        let global = self.pool.global(id);
        global.linkage.is_local()
            || global.flags.intersects(GlobalFlags::DSO_LOCAL | GlobalFlags::HIDDEN)
    }

    /// The global that a leaf names.
    fn symbol(&self, leaf: ConstId) -> Option<GlobalId> {
        match *self.pool.get(leaf) {
            Const::Global(global) | Const::DsoLocalEquivalent(global) | Const::NoCfi(global) => {
                Some(global)
            }
            Const::BlockAddress { function, .. } => Some(function),
            _ => None,
        }
    }
}
