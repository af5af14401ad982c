package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/format/charset"
)

// An encodingFlag is --encoding, which every command that reads a table, a note or a list has.
type encodingFlag struct{ named charset.Encoding }

// addEncodingFlag adds the flag. what names the text that it applies to, such as "the table".
func addEncodingFlag(command *cobra.Command, what string) *encodingFlag {
	flag := &encodingFlag{}
	command.Flags().Var(flag, "encoding",
		"`NAME` of the encoding of "+what+", such as windows-1251, if it is not UTF-8")
	return flag
}

func (f *encodingFlag) Type() string   { return "string" }
func (f *encodingFlag) String() string { return f.named.String() }

func (f *encodingFlag) Set(name string) (err error) {
	f.named, err = charset.Named(name)
	return err
}

// decoding returns the options for reading the text at path. They warn if its encoding has to be guessed.
func (a *app) decoding(flag *encodingFlag, path string) charset.Options {
	return charset.Options{Encoding: flag.named, OnGuess: func(guess charset.Guess) { a.warnOfGuess(path, guess) }}
}

func (a *app) warnOfGuess(path string, guess charset.Guess) {
	a.note("warning: %s: %s; if that is wrong, name the encoding with --encoding", path, guess)
}

// withEncodingAdvice adds the fix to an error that is about bytes which are not text.
func withEncodingAdvice(err error) error {
	if _, ok := errors.AsType[*charset.Error](err); ok {
		return fmt.Errorf("%w; name the text's encoding with --encoding, or save it as UTF-8", err)
	}
	return err
}
