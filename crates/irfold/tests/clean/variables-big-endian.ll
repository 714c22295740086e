; Only the second variable is in the low bits of the value.
; PASSES: sroa
target datalayout = "E-m:e-i64:64-n32:64"
define i64 @f(i64 %x) !dbg !3 {
  %s = alloca i64
    #dbg_declare(ptr %s, !6, !DIExpression(), !4)
    #dbg_declare(ptr %s, !7, !DIExpression(DW_OP_plus_uconst, 4), !4)
  store i64 4294967298, ptr %s
  %r = load i64, ptr %s
  ret i64 %r
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!6 = !DILocalVariable(name: "lo", scope: !3, type: !DIBasicType(name: "int", size: 32))
!7 = !DILocalVariable(name: "hi", scope: !3, type: !DIBasicType(name: "int", size: 32))
