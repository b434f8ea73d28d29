// Package bench holds the benchmarks that set regpath against its peers.
// docs/performance.md says how to run them.
package bench
