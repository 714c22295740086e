; Several edges of the switch reach %join, and some are dead. The phi must keep one entry for each edge that is left.
define i32 @sort(i8 %n, i32 %v) {
top:
  %low = and i8 %n, 3
  switch i8 %low, label %join [ i8 0, label %side
                                i8 1, label %join
                                i8 2, label %join
                                i8 3, label %join
                                i8 64, label %join ]
side:
  call void @note(i32 %v)
  br label %join
join:
  %p = phi i32 [ %v, %top ], [ %v, %top ], [ %v, %top ], [ %v, %top ], [ %v, %top ], [ 9, %side ]
  ret i32 %p
}
declare void @note(i32)
