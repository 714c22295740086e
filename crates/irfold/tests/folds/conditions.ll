declare void @use(...)
declare void @llvm.assume(i1)
declare i16 @llvm.umax.i16(i16, i16)
declare i8 @llvm.smin.i8(i8, i8)
declare {i8, i1} @llvm.uadd.with.overflow.i8(i8, i8)

; A branch speaks of values computed before it, but only on its own side.
define i1 @scoped(i8 %n) {
  %half = lshr i8 %n, 1
  %small = icmp ult i8 %n, 10
  br i1 %small, label %inside, label %out
inside:
  %within = icmp ult i8 %half, 5  ; => true by decided_comparison
  call void (...) @use(i1 %within)
  br label %out
out:
  %after = icmp ult i8 %half, 5
  ret i1 %after
}

define void @switched(i8 %n) {
  switch i8 %n, label %other [ i8 3, label %few
                               i8 5, label %few
                               i8 77, label %one ]
few:
  %odd = and i8 %n, 1  ; => 1 by and_keeps_all
  call void (...) @use(i8 %odd)
  ret void
one:
  %next = add i8 %n, 1  ; => 78 by known_value
  call void (...) @use(i8 %next)
  ret void
other:
  %listed = icmp eq i8 %n, 5  ; => false by decided_comparison
  %unlisted = icmp eq i8 %n, 4
  call void (...) @use(i1 %listed, i1 %unlisted)
  ret void
}

define void @transitive(i32 %a, i32 %b, i32 %c) {
  %ab = icmp slt i32 %a, %b
  %bc = icmp sle i32 %b, %c
  %both = select i1 %ab, i1 %bc, i1 false
  br i1 %both, label %ordered, label %out
ordered:
  %next = add i32 %a, 1
  %fits = icmp sle i32 %next, %c  ; => true by decided_comparison
  %strict = icmp slt i32 %next, %c
  %unsigned = icmp ult i32 %a, %c
  call void (...) @use(i1 %fits, i1 %strict, i1 %unsigned)
  ret void
out:
  ret void
}

define i16 @through_extensions(i8 %lo, i8 %hi) {
  %less = icmp ult i8 %lo, %hi
  br i1 %less, label %ordered, label %other
ordered:
  %whi = zext i8 %hi to i16
  %wlo = zext i8 %lo to i16  ; dead
  %next = add i16 %wlo, 1  ; dead
  %r = call i16 @llvm.umax.i16(i16 %next, i16 %whi)  ; => %whi by min_max_ordered
  ret i16 %r
other:
  ret i16 0
}

define i1 @least_of_more(i8 %p, i8 %q, i8 %s) {
  %two = call i8 @llvm.smin.i8(i8 %p, i8 %q)  ; dead
  %part = call i8 @llvm.smin.i8(i8 %s, i8 %q)  ; dead
  %three = call i8 @llvm.smin.i8(i8 %part, i8 %p)  ; dead
  %r = icmp sgt i8 %three, %two  ; => false by decided_comparison
  ret i1 %r
}

define void @equal_or_not(i12 %a, i12 %b) {
  %same = icmp eq i12 %a, %b
  br i1 %same, label %equal, label %unequal
equal:
  %gap = sub i12 %a, %b  ; => 0 by sub_equal
  call void (...) @use(i12 %gap)
  ret void
unequal:
  %both = or i12 %b, %a  ; dead
  %some = icmp ne i12 %both, 0  ; => true by decided_comparison
  call void (...) @use(i1 %some)
  ret void
}

; An assume reaches back over what cannot stop control, and never proves itself.
define void @assumed(i8 %n) {
  %early = icmp ugt i8 %n, 5
  call void (...) @use(i1 %early)
  %late = icmp ugt i8 %n, 10  ; => true by decided_comparison
  %big = icmp ugt i8 %n, 20
  call void @llvm.assume(i1 %big)
  %weaker = icmp ugt i8 %n, 15  ; => true by decided_comparison
  call void @llvm.assume(i1 %weaker)  ; dead
  call void (...) @use(i1 %late)
  ret void
}

define i1 @frozen(i8 %n) {
  %low = and i8 %n, 7
  %fixed = freeze i8 %low
  %r = icmp ult i8 %fixed, 8
  ret i1 %r
}

define i1 @accessed(ptr %p) {
  %before = icmp eq ptr %p, null
  %field = getelementptr inbounds i8, ptr %p, i64 4
  store i1 %before, ptr %field
  %after = icmp eq ptr %p, null  ; => false by decided_comparison
  ret i1 %after
}

define i1 @checked(i8 %a, i8 %b) {
  %pair = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %a, i8 %b)
  %carry = extractvalue {i8, i1} %pair, 1
  %sum = extractvalue {i8, i1} %pair, 0
  br i1 %carry, label %wrapped, label %exact
exact:
  %grew = icmp uge i8 %sum, %b  ; => true by decided_comparison
  ret i1 %grew
wrapped:
  %unknown = icmp eq i8 %sum, 3
  ret i1 %unknown
}

