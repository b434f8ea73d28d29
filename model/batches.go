package model

import "context"

// predictRows applies the model to rows, given by their columns, without holding the features of them all.
func (m *Saved) predictRows(ctx context.Context, inputs [][]float64) (mean, sd []float64, err error) {
	for x := range m.design.Batches(inputs) {
		means, sds, err := m.predictor.Predict(ctx, x)
		if err != nil {
			return nil, nil, err
		}
		mean, sd = append(mean, means...), append(sd, sds...)
	}
	return mean, sd, nil
}
