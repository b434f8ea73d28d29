//go:build !purego

#include "textflag.h"

// exp(x) = 2ᵏ⁻¹·2eʳ, where k is the integer nearest x/ln 2 and r = x − k·ln 2.
// Since |r| ≤ ½ ln 2, the Taylor series of 2eʳ is exact to rounding at degree 13.
// Moving a factor 2 into the series keeps 2ᵏ⁻¹ finite for the largest arguments.

#define CONSTANT(name, value) \
	DATA name<>(SB)/8, value; \
	GLOBL name<>(SB), RODATA|NOPTR, $8

CONSTANT(floor, $-708.0)
CONSTANT(ceiling, $710.0)
CONSTANT(log2e, $1.4426950408889634)
CONSTANT(ln2high, $0.6931471805599453)
CONSTANT(ln2low, $2.3190468138462996e-17)

// Adding 1.5·2⁵² + 1022 rounds to an integer k and leaves the exponent field of
// 2ᵏ⁻¹ in the lowest bits.
CONSTANT(rounder, $6755399441056766.0)

// 2/i!, for i from 0 to 13.
DATA series<>+0(SB)/8, $2.0
DATA series<>+8(SB)/8, $2.0
DATA series<>+16(SB)/8, $1.0
DATA series<>+24(SB)/8, $0.3333333333333333
DATA series<>+32(SB)/8, $0.08333333333333333
DATA series<>+40(SB)/8, $0.016666666666666666
DATA series<>+48(SB)/8, $0.002777777777777778
DATA series<>+56(SB)/8, $0.0003968253968253968
DATA series<>+64(SB)/8, $4.96031746031746e-05
DATA series<>+72(SB)/8, $5.5114638447971785e-06
DATA series<>+80(SB)/8, $5.511463844797178e-07
DATA series<>+88(SB)/8, $5.010421677088344e-08
DATA series<>+96(SB)/8, $4.17535139757362e-09
DATA series<>+104(SB)/8, $3.2118087673643227e-10
GLOBL series<>(SB), RODATA|NOPTR, $112

// EACH applies a step to four vectors, whose latencies then overlap. The step
// finds its constant in Y12.
#define EACH(step, constant) \
	VBROADCASTSD constant, Y12; \
	step(0, Y0, Y4, Y8);        \
	step(32, Y1, Y5, Y9);       \
	step(64, Y2, Y6, Y10);      \
	step(96, Y3, Y7, Y11)

// The order of operands in LOAD and CLAMP lets a NaN through.
#define LOAD(at, r, k, p) VMAXPD at(SI), Y12, r
#define CLAMP(at, r, k, p) VMINPD r, Y12, r
#define ROUND(at, r, k, p) VMOVAPD Y13, k; VFMADD231PD Y12, r, k; VSUBPD Y13, k, p
#define REDUCE(at, r, k, p) VFNMADD231PD Y12, p, r
#define BEGIN(at, r, k, p) VMOVAPD Y12, p
#define HORNER(at, r, k, p) VFMADD213PD Y12, r, p

// FINISH scales by the power of two, and clears the lanes that were under the floor.
#define FINISH(at, r, k, p) \
	VPSLLQ  $52, k, k;             \
	VMULPD  k, p, p;               \
	VCMPPD  $0x1e, at(SI), Y12, r; \
	VANDNPD p, r, p;               \
	VMOVUPD p, at(SI)

// func expAsm(x []float64)
TEXT ·expAsm(SB), NOSPLIT, $0-24
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD rounder<>(SB), Y13

loop:
	EACH(LOAD, floor<>(SB))
	EACH(CLAMP, ceiling<>(SB))
	EACH(ROUND, log2e<>(SB))
	EACH(REDUCE, ln2high<>(SB))
	EACH(REDUCE, ln2low<>(SB))
	EACH(BEGIN, series<>+104(SB))
	EACH(HORNER, series<>+96(SB))
	EACH(HORNER, series<>+88(SB))
	EACH(HORNER, series<>+80(SB))
	EACH(HORNER, series<>+72(SB))
	EACH(HORNER, series<>+64(SB))
	EACH(HORNER, series<>+56(SB))
	EACH(HORNER, series<>+48(SB))
	EACH(HORNER, series<>+40(SB))
	EACH(HORNER, series<>+32(SB))
	EACH(HORNER, series<>+24(SB))
	EACH(HORNER, series<>+16(SB))
	EACH(HORNER, series<>+8(SB))
	EACH(HORNER, series<>+0(SB))
	EACH(FINISH, floor<>(SB))
	ADDQ $128, SI
	SUBQ $16, CX
	JGT  loop
	VZEROUPPER
	RET
