//! How records hold integers of any width, floats, and ranges.

use super::fault::Checked;
use super::stream::{Fields, signed, signed_field};
use crate::num::{Float, FloatFormat, Int, Width};

/// The integer whose words are `fields`, lowest first, each with its sign in the lowest bit.
pub(super) fn wide_int(width: Width, fields: &[u64]) -> Int {
    let bytes: Vec<_> = fields.iter().flat_map(|&field| signed(field).to_le_bytes()).collect();
    Int::from_le_bytes(width, &bytes)
}

/// The inverse of [`wide_int`], with no zeros at the top.
pub(super) fn wide_fields(int: &Int) -> Vec<u64> {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | i64::from(byte));
    let mut fields: Vec<_> = int.to_le_bytes().chunks(8).map(word).map(signed_field).collect();
    fields.truncate(fields.iter().rposition(|&field| field != 0).unwrap_or(0) + 1);
    fields
}

pub(super) fn float(format: FloatFormat, fields: &mut Fields<'_>) -> Checked<Float> {
    let first = u128::from(fields.next()?);
    let bits = match format {
        FloatFormat::X87 => first << 16 | u128::from(fields.next()? & 0xffff),
        FloatFormat::Quad | FloatFormat::DoubleDouble => u128::from(fields.next()?) << 64 | first,
        _ => first,
    };
    Ok(Float::from_bits(format, bits))
}

pub(super) fn push_float(float: Float, fields: &mut Vec<u64>) {
    let bits = float.to_bits();
    match float.format() {
        FloatFormat::X87 => fields.extend([(bits >> 16) as u64, bits as u64 & 0xffff]),
        FloatFormat::Quad | FloatFormat::DoubleDouble => {
            fields.extend([bits as u64, (bits >> 64) as u64]);
        }
        _ => fields.push(bits as u64),
    }
}

pub(super) fn width(fields: &mut Fields<'_>) -> Checked<Width> {
    let width = Width::new(fields.small()?);
    width.ok_or_else(|| fields.fault(format!("an integer has 1 to {} bits", Width::MAX.bits())))
}

/// The two bounds of a range.
pub(super) fn bounds(width: Width, fields: &mut Fields<'_>) -> Checked<[Int; 2]> {
    if width <= Width::I64 {
        return Ok(fields.array()?.map(|field| Int::from_i64(width, signed(field))));
    }
    let words = fields.next()?;
    let (low, high) = (fields.take(words & u64::from(u32::MAX))?, fields.take(words >> 32)?);
    Ok([low, high].map(|words| wide_int(width, words)))
}

pub(super) fn push_bounds(bounds: &[Int; 2], fields: &mut Vec<u64>) {
    if bounds[0].width() <= Width::I64 {
        fields.extend(bounds.iter().map(|bound| signed_field(bound.to_i64().unwrap_or(0))));
    } else {
        let [low, high] = bounds.each_ref().map(wide_fields);
        fields.push((high.len() as u64) << 32 | low.len() as u64);
        fields.extend(low.into_iter().chain(high));
    }
}
