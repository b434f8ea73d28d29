package saved

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"

	"regpath/model"
	"regpath/model/data"
)

// ErrNotAModel says that a file is not one that [Write] wrote.
var ErrNotAModel = errors.New("it is not a regpath model; fit --save makes one")

// readFile reads a model file of any version up to this one.
func readFile(r io.Reader) (*file, error) {
	const largest = 1 << 30
	in := bufio.NewReader(io.LimitReader(r, largest))
	if start, _ := in.Peek(in.Size()); !model.IsModelFile(start) {
		return nil, ErrNotAModel
	}
	text, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	content := file{Report: earlierReport()}
	if err := json.Unmarshal(text, &content.fileHeader); err != nil {
		return nil, damaged(err)
	}
	switch {
	case content.Format != model.FileFormat:
		return nil, ErrNotAModel
	case content.Version > fileVersion:
		return nil, fmt.Errorf("the model is of format version %d, and this regpath reads up to %d; upgrade regpath", content.Version, fileVersion)
	}
	if err := content.decode(text); err != nil {
		return nil, damaged(err)
	}
	return &content, nil
}

// decode refuses a key that is unknown or missing, and content that does not match its checksum.
func (f *file) decode(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(f); err != nil {
		return err
	}
	fields, err := keysOf[file](text)
	if err != nil {
		return err
	}
	var columns []json.RawMessage
	if err := json.Unmarshal(fields["inputs"], &columns); err != nil {
		return err
	}
	for _, column := range append(columns, fields["response"]) {
		if _, err := keysOf[fileColumn](column); err != nil {
			return err
		}
	}
	if f.Posterior != nil {
		if _, err := keysOf[filePosterior](fields["posterior"]); err != nil {
			return err
		}
	}
	sum, err := f.checksum(fields)
	if f.Version < 1 || sum != f.Checksum {
		return cmp.Or(err, errors.New("its content does not match its checksum"))
	}
	return nil
}

// keysOf parts a JSON object by its keys, and refuses it if it lacks one that a T always has.
func keysOf[T any](object []byte) (fields map[string]json.RawMessage, err error) {
	if err := json.Unmarshal(object, &fields); err != nil {
		return nil, err
	}
	for field := range reflect.TypeFor[T]().Fields() {
		if key := field.Tag.Get("json"); key != "" && !strings.HasSuffix(key, ",omitempty") && fields[key] == nil {
			return nil, fmt.Errorf("the key %q is missing", key)
		}
	}
	return fields, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the model file is damaged (%w); save it again with fit --save", cause)
}

// earlierReport returns what the report of an earlier release is read into: the scores that have been added since are undefined.
func earlierReport() model.Report {
	nan := model.Score(math.NaN())
	return model.Report{
		ErrorEstimate: nan, HoldoutR2: nan, HoldoutCoverage: nan, Delta: nan, TrainDeviance: nan, LOODeviance: nan, HoldoutDeviance: nan,
		NewMSE: nan, BaselineErrorRate: nan, LogLoss: nan, AUC: nan, ResponseScale: data.AsItIs.String(),
	}
}
