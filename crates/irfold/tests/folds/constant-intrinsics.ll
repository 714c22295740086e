; Integer and vector intrinsics on constants, beyond those in constant-sample.ll.
@anchor = global i8 0

define void @folds(ptr %out) {
  %v0 = call i8 @llvm.sshl.sat.i8(i8 -40, i8 2)  ; => -128 by constant_fold
  store i8 %v0, ptr %out
  %v1 = call i8 @llvm.ushl.sat.i8(i8 40, i8 8)  ; => poison by constant_fold
  store i8 %v1, ptr %out
  %v2 = call i8 @llvm.umul.fix.i8(i8 200, i8 12, i32 4)  ; => -106 by constant_fold
  store i8 %v2, ptr %out
  %v3 = call i8 @llvm.umul.fix.sat.i8(i8 200, i8 200, i32 4)  ; => -1 by constant_fold
  store i8 %v3, ptr %out
  %v4 = call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> <i8 200, i8 3>, <2 x i8> splat (i8 90))  ; => { <2 x i8> <i8 34, i8 93>, <2 x i1> <i1 true, i1 false> } by constant_fold
  store { <2 x i8>, <2 x i1> } %v4, ptr %out
  %v5 = call i1 @llvm.is.constant.i32(i32 6)  ; => true by constant_fold
  store i1 %v5, ptr %out
  %v6 = call i1 @llvm.is.constant.p0(ptr @anchor)
  store i1 %v6, ptr %out
  %v7 = call ptr @llvm.launder.invariant.group.p0(ptr null)  ; => null by constant_fold
  store ptr %v7, ptr %out
  %v8 = call i8 @llvm.vector.reduce.umin.nxv2i8(<vscale x 2 x i8> splat (i8 6))  ; => 6 by constant_fold
  store i8 %v8, ptr %out
  %v9 = call i8 @llvm.vector.reduce.xor.nxv1i8(<vscale x 1 x i8> splat (i8 6))
  store i8 %v9, ptr %out
  %v10 = call <3 x i8> @llvm.stepvector.v3i8()  ; => <i8 0, i8 1, i8 2> by constant_fold
  store <3 x i8> %v10, ptr %out
  %v11 = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 253, i8 255)  ; => <i1 true, i1 true, i1 false, i1 false> by constant_fold
  store <4 x i1> %v11, ptr %out
  %v12 = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i8(i8 3, i8 9)
  store <vscale x 4 x i1> %v12, ptr %out
  %v13 = call i32 @llvm.experimental.get.vector.length.i64(i64 3, i32 4, i1 true)  ; => 3 by constant_fold
  store i32 %v13, ptr %out
  %v14 = call i32 @llvm.experimental.get.vector.length.i64(i64 5, i32 4, i1 true)
  store i32 %v14, ptr %out
  %v15 = call i32 @llvm.experimental.cttz.elts.i32.v3i1(<3 x i1> <i1 0, i1 0, i1 1>, i1 true)  ; => 2 by constant_fold
  store i32 %v15, ptr %out
  %v16 = call i32 @llvm.experimental.cttz.elts.i32.v3i1(<3 x i1> zeroinitializer, i1 false)  ; => 3 by constant_fold
  store i32 %v16, ptr %out
  %v17 = call <3 x i8> @llvm.vector.reverse.v3i8(<3 x i8> <i8 1, i8 2, i8 3>)  ; => <i8 3, i8 2, i8 1> by constant_fold
  store <3 x i8> %v17, ptr %out
  %v18 = call <3 x i8> @llvm.vector.splice.left.v3i8(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, i32 1)  ; => <i8 2, i8 3, i8 4> by constant_fold
  store <3 x i8> %v18, ptr %out
  %v19 = call <3 x i8> @llvm.vector.splice.right.v3i8(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, i32 1)  ; => <i8 3, i8 4, i8 5> by constant_fold
  store <3 x i8> %v19, ptr %out
  %v20 = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, i64 2)  ; => <i8 3, i8 4> by constant_fold
  store <2 x i8> %v20, ptr %out
  %v21 = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> zeroinitializer, <2 x i8> <i8 8, i8 9>, i64 2)  ; => <i8 0, i8 0, i8 8, i8 9> by constant_fold
  store <4 x i8> %v21, ptr %out
  %v22 = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 8, i8 9>)  ; => <i8 1, i8 8, i8 2, i8 9> by constant_fold
  store <4 x i8> %v22, ptr %out
  %v23 = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>)  ; => { <2 x i8> <i8 1, i8 3>, <2 x i8> <i8 2, i8 4> } by constant_fold
  store { <2 x i8>, <2 x i8> } %v23, ptr %out
  %v24 = call i8 @llvm.experimental.vector.extract.last.active.v3i8(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i1> <i1 1, i1 1, i1 0>, i8 9)  ; => 2 by constant_fold
  store i8 %v24, ptr %out
  ; Targets.
  %v25 = call <4 x i1> @llvm.arm.mve.vctp32(i32 3)  ; => <i1 true, i1 true, i1 true, i1 false> by constant_fold
  store <4 x i1> %v25, ptr %out
  %v26 = call <vscale x 2 x i1> @llvm.aarch64.sve.convert.from.svbool.nxv2i1(<vscale x 16 x i1> zeroinitializer)  ; => zeroinitializer by constant_fold
  store <vscale x 2 x i1> %v26, ptr %out
  %v27 = call i32 @llvm.wasm.anytrue.v2i64(<2 x i64> <i64 0, i64 6>)  ; => 1 by constant_fold
  store i32 %v27, ptr %out
  %v28 = call i32 @llvm.wasm.alltrue.v2i64(<2 x i64> <i64 0, i64 6>)  ; => 0 by constant_fold
  store i32 %v28, ptr %out
  %v29 = call <4 x i32> @llvm.wasm.dot(<8 x i16> <i16 1, i16 2, i16 -3, i16 4, i16 -32768, i16 -32768, i16 0, i16 0>, <8 x i16> splat (i16 -32768))  ; => <i32 -98304, i32 -32768, i32 -2147483648, i32 0> by constant_fold
  store <4 x i32> %v29, ptr %out
  %v30 = call i32 @llvm.amdgcn.perm(i32 u0x81726354, i32 u0x05162738, i32 u0x0b0c0601)  ; => -16747993 by constant_fold
  store i32 %v30, ptr %out
  %v31 = call i32 @llvm.amdgcn.s.wqm.i32(i32 u0x00200801)  ; => 15732495 by constant_fold
  store i32 %v31, ptr %out
  %v32 = call i64 @llvm.amdgcn.s.quadmask.i64(i64 u0x1000000000200801)  ; => 32805 by constant_fold
  store i64 %v32, ptr %out
  %v33 = call i64 @llvm.amdgcn.s.bitreplicate(i32 5)  ; => 51 by constant_fold
  store i64 %v33, ptr %out
  %v34 = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 41, i32 0)  ; => 41 by constant_fold
  store i32 %v34, ptr %out
  ; The sum depends on the number of active threads.
  %v35 = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 41, i32 0)
  store i32 %v35, ptr %out
  ret void
}
