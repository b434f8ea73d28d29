// Package model is one exploration of a table, with no terminal in it.
//
// A [Settings] value says what is wanted, and [Load] reads its data. An
// [Exploration] follows changing settings for a screen: it never blocks, and hands
// the slow steps out as jobs. [Fit] and [Path] run the same steps to their end.
//
// # From key to frame
//
// Every change of settings runs the plan in plan.go: data, width, path, scores, viewport, fit. Each step asks a slot for the
// answer to a task. Learning is one more step before the width, and writes its answer into the settings.
//
// When γ changes, only the last task is new. It filters the spectrum, and the viewport holds the eigenfunctions at the points
// drawn, so the time depends on the rank and not on the rows.
//
// When the width changes, the path's slot starts a job, which takes the basis from the cache or decomposes. A job that the
// latest plan did not ask for is cancelled, so work never queues and a stale result never replaces a newer one. Meanwhile the
// last picture stays, or a preview beyond 500 rows, or a draft from 3,000. The job's end runs the plan again, and its failure
// restores the last working settings. While the keys rest, idle jobs cache the two neighbouring widths, if memory allows.
//
// A draft comes about halfway through a decomposition in two stages (see the solver's package eigen), and otherwise after
// two thirds of the time or more.
//
// # Glossary
//
//   - Table: a file's columns, as they were read.
//   - Data: the rows and columns that are fitted, with their matrix.
//   - Problem: data, a kernel and its width.
//   - Basis: the eigenpairs of a problem's kernel matrix, which know no response.
//   - Spectrum: one response along a basis.
//   - Method: a loss and a penalty, with a filter or a number of units.
//   - Path: a problem under one method, ready for any γ.
//   - Scores: a path's errors along its grid of γ, and the γ that they pick.
//   - Fit: a path at one γ.
//   - Preview: a path that stands in for one that is on its way.
//   - Draft: a preview with every eigenvalue, but few vectors.
//   - Viewport: the points at which a path is drawn.
//   - Scene: a path with its scores and viewport. A snapshot is the same at one γ.
//   - State: a snapshot on show, and its analyses so far.
//   - Task: slow work and the whole of its input.
//   - Slot: the answer to one task, and the job that is working on the next.
package model
