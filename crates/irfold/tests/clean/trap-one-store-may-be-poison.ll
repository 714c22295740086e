; Without the store the slot holds undef, which must become neither poison nor a value that may be poison.
define i16 @literal(i1 %fill) {
top:
  %slot = alloca i16
  br i1 %fill, label %put, label %get
put:
  store i16 poison, ptr %slot
  br label %get
get:
  %seen = load i16, ptr %slot
  ret i16 %seen
}
define i16 @argument(i1 %fill, i16 %v) {
top:
  %slot = alloca i16
  br i1 %fill, label %put, label %get
put:
  store i16 %v, ptr %slot
  br label %get
get:
  %got = load i16, ptr %slot
  ret i16 %got
}
