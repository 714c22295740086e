; PASSES: simplifycfg
declare void @note(i32)
declare i1 @test()

; `a && b` as clang writes it: where a is false the second branch is decided.
define void @both(i1 %a) {
entry:
  br i1 %a, label %right, label %end
right:
  %b = call i1 @test()
  br label %end
end:
  %and = phi i1 [ false, %entry ], [ %b, %right ]
  br i1 %and, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; The phi is needed past its block, so no edge may go round that.
define i1 @needed(i1 %a) {
entry:
  br i1 %a, label %right, label %end
right:
  %b = call i1 @test()
  br label %end
end:
  %and = phi i1 [ false, %entry ], [ %b, %right ]
  br i1 %and, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret i1 %and
}

define i32 @joined_phis(i1 %a, i1 %b) {
entry:
  br i1 %a, label %inner, label %outer
inner:
  call void @note(i32 1)
  br i1 %b, label %side, label %hop
side:
  call void @note(i32 2)
  br label %hop
hop:
  %p = phi i32 [ 1, %inner ], [ 2, %side ]
  br label %outer
outer:
  %q = phi i32 [ 0, %entry ], [ %p, %hop ]
  ret i32 %q
}

; The hint moves to the new back edge.
define void @latch() {
entry:
  br label %head
head:
  %more = call i1 @test()
  br i1 %more, label %body, label %end
body:
  %skips = call i1 @test()
  br i1 %skips, label %back, label %rest
rest:
  call void @note(i32 1)
  br label %back
back:
  br label %head, !llvm.loop !0
end:
  ret void
}

; The inner loop need not end, so its back edge may not get the outer loop's promise.
define void @nested() {
entry:
  br label %outer
outer:
  call void @note(i32 1)
  br label %inner
inner:
  %more = call i1 @test()
  br i1 %more, label %inner, label %back
back:
  br label %outer, !llvm.loop !0
}

define void @spins() {
entry:
  br label %one
one:
  br label %two
two:
  br label %one
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

; The ends of nested `if`s are a chain of blocks, and each edge into it goes to the last.
define i32 @chain(i32 %x, i32 %y, i32 %z) {
entry:
  %a = call i1 @test()
  br i1 %a, label %second, label %outer
second:
  %b = call i1 @test()
  br i1 %b, label %third, label %middle
third:
  %c = call i1 @test()
  br i1 %c, label %body, label %inner
body:
  call void @note(i32 1)
  br label %inner
inner:
  %r = phi i32 [ %z, %third ], [ 0, %body ]
  br label %middle
middle:
  %s = phi i32 [ %y, %second ], [ %r, %inner ]
  br label %outer
outer:
  %t = phi i32 [ %x, %entry ], [ %s, %middle ]
  ret i32 %t
}
