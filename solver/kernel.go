package solver

import (
	"context"
	"fmt"
	"strings"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/parallel"
)

// Kernel is a symmetric, positive semidefinite function of two points. The functions
// that return one never fail: a parameter that is out of range is reported where the
// kernel is first used. In their definitions r is the Euclidean distance.
type Kernel interface {
	inner() kernel.Kernel
}

// sealed keeps a kernel's methods out of the API.
type sealed struct{ k kernel.Kernel }

func (s sealed) inner() kernel.Kernel { return s.k }

// Gaussian returns the kernel exp(−r²/width²).
func Gaussian(width float64) Kernel { return sealed{kernel.Gaussian(width)} }

// Laplace returns the kernel exp(−r/width).
func Laplace(width float64) Kernel { return written("laplace", width) }

// Matern returns the Matérn kernel of order nu, which is [Laplace] at ½ and grows smoother with it.
func Matern(nu, width float64) Kernel { return written(fmt.Sprintf("matern(%g)", nu), width) }

// Rational returns the kernel (1 + r²/(alpha·width²))^−alpha.
func Rational(alpha, width float64) Kernel { return written(fmt.Sprintf("rational(%g)", alpha), width) }

// Bessel returns the kernel whose transform falls as (1 + width²·ω²)^(−order/2). The order must exceed the number of inputs.
func Bessel(order, width float64) Kernel { return written(fmt.Sprintf("bessel(%g)", order), width) }

// Sinc returns the product over the inputs of sin(t)/t, for t = (x − x′)/width.
func Sinc(width float64) Kernel { return written("sinc", width) }

// Sobolev returns the product over the inputs, which must lie in [0, 1], of min(x, x′) − x·x′.
func Sobolev() Kernel { return written("sobolev", 0) }

// Linear returns the kernel x·x′, whose fits are planes and whose norm is their slope.
func Linear() Kernel { return sealed{kernel.Linear()} }

// Poly returns the kernel (x·x′/width² + 1)^degree.
func Poly(degree int, width float64) Kernel { return written(fmt.Sprintf("poly(%d)", degree), width) }

// Periodic returns the product over the inputs of exp(−2·sin²(π(x − x′)/period)/width²).
func Periodic(period, width float64) Kernel {
	return written(fmt.Sprintf("periodic(%g)", period), width)
}

// Features returns the kernel Σ e(x)·e(x′) over some features e, each written as arithmetic
// on the inputs x1, x2, …, as in "sin(3*x1)".
func Features(features ...string) Kernel {
	return written("features("+strings.Join(features, ", ")+")", 0)
}

// Precomputed returns the kernel for inputs that are the kernel matrix itself, with a column for each row.
func Precomputed() Kernel { return sealed{kernel.Precomputed()} }

// Normalized returns K(x, x′)/√(K(x, x)·K(x′, x′)).
func Normalized(k Kernel) Kernel { return sealed{kernel.Normalized(opened(k)[0])} }

// Sum returns the sum of some kernels.
func Sum(parts ...Kernel) Kernel { return sealed{kernel.Sum(opened(parts...)...)} }

// Product returns the product of some kernels.
func Product(parts ...Kernel) Kernel { return sealed{kernel.Product(opened(parts...)...)} }

// Constant returns the kernel that is weight everywhere. A [Product] with it weights another kernel.
func Constant(weight float64) Kernel { return sealed{kernel.Constant(weight)} }

// Func returns a kernel of your own, which errors call by its name. The function is called from many
// goroutines at once, and must neither change nor keep its arguments. A problem is refused if, on a
// sample of its rows, the function is not finite, symmetric and positive semidefinite.
func Func(name string, at func(a, b []float64) float64) Kernel {
	return sealed{kernel.Function(name, at)}
}

// written returns the kernel of a formula, whose faults it keeps for later.
func written(formula string, width float64) Kernel {
	f, fault := ParseFormula(formula)
	if fault != nil {
		return sealed{kernel.Unbound(nil, width, fault)}
	}
	return f.Kernel(width)
}

func opened(kernels ...Kernel) []kernel.Kernel {
	inner := make([]kernel.Kernel, len(kernels))
	for i, k := range kernels {
		if k != nil {
			inner[i] = k.inner()
		}
	}
	return inner
}

// trainingKernel checks the training rows x, and returns k ready for use on them.
func trainingKernel(ctx context.Context, team parallel.Team, k Kernel, x dense.Matrix) (kernel.Kernel, error) {
	if err := checkFinite(ctx, team, "inputs", x); err != nil {
		return nil, err
	}
	ready, err := kernelFor(ctx, team, k.inner(), x)
	if err != nil {
		return nil, err
	}
	return ready, kernel.Admit(ctx, team, ready, x)
}
