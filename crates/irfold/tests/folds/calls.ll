define i32 @undefined_callee(i32 %x) {
  %r = call i32 null(i32 %x)  ; => poison by undefined_callee, stays
  ret i32 %r
}

define i32 @null_may_be_a_function(i32 %x) null_pointer_is_valid {
  %r = call i32 null(i32 %x)
  ret i32 %r
}

declare void @poll()
declare void @use(...)

define void @relocation(ptr addrspace(1) %p) gc "statepoint-example" {
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) null, ptr addrspace(1) %p) ]
  %null = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)  ; => null by unrelocated_pointer
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 1, i32 1)
  call void (...) @use(ptr addrspace(1) %null, ptr addrspace(1) %moved)
  ret void
}

define void @sve_reductions(<vscale x 4 x i1> %active, <vscale x 4 x i32> %v) {
  %none = call i32 @llvm.aarch64.sve.orv.nxv4i32(<vscale x 4 x i1> zeroinitializer, <vscale x 4 x i32> %v)  ; => 0 by sve_reduction
  %all = call i32 @llvm.aarch64.sve.umaxv.nxv4i32(<vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> splat (i32 7))  ; => 7 by sve_reduction
  %some = call i32 @llvm.aarch64.sve.umaxv.nxv4i32(<vscale x 4 x i1> %active, <vscale x 4 x i32> splat (i32 7))
  call void (...) @use(i32 %none, i32 %all, i32 %some)
  ret void
}
; ---
@sink = global i8 0
declare double @sin(double)

; The `ret` must return the call, also beside a constant that is too large to write.
define double @must_tail(double %x) {
  %large = insertelement <65536 x i8> zeroinitializer, i8 1, i32 3
  store <65536 x i8> %large, ptr @sink
  %r = musttail call double @sin(double 1.0)
  ret double %r
}

; No argument may be a constant of this type.
define void @tile(ptr %p) {
  %tile = bitcast <256 x i32> poison to x86_amx
  call void @llvm.x86.tilestored64.internal(i16 8, i16 8, ptr %p, i64 8, x86_amx %tile)
  ret void
}
declare void @llvm.x86.tilestored64.internal(i16, i16, ptr, i64, x86_amx)
; ---
; No fold may leave a call that LLVM's verifier rejects.
declare void @target()
declare void @throws(ptr swifterror)
declare void @takes(ptr inalloca(i8))
@slot = constant ptr @target

define void @authenticated(ptr %f) {
  %known = load ptr, ptr @slot
  call void %known() [ "ptrauth"(i32 0, i64 0) ]
  %unknown = select i1 true, ptr %f, ptr null  ; => %f by select_on_true
  call void %unknown() [ "ptrauth"(i32 0, i64 0) ]
  %checked = load ptr, ptr @slot  ; => @target by constant_memory
  call void %checked() [ "kcfi"(i32 1) ]
  ret void
}

define void @authenticated_in_a_loop() {
entry:
  br label %loop
loop:
  %first = phi ptr [ @target, %entry ], [ %again, %loop ]
  %same = select i1 true, ptr %first, ptr null  ; => %first by select_on_true
  call void %same() [ "ptrauth"(i32 0, i64 0) ]
  %again = load ptr, ptr @slot  ; => @target by constant_memory
  br label %loop
}

define void @demanding_parameters(ptr %p) {
  %callee = select i1 true, ptr @throws, ptr null
  call void %callee(ptr %p)
  %ordinary = alloca [2 x i8]
  %hidden = select i1 true, ptr %ordinary, ptr null
  %second = getelementptr inbounds i8, ptr %hidden, i64 1
  call void @takes(ptr inalloca(i8) %second)
  ret void
}

declare void @barrier() convergent

define void @controlled_convergence() convergent {
  %token = call token @llvm.experimental.convergence.entry()
  call void @barrier() [ "convergencectrl"(token %token) ]
  %callee = select i1 true, ptr @barrier, ptr null
  call void %callee()
  ret void
}

define <4 x i8> @short_stride(ptr %p) {
  %stride = add i64 0, 1
  %m = call <4 x i8> @llvm.matrix.column.major.load.v4i8.i64(ptr %p, i64 %stride, i1 false, i32 2, i32 2)
  ret <4 x i8> %m
}
