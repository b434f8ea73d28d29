//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define ONE 0x3ff0000000000000

// The 6×8 tile lives in Y0 to Y11, two registers a row.
#define EACH_ROW(f) \
	f(0, Y0, Y1);  \
	f(8, Y2, Y3);  \
	f(16, Y4, Y5); \
	f(24, Y6, Y7); \
	f(32, Y8, Y9); \
	f(40, Y10, Y11)

#define ROW(entry, spread, lo, hi) \
	VBROADCASTSD entry, spread;   \
	VFMADD231PD  Y12, spread, lo; \
	VFMADD231PD  Y13, spread, hi

// STEP adds a column of A times a row of B to the tile.
#define STEP(at) \
	VMOVUPD at(BX), Y12;           \
	VMOVUPD (at+32)(BX), Y13;      \
	ROW((AX), Y14, Y0, Y1);        \
	ROW((AX)(R8*8), Y15, Y2, Y3);  \
	ROW((AX)(R9*8), Y14, Y4, Y5);  \
	ROW((AX)(R10*8), Y15, Y6, Y7); \
	ROW((AX)(R11*8), Y14, Y8, Y9); \
	ROW((AX)(R12*8), Y15, Y10, Y11); \
	ADDQ    DX, AX

// START clears a row of the tile and asks for the same row of C.
#define START(r, lo, hi) \
	MOVQ       (strip_cRows+r)(SI), CX; \
	PREFETCHT0 56(DI)(CX*8);            \
	VXORPD     lo, lo, lo;              \
	VXORPD     hi, hi, hi

#define TIMES_ALPHA(r, lo, hi) \
	VMULPD Y12, lo, lo; \
	VMULPD Y12, hi, hi

#define PLUS_BETA_C(r, lo, hi) \
	MOVQ        (strip_cRows+r)(SI), CX; \
	VFMADD231PD (DI)(CX*8), Y13, lo;     \
	VFMADD231PD 32(DI)(CX*8), Y13, hi

#define PLUS_C(r, lo, hi) \
	MOVQ   (strip_cRows+r)(SI), CX; \
	VADDPD (DI)(CX*8), lo, lo;      \
	VADDPD 32(DI)(CX*8), hi, hi

#define STORE(r, lo, hi) \
	MOVQ    (strip_cRows+r)(SI), CX; \
	VMOVUPD lo, (DI)(CX*8);          \
	VMOVUPD hi, 32(DI)(CX*8)

// func stripAsm(s *strip)
TEXT ·stripAsm(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), SI
	MOVQ (strip_aRows+8)(SI), R8
	MOVQ (strip_aRows+16)(SI), R9
	MOVQ (strip_aRows+24)(SI), R10
	MOVQ (strip_aRows+32)(SI), R11
	MOVQ (strip_aRows+40)(SI), R12
	MOVQ strip_aCol(SI), DX
	SHLQ $3, DX
	MOVQ strip_c(SI), DI
	XORQ R13, R13 // the panel's number

panel:
	EACH_ROW(START)
	MOVQ  strip_bPanel(SI), CX
	IMULQ R13, CX
	MOVQ  strip_b(SI), BX
	LEAQ  (BX)(CX*8), BX
	MOVQ  strip_a(SI), AX

	// Each of the first panels asks for one row of the next strip, at R14 from AX.
	MOVQ    $5, CX
	CMPQ    R13, CX
	CMOVQLT R13, CX
	MOVQ    strip_aRows(SI)(CX*8), R14
	ADDQ    strip_aNext(SI), R14

	MOVQ  strip_depth(SI), CX
	SUBQ  $4, CX
	JLT   rest
	PCALIGN $32

four:
	PREFETCHT0 (AX)(R14*8)
	STEP(0)
	STEP(64)
	STEP(128)
	STEP(192)
	ADDQ $256, BX
	SUBQ $4, CX
	JGE  four

rest:
	ADDQ $4, CX
	JZ   finish

one:
	STEP(0)
	ADDQ $64, BX
	DECQ CX
	JNZ  one

finish:
	// A factor of 1 needs no multiplier, which leaves them all to the next tile.
	MOVQ         $ONE, AX
	CMPQ         AX, strip_alpha(SI)
	JEQ          scaled
	VBROADCASTSD strip_alpha(SI), Y12
	EACH_ROW(TIMES_ALPHA)

scaled:
	MOVQ         strip_beta(SI), CX
	CMPQ         AX, CX
	JEQ          add
	SHLQ         $1, CX // drops the sign of a zero
	JZ           store
	VBROADCASTSD strip_beta(SI), Y13
	EACH_ROW(PLUS_BETA_C)
	JMP          store

add:
	EACH_ROW(PLUS_C)

store:
	EACH_ROW(STORE)
	MOVQ strip_cPanel(SI), CX
	LEAQ (DI)(CX*8), DI
	INCQ R13
	CMPQ R13, strip_panels(SI)
	JLT  panel
	VZEROUPPER
	RET
