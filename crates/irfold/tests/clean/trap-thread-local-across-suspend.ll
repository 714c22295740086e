; A coroutine may resume on another thread: the address of a thread-local must be asked for again after the suspend.
@depth = thread_local global i32 0
define void @task(ptr %frame) presplitcoroutine {
top:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %self = call ptr @llvm.coro.begin(token %id, ptr %frame)
  %here = call ptr @llvm.threadlocal.address.p0(ptr @depth)
  store i32 1, ptr %here
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  %woken = icmp eq i8 %how, 0
  br i1 %woken, label %resumed, label %out
resumed:
  %there = call ptr @llvm.threadlocal.address.p0(ptr @depth)
  store i32 2, ptr %there
  br label %out
out:
  ret void
}
declare ptr @llvm.threadlocal.address.p0(ptr)
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
