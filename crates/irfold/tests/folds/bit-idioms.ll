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
