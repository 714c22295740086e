target triple = "x86_64-unknown-linux-gnu"

; glibc's sinh is one unit off here, and ten to the 23rd is an exact tie.
define void @correctly_rounded(ptr %out) {
  %v0 = call double @sinh(double 0.625)  ; => 0x3FE553E795DC19CD by constant_fold
  store double %v0, ptr %out
  %v1 = call double @exp10(double 23.0)  ; => 1.000000e+23 by constant_fold
  store double %v1, ptr %out
  %v2 = call float @__expf_finite(float 1.0)  ; => 0x4005BF0A80000000 by constant_fold
  store float %v2, ptr %out
  %v3 = call x86_fp80 @cosl(x86_fp80 0xK3FFF8000000000000000)  ; => 0xK3FFE8A51407DA8345C92 by constant_fold
  store x86_fp80 %v3, ptr %out
  ret void
}

define void @exact(ptr %out) {
  %v0 = call double @cbrt(double -27.0)  ; => -3.000000e+00 by constant_fold
  store double %v0, ptr %out
  %v1 = call float @hypotf(float 5.0, float 12.0)  ; => 1.300000e+01 by constant_fold
  store float %v1, ptr %out
  %v2 = call double @remainder(double 7.0, double 2.0)  ; => -1.000000e+00 by constant_fold
  store double %v2, ptr %out
  %v3 = call i64 @llrint(double -42.0)  ; => -42 by constant_fold
  store i64 %v3, ptr %out
  %v4 = call i64 @lround(double 0.5)  ; => 1 by constant_fold
  store i64 %v4, ptr %out
  %v5 = call i32 @ilogb(double 0.3)  ; => -2 by constant_fold
  store i32 %v5, ptr %out
  %v6 = call double @ldexp(double 3.0, i32 4)  ; => 4.800000e+01 by constant_fold
  store double %v6, ptr %out
  ret void
}

; These calls stay for their effect on errno, and give their value where C defines it.
define void @sets_errno(ptr %out) {
  %v0 = call float @powf(float 10.0, float 50.0)  ; => 0x7FF0000000000000 by constant_fold, stays
  store float %v0, ptr %out
  %v1 = call double @log(double 0.0)  ; => 0xFFF0000000000000 by constant_fold, stays
  store double %v1, ptr %out
  %v2 = call double @sqrt(double -1.0)
  store double %v2, ptr %out
  %v3 = call double @exp(double -800.0)  ; => 0.000000e+00 by constant_fold, stays
  store double %v3, ptr %out
  %v4 = call double @fmod(double 1.0, double 0.0)
  store double %v4, ptr %out
  %v5 = call i64 @llrint(double 1.0e30)
  store i64 %v5, ptr %out
  %v6 = call i32 @ilogb(double 0.0)
  store i32 %v6, ptr %out
  ret void
}

define double @errno_is_not_kept() {
  %r = call double @log(double 0.0) memory(none)  ; => 0xFFF0000000000000 by constant_fold
  ret double %r
}

define void @unused() {
  %fine = call double @log(double 3.0)  ; => 0x3FF193EA7AAD030B by constant_fold
  %pole = call double @log(double 0.0)  ; => 0xFFF0000000000000 by constant_fold, stays
  ret void
}

define void @opted_out(ptr %out) "no-builtin-log" {
  %v0 = call double @exp(double 0.0) nobuiltin
  store double %v0, ptr %out
  %v1 = call double @log(double 1.0)
  store double %v1, ptr %out
  %v2 = call double @sqrt(double 1.0)  ; => 1.000000e+00 by constant_fold
  store double %v2, ptr %out
  ret void
}

define void @all_opted_out(ptr %out) "no-builtins" {
  %v0 = call double @sqrt(double 1.0)
  store double %v0, ptr %out
  ret void
}

define void @strict(ptr %out) strictfp {
  %v0 = call double @sqrt(double 2.0) strictfp
  store double %v0, ptr %out
  ret void
}

define void @flushed(ptr %out) "denormal-fp-math"="preserve-sign" {
  %v0 = call double @log(double 0x0000000000000001)
  store double %v0, ptr %out
  %v1 = call double @log(double 1.0)  ; => 0.000000e+00 by constant_fold
  store double %v1, ptr %out
  ret void
}

