; What LLVM 23's spellings mean.

@far = constant float +inf

define i1 @new_literals() {
  %v = load float, ptr @far  ; => 0x7FF0000000000000 by constant_memory
  %a = fcmp ogt float %v, 1.000000e-01  ; => true by constant_fold
  %b = fcmp olt double 0x1.8p+1, f0x400921FB54442D18  ; => true by constant_fold
  %c = fcmp uno double +snan(0x1), -qnan  ; => true by constant_fold
  %ab = and i1 %a, %b  ; => true by constant_fold
  %r = and i1 %ab, %c  ; => true by constant_fold
  ret i1 %r
}

; A decimal is rounded to its own type, not to double first.
define i1 @wide_decimal() {
  %p = fmul x86_fp80 1.000000e-01, 3.000000e+01  ; => 0xK4000C000000000000000 by constant_fold
  %c = fcmp oeq x86_fp80 %p, 3.000000e+00  ; => true by constant_fold
  ret i1 %c
}

define i1 @subnormal_product_vanishes() denormal_fpenv(preservesign) {
  %p = fmul double 1.000000e-300, 1.000000e-10  ; => 0.000000e+00 by constant_fold
  %c = fcmp oeq double %p, 0.000000e+00  ; => true by constant_fold
  ret i1 %c
}

define void @inputs_come_second(ptr %p) denormal_fpenv(ieee|preservesign, float: dynamic) {
  %double = fcmp oeq double 1.0e-310, 0.0  ; => true by constant_fold
  %float = fcmp oeq float 1.0e-40, 0.0
  store i1 %double, ptr %p
  store i1 %float, ptr %p
  ret void
}

; LLVM 23 gives the older attribute no meaning.
define i1 @older_attribute() "denormal-fp-math"="preserve-sign" {
  %c = fcmp oeq double 1.0e-310, 0.0  ; => false by constant_fold
  ret i1 %c
}

; The flag can make poison, so the freeze stays.
define half @flags_on_a_conversion(i32 noundef %x) {
  %real = sitofp ninf i32 %x to half
  %frozen = freeze half %real
  ret half %frozen
}

define i1 @either_zero(i32 %x) {
  %real = uitofp nsz i32 %x to float
  %bits = bitcast float %real to i32
  %negative = icmp slt i32 %bits, 0
  ret i1 %negative
}

; ---
; Byte types.

@g = global i8 0
@mixed = constant { b8, b8, b64 } { b8 5, b8 poison, b64 bitcast (ptr @g to b64) }
@text = constant [2 x b8] c"ab"

define void @constants(ptr %p) {
  %number = bitcast b8 3 to i8  ; => 3 by constant_fold
  %bytes = bitcast <2 x i8> splat (i8 4) to <2 x b8>  ; => <b8 4, b8 4> by constant_fold
  %letter = load b8, ptr getelementptr (i8, ptr @text, i64 1)  ; => 98 by constant_memory
  %chosen = select i1 true, b8 1, b8 2  ; => 1 by constant_fold
  store i8 %number, ptr %p
  store <2 x b8> %bytes, ptr %p
  store b8 %letter, ptr %p
  store b8 %chosen, ptr %p
  ret void
}

; Only one of its bytes is poison.
define b16 @partly_poison() {
  %v = load b16, ptr @mixed
  ret b16 %v
}

; The integer has no provenance, and is all poison if one bit is.
define b64 @through_an_integer(b64 %word) {
  %number = bitcast b64 %word to i64
  %back = bitcast i64 %number to b64
  ret b64 %back
}

define ptr @pointer_from_integer_bytes(ptr %p) {
  %word = bitcast ptr %p to b64
  %number = bitcast b64 %word to i64
  %pointer = inttoptr i64 %number to ptr
  ret ptr %pointer
}

; Bytes of two pointers need not make one.
define ptr @freeze_stays(b64 noundef %word) {
  %pointer = bitcast b64 %word to ptr
  %frozen = freeze ptr %pointer
  ret ptr %frozen
}

define void @unused(b8 %byte) {
  %number = bitcast b8 %byte to i8  ; dead
  ret void
}

; ---
; Vectors are aligned as their lanes are, unless their size has an entry.
target datalayout = "ve-v128:128"

define void @offsets(ptr %p) {
  %two = ptrtoint ptr getelementptr ({ i8, <2 x i32> }, ptr null, i32 0, i32 1) to i64  ; => 4 by constant_fold
  %four = ptrtoint ptr getelementptr ({ i8, <4 x i32> }, ptr null, i32 0, i32 1) to i64  ; => 16 by constant_fold
  store i64 %two, ptr %p
  store i64 %four, ptr %p
  ret void
}

; ---
; Null is all ones in address space 1, and zero elsewhere.
target datalayout = "pz:64:64-po1:32:32"

@null = constant { ptr addrspace(1) } zeroinitializer
@zero = constant i32 0

define i32 @bits_of_null() {
  %bits = ptrtoint ptr addrspace(1) null to i32
  ret i32 %bits
}

define i32 @stored_null() {
  %bits = load i32, ptr @null
  ret i32 %bits
}

define ptr addrspace(1) @stored_zero() {
  %pointer = load ptr addrspace(1), ptr @zero
  ret ptr addrspace(1) %pointer
}

define i1 @not_null_may_be_zero(ptr addrspace(1) nonnull %p) {
  %bits = ptrtoint ptr addrspace(1) %p to i32
  %zero = icmp eq i32 %bits, 0
  ret i1 %zero
}

define i64 @other_space() {
  %bits = ptrtoint ptr null to i64  ; => 0 by constant_fold
  ret i64 %bits
}

; ---
; This target has no C library, and 32-bit pointers in address space 3.
target triple = "amdgpu9.00-amd-amdhsa"

declare double @sin(double)

define double @no_library() {
  %v = call double @sin(double 0.0)
  ret double %v
}

define i64 @layout() {
  %size = ptrtoint ptr getelementptr (ptr addrspace(3), ptr null, i32 1) to i64  ; => 4 by constant_fold
  ret i64 %size
}
