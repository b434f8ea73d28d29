//go:build !purego

#include "textflag.h"
#include "macros_arm64.h"

#define ONES(v) SPREAD($0x3ff0000000000000, v)

// func poleSumAsm(d, w []float64, origin, offset float64) (sum, slope float64)
TEXT ·poleSumAsm(SB), NOSPLIT, $0-80
	MOVD d_base+0(FP), R1
	MOVD d_len+8(FP), R0
	MOVD w_base+24(FP), R2
	SPREAD(origin+48(FP), V6)
	SPREAD(offset+56(FP), V7)
	ONES(V8)
	ZERO2(V0, V1)
	ZERO2(V10, V11)

loop:
	LOAD(R1, V2, V3)
	VFSUB(6, 2, 2)
	VFSUB(6, 3, 3)
	VFSUB(7, 2, 2)
	VFSUB(7, 3, 3)
	LOAD(R2, V4, V5)
	VFDIV(2, 8, 2)
	VFDIV(3, 8, 3)
	VFMUL(2, 4, 4)
	VFMUL(3, 5, 5)
	VFADD(4, 0, 0)
	VFADD(5, 10, 10)
	FMA(V2, V4, V1)
	FMA(V3, V5, V11)
	NEXT(loop)
	VFADD(10, 0, 0)
	VFADD(11, 1, 1)
	VFADDP(0, 0, 0)
	VFADDP(1, 1, 1)
	FMOVD F0, sum+64(FP)
	FMOVD F1, slope+72(FP)
	RET

// RATIO multiplies a product by the ratio for a pair of entries. The pole is in V8.
#define RATIO(d, origin, offset, product) \
	VFSUB(origin, 8, origin);      \
	VFSUB(offset, origin, origin); \
	VFSUB(d, 8, d);                \
	VFDIV(d, origin, origin);      \
	VFMUL(origin, product, product)

// func poleRatioAsm(d, origins, offsets []float64, pole float64) float64
TEXT ·poleRatioAsm(SB), NOSPLIT, $0-88
	MOVD d_base+0(FP), R1
	MOVD d_len+8(FP), R0
	MOVD origins_base+24(FP), R2
	MOVD offsets_base+48(FP), R3
	SPREAD(pole+72(FP), V8)
	ONES(V0)
	ONES(V1)

loop:
	LOAD(R1, V2, V3)
	LOAD(R2, V4, V5)
	LOAD(R3, V6, V7)
	RATIO(2, 4, 6, 0)
	RATIO(3, 5, 7, 1)
	NEXT(loop)
	VFMUL(1, 0, 0)
	VDUP  V0.D[1], V1.D2
	FMULD F1, F0
	FMOVD F0, ret+80(FP)
	RET
