//go:build !purego

#include "textflag.h"
#include "macros_arm64.h"

// A row has two registers of running sums, and its entry of xRows.
#define EACH_ROW(f) \
	f(V0, V1, V12); \
	f(V2, V3, V13); \
	f(V4, V5, V14); \
	f(V6, V7, V15); \
	f(V8, V9, V16); \
	f(V10, V11, V17)

#define START(lo, hi, weight) \
	ZERO2(lo, hi); \
	VLD1R.P 8(R4), [weight.D2]

// BOTH uses a row of the tile twice: against x in V20 to V23, and into y in V24 to V27.
#define BOTH(lo, hi, weight) \
	VLD1.P 64(R1), [V28.D2, V29.D2, V30.D2, V31.D2]; \
	FMA(V28, V20, lo); FMA(V28, weight, V24);        \
	FMA(V29, V21, hi); FMA(V29, weight, V25);        \
	FMA(V30, V22, lo); FMA(V30, weight, V26);        \
	FMA(V31, V23, hi); FMA(V31, weight, V27)

// TOTALS adds the sums of two rows, from register number v on, to the next two
// numbers at R5.
#define TOTALS(v) \
	VFADD((v+1), v, 20);     \
	VFADD((v+3), (v+2), 21); \
	VFADDP(21, 20, 20);      \
	VLD1   (R5), [V21.D2];   \
	VFADD(21, 20, 20);       \
	VST1.P [V20.D2], 16(R5)

// func symvAsm(tiles, x, y []float64, xRows, yRows *[StripRows]float64)
TEXT ·symvAsm(SB), NOSPLIT, $0-88
	MOVD tiles_base+0(FP), R1
	MOVD x_base+24(FP), R2
	MOVD x_len+32(FP), R0
	MOVD y_base+48(FP), R3
	MOVD xRows+72(FP), R4
	MOVD yRows+80(FP), R5
	EACH_ROW(START)

tile:
	VLD1.P 64(R2), [V20.D2, V21.D2, V22.D2, V23.D2]
	VLD1   (R3), [V24.D2, V25.D2, V26.D2, V27.D2]
	EACH_ROW(BOTH)
	VST1.P [V24.D2, V25.D2, V26.D2, V27.D2], 64(R3)
	SUBS   $8, R0
	BNE    tile

	TOTALS(0)
	TOTALS(4)
	TOTALS(8)
	RET
