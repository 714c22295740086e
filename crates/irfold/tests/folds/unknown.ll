; No fold rests on what has an attribute from a later LLVM.

@plain = constant i8 1
@marked = constant i8 1 #1

declare i8 @llvm.umax.i8(i8, i8)
declare i8 @llvm.umin.i8(i8, i8) #1
declare double @sqrt(double)
declare i8 @pure(i8) nounwind willreturn memory(none)
declare i8 @odd_parameter(i8 returned novel) nounwind willreturn memory(none)
declare novel range(i8 0, 2) i8 @odd_result()

define i8 @on_a_function() novel(1) {
  %a = add i8 1, 2
  ret i8 %a
}

define i8 @in_a_group() #1 {
  %a = add i8 1, 2
  ret i8 %a
}

define i8 @on_a_parameter(i8 novel %x) {
  %a = sub i8 %x, %x
  ret i8 %a
}

define void @on_calls(ptr %p) {
  %known = call i8 @llvm.umax.i8(i8 1, i8 2)  ; => 2 by constant_fold
  %after = call i8 @llvm.umax.i8(i8 1, i8 2) novel
  %group = call i8 @llvm.umax.i8(i8 1, i8 2) #1
  %argument = call i8 @llvm.umax.i8(i8 novel 1, i8 2)
  %result = call novel i8 @llvm.umax.i8(i8 1, i8 2)
  %again = call novel i8 @llvm.umax.i8(i8 1, i8 2)
  %library = call double @sqrt(double 4.0) novel
  %unused = call i8 @pure(i8 0)  ; dead
  %kept = call i8 @pure(i8 0) novel
  %beside = add i8 1, 2  ; => 3 by constant_fold
  store i8 %known, ptr %p
  store i8 %beside, ptr %p
  ret void
}

define i1 @on_callees() {
  %intrinsic = call i8 @llvm.umin.i8(i8 1, i8 2)
  %same = call i8 @odd_parameter(i8 7)
  %small = call i8 @odd_result()
  %below = icmp ult i8 %small, 2
  ret i1 %below
}

define i8 @on_a_variable() {
  %plain = load i8, ptr @plain  ; => 1 by constant_memory
  %marked = load i8, ptr @marked
  %sum = add i8 %plain, %marked
  ret i8 %sum
}

attributes #1 = {
  novel
}

; ---
; An unknown architecture has an unknown C library and, unless one is given, data layout.
target triple = "armlet-unknown-linux-gnu"

declare double @sin(double)

define double @library(ptr %p) {
  %sum = add i8 1, 2  ; => 3 by constant_fold
  store i8 %sum, ptr %p
  %v = call double @sin(double 0.0)
  ret double %v
}

define i64 @pointer_size() {
  %end = getelementptr ptr, ptr null, i32 1
  %size = ptrtoint ptr %end to i64
  ret i64 %size
}

define i16 @byte_order() {
  %word = bitcast <2 x i8> <i8 1, i8 0> to i16
  ret i16 %word
}

; ---
target datalayout = "E"
target triple = "armlet-unknown-linux-gnu"

define i16 @given_byte_order() {
  %word = bitcast <2 x i8> <i8 1, i8 0> to i16  ; => 256 by constant_fold
  ret i16 %word
}
