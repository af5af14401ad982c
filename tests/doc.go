// Package tests holds the tests that drive the built binary from outside.
package tests
