//go:build !purego

#include "textflag.h"

// EACH applies a step to every vector of a register: its offset, and the sum that it goes with.
#define EACH_FEW(step) step(0, Y0)
#define EACH_MANY(step) step(0, Y0); step(32, Y1); step(64, Y2); step(96, Y3); step(128, Y4); step(160, Y5); step(192, Y6); step(224, Y7)

// In these, AX and BX lead to the term's operands, and SPARE is a free vector.
#define CLEAR(at, sum) VXORPD sum, sum, sum
#define SCALED(at, sum) VFMADD231PD at(DI)(BX*1), SPARE, sum
#define PRODUCT(at, sum) VMOVUPD at(DI)(AX*1), SPARE; VFMADD231PD at(DI)(BX*1), SPARE, sum
#define LESS(at, sum) VMOVUPD at(DI)(AX*1), SPARE; VFNMADD231PD at(DI)(BX*1), SPARE, sum
#define QUOTIENT(at, sum) VMOVUPD at(DI)(AX*1), SPARE; VDIVPD at(DI)(BX*1), SPARE, SPARE; VADDPD SPARE, sum, sum
#define STORE(at, sum) VMOVUPD sum, at(DI)(R8*1)

// RUN is the whole of a routine, for registers of 2 to the power shift bytes. SI leads to the terms, of which there are CX.
#define RUN(EACH, shift) \
fresh:                          \
	EACH(CLEAR);                \
term:                           \
	MOVL         (SI), R9;      \
	MOVL         4(SI), AX;     \
	MOVL         8(SI), BX;     \
	MOVLQSX      12(SI), R8;    \
	ADDQ         $16, SI;       \
	SHLQ         $shift, BX;    \
	TESTL        R9, R9;        \
	JNE          registers;     \
	VBROADCASTSD (DX)(AX*8), SPARE; \
	EACH(SCALED);               \
added:                          \
	DECQ         CX;            \
	SHLQ         $shift, R8;    \
	JS           term;          \
	EACH(STORE);                \
	TESTQ        CX, CX;        \
	JNE          fresh;         \
	VZEROUPPER;                 \
	RET;                        \
registers:                      \
	SHLQ         $shift, AX;    \
	CMPL         R9, $2;        \
	JEQ          less;          \
	JGT          quotient;      \
	EACH(PRODUCT);              \
	JMP          added;         \
less:                           \
	EACH(LESS);                 \
	JMP          added;         \
quotient:                       \
	EACH(QUOTIENT);             \
	JMP          added

#define SPARE Y15

// func runFewAsm(terms []Term, memory, scalars []float64)
TEXT ·runFewAsm(SB), NOSPLIT, $0-72
	MOVQ terms_base+0(FP), SI
	MOVQ terms_len+8(FP), CX
	MOVQ memory_base+24(FP), DI
	MOVQ scalars_base+48(FP), DX
	RUN(EACH_FEW, 5)

// func runManyAsm(terms []Term, memory, scalars []float64)
TEXT ·runManyAsm(SB), NOSPLIT, $0-72
	MOVQ terms_base+0(FP), SI
	MOVQ terms_len+8(FP), CX
	MOVQ memory_base+24(FP), DI
	MOVQ scalars_base+48(FP), DX
	RUN(EACH_MANY, 8)
