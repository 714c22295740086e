; Typed pointers, the big end first, and debug info as calls, with no `llvm.dbg.value` declared.
; PASSES: sroa
target datalayout = "E-p:32:32"
%pair = type { i16, i16 }
declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i1)
declare void @llvm.dbg.declare(metadata, metadata, metadata)

define i16 @first_half(i32 %x) !dbg !2 {
  %slot = alloca %pair
  call void @llvm.dbg.declare(metadata %pair* %slot, metadata !3, metadata !DIExpression()), !dbg !4
  %whole = bitcast %pair* %slot to i32*
  store i32 %x, i32* %whole
  %first = getelementptr %pair, %pair* %slot, i32 0, i32 0
  %r = load i16, i16* %first
  ret i16 %r
}

define i16 @copied(i8* %from) {
  %slot = alloca %pair
  %bytes = bitcast %pair* %slot to i8*
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %bytes, i8* align 4 %from, i32 4, i1 false)
  %second = getelementptr %pair, %pair* %slot, i32 0, i32 1
  %r = load i16, i16* %second
  ret i16 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "pair.c", directory: "")
!2 = distinct !DISubprogram(name: "first_half", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!3 = !DILocalVariable(name: "pair", scope: !2, type: !6)
!4 = !DILocation(line: 1, scope: !2)
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 32)
