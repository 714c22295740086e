; PASSES: simplifycfg
; Only the inner loops promise to end. The outer ones are endless, and must not get their hints.
declare i1 @test(i32) memory(none) nounwind willreturn

define void @bypassed_exit(i32 %x, i1 %a) {
top:
  br label %outer
outer:
  %n = phi i32 [ %x, %top ], [ %m, %latch ]
  br label %inner
inner:
  %i = phi i32 [ %n, %outer ], [ %m, %end ]
  %m = lshr i32 %i, 1
  br i1 %a, label %second, label %end
second:
  %b = call i1 @test(i32 %m)
  br label %end
end:
  %both = phi i1 [ false, %inner ], [ %b, %second ]
  br i1 %both, label %inner, label %latch, !llvm.loop !0
latch:
  br label %outer
}

define void @folded_latch() {
top:
  br label %outer
outer:
  br label %inner
inner:
  br i1 false, label %inner, label %outer, !llvm.loop !0
}

define void @kept(i32 %x) {
top:
  br label %loop
loop:
  %b = call i1 @test(i32 %x)
  br i1 true, label %loop, label %out, !llvm.loop !0
out:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
