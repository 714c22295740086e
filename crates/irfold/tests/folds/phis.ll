declare void @use(...)
declare i1 @again()

define void @counters(i32 %n) {
entry:
  br label %loop
loop:
  %up = phi i32 [ 0, %entry ], [ %up.next, %body ]
  %even = phi i32 [ 6, %entry ], [ %even.next, %body ]  ; dead
  %free = phi i32 [ 0, %entry ], [ %free.next, %body ]
  %more = icmp slt i32 %up, %n
  br i1 %more, label %body, label %done
body:
  %up.next = add i32 %up, 1
  %even.next = add i32 %even, 2  ; dead
  %free.next = add i32 %free, 3
  br label %loop
done:
  %natural = icmp sge i32 %up, 0  ; => true by decided_comparison
  %odd = and i32 %even, 1  ; => 0 by known_value
  %may.wrap = icmp sge i32 %free, 0
  call void (...) @use(i1 %natural, i32 %odd, i1 %may.wrap)
  ret void
}

define i1 @tested_at_the_end() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %inside = icmp ult i8 %i, 12  ; => true by decided_comparison
  %last = icmp ult i8 %i, 11
  call void (...) @use(i1 %last)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 12
  br i1 %more, label %loop, label %done
done:
  ret i1 %inside
}

define i8 @untaken_edge(i8 %a, i8 %b) {
entry:
  br i1 false, label %never, label %join
never:
  br label %join
join:
  %p = phi i8 [ %a, %never ], [ %b, %entry ]  ; => %b by trivial_phi
  ret i8 %p
}

define i8 @web(i8 %a) {
entry:
  br label %outer
outer:
  %p = phi i8 [ %a, %entry ], [ %q, %inner ]  ; => %a by trivial_phi
  br label %inner
inner:
  %q = phi i8 [ %p, %outer ], [ %same, %step ]  ; => %a by trivial_phi
  %go = call i1 @again()
  br i1 %go, label %step, label %outer
step:
  %same = or i8 %q, 0  ; => %q by or_zero
  %stay = call i1 @again()
  br i1 %stay, label %inner, label %done
done:
  ret i8 %same
}

; Poison does not refine undef.
define void @undef_arm(i1 %go, i16 %v, i16 noundef %w) {
entry:
  br i1 %go, label %side, label %out
side:
  br label %out
out:
  %p = phi i16 [ %v, %side ], [ undef, %entry ]
  %q = phi i16 [ %w, %side ], [ undef, %entry ]  ; => %w by trivial_phi
  call void (...) @use(i16 %p, i16 %q)
  ret void
}

define void @tested_value(i8 %n) {
entry:
  %four = icmp eq i8 %n, 4
  br i1 %four, label %side, label %out
side:
  br label %out
out:
  %p = phi i8 [ 4, %side ], [ %n, %entry ]  ; => %n by phi_of_tested_value
  %q = phi i1 [ true, %side ], [ false, %entry ]  ; => %four by phi_of_tested_value
  %r = phi i8 [ 5, %side ], [ %n, %entry ]
  call void (...) @use(i8 %p, i1 %q, i8 %r)
  ret void
}

; %old is the %new of the trip before, of which this trip's test says nothing.
define i1 @earlier_trip(ptr %source) {
entry:
  br label %loop
loop:
  %old = phi i8 [ 0, %entry ], [ %new, %loop ]
  %new = load volatile i8, ptr %source
  %big = icmp ugt i8 %new, 9
  %go = call i1 @again()
  %stay = or i1 %go, %big
  br i1 %stay, label %loop, label %done
done:
  %r = icmp ult i8 %old, 10
  ret i1 %r
}

define i8 @unreachable_cycle() {
entry:
  ret i8 0
never:
  %a = add i8 %b, 0  ; => %b by add_zero
  %b = or i8 %a, 0  ; => poison by unreachable_cycle
  ret i8 %b
}

; `while (done == 0 && more())`: the latch tests a phi, whose value tells that `%next` was zero.
define i8 @kept_by_a_short_circuit(ptr %p) {
entry:
  br label %loop
loop:
  %done = phi i8 [ 0, %entry ], [ %next, %latch ]  ; => 0 by known_value
  store volatile i8 %done, ptr %p
  %byte = load volatile i8, ptr %p
  %next = and i8 %byte, 1
  %stop = icmp ne i8 %next, 0
  br i1 %stop, label %latch, label %ask
ask:
  %more = load volatile i1, ptr %p
  br label %latch
latch:
  %again = phi i1 [ false, %loop ], [ %more, %ask ]
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %next
}

; Nothing reads `%i` after its second test, but that bounds `%a`.
define i1 @a_test_on_a_counter_tells_of_another_value(i32 noundef %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  %below = icmp ult i32 %a, %i
  br i1 %below, label %then, label %else
then:
  %few = icmp ult i32 %i, 10
  br i1 %few, label %both, label %else
both:
  %small = icmp ult i32 %a, 10  ; => true by decided_comparison
  ret i1 %small
else:
  ret i1 false
}

define i1 @one_counter_bounds_its_twin() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %twin = phi i32 [ 0, %entry ], [ %next, %body ]  ; dead
  %more = icmp ult i32 %i, 10
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  %small = icmp ult i32 %twin, 100  ; => true by decided_comparison
  ret i1 %small
}

; The mask keeps all of `%x` along each edge, for a different reason.
define i8 @same_result_on_each_edge(i1 %c, i8 %x) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %mask = phi i8 [ -1, %entry ], [ %x, %other ]  ; dead
  %kept = and i8 %mask, %x  ; => %x by thread_over_phi
  ret i8 %kept
}

; The value from the back edge is not zero on that edge, though the loop's guess cannot tell.
define i1 @tested_on_each_edge(i32 %first, ptr %p) {
entry:
  %none = icmp eq i32 %first, 0
  br i1 %none, label %stop, label %loop
loop:
  %count = phi i32 [ %first, %entry ], [ %next, %latch ]  ; dead
  %more = call i1 @again()
  br i1 %more, label %read, label %done
read:
  %next = load i32, ptr %p
  %empty = icmp eq i32 %next, 0
  br i1 %empty, label %stop, label %latch
latch:
  br label %loop
done:
  %r = icmp eq i32 %count, 0  ; => false by thread_over_phi
  ret i1 %r
stop:
  ret i1 true
}
