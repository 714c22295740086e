; The call may change the rounding mode, so the second division must be done again after it.
define float @twice(float %a, float %b) strictfp {
  %low = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @round_up(float %low) strictfp
  %high = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %high
}
declare void @round_up(float)
declare float @llvm.experimental.constrained.fdiv.f32(float, float, metadata, metadata)
