; Members that are inserted into structs and arrays, and taken out again.

declare void @use(...)

define void @extract({ i8, [2 x i8] } %s, [2 x i8] %pair, i8 %x, i8 %y) {
  %inner = insertvalue [2 x i8] %pair, i8 %y, 0
  %one = insertvalue { i8, [2 x i8] } %s, [2 x i8] %inner, 1
  %two = insertvalue { i8, [2 x i8] } %one, i8 %x, 1, 1
  %a = extractvalue { i8, [2 x i8] } %two, 1, 1  ; => %x by extract_of_insert
  %b = extractvalue { i8, [2 x i8] } %two, 1, 0  ; => %y by extract_of_insert
  %c = extractvalue { i8, [2 x i8] } %two, 1
  %d = extractvalue { i8, [2 x i8] } %two, 0
  %poked = insertvalue [2 x i8] [i8 3, i8 4], i8 %x, 0  ; dead
  %e = extractvalue [2 x i8] %poked, 1  ; => 4 by extract_of_insert
  call void (...) @use(i8 %a, i8 %b, [2 x i8] %c, i8 %d, i8 %e)
  ret void
}

define void @rebuild({ ptr, i32 } %s, { ptr, i32 } %other) {
  %first = extractvalue { ptr, i32 } %s, 0
  %second = extractvalue { ptr, i32 } %s, 1
  %a = insertvalue { ptr, i32 } poison, ptr %first, 0  ; => %s by reassembled
  %b = insertvalue { ptr, i32 } undef, ptr %first, 0
  %c = insertvalue { ptr, i32 } %b, i32 %second, 1  ; => %s by pair_put_back
  %d = insertvalue { ptr, i32 } %other, i32 %second, 1
  %e = insertvalue { ptr, i32 } %other, i32 poison, 1  ; => %other by unchanged_whole
  call void (...) @use({ ptr, i32 } %a, { ptr, i32 } %b, { ptr, i32 } %c, { ptr, i32 } %d, { ptr, i32 } %e)
  ret void
}
