; With a ThinLTO summary and hash.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@hidden = internal global i32 7
@table = internal constant [1 x ptr] [ptr @hidden]
@labels = constant [1 x ptr] [ptr blockaddress(@jumps, %far)]

; It comes to name @hidden, which its summary does not list.
define ptr @through_table() {
  %entry = load ptr, ptr @table, align 8
  ret ptr %entry
}

; Its first blocks merge, so the one whose address is taken moves.
define i32 @jumps(ptr %to, ptr %out) {
  br label %near
near:
  store ptr blockaddress(@jumps, %other), ptr %out, align 8
  indirectbr ptr %to, [label %far, label %other]
far:
  ret i32 1
other:
  ret i32 2
}

; It is copied, apart from this address.
define ptr @where() {
  ret ptr blockaddress(@jumps, %other)
}

; The folded address has an index of a type that the module lacks.
define ptr addrspace(270) @new_type() {
  %field = getelementptr [4 x i32], ptr addrspace(270) null, i1 false, i2 1
  ret ptr addrspace(270) %field
}

define range(i8 -1, 5) i8 @scoped(ptr captures(address) %p, ptr initializes((0, 4), (8, 12)) %out, i100 range(i100 -1, 5) %wide) memory(argmem: readwrite) uwtable {
  %byte = load i8, ptr %p, align 1, !range !0, !note !1
  %small = and i8 %byte, 3
  ret i8 %small
}

!0 = !{i8 0, i8 4}
!1 = distinct !{!1, !"only here", !0}
