; An operation that may give one of several results is not taken to give the folder's, if it stays.

declare void @use(...)

define void @kept_arm_has_one_result(float %x) {
  %is = fcmp oeq float %x, 3.0  ; dead
  %square = fmul float %x, %x
  %same = select i1 %is, float 9.0, float %square  ; => %square by substitution
  call void (...) @use(float %same)
  ret void
}

define void @kept_arm_calls_libm(double %x) {
  %is = fcmp oeq double %x, 1.0
  %power = call double @llvm.exp.f64(double %x)
  %stays = select i1 %is, double 0x4005BF0A8B145769, double %power
  %goes = select i1 %is, double %power, double 0x4005BF0A8B145769  ; => 0x4005BF0A8B145769 by substitution
  call void (...) @use(double %stays, double %goes)
  ret void
}

define void @kept_arm_picks_a_nan(float %x) {
  %is = fcmp oeq float %x, 0x7FF0000000000000
  %product = fmul float %x, 0.0
  %nan = select i1 %is, float 0x7FF8000000000000, float %product
  call void (...) @use(float %nan)
  ret void
}

define void @kept_arm_may_change_a_nan(float %scale, float noundef %y) {
  %is = fcmp oeq float %scale, 1.0
  %product = fmul float %y, %scale
  %bits = select i1 %is, float %y, float %product
  call void (...) @use(float %bits)
  ret void
}

define void @kept_arm_picks_a_zero(float %x) {
  %is = fcmp oeq float %x, 5.0
  %difference = fsub nsz float %x, 5.0
  %zero = select i1 %is, float 0.0, float %difference
  call void (...) @use(float %zero)
  ret void
}

; The store shows which zeros the inner call picked.
define <2 x float> @a_seen_reversal_stays(<2 x float> %x, ptr %p) {
  %back = call nsz <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %x)
  store <2 x float> %back, ptr %p
  %forth = call <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %back)
  ret <2 x float> %forth
}

define <2 x float> @an_exact_reversal_goes(<2 x float> %x, ptr %p) {
  %back = call <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %x)
  store <2 x float> %back, ptr %p
  %forth = call <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %back)  ; => %x by reassembled
  ret <2 x float> %forth
}

; One plus a negative zero equals one plus a positive zero.
define void @a_double_double_has_two_encodings(ppc_fp128 %x) {
  %is = fcmp oeq ppc_fp128 %x, 0xM3FF00000000000000000000000000000
  %one = select i1 %is, ppc_fp128 0xM3FF00000000000000000000000000000, ppc_fp128 %x
  %bits = bitcast ppc_fp128 %x to i128
  %one_bits = select i1 %is, i128 4607182418800017408, i128 %bits
  call void (...) @use(ppc_fp128 %one, i128 %one_bits)
  ret void
}

define void @condition_of_a_dominating_branch(i8 %x, i8 %y, i8 %z) {
  %small = icmp ult i8 %x, 9
  br i1 %small, label %yes, label %no
yes:
  %a = select i1 %small, i8 %y, i8 %z  ; => %y by known_condition
  call void (...) @use(i8 %a)
  ret void
no:
  %b = select i1 %small, i8 %y, i8 %z  ; => %z by known_condition
  call void (...) @use(i8 %b)
  ret void
}
