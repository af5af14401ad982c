package sshsig

import "strings"

// matchesList applies an OpenSSH pattern list, in which a negated match overrides any other.
func matchesList(name string, patterns []string) bool {
	matched := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if !matches(name, pattern) {
			continue
		}
		if negated {
			return false
		}
		matched = true
	}
	return matched
}

// matches applies a pattern in which only * and ? are special.
func matches(name, pattern string) bool {
	inName, inPattern := 0, 0
	// After a mismatch, the latest * takes one more character and the rest is tried again.
	lastStar, afterStar := -1, 0
	for inName < len(name) {
		more := inPattern < len(pattern)
		switch {
		case more && pattern[inPattern] == '*':
			lastStar = inPattern
			afterStar = inName
			inPattern++
		case more && (pattern[inPattern] == '?' || pattern[inPattern] == name[inName]):
			inName++
			inPattern++
		case lastStar >= 0:
			afterStar++
			inName = afterStar
			inPattern = lastStar + 1
		default:
			return false
		}
	}
	return strings.Trim(pattern[inPattern:], "*") == ""
}
