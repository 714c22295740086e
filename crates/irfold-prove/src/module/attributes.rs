//! What attributes, metadata and assume bundles promise.

use irfold::{Attributes, Instruction};

use super::constant::int;
use super::encoder::Encoder;
use crate::model::{Encoded, Float, Lane, OldMeaning, Pointer, Value};

impl<'m, 't> Encoder<'_, 'm, 't> {
    /// `value`, as poison where it breaks `attributes`.
    pub(super) fn declared(
        &mut self,
        attributes: &Attributes<'_>,
        value: Value<'t>,
    ) -> Encoded<Value<'t>> {
        // Where metadata was binding, there was no `range` attribute yet.
        self.restricted(attributes, value, attributes.ranges().is_some())
    }

    /// As [`Self::declared`], for the result of a load, whose attributes are all metadata.
    pub(super) fn loaded(
        &mut self,
        attributes: &Attributes<'_>,
        value: Value<'t>,
    ) -> Encoded<Value<'t>> {
        self.restricted(attributes, value, true)
    }

    fn restricted(
        &mut self,
        attributes: &Attributes<'_>,
        mut value: Value<'t>,
        is_metadata: bool,
    ) -> Encoded<Value<'t>> {
        let (terms, ranges) = (self.machine.terms, attributes.ranges());
        for lane in &mut value {
            let holds = if let Some(pointer) = Pointer::of(*lane) {
                let null = terms.bool(attributes.is_nonnull()) & self.machine.is_null(pointer);
                pointer.is_aligned(attributes.align()) & !null
            } else if let Some(float) = Float::of(*lane) {
                !float.is_in(attributes.excluded_classes())
            } else if let Some(ranges) = &ranges {
                let bounds = ranges.iter().filter_map(|range| range.bounds());
                let bounds = bounds.filter(|(first, _)| first.width().bits() == lane.ty.width());
                terms.any(bounds.map(|(first, last)| {
                    let first = int(terms, first);
                    (lane.bits - first).ule(int(terms, last) - first)
                }))
            } else {
                continue;
            };
            if is_metadata && Float::of(*lane).is_none() {
                let is_binding = self.machine.has(OldMeaning::MetadataIsBinding);
                self.machine.ub |= is_binding & !holds & !lane.poison;
            }
            *lane = lane.poison_if(!holds);
        }
        if attributes.is_noundef() {
            value = self.machine.well_defined(&value)?;
        }
        let size = attributes.dereferenceable();
        for pointer in value.iter().filter_map(|&lane| Pointer::of(lane)).filter(|_| size > 0) {
            self.machine.ub |= !pointer.is_dereferenceable(size);
        }
        Ok(value)
    }

    /// `args` as the callee sees them, if `instruction` is a call.
    pub(super) fn arguments(
        &mut self,
        instruction: Instruction<'m>,
        args: &[Value<'t>],
    ) -> Encoded<Vec<Value<'t>>> {
        let mut args = args.to_vec();
        if instruction.opcode().is_call() {
            for (index, arg) in args.iter_mut().enumerate().take(instruction.operands().len()) {
                *arg = self.declared(&instruction.argument_attributes(index), arg.clone())?;
            }
        }
        Ok(args)
    }

    pub(super) fn assume_bundle(&mut self, tag: &str, args: &[Value<'t>]) -> Encoded<()> {
        if !matches!(tag, "noundef" | "nonnull" | "align" | "dereferenceable") {
            self.doubt(format!("ignoring the bundle \"{tag}\""));
            return Ok(());
        }
        let args = self.machine.well_defined(&args.concat())?;
        let Some(pointer) = args.first().and_then(|&lane| Pointer::of(lane)) else { return Ok(()) };
        let address = pointer.address;
        let number = |at: usize| {
            args.get(at)
                .map_or(address.like(0), |lane: &Lane<'t>| lane.number().zext(address.width()))
        };
        let (amount, below) = (number(1), number(1) - address.like(1));
        let is_null = self.machine.is_null(pointer);
        self.machine.ub |= match (tag, amount.value()) {
            ("nonnull", _) => is_null,
            ("align", _) => {
                !amount.is(0) & (amount & below).is(0) & !((address - number(2)) & below).is(0)
            }
            ("dereferenceable", Some(size @ 1..)) => !pointer.is_dereferenceable(size as u64),
            _ => address.terms.bool(false),
        };
        Ok(())
    }
}
