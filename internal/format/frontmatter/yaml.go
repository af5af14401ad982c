package frontmatter

import (
	"bytes"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay/assay/internal/format/strictjson"
)

// Format writes a key and its value, which is sound JSON, as lines of YAML.
func Format(key string, value []byte) string {
	var w yamlWriter
	root := strictjson.Parse(value, strictjson.Limits{}).Root()
	w.entry(key, nodeOfJSON(root, strictjson.NewLocator(value)))
	return w.out.String()
}

// A yamlWriter writes nodes so that readers of YAML 1.1 and of 1.2 both get their types.
// It puts each scalar on one line, so that no part of a value can be taken for a key or a delimiter.
type yamlWriter struct {
	out bytes.Buffer
	// fromYAML means that the nodes were read from YAML, so their own spelling is kept.
	fromYAML bool
}

func (w *yamlWriter) entry(key string, value *yaml.Node) {
	w.out.WriteString(topLevelKey(key) + ":")
	w.value(value, "  ")
}

// topLevelKey escapes the colon in a key such as license:url, whose line a reader would take for the licence.
func topLevelKey(key string) string {
	start, _, hasColon := strings.Cut(key, ":")
	if _, isTerm := AnyTermNamed(start); hasColon && isTerm {
		return strings.ReplaceAll(Quote(key), ":", `\x3A`)
	}
	return Scalar(key)
}

// value writes what follows a key's colon.
func (w *yamlWriter) value(node *yaml.Node, indentation string) {
	if len(node.Content) == 0 {
		w.out.WriteString(" " + w.oneLine(node) + "\n")
		return
	}
	w.out.WriteString("\n" + indentation)
	w.block(node, indentation)
}

// block writes a list or a mapping that is not empty. Its first line is already indented.
func (w *yamlWriter) block(node *yaml.Node, indentation string) {
	deeper := indentation + "  "
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			w.value(child, deeper)
			continue
		}
		if i > 0 {
			w.out.WriteString(indentation)
		}
		switch {
		case node.Kind == yaml.MappingNode:
			w.out.WriteString(w.innerKey(child) + ":")
		case len(child.Content) == 0:
			w.out.WriteString("- " + w.oneLine(child) + "\n")
		default:
			w.out.WriteString("- ")
			w.block(child, deeper)
		}
	}
}

func (w *yamlWriter) innerKey(key *yaml.Node) string {
	if w.fromYAML {
		return w.oneLine(key)
	}
	return Scalar(key.Value)
}

// oneLine writes a scalar, or an empty list or mapping.
func (w *yamlWriter) oneLine(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.SequenceNode:
		return "[]"
	case node.Kind == yaml.MappingNode:
		return "{}"
	case node.Tag == "!!null":
		return "null"
	case node.Style&yaml.TaggedStyle != 0 && strings.HasPrefix(node.Tag, "!"):
		return node.Tag + " " + Quote(node.Value)
	case node.Tag != "!!str" && w.fromYAML:
		return node.Value
	case node.Tag != "!!str":
		return Respell(node.Value)
	case w.fromYAML && node.Style == 0 && readsBackAsString(node.Value):
		return node.Value // quotes would change a word such as yes for a reader of YAML 1.1
	}
	return Quote(node.Value)
}

// Respell returns a number or a time of TOML or JSON as every reader of YAML knows it: 1_000 gives 1000,
// 1e3 gives 1.0e+3, and inf gives .inf. It returns any other text as it is.
func Respell(text string) string {
	const longestNumber = 400 // a float written out in full has about 310 digits
	if len(text) > longestNumber {
		return text
	}
	digits := strings.TrimLeft(text, "+-")
	sign := text[:len(text)-len(digits)]
	switch {
	case digits == "nan":
		return ".nan"
	case digits == "inf":
		return sign + ".inf"
	case isTimeWithZone(text):
		return strings.ToUpper(strings.Replace(text, " ", "T", 1))
	case digits == "" || !isDigit(digits[0]) || hasLeadingZero(digits):
		return text
	}
	if integer, err := strconv.ParseInt(text, 0, 64); err == nil {
		return strconv.FormatInt(integer, 10)
	}
	if strings.Trim(digits, "0123456789_.eE+-") != "" {
		return text
	}
	return respellFloat(text)
}

// respellFloat adds the point and the exponent's sign, without which YAML 1.1 reads a string.
func respellFloat(text string) string {
	mantissa, exponent, hasExponent := strings.Cut(strings.ToLower(strings.ReplaceAll(text, "_", "")), "e")
	if !hasExponent || exponent == "" {
		return strings.ReplaceAll(text, "_", "")
	}
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if isDigit(exponent[0]) {
		exponent = "+" + exponent
	}
	return mantissa + "e" + exponent
}

// isTimeWithZone recognises a text such as "2024-01-05 10:00:00z".
func isTimeWithZone(text string) bool {
	const dayLength = len("2024-01-05")
	if _, isDay := Day(text); !isDay || len(text) <= dayLength || !isDigit(text[0]) {
		return false
	}
	return strings.ContainsAny(text[dayLength:], "Zz+-")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// hasLeadingZero is true of text such as 010, which is no number in TOML or JSON.
func hasLeadingZero(digits string) bool {
	return len(digits) > 1 && digits[0] == '0' && isDigit(digits[1])
}
