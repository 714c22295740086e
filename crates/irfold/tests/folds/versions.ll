; Typed pointers make this a module of LLVM 14, with no option.
target datalayout = "p:64:64:64:32"
declare i64 @llvm.vscale.i64()

define i1 @vscale_may_be_three(i8* %unused) vscale_range(1,16) {
  %scale = call i64 @llvm.vscale.i64()
  %r = icmp eq i64 %scale, 3
  ret i1 %r
}

define i1 @every_bit_is_compared() {
  %p = inttoptr i64 4294967296 to i8*  ; => inttoptr (i64 4294967296 to i8*) by constant_fold
  %r = icmp eq i8* %p, null  ; => false by constant_fold
  ret i1 %r
}
; ---
; LLVM 15
; What changed between LLVM 15 and 19. A release between them gets what is right for both.
target datalayout = "p1:64:64:64:32"
@elsewhere = external global [8 x i8]
@next = external global [8 x i8]
declare i64 @llvm.vscale.i64()
declare float @llvm.minnum.f32(float, float)
declare ptr addrspace(1) @llvm.ptrmask.p1.i32(ptr addrspace(1), i32)
declare void @use(...)

define void @vscale() vscale_range(1,16) {
  %scale = call i64 @llvm.vscale.i64()
  %three = icmp eq i64 %scale, 3
  %bounded = icmp ule i64 %scale, 16  ; => true by decided_comparison
  call void (...) @use(i1 %three, i1 %bounded)
  ret void
}

define ptr @zero_offset(ptr %p, i64 %i) {
  %moved = getelementptr inbounds i8, ptr %p, i64 %i
  %stays = icmp eq i64 %i, 0
  %r = select i1 %stays, ptr %p, ptr %moved
  ret ptr %r
}

define void @high_bits(ptr addrspace(1) %p) {
  %half = getelementptr i8, ptr addrspace(1) %p, i32 -2147483648
  %round = getelementptr i8, ptr addrspace(1) %half, i32 -2147483648
  %masked = call ptr addrspace(1) @llvm.ptrmask.p1.i32(ptr addrspace(1) %p, i32 -1)
  %before = getelementptr i8, ptr addrspace(1) null, i32 -1  ; => getelementptr (i8, ptr addrspace(1) null, i32 -1) by constant_fold
  %bits = ptrtoint ptr addrspace(1) %before to i64  ; => ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) null, i32 -1) to i64) by constant_fold
  call void (...) @use(ptr addrspace(1) %round, ptr addrspace(1) %masked, i64 %bits)
  ret void
}

define i1 @declared_size() {
  %inside = getelementptr i8, ptr @elsewhere, i64 4  ; => getelementptr (i8, ptr @elsewhere, i64 4) by constant_fold
  %r = icmp eq ptr %inside, @next
  ret i1 %r
}

define void @poison_in_mask(<2 x i8> %v, i8 %x) {
  %first = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 poison>
  %none = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> poison  ; => undef by constant_fold
  %one = insertelement <2 x i8> poison, i8 %x, i32 0  ; dead
  %splat = shufflevector <2 x i8> %one, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>  ; dead
  %lane = extractelement <2 x i8> %splat, i32 1  ; => undef by extract_of_insert
  call void (...) @use(<2 x i8> %first, <2 x i8> %none, i8 %lane)
  ret void
}

define void @signalling_result(float %x) {
  %any = call float @llvm.minnum.f32(float %x, float %x)
  %number = call nnan float @llvm.minnum.f32(float %x, float %x)  ; => %x by float_bound_self
  call void (...) @use(float %any, float %number)
  ret void
}
; ---
; LLVM 17
target datalayout = "p1:64:64:64:32"
@elsewhere = external global [8 x i8]
@next = external global [8 x i8]
declare i64 @llvm.vscale.i64()
declare float @llvm.minnum.f32(float, float)
declare ptr addrspace(1) @llvm.ptrmask.p1.i32(ptr addrspace(1), i32)
declare void @use(...)

define void @vscale() vscale_range(1,16) {
  %scale = call i64 @llvm.vscale.i64()
  %three = icmp eq i64 %scale, 3
  %bounded = icmp ule i64 %scale, 16  ; => true by decided_comparison
  call void (...) @use(i1 %three, i1 %bounded)
  ret void
}

define ptr @zero_offset(ptr %p, i64 %i) {
  %moved = getelementptr inbounds i8, ptr %p, i64 %i
  %stays = icmp eq i64 %i, 0
  %r = select i1 %stays, ptr %p, ptr %moved
  ret ptr %r
}

