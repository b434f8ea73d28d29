// Package tune chooses what the settings leave open about the kernel.
//
// # The width
//
// The search (search.go) scans a sample of 256 rows, and another of neighbouring rows for fine detail. It refines the best
// widths on up to 20,000 rows at a capped rank, and ends on all rows if there are at most 3,000.
//
// # The kernel
//
// L-BFGS minimizes E, which is −2 times the log evidence, over the logarithms of γ and every width, warp and weight. A prior
// keeps γ from 0, which the evidence often prefers on few rows.
//
// The learner (learner.go) proposes terms in turn on a few hundred rows, counting copies once. It keeps a term that lowers E
// by more than a fixed penalty, and tunes the winner on up to 1,500 rows. With more, the evidence on all rows chooses γ, and
// beyond 5,000 a table's rank is raised only while the fit, judged on a sample, uses half its modes (whole.go). The winner must beat the plain
// Gaussian in E, and must not be much worse in leave-one-out, as uneven noise can make it.
//
//   - A table (table.go) starts from matern(1.5), with a width and a warp for each input. It tries laplace, gaussian, a linear
//     term and the response's logarithm.
//   - A series (series.go) starts from the trend matern(1.5) + linear. It tries seasons periodic(P)*matern(1.5) at the
//     calendar's periods and the periodogram's peaks, and laplace for short-term variation.
//   - Outliers, level shifts and calendar effects (events.go) are indicators s. With A = K + mγI, they are taken one at a time
//     while sᵀA⁻¹v/√(sᵀA⁻¹s) is extreme. Only a forecast leaves outliers out; a plain fit takes Huber's loss.
//   - An inverse problem (inverse.go) first takes a wider domain, or else an intercept, if that lowers E by 10 under a few fixed
//     kernels. It then tries gaussian, Matérn 5/2, Matérn 3/2 and laplace, after white for a matrix, until E rises.
//
// # The loss and the noise
//
// A table gets Huber's loss if up to a fifth of the rows lie over six deviations out and make most of the error, unless most
// rows have the least value (review.go). Uneven noise is fitted by a gamma regression of the residuals' size, which alternates
// with the mean three times under --sigma auto (noise.go). Both use at most 4,000 rows.
//
// To measure the learning on synthetic data:
//
//	go test ./model/internal/tune -run Accuracy -v
package tune
