target datalayout = "p1:64:64:64:32"
@elsewhere = external global [8 x i8]
@next = external global [8 x i8]

; => 19 refuted, 21 unknown, 22 proved
define i1 @compared() {
  %r = icmp eq ptr addrspace(1) inttoptr (i64 4294967296 to ptr addrspace(1)), null
  ret i1 %r
}
define i1 @compared.new() {
  ret i1 true
}

; => 15 refuted, 17 unknown, 19 proved
define i64 @moved() {
  %p = getelementptr i8, ptr addrspace(1) null, i32 -1
  %r = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %r
}
define i64 @moved.new() {
  ret i64 4294967295
}

; => 15 refuted, 19 proved
define ptr @zero_offset(ptr noundef %p) {
  ret ptr %p
}
define ptr @zero_offset.new(ptr noundef %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 0
  ret ptr %r
}

; => 15 refuted, 19 proved
define i1 @declared_size() {
  %p = getelementptr i8, ptr @elsewhere, i64 4
  %r = icmp eq ptr %p, @next
  ret i1 %r
}
define i1 @declared_size.new() {
  ret i1 false
}

; => 15 refuted, 19 proved
define <2 x i8> @mask(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}
define <2 x i8> @mask.new(<2 x i8> %v) {
  ret <2 x i8> %v
}

; => 15 refuted, 19 proved
define void @metadata(ptr %p) {
  %v = load ptr, ptr %p
  ret void
}
define void @metadata.new(ptr %p) {
  %v = load ptr, ptr %p, !nonnull !0
  ret void
}

; => 19 refuted, 22 proved, 23 proved
define float @signalling() {
  %r = call float @llvm.minnum.f32(float 1.0, float 0x7FF4000000000000)
  ret float %r
}
define float @signalling.new() {
  ret float 0x7FFC000000000000
}

; => 19 refuted, 22 proved
define float @zeros() {
  ret float -0.0
}
define float @zeros.new() {
  %r = call float @llvm.minnum.f32(float 0.0, float -0.0)
  ret float %r
}

; => 15 refuted, 19 proved
define float @quiet(float noundef %x) {
  %r = call float @llvm.minnum.f32(float %x, float %x)
  ret float %r
}
define float @quiet.new(float noundef %x) {
  ret float %x
}

; => 19 refuted, 22 proved
define <2 x i1> @no_lanes() {
  ret <2 x i1> zeroinitializer
}
define <2 x i1> @no_lanes.new() {
  %r = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i8(i8 0, i8 0)
  ret <2 x i1> %r
}

; => 23 proved
define i8 @deposited(i8 noundef %x, i8 noundef %mask) {
  %packed = call i8 @llvm.pext.i8(i8 %x, i8 %mask)
  %r = call i8 @llvm.pdep.i8(i8 %packed, i8 %mask)
  ret i8 %r
}
define i8 @deposited.new(i8 noundef %x, i8 noundef %mask) {
  %r = and i8 %x, %mask
  ret i8 %r
}

; => 22 proved
define i8 @carryless(i8 noundef %x) {
  %r = call i8 @llvm.clmul.i8(i8 %x, i8 3)
  ret i8 %r
}
define i8 @carryless.new(i8 noundef %x) {
  %twice = shl i8 %x, 1
  %r = xor i8 %x, %twice
  ret i8 %r
}

; => 23 proved
define <2 x i8> @spliced(<2 x i8> %v, <2 x i8> %w, i32 noundef %n) {
  %there = call <2 x i8> @llvm.vector.splice.left.v2i8(<2 x i8> %w, <2 x i8> %v, i32 %n)
  %r = call <2 x i8> @llvm.vector.splice.right.v2i8(<2 x i8> %there, <2 x i8> poison, i32 %n)
  ret <2 x i8> %r
}
define <2 x i8> @spliced.new(<2 x i8> %v, <2 x i8> %w, i32 noundef %n) {
  ret <2 x i8> %v
}

!0 = !{}
