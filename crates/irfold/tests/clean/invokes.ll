; PASSES: simplifycfg
declare i32 @quiet() nounwind
declare i32 @throws()
declare i32 @personality(...)

define i32 @cannot_unwind() personality ptr @personality {
  %a = invoke fastcc noundef i32 @quiet() to label %next unwind label %pad, !prof !0
next:
  %b = invoke i32 @throws() to label %end unwind label %pad
end:
  ret i32 %a
pad:
  %from = phi i32 [ 1, %0 ], [ 2, %next ]
  %thrown = landingpad { ptr, i32 } catch ptr null
  ret i32 %from
}

define i32 @only_passes_on() personality ptr @personality {
  %a = invoke i32 @throws() to label %end unwind label %pad
end:
  ret i32 %a
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

!0 = !{!"branch_weights", i32 9, i32 1}