define void @high_bits(ptr addrspace(1) %p) {
  %half = getelementptr i8, ptr addrspace(1) %p, i32 -2147483648
  %round = getelementptr i8, ptr addrspace(1) %half, i32 -2147483648
  %masked = call ptr addrspace(1) @llvm.ptrmask.p1.i32(ptr addrspace(1) %p, i32 -1)
  %before = getelementptr i8, ptr addrspace(1) null, i32 -1  ; => getelementptr (i8, ptr addrspace(1) null, i32 -1) by constant_fold
  %bits = ptrtoint ptr addrspace(1) %before to i64  ; => ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) null, i32 -1) to i64) by constant_fold
  call void (...) @use(ptr addrspace(1) %round, ptr addrspace(1) %masked, i64 %bits)
  ret void
}

define i1 @declared_size() {
  %inside = getelementptr i8, ptr @elsewhere, i64 4  ; => getelementptr (i8, ptr @elsewhere, i64 4) by constant_fold
  %r = icmp eq ptr %inside, @next
  ret i1 %r
}

define void @poison_in_mask(<2 x i8> %v, i8 %x) {
  %first = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 poison>
  %none = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> poison  ; => undef by constant_fold
  %one = insertelement <2 x i8> poison, i8 %x, i32 0  ; dead
  %splat = shufflevector <2 x i8> %one, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>  ; dead
  %lane = extractelement <2 x i8> %splat, i32 1  ; => undef by extract_of_insert
  call void (...) @use(<2 x i8> %first, <2 x i8> %none, i8 %lane)
  ret void
}

define void @signalling_result(float %x) {
  %any = call float @llvm.minnum.f32(float %x, float %x)
  %number = call nnan float @llvm.minnum.f32(float %x, float %x)  ; => %x by float_bound_self
  call void (...) @use(float %any, float %number)
  ret void
}
; ---
; LLVM 19
target datalayout = "p1:64:64:64:32"
@elsewhere = external global [8 x i8]
@next = external global [8 x i8]
declare i64 @llvm.vscale.i64()
declare float @llvm.minnum.f32(float, float)
declare ptr addrspace(1) @llvm.ptrmask.p1.i32(ptr addrspace(1), i32)
declare void @use(...)

define void @vscale() vscale_range(1,16) {
  %scale = call i64 @llvm.vscale.i64()  ; dead
  %three = icmp eq i64 %scale, 3  ; => false by decided_comparison
  %bounded = icmp ule i64 %scale, 16  ; => true by decided_comparison
  call void (...) @use(i1 %three, i1 %bounded)
  ret void
}

define ptr @zero_offset(ptr %p, i64 %i) {
  %moved = getelementptr inbounds i8, ptr %p, i64 %i
  %stays = icmp eq i64 %i, 0  ; dead
  %r = select i1 %stays, ptr %p, ptr %moved  ; => %moved by substitution
  ret ptr %r
}

define void @high_bits(ptr addrspace(1) %p) {
  %half = getelementptr i8, ptr addrspace(1) %p, i32 -2147483648  ; dead
  %round = getelementptr i8, ptr addrspace(1) %half, i32 -2147483648  ; => %p by unmoved_pointer
  %masked = call ptr addrspace(1) @llvm.ptrmask.p1.i32(ptr addrspace(1) %p, i32 -1)  ; => %p by ptrmask_keeps_all
  %before = getelementptr i8, ptr addrspace(1) null, i32 -1  ; => inttoptr (i64 4294967295 to ptr addrspace(1)) by constant_fold
  %bits = ptrtoint ptr addrspace(1) %before to i64  ; => 4294967295 by constant_fold
  call void (...) @use(ptr addrspace(1) %round, ptr addrspace(1) %masked, i64 %bits)
  ret void
}

define i1 @declared_size() {
  %inside = getelementptr i8, ptr @elsewhere, i64 4  ; => getelementptr (i8, ptr @elsewhere, i64 4) by constant_fold
  %r = icmp eq ptr %inside, @next  ; => false by constant_fold
  ret i1 %r
}

define void @poison_in_mask(<2 x i8> %v, i8 %x) {
  %first = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 poison>  ; => %v by reassembled
  %none = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> poison  ; => poison by constant_fold
  %one = insertelement <2 x i8> poison, i8 %x, i32 0  ; dead
  %splat = shufflevector <2 x i8> %one, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>  ; => %one by reassembled
  %lane = extractelement <2 x i8> %splat, i32 1  ; => poison by extract_of_insert
  call void (...) @use(<2 x i8> %first, <2 x i8> %none, i8 %lane)
  ret void
}

define void @signalling_result(float %x) {
  %any = call float @llvm.minnum.f32(float %x, float %x)  ; => %x by float_bound_self
  %number = call nnan float @llvm.minnum.f32(float %x, float %x)  ; => %x by float_bound_self
  call void (...) @use(float %any, float %number)
  ret void
}
; ---
; LLVM 19
; What changed between LLVM 19 and 22.
target datalayout = "p:64:64:64:32"
declare i32 @llvm.experimental.get.vector.length.i32(i32, i32, i1)
declare void @use(...)

