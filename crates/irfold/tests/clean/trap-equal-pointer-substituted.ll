; %p may equal the end of @left and yet point into another object, so the store must still go through %p.
@left = global [4 x i8] zeroinitializer
define void @poke(ptr %p) {
top:
  %same = icmp eq ptr %p, getelementptr (i8, ptr @left, i64 4)
  br i1 %same, label %put, label %out
put:
  store i8 3, ptr %p
  br label %out
out:
  ret void
}
