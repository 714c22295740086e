; LLVM 14's text: typed pointers, numbered values, and debug info as calls.
target triple = "x86_64-unknown-linux-gnu"

%list = type { i32, %list* }

@head = dso_local global %list { i32 1, %list* @head }, align 8, !dbg !12
@limit = external hidden global i32
@table = internal constant [2 x i32] [i32 3, i32 4], section ".rodata"
@resume = internal global i8* blockaddress(@jump, %2)

declare signext i8 @narrow(i32* nocapture, ...)
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1 immarg)

define i32 @sum(%list* noundef %0, i32 %1) #0 !dbg !4 {
  %3 = alloca i32, align 4
  call void @llvm.dbg.declare(metadata i32* %3, metadata !6, metadata !DIExpression()), !dbg !8
  store i32 %1, i32* %3, align 4, !dbg !8
  br label %4, !dbg !8

4:                                                ; preds = %7, %2
  %5 = phi %list* [ %0, %2 ], [ %13, %7 ]
  %6 = icmp eq %list* %5, null, !dbg !9
  br i1 %6, label %14, label %7, !dbg !9

7:                                                ; preds = %4
  %8 = bitcast %list* %5 to i32*
  %9 = load i32, i32* %8, align 4, !range !14
  %10 = load i32, i32* %3, align 4
  %11 = add nsw i32 %9, %10, !dbg !9
  call void @llvm.dbg.value(metadata i32 %11, metadata !10, metadata !DIExpression()), !dbg !9
  store i32 %11, i32* %3, align 4
  %12 = getelementptr inbounds %list, %list* %5, i64 0, i32 1
  %13 = load %list*, %list** %12, align 8
  br label %4, !llvm.loop !11

14:                                               ; preds = %4
  %15 = call signext i8 (i32*, ...) @narrow(i32* %3, i64 1), !dbg !9
  %16 = call i32 @jump(i8* null), !dbg !9
  ret i32 %16, !dbg !9
}

define i32 @jump(i8* %0) {
  indirectbr i8* %0, [label %2, label %3]

2:
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %0, i8* bitcast (i32* @limit to i8*), i64 4, i1 false)
  br label %3

3:
  %4 = call i32 @sum(%list* @head, i32 0)
  ret i32 %4
}

attributes #0 = { noinline nounwind optnone "frame-pointer"="all" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, globals: !3)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{!12}
!4 = distinct !DISubprogram(name: "sum", file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!7})
!6 = !DILocalVariable(name: "total", arg: 2, scope: !4, file: !1, line: 1, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 1, column: 5, scope: !4)
!9 = !DILocation(line: 2, column: 3, scope: !4)
!10 = !DILocalVariable(name: "next", scope: !4, file: !1, line: 2, type: !7)
!11 = distinct !{!11, !9}
!12 = !DIGlobalVariableExpression(var: !13, expr: !DIExpression())
!13 = distinct !DIGlobalVariable(name: "head", scope: !0, file: !1, line: 1, type: !7, isDefinition: true)
!14 = !{i32 0, i32 100}
