; What follows from the classes, signs and bounds of floats.

target triple = "aarch64-unknown-linux-gnu"

declare void @use(...)
declare double @exp(double)

define void @signs(float %x, float noundef %y, float nofpclass(nan pinf pnorm psub pzero) %low) {
  %square = fmul nnan float %y, %y
  %a = call float @llvm.fabs.f32(float %square)  ; => %square by fabs_of_positive
  %maybe_undef = fmul nnan float %x, %x
  %b = call float @llvm.fabs.f32(float %maybe_undef)
  %maybe_nan = fmul float %y, %y
  %c = call float @llvm.fabs.f32(float %maybe_nan)
  %flipped = fneg float %low
  %d = call float @llvm.fabs.f32(float %flipped)  ; => %flipped by fabs_of_positive
  %loosely = fneg nsz float %low
  %e = call float @llvm.fabs.f32(float %loosely)
  %bits = bitcast float %low to i32  ; dead
  %f = icmp slt i32 %bits, 0  ; => true by decided_comparison
  call void (...) @use(float %a, float %b, float %c, float %d, float %e, i1 %f)
  ret void
}

define void @bounds(i8 %n, i32 %bits) {
  %small = sitofp i8 %n to double
  %scaled = fmul double %small, 3.0
  %a = fcmp olt double %scaled, 382.0  ; => true by decided_comparison
  %b = fcmp olt double %scaled, 381.0
  %c = call double @llvm.floor.f64(double %scaled)  ; => %scaled by round_integer
  %half = fmul double %small, 0.5
  %d = call double @llvm.floor.f64(double %half)
  %back = fptosi double %half to i32  ; dead
  %e = icmp sgt i32 %back, 63  ; => false by decided_comparison
  %fraction = and i32 %bits, 8388607  ; dead
  %unit.bits = or i32 %fraction, 1065353216  ; dead
  %unit = bitcast i32 %unit.bits to float  ; dead
  %f = fcmp olt float %unit, 2.0  ; => true by decided_comparison
  call void (...) @use(i1 %a, i1 %b, double %c, double %d, i1 %e, i1 %f)
  ret void
}

define void @branches(double %x, double %y) {
entry:
  %size = call double @llvm.fabs.f64(double %x)
  %near = fcmp olt double %size, 8.0
  br i1 %near, label %inside, label %outside
inside:
  %a = fcmp ogt double %x, -8.0  ; => true by decided_comparison
  %b = fcmp ogt double %x, -7.0
  %c = call double @llvm.minimum.f64(double %x, double 9.0)  ; => %x by decided_bound
  %d = call i1 @llvm.is.fpclass.f64(double %x, i32 519)  ; => false by known_value
  call void (...) @use(i1 %a, i1 %b, double %c, i1 %d)
  ret void
outside:
  %number = fcmp oeq double %x, %x
  br i1 %number, label %done, label %nan
nan:
  %e = fcmp ogt double %y, %x  ; => false by decided_comparison
  call void (...) @use(i1 %e)
  ret void
done:
  ret void
}

define void @subnormals(float nofpclass(nan zero) %x) "denormal-fp-math"="ieee,dynamic" {
  %a = fcmp oeq float %x, 0.0
  %b = call i1 @llvm.is.fpclass.f32(float %x, i32 96)  ; => false by known_value
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

define void @logic(float %x, float %y) {
  %less = fcmp olt float %y, %x
  %number = fcmp ord float %x, 0.0  ; dead
  %a = and i1 %number, %less  ; => %less by implied_condition
  %equal = fcmp oeq float %x, 0.0
  %b = select i1 %equal, float %x, float 0.0
  %c = select nsz i1 %equal, float %x, float 0.0  ; => 0.000000e+00 by select_oeq
  call void (...) @use(i1 %a, float %b, float %c)
  ret void
}

define void @minima(float %x, float %y) {
  %low = call float @llvm.minimum.f32(float %x, float %y)
  %a = call float @llvm.minimum.f32(float %y, float %low)  ; => %low by float_absorb
  %b = call float @llvm.minimum.f32(float %x, float 0x7FF0000000000000)  ; => %x by decided_bound
  %c = call float @llvm.minimumnum.f32(float %x, float 0x7FF0000000000000)
  %d = call float @llvm.maximumnum.f32(float %x, float 0x7FF4000000000000)  ; => %x by decided_bound
  %e = call float @llvm.maximum.f32(float %x, float 0x7FF4000000000000)  ; => 0x7FFC000000000000 by decided_bound
  call void (...) @use(float %a, float %b, float %c, float %d, float %e)
  ret void
}

; A signalling NaN may come out of `maxnum` as a NaN, and two users must agree on whether it did.
define void @signalling(float %x) {
  %once = call float @llvm.maxnum.f32(float %x, float 4.0)  ; dead
  %a = fcmp ogt float %once, 3.0  ; => true by quiet_bound
  %twice = call float @llvm.maxnum.f32(float %x, float 4.0)
  %b = fcmp ogt float %twice, 3.0
  call void (...) @use(i1 %a, i1 %b, float %twice)
  ret void
}

define void @library(double %x) {
  %real = call double @exp(double %x)
  %a = fcmp olt double %real, 0.0  ; => false by decided_comparison
  %own = call double @exp(double %x) nobuiltin
  %b = fcmp olt double %own, 0.0
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

define i1 @growing_sum(i1 %again) {
entry:
  br label %loop
loop:
  %sum = phi double [ 1.0, %entry ], [ %next, %loop ]  ; dead
  %next = fadd double %sum, 0.25  ; dead
  br i1 %again, label %loop, label %exit
exit:
  %r = fcmp oge double %next, 1.0  ; => true by decided_comparison
  ret i1 %r
}
; ---
; With `!fpmath`, a quotient may be a few units off.
!0 = !{float 2.5}

define void @loose(ptr %out, i8 %n, float %x) {
  %whole = uitofp i8 %n to float
  %share = fdiv float %whole, 255.0, !fpmath !0
  %within = fcmp ole float %share, 1.0
  store i1 %within, ptr %out
  %inverse = fdiv float 1.0, %x, !fpmath !0
  %is_two = fcmp oeq float %x, 2.0
  %fixed = select i1 %is_two, float 0.5, float %inverse
  store float %fixed, ptr %out
  ret void
}

define void @correctly_rounded(ptr %out, i8 %n, float %x) {
  %whole = uitofp i8 %n to float  ; dead
  %share = fdiv float %whole, 255.0  ; dead
  %within = fcmp ole float %share, 1.0  ; => true by decided_comparison
  store i1 %within, ptr %out
  %inverse = fdiv float 1.0, %x
  %is_two = fcmp oeq float %x, 2.0  ; dead
  %fixed = select i1 %is_two, float 0.5, float %inverse  ; => %inverse by substitution
  store float %fixed, ptr %out
  ret void
}
