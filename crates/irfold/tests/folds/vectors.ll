; Lanes that are inserted, extracted and shuffled, and what is known of each.

declare void @use(...)

define void @extract(<4 x i16> %v, i16 %x, i32 %i) {
  %one = insertelement <4 x i16> %v, i16 %x, i32 1
  %moved = shufflevector <4 x i16> %one, <4 x i16> %v, <4 x i32> <i32 7, i32 poison, i32 undef, i32 1>
  %a = extractelement <4 x i16> %moved, i32 3  ; => %x by extract_of_insert
  %b = extractelement <4 x i16> %moved, i32 1  ; => poison by extract_of_insert
  %c = extractelement <4 x i16> %moved, i32 2  ; => undef by extract_of_insert
  %d = extractelement <4 x i16> %moved, i32 0
  %past = or i32 %i, 4  ; dead
  %e = extractelement <4 x i16> %v, i32 %past  ; => poison by no_such_lane
  %anywhere = insertelement <4 x i16> %one, i16 9, i32 %i
  %f = extractelement <4 x i16> %anywhere, i32 %i  ; => 9 by lane_just_inserted
  %g = extractelement <4 x i16> %anywhere, i32 1
  %h = extractelement <4 x i16> %v, i1 undef
  call void (...) @use(i16 %a, i16 %b, i16 %c, i16 %d, i16 %e, i16 %f, i16 %g, i16 %h)
  ret void
}

define void @insert(<2 x i8> %v, <2 x i8> noundef %w, i32 %i) {
  %lane = extractelement <2 x i8> %v, i32 %i  ; dead
  %a = insertelement <2 x i8> %v, i8 %lane, i32 %i  ; => %v by lane_put_back
  %b = insertelement <2 x i8> %v, i8 undef, i32 0
  %c = insertelement <2 x i8> %w, i8 undef, i32 0  ; => %w by unchanged_whole
  call void (...) @use(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c)
  ret void
}

define void @shuffle(<4 x float> %v) {
  %even = shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 0, i32 2>
  %odd = shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 3, i32 1>
  %a = shufflevector <2 x float> %even, <2 x float> %odd, <4 x i32> <i32 0, i32 3, i32 1, i32 2>  ; => %v by reassembled
  %b = shufflevector <2 x float> %even, <2 x float> %odd, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  %c = shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> <i32 0, i32 undef, i32 2, i32 3>
  %third = insertelement <4 x float> %v, float 2.5, i32 2  ; dead
  %d = shufflevector <4 x float> %third, <4 x float> %v, <2 x i32> <i32 2, i32 poison>  ; => <float 2.500000e+00, float poison> by constant_lanes
  call void (...) @use(<4 x float> %a, <4 x float> %b, <4 x float> %c, <2 x float> %d)
  ret void
}

