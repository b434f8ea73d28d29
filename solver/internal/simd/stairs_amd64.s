//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Vᵀ·x lives in Y0 to Y11, two registers for each reflector. The first and last
// five rows meet only some of the reflectors: those up to one, or from one on.
#define UPTO0(f) f(0, Y14, Y0, Y1)
#define UPTO1(f) UPTO0(f); f(8, Y15, Y2, Y3)
#define UPTO2(f) UPTO1(f); f(16, Y14, Y4, Y5)
#define UPTO3(f) UPTO2(f); f(24, Y15, Y6, Y7)
#define UPTO4(f) UPTO3(f); f(32, Y14, Y8, Y9)
#define FROM5(f) f(40, Y15, Y10, Y11)
#define FROM4(f) f(32, Y14, Y8, Y9); FROM5(f)
#define FROM3(f) f(24, Y15, Y6, Y7); FROM4(f)
#define FROM2(f) f(16, Y14, Y4, Y5); FROM3(f)
#define FROM1(f) f(8, Y15, Y2, Y3); FROM2(f)
#define ALL(f) f(0, Y14, Y0, Y1); FROM1(f)

// EACH_ROW walks AX down the rows of V, and BX down those of the panel.
#define EACH_ROW(row, loop) \
	MOVQ SI, AX;                        \
	MOVQ DI, BX;                        \
	row(UPTO0);                         \
	row(UPTO1);                         \
	row(UPTO2);                         \
	row(UPTO3);                         \
	row(UPTO4);                         \
	row(ALL);                           \
	MOVQ $((const_StairWidth-6)/2), CX; \
	PCALIGN $32;                        \
loop:                                   \
	row(ALL);                           \
	row(ALL);                           \
	DECQ CX;                            \
	JNZ  loop;                          \
	row(FROM1);                         \
	row(FROM2);                         \
	row(FROM3);                         \
	row(FROM4);                         \
	row(FROM5)

#define CLEAR(at, spread, lo, hi) \
	VXORPD lo, lo, lo; \
	VXORPD hi, hi, hi

// GATHER adds a multiple of Y12 and Y13 to a row of the registers.
#define GATHER(at, spread, lo, hi) \
	VBROADCASTSD at(AX), spread;  \
	VFMADD231PD  Y12, spread, lo; \
	VFMADD231PD  Y13, spread, hi

// SCATTER does the reverse.
#define SCATTER(at, spread, lo, hi) \
	VBROADCASTSD at(AX), spread;  \
	VFMADD231PD  lo, spread, Y12; \
	VFMADD231PD  hi, spread, Y13

#define READ(reflectors) \
	VMOVUPD (BX), Y12;   \
	VMOVUPD 32(BX), Y13; \
	reflectors(GATHER);  \
	ADDQ    $48, AX;     \
	ADDQ    $64, BX

#define WRITE(reflectors) \
	VMOVUPD (BX), Y12;   \
	VMOVUPD 32(BX), Y13; \
	reflectors(SCATTER); \
	VMOVUPD Y12, (BX);   \
	VMOVUPD Y13, 32(BX); \
	ADDQ    $48, AX;     \
	ADDQ    $64, BX

// MIX replaces a row of the registers by its sum, with the later ones, under a row of T.
#define MIX(reflectors, lo, hi) \
	CLEAR(0, Y14, Y12, Y13); \
	reflectors(SCATTER);     \
	VMOVAPD Y12, lo;         \
	VMOVAPD Y13, hi;         \
	ADDQ    $48, AX

// AHEAD asks for a row of the panel that the stair after the next will reach.
#define AHEAD(at, spread, lo, hi) PREFETCHT0 (8*at-768)(DI)

#define FETCH(at, spread, lo, hi) PREFETCHT1 (8*at)(R8)

// func applyReflectorsAsm(stairs, panel, ahead []float64)
TEXT ·applyReflectorsAsm(SB), NOSPLIT, $0-72
	MOVQ stairs_base+0(FP), SI
	MOVQ panel_base+24(FP), DX
	MOVQ panel_len+32(FP), DI
	MOVQ ahead_base+48(FP), R8
	LEAQ (-64*const_StairRows)(DX)(DI*8), DI

stair:
	ALL(AHEAD)
	ALL(CLEAR)
	EACH_ROW(READ, read)
	ALL(FETCH)
	PREFETCHT1 384(R8)
	PREFETCHT1 448(R8)
	ADDQ $512, R8
	MIX(ALL, Y0, Y1)
	MIX(FROM1, Y2, Y3)
	MIX(FROM2, Y4, Y5)
	MIX(FROM3, Y6, Y7)
	MIX(FROM4, Y8, Y9)
	MIX(FROM5, Y10, Y11)
	EACH_ROW(WRITE, write)
	ADDQ $(8*const_StairSize), SI
	SUBQ $384, DI
	CMPQ DI, DX
	JGE  stair
	VZEROUPPER
	RET