define void @wide_pointers(ptr nonnull %p, ptr %q, i32 %low) {
  %constant = icmp eq ptr inttoptr (i64 4294967296 to ptr), null  ; => false by constant_fold
  %address = ptrtoint ptr %p to i32
  %is_zero = icmp eq i32 %address, 0
  %wide = zext i32 %low to i64
  %high = shl i64 %wide, 32
  %made = inttoptr i64 %high to ptr
  %is_null = icmp eq ptr %made, null
  call void (...) @use(i1 %constant, i1 %is_zero, i1 %is_null)
  ret void
}

define i1 @equal_addresses(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i32
  %b = ptrtoint ptr %q to i32
  %same = icmp eq i32 %a, %b
  br i1 %same, label %then, label %else
then:
  %r = icmp eq ptr %p, %q
  ret i1 %r
else:
  ret i1 false
}

define void @vector_length() {
  %one = call i32 @llvm.experimental.get.vector.length.i32(i32 1, i32 4, i1 true)  ; => 1 by constant_fold
  %three = call i32 @llvm.experimental.get.vector.length.i32(i32 3, i32 4, i1 true)
  call void (...) @use(i32 %one, i32 %three)
  ret void
}
; ---
; LLVM 21
target datalayout = "p:64:64:64:32"
declare i32 @llvm.experimental.get.vector.length.i32(i32, i32, i1)
declare void @use(...)

define void @wide_pointers(ptr nonnull %p, ptr %q, i32 %low) {
  %constant = icmp eq ptr inttoptr (i64 4294967296 to ptr), null
  %address = ptrtoint ptr %p to i32
  %is_zero = icmp eq i32 %address, 0
  %wide = zext i32 %low to i64
  %high = shl i64 %wide, 32
  %made = inttoptr i64 %high to ptr
  %is_null = icmp eq ptr %made, null
  call void (...) @use(i1 %constant, i1 %is_zero, i1 %is_null)
  ret void
}

define i1 @equal_addresses(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i32
  %b = ptrtoint ptr %q to i32
  %same = icmp eq i32 %a, %b
  br i1 %same, label %then, label %else
then:
  %r = icmp eq ptr %p, %q
  ret i1 %r
else:
  ret i1 false
}

define void @vector_length() {
  %one = call i32 @llvm.experimental.get.vector.length.i32(i32 1, i32 4, i1 true)  ; => 1 by constant_fold
  %three = call i32 @llvm.experimental.get.vector.length.i32(i32 3, i32 4, i1 true)
  call void (...) @use(i32 %one, i32 %three)
  ret void
}
; ---
; LLVM 22
target datalayout = "p:64:64:64:32"
declare i32 @llvm.experimental.get.vector.length.i32(i32, i32, i1)
declare void @use(...)

define void @wide_pointers(ptr nonnull %p, ptr %q, i32 %low) {
  %constant = icmp eq ptr inttoptr (i64 4294967296 to ptr), null  ; => true by constant_fold
  %address = ptrtoint ptr %p to i32  ; dead
  %is_zero = icmp eq i32 %address, 0  ; => false by decided_comparison
  %wide = zext i32 %low to i64  ; dead
  %high = shl i64 %wide, 32  ; dead
  %made = inttoptr i64 %high to ptr  ; dead
  %is_null = icmp eq ptr %made, null  ; => true by decided_comparison
  call void (...) @use(i1 %constant, i1 %is_zero, i1 %is_null)
  ret void
}

define i1 @equal_addresses(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i32
  %b = ptrtoint ptr %q to i32
  %same = icmp eq i32 %a, %b
  br i1 %same, label %then, label %else
then:
  %r = icmp eq ptr %p, %q  ; => true by decided_comparison
  ret i1 %r
else:
  ret i1 false
}

define void @vector_length() {
  %one = call i32 @llvm.experimental.get.vector.length.i32(i32 1, i32 4, i1 true)  ; => 1 by constant_fold
  %three = call i32 @llvm.experimental.get.vector.length.i32(i32 3, i32 4, i1 true)  ; => 3 by constant_fold
  call void (...) @use(i32 %one, i32 %three)
  ret void
}
; ---
; LLVM 19
; A signalling NaN in minnum and maxnum: ignored, then a NaN, then either.
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.vector.reduce.fmax.v2f32(<2 x float>)
declare void @use(...)

