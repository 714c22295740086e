; %hop is empty, but its address is in the table: the jump through the table must still be able to pass 6 to @note.
@table = global [2 x ptr] [ptr blockaddress(@run, %hop), ptr blockaddress(@run, %stop)]
define void @run(i32 %mode, ptr %to) {
top:
  switch i32 %mode, label %join [ i32 3, label %jump
                                  i32 8, label %hop ]
jump:
  indirectbr ptr %to, [label %hop, label %stop]
hop:
  %from = phi i32 [ 5, %top ], [ 6, %jump ]
  br label %join
join:
  %n = phi i32 [ 4, %top ], [ %from, %hop ]
  call void @note(i32 %n)
  br label %stop
stop:
  ret void
}
declare void @note(i32)
