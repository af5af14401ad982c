package record

import (
	"slices"
	"strings"
)

// A Cause says what is wrong, without quoting any value. Problems with the same member and cause
// can be counted together, and a front end can add its own advice for a cause.
type Cause string

// The causes that this package finds. Each reads as a sentence after the name of a member.
const (
	Missing       Cause = "is missing"
	Invalid       Cause = "has a value that is not allowed"
	WrongType     Cause = "has the wrong type"
	TooLong       Cause = "is too long"
	UnknownMember Cause = "is not a member of the record's kind"
	NoKind        Cause = "is not given"
)

// NotAnObject is the cause of a problem that is about no one member.
const NotAnObject Cause = "the record is not an object"

// A Problem is one thing that is wrong with a record, or doubtful about it.
type Problem struct {
	// Member is empty if the problem is about the whole record.
	Member string
	Cause  Cause
	// Text is the whole message. It is safe to print.
	Text string
}

// Problems are all that is wrong with one record.
type Problems []Problem

func (p Problems) Error() string {
	texts := make([]string, len(p))
	for i, problem := range p {
		texts[i] = problem.Text
	}
	return strings.Join(texts, "; ")
}

// Has reports whether any of the problems has the given cause.
func (p Problems) Has(cause Cause) bool {
	return slices.ContainsFunc(p, func(problem Problem) bool { return problem.Cause == cause })
}
