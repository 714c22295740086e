//! Constants as strings of bits: what a `bitcast` regroups and a load reads.

use super::Folder;
use crate::ir::{ByteOrder, Const, ConstId, Opcode, Signedness, Type, TypeId};
use crate::num::{Float, FloatFormat, Int, Width};

/// The longest string that a fold spells out.
pub(super) const MAX_BITS: u64 = 1 << 23;

/// The bits of a value, least significant first. A vector is the integer that it bitcasts to.
#[derive(Clone, Debug)]
pub(super) struct Bits {
    /// Zero wherever a bit is undefined.
    bytes: Vec<u8>,
    /// The bits that are undef or poison. Undef refines poison, so one mask serves for both.
    undefined: Vec<u8>,
}

fn write(bytes: &mut [u8], at: u64, field: &Int) {
    let (start, shift) = (at as usize / 8, at % 8);
    for (index, byte) in field.to_le_bytes().into_iter().enumerate() {
        let halves = (u16::from(byte) << shift).to_le_bytes();
        bytes[start + index..].iter_mut().zip(halves).for_each(|(byte, half)| *byte |= half);
    }
}

fn read(bytes: &[u8], at: u64, width: Width) -> Int {
    let byte = |index: usize| bytes.get(at as usize / 8 + index).copied().unwrap_or(0);
    let shifted = |index| (u16::from_le_bytes([byte(index), byte(index + 1)]) >> (at % 8)) as u8;
    Int::from_le_bytes(width, &(0..width.bytes() as usize).map(shifted).collect::<Vec<_>>())
}

impl Bits {
    /// The value that memory with these bytes holds.
    pub(super) fn from_memory(mut bytes: Vec<u8>, order: ByteOrder) -> Self {
        if order == ByteOrder::Big {
            bytes.reverse();
        }
        Self { undefined: vec![0; bytes.len()], bytes }
    }

    /// The bytes that a store of this value writes.
    pub(super) fn into_memory(self, order: ByteOrder) -> Vec<u8> {
        Self::from_memory(self.bytes, order).bytes
    }
}

