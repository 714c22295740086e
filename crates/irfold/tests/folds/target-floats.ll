; A control register holds the rounding mode, unless the instruction names one.
define void @x86(ptr %out) {
  %v0 = call i32 @llvm.x86.sse2.cvtsd2si(<2 x double> <double -7.0, double undef>)  ; => -7 by constant_fold
  store i32 %v0, ptr %out
  %v1 = call i32 @llvm.x86.sse2.cvtsd2si(<2 x double> <double 7.5, double undef>)
  store i32 %v1, ptr %out
  %v2 = call i32 @llvm.x86.sse2.cvttsd2si(<2 x double> <double 7.5, double undef>)  ; => 7 by constant_fold
  store i32 %v2, ptr %out
  %v3 = call i32 @llvm.x86.sse2.cvttsd2si(<2 x double> <double 3.0e9, double undef>)
  store i32 %v3, ptr %out
  %v4 = call i32 @llvm.x86.avx512.vcvtsd2usi32(<2 x double> <double 7.25, double undef>, i32 10)  ; => 8 by constant_fold
  store i32 %v4, ptr %out
  ret void
}

define void @wasm(ptr %out) {
  %v0 = call i32 @llvm.wasm.trunc.unsigned.i32.f64(double -0.75)  ; => 0 by constant_fold
  store i32 %v0, ptr %out
  %v1 = call i32 @llvm.wasm.trunc.unsigned.i32.f64(double -1.0)
  store i32 %v1, ptr %out
  %v2 = call i32 @llvm.wasm.trunc.saturate.signed.i32.f64(double 3.0e9)  ; => 2147483647 by constant_fold
  store i32 %v2, ptr %out
  ret void
}

define void @amdgpu(ptr %out) {
  %v0 = call float @llvm.amdgcn.fmul.legacy(float -0.0, float 0x7FF0000000000000)  ; => 0.000000e+00 by constant_fold
  store float %v0, ptr %out
  %v1 = call float @llvm.amdgcn.fma.legacy(float 0x7FF8000000000000, float 0.0, float 9.0)  ; => 9.000000e+00 by constant_fold
  store float %v1, ptr %out
  %v2 = call float @llvm.amdgcn.fract.f32(float 0xB810000000000000)  ; => 0x3FEFFFFFE0000000 by constant_fold
  store float %v2, ptr %out
  %v3 = call float @llvm.amdgcn.sin.f32(float -2.25)  ; => -1.000000e+00 by constant_fold
  store float %v3, ptr %out
  %v4 = call float @llvm.amdgcn.cos.f32(float 300.0)
  store float %v4, ptr %out
  %v5 = call float @llvm.amdgcn.cubeid(float 1.0, float -8.0, float 2.0)  ; => 3.000000e+00 by constant_fold
  store float %v5, ptr %out
  %v6 = call float @llvm.amdgcn.cubetc(float 1.0, float -8.0, float 2.0)  ; => -2.000000e+00 by constant_fold
  store float %v6, ptr %out
  %v7 = call float @llvm.amdgcn.cubema(float 1.0, float -8.0, float 2.0)  ; => -1.600000e+01 by constant_fold
  store float %v7, ptr %out
  ret void
}

define void @nvvm(ptr %out) {
  %v0 = call float @llvm.nvvm.add.rp.f(float 1.0, float 0x3730000000000000)  ; => 0x3FF0000020000000 by constant_fold
  store float %v0, ptr %out
  %v1 = call float @llvm.nvvm.add.rp.ftz.f(float 1.0, float 0x3730000000000000)  ; => 1.000000e+00 by constant_fold
  store float %v1, ptr %out
  %v2 = call float @llvm.nvvm.div.approx.f(float 1.0, float 3.0)
  store float %v2, ptr %out
  %v3 = call float @llvm.nvvm.round.f(float 4.5)  ; => 4.000000e+00 by constant_fold
  store float %v3, ptr %out
  %v4 = call float @llvm.nvvm.saturate.f(float 0x7FF8000000000000)  ; => 0.000000e+00 by constant_fold
  store float %v4, ptr %out
  %v5 = call float @llvm.nvvm.fmax.xorsign.abs.f(float -9.0, float 2.0)  ; => -9.000000e+00 by constant_fold
  store float %v5, ptr %out
  %v6 = call float @llvm.nvvm.fmin.nan.f(float 0x7FF8000000000000, float 2.0)  ; => 0x7FFFFFFFE0000000 by constant_fold
  store float %v6, ptr %out
  %v7 = call i32 @llvm.nvvm.f2ui.rm(float -3.5)  ; => 0 by constant_fold
  store i32 %v7, ptr %out
  %v8 = call i64 @llvm.nvvm.d2ll.rn(double 0x7FF8000000000000)  ; => -9223372036854775808 by constant_fold
  store i64 %v8, ptr %out
  ret void
}

declare i32 @llvm.x86.sse2.cvtsd2si(<2 x double>)
declare i32 @llvm.x86.sse2.cvttsd2si(<2 x double>)
declare i32 @llvm.x86.avx512.vcvtsd2usi32(<2 x double>, i32)
declare i32 @llvm.wasm.trunc.unsigned.i32.f64(double)
declare i32 @llvm.wasm.trunc.saturate.signed.i32.f64(double)
declare float @llvm.amdgcn.fmul.legacy(float, float)
declare float @llvm.amdgcn.fma.legacy(float, float, float)
declare float @llvm.amdgcn.fract.f32(float)
declare float @llvm.amdgcn.sin.f32(float)
declare float @llvm.amdgcn.cos.f32(float)
declare float @llvm.amdgcn.cubeid(float, float, float)
declare float @llvm.amdgcn.cubetc(float, float, float)
declare float @llvm.amdgcn.cubema(float, float, float)
declare float @llvm.nvvm.add.rp.f(float, float)
declare float @llvm.nvvm.add.rp.ftz.f(float, float)
declare float @llvm.nvvm.div.approx.f(float, float)
declare float @llvm.nvvm.round.f(float)
declare float @llvm.nvvm.saturate.f(float)
declare float @llvm.nvvm.fmax.xorsign.abs.f(float, float)
declare float @llvm.nvvm.fmin.nan.f(float, float)
declare i32 @llvm.nvvm.f2ui.rm(float)
declare i64 @llvm.nvvm.d2ll.rn(double)
