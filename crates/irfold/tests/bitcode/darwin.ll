; For LLVM 14, which puts Darwin's bitcode in a wrapper. Promoting the slot calls for
; `llvm.dbg.value`, which is not declared, so every function is numbered anew.
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "arm64-apple-macosx11.0.0"

@count = global i32 0

declare void @llvm.dbg.declare(metadata, metadata, metadata)

define i32 @next(i32 %x) !dbg !2 {
  %slot = alloca i32, align 4
  call void @llvm.dbg.declare(metadata i32* %slot, metadata !4, metadata !DIExpression()), !dbg !5
  store i32 %x, i32* %slot, align 4, !dbg !5
  %old = load i32, i32* %slot, align 4, !dbg !5
  %same = or i32 %old, %old, !dbg !5
  %new = add i32 %same, 1, !dbg !7
  ret i32 %new, !dbg !7
}

define i32 @untouched() {
  %n = load i32, i32* @count, align 4
  %next = call i32 @next(i32 %n)
  ret i32 %next
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, emissionKind: FullDebug)
!2 = distinct !DISubprogram(name: "next", file: !3, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!3 = !DIFile(filename: "next.c", directory: "")
!4 = !DILocalVariable(name: "x", scope: !2, type: !6)
!5 = !DILocation(line: 1, column: 14, scope: !2)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, column: 3, scope: !2)
