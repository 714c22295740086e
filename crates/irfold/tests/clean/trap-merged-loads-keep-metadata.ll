; Only the first load has !range or !nonnull, without !noundef. The value returned must come from a load without them.
define i32 @number(ptr %p) {
  %bold = load i32, ptr %p, align 4, !range !{i32 0, i32 5}
  call void (...) @note(i32 %bold)
  %plain = load i32, ptr %p, align 4
  ret i32 %plain
}
define ptr @pointer(ptr %p) {
  %bold = load ptr, ptr %p, align 8, !nonnull !{}
  call void (...) @note(ptr %bold)
  %plain = load ptr, ptr %p, align 8
  ret ptr %plain
}
declare void @note(...) memory(inaccessiblemem: readwrite)
