//! What is known of the floats of one sign.

use irfold_ops::FloatClass;

use super::span::Span;
use crate::num::FloatFormat;

pub(super) const ZERO: FloatClass = FloatClass::POS_ZERO;
pub(super) const SUBNORMAL: FloatClass = FloatClass::POS_SUBNORMAL;
pub(super) const NORMAL: FloatClass = FloatClass::POS_NORMAL;
pub(super) const INFINITE: FloatClass = FloatClass::POS_INF;
/// The classes that a [`Span`] bounds.
pub(super) const SPANNED: FloatClass = SUBNORMAL.union(NORMAL);

/// A set of magnitudes, NaNs among them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Side {
    /// Positive classes and NaNs.
    pub(super) classes: FloatClass,
    /// Empty exactly when there is no class of [`SPANNED`].
    pub(super) span: Span,
    /// Whether a finite member can be other than an integer.
    pub(super) fractional: bool,
}

impl Side {
    pub(super) const EMPTY: Self = Self::of(FloatClass::NONE);
    pub(super) const ALL: Self = Self::of(FloatClass::ALL);

    /// Every member of the positive and NaN classes in `classes`.
    pub(super) const fn of(classes: FloatClass) -> Self {
        let fractional = classes.intersects(SPANNED);
        let span = if fractional { Span::ALL } else { Span::EMPTY };
        Self { classes: classes.without(FloatClass::NEGATIVE), span, fractional }
    }

    /// Every finite magnitude in `span`, zero aside.
    pub(super) fn spanning(span: Span) -> Self {
        Self { span, ..Self::of(SPANNED) }.reduced()
    }

    pub(super) fn is_empty(self) -> bool {
        self.classes.is_empty()
    }

    pub(super) fn has(self, classes: FloatClass) -> bool {
        self.classes.intersects(classes)
    }

    pub(super) fn meet(self, other: Self) -> Self {
        Self {
            classes: self.classes & other.classes,
            span: self.span.meet(other.span),
            fractional: self.fractional && other.fractional,
        }
        .reduced()
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self {
            classes: self.classes | other.classes,
            span: self.span.join(other.span),
            fractional: self.fractional || other.fractional,
        }
    }

    /// As [`Self::join`], but a bound that moves is dropped.
    pub(super) fn widen(self, next: Self) -> Self {
        let mut joined = self.join(next);
        if !self.span.is_empty() {
            if joined.span.low < self.span.low {
                joined.span.low = Span::ALL.low;
            }
            if joined.span.high > self.span.high {
                joined.span.high = Span::ALL.high;
            }
        }
        joined
    }

    pub(super) fn only(self, classes: FloatClass) -> Self {
        self.meet(Self::of(classes))
    }

    pub(super) fn with(self, classes: FloatClass) -> Self {
        self.join(Self::of(classes))
    }

    pub(super) fn integers(self) -> Self {
        Self { fractional: false, ..self }.reduced()
    }

    /// Lets the classes and the span sharpen each other, as far as they can in any format.
    fn reduced(mut self) -> Self {
        if !self.fractional {
            self.classes = self.classes.without(SUBNORMAL);
            self.span = Span::new(self.span.low.ceil().max(1.0), self.span.high.floor());
        }
        if self.span.is_empty() || !self.has(SPANNED) {
            return Self::of(self.classes.without(SPANNED));
        }
        self
    }

    /// Lets the classes and the span sharpen each other in `format`.
    pub(super) fn in_format(mut self, format: FloatFormat) -> Self {
        if !self.has(SPANNED) {
            return self;
        }
        for class in [SUBNORMAL, NORMAL] {
            if self.span.meet(Span::of_classes(class, format)).is_empty() {
                self.classes = self.classes.without(class);
            }
        }
        // These formats' subnormal numbers are below every `f64`.
        if matches!(format, FloatFormat::X87 | FloatFormat::Quad) && self.span.low > 0.0 {
            self.classes = self.classes.without(SUBNORMAL);
        }
        self.span = self.span.meet(Span::of_classes(self.classes, format));
        self.fractional &= self.span.low < self.span.high || self.span.low.fract() != 0.0;
        self.reduced()
    }
}
