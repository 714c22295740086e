declare void @use(...)
declare i16 @llvm.fshl.i16(i16, i16, i16)
declare i16 @llvm.ctpop.i16(i16)

define void @lowest_set_bit(i16 %x) {
  %minus = sub i16 0, %x  ; dead
  %bit = and i16 %minus, %x  ; dead
  %count = call i16 @llvm.ctpop.i16(i16 %bit)  ; dead
  %several = icmp ugt i16 %count, 1  ; => false by decided_comparison
  call void (...) @use(i1 %several)
  ret void
}

define void @mask_through_lowest_set_bit(i16 %n) {
  %x = or i16 %n, 16  ; dead
  %less = add i16 %x, -1  ; dead
  %mask = xor i16 %x, %less  ; dead
  %high = lshr i16 %mask, 5  ; => 0 by known_value
  call void (...) @use(i16 %high)
  ret void
}

define void @odd_step(i16 %x) {
  %next = add i16 %x, 7  ; dead
  %both = and i16 %x, %next  ; dead
  %odd = trunc i16 %both to i1  ; => false by known_value
  call void (...) @use(i1 %odd)
  ret void
}

define void @zero_moved_away_and_rotated(i16 %x, i16 %turn) {
  %zero = icmp eq i16 %x, 0  ; dead
  %fix = zext i1 %zero to i16  ; dead
  %some = sub i16 %x, %fix  ; dead
  %turned = call i16 @llvm.fshl.i16(i16 %some, i16 %some, i16 %turn)  ; dead
  %none = icmp eq i16 %turned, 0  ; => false by decided_comparison
  call void (...) @use(i1 %none)
  ret void
}

; With few possible factors, each product is tried.
define void @few_products(i16 %n) {
  %four = and i16 %n, 4  ; dead
  %factor = or i16 %four, 3  ; dead
  %product = mul i16 %factor, 11  ; dead
  %even = and i16 %product, 18  ; => 0 by known_value
  call void (...) @use(i16 %even)
  ret void
}

; The oldest form of the bit counts has no flag.
declare i16 @llvm.cttz.i16(i16)

define void @count_without_flag(i16 noundef %x) {
  %count = call i16 @llvm.cttz.i16(i16 %x)  ; dead
  %frozen = freeze i16 %count  ; => %count by freeze_of_defined
  %high = lshr i16 %frozen, 5  ; => 0 by known_value
  %all = call i16 @llvm.cttz.i16(i16 0)  ; => 16 by constant_fold
  call void (...) @use(i16 %high, i16 %all)
  ret void
}
; ---
declare void @use(...)

; Casts that lose nothing, by the known bits, and ones that lose a bit.
define void @narrow_and_back(i32 %x, i16 %y, i1 %c) {
  %byte = and i32 %x, 255
  %a = trunc i32 %byte to i8
  %a.back = zext i8 %a to i32  ; => %byte by zext_of_small
  %a.signed = sext i8 %a to i32
  %wide = sext i16 %y to i32
  %tenth = sdiv i32 %wide, 10
  %b = trunc i32 %tenth to i16
  %b.back = sext i16 %b to i32  ; => %tenth by sext_of_small
  %b.unsigned = zext i16 %b to i32
  %bit = and i32 %x, 1
  %set = icmp ne i32 %bit, 0  ; dead
  %bit.back = zext i1 %set to i32  ; => %bit by zext_of_bit
  %tag = select i1 %c, i64 1, i64 0  ; dead
  %some = trunc nuw i64 %tag to i1  ; => %c by trunc_of_tag
  call void (...) @use(i32 %a.back, i32 %a.signed, i32 %b.back, i32 %b.unsigned, i32 %bit.back, i1 %some)
  ret void
}

; A pair that is packed into one integer, and taken apart again. With less of a shift, the fields overlap.
define void @packed(i32 %low, i32 %high) {
  %l = zext i32 %low to i64
  %h = zext i32 %high to i64
  %placed = shl i64 %h, 32  ; dead
  %pair = or i64 %placed, %l  ; dead
  %first = trunc i64 %pair to i32  ; => %low by trunc_of_fields
  %upper = lshr i64 %pair, 32  ; => %h by lshr_of_small_fields
  %second = trunc i64 %upper to i32  ; => %high by trunc_of_extension
  %near = shl i64 %h, 31
  %mixed = or i64 %near, %l
  %mixed.first = trunc i64 %mixed to i32
  %mixed.upper = lshr i64 %mixed, 31
  call void (...) @use(i32 %first, i32 %second, i32 %mixed.first, i64 %mixed.upper)
  ret void
}
