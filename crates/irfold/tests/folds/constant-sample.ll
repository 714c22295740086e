; Checked against opt and written by `cargo xtask differential --count 300 --seed 2 --record FILE`.
target datalayout = "e"
@g24 = constant { half, [3 x double], i40 } { half 0xH83FE, [3 x double] [double 0x5640000000000000, double 0x800FFFFFFEC3C1B1, double 0x7FE0000000000000], i40 -549755813886 }
@g66 = constant { i8, [3 x <2 x float>], i64 } { i8 2, [3 x <2 x float>] [<2 x float> <float 0x380FFFFFC0000000, float poison>, <2 x float> <float 0x3FB0003FC0000000, float 0x38100001A0000000>, <2 x float> <float 0xB700400000000000, float 0xBFC0000180000000>], i64 562949953421313 }
@g71 = constant <{ <4 x i24>, [3 x i32], i64 }> <{ <4 x i24> <i24 -2, i24 1770197, i24 64, i24 -1>, [3 x i32] [i32 1, i32 2147483646, i32 1250064612], i64 1 }>
define void @f0(ptr %out) {
  %v0 = fneg <2 x fp128> splat (fp128 0xL00000000000000004F59000000000000)  ; => <fp128 0xL0000000000000000CF59000000000000, fp128 0xL0000000000000000CF59000000000000> by constant_fold
  store <2 x fp128> %v0, ptr %out, align 1
  %v1 = uitofp i2 -1 to float  ; => 3.000000e+00 by constant_fold
  store float %v1, ptr %out, align 1
  %v2 = fadd bfloat 0xR41C9, 0xR7169  ; => 0xR7169 by constant_fold
  store bfloat %v2, ptr %out, align 1
  %v3 = xor i33 -2999644939, -2999644939  ; => 0 by constant_fold
  store i33 %v3, ptr %out, align 1
  %v4 = sitofp <1 x i128> <i128 -170141183460469231731687303715884105726> to <1 x ppc_fp128>  ; => <ppc_fp128 0xMC7E00000000000004000000000000000> by constant_fold
  store <1 x ppc_fp128> %v4, ptr %out, align 1
  %v5 = shl i33 2046, -2944722922  ; => poison by constant_fold
  store i33 %v5, ptr %out, align 1
  %v6 = trunc <2 x i63> <i63 -2, i63 -2> to <2 x i1>  ; => zeroinitializer by constant_fold
  store <2 x i1> %v6, ptr %out, align 1
  %v7 = shufflevector <1 x double> <double 0x7FF0000000000000>, <1 x double> <double 0xFFE8000000000000>, <5 x i32> <i32 0, i32 1, i32 1, i32 poison, i32 0>  ; => <double 0x7FF0000000000000, double 0xFFE8000000000000, double 0xFFE8000000000000, double undef, double 0x7FF0000000000000> by constant_fold
  store <5 x double> %v7, ptr %out, align 1
  %v8 = call { i2, i1 } @llvm.usub.with.overflow.i2(i2 -1, i2 -1)  ; => zeroinitializer by constant_fold
  store { i2, i1 } %v8, ptr %out, align 1
  %v9 = call i17 @llvm.smax.i17(i17 -1, i17 64947)  ; => 64947 by constant_fold
  store i17 %v9, ptr %out, align 1
  %v10 = srem i33 1, 4294967295  ; => 1 by constant_fold
  store i33 %v10, ptr %out, align 1
  %v11 = call i54 @llvm.smul.fix.i54(i54 0, i54 30, i32 42)  ; => 0 by constant_fold
  store i54 %v11, ptr %out, align 1
  %v12 = bitcast i16 63 to <8 x i2>  ; => <i2 -1, i2 -1, i2 -1, i2 0, i2 0, i2 0, i2 0, i2 0> by constant_fold
  store <8 x i2> %v12, ptr %out, align 1
  %v13 = trunc i63 24 to i7  ; => 24 by constant_fold
  store i7 %v13, ptr %out, align 1
  %v14 = srem i65 59, 1  ; => 0 by constant_fold
  store i65 %v14, ptr %out, align 1
  %v15 = and i129 -115121862, 115  ; => 50 by constant_fold
  store i129 %v15, ptr %out, align 1
  %v16 = select <3 x i1> <i1 0, i1 -1, i1 0>, <3 x i32> <i32 -824471740, i32 -245, i32 -2147483648>, <3 x i32> splat (i32 -1)  ; => <i32 -1, i32 -245, i32 -1> by constant_fold
  store <3 x i32> %v16, ptr %out, align 1
  %v17 = trunc i128 2 to i8  ; => 2 by constant_fold
  store i8 %v17, ptr %out, align 1
  %v18 = insertvalue { i2, [2 x <2 x i2>] } { i2 poison, [2 x <2 x i2>] [<2 x i2> splat (i2 -1), <2 x i2> <i2 1, i2 1>] }, <2 x i2> <i2 1, i2 0>, 1, 1  ; => { i2 poison, [2 x <2 x i2>] [<2 x i2> <i2 -1, i2 -1>, <2 x i2> <i2 1, i2 0>] } by constant_fold
  store { i2, [2 x <2 x i2>] } %v18, ptr %out, align 1
  %v19 = lshr i7 6, 62  ; => poison by constant_fold
  store i7 %v19, ptr %out, align 1
  %v20 = add nsw i3 -4, 2  ; => -2 by constant_fold
  store i3 %v20, ptr %out, align 1
  %v21 = fmul half 0xH4000, 0xH4000  ; => 0xH4400 by constant_fold
  store half %v21, ptr %out, align 1
  %v22 = and i33 -1870600834, 2  ; => 2 by constant_fold
  store i33 %v22, ptr %out, align 1
  %v23 = shufflevector <3 x i168> splat (i168 168360569683819306412093281395761753776586851124564), <3 x i168> <i168 undef, i168 -1, i168 425097278966190833533591758>, <2 x i32> <i32 2, i32 5>  ; => <i168 168360569683819306412093281395761753776586851124564, i168 425097278966190833533591758> by constant_fold
  store <2 x i168> %v23, ptr %out, align 1
  %v24 = load float, ptr getelementptr (i8, ptr @g24, i64 4)  ; => 0.000000e+00 by constant_memory
  store float %v24, ptr %out, align 1
  %v25 = icmp sge <2 x i32> splat (i32 -1), <i32 0, i32 221375>  ; => zeroinitializer by constant_fold
  store <2 x i1> %v25, ptr %out, align 1
  %v26 = fptoui <8 x double> <double 0x3FFFFFFFFFFFFFFF, double 0x7FF0000000000000, double 0x3FF0000000000000, double 0xBFF0000000000000, double 0x7FE7FFFFFFFFFFFF, double 0x800000001FFFFFFF, double 0x8000000000000002, double 0xFFE0000000000000> to <8 x i8>  ; => <i8 1, i8 poison, i8 1, i8 poison, i8 poison, i8 0, i8 0, i8 poison> by constant_fold
  store <8 x i8> %v26, ptr %out, align 1
  %v27 = trunc i64 9223372036854775806 to i8  ; => -2 by constant_fold
  store i8 %v27, ptr %out, align 1
  %v28 = sub nuw <1 x i3> <i3 -4>, <i3 1>  ; => <i3 3> by constant_fold
  store <1 x i3> %v28, ptr %out, align 1
  %v29 = bitcast <3 x i2> <i2 0, i2 0, i2 0> to <6 x i1>  ; => zeroinitializer by constant_fold
  store <6 x i1> %v29, ptr %out, align 1
  %v30 = xor i64 18, -186735046273377  ; => -186735046273395 by constant_fold
  store i64 %v30, ptr %out, align 1
  %v31 = shufflevector <4 x i64> <i64 144115188075855870, i64 134217728, i64 138422618735070, i64 68719476738>, <4 x i64> <i64 -122167896728176002, i64 -9223372036854775806, i64 32776066, i64 -738145475627884>, <8 x i32> <i32 poison, i32 1, i32 2, i32 poison, i32 poison, i32 2, i32 2, i32 7>  ; => <i64 undef, i64 134217728, i64 138422618735070, i64 undef, i64 undef, i64 138422618735070, i64 138422618735070, i64 -738145475627884> by constant_fold
  store <8 x i64> %v31, ptr %out, align 1
  %v32 = icmp sgt <4 x i7> <i7 -1, i7 -61, i7 0, i7 1>, <i7 2, i7 -2, i7 29, i7 -2>  ; => <i1 false, i1 false, i1 false, i1 true> by constant_fold
  store <4 x i1> %v32, ptr %out, align 1
  %v33 = bitcast <8 x i8> <i8 2, i8 24, i8 2, i8 2, i8 0, i8 127, i8 -1, i8 82> to i64  ; => 5980638468181727234 by constant_fold
  store i64 %v33, ptr %out, align 1
  %v34 = bitcast bfloat 0xRDF00 to <2 x i8>  ; => <i8 0, i8 -33> by constant_fold
  store <2 x i8> %v34, ptr %out, align 1
  %v35 = call i129 @llvm.vector.reduce.xor.v2i129(<2 x i129> <i129 47, i129 -340282366920938463463374607431768211456>)  ; => -340282366920938463463374607431768211409 by constant_fold
  store i129 %v35, ptr %out, align 1
  %v36 = call <5 x i129> @llvm.bitreverse.v5i129(<5 x i129> <i129 -168373113227287021473288233865064024878, i129 0, i129 39, i129 34, i129 -172458236955939730119762041271924777315>)  ; => <i129 199876061330743061551500352050201515267, i129 0, i129 -74436767763955288882613195375699296256, i129 180775007426748558714917760198126862336, i129 -187493834266807891230703544911445687043> by constant_fold
  store <5 x i129> %v36, ptr %out, align 1
  %v37 = extractelement <4 x i63> <i63 1, i63 8796093022208, i63 3510968734696740687, i63 4611686018427387903>, i32 0  ; => 1 by constant_fold
  store i63 %v37, ptr %out, align 1
  %v38 = sdiv i128 170141183460469231731687303715884105726, 3313  ; => 51355624346655367259790915700538516 by constant_fold
  store i128 %v38, ptr %out, align 1
  %v39 = fadd fp128 0xLFFFFFFFFFFFFFFFFFFFE7FFFFFFFFFFF, 0xLECDA50C46B25ABA7C0312DD856B150B0  ; => 0xLFFFFFFFFFFFFFFFFFFFE7FFFFFFFFFFF by constant_fold
  store fp128 %v39, ptr %out, align 1
  %v40 = sub i65 -961993203470965741, 0  ; => -961993203470965741 by constant_fold
  store i65 %v40, ptr %out, align 1
  %v41 = fsub <5 x fp128> <fp128 0xL00000000000000004027000000000000, fp128 0xL000000000000002CF57E000000000000, fp128 0xL00000000000000027FFE800000000000, fp128 0xL0000000000000001C000000000000000, fp128 0xL57D9CCB2B3E3B87A4007AEAB7AE6ADFA>, <fp128 0xL6CB75D8AAB6A400D7FFE0000000A8BB7, fp128 0xL0000000000000000C012000000000000, fp128 0xLA8D21DC240551A8EFFFF000000000005, fp128 0xL00000000000000004004000000000000, fp128 0xL0000000000000001124F000000000000>  ; => <fp128 0xL6CB75D8AAB6A400DFFFE0000000A8BB7, fp128 0xL000000000000002CF57E000000000000, fp128 0xLA8D21DC240551A8EFFFF800000000005, fp128 0xL0000000000000000C004100000000000, fp128 0xL57D9CCB2B3E3B87A4007AEAB7AE6ADFA> by constant_fold
  store <5 x fp128> %v41, ptr %out, align 1
  %v42 = trunc i64 39 to i2  ; => -1 by constant_fold
  store i2 %v42, ptr %out, align 1
  %v43 = fsub ppc_fp128 0xM7FF00000000000000000000000000000, 0xMFB200000000000000000000000000000  ; => 0xM7FF00000000000000000000000000000 by constant_fold
  store ppc_fp128 %v43, ptr %out, align 1
  %v44 = fneg x86_fp80 0xKF2C7DEBC1E3C54872601  ; => 0xK72C7DEBC1E3C54872601 by constant_fold
  store x86_fp80 %v44, ptr %out, align 1
  %v45 = sub nuw <1 x i3> <i3 3>, <i3 2>  ; => <i3 1> by constant_fold
  store <1 x i3> %v45, ptr %out, align 1
  %v46 = fsub <8 x bfloat> <bfloat 0xR3F80, bfloat 0xR002A, bfloat 0xR7F84, bfloat 0xRC5FF, bfloat 0xR00C2, bfloat 0xRFF3E, bfloat 0xR7FFD, bfloat 0xRBF80>, <bfloat 0xRBF80, bfloat 0xR427E, bfloat 0xR4C84, bfloat 0xR8080, bfloat 0xR8081, bfloat 0xRBF82, bfloat 0xRFF84, bfloat 0xRD002>  ; => <bfloat 0xR4000, bfloat 0xRC27E, bfloat 0xR7FC4, bfloat 0xRC5FF, bfloat 0xR0122, bfloat 0xRFF3E, bfloat 0xR7FFD, bfloat 0xR5002> by constant_fold
  store <8 x bfloat> %v46, ptr %out, align 1
  %v47 = shufflevector <2 x i17> <i17 -65536, i17 9867>, <2 x i17> <i17 15, i17 0>, <4 x i32> <i32 0, i32 poison, i32 3, i32 2>  ; => <i17 -65536, i17 undef, i17 0, i17 15> by constant_fold
  store <4 x i17> %v47, ptr %out, align 1
  %v48 = srem <4 x i7> <i7 -1, i7 6, i7 -2, i7 63>, <i7 -2, i7 4, i7 -63, i7 -2>  ; => <i7 -1, i7 2, i7 -2, i7 1> by constant_fold
  store <4 x i7> %v48, ptr %out, align 1
  %v49 = icmp ne i3 -2, -4  ; => true by constant_fold
  store i1 %v49, ptr %out, align 1
  %v50 = extractvalue { i2, [2 x <8 x i2>] } { i2 1, [2 x <8 x i2>] [<8 x i2> splat (i2 1), <8 x i2> <i2 -1, i2 0, i2 0, i2 -2, i2 0, i2 0, i2 -1, i2 -1>] }, 1, 1  ; => <i2 -1, i2 0, i2 0, i2 -2, i2 0, i2 0, i2 -1, i2 -1> by constant_fold
  store <8 x i2> %v50, ptr %out, align 1
  %v51 = insertelement <2 x x86_fp80> <x86_fp80 0xKFFFEFFFFFFFFFFE4BAA8, x86_fp80 undef>, x86_fp80 0xKC028FFFFFFFFFFFFFFEB, i64 2  ; => poison by constant_fold
  store <2 x x86_fp80> %v51, ptr %out, align 1
  %v52 = add i65 0, 24149271344  ; => 24149271344 by constant_fold
  store i65 %v52, ptr %out, align 1
  %v53 = select i1 0, <5 x bfloat> splat (bfloat 0xR8081), <5 x bfloat> splat (bfloat 0xRFF82)  ; => <bfloat 0xRFF82, bfloat 0xRFF82, bfloat 0xRFF82, bfloat 0xRFF82, bfloat 0xRFF82> by constant_fold
  store <5 x bfloat> %v53, ptr %out, align 1
  %v54 = fmul ppc_fp128 0xM096FFFF33C84D6060000000000000000, 0xM7FF00000000000000000000000000000  ; => 0xM7FF00000000000000000000000000000 by constant_fold
  store ppc_fp128 %v54, ptr %out, align 1
  %v55 = insertvalue { fp128, [2 x <3 x fp128>] } { fp128 undef, [2 x <3 x fp128>] [<3 x fp128> <fp128 0xL000000000000000F0001000000000000, fp128 0xL00000000000000011B60000000000000, fp128 0xL00000000000000008001000000000000>, <3 x fp128> <fp128 0xL0000000000000061DB66000000000000, fp128 0xL0000000000000000FFFE000000000000, fp128 0xL00000000000000014016800000000000>] }, <3 x fp128> <fp128 0xL00000000000004013FFF000000000000, fp128 0xL00000000000000008000000000000000, fp128 0xLFFFFFFFFFFFFFFE01C01FFFFFFFFFFFF>, 1, 1  ; => { fp128 undef, [2 x <3 x fp128>] [<3 x fp128> <fp128 0xL000000000000000F0001000000000000, fp128 0xL00000000000000011B60000000000000, fp128 0xL00000000000000008001000000000000>, <3 x fp128> <fp128 0xL00000000000004013FFF000000000000, fp128 0xL00000000000000008000000000000000, fp128 0xLFFFFFFFFFFFFFFE01C01FFFFFFFFFFFF>] } by constant_fold
  store { fp128, [2 x <3 x fp128>] } %v55, ptr %out, align 1
  %v56 = uitofp i1 -1 to half  ; => 0xH3C00 by constant_fold
  store half %v56, ptr %out, align 1
  %v57 = icmp ne i65 39, 32  ; => true by constant_fold
  store i1 %v57, ptr %out, align 1
  %v58 = fptosi fp128 0xL0000000000000000BFFF000000000000 to i1  ; => true by constant_fold
  store i1 %v58, ptr %out, align 1
  %v59 = add nsw <5 x i6> <i6 -31, i6 poison, i6 -1, i6 undef, i6 -32>, <i6 1, i6 -5, i6 31, i6 0, i6 undef>  ; => <i6 -30, i6 poison, i6 30, i6 undef, i6 undef> by constant_fold
  store <5 x i6> %v59, ptr %out, align 1
  %v60 = and i3 2, poison  ; => poison by constant_fold
  store i3 %v60, ptr %out, align 1
  %v61 = xor i65 143583593847, 4194305  ; => 143587788150 by constant_fold
  store i65 %v61, ptr %out, align 1
  %v62 = call i32 @llvm.vector.reduce.umin.v3i32(<3 x i32> <i32 1, i32 -2, i32 -1099879889>)  ; => 1 by constant_fold
  store i32 %v62, ptr %out, align 1
  %v63 = call i65 @llvm.umin.i65(i65 5299060, i65 1)  ; => 1 by constant_fold
  store i65 %v63, ptr %out, align 1
  %v64 = fdiv ppc_fp128 0xM00080000000000010000000000000000, 0xM00000000000000000000000000000000  ; => 0xM7FF00000000000000000000000000000 by constant_fold
  store ppc_fp128 %v64, ptr %out, align 1
  %v65 = zext i2 -2 to i16  ; => 2 by constant_fold
  store i16 %v65, ptr %out, align 1
  %v66 = load float, ptr getelementptr (i8, ptr @g66, i64 13)  ; => 0xC7C0000000000000 by constant_memory
  store float %v66, ptr %out, align 1
  %v67 = fcmp oeq half 0xH7C00, 0xH0400  ; => false by constant_fold
  store i1 %v67, ptr %out, align 1
  %v68 = udiv <4 x i2> <i2 -1, i2 -2, i2 1, i2 -2>, <i2 -1, i2 -2, i2 1, i2 -2>  ; => <i2 1, i2 1, i2 1, i2 1> by constant_fold
  store <4 x i2> %v68, ptr %out, align 1
  %v69 = fptrunc float undef to half  ; => undef by constant_fold
  store half %v69, ptr %out, align 1
  %v70 = fadd half 0xHFC02, undef  ; => 0xH7E00 by constant_fold
  store half %v70, ptr %out, align 1
  %v71 = load i3, ptr getelementptr (i8, ptr @g71, i64 24)  ; => -4 by constant_memory
  store i3 %v71, ptr %out, align 1
  %v72 = fadd bfloat 0xR0000, 0xRC99A  ; => 0xRC99A by constant_fold
  store bfloat %v72, ptr %out, align 1
  %v73 = call <4 x i64> @llvm.smul.fix.sat.v4i64(<4 x i64> <i64 -9223372036854775808, i64 23, i64 -1085748500307309797, i64 -9223372036854775807>, <4 x i64> splat (i64 -2), i32 48)  ; => <i64 65536, i64 -1, i64 7714, i64 65535> by constant_fold
  store <4 x i64> %v73, ptr %out, align 1
  %v74 = add nsw i63 37, 4611686018427387902  ; => -4611686018427387869 by constant_fold
  store i63 %v74, ptr %out, align 1
  %v75 = shufflevector <2 x i129> poison, <2 x i129> splat (i129 5316911983139663491615228241121378305), <2 x i32> <i32 2, i32 2>  ; => <i129 5316911983139663491615228241121378305, i129 5316911983139663491615228241121378305> by constant_fold
  store <2 x i129> %v75, ptr %out, align 1
  %v76 = uitofp <2 x i129> <i129 58, i129 2> to <2 x half>  ; => <half 0xH5340, half 0xH4000> by constant_fold
  store <2 x half> %v76, ptr %out, align 1
  %v77 = icmp sge i63 -1, -4093630682405623292  ; => true by constant_fold
  store i1 %v77, ptr %out, align 1
  %v78 = call i17 @llvm.fshl.i17(i17 45813, i17 -5386, i17 2046)  ; => 48509 by constant_fold
  store i17 %v78, ptr %out, align 1
  %v79 = fmul float 0xB7F3D8F000000000, 0xC298000040000000  ; => 0x3A9DC56840000000 by constant_fold
  store float %v79, ptr %out, align 1
  %v80 = trunc i95 -19807040628566084398385987583 to i32  ; => 1 by constant_fold
  store i32 %v80, ptr %out, align 1
  %v81 = bitcast <4 x half> <half 0xH3C00, half 0xH7C52, half 0xHA001, half 0xH8406> to i64  ; => -8933276882601624576 by constant_fold
  store i64 %v81, ptr %out, align 1
  %v82 = icmp sgt i65 9, -18446744073709551614  ; => true by constant_fold
  store i1 %v82, ptr %out, align 1
  %v83 = fpext float 0xC2F00000C0000000 to fp128  ; => 0xL0000000000000000C02F00000C000000 by constant_fold
  store fp128 %v83, ptr %out, align 1
  %v84 = add <8 x i1> splat (i1 0), <i1 0, i1 0, i1 poison, i1 -1, i1 -1, i1 0, i1 0, i1 -1>  ; => <i1 false, i1 false, i1 poison, i1 true, i1 true, i1 false, i1 false, i1 true> by constant_fold
  store <8 x i1> %v84, ptr %out, align 1
  %v85 = bitcast <2 x i3> poison to <2 x i3>  ; => poison by constant_fold
  store <2 x i3> %v85, ptr %out, align 1
  %v86 = fcmp true <3 x x86_fp80> splat (x86_fp80 0xKC019FF19467544463A5C), <x86_fp80 0xK7FFEC000000000000001, x86_fp80 0xK7FFE8000000000000000, x86_fp80 undef>  ; => <i1 true, i1 true, i1 true> by constant_fold
  store <3 x i1> %v86, ptr %out, align 1
  %v87 = bitcast <3 x i4> <i4 -3, i4 3, i4 4> to <6 x i2>  ; => <i2 1, i2 -1, i2 -1, i2 0, i2 0, i2 1> by constant_fold
  store <6 x i2> %v87, ptr %out, align 1
  %v88 = fpext float 0x380FFFFF80000000 to x86_fp80  ; => 0xK3F80FFFFFC0000000000 by constant_fold
  store x86_fp80 %v88, ptr %out, align 1
  %v89 = zext i63 -3358631135310612285 to i64  ; => 5864740901544163523 by constant_fold
  store i64 %v89, ptr %out, align 1
  %v90 = bitcast <1 x i256> <i256 246> to <8 x float>  ; => <float 0x371EC00000000000, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00> by constant_fold
  store <8 x float> %v90, ptr %out, align 1
  %v91 = fpext float 0x3810000000000000 to x86_fp80  ; => 0xK3F818000000000000000 by constant_fold
  store x86_fp80 %v91, ptr %out, align 1
  %v92 = add i17 -1, 0  ; => -1 by constant_fold
  store i17 %v92, ptr %out, align 1
  %v93 = srem <2 x i64> undef, <i64 -106035438489896, i64 -9087332274100576233>  ; => zeroinitializer by constant_fold
  store <2 x i64> %v93, ptr %out, align 1
  %v94 = call <8 x i63> @llvm.umax.v8i63(<8 x i63> splat (i63 137438953474), <8 x i63> <i63 1710, i63 4553836231358010106, i63 1323822698628425278, i63 2369137065582422227, i63 13231, i63 65537, i63 -1460757973453018450, i63 99524>)  ; => <i63 137438953474, i63 4553836231358010106, i63 1323822698628425278, i63 2369137065582422227, i63 137438953474, i63 137438953474, i63 -1460757973453018450, i63 137438953474> by constant_fold
  store <8 x i63> %v94, ptr %out, align 1
  %v95 = udiv <1 x i64> splat (i64 -1214825296519), <i64 2>  ; => <i64 9223371429442127548> by constant_fold
  store <1 x i64> %v95, ptr %out, align 1
  %v96 = bitcast <5 x float> <float 0x4020000000000000, float 0xB817FFFFE0000000, float 0xC6A0000020000000, float 0x3FFF8301A0000000, float 0x3FFE0A0660000000> to <10 x i16>  ; => <i16 0, i16 16640, i16 -1, i16 -32577, i16 1, i16 -2816, i16 6157, i16 16380, i16 20531, i16 16368> by constant_fold
  store <10 x i16> %v96, ptr %out, align 1
  %v97 = uitofp i8 34 to fp128  ; => 0xL00000000000000004004100000000000 by constant_fold
  store fp128 %v97, ptr %out, align 1
  %v98 = bitcast <2 x i80> <i80 0, i80 562949953421313> to <2 x i80>  ; => <i80 0, i80 562949953421313> by constant_fold
  store <2 x i80> %v98, ptr %out, align 1
  %v99 = call i7 @llvm.ctpop.i7(i7 7)  ; => 3 by constant_fold
  store i7 %v99, ptr %out, align 1
  ret void
}
@g107 = constant { float, [3 x double], i40 } { float 0x411FFFFF60000000, [3 x double] [double 0x944FFFFFFFFFFFFF, double 0x7FE0000000000000, double 0x41B7FFFFFFFFFFFF], i40 -549755813888 }
@g113 = constant <{ i16, [3 x double], float }> <{ i16 1, [3 x double] [double 0xBFF8000000000000, double 0x41F137D4654EE191, double 0xC13000000000000A], float 0x4237FFFFE0000000 }>
@g116 = constant <{ i40, [3 x <2 x double>], i40 }> <{ i40 -1591, [3 x <2 x double>] [<2 x double> <double 0xC3500000000011E2, double 0x41A0E21AF4A5BAF1>, <2 x double> splat (double 0x4260000000000000), <2 x double> <double 0x0010007991CDD5B8, double 0x0007FFFFFFFFFFFE>], i40 549755813886 }>
@g117 = constant { half, [3 x i40], i16 } { half 0xH38FF, [3 x i40] [i40 4, i40 -2, i40 -6885184946], i16 poison }
@g128 = constant <{ half, [3 x i8], double }> <{ half 0xHFC01, [3 x i8] [i8 37, i8 0, i8 2], double 0xB55550E2F7E0BA13 }>
@g140 = constant { i8, [3 x half], i64 } { i8 111, [3 x half] [half 0xHE801, half 0xH83FC, half 0xHFFEE], i64 2 }
define void @f1(ptr %out) {
  %v100 = bitcast <4 x half> splat (half 0xH0005) to <8 x i8>  ; => <i8 5, i8 0, i8 5, i8 0, i8 5, i8 0, i8 5, i8 0> by constant_fold
  store <8 x i8> %v100, ptr %out, align 1
  %v101 = frem ppc_fp128 0xM3FF68E1B262B7DA73C568E1B26000000, 0xMBFF0000000000000BC70000000000000  ; => 0xM3FDA386C98ADF69CBC64B8F26D000000 by constant_fold
  store ppc_fp128 %v101, ptr %out, align 1
  %v102 = insertelement <8 x i168> <i168 -1511026692, i168 2, i168 -55535252023439644149711364592163544539310386620554, i168 1125899906842624, i168 -2, i168 -1, i168 -2, i168 0>, i168 204033910213726414617, i64 0  ; => <i168 204033910213726414617, i168 2, i168 -55535252023439644149711364592163544539310386620554, i168 1125899906842624, i168 -2, i168 -1, i168 -2, i168 0> by constant_fold
  store <8 x i168> %v102, ptr %out, align 1
  %v103 = fptosi ppc_fp128 0xMC1FFFFFFFFFFFFFEBE6FFFFFFF000000 to i128  ; => -8589934591 by constant_fold
  store i128 %v103, ptr %out, align 1
  %v104 = shufflevector <2 x i32> splat (i32 2147483647), <2 x i32> <i32 -645, i32 2147483646>, <8 x i32> <i32 3, i32 3, i32 0, i32 3, i32 2, i32 2, i32 0, i32 poison>  ; => <i32 2147483646, i32 2147483646, i32 2147483647, i32 2147483646, i32 -645, i32 -645, i32 2147483647, i32 undef> by constant_fold
  store <8 x i32> %v104, ptr %out, align 1
  %v105 = fptosi float 0x4080000000000000 to i32  ; => 512 by constant_fold
  store i32 %v105, ptr %out, align 1
  %v106 = shl i65 -1, 1719666381  ; => poison by constant_fold
  store i65 %v106, ptr %out, align 1
  %v107 = load i16, ptr getelementptr (i8, ptr @g107, i64 1)  ; => -1 by constant_memory
  store i16 %v107, ptr %out, align 1
  %v108 = ashr i1 -1, -1  ; => poison by constant_fold
  store i1 %v108, ptr %out, align 1
  %v109 = call i63 @llvm.fshr.i63(i63 -10304056736364, i63 -308365481763541, i63 2)  ; => 2305765917843253066 by constant_fold
  store i63 %v109, ptr %out, align 1
  %v110 = call i33 @llvm.umax.i33(i33 -1565534024, i33 -64927)  ; => -64927 by constant_fold
  store i33 %v110, ptr %out, align 1
  %v111 = call i63 @llvm.vector.reduce.smax.v4i63(<4 x i63> <i63 8852735799, i63 2097154, i63 -2428118331343348694, i63 -89098314>)  ; => 8852735799 by constant_fold
  store i63 %v111, ptr %out, align 1
  %v112 = and i2 0, 0  ; => 0 by constant_fold
  store i2 %v112, ptr %out, align 1
  %v113 = load i64, ptr getelementptr (i8, ptr @g113, i64 13)  ; => 11278336119909 by constant_memory
  store i64 %v113, ptr %out, align 1
  %v114 = bitcast <8 x i2> splat (i2 -2) to <2 x i8>  ; => <i8 -86, i8 -86> by constant_fold
  store <2 x i8> %v114, ptr %out, align 1
  %v115 = or i2 0, -1  ; => -1 by constant_fold
  store i2 %v115, ptr %out, align 1
  %v116 = load i16, ptr getelementptr (i8, ptr @g116, i64 -4)  ; => poison by constant_memory
  store i16 %v116, ptr %out, align 1
  %v117 = load i8, ptr getelementptr (i8, ptr @g117, i64 0)  ; => -1 by constant_memory
  store i8 %v117, ptr %out, align 1
  %v118 = call { i1, i1 } @llvm.ssub.with.overflow.i1(i1 0, i1 -1)  ; => { i1 true, i1 true } by constant_fold
  store { i1, i1 } %v118, ptr %out, align 1
  %v119 = icmp sge i16 poison, -32767  ; => poison by constant_fold
  store i1 %v119, ptr %out, align 1
  %v120 = extractelement <8 x i129> <i129 undef, i129 340282366920938463463374607431768211454, i129 -2, i129 -187479951950009830842540968700189295087, i129 151115727451828646838270, i129 424574890969227632, i129 -222549804244072646868216995454865887577, i129 0>, i32 0  ; => undef by constant_fold
  store i129 %v120, ptr %out, align 1
  %v121 = and <8 x i129> <i129 -1, i129 -11984101108998933831379330763588385736, i129 256518899252356227514781725109882464874, i129 -340282366920938463463374607431768211455, i129 6575, i129 -340282366920938463463374607431768211454, i129 -1, i129 -39622031051835995405314754535662>, <i129 18889465931478580854782, i129 0, i129 undef, i129 -1, i129 2, i129 1, i129 2, i129 15409471276410218361724373745183>  ; => <i129 18889465931478580854782, i129 0, i129 0, i129 -340282366920938463463374607431768211455, i129 2, i129 0, i129 2, i129 190023801796104885450009222674> by constant_fold
  store <8 x i129> %v121, ptr %out, align 1
  %v122 = icmp slt <1 x i38> splat (i38 111342937022), <i38 24706211690>  ; => zeroinitializer by constant_fold
  store <1 x i1> %v122, ptr %out, align 1
  %v123 = call i129 @llvm.fshl.i129(i129 113, i129 177963343051085513023397066829532710039, i129 204804691401103989759415014444768124444)  ; => 73510912196334055190797861429604671 by constant_fold
  store i129 %v123, ptr %out, align 1
  %v125 = bitcast <2 x i40> <i40 -1, i40 0> to <5 x half>  ; => <half 0xHFFFF, half 0xHFFFF, half 0xH00FF, half 0xH0000, half 0xH0000> by constant_fold
  store <5 x half> %v125, ptr %out, align 1
  %v126 = fcmp ule <5 x x86_fp80> <x86_fp80 undef, x86_fp80 0xKBFFFC0C61A39BB5DFD89, x86_fp80 poison, x86_fp80 0xK8001C39D131BFCCA0177, x86_fp80 poison>, splat (x86_fp80 0xK7DF28000000000000008)  ; => <i1 true, i1 true, i1 poison, i1 true, i1 poison> by constant_fold
  store <5 x i1> %v126, ptr %out, align 1
  %v127 = shufflevector <8 x fp128> <fp128 0xL0000000000000000C03A000000000000, fp128 0xL0000000000000000C019000000000000, fp128 0xLFFFFFFFFFFFFFFFFFFFEFFFFFFFFFFFF, fp128 0xL00000000000000004015000000000000, fp128 0xLFFFFFFFFFFFFFFFF80017FFFFFFFFFFF, fp128 poison, fp128 0xL0000000000000000C00F000000000000, fp128 0xL00000000000000024022800000000000>, <8 x fp128> splat (fp128 0xL00000000000000000000004000000000), <2 x i32> <i32 11, i32 9>  ; => <fp128 0xL00000000000000000000004000000000, fp128 0xL00000000000000000000004000000000> by constant_fold
  store <2 x fp128> %v127, ptr %out, align 1
  %v128 = load i24, ptr getelementptr (i8, ptr @g128, i64 20)  ; => poison by constant_memory
  store i24 %v128, ptr %out, align 1
  %v129 = add nsw <5 x i8> <i8 -127, i8 2, i8 -2, i8 5, i8 -34>, <i8 -128, i8 -127, i8 127, i8 25, i8 -3>  ; => <i8 1, i8 -125, i8 125, i8 30, i8 -37> by constant_fold
  store <5 x i8> %v129, ptr %out, align 1
  %v130 = extractelement <2 x i52> <i52 -3741851, i52 poison>, i32 1  ; => poison by constant_fold
  store i52 %v130, ptr %out, align 1
  %v131 = sub nuw <2 x i64> splat (i64 1509883340272238308), splat (i64 9223372036854775807)  ; => <i64 -7713488696582537499, i64 -7713488696582537499> by constant_fold
  store <2 x i64> %v131, ptr %out, align 1
  %v132 = mul nuw nsw <2 x i1> <i1 0, i1 0>, splat (i1 0)  ; => zeroinitializer by constant_fold
  store <2 x i1> %v132, ptr %out, align 1
  %v133 = fadd x86_fp80 0xKC00DFFFFFFFFFFFFFFFE, 0xK80000000000000000000  ; => 0xKC00DFFFFFFFFFFFFFFFE by constant_fold
  store x86_fp80 %v133, ptr %out, align 1
  %v134 = bitcast <4 x i8> <i8 2, i8 -39, i8 6, i8 poison> to <4 x i8>  ; => <i8 2, i8 -39, i8 6, i8 poison> by constant_fold
  store <4 x i8> %v134, ptr %out, align 1
  %v135 = fadd <3 x double> <double 0xC0F30E29F7B37B66, double 0xC070000000000000, double 0x3FF0000000000002>, splat (double 0xC4E87D778737E23A)  ; => <double 0xC4E87D778737E23A, double 0xC4E87D778737E23A, double 0xC4E87D778737E23A> by constant_fold
  store <3 x double> %v135, ptr %out, align 1
  %v136 = or disjoint <8 x i17> <i17 -2, i17 -65534, i17 0, i17 -65534, i17 5, i17 0, i17 2, i17 -11309>, <i17 1, i17 2, i17 514, i17 -65535, i17 17, i17 -5, i17 -13334, i17 2>  ; => <i17 -1, i17 -65534, i17 514, i17 -65533, i17 21, i17 -5, i17 -13334, i17 -11309> by constant_fold
  store <8 x i17> %v136, ptr %out, align 1
  %v137 = fptosi half 0xH8001 to i65  ; => 0 by constant_fold
  store i65 %v137, ptr %out, align 1
  %v138 = frem <2 x x86_fp80> <x86_fp80 undef, x86_fp80 0xK2DF38042CB8216A7697B>, poison  ; => poison by constant_fold
  store <2 x x86_fp80> %v138, ptr %out, align 1
  %v139 = shufflevector <3 x i7> <i7 26, i7 1, i7 0>, <3 x i7> <i7 2, i7 -8, i7 -1>, <2 x i32> <i32 4, i32 0>  ; => <i7 -8, i7 26> by constant_fold
  store <2 x i7> %v139, ptr %out, align 1
  %v140 = load half, ptr getelementptr (i8, ptr @g140, i64 6)  ; => 0xHFFEE by constant_memory
  store half %v140, ptr %out, align 1
  %v141 = icmp ule i17 -16419, 1  ; => false by constant_fold
  store i1 %v141, ptr %out, align 1
  %v142 = fptoui ppc_fp128 0xM5FF00000800000000000000000000000 to i16  ; => poison by constant_fold
  store i16 %v142, ptr %out, align 1
  %v143 = insertvalue { i7, [2 x <4 x i7>] } undef, <4 x i7> <i7 -1, i7 9, i7 -1, i7 0>, 1, 1  ; => { i7 undef, [2 x <4 x i7>] [<4 x i7> undef, <4 x i7> <i7 -1, i7 9, i7 -1, i7 0>] } by constant_fold
  store { i7, [2 x <4 x i7>] } %v143, ptr %out, align 1
  %v144 = sub i65 3817964, 4194304  ; => -376340 by constant_fold
  store i65 %v144, ptr %out, align 1
  %v145 = call i65 @llvm.smul.fix.i65(i65 1, i65 18446744073709551614, i32 11)  ; => 9007199254740991 by constant_fold
  store i65 %v145, ptr %out, align 1
  %v146 = fmul half 0xH6400, 0xHFC53  ; => 0xHFE53 by constant_fold
  store half %v146, ptr %out, align 1
  %v147 = frem float 0x43A0000000000000, 0xB7B3D2D000000000  ; => 0x37B1D5D000000000 by constant_fold
  store float %v147, ptr %out, align 1
  %v148 = fptosi ppc_fp128 0xM80000000000000000000000000000000 to i32  ; => 0 by constant_fold
  store i32 %v148, ptr %out, align 1
  %v149 = shl nsw i65 -886761931756, 18014398509481982  ; => poison by constant_fold
  store i65 %v149, ptr %out, align 1
  ret void
}
; ---
target datalayout = "E"
@g201 = constant { i16, [3 x i8], i32 } { i16 -5382, [3 x i8] [i8 4, i8 poison, i8 -1], i32 -1007610 }
@g241 = constant <{ <3 x i64>, [3 x <3 x i32>], i24 }> <{ <3 x i64> <i64 2, i64 -412994249690166, i64 -1>, [3 x <3 x i32>] [<3 x i32> poison, <3 x i32> <i32 -2, i32 2, i32 1>, <3 x i32> splat (i32 -1761695142)], i24 undef }>
define void @f0(ptr %out) {
  %v150 = bitcast <4 x i12> <i12 0, i12 7, i12 4, i12 0> to <6 x i8>  ; => <i8 0, i8 0, i8 7, i8 0, i8 64, i8 0> by constant_fold
  store <6 x i8> %v150, ptr %out, align 1
  %v151 = fmul <5 x double> <double 0xC05F4BD7B927A734, double 0xBFF0010000000001, double 0xFFE0080000000001, double 0xC1E0000000000001, double 0xFFF7FFFFFFFFFFFE>, <double 0xC05F4BD7B927A734, double 0xBFF0010000000001, double 0xFFE0080000000001, double 0xC1E0000000000001, double 0xFFF7FFFFFFFFFFFE>  ; => <double 0x40CE9BA5B79F0209, double 0x3FF0020010000002, double 0x7FF0000000000000, double 0x43D0000000000002, double 0xFFFFFFFFFFFFFFFE> by constant_fold
  store <5 x double> %v151, ptr %out, align 1
  %v152 = bitcast <4 x i24> <i24 -2, i24 17, i24 8388607, i24 -1572586> to <6 x i16>  ; => <i16 -1, i16 -512, i16 17, i16 32767, i16 -24, i16 278> by constant_fold
  store <6 x i16> %v152, ptr %out, align 1
  %v153 = shl nsw i63 -1, 1  ; => -2 by constant_fold
  store i63 %v153, ptr %out, align 1
  %v154 = mul nuw nsw i33 -1, -82962  ; => 82962 by constant_fold
  store i33 %v154, ptr %out, align 1
  %v155 = shufflevector <2 x i64> <i64 1125899906842624, i64 32504412724>, <2 x i64> <i64 poison, i64 20766098>, <4 x i32> <i32 poison, i32 poison, i32 poison, i32 2>  ; => <i64 undef, i64 undef, i64 undef, i64 poison> by constant_fold
  store <4 x i64> %v155, ptr %out, align 1
  %v156 = fmul half 0xH07DC, 0xH7C03  ; => 0xH7E03 by constant_fold
  store half %v156, ptr %out, align 1
  %v157 = ashr i175 9554851034161, 4398046511105  ; => poison by constant_fold
  store i175 %v157, ptr %out, align 1
  %v158 = call i3 @llvm.smin.i3(i3 -1, i3 3)  ; => -1 by constant_fold
  store i3 %v158, ptr %out, align 1
  %v160 = sub nuw <8 x i63> <i63 2, i63 2, i63 -1791885611356029547, i63 466973, i63 0, i63 undef, i63 21636513, i63 poison>, <i63 12791199307803, i63 68719476734, i63 4611686018427387903, i63 undef, i63 39, i63 2, i63 3055897337636385506, i63 undef>  ; => <i63 -12791199307801, i63 -68719476732, i63 2819800407071358358, i63 undef, i63 -39, i63 undef, i63 -3055897337614748993, i63 poison> by constant_fold
  store <8 x i63> %v160, ptr %out, align 1
  %v161 = fmul bfloat 0xRBF80, 0xRBF80  ; => 0xR3F80 by constant_fold
  store bfloat %v161, ptr %out, align 1
  %v162 = sdiv exact i64 -1, 0  ; => poison by constant_fold
  store i64 %v162, ptr %out, align 1
  %v163 = fmul float 0x4007FFFFE0000000, 0xC300000240000000  ; => 0xC318000340000000 by constant_fold
  store float %v163, ptr %out, align 1
  %v164 = call i33 @llvm.smul.fix.sat.i33(i33 0, i33 -4183919564, i32 26)  ; => 0 by constant_fold
  store i33 %v164, ptr %out, align 1
  %v165 = fcmp ueq ppc_fp128 0xM00000000000000000000000000000000, 0xMC18FFFFFFFEA23940000000000000000  ; => false by constant_fold
  store i1 %v165, ptr %out, align 1
  %v166 = frem half 0xH7C00, 0xH8000  ; => 0xH7E00 by constant_fold
  store half %v166, ptr %out, align 1
  %v167 = srem i7 1, -2  ; => 1 by constant_fold
  store i7 %v167, ptr %out, align 1
  %v168 = fptosi double 0xBFF45A551357B89F to i7  ; => -1 by constant_fold
  store i7 %v168, ptr %out, align 1
  %v169 = sdiv i7 -19, poison  ; => poison by constant_fold
  store i7 %v169, ptr %out, align 1
  %v170 = zext i64 -9360632481816 to i67  ; => 18446734713077069800 by constant_fold
  store i67 %v170, ptr %out, align 1
  %v171 = select i1 undef, <5 x half> <half 0xH3C08, half 0xHFC02, half 0xH83FF, half 0xH03FE, half 0xHFC00>, <5 x half> <half 0xH5000, half 0xHFC00, half 0xH3C00, half 0xH3FFE, half undef>  ; => <half 0xH5000, half 0xHFC00, half 0xH3C00, half 0xH3FFE, half undef> by constant_fold
  store <5 x half> %v171, ptr %out, align 1
  %v172 = icmp uge i17 2, 23980  ; => false by constant_fold
  store i1 %v172, ptr %out, align 1
  %v173 = call i64 @llvm.abs.i64(i64 -9223372036854775807, i1 false)  ; => 9223372036854775807 by constant_fold
  store i64 %v173, ptr %out, align 1
  %v174 = lshr exact i8 -1, 1  ; => 127 by constant_fold
  store i8 %v174, ptr %out, align 1
  %v175 = bitcast i6 1 to i6  ; => 1 by constant_fold
  store i6 %v175, ptr %out, align 1
  %v176 = fdiv ppc_fp128 0xM4150000000000000BDB0000000000000, 0xM40700000000000340000000000000000  ; => 0xM40CFFFFFFFFFFF98BD2FFFFFFFFAB7A0 by constant_fold
  store ppc_fp128 %v176, ptr %out, align 1
  %v177 = uitofp i128 23 to fp128  ; => 0xL00000000000000004003700000000000 by constant_fold
  store fp128 %v177, ptr %out, align 1
  %v178 = sext <5 x i2> <i2 -2, i2 -2, i2 0, i2 -1, i2 -1> to <5 x i63>  ; => <i63 -2, i63 -2, i63 0, i63 -1, i63 -1> by constant_fold
  store <5 x i63> %v178, ptr %out, align 1
  %v179 = bitcast <12 x i8> <i8 6, i8 5, i8 -4, i8 2, i8 2, i8 7, i8 2, i8 -128, i8 0, i8 -34, i8 15, i8 -3> to <3 x float>  ; => <float 0x38C0BF8040000000, float 0x3840E05000000000, float 0x381BC1FFA0000000> by constant_fold
  store <3 x float> %v179, ptr %out, align 1
  %v180 = bitcast <4 x i40> <i40 262144, i40 38, i40 305, i40 549755813887> to <10 x bfloat>  ; => <bfloat 0xR0000, bfloat 0xR0400, bfloat 0xR0000, bfloat 0xR0000, bfloat 0xR0026, bfloat 0xR0000, bfloat 0xR0001, bfloat 0xR317F, bfloat 0xRFFFF, bfloat 0xRFFFF> by constant_fold
  store <10 x bfloat> %v180, ptr %out, align 1
  %v181 = fneg fp128 0xL00000000000000007FFF800000000000  ; => 0xL0000000000000000FFFF800000000000 by constant_fold
  store fp128 %v181, ptr %out, align 1
  %v182 = or i129 61211943618645208631295, 125  ; => 61211943618645208631295 by constant_fold
  store i129 %v182, ptr %out, align 1
  %v183 = bitcast double 0x3FF0000000000000 to <8 x i8>  ; => <i8 63, i8 -16, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0> by constant_fold
  store <8 x i8> %v183, ptr %out, align 1
  %v184 = fsub ppc_fp128 0xM8DB00000000100020000000000000000, 0xM8DB00000000100020000000000000000  ; => 0xM00000000000000000000000000000000 by constant_fold
  store ppc_fp128 %v184, ptr %out, align 1
  %v185 = call { i17, i1 } @llvm.smul.with.overflow.i17(i17 -191, i17 11)  ; => { i17 -2101, i1 false } by constant_fold
  store { i17, i1 } %v185, ptr %out, align 1
  %v186 = fcmp ogt fp128 0xL00000000000000193FFF000000000000, 0xL00000000000000193FFF000000000000  ; => false by constant_fold
  store i1 %v186, ptr %out, align 1
  %v187 = shufflevector <5 x double> <double 0x0010800000000002, double 0x424FFFFFF9CE1F59, double 0xBFF1072BB6159C2A, double 0xC340000000000000, double 0xDA0000005A93EE7A>, <5 x double> <double 0x0000000000000000, double 0x0C488D9AB8BDB5C6, double 0xC070000000000000, double 0xB728000000000000, double 0x8010000000000000>, <1 x i32> <i32 5>  ; => zeroinitializer by constant_fold
  store <1 x double> %v187, ptr %out, align 1
  %v188 = call i3 @llvm.vector.reduce.smax.v3i3(<3 x i3> <i3 2, i3 -2, i3 -2>)  ; => 2 by constant_fold
  store i3 %v188, ptr %out, align 1
  %v189 = bitcast <2 x i8> splat (i8 -40) to <2 x i8>  ; => <i8 -40, i8 -40> by constant_fold
  store <2 x i8> %v189, ptr %out, align 1
  %v190 = urem i65 2147483648, undef  ; => poison by constant_fold
  store i65 %v190, ptr %out, align 1
  %v191 = fdiv <2 x fp128> <fp128 0xLFFFC248B221B9945FFFEFFFFFFFFFFFF, fp128 0xLE9CB5E361F16162C80003106EA3C654E>, <fp128 0xL0000000000000000403E000000000000, fp128 0xL0000000000000000400B000000000000>  ; => <fp128 0xLFFFC248B221B9945FFBFFFFFFFFFFFFF, fp128 0xL54EE9CB5E361F16180000003106EA3C6> by constant_fold
  store <2 x fp128> %v191, ptr %out, align 1
  %v192 = call <4 x i17> @llvm.usub.sat.v4i17(<4 x i17> <i17 35, i17 7198, i17 62, i17 3>, <4 x i17> <i17 -55648, i17 3, i17 0, i17 -10>)  ; => <i17 0, i17 7195, i17 62, i17 0> by constant_fold
  store <4 x i17> %v192, ptr %out, align 1
  %v193 = sub i64 -3913296946967260664, -2  ; => -3913296946967260662 by constant_fold
  store i64 %v193, ptr %out, align 1
  %v194 = call i65 @llvm.bitreverse.i65(i65 undef)  ; => undef by constant_fold
  store i65 %v194, ptr %out, align 1
  %v195 = fmul double 0x3FF0000000000202, 0xFFE0000000000000  ; => 0xFFE0000000000202 by constant_fold
  store double %v195, ptr %out, align 1
  %v196 = fdiv <5 x float> <float 0xFFF0000040000000, float 0xC2A8000000000000, float 0xFFF25256C0000000, float 0x47E0000020000000, float 0xB810000000000000>, <float 0xBC7000A540000000, float 0x7FF76C92C0000000, float 0xC09001FFE0000000, float 0xC020000000000000, float 0xC1A0000000000000>  ; => <float 0xFFF8000040000000, float 0x7FFF6C92C0000000, float 0xFFFA5256C0000000, float 0xC7B0000020000000, float 0.000000e+00> by constant_fold
  store <5 x float> %v196, ptr %out, align 1
  %v197 = call i1 @llvm.vector.reduce.xor.v5i1(<5 x i1> splat (i1 -1))  ; => true by constant_fold
  store i1 %v197, ptr %out, align 1
  %v198 = bitcast <2 x i40> splat (i40 1048575) to <8 x i10>  ; => <i10 0, i10 0, i10 -1, i10 -1, i10 0, i10 0, i10 -1, i10 -1> by constant_fold
  store <8 x i10> %v198, ptr %out, align 1
  %v199 = fptoui float 0x3807F75280000000 to i65  ; => 0 by constant_fold
  store i65 %v199, ptr %out, align 1
  %v200 = xor <1 x i8> splat (i8 1), splat (i8 4)  ; => <i8 5> by constant_fold
  store <1 x i8> %v200, ptr %out, align 1
  %v201 = load i16, ptr getelementptr (i8, ptr @g201, i64 2)  ; => 1024 by constant_memory
  store i16 %v201, ptr %out, align 1
  %v202 = call i70 @llvm.ucmp.i70.i146(i146 5, i146 -1)  ; => -1 by constant_fold
  store i70 %v202, ptr %out, align 1
  %v203 = sdiv <8 x i33> <i33 -3584281, i33 4294967295, i33 poison, i33 1, i33 -27837, i33 1, i33 1, i33 -4294967296>, <i33 2000307604, i33 -4294967294, i33 1106868238, i33 0, i33 62, i33 -910484890, i33 65535, i33 -64>  ; => <i33 0, i33 -1, i33 poison, i33 poison, i33 -448, i33 0, i33 0, i33 67108864> by constant_fold
  store <8 x i33> %v203, ptr %out, align 1
  %v204 = icmp ugt i8 0, -128  ; => false by constant_fold
  store i1 %v204, ptr %out, align 1
  %v205 = sitofp i65 0 to bfloat  ; => 0xR0000 by constant_fold
  store bfloat %v205, ptr %out, align 1
  %v206 = fdiv <3 x float> poison, <float 0x42B0000000000000, float 0xB802D79C00000000, float undef>  ; => poison by constant_fold
  store <3 x float> %v206, ptr %out, align 1
  %v207 = fcmp uno ppc_fp128 0xM3C2497C67386143A0000000000000000, 0xM7FE00000000000000000000000000000  ; => false by constant_fold
  store i1 %v207, ptr %out, align 1
  %v208 = trunc <2 x i65> <i65 undef, i65 -18446744073709551614> to <2 x i64>  ; => <i64 undef, i64 2> by constant_fold
  store <2 x i64> %v208, ptr %out, align 1
  %v209 = mul nuw nsw i32 0, poison  ; => poison by constant_fold
  store i32 %v209, ptr %out, align 1
  %v210 = fadd <5 x double> <double 0x400FFFFFFFFE9BE7, double 0xC12000000000001B, double 0x7FF0000000000000, double 0xC0600000000043EA, double 0x001FFFFFFFFDD10D>, <double 0x3BA0F958E65AC048, double 0xC337FFFFFFFFFFFF, double 0x3FF00FFFFFFFFFFF, double 0xC240000000000002, double 0xF8E0000000000000>  ; => <double 0x400FFFFFFFFE9BE7, double 0xC33800000007FFFF, double 0x7FF0000000000000, double 0xC240000000400002, double 0xF8E0000000000000> by constant_fold
  store <5 x double> %v210, ptr %out, align 1
  %v211 = fptosi bfloat 0xR0080 to i8  ; => 0 by constant_fold
  store i8 %v211, ptr %out, align 1
  %v212 = ashr i33 1, 177  ; => poison by constant_fold
  store i33 %v212, ptr %out, align 1
  %v213 = icmp sle <3 x i103> <i103 2, i103 undef, i103 -1>, <i103 2251799813685247, i103 699664825219834739526193997616, i103 4611686018427387903>  ; => <i1 true, i1 true, i1 true> by constant_fold
  store <3 x i1> %v213, ptr %out, align 1
  %v214 = sub i65 12500537948030944090, -18446744073709551616  ; => -5946206125678607526 by constant_fold
  store i65 %v214, ptr %out, align 1
  %v215 = call i1 @llvm.sadd.sat.i1(i1 -1, i1 -1)  ; => true by constant_fold
  store i1 %v215, ptr %out, align 1
  %v216 = icmp sge i2 -2, -2  ; => true by constant_fold
  store i1 %v216, ptr %out, align 1
  %v217 = bitcast <4 x float> <float 0x37FFFFFF80000000, float 0xC210000040000000, float 0x3A3EB1DF60000000, float 0xC130000040000000> to fp128  ; => 0xL11F58EFBC9800002003FFFFFD0800002 by constant_fold
  store fp128 %v217, ptr %out, align 1
  %v218 = uitofp i2 1 to float  ; => 1.000000e+00 by constant_fold
  store float %v218, ptr %out, align 1
  %v219 = fptosi float 0xB756440000000000 to i3  ; => 0 by constant_fold
  store i3 %v219, ptr %out, align 1
  %v220 = insertvalue { i8, [2 x <2 x i8>] } { i8 3, [2 x <2 x i8>] [<2 x i8> <i8 -128, i8 -1>, <2 x i8> splat (i8 -6)] }, <2 x i8> <i8 -126, i8 16>, 1, 1  ; => { i8 3, [2 x <2 x i8>] [<2 x i8> <i8 -128, i8 -1>, <2 x i8> <i8 -126, i8 16>] } by constant_fold
  store { i8, [2 x <2 x i8>] } %v220, ptr %out, align 1
  %v221 = ashr <5 x i2> <i2 -1, i2 0, i2 0, i2 1, i2 poison>, <i2 1, i2 0, i2 1, i2 0, i2 1>  ; => <i2 -1, i2 0, i2 0, i2 1, i2 poison> by constant_fold
  store <5 x i2> %v221, ptr %out, align 1
  %v222 = or disjoint i32 undef, 32768  ; => -1 by constant_fold
  store i32 %v222, ptr %out, align 1
  %v223 = frem half 0xHFC02, 0xH0F06  ; => 0xHFE02 by constant_fold
  store half %v223, ptr %out, align 1
  %v224 = fptrunc ppc_fp128 0xMFFE00000000001FE0000000000000000 to double  ; => 0xFFE00000000001FE by constant_fold
  store double %v224, ptr %out, align 1
  %v225 = insertelement <8 x float> <float 0x41C0000020000000, float 0xBD1E4AD5A0000000, float 0x41D0000040000000, float 0xBA70000000000000, float 0xB818BD5B00000000, float 0xFFF8C98760000000, float 0xC640000280000000, float 0xC7E93A9C60000000>, float 0xC5EAEA5820000000, i64 0  ; => <float 0xC5EAEA5820000000, float 0xBD1E4AD5A0000000, float 0x41D0000040000000, float 0xBA70000000000000, float 0xB818BD5B00000000, float 0xFFF8C98760000000, float 0xC640000280000000, float 0xC7E93A9C60000000> by constant_fold
  store <8 x float> %v225, ptr %out, align 1
  %v226 = icmp ne i3 -1, 0  ; => true by constant_fold
  store i1 %v226, ptr %out, align 1
  %v227 = trunc i57 0 to i1  ; => false by constant_fold
  store i1 %v227, ptr %out, align 1
  %v228 = call i63 @llvm.smul.fix.i63(i63 2, i63 1, i32 21)  ; => 0 by constant_fold
  store i63 %v228, ptr %out, align 1
  %v229 = udiv <2 x i1> <i1 0, i1 0>, <i1 0, i1 -1>  ; => <i1 poison, i1 false> by constant_fold
  store <2 x i1> %v229, ptr %out, align 1
  %v230 = extractelement <2 x float> splat (float 0xB81FFF5A40000000), i32 0  ; => 0xB81FFF5A40000000 by constant_fold
  store float %v230, ptr %out, align 1
  %v231 = fdiv x86_fp80 0xK3FFF800008829AB38DD6, 0xKEA2EF6BF4BF7F771FFD1  ; => 0xK95CF84CCCC4862BE459F by constant_fold
  store x86_fp80 %v231, ptr %out, align 1
  %v232 = extractvalue { i129, [2 x <2 x i129>] } { i129 74, [2 x <2 x i129>] [<2 x i129> undef, <2 x i129> splat (i129 251991874786250361766292301177390937287)] }, 1, 0  ; => undef by constant_fold
  store <2 x i129> %v232, ptr %out, align 1
  %v233 = frem double 0x001FFFFFFFFFFFFE, 0x1DC00012F215E737  ; => 0x1FFFFFFFFFFFFE by constant_fold
  store double %v233, ptr %out, align 1
  %v234 = call i152 @llvm.ctlz.i152(i152 5470, i1 false)  ; => 139 by constant_fold
  store i152 %v234, ptr %out, align 1
  %v235 = icmp slt i8 46, -128  ; => false by constant_fold
  store i1 %v235, ptr %out, align 1
  %v236 = sub nuw i3 -2, 0  ; => -2 by constant_fold
  store i3 %v236, ptr %out, align 1
  %v237 = icmp ne i2 -1, -1  ; => false by constant_fold
  store i1 %v237, ptr %out, align 1
  %v238 = call i33 @llvm.cttz.i33(i33 30, i1 true)  ; => 1 by constant_fold
  store i33 %v238, ptr %out, align 1
  %v239 = trunc i16 1912 to i2  ; => 0 by constant_fold
  store i2 %v239, ptr %out, align 1
  %v240 = and <3 x i7> <i7 1, i7 2, i7 0>, <i7 undef, i7 undef, i7 -1>  ; => zeroinitializer by constant_fold
  store <3 x i7> %v240, ptr %out, align 1
  %v241 = load <2 x i40>, ptr getelementptr (i8, ptr @g241, i64 11)  ; => <i40 422122353610, i40 -1> by constant_memory
  store <2 x i40> %v241, ptr %out, align 1
  %v242 = sdiv exact i63 -4611686018427387903, -1  ; => 4611686018427387903 by constant_fold
  store i63 %v242, ptr %out, align 1
  %v243 = icmp sgt i3 0, 0  ; => false by constant_fold
  store i1 %v243, ptr %out, align 1
  %v244 = udiv <8 x i33> <i33 28327429, i33 undef, i33 -825542319, i33 -4294967296, i33 1, i33 3611024688, i33 1092958334, i33 2>, splat (i33 -4294967294)  ; => <i33 0, i33 0, i33 1, i33 0, i33 0, i33 0, i33 0, i33 0> by constant_fold
  store <8 x i33> %v244, ptr %out, align 1
  %v245 = frem ppc_fp128 0xMFFF00000000000000000000000000000, 0xM80103FFFFFFFFFFE0000000000000000  ; => 0xM7FF80000000000000000000000000000 by constant_fold
  store ppc_fp128 %v245, ptr %out, align 1
  %v246 = zext <5 x i7> <i7 6, i7 -6, i7 49, i7 -1, i7 1> to <5 x i191>  ; => <i191 6, i191 122, i191 49, i191 127, i191 1> by constant_fold
  store <5 x i191> %v246, ptr %out, align 1
  %v247 = bitcast i256 633825300114114700748351602688 to <8 x i32>  ; => <i32 0, i32 0, i32 0, i32 0, i32 8, i32 0, i32 0, i32 0> by constant_fold
  store <8 x i32> %v247, ptr %out, align 1
  %v248 = trunc i16 -1 to i8  ; => -1 by constant_fold
  store i8 %v248, ptr %out, align 1
  %v249 = fptoui <1 x double> <double 0xF9A8000000000001> to <1 x i16>  ; => poison by constant_fold
  store <1 x i16> %v249, ptr %out, align 1
  ret void
}
@g264 = constant <{ i32, [3 x i32], i16 }> <{ i32 17, [3 x i32] [i32 2022912076, i32 -5, i32 -1], i16 1 }>
define void @f1(ptr %out) {
  %v250 = shufflevector <2 x i128> <i128 -139268304525072655524518485123309602255, i128 170141183460469231731687303715884105727>, <2 x i128> splat (i128 -1), <5 x i32> <i32 1, i32 1, i32 1, i32 0, i32 2>  ; => <i128 170141183460469231731687303715884105727, i128 170141183460469231731687303715884105727, i128 170141183460469231731687303715884105727, i128 -139268304525072655524518485123309602255, i128 -1> by constant_fold
  store <5 x i128> %v250, ptr %out, align 1
  %v251 = ashr i33 2, 2  ; => 0 by constant_fold
  store i33 %v251, ptr %out, align 1
  %v252 = bitcast float 0x3817FFFFE0000000 to i32  ; => 12582911 by constant_fold
  store i32 %v252, ptr %out, align 1
  %v253 = icmp ult <2 x i196> <i196 195, i196 -2>, <i196 -50216813883093446110686315385661331328818843555712276103167, i196 2221805107008788168825037125139991061316187765477>  ; => <i1 true, i1 false> by constant_fold
  store <2 x i1> %v253, ptr %out, align 1
  %v254 = call <3 x i8> @llvm.smul.fix.v3i8(<3 x i8> <i8 -128, i8 -128, i8 127>, <3 x i8> <i8 -128, i8 2, i8 -126>, i32 3)  ; => <i8 0, i8 -32, i8 47> by constant_fold
  store <3 x i8> %v254, ptr %out, align 1
  %v255 = ashr i63 -54985340, -1  ; => poison by constant_fold
  store i63 %v255, ptr %out, align 1
  %v256 = extractvalue { float, [2 x <5 x float>] } { float poison, [2 x <5 x float>] [<5 x float> <float 0xC2D0000220000000, float 0xB870000020000000, float 0xFFF0C507C0000000, float 0x41C0000000000000, float undef>, <5 x float> <float 0xB8107FFFE0000000, float 0x42B0000140000000, float undef, float 0xB81E248580000000, float 0x3BB789FEC0000000>] }, 1, 0  ; => <float 0xC2D0000220000000, float 0xB870000020000000, float 0xFFF0C507C0000000, float 0x41C0000000000000, float undef> by constant_fold
  store <5 x float> %v256, ptr %out, align 1
  %v257 = fpext float 0xBFF0200040000000 to x86_fp80  ; => 0xKBFFF8100020000000000 by constant_fold
  store x86_fp80 %v257, ptr %out, align 1
  %v258 = lshr <2 x i1> <i1 0, i1 0>, splat (i1 -1)  ; => poison by constant_fold
  store <2 x i1> %v258, ptr %out, align 1
  %v259 = mul i63 72057594037927935, -1871172431957639990  ; => -2019937646090468554 by constant_fold
  store i63 %v259, ptr %out, align 1
  %v260 = insertelement <2 x i17> <i17 0, i17 6>, i17 3, i64 undef  ; => poison by constant_fold
  store <2 x i17> %v260, ptr %out, align 1
  %v261 = bitcast <2 x x86_fp80> splat (x86_fp80 0xKDC198000000000000000) to i160  ; => -204954998747095691982282979393756561219172433920 by constant_fold
  store i160 %v261, ptr %out, align 1
  %v262 = fptosi bfloat 0xR5DFF to i64  ; => 2296835809958952960 by constant_fold
  store i64 %v262, ptr %out, align 1
  %v263 = call i3 @llvm.ctlz.i3(i3 1, i1 true)  ; => 2 by constant_fold
  store i3 %v263, ptr %out, align 1
  %v264 = load i8, ptr getelementptr (i8, ptr @g264, i64 4)  ; => 120 by constant_memory
  store i8 %v264, ptr %out, align 1
  %v265 = extractelement <2 x float> splat (float 0xB7D0000400000000), i32 2  ; => poison by constant_fold
  store float %v265, ptr %out, align 1
  %v266 = extractelement <2 x i32> <i32 2147483647, i32 -2147483648>, i32 2  ; => poison by constant_fold
  store i32 %v266, ptr %out, align 1
  %v267 = call <4 x i1> @llvm.smul.fix.v4i1(<4 x i1> <i1 -1, i1 0, i1 0, i1 0>, <4 x i1> <i1 0, i1 -1, i1 -1, i1 0>, i32 0)  ; => zeroinitializer by constant_fold
  store <4 x i1> %v267, ptr %out, align 1
  %v268 = call <8 x i70> @llvm.ucmp.v8i70.v8i16(<8 x i16> splat (i16 10), <8 x i16> <i16 -109, i16 poison, i16 -140, i16 -1, i16 -32766, i16 29931, i16 8, i16 16>)  ; => <i70 -1, i70 poison, i70 -1, i70 -1, i70 -1, i70 -1, i70 1, i70 -1> by constant_fold
  store <8 x i70> %v268, ptr %out, align 1
  %v269 = urem <3 x i32> <i32 -2, i32 -2, i32 -1807825235>, poison  ; => poison by constant_fold
  store <3 x i32> %v269, ptr %out, align 1
  %v270 = mul nuw nsw i3 3, 3  ; => 1 by constant_fold
  store i3 %v270, ptr %out, align 1
  %v271 = call i17 @llvm.vector.reduce.or.v8i17(<8 x i17> <i17 -65535, i17 3, i17 65534, i17 -65535, i17 1, i17 -2, i17 254, i17 -3>)  ; => -1 by constant_fold
  store i17 %v271, ptr %out, align 1
  %v272 = sub i8 1, 1  ; => 0 by constant_fold
  store i8 %v272, ptr %out, align 1
  %v273 = insertelement <1 x x86_fp80> <x86_fp80 0xKC0178000000000000000>, x86_fp80 0xK00018000000000000000, i64 1  ; => poison by constant_fold
  store <1 x x86_fp80> %v273, ptr %out, align 1
  %v274 = call <3 x i64> @llvm.ssub.sat.v3i64(<3 x i64> splat (i64 0), <3 x i64> splat (i64 2))  ; => <i64 -2, i64 -2, i64 -2> by constant_fold
  store <3 x i64> %v274, ptr %out, align 1
  %v275 = trunc i63 1 to i17  ; => 1 by constant_fold
  store i17 %v275, ptr %out, align 1
  %v276 = insertelement <8 x i33> splat (i33 0), i33 -2, i64 4  ; => <i33 0, i33 0, i33 0, i33 0, i33 -2, i33 0, i33 0, i33 0> by constant_fold
  store <8 x i33> %v276, ptr %out, align 1
  %v277 = mul i32 20, 512  ; => 10240 by constant_fold
  store i32 %v277, ptr %out, align 1
  %v278 = frem ppc_fp128 0xM7FF00000000000000000000000000000, 0xM80003FFFFFFFFFFF0000000000000000  ; => 0xM7FF80000000000000000000000000000 by constant_fold
  store ppc_fp128 %v278, ptr %out, align 1
  %v279 = fneg ppc_fp128 0xM531F8064E3BAFA240000000000000000  ; => 0xMD31F8064E3BAFA248000000000000000 by constant_fold
  store ppc_fp128 %v279, ptr %out, align 1
  %v280 = zext <2 x i2> <i2 -2, i2 -2> to <2 x i17>  ; => <i17 2, i17 2> by constant_fold
  store <2 x i17> %v280, ptr %out, align 1
  %v281 = call <8 x i128> @llvm.smax.v8i128(<8 x i128> <i128 1, i128 1, i128 -1226002187626621304482772472184064976, i128 -170141183460469231731687303715884105727, i128 -147212264438724050791962659160894399272, i128 -5552562588100251929492251510483226, i128 -170141183460469231731687303715884105728, i128 -1>, <8 x i128> splat (i128 -165575005427937139638937026767871522128))  ; => <i128 1, i128 1, i128 -1226002187626621304482772472184064976, i128 -165575005427937139638937026767871522128, i128 -147212264438724050791962659160894399272, i128 -5552562588100251929492251510483226, i128 -165575005427937139638937026767871522128, i128 -1> by constant_fold
  store <8 x i128> %v281, ptr %out, align 1
  %v282 = fptosi half 0xH7FFE to i8  ; => poison by constant_fold
  store i8 %v282, ptr %out, align 1
  %v283 = call <2 x i8> @llvm.smul.fix.v2i8(<2 x i8> splat (i8 2), <2 x i8> <i8 -126, i8 2>, i32 3)  ; => <i8 -32, i8 0> by constant_fold
  store <2 x i8> %v283, ptr %out, align 1
  %v284 = fptoui ppc_fp128 0xM00000000000010020000000000000000 to i1  ; => false by constant_fold
  store i1 %v284, ptr %out, align 1
  %v285 = and <4 x i3> <i3 -1, i3 3, i3 -2, i3 0>, <i3 0, i3 poison, i3 1, i3 -3>  ; => <i3 0, i3 poison, i3 0, i3 0> by constant_fold
  store <4 x i3> %v285, ptr %out, align 1
  %v286 = bitcast <8 x i6> <i6 0, i6 2, i6 0, i6 -20, i6 -2, i6 6, i6 -2, i6 31> to <6 x i8>  ; => <i8 0, i8 32, i8 44, i8 -8, i8 111, i8 -97> by constant_fold
  store <6 x i8> %v286, ptr %out, align 1
  %v287 = lshr exact <1 x i3> splat (i3 -2), splat (i3 -2)  ; => poison by constant_fold
  store <1 x i3> %v287, ptr %out, align 1
  %v288 = fsub double 0xC25FFFFFFFFFFFFF, 0xC25FFFFFFFFFFFFF  ; => 0.000000e+00 by constant_fold
  store double %v288, ptr %out, align 1
  %v289 = mul nuw nsw i8 126, 17  ; => 94 by constant_fold
  store i8 %v289, ptr %out, align 1
  %v290 = insertvalue { fp128, [2 x <4 x fp128>] } { fp128 0xL00000000000000004026000000000000, [2 x <4 x fp128>] [<4 x fp128> <fp128 0xL0000000000000000C039000000000000, fp128 0xL00000000000000348001000000000000, fp128 0xL0000000000000000C03C000000000000, fp128 0xL00000000000000187E28000000000000>, <4 x fp128> <fp128 0xL00000000000000020001000000000000, fp128 0xL00000000000000000000000000000000, fp128 0xL00000000000000028000000000000000, fp128 0xLFFFFFFFFFFFFFFFEF7D3FFFFFFFFFFFF>] }, <4 x fp128> <fp128 0xL000000000000000291EA000000000000, fp128 0xL00000000000000020000000004000000, fp128 0xL00000000000000004016000000000040, fp128 0xLFFFFFFFFFFFFFFFFC01A7FFFFFFFFFFF>, 1, 1  ; => { fp128 0xL00000000000000004026000000000000, [2 x <4 x fp128>] [<4 x fp128> <fp128 0xL0000000000000000C039000000000000, fp128 0xL00000000000000348001000000000000, fp128 0xL0000000000000000C03C000000000000, fp128 0xL00000000000000187E28000000000000>, <4 x fp128> <fp128 0xL000000000000000291EA000000000000, fp128 0xL00000000000000020000000004000000, fp128 0xL00000000000000004016000000000040, fp128 0xLFFFFFFFFFFFFFFFFC01A7FFFFFFFFFFF>] } by constant_fold
  store { fp128, [2 x <4 x fp128>] } %v290, ptr %out, align 1
  %v291 = icmp ugt i16 14, 2  ; => true by constant_fold
  store i1 %v291, ptr %out, align 1
  %v292 = bitcast <2 x i48> <i48 88664878636, i48 268435458> to <1 x i96>  ; => <i96 24956944649121240996380674> by constant_fold
  store <1 x i96> %v292, ptr %out, align 1
  %v293 = fcmp ueq float 0x7FF0000000000000, 0xC2EF155D20000000  ; => false by constant_fold
  store i1 %v293, ptr %out, align 1
  %v294 = srem i3 -1, undef  ; => poison by constant_fold
  store i3 %v294, ptr %out, align 1
  %v295 = or disjoint <8 x i64> <i64 0, i64 9223372036854775807, i64 3, i64 7111238240661376716, i64 16777217, i64 -169, i64 48, i64 -6308188430530207910>, <i64 -2, i64 25, i64 62, i64 -6133214735050825044, i64 -7349353438097419250, i64 543049227188552, i64 5, i64 undef>  ; => <i64 -2, i64 9223372036854775807, i64 63, i64 -1517025116228440340, i64 -7349353438097419249, i64 -161, i64 53, i64 -1> by constant_fold
  store <8 x i64> %v295, ptr %out, align 1
  %v296 = fptoui half 0xH8C01 to i33  ; => 0 by constant_fold
  store i33 %v296, ptr %out, align 1
  %v297 = sext <4 x i16> <i16 17602, i16 1, i16 18, i16 34> to <4 x i63>  ; => <i63 17602, i63 1, i63 18, i63 34> by constant_fold
  store <4 x i63> %v297, ptr %out, align 1
  %v298 = call i2 @llvm.bitreverse.i2(i2 -2)  ; => 1 by constant_fold
  store i2 %v298, ptr %out, align 1
  %v299 = frem <5 x half> <half poison, half 0xHF403, half 0xHF002, half 0xHB400, half 0xH6000>, <half 0xH0000, half 0xHF806, half 0xH7C01, half 0xHBC0A, half undef>  ; => <half poison, half 0xHF403, half 0xH7E01, half 0xHB400, half 0xH7E00> by constant_fold
  store <5 x half> %v299, ptr %out, align 1
  ret void
}
