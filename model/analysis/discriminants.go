package analysis

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/model/internal/component"
	"regpath/model/internal/jobs"
)

// A DiscriminantPlane is a sample of the rows along the discriminants of their classes, at the fit's γ.
type DiscriminantPlane struct {
	component.Discriminants
	Names []string
	// Classes holds, for each class, each discriminant coordinate of its rows in the sample.
	Classes [][][]float64
}

// Discriminants returns the plane, or why there is none. Both are nil until it is ready.
// Another γ takes no job, and nothing in the number of rows.
func (s *State) Discriminants() (*DiscriminantPlane, error) {
	const most = 6
	if err := fit.Lacks(s.Path, fit.FixedModes); err != nil {
		return nil, err
	}
	found := latest(s, discriminating{s.Path})
	if found.value == nil {
		return nil, found.err
	}
	d := found.value.At(s.Gamma, most)
	return &DiscriminantPlane{d, found.value.Names, found.value.Place(d)}, nil
}

// An outcome is an analysis, or why the data has none. That is for its page to say, and no failure of the settings.
type outcome[V any] struct {
	value *V
	err   error
}

func outcomeOf[V any](ctx context.Context, value *V, err error) (outcome[V], error) {
	if err != nil {
		return outcome[V]{err: err}, ctx.Err()
	}
	return outcome[V]{value: value}, nil
}

type discriminating struct{ path fit.Path }

func (t discriminating) Run(ctx context.Context, report jobs.Reporter) (outcome[component.ClassSample], error) {
	report.On("discriminating")(0)
	sample, err := t.sample(ctx)
	return outcomeOf(ctx, sample, err)
}

func (t discriminating) sample(ctx context.Context) (*component.ClassSample, error) {
	const drawn = 600
	classes, err := component.ClassesOf(t.path.Problem().Data)
	if err != nil {
		return nil, err
	}
	lda, err := component.NewLDA(ctx, fit.SpectrumOf(t.path).Spectrum, classes)
	if err != nil {
		return nil, err
	}
	return lda.Sample(drawn), nil
}

// LeftOut returns, for each of several classes, where its rows in a fixed sample land along a discriminant when each is left out.
// As fitted they would shrink to a point, however well the classes can be told apart.
func (s *State) LeftOut(scores []float64) (classes [][]float64) {
	_, sample := s.Path.Problem().Data.Sample()
	misses := make([]float64, sample.Rows())
	for k, score := range scores {
		class, _ := s.Path.(fit.Indexed).Response(k).Fit(context.Background(), s.Gamma) // which is instant, and at a γ that has served
		floats.AddScaled(misses, score, class.Sample().LOOResidual)
	}
	classes = make([][]float64, len(scores))
	for i, class := range sample.Response.Values {
		classes[int(class)] = append(classes[int(class)], scores[int(class)]-misses[i])
	}
	return classes
}
