; PASSES: sccp

declare i1 @more()
declare void @use(i32)

; %mode changes only where it has changed already.
define i32 @constant_round_a_loop() {
top:
  br label %loop
loop:
  %mode = phi i32 [ 1, %top ], [ %next, %latch ]
  %changed = icmp ne i32 %mode, 1
  br i1 %changed, label %change, label %latch
change:
  %double = shl i32 %mode, 1
  call void @use(i32 %double)
  br label %latch
latch:
  %next = phi i32 [ %mode, %loop ], [ %double, %change ]
  %again = call i1 @more()
  br i1 %again, label %loop, label %out
out:
  ret i32 %next
}

; The first two trips look constant, and the third is not.
define i32 @changes_late() {
top:
  br label %loop
loop:
  %a = phi i32 [ 0, %top ], [ %b, %loop ]
  %b = phi i32 [ 0, %top ], [ %c, %loop ]
  %c = phi i32 [ 0, %top ], [ 7, %loop ]
  %again = call i1 @more()
  br i1 %again, label %loop, label %out
out:
  ret i32 %a
}

define float @floats_and_selects(i1 %c) {
top:
  br label %loop
loop:
  %scale = phi float [ 1.0, %top ], [ %next, %loop ]
  %square = fmul float %scale, %scale
  %next = select i1 %c, float %square, float 1.0
  %again = call i1 @more()
  br i1 %again, label %loop, label %out
out:
  ret float %next
}

; The first trip round %inner changes the phi that chose it, so the second one leaves.
define i1 @branch_lowers_its_own_condition() {
top:
  br label %outer
outer:
  %first = phi i1 [ true, %top ], [ false, %inner ]
  %again = call i1 @more()
  br i1 %again, label %inner, label %out
inner:
  %stays = phi i1 [ true, %outer ], [ false, %inner ]
  br i1 %stays, label %inner, label %outer
out:
  ret i1 %first
}
