; Each kind of instruction, as LLVM prints it, except that attribute groups are written out.
%pair = type { i32, float }

declare fastcc signext i8 @callee(ptr, i32, ...)
declare void @plain()
declare i32 @personality(...)
declare void @llvm.metadata.user(metadata, metadata)

define void @values(i32 %a, float %x, <2 x i32> %v, %pair %s, ptr %p, ptr addrspace(1) %q) {
  %sum = add nuw nsw i32 %a, 1
  %negated = fneg fast float %x
  %less = icmp samesign ult i32 %a, %sum
  %ordered = fcmp nnan ord float %x, %negated
  %wide = zext nneg i32 %a to i64
  %chosen = select i1 %less, i32 %a, i32 -3, !prof !0, !my\20kind !{i8 1}
  %frozen = freeze i32 %chosen
  %lane = extractelement <2 x i32> %v, i64 %wide
  %vector = insertelement <2 x i32> %v, i32 %lane, i32 1
  %swapped = shufflevector <2 x i32> %v, <2 x i32> %vector, <2 x i32> <i32 3, i32 poison>
  %field = extractvalue %pair %s, 1
  %whole = insertvalue %pair %s, float %field, 1
  %at = getelementptr inbounds nuw %pair, ptr addrspace(1) %q, i64 %wide, i32 1
  %next = va_arg ptr %p, i32
  ret void
}

define i32 @memory(ptr %p, i32 %n) {
  %slot = alloca i32, align 4
  %many = alloca inalloca i8, i32 %n, align 1
  %error = alloca swifterror ptr, align 8
  %far = alloca i8, align 1, addrspace(5)
  %plain = load i32, ptr %p, align 4, !range !{i32 0, i32 9}
  %shared = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store volatile i32 %plain, ptr %slot, align 4
  store atomic i32 1, ptr %p unordered, align 4
  fence syncscope("singlethread") seq_cst
  %tried = cmpxchg weak volatile ptr %p, i32 0, i32 %n acq_rel monotonic, align 4
  %old = atomicrmw volatile umax ptr %p, i32 %n release, align 4
  ret i32 %old
}

define void @calls(ptr %p, i32 %n, ptr addrspace(2) %far) {
  %small = tail call fastcc signext i8 (ptr, i32, ...) @callee(ptr byval(%pair) align 8 captures(none) %p, i32 noundef %n, double 1.000000e+00) cold memory(argmem: read) "key"="value" [ "deopt"(i32 %n, ptr %p), "empty"() ]
  notail call cc 77 addrspace(2) void %far()
  %real = call nsz float %p()
  call void asm sideeffect "nop, (", "r"(i32 %n), !srcloc !0
  call void @llvm.metadata.user(metadata i32 %n, metadata !{!"a, b"})
  ret void
}

define void @forward(i32 %n, ...) {
  musttail call void (i32, ...) @forward(i32 %n, ...)
  ret void
}

define i32 @control(i32 %n, ptr %to) personality ptr @personality {
entry:
  switch i32 %n, label %jump [
    i32 1, label %call
    i32 -2, label %end
  ]
jump:
  indirectbr ptr %to, [label %call, label %asm]
call:
  invoke void @plain()
          to label %test unwind label %pad
asm:
  callbr void asm "", "!i"()
          to label %test [label %never]
test:
  br i1 true, label %end, label %never
pad:
  %thrown = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %thrown
never:
  unreachable
end:
  %result = phi i32 [ 0, %entry ], [ %n, %test ]
  ret i32 %result
}

define void @funclets(ptr %p) personality ptr @personality {
  invoke void @plain()
          to label %end unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %caught = catchpad within %switch [ptr null, i32 64, ptr %p]
  catchret from %caught to label %end
cleanup:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
end:
  br label %last
last:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2}
