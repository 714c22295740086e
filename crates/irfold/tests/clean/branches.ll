; PASSES: simplifycfg
declare void @note(i32)
declare void @stop() noreturn

; Constant conditions choose their side, and the other goes with its phi entry.
define i32 @decided(i32 %x) {
entry:
  br i1 false, label %never, label %test, !prof !0
never:
  call void @note(i32 0)
  br label %join
test:
  switch i8 2, label %never [ i8 1, label %never
                              i8 2, label %join ]
join:
  %r = phi i32 [ 0, %never ], [ %x, %test ]
  ret i32 %r
}

; A phi keeps one entry for each edge that is left.
define i32 @cases(i8 %n) {
entry:
  switch i8 %n, label %join [ i8 0, label %join
                              i8 1, label %side
                              i8 2, label %undefined
                              i8 3, label %join ]
side:
  call void @note(i32 1)
  br label %join
undefined:
  unreachable
join:
  %r = phi i32 [ 4, %entry ], [ 4, %entry ], [ 4, %entry ], [ 9, %side ]
  ret i32 %r
}

; The weights are of all the cases, so those stay.
define void @weighted(i8 %n) {
  switch i8 %n, label %end [ i8 0, label %end
                             i8 1, label %side ], !prof !1
side:
  call void @note(i32 1)
  br label %end
end:
  ret void
}

define i32 @after_noreturn(i1 %c, ptr %p) {
entry:
  br i1 %c, label %fails, label %join
fails:
  call void @stop()
  %late = load i32, ptr %p
  br label %more
more:
  call void @note(i32 %late)
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ %late, %more ]
  ret i32 %r
}

; The plain store leads to undefined behaviour. The call may never return, so it does not.
define void @before_unreachable(i1 %c, i1 %d, ptr %p) {
  br i1 %c, label %stores, label %next
stores:
  store i32 1, ptr %p
  unreachable
next:
  br i1 %d, label %calls, label %end
calls:
  call void @note(i32 1)
  unreachable
end:
  ret void
}

; A block whose address is taken stays, though nothing reaches it.
@address = global ptr blockaddress(@addressed, %2)
define void @addressed() {
  br label %1
1:
  ret void
2:
  call void @note(i32 2)
  br label %1
}

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3}
