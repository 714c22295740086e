; A call whose types do not fit its intrinsic is an ordinary call.

declare void @use(...)

define void @lane_masks(i8 %x, i7 %y) {
  %wide_lanes = call <4 x i16> @llvm.get.active.lane.mask.a(i8 %x, i8 %x)
  %two_widths = call <4 x i1> @llvm.get.active.lane.mask.b(i8 %x, i7 %y)
  %fits = call <4 x i1> @llvm.get.active.lane.mask.c(i8 %x, i8 %x)  ; => zeroinitializer by decided_comparison
  call void (...) @use(<4 x i16> %wide_lanes, <4 x i1> %two_widths, <4 x i1> %fits)
  ret void
}

define void @masked_loads(ptr %p, <2 x i8> %x) {
  %other_type = call <2 x i16> @llvm.masked.load.a(ptr %p, <2 x i1> zeroinitializer, <2 x i8> %x)
  %fits = call <2 x i8> @llvm.masked.load.b(ptr %p, <2 x i1> zeroinitializer, <2 x i8> %x)  ; => %x by no_active_lane
  %aligned = call <2 x i8> @llvm.masked.load.c(ptr %p, i32 1, <2 x i1> zeroinitializer, <2 x i8> %x)  ; => %x by no_active_lane
  call void (...) @use(<2 x i16> %other_type, <2 x i8> %fits, <2 x i8> %aligned)
  ret void
}

define void @scales(i8 %x) {
  %narrow = call i8 @llvm.smul.fix.a(i8 %x, i8 2, i2 1)
  %fits = call i8 @llvm.smul.fix.b(i8 %x, i8 2, i32 1)  ; => %x by fixed_mul_one
  call void (...) @use(i8 %narrow, i8 %fits)
  ret void
}
