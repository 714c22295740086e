declare void @use(i32)

define void @tested_twice(i32 %x) {
top:
  %small = icmp ult i32 %x, 4
  br i1 %small, label %inside, label %out
inside:
  call void @use(i32 0)
  %again = icmp ult i32 %x, 4
  br i1 %again, label %sure, label %never
never:
  call void @use(i32 1)
  br label %out
sure:
  call void @use(i32 2)
  br label %out
out:
  ret void
}

define void @cases_out_of_range(i32 %x) {
top:
  %low = and i32 %x, 3
  switch i32 %low, label %rest [ i32 0, label %zero
                                 i32 1, label %one
                                 i32 9, label %never ]
zero:
  call void @use(i32 0)
  ret void
one:
  call void @use(i32 1)
  ret void
never:
  call void @use(i32 9)
  ret void
rest:
  call void @use(i32 2)
  ret void
}
