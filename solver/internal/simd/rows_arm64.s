//go:build !purego

#include "textflag.h"
#include "macros_arm64.h"

// ROWS points R2, R3 and R4 at the rows after R1, given the stride in R5.
#define ROWS \
	ADD R5<<3, R1, R2; \
	ADD R5<<3, R2, R3; \
	ADD R5<<3, R3, R4

// A row has a pointer, two registers of running sums and a weight.
#define EACH_ROW(f) \
	f(R1, V0, V1, V8);  \
	f(R2, V2, V3, V9);  \
	f(R3, V4, V5, V10); \
	f(R4, V6, V7, V11)

#define WEIGHTS(p) VLD4R (p), [V8.D2, V9.D2, V10.D2, V11.D2]
#define CLEAR(row, lo, hi, weight) ZERO2(lo, hi)

// Entries of x are in V12 and V13, of y in V14 and V15, of a row in V16 and V17.
#define DOT(row, lo, hi, weight) LOAD(row, V16, V17); FMA(V16, V12, lo); FMA(V17, V13, hi)
#define AXPY(row, lo, hi, weight) LOAD(row, V16, V17); FMA(V16, weight, V14); FMA(V17, weight, V15)

// TOTALS adds each row's running sums to its number of the four at p.
#define TOTALS(p) \
	VFADD(1, 0, 0);           \
	VFADD(3, 2, 2);           \
	VFADD(5, 4, 4);           \
	VFADD(7, 6, 6);           \
	VFADDP(2, 0, 0);          \
	VFADDP(6, 4, 1);          \
	VLD1 (p), [V2.D2, V3.D2]; \
	VFADD(2, 0, 0);           \
	VFADD(3, 1, 1);           \
	STORE(V0, V1, p)

// func dot4Asm(sums *[4]float64, a []float64, stride int, x []float64)
TEXT ·dot4Asm(SB), NOSPLIT, $0-64
	MOVD sums+0(FP), R8
	MOVD a_base+8(FP), R1
	MOVD stride+32(FP), R5
	MOVD x_base+40(FP), R6
	MOVD x_len+48(FP), R0
	ROWS
	EACH_ROW(CLEAR)

loop:
	LOAD(R6, V12, V13)
	EACH_ROW(DOT)
	NEXT(loop)
	TOTALS(R8)
	RET

// func axpy4Asm(w *[4]float64, a []float64, stride int, y []float64)
TEXT ·axpy4Asm(SB), NOSPLIT, $0-64
	MOVD w+0(FP), R9
	MOVD a_base+8(FP), R1
	MOVD stride+32(FP), R5
	MOVD y_base+40(FP), R7
	MOVD y_len+48(FP), R0
	ROWS
	WEIGHTS(R9)

loop:
	VLD1 (R7), [V14.D2, V15.D2]
	EACH_ROW(AXPY)
	STORE(V14, V15, R7)
	NEXT(loop)
	RET
