package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"regpath/datasets/internal/column"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
)

// field is a leaf of the schema.
type field struct {
	*format.SchemaElement
	name     string
	position int // among the leaves
	optional int // how many of it and the structures around it may be null
	repeated bool
	arrow    arrowTable
	zone     string // of timestamps, if the file tells it

	reader reader
	column column.Builder // with no cells yet
}

func (f *file) fields() ([]field, error) {
	if len(f.meta.Schema) == 0 {
		return nil, errors.New("it has no schema")
	}
	arrow, err := arrowSchema(f.meta.value("ARROW:schema"))
	if err != nil {
		return nil, err
	}
	s := schema{rest: f.meta.Schema[1:]}
	err = s.addChildren(field{SchemaElement: &f.meta.Schema[0], arrow: arrow}, 0)
	return s.leaves, err
}

// schema unfolds the tree that the footer lists depth first.
type schema struct {
	rest   []format.SchemaElement
	leaves []field
}

func (s *schema) addChildren(parent field, depth int) error {
	const longestName = 1024
	if depth > limit.Depth {
		return refusalError{fmt.Errorf("the Parquet schema is nested deeper than the limit of %d levels", limit.Depth)}
	}
	for i := range int(parent.NumChildren.V) {
		if len(s.rest) == 0 {
			return errors.New("its schema ends early")
		}
		f := parent
		f.SchemaElement, f.name, f.position, s.rest = &s.rest[0], s.rest[0].Name, len(s.leaves), s.rest[1:]
		if depth > 0 {
			f.name = plain.Shorten(parent.name+"."+f.name, longestName)
			f.arrow = parent.arrow.element(fieldChildren, i)
		} else {
			f.arrow = parent.arrow.element(schemaFields, i)
		}
		if f.RepetitionType.V == format.Optional {
			f.optional++
		}
		f.repeated = f.repeated || f.RepetitionType.V == format.Repeated
		if f.NumChildren.V > 0 || !f.Type.Valid {
			if err := s.addChildren(f, depth+1); err != nil {
				return err
			}
			continue
		}
		f.column.Name = f.name
		if !f.repeated {
			f.reader, f.column.Type = readerOf(f.SchemaElement)
			if t, ok := f.LogicalType.Value.(*format.TimestampType); ok && t.IsAdjustedToUTC {
				f.zone = "UTC"
			}
			f.applyArrow()
		}
		s.leaves = append(s.leaves, f)
		if err := limit.Shape(0, len(s.leaves)); err != nil {
			return refusalError{err}
		}
	}
	return nil
}
