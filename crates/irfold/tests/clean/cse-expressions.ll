; PASSES: early-cse

declare void @use(...)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @may_hang(i32) nounwind memory(none)
declare i32 @peek(ptr) nounwind willreturn memory(read)
declare i32 @lanes(i32) convergent nounwind willreturn memory(none)
declare i32 @copied(ptr byval(i32)) nounwind willreturn memory(none)
declare i32 @llvm.umin.i32(i32, i32)

define void @commuted(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  %b = add i32 %y, %x
  %c = icmp slt i32 %x, %y
  %d = icmp sgt i32 %y, %x
  %other = icmp slt i32 %y, %x
  %e = sub i32 %x, %y
  %f = sub i32 %y, %x
  %g = call i32 @llvm.umin.i32(i32 %a, i32 %y)
  %h = call i32 @llvm.umin.i32(i32 %y, i32 %b)
  call void (...) @use(i32 %a, i32 %b, i1 %c, i1 %d, i1 %other, i32 %e, i32 %f, i32 %g, i32 %h)
  ret void
}

; The comparison is true only while the sum has `nsw`, which the merge takes from it.
define void @common_flags(i32 %x, float %v) {
  %bold = add nuw nsw i32 %x, 1
  %plain = add nuw i32 %x, 1
  %grew = icmp sgt i32 %plain, %x
  %loose = fdiv nnan nsz float %v, 3.0, !fpmath !0
  %exact = fdiv nsz float %v, 3.0
  call void (...) @use(i32 %bold, i1 %grew, float %loose, float %exact)
  ret void
}

define void @only_dominators(i32 %x, i1 %c) {
top:
  %a = mul i32 %x, 3
  br i1 %c, label %left, label %right
left:
  %b = mul i32 %x, 3
  %l = mul i32 %x, 5
  call void (...) @use(i32 %a, i32 %b, i32 %l)
  ret void
right:
  %r = mul i32 %x, 5
  %s = mul i32 %x, 5
  call void (...) @use(i32 %r, i32 %s)
  ret void
}

define void @calls(i32 %x, ptr %p) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @may_hang(i32 %x)
  %c = call i32 @peek(ptr %p)
  %d = call i32 @lanes(i32 %x)
  %e = call i32 @copied(ptr byval(i32) %p)
  %b2 = call i32 @may_hang(i32 %x)
  %c2 = call i32 @peek(ptr %p)
  %d2 = call i32 @lanes(i32 %x)
  store i32 1, ptr %p
  %b3 = call i32 @may_hang(i32 %x)
  %a3 = call i32 @pure(i32 %x)
  %c3 = call i32 @peek(ptr %p)
  %e3 = call i32 @copied(ptr byval(i32) %p)
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %b2, i32 %c2, i32 %d2, i32 %a3, i32 %b3, i32 %c3, i32 %e3)
  ret void
}

; The first call may give poison where the second does not.
define void @call_attributes(i32 %x) {
  %a = call range(i32 0, 4) i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  call void (...) @use(i32 %a, i32 %b)
  ret void
}

; Each call bounds another argument.
define void @commuted_attributes(i32 %x, i32 %y) {
  %a = call i32 @llvm.umin.i32(i32 range(i32 0, 10) %x, i32 %y)
  %b = call i32 @llvm.umin.i32(i32 range(i32 0, 10) %y, i32 %x)
  call void (...) @use(i32 %a, i32 %b)
  ret void
}

define void @twin_phis(i32 %x) {
top:
  br label %loop
loop:
  %a = phi i32 [ 0, %top ], [ %next, %loop ]
  %b = phi i32 [ 0, %top ], [ %same, %loop ]
  call void (...) @use(i32 %a, i32 %b)
  %next = add i32 %a, %x
  %same = add i32 %x, %a
  br label %loop
}

!0 = !{float 2.5}
