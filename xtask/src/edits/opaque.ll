; Debug records, exceptions, tail calls, atomics, comdats and aliases.
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, ptr }
$shared = comdat any

@counter = thread_local(initialexec) global i32 0, align 4
@table = private unnamed_addr constant [2 x %pair] [%pair { i32 1, ptr @forward }, %pair undef]
@common = common global i64 0
@other = alias i32 (i32), ptr @shared

declare fastcc zeroext i1 @test(ptr byval(%pair) align 8, i32 inreg) memory(argmem: read)
declare !dbg !13 void @fill(ptr sret(%pair))
declare i32 @personality(...)

define linkonce_odr i32 @shared(i32 range(i32 0, 9) %n) comdat personality ptr @personality !dbg !3 {
entry:
  %slot = alloca %pair, align 8, !DIAssignID !12
    #dbg_assign(i1 poison, !5, !DIExpression(), !12, ptr %slot, !DIExpression(), !7)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %twice = shl nuw i32 %n, 1, !dbg !7
    #dbg_value(!DIArgList(i32 %twice, i32 %n), !9, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !10)
  store i32 %twice, ptr %slot, align 8
  %ok = invoke fastcc zeroext i1 @test(ptr byval(%pair) align 8 %slot, i32 inreg %n)
          to label %choose unwind label %pad, !dbg !7

choose:
    #dbg_label(!11, !7)
  switch i32 %twice, label %loop [
    i32 0, label %done
    i32 2, label %done
  ], !prof !14

loop:
  %i = phi i32 [ 0, %choose ], [ %next, %loop ]
  %own = call ptr @llvm.threadlocal.address.p0(ptr @counter)
  %old = atomicrmw add ptr %own, i32 %i syncscope("singlethread") monotonic, align 4
  %next = add i32 %i, %old, !dbg !10
  %more = select i1 %ok, i1 true, i1 false
  br i1 %more, label %loop, label %done, !llvm.loop !15

done:
  %result = phi i32 [ %n, %choose ], [ %n, %choose ], [ %next, %loop ]
  call void @llvm.assume(i1 true) [ "align"(ptr %slot, i32 %result) ]
  call void @fill(ptr sret(%pair) %slot), !dbg !7
  ret i32 %result

pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

define i32 @forward(i32 %n) {
  %half = call float @llvm.fabs.f32(float 0.5)
  %asm = call i32 asm "mov $1, $0", "=r,r"(i32 %n)
  %result = musttail call i32 @shared(i32 %asm)
  ret i32 %result
}

declare void @llvm.lifetime.start.p0(ptr captures(none))
declare ptr @llvm.threadlocal.address.p0(ptr)
declare void @llvm.assume(i1)
declare float @llvm.fabs.f32(float)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "shared", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{!6})
!5 = !DILocalVariable(name: "slot", scope: !3, file: !1, line: 1, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, column: 3, scope: !3)
!8 = distinct !DISubprogram(name: "inlined", file: !1, line: 8, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DILocalVariable(name: "thrice", scope: !8, file: !1, line: 8, type: !6)
!10 = !DILocation(line: 9, column: 1, scope: !8, inlinedAt: !7)
!11 = !DILabel(scope: !3, name: "choose", file: !1, line: 3)
!12 = distinct !DIAssignID()
!13 = !DISubprogram(name: "fill", file: !1, line: 7, type: !4, spFlags: 0)
!14 = !{!"branch_weights", i32 1, i32 2, i32 3}
!15 = distinct !{!15, !7}
