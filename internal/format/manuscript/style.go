package manuscript

import "strings"

// An effect is what formatting does to text, as far as it matters here. Of two, the greater counts.
type effect uint8

const (
	plain effect = iota
	lowered
	raised
	hidden
)

// sign returns what stands before such text in a Document.
func (e effect) sign() string {
	switch e {
	case lowered:
		return "_"
	case raised:
		return "^"
	}
	return ""
}

// effectOfStyle reads CSS declarations.
func effectOfStyle(declarations string) effect {
	declarations = strings.Join(strings.Fields(strings.ToLower(declarations)), "")
	switch {
	case containsAny(declarations, "display:none", "visibility:hidden", "line-through", "mso-element:comment"):
		return hidden
	case strings.Contains(declarations, "vertical-align:super"):
		return raised
	case strings.Contains(declarations, "vertical-align:sub"):
		return lowered
	}
	return plain
}

// effectOfClass knows the classes that pandoc and Word give to tracked deletions and comments.
func effectOfClass(class string) effect {
	if isOneOf(class, "deletion comment-start msoDel MsoCommentText") {
		return hidden
	}
	return plain
}

// readStyleSheet notes the effect of each selector. Only one such as ".gone" or "span.gone" is ever looked up.
// Rules inside another, such as @media, do not always apply and are passed over.
func readStyleSheet(sheet string, effects map[string]effect) {
	depth := 0
	var selectors string
	for {
		brace := strings.IndexAny(sheet, "{}")
		if brace < 0 {
			return
		}
		before := sheet[:brace]
		if sheet[brace] == '{' {
			depth++
			selectors = before
		} else {
			if depth == 1 {
				noteRule(selectors, effectOfStyle(before), effects)
			}
			depth = max(depth-1, 0)
			selectors = ""
		}
		sheet = sheet[brace+1:]
	}
}

func noteRule(selectors string, found effect, effects map[string]effect) {
	if found == plain {
		return
	}
	// A comment, or a statement such as @import, may come first.
	for _, end := range []string{"*/", ";", "<!--"} {
		if i := strings.LastIndex(selectors, end); i >= 0 {
			selectors = selectors[i+len(end):]
		}
	}
	for selector := range strings.SplitSeq(selectors, ",") {
		effects[strings.TrimSpace(selector)] = found
	}
}

// effectOfScript returns the effect that a MathML element has on its second child.
func effectOfScript(name string) effect {
	switch name {
	case "msub":
		return lowered
	case "msup":
		return raised
	}
	return plain
}
