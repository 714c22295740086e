; The inner pointer is dereferenceable only when %full, so the load through it must stay behind the branch.
define i32 @peek(i1 %full, ptr align 8 dereferenceable(16) %box) nofree nosync {
top:
  br i1 %full, label %open, label %out
open:
  %item = load ptr, ptr %box, align 8, !dereferenceable !{i64 4}, !align !{i64 4}
  %n = load i32, ptr %item, align 4
  br label %out
out:
  %r = phi i32 [ %n, %open ], [ -1, %top ]
  ret i32 %r
}
