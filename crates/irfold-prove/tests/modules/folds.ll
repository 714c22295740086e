declare void @new(...)
declare void @may_exit()
declare void @llvm.assume(i1)

; => proved
define void @guarded_in_a_loop(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 16
  br i1 %more, label %body, label %done
body:
  %old = and i32 %i, 15
  %next = add i32 %i, %n
  br label %head
done:
  call void (...) @new(i32 %i)
  ret void
}

; => proved
define void @unchanged_by_a_loop(i32 %x, i1 %more) {
entry:
  br label %head
head:
  %old = phi i32 [ %x, %entry ], [ %same, %head ]
  %same = or i32 %old, %x
  br i1 %more, label %head, label %done
done:
  call void (...) @new(i32 %x)
  ret void
}

; The test at the end of one turn says nothing of the next turn's value.
; => unknown
define void @earlier_turn(ptr %p) {
entry:
  br label %head
head:
  %last = phi i32 [ 0, %entry ], [ %v, %head ]
  %v = load volatile i32, ptr %p
  %old = sub i32 %v, %last
  %more = icmp eq i32 %v, 0
  br i1 %more, label %head, label %done
done:
  call void (...) @new(i32 0)
  ret void
}

; => refuted: with %x = 16, 0 becomes 16
define void @off_by_one(i32 noundef %x) {
entry:
  %small = icmp ule i32 %x, 16
  br i1 %small, label %then, label %done
then:
  %old = and i32 %x, 15
  br label %done
done:
  call void (...) @new(i32 %x)
  ret void
}

; => refuted
define void @assumed_too_late(i32 %x) {
  %old = icmp ne i32 %x, 0
  call void @may_exit()
  call void @llvm.assume(i1 %old)
  call void (...) @new(i1 true)
  ret void
}

; => unknown: a counterexample rests on the value of %v
define void @rests_on_a_load(ptr %p) {
  %v = load i32, ptr %p
  %old = and i32 %v, 1
  call void (...) @new(i32 %v)
  ret void
}

; => proved
define void @dereferenced(ptr %p) {
  store i32 0, ptr %p
  %old = icmp eq ptr %p, null
  call void (...) @new(i1 false)
  ret void
}

; => proved
define void @dead_edge(i32 %x) {
entry:
  br i1 true, label %done, label %never
never:
  br label %done
done:
  %old = phi i32 [ %x, %entry ], [ 7, %never ]
  call void (...) @new(i32 %x)
  ret void
}

; => refuted: i32 %later is not defined
define void @not_yet_defined(i32 %x) {
  %old = add i32 %x, 1
  %later = add i32 %x, 1
  call void (...) @new(i32 %later)
  ret void
}
