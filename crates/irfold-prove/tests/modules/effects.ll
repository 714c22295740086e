@a = global i8 0
@b = global i8 0
declare void @throw()
declare i32 @pers(...)
declare void @exit_with(i32)
declare void @take_i8(i8)
declare void @take_i32(i32)
declare void @take_ptr(ptr)
declare ptr @make()

; => refuted
define void @one_choice_in_two_places() {
  %s = alloca i8
  store i8 0, ptr %s
  %v = freeze i8 undef
  store i8 %v, ptr @a
  store i8 %v, ptr @b
  ret void
}
define void @one_choice_in_two_places.new() {
  store i8 1, ptr @a
  store i8 2, ptr @b
  ret void
}

; => refuted
define void @one_choice_in_two_bytes(ptr %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %v = sext i1 undef to i16
  store i16 %v, ptr %p
  ret void
}
define void @one_choice_in_two_bytes.new(ptr %p) {
  store i16 255, ptr %p
  ret void
}

; => unknown
define i32 @swallowed_exception() personality ptr @pers {
  call void @throw()
  unreachable
}
define i32 @swallowed_exception.new() personality ptr @pers {
  invoke void @throw() to label %ok unwind label %lp
ok: unreachable
lp: %l = landingpad {ptr,i32} catch ptr null
  ret i32 42
}

; => proved
define void @swapped_stores() {
  store i8 1, ptr @a
  store i8 2, ptr @b
  ret void
}
define void @swapped_stores.new() {
  store i8 2, ptr @b
  store i8 1, ptr @a
  ret void
}

; => proved
define void @inverted_branch(i1 %c) {
  %n = xor i1 %c, true
  br i1 %n, label %a, label %b
a: call void @take_i32(i32 1)
  ret void
b: call void @take_i32(i32 2)
  ret void
}
define void @inverted_branch.new(i1 %c) {
  br i1 %c, label %b, label %a
a: call void @take_i32(i32 1)
  ret void
b: call void @take_i32(i32 2)
  ret void
}

; => proved
define void @renamed_slot() {
  %a = alloca i32
  call void @take_ptr(ptr %a)
  ret void
}
define void @renamed_slot.new() {
  %b = alloca i32
  call void @take_ptr(ptr %b)
  ret void
}

; => unknown
define void @known_callee() {
  %s = alloca ptr
  store ptr @throw, ptr %s
  %p = load ptr, ptr %s
  call void %p()
  ret void
}
define void @known_callee.new() {
  call void @throw()
  ret void
}

; => proved
define void @indirect_invoke(ptr %p) personality ptr @pers {
  invoke void %p() nounwind to label %ok unwind label %lp
ok: ret void
lp: %l = landingpad {ptr,i32} cleanup
  resume {ptr,i32} %l
}
define void @indirect_invoke.new(ptr %p) personality ptr @pers {
  call void %p() nounwind
  ret void
}

; => refuted
define void @thawed_argument() {
  %v = freeze i8 undef
  call void @take_i8(i8 %v)
  ret void
}
define void @thawed_argument.new() {
  call void @take_i8(i8 undef)
  ret void
}

; => unknown
define void @weakened_order(ptr %p) {
  store atomic i32 1, ptr %p syncscope("agent") seq_cst, align 4
  ret void
}
define void @weakened_order.new(ptr %p) {
  store atomic i32 1, ptr %p syncscope("agent") unordered, align 4
  ret void
}

; => unknown
define i32 @other_update(ptr %p) {
  %"a b" = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %"a b"
}
define i32 @other_update.new(ptr %p) {
  %"a b" = atomicrmw xchg ptr %p, i32 1 monotonic
  ret i32 %"a b"
}

; => unknown
define void @tail_call_on_slot() {
  %a = alloca i32
  call void @take_ptr(ptr %a)
  ret void
}
define void @tail_call_on_slot.new() {
  %a = alloca i32
  tail call void @take_ptr(ptr %a)
  ret void
}

; => refuted
define i32 @default_alignment(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}
define i32 @default_alignment.new(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; => refuted
define void @exit_before_long_loop(i1 %c) {
e: br i1 %c, label %out, label %pre
pre: call void @exit_with(i32 1)
  br label %l
l: %i = phi i32 [0,%pre],[%j,%l]
  %j = add i32 %i, 1
  %d = icmp eq i32 %j, 256
  br i1 %d, label %out, label %l
out: ret void
}
define void @exit_before_long_loop.new(i1 %c) {
e: br i1 %c, label %out, label %pre
pre: unreachable
out: ret void
}

; => unknown
define ptr @dropped_noalias() {
  %p = call noalias ptr @make()
  ret ptr %p
}
define ptr @dropped_noalias.new() {
  %p = call ptr @make()
  ret ptr %p
}

; => unknown
define void @added_masked_load(ptr %p) {
  ret void
}
define void @added_masked_load.new(ptr %p) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> splat (i1 true), <2 x i32> poison)
  ret void
}

; => unknown
define i32 @no_short_run(i32 %x) {
e: %m = and i32 %x, 1
  %c = icmp ugt i32 %m, 5
  br i1 %c, label %out, label %l
l: %i = phi i32 [0,%e],[%j,%l]
  %j = add i32 %i, 1
  %d = icmp eq i32 %j, 256
  br i1 %d, label %out, label %l
out: ret i32 1
}
define i32 @no_short_run.new(i32 %x) {
  unreachable
}

; => refuted
define void @endless_body(i1 %c) {
e: br i1 %c, label %out, label %l
l: call void @take_i32(i32 1)
  br label %l
out: ret void
}
define void @endless_body.new(i1 %c) {
e: br i1 %c, label %out, label %l
l: call void @take_i32(i32 2)
  br label %l
out: ret void
}

; => proved
define void @dead_store_changed(ptr %p, i1 %c) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}
define void @dead_store_changed.new(ptr %p, i1 %c) {
  store i32 2, ptr %p
  store i32 2, ptr %p
  ret void
}
