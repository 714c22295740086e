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

declare void @take(i8 noundef)
declare void @llvm.experimental.guard(i1, ...)
declare i32 @personality(...)

; Undefined behaviour that surely follows excuses a fold.
; => proved
define void @freeze_before_branch(i1 %x) {
  %old = freeze i1 %x
  call void (...) @new(i1 %x) nounwind willreturn
  br i1 %x, label %end, label %end
end:
  ret void
}

; => proved
define void @freeze_before_switch(i8 %x) {
  %old = freeze i8 %x
  call void (...) @new(i8 %x) nounwind willreturn
  br label %next
next:
  switch i8 %x, label %end [ i8 0, label %end ]
end:
  ret void
}

; => proved
define noundef i8 @freeze_before_return(i8 %x) {
  %old = freeze i8 %x
  call void (...) @new(i8 %x) nounwind willreturn
  ret i8 %x
}

; => proved
define void @freeze_before_indirect_call(ptr %x) {
  %old = freeze ptr %x
  call void (...) @new(ptr %x) nounwind willreturn
  call void %x()
  ret void
}

; => proved
define void @freeze_before_indirect_branch(ptr %x) {
  %old = freeze ptr %x
  call void (...) @new(ptr %x) nounwind willreturn
  indirectbr ptr %x, [label %end]
end:
  ret void
}

; => proved
define void @freeze_before_atomic(ptr %x) {
  %old = freeze ptr %x
  call void (...) @new(ptr %x) nounwind willreturn
  %a = atomicrmw add ptr %x, i8 1 seq_cst
  ret void
}

; => proved
define void @freeze_before_intrinsic(i8 %x) {
  %old = freeze i8 %x
  call void (...) @new(i8 %x) nounwind willreturn
  %a = call i8 @llvm.ctpop.i8(i8 noundef %x)
  ret void
}

; => proved
define void @freeze_before_invoke(i8 %x) personality ptr @personality {
  %old = freeze i8 %x
  call void (...) @new(i8 %x) nounwind willreturn
  invoke void @take(i8 %x) to label %end unwind label %pad
pad:
  %l = landingpad ptr cleanup
  ret void
end:
  ret void
}

; => proved
define void @poison_that_reaches_a_later_store(i64 %x, ptr %p, i1 %c) {
  %old = select i1 %c, i64 %x, i64 undef
  call void (...) @new(i64 %x) nounwind willreturn
  br label %next
next:
  %q = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %q
  ret void
}

; => proved
define void @first_turn_of_a_later_loop(i1 %x) {
entry:
  %old = freeze i1 %x
  call void (...) @new(i1 %x) nounwind willreturn
  br label %head
head:
  %c = phi i1 [ %x, %entry ], [ false, %head ]
  br i1 %c, label %head, label %end
end:
  ret void
}

; What follows must be sure to run.
; => refuted
define void @second_turn_of_a_later_loop(i1 %x, i1 %y) {
entry:
  %old = freeze i1 %x
  call void (...) @new(i1 %x) nounwind willreturn
  br label %head
head:
  %c = phi i1 [ false, %entry ], [ %x, %head ]
  br i1 %c, label %head, label %end
end:
  ret void
}

; => refuted
define void @branch_after_an_exit(i1 %x) {
  %old = freeze i1 %x
  call void (...) @new(i1 %x) nounwind willreturn
  call void @may_exit()
  br i1 %x, label %end, label %end
end:
  ret void
}

; => refuted
define void @exit_in_a_later_block(i8 %x) {
  %old = freeze i8 %x
  call void (...) @new(i8 %x) nounwind willreturn
  br label %next
next:
  call void @may_exit()
  call void @take(i8 %x)
  ret void
}

; => refuted
define void @demand_on_one_side(i8 %x, i1 %c) {
  %old = freeze i8 %x
  call void (...) @new(i8 %x) nounwind willreturn
  br i1 %c, label %yes, label %end
yes:
  call void @take(i8 %x)
  ret void
end:
  ret void
}

; => proved
define void @after_a_guard(i1 %x) {
  call void (i1, ...) @llvm.experimental.guard(i1 %x) [ "deopt"() ]
  %old = xor i1 %x, true
  call void (...) @new(i1 false)
  ret void
}

; => refuted
define void @before_a_guard(i1 %x) {
  %old = xor i1 %x, true
  call void (i1, ...) @llvm.experimental.guard(i1 %x) [ "deopt"() ]
  call void (...) @new(i1 false)
  ret void
}
