define void @named_rounding(ptr %out) strictfp {
  %v0 = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp  ; => 0x3FD5555555555556 by constant_fold
  store double %v0, ptr %out
  %v1 = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.downward", metadata !"fpexcept.maytrap") strictfp  ; => 0x3FD5555555555555 by constant_fold
  store double %v1, ptr %out
  %v2 = call double @llvm.experimental.constrained.fsub.f64(double 6.5, double 6.5, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp  ; => -0.000000e+00 by constant_fold
  store double %v2, ptr %out
  %v3 = call double @llvm.experimental.constrained.sqrt.f64(double 2.0, metadata !"round.towardzero", metadata !"fpexcept.ignore") strictfp  ; => 0x3FF6A09E667F3BCC by constant_fold
  store double %v3, ptr %out
  ret void
}

; The sign of a zero difference depends on the mode, although the difference is exact.
define void @unknown_rounding(ptr %out) strictfp {
  %v0 = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 4.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp  ; => 2.500000e-01 by constant_fold
  store double %v0, ptr %out
  %v1 = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store double %v1, ptr %out
  %v2 = call double @llvm.experimental.constrained.fsub.f64(double 6.5, double 6.5, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store double %v2, ptr %out
  %v3 = call double @llvm.experimental.constrained.fma.f64(double 2.0, double 3.0, double -6.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store double %v3, ptr %out
  %v4 = call double @llvm.experimental.constrained.nearbyint.f64(double 1.5, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store double %v4, ptr %out
  ret void
}

define void @observed_exceptions(ptr %out) strictfp {
  %v0 = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 3.0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  store double %v0, ptr %out
  %v1 = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 0.0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  store double %v1, ptr %out
  %v2 = call double @llvm.experimental.constrained.rint.f64(double 1.5, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  store double %v2, ptr %out
  %v3 = call double @llvm.experimental.constrained.nearbyint.f64(double 1.5, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp  ; => 2.000000e+00 by constant_fold, stays
  store double %v3, ptr %out
  %v4 = call double @llvm.experimental.constrained.floor.f64(double 1.5, metadata !"fpexcept.strict") strictfp  ; => 1.000000e+00 by constant_fold, stays
  store double %v4, ptr %out
  %v5 = call i1 @llvm.experimental.constrained.fcmp.f64(double 1.0, double 0x7FF8000000000000, metadata !"ult", metadata !"fpexcept.strict") strictfp  ; => true by constant_fold, stays
  store i1 %v5, ptr %out
  %v6 = call i1 @llvm.experimental.constrained.fcmps.f64(double 1.0, double 0x7FF8000000000000, metadata !"ult", metadata !"fpexcept.strict") strictfp
  store i1 %v6, ptr %out
  ret void
}

declare double @llvm.experimental.constrained.fdiv.f64(double, double, metadata, metadata)
declare double @llvm.experimental.constrained.fsub.f64(double, double, metadata, metadata)
declare double @llvm.experimental.constrained.sqrt.f64(double, metadata, metadata)
declare double @llvm.experimental.constrained.fma.f64(double, double, double, metadata, metadata)
declare double @llvm.experimental.constrained.nearbyint.f64(double, metadata, metadata)
declare double @llvm.experimental.constrained.rint.f64(double, metadata, metadata)
declare double @llvm.experimental.constrained.floor.f64(double, metadata)
declare i1 @llvm.experimental.constrained.fcmp.f64(double, double, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmps.f64(double, double, metadata, metadata)
