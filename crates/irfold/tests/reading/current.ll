; Each form that LLVM 22 reads. Valid for `opt-22 -passes=verify`.
source_filename = "shop; define { \22 /*.c"
target datalayout = "e-p3(near):16:16-i64:64-A0"
target triple = "x86_64-unknown-linux-gnu"

module asm "nop }"

%order = type { i32, %"line item", [2 x %0] }
%"line item" = type <{ i8, <3 x half>, ptr addrspace("near") }>
%0 = type {}
%hidden = type opaque
%word = type i48

$basket = comdat any
$"odd name" = comdat largest

@basket = linkonce_odr dso_local global %order zeroinitializer, comdat, align 16, !note !0
@0 = private unnamed_addr constant [6 x i8] c"a\\b\00};", section "text", partition "one"
@"odd name" = weak hidden thread_local(initialexec) local_unnamed_addr addrspace(3) externally_initialized global i1 true, comdat($"odd name")
@outside = extern_weak dllimport global %hidden, code_model "small", no_sanitize_address #1
@numbers = constant { %word, i65, i8, double, float, half, bfloat, x86_fp80, fp128, ppc_fp128 } { %word u0xFF, i65 -18446744073709551616, i8 s0x0C, double -2.5e+3, float 0x7FF4000000000000, half 0xH3C00, bfloat 0xR4000, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@shapes = constant { <2 x i8>, <4 x i1>, [0 x i8], <{ i8 }> } { <2 x i8> <i8 1, i8 poison>, <4 x i1> splat (i1 true), [0 x i8] [], <{ i8 }> <{ i8 undef }> }
@places = constant [5 x ptr] [ptr blockaddress(@jumps, %3), ptr dso_local_equivalent @count, ptr no_cfi @count, ptr getelementptr inbounds nuw inrange(-4, 8) (i8, ptr @basket, i64 4), ptr ptrauth (ptr @basket, i32 2, i64 7, ptr @places)]
@distance = constant i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @places to i64), i64 ptrtoaddr (ptr @basket to i64)) to i32)
@cart = internal alias %order, ptr @basket
@inner = alias i8, getelementptr (i8, ptr @basket, i64 4), partition "two"
@far = alias i1, addrspacecast (ptr addrspace(3) @near to ptr)
@near = addrspace(3) global i1 false, align 1
@chosen = ifunc i32 (i32), ptr @choose

declare !note !0 noundef range(i32 0, 9) i32 @count(ptr noalias nonnull align(8) dereferenceable(4) captures(address, ret: provenance) readonly "key"="value", ...) local_unnamed_addr nounwind memory(read, argmem: readwrite)
declare cc 10 nofpclass(nan ninf) float @weigh(ptr byval(%order), ptr initializes((0, 4), (8, 12)) %out, i8 signext) gc "shadow-stack"
declare i32 @unwinder(...)
declare void @may_throw()

define ptr @choose() prefix { i32 } { i32 7 } prologue i8 -112 {
  ret ptr null
}

define internal fastcc i32 @arithmetic(i32 %0, i32 %"b c", float, <2 x i32> %pair) unnamed_addr #0 section "hot" align 32 {
  %3 = add nuw nsw i32 %0, 0
  %sum.of.rather.many.things = sub i32 %3, %"b c"
  mul nsw i32 %sum.of.rather.many.things, -3
  %7 = udiv exact i32 %4, 100000
  %-x$ = or disjoint i32 %7, 12345678
  %8 = icmp samesign ult i32 %-x$, %"\62 c"
  %9 = fneg nnan float %1
  %10 = fadd fast float %9, 1.0
  %11 = fcmp ninf nsz uno float %10, 0.0
  %12 = select i1 %11, i1 %8, i1 false
  %13 = zext nneg i1 %12 to i128
  %14 = trunc nuw i128 %13 to i32
  %15 = fpext contract float %10 to double
  %16 = bitcast double %15 to <2 x i32>
  %17 = shufflevector <2 x i32> %16, <2 x i32> %pair, <3 x i32> <i32 3, i32 poison, i32 0>
  %18 = insertelement <3 x i32> %17, i32 %14, i8 1
  %19 = extractelement <3 x i32> %18, i32 %0
  %20 = insertvalue { i8, [2 x i32] } poison, i32 %19, 1, 0, !note !0
  %21 = extractvalue { i8, [2 x i32] } %20, 1, 0
  %22 = freeze i32 %21
  %23 = icmp eq i32 %22, 5
  %24 = sext i1 %23 to i32
  ret i32 %24
}

define void @memory(ptr %p, i64 %n, ptr addrspace(3) %q, <vscale x 2 x i64> %steps, target("spirv.Event") %event) {
  %slot = alloca %order, i64 %n, align 8, addrspace(0)
  %field = getelementptr inbounds nuw %order, ptr %slot, i64 %n, i32 1, i32 0
  %deep = getelementptr nusw [2 x [2 x [2 x i8]]], ptr %p, i32 0, i32 1, i32 1, i32 1
  %many = getelementptr i8, ptr %p, <vscale x 2 x i64> %steps
  %byte = load i8, ptr %field, align 1, !range !1, !noundef !0
  %next = load ptr, ptr %deep, align 8, !tbaa !2, !nonnull !0, !align !{i64 16}
  %seen = load atomic volatile i8, ptr addrspace(3) %q syncscope("agent") acquire, align 1
  store i8 %byte, ptr %next, align 1, !tbaa !2
  store ptr @0, ptr @basket, align 8
  store volatile i8 %seen, ptr %p
  store atomic i8 0, ptr %p unordered, align 1
  fence syncscope("singlethread") seq_cst
  %pair = cmpxchg weak volatile ptr %p, i8 0, i8 %byte acq_rel monotonic, align 1
  %old = atomicrmw fmax ptr %p, float 1.0 monotonic
  %more = va_arg ptr %p, double
  %buffer = alloca [24 x i8], align 8
  %found = extractvalue { i8, i1 } %pair, 1
  %sure = load ptr, ptr %buffer, align 8, !nonnull !0, !noundef !0
  call void @llvm.memset.p0.i64(ptr %buffer, i8 -1, i64 24, i1 false)
  call void @llvm.memset.p0.i64(ptr %sure, i8 %byte, i64 noundef 24, i1 false)
  call void @llvm.memset.p0.i64(ptr null, i8 undef, i64 noundef 24, i1 true)
  ret void

addrspace.exit:                                   ; No predecessors!
  br label %addrspace.exit, !llvm.loop !0
}