; The phi is true only by way of %second, so both tests passed.
define i1 @short_circuit(i8 %n) {
entry:
  %above = icmp ugt i8 %n, 3
  br i1 %above, label %second, label %join
second:
  %below = icmp ult i8 %n, 9
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %below, %second ]
  br i1 %both, label %within, label %out
within:
  %less = add i8 %n, -4  ; dead
  %r = icmp ult i8 %less, 5  ; => true by decided_comparison
  ret i1 %r
out:
  %s = icmp ugt i8 %n, 8
  ret i1 %s
}

define void @siblings(i8 %n) {
  %near = add i8 %n, 2
  %far = add nsw i8 %n, 9
  %ordered = icmp slt i8 %near, %far  ; => true by signed_offsets
  %wraps = icmp ult i8 %near, %far
  %few = and i8 %n, 18
  %more = and i8 %n, 147
  %subset = icmp ule i8 %few, %more  ; => true by compare_masks
  %signed = icmp sle i8 %few, %more
  call void (...) @use(i1 %ordered, i1 %wraps, i1 %subset, i1 %signed)
  ret void
}

; Only `%limit` is related to anything, and the way to `%start` leads on through a definition.
define i1 @bound_through_a_sum(i16 %start, i16 %len, i16 %limit) {
  %end = add nuw i16 %start, %len
  %fits = icmp ule i16 %end, %limit
  call void @llvm.assume(i1 %fits)
  %past = icmp ugt i16 %start, %limit  ; => false by proved_inequality
  ret i1 %past
}
; ---
; An assume says nothing of what comes before an instruction that control may not get past.
declare void @llvm.experimental.memset.pattern.p0.i8.i64(ptr, i8, i64, i1) nounwind willreturn

define void @plain_fill(ptr %p, i8 %x) {
  %is_zero = icmp eq i8 %x, 0  ; => false by decided_comparison
  %seen = zext i1 %is_zero to i8  ; => 0 by constant_fold
  call void @llvm.memset.p0.i64(ptr %p, i8 %seen, i64 1, i1 false)
  %not_zero = icmp ne i8 %x, 0
  call void @llvm.assume(i1 %not_zero)
  ret void
}

define void @volatile_fill(ptr %p, i8 %x) {
  %is_zero = icmp eq i8 %x, 0
  %seen = zext i1 %is_zero to i8
  call void @llvm.memset.p0.i64(ptr %p, i8 %seen, i64 1, i1 true)
  %not_zero = icmp ne i8 %x, 0
  call void @llvm.assume(i1 %not_zero)
  ret void
}

define void @volatile_copy(ptr %p, i8 %x) {
  %is_zero = icmp eq i8 %x, 0
  %seen = zext i1 %is_zero to i64
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %p, i64 %seen, i1 true)
  %not_zero = icmp ne i8 %x, 0
  call void @llvm.assume(i1 %not_zero)
  ret void
}

define void @volatile_move(ptr %p, i8 %x) {
  %is_zero = icmp eq i8 %x, 0
  %seen = zext i1 %is_zero to i64
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 %seen, i1 true)
  %not_zero = icmp ne i8 %x, 0
  call void @llvm.assume(i1 %not_zero)
  ret void
}

define void @volatile_pattern(ptr %p, i8 %x) {
  %is_zero = icmp eq i8 %x, 0
  %seen = zext i1 %is_zero to i8
  call void @llvm.experimental.memset.pattern.p0.i8.i64(ptr %p, i8 %seen, i64 1, i1 true)
  %not_zero = icmp ne i8 %x, 0
  call void @llvm.assume(i1 %not_zero)
  ret void
}

define void @float_trap(ptr %p, i8 %x) strictfp {
  %is_zero = icmp eq i8 %x, 0
  %seen = zext i1 %is_zero to i64
  %f = call float @llvm.experimental.constrained.uitofp.f32.i64(i64 %seen, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %not_zero = icmp ne i8 %x, 0
  call void @llvm.assume(i1 %not_zero)
  ret void
}

; Nor does a use that must not be poison.
define void @frozen_for_a_device(ptr %p, i1 %c) {
  %fixed = freeze i1 %c
  %byte = zext i1 %fixed to i8
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 1, i1 true)
  call void @llvm.assume(i1 %c)
  ret void
}
; ---
; Nothing reads the condition after the second branch, but it rules an edge out.
define i8 @tested_twice(i1 %c, i8 %x) {
entry:
  br i1 %c, label %again, label %other
again:
  br i1 %c, label %join, label %never
never:
  br label %join
join:
  %r = phi i8 [ %x, %again ], [ 7, %never ]  ; => %x by trivial_phi
  ret i8 %r
other:
  ret i8 0
}

; Nothing reads `%a` after the switch, but it equals `%b`.
define i1 @through_an_equality(i8 %a, i8 %b) {
entry:
  %same = icmp eq i8 %a, %b
  br i1 %same, label %choose, label %other
choose:
  switch i8 %a, label %other [ i8 2, label %two ]
two:
  %r = icmp ult i8 1, %b  ; => true by decided_comparison
  ret i1 %r
other:
  ret i1 false
}
