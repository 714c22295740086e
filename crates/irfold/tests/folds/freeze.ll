; A freeze goes when its operand is neither undef nor poison.

declare void @use(...)
declare void @demand(i32 noundef)
declare void @may_not_return()

define void @operations(i32 noundef %x, <2 x i32> noundef %v, i32 %any) {
  %wraps = mul i32 %x, 5
  %a = freeze i32 %wraps  ; => %wraps by freeze_of_defined
  %flagged = mul nsw i32 %x, 5
  %b = freeze i32 %flagged
  %short = shl i32 %x, 31
  %c = freeze i32 %short  ; => %short by freeze_of_defined
  %long = shl i32 1, %x
  %d = freeze i32 %long
  %one = insertelement <2 x i32> poison, i32 %x, i32 0
  %e = freeze <2 x i32> %one
  %all = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  %f = freeze <2 x i32> %all  ; => %all by freeze_of_defined
  %lane = extractelement <2 x i32> %v, i32 %x
  %g = freeze i32 %lane
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, <2 x i32> %e, <2 x i32> %f, i32 %g)
  ret void
}

define void @cycles(i32 noundef %start, i32 %any, i1 %again) {
entry:
  br label %loop
loop:
  %clean = phi i32 [ %start, %entry ], [ %clean.next, %loop ]
  %tainted = phi i32 [ %start, %entry ], [ %tainted.next, %loop ]
  %a = freeze i32 %clean  ; => %clean by freeze_of_defined
  %b = freeze i32 %tainted
  %clean.next = add i32 %clean, 3
  %tainted.next = add i32 %tainted, %any
  %c = freeze i32 %tainted.next
  call void (...) @use(i32 %a, i32 %b, i32 %c)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @later_use(i32 %x, i32 %y) {
  %a = freeze i32 %x  ; => %x by freeze_of_defined
  %b = freeze i32 %y
  call void @demand(i32 %x)
  %c = freeze i32 %y  ; => %y by freeze_of_defined
  call void @demand(i32 %y)
  call void (...) @use(i32 %a, i32 %b, i32 %c)
  ret void
}

define void @dominating_use(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %tested, label %join
tested:
  call void @llvm.assume(i1 true) [ "noundef"(i32 %x) ]
  %a = freeze i32 %x  ; => %x by freeze_of_defined
  call void (...) @use(i32 %a)
  br label %join
join:
  %b = freeze i32 %x
  %d = freeze i1 %c  ; => %c by freeze_of_defined
  call void (...) @use(i32 %b, i1 %d)
  ret void
}

; A divisor is not poison, but some of its bits may be undef.
define void @divisor(i32 %x, i32 %y, i1 %c) {
  %q = udiv i32 %x, %y
  %a = freeze i32 %y
  %b = select i1 %c, i32 %y, i32 undef  ; => %y by select_undef_arm
  %d = select i1 %c, i32 %x, i32 undef
  call void (...) @use(i32 %q, i32 %a, i32 %b, i32 %d)
  ret void
}
; ---
declare void @use(...)
declare i1 @more()

; Unless it is poison, %kept is at least 128. Once %next is %z, it is never poison and may be less.
define void @refined_round_a_loop(i8 noundef %z) {
entry:
  br label %loop
loop:
  %kept = phi i8 [ 200, %entry ], [ %next, %loop ]
  %less = sub i8 %z, 128  ; dead
  %next = add nuw i8 %less, 128  ; => %z by add_of_sub
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  %frozen = freeze i8 %kept  ; => %kept by freeze_of_defined
  %high = icmp uge i8 %frozen, 128
  call void (...) @use(i8 %frozen, i1 %high)
  ret void
}

; An argument that breaks its attribute is poison, or with `noundef` undefined behaviour.
define void @restricted_argument(i8 noundef %x) {
  %loose = call i8 @llvm.ctpop.i8(i8 range(i8 1, 0) %x)
  %a = freeze i8 %loose
  %zero = icmp eq i8 %x, 0
  %b = select i1 %zero, i8 0, i8 %loose
  call void (...) @use(i8 %a, i8 %b)
  %strict = call i8 @llvm.ctpop.i8(i8 noundef range(i8 1, 0) %x)
  %c = freeze i8 %strict  ; => %strict by freeze_of_defined
  call void (...) @use(i8 %c)
  ret void
}
