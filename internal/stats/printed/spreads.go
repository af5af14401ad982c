package printed

import "strings"

// settleSpreads takes each Spread for an SD or an SE, if the words in or near its sentence say which.
// "Mean ± SD" says it of the figures after a ±, and "mean (SD)" of those in brackets.
func settleSpreads(text string, sentence span, figures []figure) {
	const reach = 150
	near := text[max(sentence.start-reach, 0):min(int(sentence.end)+reach, len(text))]
	kinds := map[string]Quantity{}
	for i, f := range figures {
		if f.quantity != Spread {
			continue
		}
		signs := "±"
		if before := (cursor{text, int(f.written.start)}); strings.ContainsRune("([", before.previous()) {
			signs = "(["
		}
		if _, isKnown := kinds[signs]; !isKnown {
			kinds[signs] = kindOfSpread(sentence.in(text), signs)
			if kinds[signs] == Spread {
				kinds[signs] = kindOfSpread(near, signs)
			}
		}
		figures[i].quantity = kinds[signs]
	}
}

// kindOfSpread returns the kind that the words name after one of some signs, or Spread if they name neither or both.
func kindOfSpread(words, signs string) Quantity {
	kind := Spread
	for {
		next := strings.IndexAny(words, signs)
		if next < 0 {
			return kind
		}
		c := cursor{words, next}
		c.advance()
		words = words[c.at:]
		named, _ := c.takeGroupLabel()
		if named != SD && named != SE {
			continue
		}
		// With a number after it, the name is that of one figure.
		if _, hasSign := c.takeRelation(); hasSign || c.seesNumber() {
			continue
		}
		if kind != Spread && kind != named {
			return Spread
		}
		kind = named
	}
}