define void @scalable(<vscale x 2 x i32> %v, <2 x i32> %part, i32 %x, ptr %p, i64 %n) vscale_range(1,8) {
  %first = insertelement <vscale x 2 x i32> poison, i32 %x, i32 0
  %splat = shufflevector <vscale x 2 x i32> %first, <vscale x 2 x i32> poison, <vscale x 2 x i32> zeroinitializer
  %a = extractelement <vscale x 2 x i32> %splat, i32 5  ; => %x by extract_of_insert
  %b = extractelement <vscale x 2 x i32> %v, i32 15
  %c = extractelement <vscale x 2 x i32> %v, i32 16  ; => poison by no_such_lane
  %d = call <vscale x 2 x i32> @llvm.vector.reverse.nxv2i32(<vscale x 2 x i32> %splat)  ; => %splat by unchanged_whole
  %back = call <vscale x 2 x i32> @llvm.vector.reverse.nxv2i32(<vscale x 2 x i32> %v)  ; dead
  %e = call <vscale x 2 x i32> @llvm.vector.reverse.nxv2i32(<vscale x 2 x i32> %back)  ; => %v by reassembled
  %with = call <vscale x 2 x i32> @llvm.vector.insert.nxv2i32.v2i32(<vscale x 2 x i32> %v, <2 x i32> %part, i64 0)  ; dead
  %f = call <2 x i32> @llvm.vector.extract.v2i32.nxv2i32(<vscale x 2 x i32> %with, i64 0)  ; => %part by extract_of_insert
  %many = or i64 %n, 16
  %g = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i64(i64 0, i64 %many)  ; => shufflevector (<vscale x 2 x i1> insertelement (<vscale x 2 x i1> poison, i1 true, i64 0), <vscale x 2 x i1> poison, <vscale x 2 x i32> zeroinitializer) by decided_comparison
  %h = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i64(i64 1, i64 %many)
  %i = call <vscale x 2 x i32> @llvm.masked.load.nxv2i32.p0(ptr %p, <vscale x 2 x i1> zeroinitializer, <vscale x 2 x i32> %v)  ; => %v by no_active_lane
  %scale = call i32 @llvm.vscale.i32()  ; dead
  %j = icmp ult i32 %scale, 9  ; => true by decided_comparison
  call void (...) @use(i32 %a, i32 %b, i32 %c, <vscale x 2 x i32> %d, <vscale x 2 x i32> %e, <2 x i32> %f)
  call void (...) @use(<vscale x 2 x i1> %g, <vscale x 2 x i1> %h, <vscale x 2 x i32> %i, i1 %j)
  ret void
}

define void @select(<2 x i1> %m, <2 x i8> %v, <2 x i8> %w) {
  %a = select <2 x i1> <i1 undef, i1 false>, <2 x i8> %v, <2 x i8> %w  ; => %w by lanes_agree
  %b = select <2 x i1> %m, <2 x i8> <i8 undef, i8 6>, <2 x i8> <i8 4, i8 poison>  ; => <i8 4, i8 6> by lanes_agree
  %c = select <2 x i1> %m, <2 x i8> <i8 undef, i8 6>, <2 x i8> <i8 4, i8 7>
  %less = icmp ult <2 x i8> %v, %w
  %least = call <2 x i8> @llvm.umin.v2i8(<2 x i8> %v, <2 x i8> %w)
  %mix = shufflevector <2 x i8> %least, <2 x i8> %w, <2 x i32> <i32 0, i32 3>  ; dead
  %d = select <2 x i1> %less, <2 x i8> %v, <2 x i8> %mix  ; => %least by lanes_agree
  %crossed = shufflevector <2 x i8> %least, <2 x i8> %w, <2 x i32> <i32 0, i32 2>
  %e = select <2 x i1> %less, <2 x i8> %v, <2 x i8> %crossed
  call void (...) @use(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c, <2 x i8> %d, <2 x i8> %e)
  ret void
}

define void @lane_facts(<2 x i8> %v) {
  %masked = and <2 x i8> %v, <i8 15, i8 -16>  ; dead
  %first = extractelement <2 x i8> %masked, i32 0  ; dead
  %a = icmp ult i8 %first, 16  ; => true by decided_comparison
  %b = icmp ugt <2 x i8> %masked, <i8 20, i8 -10>  ; => zeroinitializer by known_lanes
  %whole = bitcast <2 x i8> %masked to i16  ; dead
  %c = and i16 %whole, 4080  ; => 0 by known_value
  %small = lshr <2 x i8> %v, <i8 5, i8 5>
  %sum = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %small)
  %d = icmp ult i8 %sum, 15  ; => true by decided_comparison
  %e = icmp ult i8 %sum, 14
  call void (...) @use(i1 %a, <2 x i1> %b, i16 %c, i1 %d, i1 %e)
  ret void
}

; ---

target datalayout = "E"

define i16 @big_endian(<2 x i8> %v) {
  %masked = and <2 x i8> %v, <i8 15, i8 -16>  ; dead
  %whole = bitcast <2 x i8> %masked to i16  ; dead
  %r = and i16 %whole, -4081  ; => 0 by known_value
  ret i16 %r
}