define i32 @jumps(i32 %0, ptr %1) {
  switch i32 %0, label %3 [
    i32 -1, label %"way out"
    i32 7, label %"1st.try"
  ]

3:                                                ; preds = %3, %2, %gone
  %4 = phi i32 [ 0, %2 ], [ %5, %3 ]
  %5 = add i32 %4, 1
  indirectbr ptr %1, [label %3, label %"way out"]

1st.try:
  br i1 true, label %"way out", label %add, !prof !{!"branch_weights", i32 1, i32 2}

add:                                              ; preds = %"1st.try"
  callbr void asm sideeffect "", "!i"() to label %dead [label %"way out"]

dead:
  unreachable

"way out":                                        ; preds = %add, %"1st.try", %3, %2
  br label %end

end:                                              ; preds = %"way out"
  ret i32 %0
  uselistorder i32 %0, { 1, 0 }
}

define i32 @calls(ptr %p, ptr %f) personality ptr @unwinder {
entry:
  %a = tail call noundef i32 (ptr, ...) @count(ptr noundef nonnull align 8 %p, i32 noundef 1) #1, !range !{i32 0, i32 4}
  %b = tail call noundef i32 (ptr, ...) @count(ptr noundef nonnull align 8 %p, double 2.0) #1
  %c = notail call nnan cc10 float %f(ptr byval(%order) %p, ptr null, i8 signext 3) cold [ "deopt"(i32 %a), "mark"() ]
  %d = call i32 @llvm.umax.i32(i32 %a, i32 0)
  %e = call i32 @llvm.umax.i32(i32 %d, i32 %b)
  %g = call i32 asm alignstack inteldialect "mov $0, $1", "=r,r"(i32 %e)
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  call void @may_throw()
  call void @may_throw()
    nounwind
  invoke void @may_throw()
          to label %again unwind label %pad

again:                                            ; preds = %entry
  invoke void @may_throw()
          to label %done unwind label %pad

pad:                                              ; preds = %again, %entry
  %caught = landingpad { ptr, i32 } cleanup catch ptr @basket filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught

done:                                             ; preds = %again
  ret i32 %g
}

define i32 @forward(ptr %p, ...) {
  %r = musttail call i32 (ptr, ...) @count(ptr %p, ...)
  ret i32 %r
}

define void @funclets() personality ptr @unwinder {
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %tidy
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
tidy:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  ret void
}

define i32 @debugged(i32 %x, ptr %p) !dbg !10 {
    #dbg_value(i32 %x, !13, !DIExpression(), !14)
    #dbg_value(i32 %y, !13, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !14)
  %y = xor i32 %x, 0, !dbg !14
    #dbg_value(!DIArgList(i32 %x, i32 %y), !13, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !14)
    #dbg_declare(ptr %p, !13, !DIExpression(), !14)
  store i32 %y, ptr %p, align 4, !dbg !14, !DIAssignID !15
    #dbg_assign(i32 %y, !13, !DIExpression(), !15, ptr %p, !DIExpression(), !14)
    #dbg_label(!16, !14)
    #dbg_value(!{}, !13, !DIExpression(), !DILocation(line: 3, scope: !10))
  ret i32 %y, !dbg !14
}

attributes #0 = { nounwind uwtable(sync) alignstack=16 vscale_range(1,4) "denormal-fp-math"="preserve-sign,ieee" "no-builtin-sin" }
attributes #1 = { "plain" }

!llvm.dbg.cu = !{!11}
!llvm.module.flags = !{!8, !9}
!odd\20name = !{!0}

!0 = !{}
!1 = !{i8 0, i8 2, i8 8, i8 10}
!2 = !{!3, !3, i64 0}
!3 = !{!"any (thing} ; *", !4, i64 0}
!4 = !{!"root"}
!5 = !{!6}
!6 = distinct !{!6, !7}
!7 = distinct !{!7}
!8 = !{i32 2, !"Debug Info Version", i32 3}
!9 = !{i32 1, !"SemanticInterposition", i32 1}
!10 = distinct !DISubprogram(name: "debugged", file: !12, type: !DISubroutineType(types: !0), spFlags: DISPFlagDefinition, unit: !11)
!11 = distinct !DICompileUnit(language: DW_LANG_C11, file: !12, emissionKind: FullDebug)
!12 = !DIFile(filename: "shop).c", directory: "/a/*/b")
!13 = !DILocalVariable(name: "x", scope: !10)
!14 = !DILocation(line: 2, scope: !10)
!15 = distinct !DIAssignID()
!16 = !DILabel(scope: !10, name: "here", file: !12, line: 3)

^0 = module: (path: "shop.o", hash: (0, 0, 0, 0, 0))
^1 = blockcount: 0