define internal double @cosh(double %x) { ret double 7.0 }

define void @not_the_library(ptr %out) {
  %v0 = call double @cosh(double 0.0)
  store double %v0, ptr %out
  %v1 = call float @sin(float 0.0)
  store float %v1, ptr %out
  %v2 = call double @tan(double 0.0, double 0.0)
  store double %v2, ptr %out
  %v3 = call i8 @lrint(double 0.0)
  store i8 %v3, ptr %out
  ret void
}

declare double @sinh(double) nounwind willreturn
declare double @exp10(double) nounwind willreturn
declare float @__expf_finite(float) nounwind willreturn
declare x86_fp80 @cosl(x86_fp80) nounwind willreturn
declare double @cbrt(double) nounwind willreturn
declare float @hypotf(float, float) nounwind willreturn
declare double @remainder(double, double) nounwind willreturn
declare i64 @llrint(double) nounwind willreturn
declare i64 @lround(double) nounwind willreturn
declare i32 @ilogb(double) nounwind willreturn
declare double @ldexp(double, i32) nounwind willreturn
declare float @powf(float, float) nounwind willreturn
declare double @log(double) nounwind willreturn
declare double @sqrt(double) nounwind willreturn
declare double @exp(double) nounwind willreturn
declare double @fmod(double, double) nounwind willreturn
declare float @sin(float) nounwind willreturn
declare double @tan(double, double) nounwind willreturn
declare i8 @lrint(double) nounwind willreturn

; ---
target triple = "i686-pc-windows-msvc"

define void @only_a_macro(ptr %out) {
  %v0 = call float @sinf(float 0.0)
  store float %v0, ptr %out
  %v1 = call double @sin(double 0.0)  ; => 0.000000e+00 by constant_fold
  store double %v1, ptr %out
  ret void
}

declare float @sinf(float) nounwind willreturn
declare double @sin(double) nounwind willreturn

; ---
target triple = "aarch64-apple-macosx14"

define void @only_in_glibc(ptr %out) {
  %v0 = call double @exp10(double 1.0)
  store double %v0, ptr %out
  %v1 = call double @__exp_finite(double 0.0)
  store double %v1, ptr %out
  %v2 = call double @exp(double 0.0)  ; => 1.000000e+00 by constant_fold
  store double %v2, ptr %out
  ret void
}

declare double @exp10(double) nounwind willreturn
declare double @__exp_finite(double) nounwind willreturn
declare double @exp(double) nounwind willreturn

; ---
target triple = "amdgcn-amd-amdhsa"

define void @no_library(ptr %out) {
  %v0 = call double @exp(double 0.0)
  store double %v0, ptr %out
  ret void
}

declare double @exp(double) nounwind willreturn
; ---
; A result that underflows to a subnormal may set `errno`, and so does one too large for a float.
target triple = "x86_64-unknown-linux-gnu"
declare float @expf(float)
declare float @exp2f(float)
declare float @exp10f(float)
declare float @powf(float, float)
declare double @atan2(double, double)

define void @range_errors() {
  %a = call float @expf(float -103.5)  ; => 0x36A0000000000000 by constant_fold, stays
  %b = call float @exp2f(float -149.5)  ; => 0x36A0000000000000 by constant_fold, stays
  %c = call float @exp10f(float -45.0)  ; => 0x36A0000000000000 by constant_fold, stays
  %d = call float @powf(float 2.0, float -149.5)  ; => 0x36A0000000000000 by constant_fold, stays
  %e = call double @atan2(double 1.0e-300, double 1.0e10)  ; => 1.000000e-310 by constant_fold, stays
  %f = call float @powf(float 10.0, float 50.0)  ; => 0x7FF0000000000000 by constant_fold, stays
  %g = call float @exp2f(float -126.0)  ; => 0x3810000000000000 by constant_fold
  ret void
}

; The module's own function is not the library's, whatever its linkage.
define weak double @log(double %x) {
  ret double 7.0
}
@cosh = alias double (double), ptr @log
@tanh = ifunc double (double), ptr @choose
define ptr @choose() {
  ret ptr @log
}

define void @own_functions() {
  %a = call double @log(double 1.0)
  %b = call double @cosh(double 0.0)
  %c = call double @tanh(double 0.0)
  ret void
}
