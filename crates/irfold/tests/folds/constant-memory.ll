declare void @use(...)

@primes = constant [5 x i16] [i16 3, i16 7, i16 19, i16 31, i16 900]
@records = constant [2 x { float, i32 }] [{ float, i32 } { float 2.5, i32 1 }, { float, i32 } { float 2.5, i32 8 }]
@names = constant [2 x ptr] [ptr @primes, ptr @records]
@blank = constant [90 x i64] zeroinitializer
@replaceable = weak constant [2 x i8] zeroinitializer

declare ptr @llvm.launder.invariant.group.p0(ptr)

define void @part_of_a_table(i64 %n) {
  %i = and i64 %n, 3  ; dead
  %at = getelementptr inbounds i16, ptr @primes, i64 %i  ; dead
  %prime = load i16, ptr %at  ; dead
  %r1 = icmp ult i16 %prime, 32  ; => true by decided_comparison
  call void (...) @use(i1 %r1)
  %r2 = and i16 %prime, 3  ; => 3 by and_keeps_all
  call void (...) @use(i16 %r2)
  ret void
}

define void @whole_table(i64 %i) {
  %at = getelementptr inbounds i16, ptr @primes, i64 %i
  %prime = load i16, ptr %at
  %r1 = icmp ult i16 %prime, 32
  call void (...) @use(i1 %r1)
  %r2 = icmp ult i16 %prime, 901  ; => true by decided_comparison
  call void (...) @use(i1 %r2)
  %slot = getelementptr inbounds ptr, ptr @names, i64 %i  ; dead
  %name = load ptr, ptr %slot  ; dead
  %r3 = icmp eq ptr %name, null  ; => false by decided_comparison
  call void (...) @use(i1 %r3)
  ret void
}

define void @one_value(i64 %i) {
  %field = getelementptr inbounds { float, i32 }, ptr @records, i64 %i, i32 0  ; dead
  %r1 = load float, ptr %field  ; => 2.500000e+00 by constant_memory
  call void (...) @use(float %r1)
  %anywhere = getelementptr i8, ptr @blank, i64 %i
  %r2 = load i32, ptr %anywhere  ; => 0 by constant_memory
  call void (...) @use(i32 %r2)
  %r3 = load volatile i32, ptr %anywhere
  call void (...) @use(i32 %r3)
  %weak = getelementptr i8, ptr @replaceable, i64 %i
  %r4 = load i8, ptr %weak
  call void (...) @use(i8 %r4)
  ret void
}

define void @laundered() {
  %same = call ptr @llvm.launder.invariant.group.p0(ptr @primes)  ; dead
  %third = getelementptr i16, ptr %same, i64 2  ; dead
  %r1 = load i16, ptr %third  ; => 19 by constant_memory
  call void (...) @use(i16 %r1)
  ret void
}
; ---
; What one function finds of a table does not carry over to one that allows code at null.
@labels = constant [2 x ptr] [ptr blockaddress(@jump, %near), ptr blockaddress(@jump, %far)]

define void @jump(ptr %to) {
  indirectbr ptr %to, [label %near, label %far]
near:
  ret void
far:
  ret void
}

define i1 @never_null(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @labels, i64 %i  ; dead
  %label = load ptr, ptr %at  ; dead
  %r = icmp eq ptr %label, null  ; => false by decided_comparison
  ret i1 %r
}

define i1 @perhaps_null(i64 %i) null_pointer_is_valid {
  %at = getelementptr inbounds ptr, ptr @labels, i64 %i
  %label = load ptr, ptr %at
  %r = icmp eq ptr %label, null
  ret i1 %r
}
; ---
; A load that stays may see anything in undef and in padding, so the masks do something.
declare void @use(...)
@defined = constant [2 x [2 x i8]] [[2 x i8] [i8 1, i8 0], [2 x i8] [i8 7, i8 0]]
@bytes = constant [2 x [2 x i8]] [[2 x i8] [i8 1, i8 undef], [2 x i8] [i8 7, i8 undef]]
@lanes = constant [2 x <2 x i8>] [<2 x i8> <i8 1, i8 undef>, <2 x i8> <i8 7, i8 undef>]
@between = constant [2 x { i8, i16 }] [{ i8, i16 } { i8 1, i16 0 }, { i8, i16 } zeroinitializer]
@after = constant [2 x i24] [i24 1, i24 7]
@alike = constant [2 x [2 x i8]] [[2 x i8] [i8 1, i8 undef], [2 x i8] [i8 1, i8 undef]]

define void @masks(i64 %i) {
  %defined.at = getelementptr inbounds i16, ptr @defined, i64 %i
  %defined.entry = load i16, ptr %defined.at
  %defined = and i16 %defined.entry, 255  ; => %defined.entry by and_keeps_all
  call void (...) @use(i16 %defined)
  %bytes.at = getelementptr inbounds i16, ptr @bytes, i64 %i
  %bytes.entry = load i16, ptr %bytes.at
  %bytes = and i16 %bytes.entry, 255
  call void (...) @use(i16 %bytes)
  %lanes.at = getelementptr inbounds i16, ptr @lanes, i64 %i
  %lanes.entry = load i16, ptr %lanes.at
  %lanes = and i16 %lanes.entry, 255
  call void (...) @use(i16 %lanes)
  %between.at = getelementptr inbounds i32, ptr @between, i64 %i
  %between.entry = load i32, ptr %between.at
  %between = and i32 %between.entry, 255
  call void (...) @use(i32 %between)
  %after.at = getelementptr inbounds i32, ptr @after, i64 %i
  %after.entry = load i32, ptr %after.at
  %after = and i32 %after.entry, 255
  call void (...) @use(i32 %after)
  ret void
}

; One that goes can pick a value for them.
define i16 @replaced(i64 %i) {
  %at = getelementptr inbounds i16, ptr @alike, i64 %i  ; dead
  %entry = load i16, ptr %at  ; => 1 by constant_memory
  ret i16 %entry
}
