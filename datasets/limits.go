package datasets

import "regpath/datasets/internal/limit"

// MostCells is the limit on rows times columns, which [Options.MaxCells] can lower.
const MostCells = limit.Cells

// ErrCells is wrapped by the refusal of a table with more cells than the limit.
var ErrCells = limit.ErrCells
