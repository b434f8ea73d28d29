//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

#define DOT(at, sum) \
	VMOVUPD     at(SI), Y4; \
	VFMADD231PD at(DI), Y4, sum

// func dotAsm(x, y []float64) float64
TEXT ·dotAsm(SB), NOSPLIT, $0-56
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ y_base+24(FP), DI
	ZERO4(Y0, Y1, Y2, Y3)
	JMP  test

sixteen:
	DOT(0, Y0)
	DOT(32, Y1)
	DOT(64, Y2)
	DOT(96, Y3)
	ADDQ $128, SI
	ADDQ $128, DI

test:
	SUBQ $16, CX
	JGE  sixteen
	ADDQ $16, CX
	JZ   done

four:
	DOT(0, Y0)
	ADDQ $32, SI
	ADDQ $32, DI
	SUBQ $4, CX
	JNZ  four

done:
	VADDPD Y1, Y0, Y0
	VADDPD Y3, Y2, Y2
	VADDPD Y2, Y0, Y0
	FOLD(VADDPD, Y0, X0)
	VMOVSD X0, ret+48(FP)
	VZEROUPPER
	RET

// func axpyAsm(alpha float64, x, y []float64)
TEXT ·axpyAsm(SB), NOSPLIT, $0-56
	VBROADCASTSD alpha+0(FP), Y0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	MOVQ         y_base+32(FP), DI
	XORQ         AX, AX
	PCALIGN      $32

loop:
	VMOVUPD     (DI)(AX*8), Y1
	VFMADD231PD (SI)(AX*8), Y0, Y1
	VMOVUPD     Y1, (DI)(AX*8)
	NEXT(loop)
	VZEROUPPER
	RET

// func scaleAsm(alpha float64, x []float64)
TEXT ·scaleAsm(SB), NOSPLIT, $0-32
	VBROADCASTSD alpha+0(FP), Y0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	XORQ         AX, AX
	PCALIGN      $32

loop:
	VMULPD  (SI)(AX*8), Y0, Y1
	VMOVUPD Y1, (SI)(AX*8)
	NEXT(loop)
	VZEROUPPER
	RET
