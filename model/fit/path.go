package fit

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"regpath/model/internal/jobs"
	"regpath/solver"
)

// The tasks that take long enough to be named.
const (
	Decomposing = "decomposing"
	Walking     = "scoring the path"
	Training    = "training"
	Validating  = "cross-validating"
)

// A Path is a problem under one method, ready for any γ. It is safe for concurrent use.
// What only some paths can do is in capability.go.
type Path interface {
	// Request returns what was asked for, and Problem what was solved: for a preview, a sample at a capped rank.
	Request() Request
	Problem() Problem
	Traits() Traits
	// Gammas returns the grid that the path is scored on, rising. It must not be changed.
	Gammas() []float64
	// Scan returns what it takes to choose among some rising values of γ. A path that solves at each
	// leaves NaN for what that does not need, and for all that lies well past the best.
	Scan(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Result, error)
	// Score returns what a selector minimizes at a step. A path that has one rule takes no notice of the selector.
	Score(solver.Selector, Step) float64
	// Scores scans the grid, and chooses γ.
	Scores(context.Context, Rule, jobs.Reporter) (*Scores, error)
	// Fit solves at one γ. It leaves NaN for the errors that take a pass over the rows.
	Fit(ctx context.Context, gamma float64) (Fit, error)
	// Read prepares readings at points that are encoded like the data's. The values of γ that are to be ready matter under [OnePass].
	Read(ctx context.Context, ready []float64, readings ...solver.Reading) (Reader, error)
}

// Traits is what can be said of a path before any γ is chosen.
type Traits struct {
	Cost Cost
	// Preview is whether it stands in for a path that is on its way, and Draft whether its filter factors, df and GCV are exact even so.
	Preview, Draft bool
	// Exact is whether no cap on the rank has cut it short.
	Exact bool
	// Measures are what its fits are judged by, the principal one first. Validation names the way in which rows are left out.
	Measures   []Measure
	Validation string
	// Rank is −1 if there is none. Route says in a few words how it is solved, and Took how long that took to prepare.
	Rank  int
	Route string
	Took  time.Duration
}

// Cost is what a path's fit at another γ takes.
type Cost uint8

// The costs.
const (
	// Instant is nothing in the number of rows.
	Instant Cost = iota
	// OnePass is a pass over the rows, which serves many values of γ at once.
	OnePass
	// OneSolve is a minimization.
	OneSolve
	// Walked is a minimization too, but once the path has been scored it is nothing on the grid.
	Walked
)

// known is the part of a path that is plain data.
type known struct {
	request Request
	problem Problem
	traits  Traits
	gammas  []float64
}

func (k *known) Request() Request  { return k.request }
func (k *known) Problem() Problem  { return k.problem }
func (k *known) Traits() Traits    { return k.traits }
func (k *known) Gammas() []float64 { return k.gammas }

// indicator returns what is known of the path of one of several classes.
func (k *known) indicator(class int) known {
	own := *k
	own.problem.Data = k.problem.Data.Indicator(class)
	own.request.Data = own.problem.Data
	if k.traits.Preview {
		own.request.Data = k.request.Data.Indicator(class)
	}
	return own
}

// along notes the spectrum whose modes the path's fits are sums of.
func (k *known) along(s *Spectrum) {
	k.traits.Rank, k.traits.Exact, k.traits.Took = len(s.Eigenvalues()), s.Exact(), s.Took
	k.traits.Route = "rank " + humanize.Comma(int64(k.traits.Rank))
}

// A Request asks for a [Path].
type Request struct {
	Machine Machine
	Problem
	Method Method
	Effort Effort
	// Modes asks for a spectrum, even a capped one, where a recursion would be exact.
	Modes bool
	// Once says that the path will be asked for its rows, its values and its predictor at one γ alone, which may take less than modes do.
	// That γ is Only, or if this is 0 the [Likeliest].
	Once bool
	Only float64
}

// Effort says whether a stand-in will do.
type Effort uint8

// The efforts.
const (
	Full Effort = iota
	// QuickPreview takes so few rows, at so low a rank, that it comes at once.
	QuickPreview
	// DetailedPreview will stay on show through a search. It may take longer, so that a narrow kernel on one input shows its detail.
	DetailedPreview
	// Draft is what the decomposition for a full request of a spectral method, which must be under way, can give halfway. It may never come.
	Draft
)

// Run does the work that serves every γ. A preview is answered in full if that is as quick.
func (r Request) Run(ctx context.Context, report jobs.Reporter) (Path, error) {
	k := known{request: r, problem: r.Problem, traits: Traits{Draft: r.Effort == Draft}}
	decomposed := r.Method.Spectral() && r.Machine.has(r.Problem)
	k.traits.Preview = k.traits.Draft || r.Effort != Full && !decomposed
	if k.traits.Preview && !k.traits.Draft {
		k.problem, report = r.standIn(), nil
	}
	if r.Method.Spectral() {
		return openFilter(ctx, k, report)
	}
	return r.Method.open(ctx, k, report)
}

func (r Request) standIn() Problem {
	const (
		rows, quickRank = 4000, 120
		detailedWork    = 1e9 // rows × rank²
	)
	if !r.Method.Spectral() {
		return r.Sampled(SolvedRows).Capped(quickRank)
	}
	sample, rank := r.Data.Thinned(rows), quickRank
	if r.Effort == DetailedPreview && len(sample.Design.Features) == 1 {
		rank = int(math.Sqrt(detailedWork / float64(sample.Rows())))
	}
	return r.On(sample).Capped(rank)
}

// SolvedRows is how many rows are few enough to minimize on at every γ of a grid, while somebody waits.
const SolvedRows = 500

// Walk returns the results at some rising values of γ, with all their scores. A warning that goes for all of them is the first's.
func Walk(ctx context.Context, p Path, gammas []float64, report jobs.Reporter) ([]Result, error) {
	results, err := p.Scan(ctx, gammas, report)
	if err != nil {
		return nil, err
	}
	for i, scanned := range slices.Backward(results) { // so that each fit starts from the one before
		if math.IsNaN(scanned.Norm) {
			report.On(Training)(1 - float64(i+1)/float64(len(results)))
			f, err := p.Fit(ctx, scanned.Gamma)
			if err != nil {
				return nil, err
			}
			results[i] = f.Result()
			results[i].FillMissing(scanned.Step)
		}
		if i > 0 && !results[i].Unconverged {
			results[i].Warnings = nil
		}
	}
	return results, nil
}
