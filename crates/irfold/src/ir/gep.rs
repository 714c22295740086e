//! What a `getelementptr` adds to its pointer. LLVM's counterparts are `gep_type_iterator` and
//! `GEPOperator::collectOffset`.

use smallvec::SmallVec;

use super::{Op, Pool, Signedness, Type, Value};
use crate::num::{Int, Width};

/// What one index of a GEP adds: `bytes`, times `index` if there is one. A struct's field has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GepTerm {
    pub(crate) index: Option<Value>,
    pub(crate) bytes: u64,
    /// It is also multiplied by `vscale`.
    pub(crate) scalable: bool,
}

/// Each user of a GEP may ask what it adds, so one with more indices than this is not looked into.
const MAX_INDICES: usize = 256;

impl Pool {
    /// The terms of a GEP that may move the pointer. `None` if it steps over a type with no size,
    /// or has too many indices.
    #[inline]
    pub(crate) fn gep_terms<V>(&self, gep: Op<'_, V>) -> Option<SmallVec<[GepTerm; 4]>>
    where
        V: Copy + Into<Value>,
    {
        let mut terms = SmallVec::new();
        self.visit_gep_terms(gep, |term| {
            terms.push(term);
            Some(())
        })?;
        Some(terms)
    }

    /// The bytes, modulo 2^`width`, that a GEP adds to its base, if that is a constant.
    #[inline]
    pub(crate) fn gep_offset<V>(&self, gep: Op<'_, V>, width: Width) -> Option<Int>
    where
        V: Copy + Into<Value>,
    {
        let number = |index: Value| self.as_int(index.as_const()?);
        if indices(gep)?.iter().any(|&index| number(index.into()).is_none()) {
            return None;
        }
        let mut offset = Int::zero(width);
        self.visit_gep_terms(gep, |term| {
            let bytes = Int::from_u64(width, term.bytes);
            offset += match term.index {
                _ if term.scalable => return None,
                Some(index) => number(index)?.resize(width, Signedness::Signed) * bytes,
                None => bytes,
            };
            Some(())
        })?;
        Some(offset)
    }

    #[inline]
    fn visit_gep_terms<V>(
        &self,
        gep: Op<'_, V>,
        mut visit: impl FnMut(GepTerm) -> Option<()>,
    ) -> Option<()>
    where
        V: Copy + Into<Value>,
    {
        // The type that the next index selects in. The first index has none: it steps over whole
        // values of the source type.
        let mut owner = None;
        for &index in indices(gep)? {
            let index: Value = index.into();
            let (member, is_lane) = match owner.map(|owner| (owner, self.types.get(owner))) {
                None => (gep.source?, false),
                Some((_, Type::Array { element, .. })) => (element, false),
                Some((_, Type::Vector { element, .. })) => (element, true),
                Some((record, _)) => {
                    let field = self.as_int(index.as_const()?)?.to_u64()?;
                    owner = Some(self.types.element(record, field)?);
                    if field != 0 {
                        let layout = self.layout_of(record)?;
                        let (bytes, scalable) = (layout.offsets[field as usize], layout.scalable);
                        if bytes != 0 {
                            visit(GepTerm { index: None, bytes, scalable })?;
                        }
                    }
                    continue;
                }
            };
            owner = Some(member);
            if !index.as_const().is_some_and(|index| self.is_zero(index)) {
                let layout = self.layout_of(member)?;
                // The lanes of a vector are packed, while the elements of an array are aligned.
                let bytes = if is_lane { layout.store_size() } else { layout.alloc_size };
                if bytes != 0 {
                    visit(GepTerm { index: Some(index), bytes, scalable: layout.scalable })?;
                }
            }
        }
        Some(())
    }
}

#[inline]
fn indices<V>(gep: Op<'_, V>) -> Option<&[V]> {
    Some(&gep.operands[1..]).filter(|indices| indices.len() <= MAX_INDICES)
}
