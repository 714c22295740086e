; PASSES: simplifycfg
; The path that goes past %j must still show that the variable has changed.
declare void @f(i32)
define void @threaded(i1 %c, i32 %x) !dbg !8 {
e:
  #dbg_value(i32 0, !9, !DIExpression(), !10)
  br i1 %c, label %a, label %j, !dbg !10
a:
  call void @f(i32 0), !dbg !10
  br label %j
j:
  %p = phi i1 [true, %a], [false, %e]
  #dbg_value(i32 %x, !9, !DIExpression(), !10)
  br i1 %p, label %y, label %n
y:
  call void @f(i32 1), !dbg !10
  ret void
n:
  call void @f(i32 2), !dbg !10
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DISubroutineType(types: !{})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = distinct !DISubprogram(name: "threaded", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DILocalVariable(name: "v", scope: !8, type: !6)
!10 = !DILocation(line: 1, scope: !8)
