// Package fit is the one way from data to a fit.
//
// A [Request] names a [Problem] and a [Method], and gives a [Path]. A path has a
// grid of γ, the [Scores] along it, and the [Fit] at any one γ. Nothing outside
// knows which route a path takes: it asks for a capability, and [Lacks] says why one is missing.
//
// # Routes
//
// Each route is a private type in a file of its own.
//
//   - spectral.go serves the filters and the ℓ₂ penalty. A γ costs the rank. It is [Spectral] and [Linear].
//   - classes.go serves three or more classes. It is [Indexed], with a spectral path for each class on one basis.
//   - direct.go serves the commands fit and forecast, which need a learned fit at only one γ. At high rank and up to
//     5,000 rows, it takes a Cholesky factor of K + mγI in place of the spectrum. At a capped rank it does without the eigenvectors.
//   - recursive.go serves long series. A γ costs a pass over the rows. It is [Stationary].
//   - newton.go serves the smooth losses. A γ costs a minimization. It is [Linear], and its fits are [Local].
//   - nonnegative.go serves an inverse problem with f ≥ 0. It minimizes from the nearest γ that it has solved.
//   - lasso.go serves the lasso and the elastic net under any smooth loss. Its grid has 20 values a decade, for at most
//     nine decades below the flat fit, and is solved ahead. It is [Linear], or [Indexed] for classes.
//   - trained.go serves hinge, ℓ₁ and n units. A γ costs a minimization. Its fits are [Sparse].
//
// An operator is no route. It belongs to the data, and the solver makes it a kernel; [Unknown] reads the solution off a fit.
//
// No route knows of gaps or of the response's scale. Package data fills a gap with a number that no row has, and gives that
// number an indicator. A [Calibration], fitted to the rows as they are left out, takes any route's values back from a log
// scale or on to probabilities.
//
// Classes choose γ by their indicators' leave-one-out squared error, because that is steadier than the error rate. The logistic
// loss shares their factor 1 + df/2m, because its approximate leave-one-out flatters a high df.
package fit
