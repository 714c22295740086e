; Addresses of globals: offsets, casts to and from integers, and comparisons.
target datalayout = "e-i64:64-p1:64:64:64:32-p2:16:16-Fn32-ni:3"
@row = global [6 x i32] zeroinitializer, align 16
@cell = global i32 0
@pair = global { i8, i64 } zeroinitializer
@empty = global {} zeroinitializer
@merged = unnamed_addr constant i32 4
@maybe = extern_weak global i32
@swappable = weak global i32 0
@nick = alias i32, ptr getelementptr inbounds (i8, ptr @row, i64 8)
@far = addrspace(1) global [4 x i16] zeroinitializer
declare void @code() align 8

define void @folds(ptr %out) {
  ; GEPs become byte offsets, and gain inbounds within the object.
  %v0 = getelementptr [6 x i32], ptr @row, i8 0, i16 5  ; => getelementptr inbounds (i8, ptr @row, i64 20) by constant_fold
  store ptr %v0, ptr %out
  %v1 = getelementptr i32, ptr @row, i64 7  ; => getelementptr (i8, ptr @row, i64 28) by constant_fold
  store ptr %v1, ptr %out
  %v2 = getelementptr { i8, i64 }, ptr @pair, i32 0, i32 1  ; => getelementptr inbounds (i8, ptr @pair, i64 8) by constant_fold
  store ptr %v2, ptr %out
  %v3 = getelementptr i32, ptr @maybe, i64 1  ; => getelementptr (i8, ptr @maybe, i64 4) by constant_fold
  store ptr %v3, ptr %out
  %v4 = getelementptr i16, ptr getelementptr inbounds (i32, ptr @row, i64 2), i64 -4  ; => @row by constant_fold
  store ptr %v4, ptr %out
  %v5 = getelementptr inbounds i8, ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @row, i64 8), i64 4  ; => getelementptr inbounds inrange(-12, 4) (i8, ptr @row, i64 12) by constant_fold
  store ptr %v5, ptr %out
  %v6 = getelementptr i32, ptr null, i64 9  ; => inttoptr (i64 36 to ptr) by constant_fold
  store ptr %v6, ptr %out
  %v7 = getelementptr i8, ptr addrspace(1) inttoptr (i64 4294967295 to ptr addrspace(1)), i32 2  ; => inttoptr (i64 1 to ptr addrspace(1)) by constant_fold
  store ptr addrspace(1) %v7, ptr %out
  %v8 = getelementptr i8, ptr addrspace(3) null, i64 2  ; => getelementptr (i8, ptr addrspace(3) null, i64 2) by constant_fold
  store ptr addrspace(3) %v8, ptr %out
  %v9 = getelementptr i32, ptr @row, <2 x i8> <i8 1, i8 -1>  ; => getelementptr (i32, ptr @row, <2 x i64> <i64 1, i64 -1>) by constant_fold
  store <2 x ptr> %v9, ptr %out
  %v10 = extractelement <2 x ptr> getelementptr (i32, ptr @row, <2 x i64> <i64 1, i64 2>), i32 1  ; => getelementptr (i32, ptr @row, i64 2) by constant_fold
  store ptr %v10, ptr %out
  %v11 = getelementptr <vscale x 2 x i8>, ptr @row, i64 1
  store ptr %v11, ptr %out
  ; Casts.
  %v12 = trunc i64 ptrtoint (ptr @cell to i64) to i16  ; => ptrtoint (ptr @cell to i16) by constant_fold
  store i16 %v12, ptr %out
  %v13 = inttoptr i64 ptrtoint (ptr @cell to i64) to ptr  ; => @cell by constant_fold
  store ptr %v13, ptr %out
  %v14 = inttoptr i32 ptrtoint (ptr @cell to i32) to ptr  ; => inttoptr (i32 ptrtoint (ptr @cell to i32) to ptr) by constant_fold
  store ptr %v14, ptr %out
  %v15 = ptrtoint ptr addrspace(2) inttoptr (i32 74565 to ptr addrspace(2)) to i32  ; => 9029 by constant_fold
  store i32 %v15, ptr %out
  %v16 = ptrtoaddr ptr addrspace(1) inttoptr (i64 4294967303 to ptr addrspace(1)) to i32  ; => 7 by constant_fold
  store i32 %v16, ptr %out
  %v17 = ptrtoint ptr getelementptr ({ i8, i64 }, ptr null, i64 3) to i64  ; => 48 by constant_fold
  store i64 %v17, ptr %out
  %v18 = addrspacecast ptr null to ptr addrspace(1)  ; => addrspacecast (ptr null to ptr addrspace(1)) by constant_fold
  store ptr addrspace(1) %v18, ptr %out
  %v19 = addrspacecast ptr addrspace(1) addrspacecast (ptr @cell to ptr addrspace(1)) to ptr  ; => @cell by constant_fold
  store ptr %v19, ptr %out
  ; Arithmetic.
  %v20 = add i64 7, add (i64 ptrtoint (ptr @cell to i64), i64 -7)  ; => ptrtoint (ptr @cell to i64) by constant_fold
  store i64 %v20, ptr %out
  %v21 = sub i64 ptrtoint (ptr @row to i64), ptrtoint (ptr getelementptr (i32, ptr @row, i64 3) to i64)  ; => -12 by constant_fold
  store i64 %v21, ptr %out
  %v22 = sub i128 ptrtoint (ptr @row to i128), ptrtoint (ptr getelementptr (i32, ptr @row, i64 3) to i128)  ; => -12 by constant_fold
  store i128 %v22, ptr %out
  %v23 = and i64 ptrtoint (ptr @row to i64), 15  ; => 0 by constant_fold
  store i64 %v23, ptr %out
  %v24 = and i64 ptrtoint (ptr @row to i64), 31
  store i64 %v24, ptr %out
  %v25 = and i64 ptrtoint (ptr @row to i64), -16  ; => ptrtoint (ptr @row to i64) by constant_fold
  store i64 %v25, ptr %out
  %v26 = and i64 ptrtoint (ptr getelementptr (i8, ptr @row, i64 21) to i64), 7  ; => 5 by constant_fold
  store i64 %v26, ptr %out
  %v27 = and i64 ptrtoint (ptr @code to i64), 7  ; => 0 by constant_fold
  store i64 %v27, ptr %out
  %v28 = mul i64 ptrtoint (ptr @cell to i64), 3
  store i64 %v28, ptr %out
  ; Comparisons.
  %v29 = icmp eq ptr @row, @cell  ; => false by constant_fold
  store i1 %v29, ptr %out
  %v30 = icmp ult ptr @row, @cell
  store i1 %v30, ptr %out
  %v31 = icmp eq ptr @cell, @empty
  store i1 %v31, ptr %out
  %v32 = icmp eq ptr @cell, @merged
  store i1 %v32, ptr %out
  %v33 = icmp eq ptr @cell, @swappable
  store i1 %v33, ptr %out
  %v34 = icmp eq ptr @code, @cell  ; => false by constant_fold
  store i1 %v34, ptr %out
  %v35 = icmp ult ptr null, @swappable  ; => true by constant_fold
  store i1 %v35, ptr %out
  %v36 = icmp eq ptr @maybe, null
  store i1 %v36, ptr %out
  %v37 = icmp eq ptr addrspace(1) @far, null
  store i1 %v37, ptr %out
  %v38 = icmp ne i64 ptrtoint (ptr @cell to i64), 0  ; => true by constant_fold
  store i1 %v38, ptr %out
  %v39 = icmp ne i8 ptrtoint (ptr @cell to i8), 0
  store i1 %v39, ptr %out
  %v40 = icmp ugt ptr @nick, @row  ; => true by constant_fold
  store i1 %v40, ptr %out
  %v41 = icmp eq ptr getelementptr (i8, ptr @row, i64 23), @cell  ; => false by constant_fold
  store i1 %v41, ptr %out
  %v42 = icmp eq ptr getelementptr inbounds (i8, ptr @row, i64 24), @cell
  store i1 %v42, ptr %out
  %v43 = icmp ult ptr getelementptr (i8, ptr @row, i64 -1), @row
  store i1 %v43, ptr %out
  %v44 = icmp eq ptr inttoptr (i64 add (i64 ptrtoint (ptr @row to i64), i64 8) to ptr), @nick  ; => true by constant_fold
  store i1 %v44, ptr %out
  %v45 = icmp ult ptr addrspace(2) inttoptr (i32 65537 to ptr addrspace(2)), inttoptr (i8 2 to ptr addrspace(2))  ; => true by constant_fold
  store i1 %v45, ptr %out
  %v46 = icmp eq <2 x ptr> <ptr @row, ptr @cell>, <ptr @row, ptr null>  ; => <i1 true, i1 false> by constant_fold
  store <2 x i1> %v46, ptr %out
  ; Casts that cancel only once an outer pair has merged.
  %v47 = trunc i64 ptrtoint (ptr inttoptr (i16 263 to ptr) to i64) to i8  ; => 7 by constant_fold
  store i8 %v47, ptr %out
  %v48 = ptrtoint ptr inttoptr (i16 ptrtoint (ptr @cell to i16) to ptr) to i16  ; => ptrtoint (ptr @cell to i16) by constant_fold
  store i16 %v48, ptr %out
  ret void
}
