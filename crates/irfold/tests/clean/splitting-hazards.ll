; PASSES: sroa
declare void @use(ptr)
declare void @sink(...)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32>, ptr, i64, i1, i32, i32)

; The integer must not pass through a float, which may change its bits.
define i64 @union(i1 %c, double %x, i64 %n) {
entry:
  %slot = alloca double
  store double %x, ptr %slot
  br i1 %c, label %other, label %join
other:
  store i64 %n, ptr %slot
  br label %join
join:
  %bits = load i64, ptr %slot
  ret i64 %bits
}

; LLVM would read these bits back as a NaN, so they stay an integer.
define x86_fp80 @unnormal() {
  %slot = alloca x86_fp80
  store i80 u0x12340000000000000005, ptr %slot
  %float = load x86_fp80, ptr %slot
  ret x86_fp80 %float
}

; A load of %dead, which the program may never make, would be reported.
define i32 @sanitized(i1 %c) sanitize_address {
  %live = alloca i32
  %dead = alloca i32
  store i32 1, ptr %live
  call void @llvm.lifetime.start.p0(ptr %dead)
  call void @use(ptr %dead)
  call void @llvm.lifetime.end.p0(ptr %dead)
  %chosen = select i1 %c, ptr %live, ptr %dead
  %value = load i32, ptr %chosen
  ret i32 %value
}

; A value with no bits has none that are undefined.
define i32 @nothing_loaded(i32 %x) {
  %slot = alloca { i32, {} }
  store i32 %x, ptr %slot
  %end = getelementptr i8, ptr %slot, i64 4
  %nothing = load {}, ptr %end, !noundef !{}
  %value = load i32, ptr %slot
  ret i32 %value
}

; The stride is less than a column, which the verifier allows only if it is no constant.
define void @stride_stored_back(<4 x i32> %m, ptr %p) {
entry:
  %slot = alloca i64
  store i64 1, ptr %slot
  br label %next
next:
  %first = load i64, ptr %slot
  store i64 %first, ptr %slot
  %second = load i64, ptr %slot
  call void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32> %m, ptr %p, i64 %second, i1 false, i32 2, i32 2)
  ret void
}

; There is no room to free %a and %b of every select, so freeing them of one would only add loads.
define void @no_room(i1 %c, i1 %d) {
  %a = alloca i32
  %b = alloca i32
  %escaped = alloca i32
  call void @use(ptr %escaped)
  %p = select i1 %c, ptr %a, ptr %b
  %q = select i1 %d, ptr %a, ptr %escaped
  %r = select i1 %d, ptr %b, ptr %escaped
  %p1 = load i32, ptr %p
  %p2 = load i32, ptr %p
  %p3 = load i32, ptr %p
  %q1 = load i32, ptr %q
  %q2 = load i32, ptr %q
  %q3 = load i32, ptr %q
  %r1 = load i32, ptr %r
  %r2 = load i32, ptr %r
  %r3 = load i32, ptr %r
  call void (...) @sink(i32 %p1, i32 %p2, i32 %p3, i32 %q1, i32 %q2, i32 %q3, i32 %r1, i32 %r2, i32 %r3)
  ret void
}
