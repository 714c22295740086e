; A volatile store need not return (it may reset the machine), so it stays although unreachable follows it.
define void @reset(ptr %port, i1 %now) {
top:
  br i1 %now, label %go, label %out
go:
  store volatile i32 165, ptr %port
  unreachable
out:
  ret void
}
