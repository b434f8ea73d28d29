//go:build !purego

#include "textflag.h"

// func packAsm(dst []float64, pile, width int, src []float64, stride, rows, count int)
TEXT ·packAsm(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DI
	MOVQ pile+24(FP), R8
	MOVQ width+32(FP), R9
	MOVQ src_base+40(FP), SI
	MOVQ stride+64(FP), R10
	MOVQ count+80(FP), R11
	MOVQ R10, R12
	SHLQ $6, R12 // leads to the same place in the next band of eight rows

pile:
	MOVQ SI, AX
	MOVQ DI, BX
	MOVQ rows+72(FP), CX

piece:
	// The first four entries and the last four cover a piece of six or eight.
	PREFETCHT1 (AX)(R12*1)
	VMOVUPD    (AX), Y0
	VMOVUPD    -32(AX)(R9*8), Y1
	VMOVUPD    Y0, (BX)
	VMOVUPD    Y1, -32(BX)(R9*8)
	LEAQ       (AX)(R10*8), AX
	LEAQ       (BX)(R9*8), BX
	DECQ       CX
	JNZ        piece

	LEAQ (SI)(R9*8), SI
	LEAQ (DI)(R8*8), DI
	DECQ R11
	JNZ  pile
	VZEROUPPER
	RET
