declare void @use(...)

@own = internal global [6 x i8] zeroinitializer
@shared = global [6 x i8] zeroinitializer
@optional = extern_weak global i8
@slot = global ptr null

declare noalias ptr @make(i64) allockind("alloc")
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define void @not_null(ptr dereferenceable(2) %p, ptr %q, i64 %i) {
  %r1 = icmp eq ptr %p, null  ; => false by decided_comparison
  call void (...) @use(i1 %r1)
  %inside = getelementptr inbounds i32, ptr %p, i64 %i  ; dead
  %r2 = icmp eq ptr %inside, null  ; => false by decided_comparison
  call void (...) @use(i1 %r2)
  %anywhere = getelementptr i32, ptr %p, i64 %i
  %r3 = icmp eq ptr %anywhere, null
  call void (...) @use(i1 %r3)
  %moved = getelementptr inbounds i8, ptr %q, i64 5  ; dead
  %r4 = icmp eq ptr %moved, null  ; => false by decided_comparison
  call void (...) @use(i1 %r4)
  %r5 = icmp eq ptr @optional, null
  call void (...) @use(i1 %r5)
  ret void
}

define void @null_is_an_address(ptr dereferenceable(2) %p) null_pointer_is_valid {
  %r1 = icmp eq ptr %p, null
  call void (...) @use(i1 %r1)
  ret void
}

define void @one_base(ptr %p, i32 %small) {
  %i = zext i32 %small to i64  ; dead
  %element = getelementptr inbounds i32, ptr %p, i64 %i  ; dead
  %before = getelementptr inbounds i8, ptr %p, i64 -2
  %r1 = icmp ugt ptr %element, %before  ; => true by decided_comparison
  call void (...) @use(i1 %r1)
  %r2 = icmp sgt ptr %p, %before
  call void (...) @use(i1 %r2)
  %wrapped = getelementptr i8, ptr %p, i64 9
  %r3 = icmp ugt ptr %wrapped, %p
  call void (...) @use(i1 %r3)
  %r4 = icmp eq ptr %wrapped, %p  ; => false by decided_comparison
  call void (...) @use(i1 %r4)
  ret void
}

define void @ordered_indices(ptr %p, i64 %i, i64 %j) {
  %less = icmp slt i64 %i, %j
  br i1 %less, label %then, label %else
else:
  ret void
then:
  %a = getelementptr inbounds i16, ptr %p, i64 %i  ; dead
  %b = getelementptr inbounds i16, ptr %p, i64 %j  ; dead
  %r1 = icmp ult ptr %a, %b  ; => true by decided_comparison
  call void (...) @use(i1 %r1)
  ret void
}

define void @scan(ptr %start) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %byte = load i8, ptr %next
  %more = icmp ne i8 %byte, 0
  br i1 %more, label %loop, label %done
done:
  %r1 = icmp ugt ptr %next, %start  ; => true by decided_comparison
  call void (...) @use(i1 %r1)
  %r2 = icmp ugt ptr %at, %start
  call void (...) @use(i1 %r2)
  ret void
}

; One object may begin where another ends.
define void @separate_objects(ptr byval(i16) %copy, i64 %n) {
  %local = alloca [6 x i8]
  %i = urem i64 %n, 6  ; dead
  %inside = getelementptr i8, ptr %local, i64 %i  ; dead
  %r1 = icmp eq ptr %inside, @shared  ; => false by decided_comparison
  call void (...) @use(i1 %r1)
  %r2 = icmp eq ptr %inside, %copy  ; => false by decided_comparison
  call void (...) @use(i1 %r2)
  %end = getelementptr inbounds i8, ptr %local, i64 6
  %r3 = icmp eq ptr %end, @shared
  call void (...) @use(i1 %r3)
  ret void
}

define void @heap(i1 %which) {
  %local = alloca i32  ; dead
  %new = call ptr @make(i64 4)
  %either = select i1 %which, ptr %local, ptr @own  ; dead
  %r1 = icmp eq ptr %new, %either  ; => false by decided_comparison
  call void (...) @use(i1 %r1)
  %r2 = icmp eq ptr %new, @shared
  call void (...) @use(i1 %r2)
  ret void
}

define void @secret_allocation() {
  %hidden = call ptr @make(i64 4)
  store i32 1, ptr %hidden
  %told = call ptr @make(i64 4)
  store ptr %told, ptr @slot
  %guess = load ptr, ptr @slot, !nonnull !{}
  %r1 = icmp eq ptr %hidden, %guess  ; => false by decided_comparison
  call void (...) @use(i1 %r1)
  %r2 = icmp eq ptr %told, %guess
  call void (...) @use(i1 %r2)
  ret void
}

; Slots that are never alive together may share an address.
define void @lifetimes() {
  %outer = alloca i32  ; dead
  %first = alloca i32
  %second = alloca i32
  call void @llvm.lifetime.start.p0(ptr %outer)  ; dead
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  %r1 = icmp eq ptr %first, %second
  call void (...) @use(i1 %r1)
  %r2 = icmp eq ptr %outer, %second  ; => false by decided_comparison
  call void (...) @use(i1 %r2)
  ret void
}

; Equal addresses need not have one provenance.
define void @provenance(ptr %p, ptr %stranger, i64 %n) {
  %equal = icmp eq ptr %p, %stranger
  %r1 = select i1 %equal, ptr %p, ptr %stranger
  call void (...) @use(ptr %r1)
  %kin = getelementptr i8, ptr %p, i64 %n
  %met = icmp eq ptr %p, %kin  ; dead
  %r2 = select i1 %met, ptr %p, ptr %kin  ; => %kin by substitution
  call void (...) @use(ptr %r2)
  ret void
}

define void @no_step(ptr %p, i32 %n) {
  %none = icmp eq i32 %n, 0  ; dead
  %moved = getelementptr inbounds i16, ptr %p, i32 %n
  %either = select i1 %none, ptr %p, ptr %moved  ; => %moved by substitution
  call void (...) @use(ptr %either)
  ret void
}

define void @low_bits_differ(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i16
  %b = ptrtoint ptr %q to i16
  %same = icmp eq i16 %a, %b
  br i1 %same, label %perhaps, label %never
perhaps:
  %open = icmp eq ptr %p, %q
  call void (...) @use(i1 %open)
  ret void
never:
  %decided = icmp eq ptr %p, %q  ; => false by decided_comparison
  call void (...) @use(i1 %decided)
  ret void
}
