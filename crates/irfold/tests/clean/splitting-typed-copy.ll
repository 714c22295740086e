; What is left of the copy takes pointers of the types that the intrinsic has.
; PASSES: sroa
declare void @llvm.memcpy.p0i32.p0i32.i64(i32*, i32*, i64, i1)
define i32 @f(i32* %in, i32* %out, i32 %x) {
  %s = alloca [16 x i32]
  %p = getelementptr [16 x i32], [16 x i32]* %s, i64 0, i64 0
  %q = getelementptr i32, i32* %p, i64 1
  call void @llvm.memcpy.p0i32.p0i32.i64(i32* %q, i32* %in, i64 60, i1 false)
  store i32 %x, i32* %p
  %a = load i32, i32* %p
  store i32 %a, i32* %p
  %b = load i32, i32* %p
  store i32 %b, i32* %p
  %c = load i32, i32* %p
  store i32 %c, i32* %p
  %d = load i32, i32* %p
  call void @llvm.memcpy.p0i32.p0i32.i64(i32* %out, i32* %p, i64 64, i1 false)
  ret i32 %d
}
