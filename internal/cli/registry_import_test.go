package cli

import (
	"os/exec"
	"testing"
)

func TestAShellReadsAQuotedWordAsItWas(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no sh to read the words")
	}
	words := []string{"", "a=B+C", "Cert#", "#1", "it's", `"$(echo x)" $HOME`, "`echo x`", `a\`, "~", "*", "é;"}
	for _, word := range words {
		got, err := exec.CommandContext(t.Context(), shell, "-c", "printf '[%s]' "+shellQuote(word)).Output()
		if err != nil || string(got) != "["+word+"]" {
			t.Errorf("%q came back as %q, %v", word, got, err)
		}
	}
}

func TestADatabasesPasswordIsRecognised(t *testing.T) {
	for address, want := range map[string]bool{
		"postgres://ann:secret@db/assay":      true,
		"postgres://db/assay?password=secret": true,
		"postgres://ann@db:5432/assay":        false,
	} {
		if mayHoldPassword(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
