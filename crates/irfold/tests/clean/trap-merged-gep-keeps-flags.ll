; Only the first gep is inbounds nuw, and it may be poison harmlessly. The pointer returned must come from a gep without flags.
define ptr @step(ptr %p, i64 %n) {
  %bold = getelementptr inbounds nuw i16, ptr %p, i64 %n
  call void @note(ptr %bold)
  %plain = getelementptr i16, ptr %p, i64 %n
  ret ptr %plain
}
declare void @note(ptr)
