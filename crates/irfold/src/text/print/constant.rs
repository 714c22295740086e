//! Spells constants.

use std::iter::repeat_n;

use super::Printer;
use crate::ir::{Const, ConstId, Expr, Flags, GlobalId, InRange, Opcode, Type, TypeId};

impl Printer<'_> {
    pub(crate) fn typed_constant(&mut self, id: ConstId) {
        self.ty(self.pool.type_of(id));
        self.out.push(" ");
        self.constant(id);
    }

    /// The cost is the constant's [`Summary::weight`](crate::ir::Summary::weight), which the
    /// caller has to bound.
    pub(crate) fn constant(&mut self, id: ConstId) {
        let pool = self.pool;
        let ty = pool.type_of(id);
        match pool.get(id) {
            Const::Int(int) if ty == TypeId::BOOL => self.out.show(!int.is_zero()),
            Const::Int(int) | Const::Byte(int) => self.out.show(int),
            Const::Float(float) => self.out.show(float),
            Const::Null => self.out.push(match pool.types.get(ty) {
                Type::Pointer { .. } => "null",
                Type::Token => "none",
                _ => "zeroinitializer",
            }),
            Const::Undef => self.out.push("undef"),
            Const::Poison => self.out.push("poison"),
            Const::Splat(_) if pool.is_zero(id) => self.out.push("zeroinitializer"),
            &Const::Splat(lane) => match pool.types.element_count(ty) {
                Some(count) => self.aggregate(ty, repeat_n(lane, count as usize)),
                None => self.scalable_splat(ty, lane),
            },
            Const::Aggregate(_) => self.aggregate(ty, pool.elements(id).into_iter().flatten()),
            &Const::Global(global) => self.global_name(global),
            Const::BlockAddress { function, block, numbered } => {
                self.block_address(*function, block, *numbered);
            }
            &Const::DsoLocalEquivalent(global) => {
                self.out.push("dso_local_equivalent ");
                self.global_name(global);
            }
            &Const::NoCfi(global) => {
                self.out.push("no_cfi ");
                self.global_name(global);
            }
            Const::PtrAuth(operands) => {
                self.out.push("ptrauth (");
                self.list(operands.iter().copied(), Self::typed_constant);
                self.out.push(")");
            }
            Const::Expr(expr) => self.expression(ty, expr),
            Const::String(bytes) => {
                self.out.push("!");
                self.out.string(bytes);
            }
            Const::Opaque => self.out.push("<opaque>"),
        }
    }

    fn aggregate(&mut self, ty: TypeId, elements: impl Iterator<Item = ConstId> + Clone) {
        let pool = self.pool;
        let (open, close) = match pool.types.get(ty) {
            Type::Struct(_) => return self.braced(ty, elements, Self::typed_constant),
            Type::Array { element, .. } => {
                let byte = |id| pool.as_int(id).map(|int| int.low_u64() as u8);
                if element == TypeId::I8
                    && let Some(bytes) = elements.clone().map(byte).collect::<Option<Vec<_>>>()
                {
                    self.out.push("c");
                    return self.out.string(&bytes);
                }
                ("[", "]")
            }
            _ => ("<", ">"),
        };
        self.out.push(open);
        self.list(elements, Self::typed_constant);
        self.out.push(close);
    }

    /// LLVM before 18 cannot read `splat (...)`.
    fn scalable_splat(&mut self, ty: TypeId, lane: ConstId) {
        let vector = self.pool.type_text(ty);
        let count = self.pool.types.lanes(ty).map_or(0, |lanes| lanes.count);
        self.out.show(format_args!("shufflevector ({vector} insertelement ({vector} poison, "));
        self.typed_constant(lane);
        self.out.show(format_args!(", i64 0), {vector} poison, "));
        self.out.show(format_args!("<vscale x {count} x i32> zeroinitializer)"));
    }

    fn block_address(&mut self, function: GlobalId, block: &[u8], numbered: bool) {
        self.out.push("blockaddress(");
        self.global_name(function);
        self.out.push(", ");
        match str::from_utf8(block).ok().filter(|_| numbered).and_then(|text| text.parse().ok()) {
            Some(number) => self.out.numbered_block(function, number, &[b"%", block].concat()),
            None => {
                self.out.push("%");
                self.out.name(block);
            }
        }
        self.out.push(")");
    }

    fn expression(&mut self, ty: TypeId, expr: &Expr) {
        // LLVM before 19 cannot read a GEP's `nuw`. Folding infers it only beside `inbounds`;
        // elsewhere it comes from the input.
        let inferred = if expr.flags.contains(Flags::INBOUNDS) { Flags::NUW } else { Flags::NONE };
        self.operator(expr.opcode, expr.flags.without(inferred));
        if let Some(InRange::Bytes(start, end)) = expr.in_range {
            self.out.show(format_args!(" inrange({start}, {end})"));
        }
        self.out.push(" (");
        if let Some(source) = expr.source {
            self.ty(source);
            self.out.push(", ");
        }
        self.list(expr.operands.iter().enumerate(), |printer, (position, &operand)| {
            if expr.in_range == Some(InRange::Operand(position as u32)) {
                printer.out.push("inrange ");
            }
            match printer.member_index(expr.opcode, position, operand) {
                Some(index) => printer.out.show(index),
                None => printer.typed_constant(operand),
            }
        });
        if expr.opcode.is_cast() {
            self.out.push(" to ");
            self.ty(ty);
        }
        self.out.push(")");
    }

    /// The keyword, the flags and any predicate.
    pub(crate) fn operator(&mut self, opcode: Opcode, flags: Flags) {
        let predicate = match opcode {
            Opcode::ICmp(predicate) => Some(predicate.name()),
            Opcode::FCmp(predicate) => Some(predicate.name()),
            _ => None,
        };
        self.out.push(opcode.name());
        for word in flags.keywords().chain(predicate) {
            self.out.push(" ");
            self.out.push(word);
        }
    }

    /// The operand's value, if it is an index of `extractvalue` or `insertvalue`: those have no type.
    pub(crate) fn member_index(&self, opcode: Opcode, position: usize, id: ConstId) -> Option<u64> {
        match (opcode, position) {
            (Opcode::ExtractValue, 1..) | (Opcode::InsertValue, 2..) => {
                self.pool.as_int(id)?.to_u64()
            }
            _ => None,
        }
    }
}
