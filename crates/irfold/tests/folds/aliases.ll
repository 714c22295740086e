; An alias has its target's address only if the linker can change or merge neither.
declare void @use(...)
@plain = constant [2 x i8] c"\01\02"
@weak = weak constant [2 x i8] c"\01\02"
@odr = linkonce_odr constant [2 x i8] c"\01\02"
@mergeable = unnamed_addr constant [2 x i8] c"\01\02"
@of_plain = alias i8, ptr @plain
@of_weak = internal alias i8, ptr @weak
@into_weak = internal alias i8, ptr getelementptr (i8, ptr @weak, i64 1)
@of_alias = internal alias i8, ptr @of_weak
@of_odr = internal alias i8, ptr @odr
@of_mergeable = alias i8, ptr @mergeable
@unnamed = unnamed_addr alias i8, ptr @plain
@replaceable = weak alias i8, ptr @plain
@equivalent = weak_odr alias i8, ptr @plain
@chosen = ifunc void (), ptr @choose

define ptr @choose() {
  ret ptr null
}

define void @addresses(i64 %i) {
  %a = icmp eq ptr @of_plain, @plain  ; => true by constant_fold
  %b = icmp eq ptr @of_weak, @weak
  %c = icmp ugt ptr @into_weak, @weak
  %d = icmp eq ptr @of_alias, @weak
  %e = icmp eq ptr @of_odr, @odr
  %f = icmp eq ptr @of_mergeable, @mergeable
  %g = icmp eq ptr @unnamed, @plain
  %h = icmp eq ptr @replaceable, @plain
  %j = icmp eq ptr @equivalent, @plain
  call void (...) @use(i1 %a, i1 %b, i1 %c, i1 %d, i1 %e, i1 %f, i1 %g, i1 %h, i1 %j)
  %p = getelementptr i8, ptr @of_weak, i64 %i
  %q = getelementptr i8, ptr @weak, i64 %i
  %k = icmp eq ptr %p, %q
  %l = icmp eq ptr @unnamed, null  ; => false by decided_comparison
  %m = icmp eq ptr @chosen, null
  call void (...) @use(i1 %k, i1 %l, i1 %m)
  ret void
}

define void @differences() {
  %a = sub i64 ptrtoint (ptr @of_plain to i64), ptrtoint (ptr @plain to i64)  ; => 0 by constant_fold
  %b = sub i64 ptrtoint (ptr @of_weak to i64), ptrtoint (ptr @weak to i64)  ; => sub (i64 ptrtoint (ptr @of_weak to i64), i64 ptrtoint (ptr @weak to i64)) by constant_fold
  %c = sub i64 ptrtoint (ptr @unnamed to i64), ptrtoint (ptr @plain to i64)  ; => sub (i64 ptrtoint (ptr @unnamed to i64), i64 ptrtoint (ptr @plain to i64)) by constant_fold
  call void (...) @use(i64 %a, i64 %b, i64 %c)
  ret void
}

; A copy still has the same contents.
define void @contents(i64 %i) {
  %a = load i8, ptr @unnamed  ; => 1 by constant_memory
  %b = load i8, ptr @of_odr  ; => 1 by constant_memory
  %c = load i8, ptr @of_weak
  %d = load i8, ptr @replaceable
  %at = getelementptr inbounds i8, ptr @of_mergeable, i64 %i  ; dead
  %entry = load i8, ptr %at  ; dead
  %e = icmp ult i8 %entry, 3  ; => true by decided_comparison
  call void (...) @use(i8 %a, i8 %b, i8 %c, i8 %d, i1 %e)
  ret void
}
