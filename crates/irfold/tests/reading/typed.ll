; The forms that only older versions read. Valid for `opt-14 -passes=verify`.
%node = type { i32, %node* }

@head = global %node { i32 1, %node* @head }
@table = constant { [2 x i8*] } { [2 x i8*] [i8* bitcast (i32 (%node*)* @walk to i8*), i8* blockaddress(@walk, %3)] }
@slot = constant i8** getelementptr ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
@other = alias i32, getelementptr inbounds (%node, %node* @head, i32 0, i32 0)
@weak = extern_weak addrspace(1) global i8
@sums = constant [4 x i64] [i64 udiv exact (i64 ptrtoint (%node* @head to i64), i64 8), i64 select (i1 icmp eq (i8 addrspace(1)* @weak, i8 addrspace(1)* null), i64 1, i64 2), i64 zext (i1 fcmp olt (float fneg (float uitofp (i32 ptrtoint (%node* @head to i32) to float)), float 1.0) to i64), i64 extractvalue ({ i64 } insertvalue ({ i64 } undef, i64 3, 0), 0)]

declare void @llvm.dbg.value(metadata, metadata, metadata) nounwind readnone speculatable
declare i32 @peek(i8* nocapture readonly) argmemonly readonly

define i32 @walk(%node* %0) !dbg !2 {
  %2 = bitcast %node* %0 to i8*
  br label %3

3:                                                ; preds = %3, %1
  %4 = phi %node* [ %0, %1 ], [ %6, %3 ]
  %5 = getelementptr inbounds %node, %node* %4, i64 0, i32 1
  %6 = load %node*, %node** %5, align 8
  call void @llvm.dbg.value(metadata %node* %6, metadata !4, metadata !DIExpression()), !dbg !5
  %7 = bitcast i8* %2 to i8*
  %8 = call i32 @peek(i8* %7)
  %9 = bitcast i8* %7 to i32 (i32)*
  %10 = call i32 %9(i32 %8)
  %11 = call i32 bitcast (i32 (i8*)* @peek to i32 (i32)*)(i32 %10)
  %12 = icmp eq %node* %6, null
  br i1 %12, label %13, label %3

13:                                               ; preds = %3
  %14 = shufflevector <2 x i32> <i32 1, i32 2>, <2 x i32> undef, <2 x i32> <i32 undef, i32 0>
  ret i32 %11
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, emissionKind: FullDebug)
!2 = distinct !DISubprogram(name: "walk", file: !3, spFlags: DISPFlagDefinition, unit: !1)
!3 = !DIFile(filename: "walk.c", directory: "")
!4 = !DILocalVariable(name: "at", scope: !2)
!5 = !DILocation(line: 1, scope: !2)
