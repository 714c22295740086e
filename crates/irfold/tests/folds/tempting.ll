; The two slots are never live together and both addresses escape, so they may share an address.
; The comparison must not become a constant.
declare void @keep(ptr)
define i1 @reused() {
  %early = alloca i64
  %late = alloca i64
  call void @llvm.lifetime.start.p0(ptr %early)
  call void @keep(ptr %early)
  call void @llvm.lifetime.end.p0(ptr %early)
  call void @llvm.lifetime.start.p0(ptr %late)
  call void @keep(ptr %late)
  %r = icmp eq ptr %early, %late
  call void @llvm.lifetime.end.p0(ptr %late)
  ret i1 %r
}
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
; ---
; Nothing else implies the assumption, so it must stay.
declare void @llvm.assume(i1)
define i8 @promised(i8 %n) {
  %big = icmp ugt i8 %n, 20
  call void @llvm.assume(i1 %big)
  ret i8 %n
}
; ---
; The 48 bits are 0x123456ABCDEF and must be cut into three 16-bit lanes, across the 24-bit boundary.
target datalayout = "e"
define <3 x i16> @recut() {
  %r = bitcast <2 x i24> <i24 u0xABCDEF, i24 u0x123456> to <3 x i16>  ; => <i16 -12817, i16 22187, i16 4660> by constant_fold
  ret <3 x i16> %r
}
; ---
; A weak symbol that nobody defines is null, and two of them are then equal: no constant answers.
@hook = extern_weak global i8
@other_hook = extern_weak global i8
define i1 @present() {
  %r = icmp ne ptr @hook, null
  ret i1 %r
}
define i1 @distinct() {
  %d = icmp ne ptr @hook, @other_hook
  ret i1 %d
}
; ---
; An nsz negation of -0.0 may give -0.0, so the fabs that clears the sign must stay.
define double @magnitude(double nofpclass(nan pinf pnorm psub pzero) %nonpos) {
  %flip = fneg nsz double %nonpos
  %r = call double @llvm.fabs.f64(double %flip)
  ret double %r
}
declare double @llvm.fabs.f64(double)
; ---
; %half is small inside the branch only, so the same question has no constant answer after it.
declare void @use(i1)
define i1 @scoped(i8 %n) {
top:
  %half = lshr i8 %n, 1
  %small = icmp ult i8 %n, 10
  br i1 %small, label %inside, label %out
inside:
  %within = icmp ult i8 %half, 5  ; => true by decided_comparison
  call void @use(i1 %within)
  br label %out
out:
  %after = icmp ult i8 %half, 5
  ret i1 %after
}
; ---
; The masked value may be poison, and a frozen poison can have any bit set.
define i1 @small(i8 %n) {
  %low = and i8 %n, 7
  %fixed = freeze i8 %low
  %r = icmp ult i8 %fixed, 8
  ret i1 %r
}
; ---
; Whether a denormal input counts as zero is known only at run time here: no constant answer.
define i1 @tiny_is_positive() "denormal-fp-math"="dynamic,dynamic" {
  %r = fcmp ogt float 0x3730000000000000, 0.0
  ret i1 %r
}
; ---
; The exact result lies just above 52.5 of the smallest half subnormal, so it rounds to 53 (0x35).
define half @fused() {
  %r = call half @llvm.fma.f16(half 0xH2047, half 0xH0E41, half 0xH8001)  ; => 0xH0035 by constant_fold
  ret half %r
}
declare half @llvm.fma.f16(half, half, half)
; ---
; The answer must not depend on the host's libm: keep the call or give the correctly rounded value.
; This is a reproducibility rule, stricter than LangRef; glibc is one unit off for this input.
target triple = "x86_64-unknown-linux-gnu"
define double @portable() {
  %r = call double @sinh(double 0.625)  ; => 0x3FE553E795DC19CD by constant_fold
  ret double %r
}
declare double @sinh(double) nounwind willreturn memory(none)
; ---
; An all-ones i11 does not fill its two bytes; the first (big-endian) byte holds only three of its bits.
; Back ends store 7 there, so the load must not become -1.
target datalayout = "E"
@odd = constant i11 -1
define i8 @top_byte() {
  %r = load i8, ptr @odd
  ret i8 %r
}
; ---
; A module's own internal function, or a nobuiltin call, is not libm whatever its name:
; neither call may get the mathematical value 1.0.
target triple = "x86_64-unknown-linux-gnu"
define internal double @cosh(double %x) {
  ret double 7.0
}
declare double @exp(double)
define double @local() {
  %r = call double @cosh(double 0.0)
  ret double %r
}
define double @opted_out() {
  %s = call double @exp(double 0.0) nobuiltin
  ret double %s
}
; ---
; One edge brings undef, the other a value that may be poison: the phi must not become that value.
define i16 @merge(i1 %go, i16 %v) {
top:
  br i1 %go, label %side, label %out
side:
  br label %out
out:
  %p = phi i16 [ %v, %side ], [ undef, %top ]
  ret i16 %p
}
; ---
; 10 to the 50th fits a double but overflows a float, so this call sets errno and must stay.
target triple = "x86_64-unknown-linux-gnu"
define float @too_big() {
  %r = call float @powf(float 10.0, float 50.0)  ; => 0x7FF0000000000000 by constant_fold, stays
  ret float %r
}
declare float @powf(float, float) nounwind willreturn memory(errnomem: write)
; ---
; Equality in one lane says nothing of its neighbour, which can borrow from it in the wide subtraction.
; For <0, 9> and <1, 9> lane 1 is -1, so the result is not a constant.
target datalayout = "e"
define <2 x i8> @lanes(<2 x i8> %u, <1 x i16> %wide) {
  %w = bitcast <1 x i16> %wide to <2 x i8>
  %uw = bitcast <2 x i8> %u to <1 x i16>
  %d = sub <1 x i16> %uw, %wide
  %dl = bitcast <1 x i16> %d to <2 x i8>
  %eq = icmp eq <2 x i8> %u, %w
  %r = select <2 x i1> %eq, <2 x i8> %dl, <2 x i8> zeroinitializer
  ret <2 x i8> %r
}
; ---
; Equal addresses can belong to different objects, so the select must not become either pointer.
define ptr @choose(ptr %one, ptr %two) {
  %differ = icmp ne ptr %one, %two
  %r = select i1 %differ, ptr %two, ptr %one
  ret ptr %r
}
; ---
; An exact zero difference is -0.0 when rounding downward and +0.0 otherwise:
; under a dynamic rounding mode there is no constant answer.
define float @cancel() strictfp {
  %r = call float @llvm.experimental.constrained.fsub.f32(float 6.5, float 6.5, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
declare float @llvm.experimental.constrained.fsub.f32(float, float, metadata, metadata)
; ---
; At 32767 the add is poison and the select hides it, so the select must not become the add.
define i16 @wrap(i16 %n) {
  %top = icmp eq i16 %n, 32767
  %next = add nsw i16 %n, 1
  %r = select i1 %top, i16 -32768, i16 %next
  ret i16 %r
}
; ---
; On one bit, 0 - -1 saturates to 0: operands that differ may give zero.
define i1 @saturated_bit(i1 %x) {
  %other = xor i1 %x, true
  %difference = call i1 @llvm.ssub.sat.i1(i1 %x, i1 %other)
  ret i1 %difference
}
; ---
; With `nsz`, even an operation that only moves a zero may change its sign.
define float @moved_zero(i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %either = phi nsz float [ 0.0, %entry ], [ 1.0, %other ]
  %r = call float @llvm.fabs.f32(float %either)
  ret float %r
}
define float @reversed_zero(i1 %at) {
  %v = insertelement <2 x float> zeroinitializer, float 1.0, i1 %at
  %back = call nsz <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %v)
  %lane = extractelement <2 x float> %back, i32 0
  %r = call float @llvm.fabs.f32(float %lane)
  ret float %r
}
; ---
; An undef exponent is an integer, so it cannot be a NaN.
define float @any_exponent(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 undef)
  ret float %r
}
; ---
; An access of no bytes may be through null.
define i1 @empty_access(ptr %p) {
  store [0 x i8] zeroinitializer, ptr %p
  %r = icmp eq ptr %p, null
  ret i1 %r
}
; ---
; A comparison sees only the address, which here is half of the pointer.
target datalayout = "p:64:64:64:32"
declare void @use(...)
define void @bits_beyond_the_address(ptr %p) {
  %null = icmp eq ptr %p, null
  %same = select i1 %null, ptr null, ptr %p
  %bits = ptrtoint ptr %p to i64
  %clear = icmp eq i64 %bits, 0
  %both = and i1 %null, %clear
  call void (...) @use(ptr %same, i1 %both)
  ret void
}
; ---
; A pseudo-denormal equals an `x86_fp80` with other bits, but none equals 1.0.
define void @extended(ptr %out, x86_fp80 %x, x86_fp80 nofpclass(zero sub) %y) {
  %equal = fcmp oeq x86_fp80 %x, %y
  %a = select i1 %equal, x86_fp80 %x, x86_fp80 %y
  store x86_fp80 %a, ptr %out
  %is_least = fcmp oeq x86_fp80 %x, 0xK00018000000000000000
  %b = select i1 %is_least, x86_fp80 0xK00018000000000000000, x86_fp80 %x
  store x86_fp80 %b, ptr %out
  %is_one = fcmp oeq x86_fp80 %x, 0xK3FFF8000000000000000  ; dead
  %c = select i1 %is_one, x86_fp80 0xK3FFF8000000000000000, x86_fp80 %x  ; => %x by select_oeq
  store x86_fp80 %c, ptr %out
  ; LLVM would read this number back with other bits.
  %unnormal = bitcast i80 u0x3FFF0000000000000001 to x86_fp80
  store x86_fp80 %unnormal, ptr %out
  ret void
}

; A pointer at address zero may be moved back into its object, and null may not.
define void @equal_to_null(ptr %out, ptr %p) {
  %is_null = icmp eq ptr %p, null
  %loses = select i1 %is_null, ptr %p, ptr null
  store ptr %loses, ptr %out
  %gains = select i1 %is_null, ptr null, ptr %p  ; => %p by substitution
  store ptr %gains, ptr %out
  ret void
}
