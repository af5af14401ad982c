package cli

import (
	"os"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// takesEscapes reports whether file is a terminal that obeys escape sequences.
func takesEscapes(file *os.File) bool {
	return isTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

func takesColour(file *os.File) bool { return os.Getenv("NO_COLOR") == "" && takesEscapes(file) }
