// Package envelope finds the parts of a KNOBE file: its frontmatter, its body
// and its Base64 blocks. Every scan is linear.
package envelope

import (
	"bytes"
	"strings"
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
	Blocks int
	// Block is the last block with its markers, and Content is what lies between them.
	Block, Content Span

	Opened, Closed   bool // whether each frontmatter delimiter is there
	Frontmatter      Span // between the delimiters; it starts on line 2
	AfterFrontmatter int
}

// Scan finds the blocks and the frontmatter.
func Scan(data []byte) Layout {
	var l Layout
	for at := 0; ; {
		begin := IndexBegin(data, at)
		if begin < 0 {
			break
		}
		content := begin + len(Begin) + 1
		size := bytes.Index(data[content:], []byte("\n"+End))
		if size < 0 {
			break
		}
		at = content + size + 1 + len(End)
		l.Blocks, l.Block, l.Content = l.Blocks+1, Span{begin, at}, Span{content, content + size}
	}
	l.scanFrontmatter(data)
	return l
}

// IndexBegin returns the offset of the first BEGIN line at or after from, or -1.
func IndexBegin(data []byte, from int) int {
	// Dashes are common in Markdown, so search by a rarer part of the marker.
	skip := strings.IndexByte(Begin, 'K')
	for at := from; ; at++ {
		found := bytes.Index(data[at:], []byte(Begin[skip:]+"\n"))
		if found < 0 {
			return -1
		}
		at += found
		if start := at - skip; start >= from && string(data[start:at]) == Begin[:skip] && (start == 0 || data[start-1] == '\n') {
			return start
		}
	}
}

func (l *Layout) scanFrontmatter(data []byte) {
	at := len(data) - len(bytes.TrimPrefix(data, []byte("\uFEFF")))
	for line := range bytes.Lines(data[at:]) {
		isDelimiter := line[0] == '-' && string(bytes.TrimRight(line, "\r\n")) == "---"
		switch {
		case !l.Opened && !isDelimiter:
			return
		case !l.Opened:
			l.Opened, l.Frontmatter = true, Span{at + len(line), at + len(line)}
		case isDelimiter:
			l.Closed, l.Frontmatter.End, l.AfterFrontmatter = true, at, at+len(line)
			return
		}
		at += len(line)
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
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F }

// Line returns the number of the line that holds offset.
func Line(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
