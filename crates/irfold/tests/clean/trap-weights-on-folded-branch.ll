; When a branch or switch loses edges its weights must go or shrink with it, or the module does not verify.
define void @pick(i8 %n, i1 %more) {
top:
  %bit = and i8 %n, 1
  br label %head
head:
  switch i8 %bit, label %never [ i8 0, label %body
                                 i8 1, label %body
                                 i8 9, label %never ], !prof !0
body:
  call void @note(i32 1)
  br i1 true, label %latch, label %never, !prof !1
latch:
  br i1 %more, label %head, label %out
never:
  call void @note(i32 2)
  br label %out
out:
  ret void
}
declare void @note(i32)
!0 = !{!"branch_weights", i32 1, i32 50, i32 60, i32 2}
!1 = !{!"branch_weights", i32 90, i32 3}
