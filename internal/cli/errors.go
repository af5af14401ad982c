package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/sys/printable"
)

// The exit codes, after 0, of every command but the drop-in ones, which keep their protocol's.
const (
	exitDoesNotHold = 1
	exitUnchecked   = 2
)

// An exitError is an error with an exit code other than its command's usual one.
type exitError struct {
	code int
	error
}

// errorExit is the annotation by which a command or its group sets the exit code of its errors.
const errorExit = "error-exit"

func exitCodeOf(err error, command *cobra.Command) int {
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	for _, c := range []*cobra.Command{command, command.Parent()} {
		if c != nil && c.Annotations[errorExit] != "" {
			code, _ := strconv.Atoi(c.Annotations[errorExit])
			return code
		}
	}
	return exitUnchecked
}

func usageError(command *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s (see: %s --help)", fmt.Sprintf(format, args...), command.CommandPath())
}

// errorText returns an error as it is safe to print. A list of errors gets a line for each.
// Any other line break is escaped, since it may be part of a file's name and could forge a line.
func errorText(err error) string {
	text := strings.TrimSpace(err.Error())
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		parts := listedErrors(inner)
		before, after, found := strings.Cut(text, inner.Error())
		if parts == nil || !found {
			continue
		}
		var lines []string
		for _, part := range parts {
			lines = append(lines, errorText(part))
		}
		return printable.Escape(before) + strings.Join(lines, "\n  ") + printable.Escape(after)
	}
	return printable.Escape(text)
}

// listedErrors returns the parts of an error that only lists them, one a line, as [errors.Join] does.
func listedErrors(err error) []error {
	list, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return nil
	}
	var messages []string
	for _, part := range list.Unwrap() {
		messages = append(messages, part.Error())
	}
	if text := err.Error(); text != strings.Join(messages, "\n") && text != strings.Join(messages, "\n  ") {
		return nil
	}
	return list.Unwrap()
}
