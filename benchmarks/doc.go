// Package benchmarks measures assay's speed targets, each beside its baseline in the
// same run. docs/performance.md gives the command and the figures.
package benchmarks
