; PASSES: sroa
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; Each store and each phi gives the variable a value. `target` lives where the slot points.
define i32 @whole(i1 %c, i32 %x, ptr %p) !dbg !10 {
entry:
  %number = alloca i32
  %pointer = alloca ptr
    #dbg_declare(ptr %number, !11, !DIExpression(), !13)
    #dbg_declare(ptr %pointer, !12, !DIExpression(DW_OP_deref), !13)
  store ptr %p, ptr %pointer
  store i32 0, ptr %number
  br i1 %c, label %side, label %join
side:
  store i32 %x, ptr %number
  br label %join
join:
  %r = load i32, ptr %number
  ret i32 %r
}

; The slot is larger than the variable, whose size is behind a typedef. The copy ends what was known
; of the second field, which nothing reads.
define i32 @fragments(i32 %x, ptr %from) !dbg !20 {
  %slot = alloca [3 x i32]
    #dbg_declare(ptr %slot, !21, !DIExpression(), !22)
  %second = getelementptr i8, ptr %slot, i64 4
  %beyond = getelementptr i8, ptr %slot, i64 8
  store i32 %x, ptr %second
  store i32 9, ptr %beyond
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 8, i1 false)
  %r = load i32, ptr %slot
  ret i32 %r
}

define i32 @partly_in_memory(i32 %x) !dbg !30 {
  %slot = alloca [2 x i32]
    #dbg_declare(ptr %slot, !31, !DIExpression(), !32)
  %second = getelementptr i8, ptr %slot, i64 4
  store i32 %x, ptr %slot
  store volatile i32 1, ptr %second
  %r = load i32, ptr %slot
  ret i32 %r
}

define i32 @assigned(i32 %x) !dbg !40 {
  %slot = alloca i32, !DIAssignID !43
    #dbg_assign(i1 poison, !41, !DIExpression(), !43, ptr %slot, !DIExpression(), !42)
  store i32 %x, ptr %slot, !DIAssignID !44
    #dbg_assign(i32 %x, !41, !DIExpression(), !44, ptr %slot, !DIExpression(), !42)
  %r = load i32, ptr %slot
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "variables.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DICompositeType(tag: DW_TAG_structure_type, name: "size: 8, )", size: 64)
!5 = !DIDerivedType(tag: DW_TAG_typedef, name: "pair", baseType: !4)
!10 = distinct !DISubprogram(name: "whole", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!11 = !DILocalVariable(name: "number", scope: !10, type: !3)
!12 = !DILocalVariable(name: "target", scope: !10, type: !3)
!13 = !DILocation(line: 1, scope: !10)
!20 = distinct !DISubprogram(name: "fragments", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!21 = !DILocalVariable(name: "both", scope: !20, type: !5)
!22 = !DILocation(line: 2, scope: !20)
!30 = distinct !DISubprogram(name: "partly", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!31 = !DILocalVariable(name: "both", scope: !30, type: !5)
!32 = !DILocation(line: 3, scope: !30)
!40 = distinct !DISubprogram(name: "assigned", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!41 = !DILocalVariable(name: "number", scope: !40, type: !3)
!42 = !DILocation(line: 4, scope: !40)
!43 = distinct !DIAssignID()
!44 = distinct !DIAssignID()
