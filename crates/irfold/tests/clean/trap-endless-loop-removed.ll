; Nothing here is mustprogress or willreturn: the loop may run for ever and the call may never come back, so both stay.
define void @search(i32 %seed, i32 %stride) {
top:
  br label %loop
loop:
  %at = phi i32 [ %seed, %top ], [ %next, %loop ]
  %next = add i32 %at, %stride
  %found = icmp eq i32 %next, 77
  br i1 %found, label %out, label %loop
out:
  ret void
}
define void @ask(i32 %n) {
  %unused = call i32 @ponder(i32 %n)
  ret void
}
declare i32 @ponder(i32) nounwind memory(none)
