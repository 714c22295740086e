; Volatile accesses to a stack slot all stay, in order, even a store that is overwritten and a load that is unused.
define i32 @spin() {
  %slot = alloca i32
  store volatile i32 4, ptr %slot
  store volatile i32 5, ptr %slot
  %unused = load volatile i32, ptr %slot
  %last = load volatile i32, ptr %slot
  ret i32 %last
}
