// Package envelope finds the parts of a KNOBE file: its frontmatter, its body
// and its Base64 blocks. Every scan is linear.
package envelope

import (
	"bytes"
	"unicode"
)

// The lines around a block.
const (
	Begin = "-----BEGIN KNOBE B64-----"
	End   = "-----END KNOBE B64-----"
)

// A Span is a range of bytes.
type Span struct{ Start, End int }

// In returns the span's part of data.
func (s Span) In(data []byte) []byte { return data[s.Start:s.End] }

// A Layout says where the parts of a file are.
type Layout struct {
	// Blocks is how many blocks the file has.
	Blocks int
	// Block is the last block with its markers, and Content is what lies between them.
	Block, Content Span

	// Opened and Closed say whether each of the frontmatter's delimiters is there.
	Opened, Closed bool
	// Frontmatter lies between the delimiters, and so starts on line 2.
	Frontmatter Span
	// AfterFrontmatter is where the line after the closing delimiter starts.
	AfterFrontmatter int
}

// Scan finds the blocks and the frontmatter.
func Scan(data []byte) Layout {
	var l Layout
	l.scanBlocks(data)
	l.scanFrontmatter(data)
	return l
}

func (l *Layout) scanBlocks(data []byte) {
	for begin := IndexBegin(data, 0); begin >= 0; begin = IndexBegin(data, l.Block.End) {
		contentStart := begin + len(Begin+"\n")
		contentSize := bytes.Index(data[contentStart:], []byte("\n"+End))
		if contentSize < 0 {
			return
		}
		l.Blocks++
		l.Content = Span{contentStart, contentStart + contentSize}
		l.Block = Span{begin, l.Content.End + len("\n"+End)}
	}
}

// IndexBegin returns the offset of the first BEGIN line at or after from, or -1.
func IndexBegin(data []byte, from int) int {
	// Dashes are common in Markdown, so it is faster to search for the marker's second half.
	const head, tail = "-----BEGIN ", "KNOBE B64-----\n"
	for at := from; ; at++ {
		found := bytes.Index(data[at:], []byte(tail))
		if found < 0 {
			return -1
		}
		at += found
		start := at - len(head)
		if start >= from && string(data[start:at]) == head && startsLine(data, start) {
			return start
		}
	}
}

func startsLine(data []byte, offset int) bool { return offset == 0 || data[offset-1] == '\n' }

// scanFrontmatter follows the protocol: the frontmatter opens on line 1, after at most one byte order mark.
func (l *Layout) scanFrontmatter(data []byte) {
	lineStart := len(data) - len(bytes.TrimPrefix(data, []byte("\uFEFF")))
	for line := range bytes.Lines(data[lineStart:]) {
		lineEnd := lineStart + len(line)
		isDelimiter := line[0] == '-' && string(bytes.TrimRight(line, "\r\n")) == "---"
		switch {
		case !l.Opened && !isDelimiter:
			return
		case !l.Opened:
			l.Opened = true
			l.Frontmatter = Span{lineEnd, lineEnd}
		case isDelimiter:
			l.Closed = true
			l.Frontmatter.End = lineStart
			l.AfterFrontmatter = lineEnd
			return
		}
		lineStart = lineEnd
	}
}

// Body returns the text between the frontmatter and the last BEGIN line, whether
// or not that line opens a block.
func (l Layout) Body(data []byte) (Span, bool) {
	end := bytes.LastIndex(data, []byte("\n"+Begin+"\n"))
	if !l.Closed || end < l.Frontmatter.End {
		return Span{}, false
	}
	return Span{min(l.AfterFrontmatter, end), end}, true
}

// Trailer returns whatever follows the last block, without the space around it.
func (l Layout) Trailer(data []byte) Span {
	if l.Blocks == 0 {
		return Span{}
	}
	rest := bytes.TrimLeftFunc(data[l.Block.End:], IsSpace)
	start := len(data) - len(rest)
	return Span{start, start + len(bytes.TrimRightFunc(rest, IsSpace))}
}

// IsSpace reports whether r is one of the protocol's 29 white space characters.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || (0x1C <= r && r <= 0x1F) }

// Line returns the number of the line that holds offset.
func Line(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
