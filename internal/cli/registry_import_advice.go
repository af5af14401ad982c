package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/scan"
	"github.com/assay/assay/internal/sys/printable"
)

// withMappingAdvice adds the flag that helps with a table's headers or sheets, where one does.
func withMappingAdvice(notice importer.Notice) error {
	err := withImportAdvice(notice)
	_, needsSheet := errors.AsType[*table.SheetChoiceError](err)
	_, lacksHeader := errors.AsType[*table.NoHeaderError](err)
	switch {
	case needsSheet:
		return fmt.Errorf("%w; choose one with --sheet", err)
	case lacksHeader:
		return fmt.Errorf("%w; to use your own headers, give --kind and --column FIELD=HEADER", err)
	case errors.Is(err, importer.ErrNotATable):
		return fmt.Errorf("%w; leave out --column, --set and --ignore-unmapped, or use --kind and --ignore", err)
	case errors.Is(err, importer.ErrNotAWorkbook):
		return fmt.Errorf("%w; leave out --sheet", err)
	}
	return err
}

// mappingUsageError names the flag whose value [importer.ParseMapping] refused.
func mappingUsageError(command *cobra.Command, err error) error {
	bad, ok := errors.AsType[*importer.MappingError](err)
	if !ok {
		return err
	}
	if !bad.IsConstant {
		return usageError(command, "--column %v", bad)
	}
	if problems, ok := errors.AsType[record.Problems](bad.Err); ok {
		bad.Err = withImportAdvice(importer.Notice{Problems: problems})
	}
	return usageError(command, "--set %v", bad)
}

// explainRefusal says what the whole file needs, after the problems of its lines.
func (o *operator) explainRefusal(command *cobra.Command, path string, refusal *importer.RefusedError) {
	if refusal.UnknownStates != nil {
		o.note("the file has its own words for a status or verdict: %.40q; replace each with the allowed word "+
			"that means the same, since assay does not guess which of them mean yes", refusal.UnknownStates)
	}
	o.listMembers(refusal.Kinds)
	if refusal.Suggestion == nil {
		return
	}
	line := suggestedCommand(command, path, refusal.Suggestion)
	if strings.Contains(line, importer.Placeholder) {
		o.note("this command probably fits once you replace each %s; try it with --dry-run first:", importer.Placeholder)
	} else {
		o.note("this command probably fits; it is a guess, so try it with --dry-run first:")
	}
	fmt.Fprintln(o.stderr, "  "+printable.Escape(line))
	for _, note := range refusal.Suggestion.Notes {
		o.note("%s", note)
	}
}

// suggestedCommand words a suggestion for a POSIX shell, with the other flags that the user gave.
func suggestedCommand(command *cobra.Command, path string, suggestion *importer.Suggestion) string {
	if strings.HasPrefix(path, "-") && path != scan.Stdin {
		path = "./" + path
	}
	words := []string{command.CommandPath(), shellQuote(path)}
	add := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, "--"+flag, shellQuote(value))
		}
	}

	suggested := []string{"kind", "column", "set", "ignore", "ignore-unmapped", "date-order"}
	command.Flags().Visit(func(flag *pflag.Flag) {
		value := flag.Value.String()
		switch {
		case slices.Contains(suggested, flag.Name):
		case flag.Value.Type() == "bool" && value == "true":
			words = append(words, "--"+flag.Name)
		case flag.Value.Type() == "bool":
		case flag.Name == "database" && mayHoldPassword(value):
			add(flag.Name, importer.Placeholder)
		default:
			add(flag.Name, value)
		}
	})
	if suggestion.Kind != "" {
		add("kind", string(suggestion.Kind))
	}
	add("column", suggestion.Columns...)
	add("set", suggestion.Constants...)
	if suggestion.DateOrder != "" {
		add("date-order", string(suggestion.DateOrder))
	}
	add("ignore", suggestion.Ignore...)
	if suggestion.IgnoreUnmapped {
		words = append(words, "--ignore-unmapped")
	}
	return strings.Join(words, " ")
}

// mayHoldPassword keeps a database's password out of messages, which end up in logs.
func mayHoldPassword(address string) bool {
	return regexp.MustCompile(`(?i)://.*:.*@|password`).MatchString(address)
}

// shellQuote returns text as one word of a POSIX shell.
func shellQuote(text string) string {
	if regexp.MustCompile(`^[\w./-][\w./:+=-]*$`).MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
