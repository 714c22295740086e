//! Flattens IR's types into lanes.

use std::ops::Range;

use irfold::{FloatFormat, Function, Instruction, Type, TypeKind, Value};

use crate::model::{Encoded, PointerType, Scalar, unsupported};
use crate::smt::Format;

const MAX_LANES: usize = 1024;
const MAX_WIDTH: u32 = 1024;
const MAX_DEPTH: usize = 64;

/// The lanes of a value of type `ty` in `function`.
pub(super) fn lanes(ty: Type<'_>, function: Function<'_>) -> Encoded<Vec<Scalar>> {
    let (mut lanes, mut pending) = (Vec::new(), vec![(ty, 0)]);
    for _ in 0..4 * MAX_LANES {
        let Some((ty, depth)) = pending.pop() else { return Ok(lanes) };
        match members(ty)? {
            Some(members) => pending.extend(members.into_iter().rev().map(|ty| (ty, depth + 1))),
            None => lanes.push(scalar(ty, function)?),
        }
        if depth > MAX_DEPTH || lanes.len() > MAX_LANES {
            break;
        }
    }
    unsupported("so large a type")
}

/// The types of the lanes, elements or fields, unless `ty` is a scalar.
pub(super) fn members(ty: Type<'_>) -> Encoded<Option<Vec<Type<'_>>>> {
    let (element, count) = match ty.kind() {
        TypeKind::Void => return Ok(Some(Vec::new())),
        TypeKind::Struct { fields, .. } => return Ok(Some(fields)),
        TypeKind::Vector { scalable: true, .. } => return unsupported("a scalable vector"),
        TypeKind::Vector { element, lanes, .. } => (element, lanes.into()),
        TypeKind::Array { element, len, .. } => (element, len),
        _ => return Ok(None),
    };
    if count > MAX_LANES as u64 {
        return unsupported("so large a type");
    }
    Ok(Some(vec![element; count as usize]))
}

fn scalar(ty: Type<'_>, function: Function<'_>) -> Encoded<Scalar> {
    let width = ty.width().map_or(0, |width| width.bits());
    if width > MAX_WIDTH {
        return unsupported(ty);
    }
    Ok(match ty.kind() {
        TypeKind::Int(_) => Scalar::Int(width),
        TypeKind::Float(FloatFormat::Half) => Scalar::Float(Format::HALF),
        TypeKind::Float(FloatFormat::BFloat) => Scalar::Float(Format::BFLOAT),
        TypeKind::Float(FloatFormat::Single) => Scalar::Float(Format::SINGLE),
        TypeKind::Float(FloatFormat::Double) => Scalar::Float(Format::DOUBLE),
        TypeKind::Float(FloatFormat::Quad) => Scalar::Float(Format::QUAD),
        TypeKind::Float(format) => Scalar::Opaque(format.width().bits()),
        // The model has no value that is poison in part, and takes null for zero.
        TypeKind::Byte(_) => return unsupported("a byte type"),
        TypeKind::Pointer { .. } if ty.null_is_all_ones() => {
            return unsupported("a pointer whose null is all ones");
        }
        TypeKind::Pointer { address_space, .. } => Scalar::Pointer(PointerType {
            width,
            index_width: ty.index_width().map_or(width, |width| width.bits()),
            null_is_valid: address_space != 0 || function.null_pointer_is_valid(),
        }),
        _ => Scalar::Opaque(64),
    })
}

/// The value of a constant index, or of a splat of one.
pub(super) fn index(value: Value<'_>) -> Option<usize> {
    value.as_constant()?.as_int()?.to_u64()?.try_into().ok()
}

/// The bytes that `alloca` takes, if that is fixed.
pub(super) fn alloca_size(alloca: Instruction<'_>) -> Option<u64> {
    let count = alloca.operands().first().map_or(Some(1), |&count| index(count))?;
    alloca.source_type()?.size()?.checked_mul(count as u64)
}

/// Which lanes of an aggregate the `indices` of an `extractvalue` or `insertvalue` name.
pub(super) fn member_lanes(
    mut ty: Type<'_>,
    indices: &[Value<'_>],
    function: Function<'_>,
) -> Encoded<Range<usize>> {
    let mut start = 0;
    for &value in indices {
        let members = members(ty)?.unwrap_or_default();
        let Some((earlier, [member, ..])) =
            index(value).and_then(|at| members.split_at_checked(at))
        else {
            return unsupported("this index");
        };
        for &member in earlier {
            start += lanes(member, function)?.len();
        }
        ty = *member;
    }
    Ok(start..start + lanes(ty, function)?.len())
}

/// The offset in memory of member `at` of `ty`, unless it does not start at a byte.
pub(super) fn member_offset(ty: Type<'_>, at: u64) -> Option<u64> {
    match ty.kind() {
        TypeKind::Struct { .. } => ty.field_offset(at as usize),
        TypeKind::Array { element, .. } => element.size()?.checked_mul(at),
        TypeKind::Vector { element, .. } => {
            let bits = bit_width(element).filter(|bits| bits % 8 == 0)?;
            Some(u64::from(bits / 8) * at)
        }
        _ => None,
    }
}

fn bit_width(scalar: Type<'_>) -> Option<u32> {
    let width = if let TypeKind::Float(format) = scalar.kind() {
        Some(format.width())
    } else {
        scalar.width()
    };
    width.map(|width| width.bits())
}

/// The bytes that a load or store of `ty` touches.
pub(super) fn store_size(ty: Type<'_>) -> Option<u64> {
    let bits = match ty.kind() {
        TypeKind::Vector { scalable: true, .. } => return None,
        TypeKind::Vector { element, lanes, .. } => {
            u64::from(bit_width(element)?) * u64::from(lanes)
        }
        TypeKind::Struct { .. } | TypeKind::Array { .. } => return ty.size(),
        _ => bit_width(ty)?.into(),
    };
    Some(bits.div_ceil(8))
}

/// The alignment that a load or a store of `ty` asks for. If it states none, that is the type's.
pub(super) fn access_align(access: irfold::Instruction<'_>, ty: Type<'_>) -> u64 {
    access.align().or_else(|| ty.align()).unwrap_or(1)
}
