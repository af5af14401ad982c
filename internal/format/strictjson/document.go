// Package strictjson parses RFC 8259 JSON without losing or repairing anything,
// and writes the canonical forms that the protocols hash.
//
// The protocols disagree about which fault in a text decides its verdict. So
// [Parse] does not stop at a fault unless it must: it notes the first of each
// kind, and the caller ranks them with [Document.Fault]. [Decode] serves callers
// that only want to refuse anything doubtful.
//
// A parsed document is not a tree but a flat list of nodes, in source order. Each node
// takes eight bytes and points into the source. Strings and numbers are decoded only
// when they are asked for.
package strictjson

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A Problem is a kind of fault.
type Problem uint8

const (
	// BadEncoding is invalid UTF-8. It is noted even beyond a syntax error.
	BadEncoding Problem = iota
	// BadSyntax is text that is not exactly one JSON value.
	BadSyntax
	// NonFinite is NaN or Infinity where a value starts. It ends the parse.
	NonFinite
	// Duplicate is a repeated member name. It is raised when its object closes.
	Duplicate
	// LoneSurrogate is a surrogate escape without its other half.
	LoneSurrogate
	// NegativeZero is a number with a minus sign whose binary64 value is zero.
	NegativeZero
	// Overflow is a number with a fraction or an exponent that binary64 cannot hold.
	Overflow
	// TooDeep is nesting past Depth or GiveUpDepth in [Limits].
	TooDeep
	// LongString is a string past StringUnits in [Limits].
	LongString
	// LongInteger is an integer past IntegerDigits in [Limits].
	LongInteger
)

// Limits are the bounds that a parse reports on. Zero means no bound.
type Limits struct {
	// Depth counts the root as 1, and scalars as one deeper than their container.
	Depth int
	// GiveUpDepth is the nesting at which the parse ends, with TooDeep.
	GiveUpDepth int
	// StringUnits bounds strings and member names, in UTF-16 code units after unescaping.
	StringUnits int
	// IntegerDigits bounds numbers without a fraction or an exponent.
	IntegerDigits int
}

// filled returns the limits with each zero replaced by a bound that nothing reaches.
func (l Limits) filled() Limits {
	return Limits{
		Depth:         cmp.Or(l.Depth, math.MaxInt),
		GiveUpDepth:   cmp.Or(l.GiveUpDepth, math.MaxInt),
		StringUnits:   cmp.Or(l.StringUnits, math.MaxInt),
		IntegerDigits: cmp.Or(l.IntegerDigits, math.MaxInt),
	}
}

// A Fault is the first place at which a [Problem] arose.
type Fault struct {
	Problem Problem
	Offset  int
	Detail  string
	src     []byte
}

// Position returns the fault's line and column.
func (f *Fault) Position() Position { return NewLocator(f.src).Locate(f.Offset) }

func (f *Fault) Error() string {
	at := f.Position()
	return fmt.Sprintf("line %d, column %d: %s", at.Line, at.Column, f.Detail)
}

// A Document is a parsed text. It keeps the source, which must not change.
type Document struct {
	src      []byte
	nodes    []node
	faults   []*Fault // in the order raised
	complete bool     // whether the whole text was one value
}

// Fault returns whichever of the given problems was raised first, or nil.
func (d *Document) Fault(among ...Problem) *Fault {
	for _, fault := range d.faults {
		if slices.Contains(among, fault.Problem) {
			return fault
		}
	}
	return nil
}

// Root returns the top value. It is [Missing] if the text is not JSON.
func (d *Document) Root() Value {
	if !d.complete {
		return Value{}
	}
	return Value{doc: d, index: 0}
}

// Footprint returns the bytes of memory that the document holds.
func (d *Document) Footprint() int { return len(d.src) + cap(d.nodes)*nodeSize }

// Decode parses src, and refuses whatever two JSON readers could read
// differently. The error is a [*Fault].
func Decode(src []byte, maxDepth int) (Value, error) {
	doc := Parse(src, Limits{Depth: maxDepth, GiveUpDepth: maxDepth + 1})
	fault := doc.Fault(BadEncoding, BadSyntax, NonFinite, Duplicate, LoneSurrogate, Overflow, TooDeep)
	if fault != nil {
		return Value{}, fault
	}
	return doc.Root(), nil
}
