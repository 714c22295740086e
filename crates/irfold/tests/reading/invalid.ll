; What irfold reads although LLVM's verifier refuses it, or allows it only in unreachable code.
@g = global i8 0
@ping = alias i8, ptr @pong
@pong = alias i8, ptr getelementptr (i8, ptr @ping, i64 1)
@own = alias i8, ptr @own
@self = constant ptr @self
@far = constant i64 ptrtoint (ptr getelementptr (i8, ptr @far, i64 8) to i64)
%ring = type { i8, %ring }
%left = type { [2 x %right] }
%right = type { %left, i32 }
%unsized = type opaque
@ring = constant %ring zeroinitializer
@left = constant %left undef
@unsized = external constant %unsized

define i1 @aliases(ptr %out) {
  %a = load i8, ptr @ping
  %b = load ptr, ptr @own
  %c = icmp eq ptr @pong, @own
  %d = load ptr, ptr @self
  %e = load i64, ptr %d
  %f = load ptr, ptr @far
  %s = call i64 @llvm.objectsize.i64.p0(ptr @ping, i1 false, i1 true, i1 false)
  call void @ping(i8 %a, ptr %b, i64 %e, ptr %f, i64 %s)
  ret i1 %c
}

define %ring @cyclic_types(ptr %p, %ring %x) {
  %slot = alloca %left
  %a = load %ring, ptr @ring
  %b = extractvalue %ring %a, 1, 1
  %c = insertvalue %ring %b, i8 1, 1, 0
  %d = getelementptr %left, ptr @left, i64 1, i32 0, i64 1, i32 1
  %e = load %right, ptr %d
  %f = icmp eq ptr %slot, @unsized
  %h = freeze %ring undef
  %i = select i1 %f, %ring %h, %ring %c
  store %right %e, ptr %p
  ret %ring %i
}

define i32 @use_before_definition(i32 %x, i1 %c) {
  %a = add i32 %b, 0
  %b = sub i32 %a, %x
  %d = and i32 %d, %b
  %e = select i1 %t, i32 %d, i32 %e
  %t = icmp eq i32 %e, %x
  call void @llvm.assume(i1 %t)
  ret i32 %e
}

define i32 @across_branches(i32 %x, i1 %c) {
entry:
  br i1 %u, label %yes, label %no
yes:
  %a = or i32 %b, 1
  %t = icmp ult i32 %a, %p
  br i1 %t, label %no, label %join
no:
  %b = xor i32 %a, %x
  %u = and i1 %t, %c
  switch i32 %b, label %no [ i32 1, label %join
                                i32 1, label %yes ]
join:
  %p = phi i32 [ %b, %yes ], [ %p, %entry ], [ %a, %join ], [ 1, %yes ]
  ret i32 %p
}

define i8 @phis_without_edges(i8 %x) {
entry:
  %a = phi i8 [ %b, %loop ]
  %none = phi i8
  br label %loop
loop:
  %b = phi i8 [ %c, %loop ], [ %none, %entry ]
  %c = phi i8 [ %b, %loop ]
  %d = add nuw i8 %c, %a
  %t = icmp ne i8 %d, 0
  br i1 %t, label %loop, label %end
end:
  ret i8 %d
}

define i1 @pointer_cycle(ptr %p, i64 %n) {
  %a = getelementptr inbounds i8, ptr %b, i64 1
  %b = getelementptr i8, ptr %a, i64 %i
  %i = ptrtoint ptr %q to i64
  %q = inttoptr i64 %i to ptr
  %m = call ptr @llvm.ptrmask.p0.i64(ptr %m, i64 -8)
  %l = load ptr, ptr %l
  %s = select i1 %t, ptr %m, ptr %l
  %t = icmp ult ptr %a, %s
  ret i1 %t
}

define i8 @vector_cycle(i8 %x, ptr %out) {
  %a = insertelement <2 x i8> %b, i8 %e, i32 0
  %b = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 2, i32 1>
  %e = extractelement <2 x i8> %a, i32 1
  %s = insertvalue { i8, i1 } %s, i8 %v, 0
  %v = extractvalue { i8, i1 } %s, 0
  %w = extractvalue { i8, i1 } %s, 1
  %z = select i1 %w, i8 %e, i8 %v
  ret i8 %z
}

define i1 @float_cycle(float %x) {
  %a = fneg float %b
  %b = fneg float %a
  %c = call float @llvm.fabs.f32(float %c)
  %d = fmul nnan float %c, %b
  %e = freeze float %e
  %t = fcmp olt float %d, %e
  ret i1 %t
}

define i32 @unreachable_cycles(i32 %x, i1 %c, ptr %p) {
entry:
  br label %end
one:
  %a = add i32 %b, 1
  %n = xor i1 %n, true
  %q = getelementptr i8, ptr %q, i32 %a
  %l = load i32, ptr %q
  br i1 %n, label %two, label %end
two:
  %b = phi i32 [ %l, %one ], [ %s, %two ]
  %s = select i1 %c, i32 %s, i32 %a
  br i1 %c, label %one, label %two
end:
  %r = phi i32 [ %x, %entry ], [ %s, %one ]
  ret i32 %r
}

define void @huge(ptr %out, i32 %i) {
  %a = insertelement <4294967295 x i8> poison, i8 1, i32 7
  %b = add <4294967295 x i8> %a, splat (i8 1)
  %c = icmp eq <4294967295 x i8> %b, zeroinitializer
  %d = extractelement <4294967295 x i1> %c, i32 %i
  %e = insertvalue [18446744073709551615 x i1] undef, i1 %d, 4294967295
  store [18446744073709551615 x i1] %e, ptr %out
  ret void
}
