; PASSES: sroa
%pair = type { i32, ptr }
@origin = constant { i32, i32 } { i32 3, i32 4 }
declare void @look(ptr readonly captures(address, read_provenance))
declare void @lend(ptr readonly)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; Only the field that is written on one side needs a phi.
define i32 @fields(i1 %c, i32 %x) {
entry:
  %slot = alloca [3 x i32]
  %second = getelementptr i8, ptr %slot, i64 4
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 12, i1 false)
  br i1 %c, label %side, label %join
side:
  store i32 %x, ptr %second
  br label %join
join:
  %a = load i32, ptr %slot
  %b = load i32, ptr %second
  %r = add i32 %a, %b
  ret i32 %r
}

; The slots that are only copied take their types from those at the ends.
define ptr @chain(ptr %from) {
  %first = alloca %pair
  %middle = alloca %pair
  %last = alloca %pair
  call void @llvm.memcpy.p0.p0.i64(ptr %first, ptr align 16 %from, i64 16, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %middle, ptr %first, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %last, ptr %middle, i64 16, i1 false)
  %field = getelementptr %pair, ptr %last, i64 0, i32 1
  %r = load ptr, ptr %field
  ret ptr %r
}

; Each is copied both ways, but only ever written as a pointer.
define ptr @swapped(ptr %p, ptr %q) {
  %a = alloca ptr
  %b = alloca ptr
  %spare = alloca ptr
  store ptr %p, ptr %a
  store ptr %q, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %spare, ptr %a, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %spare, i64 8, i1 false)
  %r = load ptr, ptr %b
  ret ptr %r
}

; The padding stays undefined.
define void @aggregates(%pair %value, ptr %to) {
  %slot = alloca %pair
  store %pair %value, ptr %slot
  %whole = load %pair, ptr %slot
  store %pair %whole, ptr %to
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr %slot, i64 16, i1 false)
  %unused = alloca i8
  store i8 0, ptr %unused
  store i8 1, ptr %unused
  store i8 2, ptr %unused
  store i8 3, ptr %unused
  store i8 4, ptr %unused
  ret void
}

define i32 @from_constant() {
  %slot = alloca { i32, i32 }
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @origin, i64 8, i1 false)
  %second = getelementptr i8, ptr %slot, i64 4
  %r = load i32, ptr %second
  ret i32 %r
}

define i32 @halves_joined(i16 %low, i16 %high) {
  %slot = alloca i32
  %upper = getelementptr i8, ptr %slot, i64 2
  store i16 %low, ptr %slot
  store i16 %high, ptr %upper
  %r = load i32, ptr %slot
  ret i32 %r
}

; Poison in the first value must not reach the byte that was written over it.
define i8 @byte_overwritten(i32 %x, i8 %y) {
  %slot = alloca i32
  %byte = getelementptr i8, ptr %slot, i64 1
  store i32 %x, ptr %slot
  store i8 %y, ptr %byte
  %r = load i8, ptr %byte
  ret i8 %r
}

define i32 @punned(float %x) {
  %slot = alloca float
  store float %x, ptr %slot
  %r = load i32, ptr %slot
  ret i32 %r
}

; The value is a pointer, since a number would lose the provenance.
define ptr @pointer_or_number(i1 %c, ptr %p, i64 %n) {
entry:
  %slot = alloca i64
  store i64 %n, ptr %slot
  br i1 %c, label %side, label %join
side:
  store ptr %p, ptr %slot
  br label %join
join:
  %r = load ptr, ptr %slot
  ret ptr %r
}

; Poison in one lane stays there.
define <2 x float> @lanes(float %x, float %y) {
  %slot = alloca { float, float }
  %second = getelementptr i8, ptr %slot, i64 4
  store float %x, ptr %slot
  store float %y, ptr %second
  %r = load <2 x float>, ptr %slot
  ret <2 x float> %r
}

; No value carries poison byte by byte, and provenance.
define void @only_copied(ptr %to, ptr %from) {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  ret void
}

; So such bytes stay in memory, though their loads go.
define i64 @copied_and_loaded(ptr %to, ptr %from, i64 %x) {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 8, i1 false)
  %a = load i64, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  store i64 %x, ptr %slot
  %b = load i64, ptr %slot
  %r = add i64 %a, %b
  ret i64 %r
}

; The tag becomes a value, and the copy of the rest is cut down.
define i64 @tag_and_payload(ptr %to, ptr %from) {
  %slot = alloca [32 x i8], align 8
  %tag = getelementptr i8, ptr %slot, i64 24
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 24, i1 false)
  store i64 7, ptr %tag
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %slot, i64 32, i1 false)
  %r = load i64, ptr %tag
  ret i64 %r
}

define i32 @beside_volatile(i32 %x) {
  %slot = alloca [2 x i32]
  %second = getelementptr i8, ptr %slot, i64 4
  store volatile i32 1, ptr %slot
  store i32 %x, ptr %second
  %r = load i32, ptr %second
  ret i32 %r
}

; The second callee may keep the pointer, and have another write through it.
define i32 @shown(i32 %x) {
  %seen = alloca i32
  %lent = alloca i32
  store i32 %x, ptr %seen
  store i32 %x, ptr %lent
  call void @look(ptr %seen)
  call void @lend(ptr %lent)
  %a = load i32, ptr %seen
  %b = load i32, ptr %lent
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @selected(i1 %c, i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %either = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %either
  ret i32 %r
}

define i32 @merged(i1 %c, i32 %x, ptr %p) {
entry:
  %a = alloca i32
  store i32 %x, ptr %a
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %either = phi ptr [ %a, %entry ], [ %p, %side ]
  %r = load i32, ptr %either
  ret i32 %r
}

; The other pointer may not be loaded unless it is chosen.
define i32 @selected_unknown(i1 %c, i32 %x, ptr %p) {
  %a = alloca i32
  store i32 %x, ptr %a
  %either = select i1 %c, ptr %a, ptr %p
  %r = load i32, ptr %either
  ret i32 %r
}

define i32 @variable_index(i64 %i) {
  %slot = alloca [2 x i32]
  %element = getelementptr i32, ptr %slot, i64 %i
  store i32 1, ptr %slot
  store i32 2, ptr %element
  %r = load i32, ptr %slot
  ret i32 %r
}
