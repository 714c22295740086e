define i32 @lookup(ptr %table, i8 %key) {
  %index = zext i8 %key to i64
  %valid = icmp ult i64 %index, 256
  %slot = select i1 %valid, i64 %index, i64 0
  %at = getelementptr inbounds i32, ptr %table, i64 %slot
  %value = load i32, ptr %at
  %missing = icmp eq ptr %table, null
  %result = select i1 %missing, i32 -1, i32 %value
  ret i32 %result
}
