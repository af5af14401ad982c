// Package optout tells whether a key and its value forbid training a model on a text.
package optout

import (
	"bytes"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/strictjson"
)

// Key is the one that assay writes. Its prefix makes every KNOBE reader quote it as a term.
const Key = "ext-no-training"

// A Stance is what one key and its value say about training. The stances are in order, from the weakest.
type Stance int

const (
	// Silent means that the key is about something else.
	Silent Stance = iota
	// Unclear means that the key is about training, and a person must judge what it says.
	Unclear
	// Forbids means that the key and its value are an opt-out.
	Forbids
)

// A form is a key, with the values that make it an opt-out.
type form struct {
	key    string
	values []string
}

var forms = []form{
	{"no-training", []string{"true", "yes"}},
	{"no-ai-training", []string{"true", "yes"}},
	{"noai", []string{"true", "yes"}},
	{"ai-training", []string{"false", "no"}},
}

// maxKeyLength is more bytes than any spelling of a form's key has.
const maxKeyLength = 32

// Read returns the stance of a key and its value. Case does not count, the key may have _ for -, and it
// may start with ext-. A key that differs in its separators too, such as noTraining, is [Unclear].
func Read(key, value string) Stance {
	if len(key) > maxKeyLength {
		return Silent
	}
	key = strings.ReplaceAll(strings.ToLower(key), "_", "-")
	key = strings.TrimPrefix(key, "ext-")
	joined := withoutSeparators(key)
	for _, f := range forms {
		if key == f.key && slices.Contains(f.values, strings.ToLower(strings.TrimSpace(value))) {
			return Forbids
		}
		if joined == withoutSeparators(f.key) {
			return Unclear
		}
	}
	return Silent
}

// ReadJSON is [Read] for a member of a seal.
func ReadJSON(key []byte, value strictjson.Value) Stance {
	// A seal can have very many keys. Most lack a letter that every form has, and are ruled out without a copy.
	if !bytes.ContainsAny(key, "nN") || !bytes.ContainsAny(key, "iI") {
		return Silent
	}
	return Read(string(key), textOf(value))
}

// IsOpposite reports whether a member of a seal plainly allows training, as "noai: false" does.
func IsOpposite(key string, value strictjson.Value) bool {
	opposites := map[string]string{"true": "false", "yes": "no", "false": "true", "no": "yes"}
	return Read(key, opposites[strings.ToLower(textOf(value))]) == Forbids
}

func textOf(value strictjson.Value) string {
	if value.Kind() == strictjson.Bool {
		return string(value.Raw())
	}
	return value.Text()
}

// IsKey reports whether a key is about training, whatever its value.
func IsKey(key string) bool { return Read(key, "") != Silent }

func withoutSeparators(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), " ", "")
}
