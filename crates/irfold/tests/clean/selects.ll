; PASSES: simplifycfg
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %yes, label %no, !prof !0
yes:
  %more = add nsw i32 %x, 1, !dbg !1
    #dbg_value(i32 %more, !1, !DIExpression(), !1)
  br label %join
no:
  %half = sdiv i32 %x, 2
    #dbg_value(i32 7, !1, !DIExpression(), !1)
  br label %join
join:
  %r = phi i32 [ %more, %yes ], [ %half, %no ]
  ret i32 %r
}

define i32 @triangle(i1 %c, i32 %x) {
entry:
  br i1 %c, label %join, label %no
no:
  %negated = sub i32 0, %x
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %negated, %no ]
  ret i32 %r
}

; Each of these may be undefined behaviour where its side is not taken.
define i32 @unsafe(i1 %c, i1 %d, i32 %x, ptr %p) {
entry:
  br i1 %c, label %divides, label %middle
divides:
  %quotient = sdiv i32 %x, -1
  br label %middle
middle:
  %first = phi i32 [ %quotient, %divides ], [ 0, %entry ]
  br i1 %d, label %loads, label %end
loads:
  %loaded = load i32, ptr %p
  br label %end
end:
  %second = phi i32 [ %loaded, %loads ], [ %first, %middle ]
  ret i32 %second
}

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{}
