//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

// ROWS points R9, R10 and R11 at the rows after R8, given the stride in DX.
#define ROWS \
	LEAQ (R8)(DX*8), R9;  \
	LEAQ (R9)(DX*8), R10; \
	LEAQ (R10)(DX*8), R11

// WEIGHTS spreads the four numbers at p over Y4 to Y7.
#define WEIGHTS(p) \
	VBROADCASTSD (p), Y4;   \
	VBROADCASTSD 8(p), Y5;  \
	VBROADCASTSD 16(p), Y6; \
	VBROADCASTSD 24(p), Y7

// TOTALS adds the lane sums of Y0 to Y3 to the four numbers at p.
#define TOTALS(p) \
	VHADDPD    Y1, Y0, Y0;        \
	VHADDPD    Y3, Y2, Y2;        \
	VPERM2F128 $0x21, Y2, Y0, Y1; \
	VBLENDPD   $0x0c, Y2, Y0, Y0; \
	VADDPD     Y1, Y0, Y0;        \
	VADDPD     (p), Y0, Y0;       \
	VMOVUPD    Y0, (p)

// func dot4Asm(sums *[4]float64, a []float64, stride int, x []float64)
TEXT ·dot4Asm(SB), NOSPLIT, $0-64
	MOVQ sums+0(FP), BX
	MOVQ a_base+8(FP), R8
	MOVQ stride+32(FP), DX
	MOVQ x_base+40(FP), SI
	MOVQ x_len+48(FP), CX
	ROWS
	ZERO4(Y0, Y1, Y2, Y3)
	XORQ AX, AX

loop:
	VMOVUPD     (SI)(AX*8), Y8
	VFMADD231PD (R8)(AX*8), Y8, Y0
	VFMADD231PD (R9)(AX*8), Y8, Y1
	VFMADD231PD (R10)(AX*8), Y8, Y2
	VFMADD231PD (R11)(AX*8), Y8, Y3
	NEXT(loop)
	TOTALS(BX)
	VZEROUPPER
	RET

// func axpy4Asm(w *[4]float64, a []float64, stride int, y []float64)
TEXT ·axpy4Asm(SB), NOSPLIT, $0-64
	MOVQ w+0(FP), BX
	MOVQ a_base+8(FP), R8
	MOVQ stride+32(FP), DX
	MOVQ y_base+40(FP), DI
	MOVQ y_len+48(FP), CX
	ROWS
	WEIGHTS(BX)
	XORQ AX, AX

loop:
	VMOVUPD     (DI)(AX*8), Y9
	VFMADD231PD (R8)(AX*8), Y4, Y9
	VFMADD231PD (R9)(AX*8), Y5, Y9
	VFMADD231PD (R10)(AX*8), Y6, Y9
	VFMADD231PD (R11)(AX*8), Y7, Y9
	VMOVUPD     Y9, (DI)(AX*8)
	NEXT(loop)
	VZEROUPPER
	RET