impl Folder<'_> {
    /// A `bitcast` between number types of different shapes.
    pub(super) fn regroup_bits(&mut self, value: ConstId, to: TypeId) -> Option<ConstId> {
        let from = self.pool.type_of(value);
        let types = &self.pool.types;
        // opt leaves a `bitcast` of `ppc_fp128` as it is, and so does the command.
        let pair =
            [from, to].iter().any(|&ty| types.float_format(ty) == Some(FloatFormat::DoubleDouble));
        if if pair { !self.makes_all_kinds() } else { types.lanes(from) == types.lanes(to) } {
            return None;
        }
        if let Some(uniform) = self.uniform_as(value, to) {
            return Some(uniform);
        }
        let mut bits = self.bits(value)?;
        // Where lanes merge, opt takes zero for what is undefined.
        if self.lane_width(to)? > self.lane_width(from)? {
            bits.undefined.fill(0);
        }
        self.with_bits(to, &bits)
    }

    /// `value` read as a `ty` from anywhere in it, if all its bits are alike.
    pub(crate) fn uniform_as(&mut self, value: ConstId, ty: TypeId) -> Option<ConstId> {
        match self.pool.get(value) {
            Const::Poison => return Some(self.pool.poison(ty)),
            Const::Undef => return Some(self.pool.undef(ty)),
            _ => {}
        }
        // The bits that round a value up to whole bytes need not be like the others.
        if self.pool.layout_of(self.pool.type_of(value))?.bits % 8 != 0 {
            return None;
        }
        if self.pool.is_zero(value) {
            return self.has_zero(ty).then(|| self.pool.zero(ty));
        }
        if !self.scalar_bits(self.pool.unsplat(value))?.is_all_ones() {
            return None;
        }
        let lane =
            self.scalar_with_bits(self.pool.types.scalar(ty), Int::all_ones(self.lane_width(ty)?))?;
        (self.pool.types.address_space(ty).is_none()).then(|| self.pool.splat(ty, lane))
    }

    /// The bits of a number, a numeric pointer, or a vector of them.
    pub(super) fn bits(&mut self, value: ConstId) -> Option<Bits> {
        let ty = self.pool.type_of(value);
        let (width, positions) = self.lane_positions(ty)?;
        let len = (positions.len() * width.bits() as usize).div_ceil(8);
        let mut bits = Bits { bytes: vec![0; len], undefined: vec![0; len] };
        let lanes = if self.pool.types.is_vector(ty) { self.lanes(value)? } else { vec![value] };
        for (lane, at) in lanes.into_iter().zip(positions) {
            if self.is_undefined(lane) {
                write(&mut bits.undefined, at, &Int::all_ones(width));
            } else {
                write(&mut bits.bytes, at, &self.scalar_bits(lane)?);
            }
        }
        Some(bits)
    }

    /// The number, pointer or vector with these bits. A lane with no defined bit is undef.
    pub(super) fn with_bits(&mut self, ty: TypeId, bits: &Bits) -> Option<ConstId> {
        let (width, positions) = self.lane_positions(ty)?;
        let scalar = self.pool.types.scalar(ty);
        let lanes =
            positions.into_iter().map(|at| match read(&bits.undefined, at, width).is_all_ones() {
                true => Some(self.pool.undef(scalar)),
                false => self.scalar_with_bits(scalar, read(&bits.bytes, at, width)),
            });
        let lanes = lanes.collect::<Option<Vec<_>>>()?;
        Some(self.vector(ty, &lanes))
    }

    fn lane_width(&self, ty: TypeId) -> Option<Width> {
        self.pool.scalar_width(ty).or_else(|| Some(self.pool.types.float_format(ty)?.width()))
    }

    /// The width of the lanes of `ty`, and the lowest bit of each. A scalar has one lane.
    fn lane_positions(&mut self, ty: TypeId) -> Option<(Width, Vec<u64>)> {
        let width = self.lane_width(ty)?;
        let count = if self.pool.types.is_vector(ty) { self.lane_count(ty)? } else { 1 };
        self.afford_each(ty, count)?;
        let mut positions: Vec<_> = (0..count).map(|lane| lane * u64::from(width.bits())).collect();
        if self.pool.layout.byte_order == ByteOrder::Big {
            positions.reverse();
        }
        (count * u64::from(width.bits()) <= MAX_BITS).then_some((width, positions))
    }

    fn scalar_bits(&self, scalar: ConstId) -> Option<Int> {
        let ty = self.pool.type_of(scalar);
        match self.pool.get(scalar) {
            Const::Int(int) => Some(int.clone()),
            Const::Float(float) => {
                let bits = Int::from_u128(float.format().width(), float.to_bits());
                Some(self.with_halves_in_order(float.format(), bits))
            }
            Const::Null => Some(Int::zero(self.pool.pointer_layout(ty)?.width)),
            _ => {
                let [number] = self.operands_of(Opcode::IntToPtr, scalar)?;
                let layout = self.pool.pointer_layout(ty).filter(|layout| !layout.unstable)?;
                let number = self.pool.as_int(number)?;
                Some(number.resize(layout.width, Signedness::Unsigned))
            }
        }
    }

    fn scalar_with_bits(&mut self, ty: TypeId, bits: Int) -> Option<ConstId> {
        match self.pool.types.get(ty) {
            Type::Int(_) => Some(self.pool.int(ty, bits)),
            Type::Float(FloatFormat::DoubleDouble) if !self.makes_all_kinds() => {
                let bits = self.pool.scalar_int(bits);
                self.build_cast(Opcode::BitCast, bits, ty)
            }
            Type::Float(format) => {
                let bits = self.with_halves_in_order(format, bits).to_u128()?;
                Some(self.pool.float(ty, Float::from_bits(format, bits)))
            }
            _ => {
                let layout = self.pool.pointer_layout(ty)?;
                let possible = bits.is_zero() || !layout.is_non_integral();
                let bits = self.pool.scalar_int(bits);
                possible.then(|| self.build_cast(Opcode::IntToPtr, bits, ty))?
            }
        }
    }

    /// The larger half of a `ppc_fp128` comes first in memory, in either byte order.
    fn with_halves_in_order(&self, format: FloatFormat, bits: Int) -> Int {
        let swapped =
            format == FloatFormat::DoubleDouble && self.pool.layout.byte_order == ByteOrder::Big;
        if swapped { bits.rotate_left(64) } else { bits }
    }
}
