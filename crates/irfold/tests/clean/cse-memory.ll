; PASSES: early-cse

@a = global i32 0
@b = global i32 0
declare void @use(...) memory(inaccessiblemem: readwrite)
declare void @may_throw() memory(none)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

define i32 @past_other_bytes(ptr %p, i32 %x) {
  %slot = alloca i32
  call void (...) @use(ptr %slot)
  store i32 %x, ptr %p
  %next = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %next
  store i32 3, ptr %slot
  %seen = load i32, ptr %p
  ret i32 %seen
}

define i32 @not_past_overlap(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %inside = getelementptr i8, ptr %p, i64 3
  store i8 2, ptr %inside
  %seen = load i32, ptr %p
  ret i32 %seen
}

define i32 @objects(ptr %p, ptr noalias %own) {
  store i32 1, ptr @a
  store i32 2, ptr @b
  store i32 3, ptr %own
  %one = load i32, ptr @a
  store i32 4, ptr %p
  %unknown = load i32, ptr @a
  %three = load i32, ptr %own
  %sum = add i32 %one, %three
  %all = add i32 %sum, %unknown
  ret i32 %all
}

define i32 @across_a_join(ptr %p, ptr noalias %q, i1 %c) {
top:
  %first = load i32, ptr %p
  %old = load i32, ptr %q
  br i1 %c, label %side, label %join
side:
  store i32 %first, ptr %q
  br label %join
join:
  %again = load i32, ptr %p
  %new = load i32, ptr %q
  %sum = add i32 %again, %new
  %all = add i32 %sum, %old
  ret i32 %all
}

define void @not_round_a_loop(ptr %p) {
top:
  store i32 0, ptr %p
  br label %loop
loop:
  %count = load i32, ptr %p
  %next = add i32 %count, 1
  store i32 %next, ptr %p
  br label %loop
}

define i32 @not_past_a_fence(ptr %p) {
  %first = load i32, ptr %p
  fence acquire
  %again = load i32, ptr %p
  %sum = add i32 %first, %again
  ret i32 %sum
}

; Beside !noundef a wrong value is undefined behaviour, and not poison, so the range may stay.
define void @common_metadata(ptr %p, ptr %q) {
  %bold = load i32, ptr %p, !range !0, !custom !1
  %plain = load i32, ptr %p
  %sure = load i32, ptr %q, !range !0, !noundef !1
  %again = load i32, ptr %q
  %small = icmp ult i32 %plain, 5
  %known = icmp ult i32 %again, 5
  call void (...) @use(i32 %bold, i32 %sure, i1 %small, i1 %known)
  ret void
}

define void @overwritten(ptr %p, ptr noalias %q) {
  store i32 1, ptr %p
  %other = load i32, ptr %q
  store i32 %other, ptr %p
  %high = getelementptr i8, ptr %p, i64 8
  store i16 2, ptr %high
  call void @llvm.memset.p0.i64(ptr %high, i8 0, i64 4, i1 false)
  ret void
}

define void @seen_in_between(ptr %p, ptr %q) {
  store i32 1, ptr %p
  call void @may_throw()
  store i32 2, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr @a, ptr %q, i64 4, i1 false)
  store i32 3, ptr %p
  store i8 4, ptr %p
  ret void
}

define void @unchanging(ptr %p, ptr %q) {
  %old = load i32, ptr %p
  store i32 %old, ptr %p
  store i32 0, ptr %q
  store i32 %old, ptr %p
  ret void
}

; A new lifetime starts with no defined contents.
define void @lifetimes() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  store i32 1, ptr %slot
  call void @llvm.lifetime.end.p0(i64 4, ptr %slot)
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  store i32 1, ptr %slot
  call void (...) @use(ptr %slot)
  ret void
}

!0 = !{i32 0, i32 5}
!1 = !{}
