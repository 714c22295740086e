; PASSES: adce
; The unused cycle goes. The loop stays, and nothing is folded.
define i32 @f(i32 %x, i1 %more) {
entry:
  %same = add i32 %x, 0
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  br i1 %more, label %loop, label %end
end:
  ret i32 %same
}