define void @signalling(float %x) {
  %constants = call float @llvm.maxnum.f32(float 1.0, float 0x7FF4000000000000)  ; => 1.000000e+00 by constant_fold
  %reduced = call float @llvm.vector.reduce.fmax.v2f32(<2 x float> <float 1.0, float 0x7FF4000000000000>)  ; => 1.000000e+00 by constant_fold
  %of_nan = call float @llvm.maxnum.f32(float %x, float 0x7FF4000000000000)  ; => %x by decided_bound
  %of_infinity = call float @llvm.maxnum.f32(float %x, float 0x7FF0000000000000)  ; => 0x7FF0000000000000 by decided_bound
  call void (...) @use(float %constants, float %reduced, float %of_nan, float %of_infinity)
  ret void
}
; ---
; LLVM 21
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.vector.reduce.fmax.v2f32(<2 x float>)
declare void @use(...)

define void @signalling(float %x) {
  %constants = call float @llvm.maxnum.f32(float 1.0, float 0x7FF4000000000000)
  %reduced = call float @llvm.vector.reduce.fmax.v2f32(<2 x float> <float 1.0, float 0x7FF4000000000000>)
  %of_nan = call float @llvm.maxnum.f32(float %x, float 0x7FF4000000000000)
  %of_infinity = call float @llvm.maxnum.f32(float %x, float 0x7FF0000000000000)
  call void (...) @use(float %constants, float %reduced, float %of_nan, float %of_infinity)
  ret void
}
; ---
; LLVM 22
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.vector.reduce.fmax.v2f32(<2 x float>)
declare void @use(...)

define void @signalling(float %x) {
  %constants = call float @llvm.maxnum.f32(float 1.0, float 0x7FF4000000000000)  ; => 0x7FFC000000000000 by constant_fold
  %reduced = call float @llvm.vector.reduce.fmax.v2f32(<2 x float> <float 1.0, float 0x7FF4000000000000>)  ; => 0x7FFC000000000000 by constant_fold
  %of_nan = call float @llvm.maxnum.f32(float %x, float 0x7FF4000000000000)  ; => 0x7FFC000000000000 by nan_operand
  %of_infinity = call float @llvm.maxnum.f32(float %x, float 0x7FF0000000000000)
  call void (...) @use(float %constants, float %reduced, float %of_nan, float %of_infinity)
  ret void
}
; ---
; LLVM 23
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.vector.reduce.fmax.v2f32(<2 x float>)
declare void @use(...)

define void @signalling(float %x) {
  %constants = call float @llvm.maxnum.f32(float 1.0, float 0x7FF4000000000000)  ; => 0x7FFC000000000000 by constant_fold
  %reduced = call float @llvm.vector.reduce.fmax.v2f32(<2 x float> <float 1.0, float 0x7FF4000000000000>)  ; => 0x7FFC000000000000 by constant_fold
  %of_nan = call float @llvm.maxnum.f32(float %x, float 0x7FF4000000000000)  ; => 0x7FFC000000000000 by nan_operand
  %of_infinity = call float @llvm.maxnum.f32(float %x, float 0x7FF0000000000000)  ; => 0x7FF0000000000000 by decided_bound
  call void (...) @use(float %constants, float %reduced, float %of_nan, float %of_infinity)
  ret void
}
; ---
; LLVM 22
; The text of LLVM 23 gives the string attribute no meaning.
define i1 @flushed() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq double 0x0000000000000001, 0.0  ; => true by constant_fold
  ret i1 %r
}

define i8 @two_undefs() {
  %r = call i8 @llvm.uadd.sat.i8(i8 undef, i8 undef)  ; => undef by constant_fold
  ret i8 %r
}
; ---
; LLVM 23
define i1 @flushed() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq double 0x0000000000000001, 0.0  ; => false by constant_fold
  ret i1 %r
}

define i8 @two_undefs() {
  %r = call i8 @llvm.uadd.sat.i8(i8 undef, i8 undef)  ; => -1 by constant_fold
  ret i8 %r
}
; ---
; LLVM 15
; With a triple and no layout, an i128 is aligned as that release aligned it.
target triple = "x86_64-unknown-linux-gnu"

define i64 @offset() {
  %field = getelementptr { i8, i128 }, ptr null, i32 0, i32 1  ; => inttoptr (i64 8 to ptr) by constant_fold
  %r = ptrtoint ptr %field to i64  ; => 8 by constant_fold
  ret i64 %r
}
; ---
; LLVM 19
target triple = "x86_64-unknown-linux-gnu"

define i64 @offset() {
  %field = getelementptr { i8, i128 }, ptr null, i32 0, i32 1  ; => inttoptr (i64 16 to ptr) by constant_fold
  %r = ptrtoint ptr %field to i64  ; => 16 by constant_fold
  ret i64 %r
}
; ---
; Only a release that promises no power of two accepts these bounds.
declare i64 @llvm.vscale.i64()

define i64 @three() vscale_range(3,3) {
  %r = call i64 @llvm.vscale.i64()  ; => 3 by known_value
  ret i64 %r
}
