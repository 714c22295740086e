; The store that stays also ends the value of the field that nothing reads.
; PASSES: sroa
declare void @mark()
define i32 @f({ i32, i32 } %new) !dbg !3 {
  %s = alloca { i32, i32 }
    #dbg_declare(ptr %s, !5, !DIExpression(), !4)
  %b = getelementptr i8, ptr %s, i64 4
  store i32 5, ptr %b
  call void @mark()
  store { i32, i32 } %new, ptr %s
  call void @mark()
  %r = load volatile i32, ptr %s
  ret i32 %r
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "s", scope: !3, type: !DIBasicType(name: "pair", size: 64))
