; The exact result is just above a tie between two subnormal numbers.
define void @fused(ptr %out) {
  %v0 = call half @llvm.fma.f16(half 0xH2047, half 0xH0E41, half 0xH8001)  ; => 0xH0035 by constant_fold
  store half %v0, ptr %out
  %v1 = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)  ; => 0x3C90000000000000 by constant_fold
  store double %v1, ptr %out
  ret void
}

define void @whole(ptr %out) {
  %v0 = call double @llvm.floor.f64(double -0.25)  ; => -1.000000e+00 by constant_fold
  store double %v0, ptr %out
  %v1 = call double @llvm.ceil.f64(double -0.25)  ; => -0.000000e+00 by constant_fold
  store double %v1, ptr %out
  %v2 = call double @llvm.round.f64(double 2.5)  ; => 3.000000e+00 by constant_fold
  store double %v2, ptr %out
  %v3 = call double @llvm.rint.f64(double 2.5)  ; => 2.000000e+00 by constant_fold
  store double %v3, ptr %out
  %v4 = call i32 @llvm.lround.i32.f64(double -2.5)  ; => -3 by constant_fold
  store i32 %v4, ptr %out
  %v5 = call i32 @llvm.lrint.i32.f64(double 1.0e10)
  store i32 %v5, ptr %out
  %v6 = call i8 @llvm.fptosi.sat.i8.f64(double -300.0)  ; => -128 by constant_fold
  store i8 %v6, ptr %out
  %v7 = call i200 @llvm.fptoui.sat.i200.f64(double 0x4950000000000000)  ; => 1427247692705959881058285969449495136382746624 by constant_fold
  store i200 %v7, ptr %out
  ret void
}

define void @lanes(ptr %out) {
  %v0 = call <2 x float> @llvm.sqrt.v2f32(<2 x float> <float 6.25, float poison>)  ; => <float 2.500000e+00, float poison> by constant_fold
  store <2 x float> %v0, ptr %out
  %v1 = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> <float -2.0, float 0.5>, i32 -3)  ; => <float -1.250000e-01, float 8.000000e+00> by constant_fold
  store <2 x float> %v1, ptr %out
  %v2 = call <2 x float> @llvm.minimum.v2f32(<2 x float> <float 0.0, float undef>, <2 x float> <float -0.0, float 4.0>)  ; => <float -0.000000e+00, float 4.000000e+00> by constant_fold
  store <2 x float> %v2, ptr %out
  %v3 = call float @llvm.vector.reduce.fadd.v2f32(float 16777216.0, <2 x float> <float 1.0, float 1.0>)  ; => 0x4170000000000000 by constant_fold
  store float %v3, ptr %out
  ret void
}

define void @pairs(ptr %out) {
  %v0 = call { double, i32 } @llvm.frexp.f64.i32(double -24.0)  ; => { double -7.500000e-01, i32 5 } by constant_fold
  store { double, i32 } %v0, ptr %out
  %v1 = call { double, double } @llvm.modf.f64(double -3.0)  ; => { double -0.000000e+00, double -3.000000e+00 } by constant_fold
  store { double, double } %v1, ptr %out
  %v2 = call { float, float } @llvm.sincos.f32(float -0.0)  ; => { float -0.000000e+00, float 1.000000e+00 } by constant_fold
  store { float, float } %v2, ptr %out
  %v3 = call double @llvm.ldexp.f64.i64(double 1.0, i64 4294967296)  ; => 0x7FF0000000000000 by constant_fold
  store double %v3, ptr %out
  ret void
}

; An intrinsic has no errno to set.
define void @errors(ptr %out) {
  %v0 = call double @llvm.log.f64(double 0.0)  ; => 0xFFF0000000000000 by constant_fold
  store double %v0, ptr %out
  %v1 = call float @llvm.pow.f32(float 10.0, float 50.0)  ; => 0x7FF0000000000000 by constant_fold
  store float %v1, ptr %out
  ret void
}

