package license

import "strings"

// maxNameWords is more words than any name has.
const maxNameWords = 20

// hasAddedWords reports whether words stand before the first name of a choice, or after the last.
// They may limit every member, as in "Staff only: GPL OR MIT" and "MIT OR GPL, for staff only".
func hasAddedWords(members []string) bool {
	if len(members) < 2 {
		return false
	}
	first := members[0]
	last := members[len(members)-1]
	return (!standsAlone(first) && endsWithName(first)) || (!standsAlone(last) && startsWithName(last))
}

// standsAlone reports whether all the words of a member are surely about that member only.
func standsAlone(member string) bool {
	return isInParentheses(strings.Trim(member, " ")) || isExpression(member) || readName(member).Recognised()
}

// isExpression reports whether a text is one identifier, or several that SPDX's AND and WITH join.
func isExpression(text string) bool {
	words := strings.Fields(text)
	for i := 1; i < len(words); i += 2 {
		if words[i] != "AND" && words[i] != "WITH" {
			return false
		}
	}
	return true
}

func startsWithName(text string) bool {
	words := wordsOfSentence(text)
	for count := 1; count <= min(len(words), maxNameWords); count++ {
		if match(words[:count]).Recognised() {
			return true
		}
	}
	return false
}

func endsWithName(text string) bool {
	words := wordsOfSentence(text)
	for count := 1; count <= min(len(words), maxNameWords); count++ {
		if match(words[len(words)-count:]).Recognised() {
			return true
		}
	}
	return false
}

// wordsOfSentence is [wordsOf] for a sentence, in which a colon or a semicolon may touch a name.
func wordsOfSentence(text string) []string {
	return wordsOf(strings.ReplaceAll(strings.ReplaceAll(text, ":", " "), ";", " "))
}
