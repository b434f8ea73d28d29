//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "macros_arm64.h"

// The 6×8 tile lives in V0 to V23, four registers a row. A row also has its
// offset in the tables of row starts, a pointer into A, and a register for its
// entry of A.
#define EACH_ROW(f) \
	f(0, R10, V28, V0, V1, V2, V3);      \
	f(8, R11, V29, V4, V5, V6, V7);      \
	f(16, R12, V30, V8, V9, V10, V11);   \
	f(24, R13, V31, V12, V13, V14, V15); \
	f(32, R14, V28, V16, V17, V18, V19); \
	f(40, R15, V29, V20, V21, V22, V23)

#define START(r, a, entry, c0, c1, c2, c3) \
	MOVD (strip_aRows+r)(R1), R9; \
	ADD  R9<<3, R2, a;            \
	ZERO2(c0, c1);                \
	ZERO2(c2, c3)

// GAIN adds factor times V24 to V27 to a row of the tile.
#define GAIN(factor, c0, c1, c2, c3) \
	FMA(V24, factor, c0); \
	FMA(V25, factor, c1); \
	FMA(V26, factor, c2); \
	FMA(V27, factor, c3)

#define STEP(r, a, entry, c0, c1, c2, c3) \
	VLD1R.P (a)(R5), [entry.D2]; \
	GAIN(entry, c0, c1, c2, c3)

#define TIMES_ALPHA(v) \
	VFMUL(28, (v), (v));     \
	VFMUL(28, (v+1), (v+1)); \
	VFMUL(28, (v+2), (v+2)); \
	VFMUL(28, (v+3), (v+3))

// ROW_OF_C points R9 at a row of the tile in C.
#define ROW_OF_C(r) \
	MOVD (strip_cRows+r)(R1), R9; \
	ADD  R9<<3, R4, R9

#define PLUS_BETA_C(r, a, entry, c0, c1, c2, c3) \
	ROW_OF_C(r);                                 \
	VLD1 (R9), [V24.D2, V25.D2, V26.D2, V27.D2]; \
	GAIN(V28, c0, c1, c2, c3)

#define STORE_ROW(r, a, entry, c0, c1, c2, c3) \
	ROW_OF_C(r); \
	VST1 [c0.D2, c1.D2, c2.D2, c3.D2], (R9)

// func stripAsm(s *strip)
TEXT ·stripAsm(SB), NOSPLIT, $0-8
	MOVD s+0(FP), R1
	MOVD strip_a(R1), R2
	MOVD strip_b(R1), R3
	MOVD strip_c(R1), R4
	MOVD strip_aCol(R1), R5
	LSL  $3, R5
	MOVD strip_panels(R1), R6

panel:
	EACH_ROW(START)
	MOVD R3, R7
	MOVD strip_depth(R1), R0

step:
	VLD1.P 64(R7), [V24.D2, V25.D2, V26.D2, V27.D2]
	EACH_ROW(STEP)
	SUBS   $1, R0
	BNE    step

	SPREAD(strip_alpha(R1), V28)
	TIMES_ALPHA(0)
	TIMES_ALPHA(4)
	TIMES_ALPHA(8)
	TIMES_ALPHA(12)
	TIMES_ALPHA(16)
	TIMES_ALPHA(20)
	SPREAD(strip_beta(R1), V28)
	LSL $1, R9 // drops the sign of a zero
	CBZ R9, store
	EACH_ROW(PLUS_BETA_C)

store:
	EACH_ROW(STORE_ROW)
	MOVD strip_bPanel(R1), R9
	ADD  R9<<3, R3
	MOVD strip_cPanel(R1), R9
	ADD  R9<<3, R4
	SUBS $1, R6
	BNE  panel
	RET
