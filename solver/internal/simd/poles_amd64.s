//go:build !purego

#include "textflag.h"
#include "macros_amd64.h"

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8

// func poleSumAsm(d, w []float64, origin, offset float64) (sum, slope float64)
TEXT ·poleSumAsm(SB), NOSPLIT, $0-80
	MOVQ         d_base+0(FP), SI
	MOVQ         d_len+8(FP), CX
	MOVQ         w_base+24(FP), DX
	VBROADCASTSD origin+48(FP), Y4
	VBROADCASTSD offset+56(FP), Y5
	VBROADCASTSD one<>(SB), Y6
	VXORPD       Y0, Y0, Y0
	VXORPD       Y1, Y1, Y1
	XORQ         AX, AX

loop:
	VMOVUPD     (SI)(AX*8), Y2
	VSUBPD      Y4, Y2, Y2
	VSUBPD      Y5, Y2, Y2
	VDIVPD      Y2, Y6, Y2
	VMULPD      (DX)(AX*8), Y2, Y3
	VADDPD      Y3, Y0, Y0
	VFMADD231PD Y3, Y2, Y1
	NEXT(loop)
	FOLD(VADDPD, Y0, X0)
	FOLD(VADDPD, Y1, X1)
	VMOVSD      X0, sum+64(FP)
	VMOVSD      X1, slope+72(FP)
	VZEROUPPER
	RET

// func poleRatioAsm(d, origins, offsets []float64, pole float64) float64
TEXT ·poleRatioAsm(SB), NOSPLIT, $0-88
	MOVQ         d_base+0(FP), SI
	MOVQ         d_len+8(FP), CX
	MOVQ         origins_base+24(FP), DX
	MOVQ         offsets_base+48(FP), BX
	VBROADCASTSD pole+72(FP), Y4
	VBROADCASTSD one<>(SB), Y0
	XORQ         AX, AX

loop:
	VSUBPD (DX)(AX*8), Y4, Y1
	VSUBPD (BX)(AX*8), Y1, Y1
	VSUBPD (SI)(AX*8), Y4, Y2
	VDIVPD Y2, Y1, Y1
	VMULPD Y1, Y0, Y0
	NEXT(loop)
	FOLD(VMULPD, Y0, X0)
	VMOVSD X0, ret+80(FP)
	VZEROUPPER
	RET
