; The funclet is dead and spans several blocks. However much of it goes, the module must stay valid and the live call stay.
define void @guarded(i1 %again) personality ptr @__CxxFrameHandler3 {
top:
  %slot = alloca i32
  store i32 7, ptr %slot
  %n = load i32, ptr %slot
  call void @work(i32 %n)
  %bad = icmp eq i32 %n, 0
  br i1 %bad, label %risky, label %out
risky:
  invoke void @work(i32 0) to label %out unwind label %pad
pad:
  %token = cleanuppad within none []
  br label %tidy
tidy:
  call void @work(i32 1) [ "funclet"(token %token) ]
  br i1 %again, label %tidy, label %finish
finish:
  cleanupret from %token unwind to caller
out:
  ret void
}
declare void @work(i32)
declare i32 @__CxxFrameHandler3(...)
