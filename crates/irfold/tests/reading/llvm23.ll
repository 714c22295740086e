; The forms that LLVM 23 added.
target datalayout = "e-ve-pz:64:64-pz1(global):32:32"
target triple = "x86_64-unknown-linux-gnu"

module asm(target_features: "+sse2", target_cpu: "x86-64")
    "nop"
    "nop"

@far = constant float +inf, align 4
@signalling = constant double -snan(0x1), align 8
@pi = constant double f0x400921FB54442D18
@three = constant float 0x1.8p+1
@tenth = constant x86_fp80 1.000000e-01
@table = constant [4 x float] [float -inf, float +nan(0x7), float f0x00400000, float 1.000000e-01]
@text = constant [2 x b8] c"ab"
@address = constant b64 bitcast (ptr @far to b64)
@nulls = constant <2 x ptr> splat (ptr null)

declare void @take(float, double, b8)
declare void @drop(ptr dead_on_return(8) nofree) memory(target_mem: read)

define i1 @floats(i32 %x) flatten noipa nooutline denormal_fpenv(preservesign, float: dynamic) prefalign(16) {
  %far = load float, ptr @far, align 4
  %signed = sitofp nnan ninf i32 %x to float
  %unsigned = uitofp fast nneg i32 %x to double
  call void @take(float %signed, double %unsigned, b8 1)
  call void @take(float f0x3F800001, double +nan(0x2), b8 undef)
  call void @take(float noundef -qnan, double noundef f0x400921FB54442D18, b8 noundef -1)
  %above = fcmp ogt float %far, 1.000000e-01
  ret i1 %above
}

define ptr @bytes(ptr %p, b64 %word, i1 %c) #0 {
b1:
  %slot = alloca [4 x b16], align 2
  %byte = load atomic b8, ptr %p monotonic, align 1
  %lanes = insertelement <2 x b8> splat (b8 7), b8 %byte, i32 1
  %number = bitcast <2 x b8> %lanes to i16
  store i16 %number, ptr %slot, align 2
  %old = atomicrmw volatile elementwise add ptr %p, <2 x i32> splat (i32 1) monotonic, align 8
  br i1 %c, label %b2, label %b3

b2:
  br label %b3

b3:
  %either = phi b64 [ %word, %b1 ], [ 0, %b2 ]
  %pointer = bitcast b64 %either to ptr
  ret ptr %pointer
}

attributes #0 = { nounwind denormal_fpenv(float: ieee|positivezero) }
