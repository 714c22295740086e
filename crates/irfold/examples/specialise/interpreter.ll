; An interpreter for a machine with an accumulator and a counter. Its program is in another module.
%step = type { i8, i32 } ; An opcode and an argument.

@program = external global [5 x %step]
@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal fastcc i32 @run(i32 %pc, i32 %acc, i32 %counter) {
entry:
  %step = getelementptr inbounds %step, ptr @program, i32 %pc
  %opcode = load i8, ptr %step
  %field = getelementptr inbounds %step, ptr %step, i32 0, i32 1
  %argument = load i32, ptr %field
  %following = add i32 %pc, 1
  switch i8 %opcode, label %halt [
    i8 1, label %add
    i8 2, label %multiply
    i8 3, label %count.down
    i8 4, label %jump.unless.zero
  ]

add:
  %sum = add i32 %acc, %argument
  br label %next

multiply:
  %product = mul i32 %acc, %counter
  br label %next

count.down:
  %less = sub i32 %counter, 1
  br label %next

jump.unless.zero:
  %is.zero = icmp eq i32 %counter, 0
  br i1 %is.zero, label %next, label %jump

jump:
  %jumped = call fastcc i32 @run(i32 %argument, i32 %acc, i32 %counter)
  ret i32 %jumped

next:
  %new.acc = phi i32 [ %sum, %add ], [ %product, %multiply ], [ %acc, %count.down ], [ %acc, %jump.unless.zero ]
  %new.counter = phi i32 [ %counter, %add ], [ %counter, %multiply ], [ %less, %count.down ], [ %counter, %jump.unless.zero ]
  %result = call fastcc i32 @run(i32 %following, i32 %new.acc, i32 %new.counter)
  ret i32 %result

halt:
  ret i32 %acc
}

define i32 @main() {
  %five = call fastcc i32 @run(i32 0, i32 0, i32 5)
  %1 = call i32 (ptr, ...) @printf(ptr @format, i32 %five)
  %ten = call fastcc i32 @run(i32 0, i32 0, i32 10)
  %2 = call i32 (ptr, ...) @printf(ptr @format, i32 %ten)
  ret i32 0
}
