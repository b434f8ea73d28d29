//go:build !purego

#include "textflag.h"

// A row has its number, its running sums, and its entry of xRows.
#define EACH_ROW(f, at) \
	f(at, 0, Y0, Y6);  \
	f(at, 1, Y1, Y7);  \
	f(at, 2, Y2, Y8);  \
	f(at, 3, Y3, Y9);  \
	f(at, 4, Y4, Y10); \
	f(at, 5, Y5, Y11)

#define START(p, r, sum, weight) \
	VXORPD       sum, sum, sum; \
	VBROADCASTSD (8*r)(p), weight

// AHEAD asks for the tile that is ten further on.
#define AHEAD(p, r, sum, weight) PREFETCHT1 (3840+64*r)(p)

// BOTH uses a vector of one row twice: against x in Y12, and into y in Y13.
#define BOTH(at, r, sum, weight) \
	VMOVUPD     (at+64*r)(R8), Y14; \
	VFMADD231PD Y14, Y12, sum;      \
	VFMADD231PD Y14, weight, Y13

#define HALF_TILE(at) \
	VMOVUPD at(SI), Y12; \
	VMOVUPD at(DI), Y13; \
	EACH_ROW(BOTH, at);  \
	VMOVUPD Y13, at(DI)

// TOTALS adds the lane sums of a and b to the two numbers at p. x is a's lower half.
#define TOTALS(a, b, x, p) \
	VHADDPD      b, a, a;    \
	VEXTRACTF128 $1, a, X15; \
	VADDPD       X15, x, x;  \
	VADDPD       p, x, x;    \
	VMOVUPD      x, p

// func symvAsm(tiles, x, y []float64, xRows, yRows *[StripRows]float64)
TEXT ·symvAsm(SB), NOSPLIT, $0-88
	MOVQ    tiles_base+0(FP), R8
	MOVQ    x_base+24(FP), SI
	MOVQ    x_len+32(FP), CX
	MOVQ    y_base+48(FP), DI
	MOVQ    xRows+72(FP), BX
	EACH_ROW(START, BX)
	PCALIGN $32

tile:
	EACH_ROW(AHEAD, R8)
	HALF_TILE(0)
	HALF_TILE(32)
	ADDQ $384, R8
	ADDQ $64, SI
	ADDQ $64, DI
	SUBQ $8, CX
	JNZ  tile

	MOVQ yRows+80(FP), BX
	TOTALS(Y0, Y1, X0, (BX))
	TOTALS(Y2, Y3, X2, 16(BX))
	TOTALS(Y4, Y5, X4, 32(BX))
	VZEROUPPER
	RET
