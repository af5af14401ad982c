package manuscript

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/assay/assay/internal/testkit"
)

func read(t *testing.T, name, content string) *Document {
	t.Helper()
	document, err := Read(name, []byte(content))
	if err != nil {
		t.Fatalf("%.100q: %v", content, err)
	}
	return document
}

func onOneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// expectText requires each source to give its text, whatever the spacing.
func expectText(t *testing.T, name string, wants map[string]string) {
	t.Helper()
	for source, want := range wants {
		if got := onOneLine(read(t, name, source).Text); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestMarkdown(t *testing.T) {
	expectText(t, "paper.md", map[string]string{
		"*t*(12.8) = **3.44**, _p_ \\< .05":            "t(12.8) = 3.44, p < .05",
		"$t_{12.8} = 3{,}44$, $p \\le 4.5*10^{-3}$":    "t_12.8 = 3,44, p ≤ 4.5*10^-3",
		"*t*~12.8~ =&nbsp;3.\u200b44, <i>p</i> &lt; 1": "t_12.8 = 3.44, p < 1",
		"p <.05 and a<b or c>d, 95% CI \\[1, 2\\]":     "p <.05 and a<b or c>d, 95% CI [1, 2]",
		"> quoted,\n> t = 1, p\n> .05":                 "quoted, t = 1, p > .05",
		"$`t_{12.8} \\le 3`$ and `a_{1}`":              "t_12.8 ≤ 3 and a_{1}",
		"a `<!--` b":                                   "a <!-- b",
		"a ~~ b\n\nc ~~ d":                             "a b c d",
		"```\n## t = 1 <!-- x\n```\nb":                 "## t = 1 <!-- x b",

		"a <!-- gone\n\ngone --> b <!-- gone":                        "a b",
		"a ~~gone\ngone~~ b <del>gone</del> <s>*gone*</s> c":         "a b c",
		`a <span style="display: none">gone</span> b`:                "a b",
		"a {--gone--}{++b++} {~~gone~>c~~} {>>gone<<} {==d==}":       "a b c d",
		"a [gone [1, 2]]{.deletion author=\"A\"}[b]{.insertion}":     "a b",
		"a\n[//]: # (gone)\n[comment]: <> (gone)\n% gone\nb. % gone": "a b.",
		"a\n```{r}\n# gone\n```\nb \\sout{gone} \\iffalse gone \\fi": "a b",
		"---\n# gone\nabstract: a\n---\n# b":                         "--- abstract: a --- # b",
	})
}

func TestLaTeX(t *testing.T) {
	expectText(t, "paper.tex", map[string]string{
		`\textit{t}\textsubscript{12.8}~=~$-3.44$, \(p \leq 4.5\times10^{-3}\)`: "t_12.8 = -3.44, p ≤ 4.5×10^-3",
		`95\% CI 0.88--3.87~\cite[p.~4]{a2001}\label{b}`:                        "95% CI 0.88–3.87",
		`$\bar{x}_1 = 2, \overline X = 3$`:                                      "x\u0304_1 = 2, X\u0304 = 3",

		`a\footnote{note} b`: "a b note",
		`\newcommand{\ttest}[2][12]{$t(#1) = #2$}\ttest{3}, \ttest[4]{5}`:                             "t(12) = 3, t(4) = 5",
		`\def\result{a}\newcommand\again{\result}\again`:                                              "a",
		`\renewcommand{\emph}[1]{\emph{#1}}\emph{a}`:                                                  "a",
		"\\begin{verbatim}95% a\\end{verbatim} \\verb|%| b":                                           "95% a % b",
		"\\begin{tabular}{lrr}\\multicolumn{2}{c}{a} & b \\\\[2pt]\n\\hline c &\nd & e\\end{tabular}": "a | | b | c | d | e |",

		"a % gone\nb\\\\% gone\nc 95% gone":                                      "a b c 95",
		`a \iffalse gone \ifx ab gone \else gone \fi gone \else b \fi c`:         "a b c",
		`a \iftrue b \else gone \fi \if0 gone \fi c`:                             "a b c",
		`\newif\ifdraft \ifdraft gone \fi \drafttrue \ifdraft a \fi`:             "a",
		`\let\ifold\iffalse a \ifold gone \fi`:                                   "a",
		`a \begin{comment} gone \end{comment} b \end{document} gone`:             "a b",
		`\excludecomment{old} a \begin{old} gone \end{old}`:                      "a",
		`\deleted[id=A]{gone {gone}} \replaced{a}{gone} \added[id=A]{b}`:         "a b",
		`\DIFdelbegin \DIFdel{gone}\DIFdelend \DIFadd{a} \todo[inline]{gone}`:    "a",
		`\newcommand{\ignore}[1]{}\newcommand{\unused}{gone} a \ignore{gone}`:    "a",
		`\newcommand{\deleted}[1]{\textcolor{red}{#1}} a \deleted{gone \} gone}`: "a",
	})
}

func TestLaTeXNamesTheFilesThatItDoesNotRead(t *testing.T) {
	document := read(t, "paper.tex", "\\input{methods}\n% \\input{old}\n\\include{results}")
	if !slices.Equal(document.Includes, []string{"methods", "results"}) {
		t.Errorf("got %q", document.Includes)
	}
}

func TestHTML(t *testing.T) {
	expectText(t, "paper.html", map[string]string{
		"<p><i>t</i><sub>12.8</sub>&nbsp;=\n3.<b>44</b>, p &lt; 10<sup>&minus;3</sup> p < .05": "t_12.8 = 3.44, p < 10^−3 p < .05",
		"<table><tr><th colspan=2>a<th>b<tr><td><p>c</p><td><s>gone</s><td>d</table>":          "a | | b | c | | d |",
		"<math><msub><mi>t</mi><mn>9</mn></msub><annotation>gone</annotation></math>":          "t_9",
		"<script/>a</b></table> b": "a b",

		"<title>gone</title>a <!-- gone --><script>gone</script><template><p>gone</template> b": "a b",
		"a <del><del>gone</del> gone</del> <strike>gone</strike> b":                             "a b",
		"<p hidden>gone<p>a<div style='DISPLAY : none'><div>gone</div>gone</div>b":              "a b",
		"<ul><li hidden>gone<li>a</ul><img hidden> b":                                           "a b",
		"<style>/* x */ .c1, span.c2 { text-decoration: line-through } @media print { .c3 { display: none } }</style>" +
			"<b class='c0 c1'>gone</b><span class=c2>gone</span><b class=c2>a</b> <b class=c3>b</b>": "a b",
	})
}

func TestTextWithoutANameIsToldByItsContent(t *testing.T) {
	expectText(t, "-", map[string]string{
		"<!DOCTYPE html><p>*a*</p>":          "*a*",
		"\\documentclass{article} 95% gone":  "95",
		"\\section{a} b % gone\n95% CI":      "a b 95% CI",
		"Mean (%) and 5 % of it":             "Mean (%) and 5 % of it",
		"\ufeffa\r\n% gone\rb":               "a b",
		"\xff\xfea\x00":                      "a",
		"t(12.8) =\n\n7\n\n\f3.44, df =\n13": "t(12.8) = 3.44, df = 13",

		"1 a\n2 b\n3 c\n4 d\n5 e\n6 t =\n7 3.44\n8\n9 f\n10 g": "a b c d e t = 3.44 f g",
		"1 a\n2 b": "1 a 2 b",
	})
}

func TestPlaces(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"a.md", "a\r\n<!--\n\n-->\n*b* here", "line 5"},
		{"a.tex", "% a\n\\iffalse\n\\fi a\\footnote{here}\nb", "line 3"},
		{"a.html", "<p\nid=a>a\n<!--\n-->\nb\n<i>here</i>", "line 6"},
		{"-", "a\n\fb\nhere\n\f", "page 2, line 3"},
	} {
		document := read(t, test.name, test.content)
		if got := document.PlaceOf(strings.Index(document.Text, "here")).String(); got != test.want {
			t.Errorf("%q: got %s, want %s", test.content, got, test.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"\xD0\xCF\x11\xE0\xA1":                 "old Word file",
		`{\rtf1 {\deleted t = 1}}`:             "Rich Text",
		`<?xml version="1.0"?><w:document/>`:   "XML of a kind",
		"PK\x03\x04 and no more":               "damaged docx",
		"t\x00 \x00=\x00":                      "UTF-16",
		"caf\xe9":                              "line 1",
		"\\section{a}\n\\sout{b":               "line 2: a { is never closed",
		`\def\a{\b\b}\def\b{\a\a}\section{\a}`: "nested too deeply",
	} {
		if _, err := Read("paper", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	if _, err := Read("paper.txt", []byte("%PDF-1.7")); !errors.Is(err, ErrPDF) {
		t.Errorf("a PDF: got %v", err)
	}
	if _, err := Read("paper.txt", make([]byte, MaxText+1)); !errors.Is(err, errTooMuchText) {
		t.Errorf("too much text: got %v", err)
	}
	for _, name := range []string{"paper.html", "paper.md"} {
		if _, err := Read(name, []byte(strings.Repeat("<b>", 100_001))); !errors.Is(err, errTooDeep) {
			t.Errorf("%s with endless elements: got %v", name, err)
		}
	}
	if _, err := ReadExcerpt(strings.Repeat(" ", maxExcerpt+1)); err == nil {
		t.Error("a long excerpt was read")
	}
}

// checkDocument requires what holds for every document, whatever it came from.
func checkDocument(t *testing.T, document *Document) {
	if !utf8.ValidString(document.Text) {
		t.Errorf("the text %q is not UTF-8", document.Text)
	}
	if !slices.IsSortedFunc(document.marks, func(a, b mark) int { return int(a.offset - b.offset) }) {
		t.Errorf("the marks are out of order: %v", document.marks)
	}
	if document.PlaceOf(len(document.Text)).String() == "" {
		t.Error("the end has no place")
	}
}

func FuzzRead(f *testing.F) {
	entries, err := os.ReadDir("testdata")
	if err != nil {
		f.Fatal(err)
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".docx" {
			f.Add(testkit.Read(f, "testdata", entry.Name()))
		}
	}
	f.Add([]byte(`\newcommand{\a}[2][x]{#1#2}\a{b}\iffalse\else\fi {--a--} [a]{.b} <del>é</del> &amp;`))
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, name := range []string{"-", "a.md", "a.tex", "a.html"} {
			if document, err := Read(name, content); err == nil {
				checkDocument(t, document)
			}
		}
	})
}
