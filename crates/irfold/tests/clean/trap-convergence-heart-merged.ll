; A convergence.loop call must be the first convergent call of its block, so the two blocks cannot simply be merged.
define i1 @vote(i1 %mine) convergent {
top:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %once
once:
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %some = call i1 @any_lane(i1 %mine) [ "convergencectrl"(token %inner) ]
  br i1 false, label %once, label %out
out:
  ret i1 %some
}
declare i1 @any_lane(i1) convergent
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
