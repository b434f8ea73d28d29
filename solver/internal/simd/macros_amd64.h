// FOLD combines the four lanes of y, whose lower half is x, into the lowest lane
// with the packed operation op. It overwrites X15.
#define FOLD(op, y, x) \
	VEXTRACTF128 $1, y, X15; \
	op           X15, x, x;  \
	VPERMILPD    $1, x, X15; \
	op           X15, x, x

#define ZERO4(a, b, c, d) \
	VXORPD a, a, a; \
	VXORPD b, b, b; \
	VXORPD c, c, c; \
	VXORPD d, d, d

// NEXT moves the index AX on by a vector, and repeats loop while it is below CX.
#define NEXT(loop) \
	ADDQ $4, AX; \
	CMPQ AX, CX; \
	JLT  loop
