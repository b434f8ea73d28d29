// Package solver computes kernel ridge regression along its whole
// regularization path.
//
// For m rows (uᵢ, vᵢ), a kernel K and γ ≥ 0, the fit minimizes
//
//	(1/m) Σ (f(uᵢ) + b − vᵢ)² + γ‖f‖²
//
// over f in K's Hilbert space and a free intercept b.
//
// [NewBasis] does the costly work once, and [Basis.Project] gives any response's
// [Spectrum]; [Decompose] does both. Everything else only reads
// a spectrum: [Spectrum.Fit] solves at one γ in time proportional to the
// rank, [Spectrum.Path] adds the exact leave-one-out error at many γ,
// [Spectrum.Scan] and [Scan.Choose] pick γ, and [Spectrum.Probe] evaluates fits
// at new points.
//
// All results are immutable and safe for concurrent use. The same input gives
// the same bits on every run and for any number of workers.
//
// # Routes to the spectrum
//
// While the rank r is at most about m/2, or is capped, pivoted Cholesky builds K ≈ LLᵀ from r columns, until
// trace(K − LLᵀ)/m is at rounding level. Each round pivots greedily among seeded random candidates, and a prediction needs the
// kernel only at the pivots. That takes time mr² and memory mr. At higher rank the whole matrix is decomposed, in time m³ and
// memory m².
//
// Over 5,000 rows of one input under a Gaussian kernel, or a sum or product of such, are condensed first. Rows are grouped in
// cells a sixth of the width long, and each cell's Gauss rule replaces its rows by up to 12 weighted nodes. That takes time
// m + r³ and memory m + r². It is skipped where it would save little, exceed the limits or lose accuracy.
//
// A [Recursion] needs no spectrum. On one input, Matérn ν = p − ½ is a Markov process of p states, and a sum stacks its terms'
// states. With A = K + mγI, a Kalman filter and smoother give A⁻¹v, the diagonal of A⁻¹ and log det A, and so the residuals,
// leverages and evidence. The intercept and any terms of low rank are further right-hand sides.
//
// The smooth losses take Newton steps by conjugate gradients among the square loss' modes. The Hessian gives the leverages,
// df and the band, and one more step gives leave-one-out.
//
// # Costs
//
// For m rows and rank r, [Basis.Project] takes time mr, [Scan.Choose] about 12mr, and [Scan.ForDF] and [Scan.ForNoise] mr.
// [Spectrum.Probe] takes r² a point, or mr at high rank, and reading a probe then takes r a point. [Spectrum.Test] takes a
// probe, and r for each row and γ. [Spectrum.ProbeFunctionals] and [Spectrum.Values] take a kernel value for each point and
// centre. [Fit.Predictor] takes up to r³, and holds r²/2 numbers for the deviation.
//
// # Rounding
//
// Residuals, 1 − hᵢ and m − df are computed as sums over γ/(λⱼ + γ). As differences they would cancel near interpolation, and
// give false minima of the leave-one-out error. Distances come from differences and the response is centred first, so large
// offsets and extreme units cost no accuracy. Sums are split by the problem's size, never by the number of cores.
package solver
