//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

// func sumAsm(x []float64) float64
TEXT ·sumAsm(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	ZERO4(Y0, Y1, Y2, Y3)
	JMP  test

sixteen:
	VADDPD (SI), Y0, Y0
	VADDPD 32(SI), Y1, Y1
	VADDPD 64(SI), Y2, Y2
	VADDPD 96(SI), Y3, Y3
	ADDQ   $128, SI

test:
	SUBQ $16, CX
	JGE  sixteen
	ADDQ $16, CX
	JZ   done

four:
	VADDPD (SI), Y0, Y0
	ADDQ   $32, SI
	SUBQ   $4, CX
	JNZ    four

done:
	VADDPD Y1, Y0, Y0
	VADDPD Y3, Y2, Y2
	VADDPD Y2, Y0, Y0
	FOLD(VADDPD, Y0, X0)
	VMOVSD X0, ret+24(FP)
	VZEROUPPER
	RET

// func offsetAsm(dst, src []float64, c float64)
TEXT ·offsetAsm(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src_base+24(FP), SI
	VBROADCASTSD c+48(FP), Y0
	XORQ         AX, AX
	PCALIGN      $32

loop:
	VADDPD  (SI)(AX*8), Y0, Y1
	VMOVUPD Y1, (DI)(AX*8)
	NEXT(loop)
	VZEROUPPER
	RET

// func squareAsm(x []float64)
TEXT ·squareAsm(SB), NOSPLIT, $0-24
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	XORQ    AX, AX
	PCALIGN $32

loop:
	VMOVUPD (SI)(AX*8), Y0
	VMULPD  Y0, Y0, Y0
	VMOVUPD Y0, (SI)(AX*8)
	NEXT(loop)
	VZEROUPPER
	RET

// func addSquaresAsm(dst []float64, alpha float64, x []float64)
TEXT ·addSquaresAsm(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	VBROADCASTSD alpha+24(FP), Y0
	MOVQ         x_base+32(FP), SI
	XORQ         AX, AX
	PCALIGN      $32

loop:
	VMOVUPD     (SI)(AX*8), Y1
	VMULPD      Y0, Y1, Y2
	VFMADD213PD (DI)(AX*8), Y1, Y2
	VMOVUPD     Y2, (DI)(AX*8)
	NEXT(loop)
	VZEROUPPER
	RET

#define MOMENTS(at, first, second) \
	VMOVUPD     at(SI)(AX*8), Y4;         \
	VFMADD231PD at(R8)(AX*8), Y4, first;  \
	VMULPD      Y4, Y4, Y4;               \
	VFMADD231PD at(R9)(AX*8), Y4, second

// func momentsAsm(x, a, b []float64) (first, second float64)
TEXT ·momentsAsm(SB), NOSPLIT, $0-88
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ a_base+24(FP), R8
	MOVQ b_base+48(FP), R9
	ZERO4(Y0, Y1, Y2, Y3)
	XORQ AX, AX
	TESTQ $4, CX
	JZ   eight
	MOMENTS(0, Y0, Y1)
	ADDQ $4, AX
	JMP  test

eight:
	MOMENTS(0, Y0, Y1)
	MOMENTS(32, Y2, Y3)
	ADDQ $8, AX

test:
	CMPQ AX, CX
	JLT  eight

	VADDPD Y2, Y0, Y0
	VADDPD Y3, Y1, Y1
	FOLD(VADDPD, Y0, X0)
	FOLD(VADDPD, Y1, X1)
	VMOVSD X0, first+72(FP)
	VMOVSD X1, second+80(FP)
	VZEROUPPER
	RET

// func addSquaredRatiosAsm(dst, a, b []float64, a0, b0 float64)
TEXT ·addSquaredRatiosAsm(SB), NOSPLIT, $0-88
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         a_base+24(FP), R8
	MOVQ         b_base+48(FP), R9
	VBROADCASTSD a0+72(FP), Y0
	VBROADCASTSD b0+80(FP), Y1
	XORQ         AX, AX
	PCALIGN      $32

loop:
	VADDPD      (R8)(AX*8), Y0, Y2
	VADDPD      (R9)(AX*8), Y1, Y3
	VDIVPD      Y3, Y2, Y2
	VFMADD213PD (DI)(AX*8), Y2, Y2
	VMOVUPD     Y2, (DI)(AX*8)
	NEXT(loop)
	VZEROUPPER
	RET
