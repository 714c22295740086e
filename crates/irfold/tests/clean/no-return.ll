; PASSES: simplifycfg
declare void @stop() noreturn nounwind
declare void @note()
declare i32 @personality(...)
declare void @llvm.localescape(...)
declare i32 @llvm.experimental.deoptimize.i32(...)

define void @once_it_is_a_call() personality ptr @personality {
top:
  invoke void @stop() to label %next unwind label %pad
next:
  call void @note()
  ret void
pad:
  %caught = landingpad i32 cleanup
  ret void
}

define void @store_to_null() {
  store i8 0, ptr null
  call void @note()
  ret void
}

define void @null_is_an_address() null_pointer_is_valid {
  store i8 0, ptr null
  ret void
}

define void @escapes() {
  %slot = alloca i32
  call void @stop()
  call void (...) @llvm.localescape(ptr %slot)
  ret void
}

define i32 @deoptimises() {
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() noreturn [ "deopt"() ]
  ret i32 %r
}

; The promise may hold only where the branch is taken.
define ptr @speculated_promise(i1 %c, i64 %address) {
top:
  br i1 %c, label %side, label %join
side:
  %p = inttoptr i64 %address to ptr, !dereferenceable !0
  br label %join
join:
  %r = phi ptr [ %p, %side ], [ null, %top ]
  ret ptr %r
}

!0 = !{i64 4}
