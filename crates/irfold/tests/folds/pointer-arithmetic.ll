declare void @use(...)

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

define void @unmoved(ptr %p, i64 %i) {
  %r1 = getelementptr { i16, i16 }, ptr %p, i64 0, i32 0  ; => %p by gep_zero
  call void (...) @use(ptr %r1)
  %r2 = getelementptr [0 x i32], ptr %p, i64 %i  ; => %p by unmoved_pointer
  call void (...) @use(ptr %r2)
  %on = getelementptr i32, ptr %p, i64 3  ; dead
  %r3 = getelementptr i8, ptr %on, i64 -12  ; => %p by unmoved_pointer
  call void (...) @use(ptr %r3)
  %r4 = getelementptr { i16, i16 }, ptr %p, i64 0, i32 1
  call void (...) @use(ptr %r4)
  ret void
}

define void @differences(ptr %p, i64 %i) {
  %row = getelementptr [10 x i16], ptr %p, i64 %i, i64 2  ; dead
  %same = getelementptr [10 x i16], ptr %p, i64 %i  ; dead
  %byte = getelementptr i8, ptr %p, i64 %i  ; dead
  %a = ptrtoint ptr %row to i64  ; dead
  %b = ptrtoint ptr %same to i64  ; dead
  %c = ptrtoint ptr %byte to i64  ; dead
  %d = ptrtoint ptr %p to i64  ; dead
  %r1 = sub i64 %b, %a  ; => -4 by address_arithmetic
  call void (...) @use(i64 %r1)
  %r2 = sub i64 %c, %d  ; => %i by address_arithmetic
  call void (...) @use(i64 %r2)
  ret void
}

; Without inbounds the address may wrap, which a wider difference would show.
define void @wide_difference(ptr %p) {
  %wraps = getelementptr i8, ptr %p, i64 6
  %stays = getelementptr inbounds i8, ptr %p, i64 6  ; dead
  %a = ptrtoint ptr %wraps to i128
  %b = ptrtoint ptr %stays to i128  ; dead
  %c = ptrtoint ptr %p to i128
  %r1 = sub i128 %a, %c
  call void (...) @use(i128 %r1)
  %r2 = sub i128 %b, %c  ; => 6 by address_arithmetic
  call void (...) @use(i128 %r2)
  ret void
}

; Only a pointer into the same object can stand for the sum, and only if no remainder is lost.
define void @there_and_back(ptr %p, ptr %stranger, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %stranger to i64
  %far = sub i64 %to, %from
  %r1 = getelementptr i8, ptr %p, i64 %far
  call void (...) @use(ptr %r1)
  %r2 = ptrtoint ptr %r1 to i64  ; => %to by address_arithmetic
  call void (...) @use(i64 %r2)
  %s = getelementptr i16, ptr %q, i64 %n
  %end = ptrtoint ptr %s to i64
  %bytes = sub i64 %end, %from
  %whole = sdiv exact i64 %bytes, 6  ; dead
  %r3 = getelementptr [3 x i16], ptr %p, i64 %whole  ; => %s by address_arithmetic
  call void (...) @use(ptr %r3)
  %rounded = sdiv i64 %bytes, 6
  %r4 = getelementptr [3 x i16], ptr %p, i64 %rounded
  call void (...) @use(ptr %r4)
  ret void
}

define void @round_trips(ptr %p, i32 %n) {
  %all = ptrtoint ptr %p to i64  ; dead
  %r1 = inttoptr i64 %all to ptr  ; => %p by pointer_of_address
  call void (...) @use(ptr %r1)
  %part = ptrtoint ptr %p to i32
  %r2 = inttoptr i32 %part to ptr
  call void (...) @use(ptr %r2)
  %made = inttoptr i32 %n to ptr  ; dead
  %r3 = ptrtoint ptr %made to i32  ; => %n by address_of_integer
  call void (...) @use(i32 %r3)
  ret void
}

define void @alignment(ptr align 32 %p, i64 %i) {
  %field = getelementptr { i32, i32 }, ptr %p, i64 %i, i32 1
  %address = ptrtoint ptr %field to i64
  %r1 = and i64 %address, 7  ; => 4 by known_value
  call void (...) @use(i64 %r1)
  %r2 = and i64 %address, 15
  call void (...) @use(i64 %r2)
  %r3 = call ptr @llvm.ptrmask.p0.i64(ptr %field, i64 -4)  ; => %field by ptrmask_keeps_all
  call void (...) @use(ptr %r3)
  %r4 = call ptr @llvm.ptrmask.p0.i64(ptr %field, i64 -8)
  call void (...) @use(ptr %r4)
  ret void
}
define void @undef_base(i64 %i) {
  %a = getelementptr i8, ptr undef, i64 %i  ; => undef by undef_pointer
  %b = call ptr @llvm.ptrmask.p0.i64(ptr undef, i64 %i)  ; => null by ptrmask_of_undef
  call void (...) @use(ptr %a, ptr %b)
  ret void
}

; ---
; A typed pointer is replaced only by one of its own type.
declare void @use(...)

define void @typed([4 x i8]* %p) {
  %same = getelementptr [4 x i8], [4 x i8]* %p, i64 0  ; => %p by gep_zero
  %first = getelementptr [4 x i8], [4 x i8]* %p, i64 0, i64 0
  call void (...) @use([4 x i8]* %same, i8* %first)
  ret void
}
; ---
declare void @use(...)

; A member that takes no space leaves what follows it at the same address.
define void @past_empty_members(ptr %p, i64 %i) {
  %field = getelementptr { {}, i16, i8 }, ptr %p, i64 0, i32 1  ; => %p by unmoved_pointer
  %moved = getelementptr { {}, i16, i8 }, ptr %p, i64 0, i32 2
  %element = getelementptr { [4 x {}], i8 }, ptr %p, i64 0, i32 0, i64 %i  ; => %p by unmoved_pointer
  call void (...) @use(ptr %field, ptr %moved, ptr %element)
  ret void
}
; ---
; A cast to another address space and back gives the pointer itself. A cast on to a third does not.
define void @spaces(ptr %p, ptr %out) {
  %there = addrspacecast ptr %p to ptr addrspace(1)
  %back = addrspacecast ptr addrspace(1) %there to ptr  ; => %p by pointer_round_trip
  %on = addrspacecast ptr addrspace(1) %there to ptr addrspace(2)
  store volatile ptr %back, ptr %out
  store volatile ptr addrspace(2) %on, ptr %out
  ret void
}
