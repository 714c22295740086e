; The index picks one of four constant entries and all are below 50.
@steps = constant [4 x i16] [i16 11, i16 23, i16 37, i16 41]
define i1 @bounded(i64 %n) {
  %i = and i64 %n, 3  ; dead
  %at = getelementptr inbounds [4 x i16], ptr @steps, i64 0, i64 %i  ; dead
  %e = load i16, ptr %at, align 2  ; dead
  %r = icmp ult i16 %e, 50  ; => true by decided_comparison
  ret i1 %r
}
; ---
; The block runs only when %probe is NaN, so an ordered comparison with it is false.
define i1 @under_nan(double %probe, double %limit) {
top:
  %number = fcmp ord double %probe, 0.0
  br i1 %number, label %fine, label %nan
fine:
  ret i1 true
nan:
  %r = fcmp olt double %limit, %probe  ; => false by decided_comparison
  ret i1 %r
}
; ---
; The first product is a signed zero or a NaN; a positive finite factor leaves either as it is.
define double @rescale(double %v) {
  %z = fmul double %v, -0.0
  %r = fmul double %z, 12.5  ; => %z by scale_special
  ret double %r
}
; ---
; The argument is a whole number in range, so in any rounding mode the result is -42 and errno is untouched.
target triple = "x86_64-unknown-linux-gnu"
define i64 @whole() {
  %r = call i64 @llrint(double -42.0)  ; => -42 by constant_fold
  ret i64 %r
}
declare i64 @llrint(double) nounwind willreturn memory(errnomem: write)
; ---
; Under %lo < %hi, the widened %lo plus one is at most the widened %hi, which is therefore the maximum.
define i16 @upper(i8 %lo, i8 %hi) {
top:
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
declare i16 @llvm.umax.i16(i16, i16)
; ---
; The least of three values cannot exceed the least of two of them.
define i1 @nested(i8 %p, i8 %q, i8 %s) {
  %two = call i8 @llvm.smin.i8(i8 %p, i8 %q)  ; dead
  %part = call i8 @llvm.smin.i8(i8 %s, i8 %q)  ; dead
  %three = call i8 @llvm.smin.i8(i8 %part, i8 %p)  ; dead
  %r = icmp sgt i8 %three, %two  ; => false by decided_comparison
  ret i1 %r
}
declare i8 @llvm.smin.i8(i8, i8)
; ---
; The factor is 1 or 3, so the product is 9 or 27 and bit 3 is set in both: the result is 8.
define i16 @bit3(i16 %n) {
  %two = and i16 %n, 2  ; dead
  %odd = or i16 %two, 1  ; dead
  %prod = mul i16 %odd, 9  ; dead
  %r = and i16 %prod, 8  ; => 8 by and_keeps_all
  ret i16 %r
}
; ---
; At %n == 200 the range test is already true, so the or adds nothing: the result is the range test.
define i1 @covered(i16 %n) {
  %byte = trunc i16 %n to i8
  %mixed = xor i8 %byte, 24
  %moved = add i8 %mixed, -16
  %outside = icmp ugt i8 %moved, 150
  %marker = icmp eq i16 %n, 200  ; dead
  %r = or i1 %marker, %outside  ; => %outside by substitution
  ret i1 %r
}
; ---
; The zero arm is taken only when %v | %w is zero, and then %v is zero too: the result is %v.
define i8 @guarded(i8 %v, i8 %w, i1 %force) {
  %any = or i8 %w, %v  ; dead
  %set = icmp ne i8 %any, 0  ; dead
  %take = select i1 %set, i1 true, i1 %force  ; dead
  %r = select i1 %take, i8 %v, i8 0  ; => %v by same_choice
  ret i8 %r
}
; ---
; Two different numbers are not both zero, so their or is nonzero in the second block.
define i1 @some_bit(i12 %a, i12 %b) {
top:
  %same = icmp eq i12 %a, %b
  br i1 %same, label %equal, label %unequal
equal:
  ret i1 false
unequal:
  %both = or i12 %b, %a  ; dead
  %r = icmp ne i12 %both, 0  ; => true by decided_comparison
  ret i1 %r
}
