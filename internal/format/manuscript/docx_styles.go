package manuscript

import (
	"cmp"
	"encoding/xml"
)

// A setting is a property of text that may be switched on or off, or be left to a style.
type setting uint8

const (
	inherited setting = iota
	off
	on
)

// runFormat is the formatting of some text in a docx, as far as it matters here.
type runFormat struct {
	vanish, strike, doubleStrike, subscript, superscript setting
}

// set reads one child of w:rPr.
func (f *runFormat) set(property xml.StartElement) {
	value := attribute(property, "val")
	switchedTo := settingOf(!isOneOf(value, "0 false off"))
	switch property.Name.Local {
	case "vanish":
		f.vanish = switchedTo
	case "strike":
		f.strike = switchedTo
	case "dstrike":
		f.doubleStrike = switchedTo
	case "vertAlign":
		f.subscript = settingOf(value == "subscript")
		f.superscript = settingOf(value == "superscript")
	}
}

func settingOf(isOn bool) setting {
	if isOn {
		return on
	}
	return off
}

// over returns the format with whatever it leaves open taken from another.
func (f runFormat) over(base runFormat) runFormat {
	return runFormat{
		vanish:       cmp.Or(f.vanish, base.vanish),
		strike:       cmp.Or(f.strike, base.strike),
		doubleStrike: cmp.Or(f.doubleStrike, base.doubleStrike),
		subscript:    cmp.Or(f.subscript, base.subscript),
		superscript:  cmp.Or(f.superscript, base.superscript),
	}
}

func (f runFormat) effect() effect {
	switch {
	case f.vanish == on || f.strike == on || f.doubleStrike == on:
		return hidden
	case f.superscript == on:
		return raised
	case f.subscript == on:
		return lowered
	}
	return plain
}

// wordStyles are a docx's named styles.
type wordStyles struct {
	byID map[string]*wordStyle
	// current is the style that is being read, or nil.
	current *wordStyle
}

type wordStyle struct {
	basedOn string
	format  runFormat
}

func newWordStyles() *wordStyles { return &wordStyles{byID: map[string]*wordStyle{}} }

func (s *wordStyles) read(token xml.Token) {
	element, ok := token.(xml.StartElement)
	switch {
	case !ok:
	case element.Name.Local == "style":
		s.current = &wordStyle{}
		s.byID[attribute(element, "styleId")] = s.current
	case element.Name.Local == "rPrChange" || element.Name.Local == "tblStylePr":
		s.current = nil // what follows is the style as it was, or is for only a part of a table
	case s.current == nil:
	case element.Name.Local == "basedOn":
		s.current.basedOn = attribute(element, "val")
	default:
		s.current.format.set(element)
	}
}

func (s *wordStyles) formatOf(id string) runFormat {
	const longestChain = 20 // styles may be based on each other in a circle
	var format runFormat
	for range longestChain {
		style := s.byID[id]
		if style == nil || id == "" {
			break
		}
		format = format.over(style.format)
		id = style.basedOn
	}
	return format
}
