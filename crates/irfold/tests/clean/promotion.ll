; PASSES: mem2reg
declare void @note(i32)
declare void @take(ptr)
declare i32 @setjmp(ptr) returns_twice
declare void @throws(ptr swifterror)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.assume(i1)

; The sum needs a phi in the loop. The temporary is not live there, and gets none.
define i32 @sum(i32 %n) {
entry:
  %total = alloca i32
  %temporary = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %temporary
  br label %loop
loop:
  %old = load i32, ptr %total
  store i32 %old, ptr %temporary
  %copy = load i32, ptr %temporary
  %new = add i32 %copy, 3
  store i32 %new, ptr %total
  %more = icmp ult i32 %new, %n
  br i1 %more, label %loop, label %done
done:
  %result = load i32, ptr %total
  ret i32 %result
}

; A phi has an entry for each edge, the repeated and the unreachable ones too.
define i32 @edges(i8 %n) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  switch i8 %n, label %join [ i8 0, label %join
                              i8 1, label %side ]
side:
  store i32 2, ptr %slot
  br label %join
never:
  %own = load i32, ptr %slot
  store i32 %own, ptr %slot
  br label %join
join:
  %r = load i32, ptr %slot
  ret i32 %r
}

; Each lifetime starts undefined, so nothing is carried round the loop.
define void @lifetimes(i1 %c) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %slot)
  %fresh = load i32, ptr %slot
  call void @note(i32 %fresh)
  store i32 5, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %c, label %loop, label %done
done:
  ret void
}

; Promoting the pointer frees the slot that it points to.
define i32 @through_pointer(i32 %x) {
  %number = alloca i32
  %pointer = alloca ptr
  store ptr %number, ptr %pointer
  %address = load ptr, ptr %pointer
  store i32 %x, ptr %address
  %r = load i32, ptr %number
  ret i32 %r
}

define i32 @noundef_of_nothing() {
  %slot = alloca i32
  %r = load i32, ptr %slot, !noundef !{}
  ret i32 %r
}

define i1 @nonnull(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot, !nonnull !{}, !noundef !{}
  %r = icmp eq ptr %q, null
  ret i1 %r
}

define i32 @hinted(i32 %x) {
  %slot = alloca i32
  call void @llvm.assume(i1 true) [ "align"(ptr %slot, i64 4) ]
  store atomic i32 %x, ptr %slot release, align 4
  %r = load i32, ptr %slot
  ret i32 %r
}

; Only a volatile variable keeps a change across `longjmp`.
define i32 @jumps(ptr %buffer) {
  %kept = alloca i32
  %plain = alloca i32
  store volatile i32 1, ptr %kept
  store i32 2, ptr %plain
  %again = call i32 @setjmp(ptr %buffer)
  %a = load volatile i32, ptr %kept
  %b = load i32, ptr %plain
  %r = add i32 %a, %b
  ret i32 %r
}

define void @these_stay(i32 %n) {
entry:
  %passed = alloca i32
  %error = alloca swifterror ptr
  %arguments = alloca inalloca i32
  %many = alloca i32, i32 %n
  %in_parts = alloca i64
  call void @take(ptr %passed)
  store ptr null, ptr %error
  store i32 1, ptr %arguments
  store i32 1, ptr %many
  store i32 1, ptr %in_parts
  br label %later
later:
  %dynamic = alloca i32
  store i32 1, ptr %dynamic
  ret void
}
