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
package solver
