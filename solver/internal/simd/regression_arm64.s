//go:build !purego

#include "textflag.h"
#include "macros_arm64.h"

// VFMIN sets Vd to the lesser of Vn and Vm.
#define VFMIN(m, n, d) WORD $(0x4ee0f400 | m<<16 | n<<5 | d)

// func sumAsm(x []float64) float64
TEXT ·sumAsm(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0
	ZERO2(V0, V1)

loop:
	LOAD(R1, V2, V3)
	VFADD(2, 0, 0)
	VFADD(3, 1, 1)
	NEXT(loop)
	VFADD(1, 0, 0)
	VFADDP(0, 0, 0)
	FMOVD F0, ret+24(FP)
	RET

// func squaredDistancesAsm(dst, at, x []float64, stride int, scale, limit float64)
TEXT ·squaredDistancesAsm(SB), NOSPLIT, $0-96
	MOVD dst_base+0(FP), R1
	MOVD dst_len+8(FP), R0
	MOVD x_base+48(FP), R2
	MOVD stride+72(FP), R3
	SPREAD(scale+80(FP), V0)
	SPREAD(limit+88(FP), V1)

loop:
	ZERO2(V2, V3)
	MOVD at_base+24(FP), R4
	MOVD at_len+32(FP), R5
	MOVD R2, R6

coordinate:
	VLD1R.P 8(R4), [V6.D2]
	VLD1    (R6), [V4.D2, V5.D2]
	VFSUB(6, 4, 4)
	VFSUB(6, 5, 5)
	VFMUL(0, 4, 4)
	VFMUL(0, 5, 5)
	FMA(V4, V4, V2)
	FMA(V5, V5, V3)
	ADD     R3<<3, R6
	SUBS    $1, R5
	BNE     coordinate

	VFMIN(1, 2, 2)
	VFMIN(1, 3, 3)
	STORE(V2, V3, R1)
	ADD $32, R2
	NEXT(loop)
	RET

// func offsetAsm(dst, src []float64, c float64)
TEXT ·offsetAsm(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R1
	MOVD dst_len+8(FP), R0
	MOVD src_base+24(FP), R2
	SPREAD(c+48(FP), V0)

loop:
	LOAD(R2, V2, V3)
	VFADD(0, 2, 2)
	VFADD(0, 3, 3)
	STORE(V2, V3, R1)
	NEXT(loop)
	RET

// func squareAsm(x []float64)
TEXT ·squareAsm(SB), NOSPLIT, $0-24
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0

loop:
	VLD1 (R1), [V2.D2, V3.D2]
	VFMUL(2, 2, 2)
	VFMUL(3, 3, 3)
	STORE(V2, V3, R1)
	NEXT(loop)
	RET

// func addSquaresAsm(dst []float64, alpha float64, x []float64)
TEXT ·addSquaresAsm(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R1
	MOVD dst_len+8(FP), R0
	SPREAD(alpha+24(FP), V0)
	MOVD x_base+32(FP), R2

loop:
	LOAD(R2, V2, V3)
	VLD1 (R1), [V6.D2, V7.D2]
	VFMUL(0, 2, 4)
	VFMUL(0, 3, 5)
	FMA(V2, V4, V6)
	FMA(V3, V5, V7)
	STORE(V6, V7, R1)
	NEXT(loop)
	RET

// func momentsAsm(x, a, b []float64) (first, second float64)
TEXT ·momentsAsm(SB), NOSPLIT, $0-88
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0
	MOVD a_base+24(FP), R2
	MOVD b_base+48(FP), R3
	ZERO2(V0, V1)
	ZERO2(V2, V3)

loop:
	LOAD(R1, V4, V5)
	LOAD(R2, V6, V7)
	LOAD(R3, V8, V9)
	FMA(V4, V6, V0)
	FMA(V5, V7, V1)
	VFMUL(4, 4, 4)
	VFMUL(5, 5, 5)
	FMA(V4, V8, V2)
	FMA(V5, V9, V3)
	NEXT(loop)
	VFADD(1, 0, 0)
	VFADD(3, 2, 2)
	VFADDP(0, 0, 0)
	VFADDP(2, 2, 2)
	FMOVD F0, first+72(FP)
	FMOVD F2, second+80(FP)
	RET

// func addSquaredRatiosAsm(dst, a, b []float64, a0, b0 float64)
TEXT ·addSquaredRatiosAsm(SB), NOSPLIT, $0-88
	MOVD dst_base+0(FP), R1
	MOVD dst_len+8(FP), R0
	MOVD a_base+24(FP), R2
	MOVD b_base+48(FP), R3
	SPREAD(a0+72(FP), V0)
	SPREAD(b0+80(FP), V1)

loop:
	LOAD(R2, V2, V3)
	LOAD(R3, V4, V5)
	VLD1 (R1), [V6.D2, V7.D2]
	VFADD(0, 2, 2)
	VFADD(0, 3, 3)
	VFADD(1, 4, 4)
	VFADD(1, 5, 5)
	VFDIV(4, 2, 2)
	VFDIV(5, 3, 3)
	FMA(V2, V2, V6)
	FMA(V3, V3, V7)
	STORE(V6, V7, R1)
	NEXT(loop)
	RET
