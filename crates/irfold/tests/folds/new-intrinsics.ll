; LLVM 23
; The intrinsics and the folds that came with LLVM 22 and 23.
declare void @use(...)

define void @constants() {
  %deposited = call i32 @llvm.pdep.i32(i32 5, i32 240)  ; => 80 by constant_fold
  %scattered = call i8 @llvm.pdep.i8(i8 93, i8 54)  ; => 50 by constant_fold
  %gathered = call i8 @llvm.pext.i8(i8 93, i8 54)  ; => 6 by constant_fold
  %product = call <2 x i4> @llvm.clmul.v2i4(<2 x i4> <i4 5, i4 -4>, <2 x i4> <i4 6, i4 -5>)  ; => <i4 -2, i4 4> by constant_fold
  %wide = call i128 @llvm.pext.i128(i128 -1, i128 u0x80000000000000010000000000000001)  ; => 7 by constant_fold
  %of_undef = call i8 @llvm.pdep.i8(i8 undef, i8 5)  ; => 0 by constant_fold
  call void (...) @use(i32 %deposited, i8 %scattered, i8 %gathered, <2 x i4> %product, i128 %wide, i8 %of_undef)
  ret void
}

define void @identities(i8 %x) {
  %nowhere = call i8 @llvm.pdep.i8(i8 %x, i8 0)  ; => 0 by move_no_bits
  %everywhere = call i8 @llvm.pext.i8(i8 %x, i8 -1)  ; => %x by move_all_bits
  %mask = call i8 @llvm.pdep.i8(i8 -1, i8 %x)  ; => %x by pdep_of_ones
  %packed = call i8 @llvm.pext.i8(i8 -1, i8 %x)
  %once = call i8 @llvm.clmul.i8(i8 1, i8 %x)  ; => %x by clmul_one
  call void (...) @use(i8 %nowhere, i8 %everywhere, i8 %mask, i8 %packed, i8 %once)
  ret void
}

define void @funnels(i8 %x) {
  %high = lshr i8 %x, 3
  %low = shl i8 %x, 5
  %left = call i8 @llvm.fshl.i8(i8 %high, i8 %low, i8 3)  ; => %x by funnel_of_halves
  %right = call i8 @llvm.fshr.i8(i8 %high, i8 %low, i8 5)  ; => %x by funnel_of_halves
  %askew = call i8 @llvm.fshr.i8(i8 %high, i8 %low, i8 3)
  call void (...) @use(i8 %left, i8 %right, i8 %askew)
  ret void
}

define void @splices(<4 x i8> %v, <4 x i8> %w, i32 %n, i32 %m) {
  %whole = call <4 x i8> @llvm.vector.splice.left.v4i8(<4 x i8> %v, <4 x i8> %w, i32 4)
  %beyond = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %v, <4 x i8> %w, i32 5)  ; => poison by no_such_lane
  %there = call <4 x i8> @llvm.vector.splice.left.v4i8(<4 x i8> poison, <4 x i8> %v, i32 %n)
  %back = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %there, <4 x i8> poison, i32 %n)  ; => %v by reassembled
  %elsewhere = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %there, <4 x i8> poison, i32 %m)
  %filled = call <4 x i8> @llvm.vector.splice.right.v4i8(<4 x i8> %there, <4 x i8> %w, i32 %n)
  call void (...) @use(<4 x i8> %whole, <4 x i8> %beyond, <4 x i8> %back, <4 x i8> %elsewhere, <4 x i8> %filled)
  ret void
}

define void @interleaves(<4 x i8> %v) {
  %parts = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> %v)
  %even = extractvalue { <2 x i8>, <2 x i8> } %parts, 0
  %odd = extractvalue { <2 x i8>, <2 x i8> } %parts, 1
  %same = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %even, <2 x i8> %odd)  ; => %v by reassembled
  %swapped = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %odd, <2 x i8> %even)
  call void (...) @use(<4 x i8> %same, <4 x i8> %swapped)
  ret void
}

define void @lane_counts(i32 %n) {
  %mask = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 poison, i32 %n)  ; => poison by poison_operand
  %narrow = call i1 @llvm.experimental.cttz.elts.i1.v4i1(<4 x i1> <i1 0, i1 0, i1 1, i1 0>, i1 false)  ; => poison by constant_fold
  call void (...) @use(<4 x i1> %mask, i1 %narrow)
  ret void
}

define ptr @no_indices(ptr %p) {
  %r = call ptr (ptr, ...) @llvm.structured.gep.p0(ptr elementtype(i32) %p)  ; => %p by unmoved_pointer
  ret ptr %r
}

define i8 @bits_that_cannot_be_set(i8 %x, i8 %y) {
  %deposited = call i8 @llvm.pdep.i8(i8 %x, i8 54)  ; dead
  %outside = and i8 %deposited, 73  ; => 0 by known_value
  %packed = call i8 @llvm.pext.i8(i8 %x, i8 54)  ; dead
  %above = lshr i8 %packed, 4  ; => 0 by known_value
  %even = shl i8 %x, 1  ; dead
  %product = call i8 @llvm.clmul.i8(i8 %even, i8 %y)  ; dead
  %odd = and i8 %product, 1  ; => 0 by known_value
  %some = or i8 %outside, %above  ; => 0 by constant_fold
  %any = or i8 %some, %odd  ; => 0 by constant_fold
  ret i8 %any
}