define void @other_formats(ptr %out) {
  %v0 = call bfloat @llvm.exp.bf16(bfloat 0xR3F80)  ; => 0xR402E by constant_fold
  store bfloat %v0, ptr %out
  %v1 = call x86_fp80 @llvm.sqrt.f80(x86_fp80 0xK40008000000000000000)  ; => 0xK3FFFB504F333F9DE6484 by constant_fold
  store x86_fp80 %v1, ptr %out
  %v2 = call fp128 @llvm.log.f128(fp128 0xL00000000000000004000000000000000)  ; => 0xLF35793C7673007E63FFE62E42FEFA39E by constant_fold
  store fp128 %v2, ptr %out
  %v3 = call ppc_fp128 @llvm.sqrt.ppcf128(ppc_fp128 0xM40000000000000000000000000000000)
  store ppc_fp128 %v3, ptr %out
  ret void
}

define void @flushed(ptr %out) "denormal-fp-math"="preserve-sign" {
  %v0 = call float @llvm.ceil.f32(float 0x3730000000000000)  ; => 0.000000e+00 by constant_fold
  store float %v0, ptr %out
  %v1 = call float @llvm.canonicalize.f32(float 0xB730000000000000)  ; => -0.000000e+00 by constant_fold
  store float %v1, ptr %out
  %v2 = call i1 @llvm.is.fpclass.f32(float 0x3730000000000000, i32 128)  ; => true by constant_fold
  store i1 %v2, ptr %out
  ret void
}

define void @perhaps_flushed(ptr %out) "denormal-fp-math"="dynamic" {
  %v0 = call float @llvm.ceil.f32(float 0x3730000000000000)
  store float %v0, ptr %out
  %v1 = call float @llvm.canonicalize.f32(float 0x3730000000000000)
  store float %v1, ptr %out
  ret void
}

define void @strict(ptr %out) strictfp {
  %v0 = call double @llvm.sqrt.f64(double 2.0) strictfp
  store double %v0, ptr %out
  %v1 = call double @llvm.fabs.f64(double -2.0) strictfp  ; => 2.000000e+00 by constant_fold
  store double %v1, ptr %out
  ret void
}

declare half @llvm.fma.f16(half, half, half)
declare double @llvm.fmuladd.f64(double, double, double)
declare double @llvm.floor.f64(double)
declare double @llvm.ceil.f64(double)
declare double @llvm.round.f64(double)
declare double @llvm.rint.f64(double)
declare i32 @llvm.lround.i32.f64(double)
declare i32 @llvm.lrint.i32.f64(double)
declare i8 @llvm.fptosi.sat.i8.f64(double)
declare i200 @llvm.fptoui.sat.i200.f64(double)
declare <2 x float> @llvm.sqrt.v2f32(<2 x float>)
declare <2 x float> @llvm.powi.v2f32.i32(<2 x float>, i32)
declare <2 x float> @llvm.minimum.v2f32(<2 x float>, <2 x float>)
declare float @llvm.vector.reduce.fadd.v2f32(float, <2 x float>)
declare { double, i32 } @llvm.frexp.f64.i32(double)
declare { double, double } @llvm.modf.f64(double)
declare { float, float } @llvm.sincos.f32(float)
declare double @llvm.ldexp.f64.i64(double, i64)
declare double @llvm.log.f64(double)
declare float @llvm.pow.f32(float, float)
declare bfloat @llvm.exp.bf16(bfloat)
declare x86_fp80 @llvm.sqrt.f80(x86_fp80)
declare fp128 @llvm.log.f128(fp128)
declare ppc_fp128 @llvm.sqrt.ppcf128(ppc_fp128)
declare float @llvm.ceil.f32(float)
declare float @llvm.canonicalize.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare double @llvm.sqrt.f64(double)
declare double @llvm.fabs.f64(double)
