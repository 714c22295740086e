//! One lane of a call, as plain numbers.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::ir::FunctionAttrs;
use crate::num::{DenormalKind, DenormalMode, Float, FloatEnv, FloatFormat, Int, Width};

pub(super) enum Argument {
    Float(Float),
    Int(Int),
    /// A metadata string.
    Text(Arc<[u8]>),
    /// Undef or poison.
    Undef,
}

pub(super) enum Answer {
    Float(Float),
    Int(Int),
    Undef,
}

impl From<Float> for Answer {
    fn from(value: Float) -> Self {
        Self::Float(value)
    }
}

impl From<Int> for Answer {
    fn from(value: Int) -> Self {
        Self::Int(value)
    }
}

pub(super) struct Lane {
    pub(super) arguments: SmallVec<[Argument; 5]>,
    /// That of the result, if it is a float.
    pub(super) format: Option<FloatFormat>,
    /// That of the result, if it is an integer.
    pub(super) width: Option<Width>,
    pub(super) caller: FunctionAttrs,
}

/// The default environment in a function, as it applies to an intrinsic. LangRef demands that
/// operands be flushed, and only allows it of results: those are kept, as `opt` keeps them.
pub(super) fn environment(caller: &FunctionAttrs, format: FloatFormat) -> FloatEnv {
    let input = caller.denormal_mode(format).input;
    FloatEnv::DEFAULT.with_denormals(DenormalMode { output: DenormalKind::Ieee, input })
}

impl Lane {
    pub(super) fn float(&self, index: usize) -> Option<Float> {
        if let Argument::Float(value) = self.arguments.get(index)? { Some(*value) } else { None }
    }

    pub(super) fn int(&self, index: usize) -> Option<&Int> {
        if let Argument::Int(value) = self.arguments.get(index)? { Some(value) } else { None }
    }

    /// The metadata string that is `back` places before the last argument.
    pub(super) fn text(&self, back: usize) -> Option<&str> {
        let Argument::Text(text) = self.arguments.iter().nth_back(back)? else { return None };
        str::from_utf8(text).ok()
    }

    /// The first `N` arguments, if they are floats of one format.
    pub(super) fn floats<const N: usize>(&self) -> Option<[Float; N]> {
        let mut values = [self.float(0)?; N];
        for (index, value) in values.iter_mut().enumerate() {
            *value = self.float(index).filter(|x| x.format() == value.format())?;
        }
        Some(values)
    }

    /// [`Lane::floats`], as an operation in the calling function sees them.
    pub(super) fn inputs<const N: usize>(&self) -> Option<[Float; N]> {
        let mut values = self.floats::<N>()?;
        for value in &mut values {
            *value = self.caller.denormal_mode(value.format()).input.flush(*value)?;
        }
        Some(values)
    }

    pub(super) fn is_undef(&self, index: usize) -> bool {
        matches!(self.arguments.get(index), Some(Argument::Undef))
    }
}
