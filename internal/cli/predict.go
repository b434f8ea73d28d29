package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"regpath/datasets"
	"regpath/internal/shell"
	"regpath/model"
	"regpath/model/saved"
)

func predictCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "predict MODEL [DATA]",
		Short: "Apply a saved model to a table",
		Example: `  regpath fit engel --save engel.json
  regpath predict engel.json engel
  regpath predict model.json new.csv --csv > predictions.csv`,
	})
	var name string
	c.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) == 1 && !piped(os.Stdin) {
			return usagef("give a model and data, as in regpath predict model.json new.csv")
		}
		name = args[0]
		return c.takeData(cmd, args[1:])
	}
	var format output
	format.register(c.Flags(), "write CSV", "write JSON")
	return c.runs(func(ctx context.Context) error { return c.predict(ctx, name, format) })
}

func readModel(name string) (*saved.Model, error) {
	file, err := os.Open(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", name, pathErr.Err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	m, err := saved.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

func (c *command) predict(ctx context.Context, name string, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	m := startMeter()
	defer m.stop()
	m.report(model.Progress{Task: "predicting"})
	fitted, err := readModel(name)
	if err != nil {
		return err
	}
	settings, notes := fitted.Reading(c.settings)
	source, err := model.Open(ctx, world(), settings)
	if err != nil {
		return err
	}
	p, err := fitted.Predict(ctx, source)
	if err != nil {
		return fmt.Errorf("%s: %w", source.Name, err)
	}
	m.stop()
	printNotes(notes, p.Notes)

	outside := column{name: "outside_range", rows: len(p.Outside), literal: true, text: func(row int) string {
		return when(!math.IsNaN(p.Mean[row]), strconv.FormatBool(p.Outside[row]))
	}}
	results := table{numbers("prediction", p.Mean), numbers("sd", p.SD), numbers("lower", p.Lower), numbers("upper", p.Upper), outside}
	if p.Classes != nil {
		results = table{outside}
	}
	if p.Class != nil {
		class := textOf("class", p.Class, func(class string) string { return class })
		class.literal = fitted.Response != datasets.Text
		results = append(results, class)
	}
	for i, class := range p.Classes {
		results = append(results, numbers("score_"+class, p.Scores[i]))
	}
	return format.write(os.Stdout, slices.Concat(variableColumns(p.Inputs, results), results))
}

// describeModel prints what a model file says of itself.
func describeModel(m *saved.Model, format output) error {
	switch {
	case format.csv:
		return usagef("a model is no table; describe it as text or with --json")
	case format.json:
		return printJSON(struct {
			Version    int          `json:"version"`
			Settings   []string     `json:"settings"`
			DataSHA256 string       `json:"data_sha256"`
			Centres    int          `json:"centres"`
			Warnings   []string     `json:"warnings"`
			Report     model.Report `json:"report"`
		}{m.Version, m.Args, m.DataSHA256, m.Centres, m.Warnings, m.Report})
	}
	var l listing
	l.line("file", "a regpath model, format version ", strconv.Itoa(m.Version), ", holding ", strconv.Itoa(m.Centres), " training rows")
	l.line("fitted by", shell.Line(append([]string{"regpath", "fit"}, m.Args...)))
	l.line("data hash", "sha256:", m.DataSHA256)
	l.report(m.Report)
	for _, warning := range m.Warnings {
		l.line("warning", warning)
	}
	_, err := fmt.Print(l.String())
	return err
}
