// The assembler lacks these operations on pairs of doubles. Each takes register
// numbers and sets Vd = Vn op Vm.
#define VFADD(m, n, d) WORD $(0x4e60d400 | m<<16 | n<<5 | d)
#define VFSUB(m, n, d) WORD $(0x4ee0d400 | m<<16 | n<<5 | d)
#define VFMUL(m, n, d) WORD $(0x6e60dc00 | m<<16 | n<<5 | d)
#define VFDIV(m, n, d) WORD $(0x6e60fc00 | m<<16 | n<<5 | d)

// VFADDP sets the lanes of Vd to the sum of Vn's lanes and the sum of Vm's.
#define VFADDP(m, n, d) WORD $(0x6e60d400 | m<<16 | n<<5 | d)

// LOAD and STORE move four entries, and advance the pointer past them.
#define LOAD(p, lo, hi) VLD1.P 32(p), [lo.D2, hi.D2]
#define STORE(lo, hi, p) VST1.P [lo.D2, hi.D2], 32(p)

#define FMA(a, b, sum) VFMLA a.D2, b.D2, sum.D2

#define ZERO2(a, b) \
	VEOR a.B16, a.B16, a.B16; \
	VEOR b.B16, b.B16, b.B16

// SPREAD copies an argument to both lanes of v. It overwrites R9.
#define SPREAD(argument, v) \
	MOVD argument, R9; \
	VDUP R9, v.D2

// NEXT counts four entries off R0, and repeats loop while some are left.
#define NEXT(loop) \
	SUBS $4, R0; \
	BNE  loop
