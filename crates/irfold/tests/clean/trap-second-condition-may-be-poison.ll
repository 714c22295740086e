; The second condition may be poison when the first is false, so the two must not be joined by a plain and or or.
define void @both(i1 %safe, i1 %risky) {
top:
  br i1 %safe, label %then, label %out
then:
  br i1 %risky, label %act, label %out
act:
  call void @note()
  br label %out
out:
  ret void
}
declare void @note()
