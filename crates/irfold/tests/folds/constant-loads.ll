; Loads from constant globals.
target datalayout = "e-i64:64-ni:3"
@target = global i8 0
@record = constant { i8, i32, ptr, [2 x i16] } { i8 1, i32 67305985, ptr @target, [2 x i16] [i16 -2, i16 9] }
@nick = alias i32, ptr getelementptr inbounds (i8, ptr @record, i64 4)
@loose = weak alias i32, ptr @record
@flags = constant <8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 0>
@odd = constant i13 -1
@blank = constant [1000000000000 x i8] zeroinitializer
@swappable = weak constant i32 5
@outside = externally_initialized constant i32 5
@variable = global i32 5
@jumps = constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @target to i64), i64 ptrtoint (ptr @jumps to i64)) to i32)]

define void @folds(ptr %out) {
  %v0 = load i32, ptr @nick  ; => 67305985 by constant_memory
  store i32 %v0, ptr %out
  %v1 = load i8, ptr @loose
  store i8 %v1, ptr %out
  %v2 = load i64, ptr @record  ; => 289077004400066561 by constant_memory
  store i64 %v2, ptr %out
  %v3 = load i16, ptr getelementptr (i8, ptr @record, i64 5)  ; => 770 by constant_memory
  store i16 %v3, ptr %out
  %v4 = load i16, ptr getelementptr (i8, ptr @record, i64 -1)  ; => 256 by constant_memory
  store i16 %v4, ptr %out
  %v5 = load i16, ptr getelementptr (i8, ptr @record, i64 -2)  ; => poison by constant_memory
  store i16 %v5, ptr %out
  %v6 = load i8, ptr getelementptr (i8, ptr @record, i64 24)  ; => poison by constant_memory
  store i8 %v6, ptr %out
  %v7 = load ptr, ptr getelementptr (i8, ptr @record, i64 8)  ; => @target by constant_memory
  store ptr %v7, ptr %out
  %v8 = load i64, ptr getelementptr (i8, ptr @record, i64 8)  ; => ptrtoint (ptr @target to i64) by constant_memory
  store i64 %v8, ptr %out
  %v9 = load i32, ptr getelementptr (i8, ptr @record, i64 8)
  store i32 %v9, ptr %out
  %v10 = load ptr, ptr @record  ; => inttoptr (i64 289077004400066561 to ptr) by constant_memory
  store ptr %v10, ptr %out
  %v11 = load ptr addrspace(3), ptr @record
  store ptr addrspace(3) %v11, ptr %out
  %v12 = load <4 x i8>, ptr @nick  ; => <i8 1, i8 2, i8 3, i8 4> by constant_memory
  store <4 x i8> %v12, ptr %out
  %v13 = load { i16, [2 x i8] }, ptr @nick  ; => { i16 513, [2 x i8] c"\03\04" } by constant_memory
  store { i16, [2 x i8] } %v13, ptr %out
  %v14 = load i32, ptr addrspace(1) addrspacecast (ptr @nick to ptr addrspace(1))  ; => 67305985 by constant_memory
  store i32 %v14, ptr %out
  %v15 = load i8, ptr @flags  ; => 13 by constant_memory
  store i8 %v15, ptr %out
  %v16 = load i13, ptr @odd  ; => -1 by constant_memory
  store i13 %v16, ptr %out
  %v17 = load i8, ptr @odd
  store i8 %v17, ptr %out
  %v18 = load double, ptr getelementptr (i8, ptr @blank, i64 ptrtoint (ptr @target to i64))  ; => 0.000000e+00 by constant_memory
  store double %v18, ptr %out
  %v19 = load i32, ptr @swappable
  store i32 %v19, ptr %out
  %v20 = load i32, ptr @outside
  store i32 %v20, ptr %out
  %v21 = load i32, ptr @variable
  store i32 %v21, ptr %out
  %v22 = load volatile i32, ptr @nick
  store i32 %v22, ptr %out
  %v23 = call ptr @llvm.load.relative.i32(ptr @jumps, i32 0)  ; => @target by constant_fold
  store ptr %v23, ptr %out
  %v24 = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr @nick, <4 x i1> <i1 1, i1 0, i1 0, i1 1>, <4 x i8> splat (i8 77))  ; => <i8 1, i8 77, i8 77, i8 4> by constant_fold
  store <4 x i8> %v24, ptr %out
  %v25 = call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> <ptr @nick, ptr @variable>, <2 x i1> <i1 1, i1 0>, <2 x i8> splat (i8 77))  ; => <i8 1, i8 77> by constant_fold
  store <2 x i8> %v25, ptr %out
  ret void
}

@labels = constant ptr blockaddress(@own_label, %there)

define ptr @own_label() {
  br label %there
there:
  %label = load ptr, ptr @labels  ; => blockaddress(@own_label, %there) by constant_memory
  ret ptr %label
}

; A linker that reads functions lazily would not know that this one names the block.
define ptr @foreign_label() {
  %label = load ptr, ptr @labels
  ret ptr %label
}
