// Package benchmarks measures assay against its targets for speed and memory. Each piece
// of work takes turns with a baseline in the same run, and is reported as a ratio to it.
//
// A figure that has a target is printed beside that target. A miss is logged, but does not
// fail the run, because timings vary. docs/performance.md gives the command and the figures.
package benchmarks
