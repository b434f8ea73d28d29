//go:build !purego

#include "textflag.h"
#include "macros_arm64.h"

// func dotAsm(x, y []float64) float64
TEXT ·dotAsm(SB), NOSPLIT, $0-56
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R0
	MOVD y_base+24(FP), R2
	ZERO2(V0, V1)

loop:
	LOAD(R1, V2, V3)
	LOAD(R2, V4, V5)
	FMA(V2, V4, V0)
	FMA(V3, V5, V1)
	NEXT(loop)
	VFADD(1, 0, 0)
	VFADDP(0, 0, 0)
	FMOVD F0, ret+48(FP)
	RET

// func axpyAsm(alpha float64, x, y []float64)
TEXT ·axpyAsm(SB), NOSPLIT, $0-56
	SPREAD(alpha+0(FP), V0)
	MOVD x_base+8(FP), R1
	MOVD x_len+16(FP), R0
	MOVD y_base+32(FP), R2

loop:
	LOAD(R1, V2, V3)
	VLD1 (R2), [V4.D2, V5.D2]
	FMA(V0, V2, V4)
	FMA(V0, V3, V5)
	STORE(V4, V5, R2)
	NEXT(loop)
	RET

// func scaleAsm(alpha float64, x []float64)
TEXT ·scaleAsm(SB), NOSPLIT, $0-32
	SPREAD(alpha+0(FP), V0)
	MOVD x_base+8(FP), R1
	MOVD x_len+16(FP), R0

loop:
	VLD1 (R1), [V2.D2, V3.D2]
	VFMUL(0, 2, 2)
	VFMUL(0, 3, 3)
	STORE(V2, V3, R1)
	NEXT(loop)
	RET
