; Identities of the float operators, and results that the operands' classes fix.

declare void @use(...)

define void @neutral(double %x, double nofpclass(nzero) %p) {
  %a = fadd double -0.0, %x  ; => %x by fadd_negative_zero
  %b = fadd double %x, 0.0
  %c = fadd double %p, 0.0  ; => %p by fadd_zero
  %d = fadd nsz double %x, 0.0  ; => %x by fadd_zero
  %e = fsub double %x, 0.0  ; => %x by fsub_positive_zero
  %f = fsub double %x, -0.0
  %g = fmul double 1.0, %x  ; => %x by fmul_one
  %h = fdiv double %x, 1.0  ; => %x by fdiv_one
  call void (...) @use(double %a, double %b, double %c, double %d, double %e, double %f, double %g, double %h)
  ret void
}

define void @flushed(float %x, float nofpclass(sub) %n) "denormal-fp-math"="preserve-sign" {
  %a = fmul float %x, 1.0
  %b = fmul float %n, 1.0  ; => %n by fmul_one
  call void (...) @use(float %a, float %b)
  ret void
}

define void @opposites(half %x, half nofpclass(nan inf) %finite) {
  %minus = fneg half %x
  %a = fneg half %minus  ; => %x by fneg_of_fneg
  %b = fadd nnan half %minus, %x  ; => 0xH0000 by fadd_opposite
  %c = fadd half %minus, %x
  %d = fdiv nnan half %x, %minus  ; => 0xHBC00 by fdiv_by_opposite
  %e = fsub half %finite, %finite  ; => 0xH0000 by fsub_self
  %f = fdiv half %finite, %finite
  call void (...) @use(half %a, half %b, half %c, half %d, half %e, half %f)
  ret void
}

define void @special_operands(float %x, <2 x float> %v) {
  %a = fmul float %x, 0x7FF2000000000000  ; => 0x7FFA000000000000 by nan_passes
  %b = fdiv float undef, %x  ; => 0x7FF8000000000000 by undef_is_nan
  %c = fadd ninf float %x, 0xFFF0000000000000  ; => poison by always_poison
  %d = frem nnan float %x, undef  ; => poison by undef_under_flag
  %e = fsub nnan float %x, 0x7FF0000000000000  ; => 0xFFF0000000000000 by known_float
  %f = fadd float poison, %x  ; => poison by poison_operand
  %g = fadd <2 x float> %v, <float poison, float 0xFFF1000000000000>  ; => <float poison, float 0xFFF9000000000000> by nan_passes
  call void (...) @use(float %a, float %b, float %c, float %d, float %e, float %f, <2 x float> %g)
  ret void
}

define void @zeros(i16 %n, <2 x i8> %v, double %x) {
  %unsigned = uitofp i16 %n to double  ; dead
  %signed = sitofp i16 %n to double
  %a = fmul double %unsigned, -0.0  ; => -0.000000e+00 by known_float
  %b = fmul double %signed, -0.0
  %c = fmul nsz double %signed, -0.0  ; => 0.000000e+00 by known_float
  %d = fdiv double %b, 3.5  ; => %b by scale_special
  %e = fmul double %b, -3.5
  %lanes = uitofp <2 x i8> %v to <2 x half>  ; dead
  %f = fmul <2 x half> %lanes, <half -0.0, half 0.0>  ; => <half 0xH8000, half 0xH0000> by known_lanes
  call void (...) @use(double %a, double %b, double %c, double %d, double %e, <2 x half> %f)
  ret void
}

; The product is a zero or a NaN, which a positive factor leaves as it is.
define double @rescaled(double %x) {
  %zero = fmul double %x, 0.0
  %r = fmul double 6.25, %zero  ; => %zero by scale_special
  ret double %r
}

define void @reassociated(double %x, double %y) {
  %loose = fadd reassoc double %x, %y  ; dead
  %exact = fadd double %x, %y
  %a = fsub reassoc nsz double %loose, %y  ; => %x by fsub_of_fadd
  %b = fsub reassoc nsz double %exact, %y
  %power = call reassoc double @llvm.exp2.f64(double %x)
  %c = call reassoc double @llvm.log2.f64(double %power)  ; => %x by log_of_power
  %d = call reassoc double @llvm.log10.f64(double %power)
  call void (...) @use(double %a, double %b, double %c, double %d)
  ret void
}

define void @constrained(float %x, float nofpclass(snan) %quiet) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %quiet, float 1.0, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp  ; => %quiet by default_environment
  %b = call float @llvm.experimental.constrained.fadd.f32(float %quiet, float -0.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp  ; => %quiet by constrained_fadd_negative_zero
  %c = call float @llvm.experimental.constrained.fadd.f32(float %quiet, float -0.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %d = call float @llvm.experimental.constrained.fadd.f32(float %x, float -0.0, metadata !"round.upward", metadata !"fpexcept.maytrap") strictfp
  %e = call float @llvm.experimental.constrained.fdiv.f32(float %x, float 0x7FF8000000000000, metadata !"round.dynamic", metadata !"fpexcept.maytrap") strictfp  ; => 0x7FF8000000000000 by nan_passes
  %f = call float @llvm.experimental.constrained.fmul.f32(float %x, float poison, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp  ; => poison by default_environment
  call void (...) @use(float %a, float %b, float %c, float %d, float %e, float %f) strictfp
  ret void
}

; The store sees which zero or which NaN the inner operation picked.
define void @a_choice_that_was_seen_stands(float %x, float nofpclass(nan zero) %y, ptr %p) {
  %any_zero = fneg nsz float %x
  store volatile float %any_zero, ptr %p
  %back = fneg float %any_zero
  store volatile float %back, ptr %p
  %any_nan = fpext float %x to double
  store volatile double %any_nan, ptr %p
  %narrow = fptrunc double %any_nan to float
  store volatile float %narrow, ptr %p
  %unseen = fneg nsz float %x  ; dead
  %same = fneg float %unseen  ; => %x by fneg_of_fneg
  store volatile float %same, ptr %p
  %certain = fsub nsz float -0.0, %y
  store volatile float %certain, ptr %p
  %again = fneg float %certain  ; => %y by fneg_of_fsub
  store volatile float %again, ptr %p
  ret void
}
; ---
declare void @use(...)

; Poison goes before a NaN, and of two NaNs the first is passed on.
define void @fused(float %x) {
  %a = call float @llvm.fma.f32(float undef, float %x, float poison)  ; => poison by poison_operand
  %b = call float @llvm.fmuladd.f32(float %x, float 0x7FFC000000000000, float 0x7FFA000000000000)  ; => 0x7FFC000000000000 by fused_nan_passes
  %c = call float @llvm.experimental.constrained.fma.f32(float %x, float 0x7FFC000000000000, float %x, metadata !"round.upward", metadata !"fpexcept.ignore")  ; => 0x7FFC000000000000 by fused_nan_passes
  call void (...) @use(float %a, float %b, float %c)
  ret void
}
