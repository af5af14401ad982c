package manuscript

import (
	"strings"
	"sync"
)

// A latexCommand says what a standard command prints.
type latexCommand struct {
	text string
	// dropped is how many of its arguments are not printed. Any others are read as text.
	dropped int
	// isStyle marks a command that prints nothing, not even a space.
	isStyle bool
	// isRevision marks a command that tracks a change or holds a comment.
	isRevision bool
}

var latexCommands = sync.OnceValue(func() map[string]latexCommand {
	commands := map[string]latexCommand{}
	add := func(names string, command latexCommand) {
		for name := range strings.FieldsSeq(names) {
			commands[name] = command
		}
	}

	for names, text := range map[string]string{
		"%": "%", "&": "&", "_": "_", "#": "#", "$": "$", "{": "{", "}": "}",
		"lt textless": "<", "gt textgreater": ">", "le leq leqslant": "≤", "ge geq geqslant": "≥", "ll": "≪",
		"approx simeq": "≈", "pm textpm": "±", "times texttimes": "×", "cdot textperiodcentered": "·",
		"textminus": "−", "textendash": "–", "lbrack": "[", "rbrack": "]", "percent": "%",
		"Delta": "Δ", "alpha": "α", "beta": "β", "chi": "χ", "eta": "η", "mu": "μ", "nu": "ν", "rho": "ρ",
		"textsubscript": "_", "textsuperscript": "^", "par item": "\n\n", "newline": "\n",
	} {
		add(names, latexCommand{text: text})
	}
	add("( ) [ ] ! / - textit textbf textrm textsf texttt textsc textsl textup textnormal emph text mbox underline "+
		"mathit mathrm mathbf mathsf mathtt mathnormal boldsymbol bm operatorname ensuremath left right big Big "+
		"it bf em rm itshape bfseries num SI qty protect xspace relax", latexCommand{isStyle: true})
	add("label ref eqref pageref autoref cref Cref index url href "+
		"cite citep citet citealp parencite textcite autocite "+
		"hspace vspace phantom hphantom vphantom color textcolor cellcolor rowcolor cline includegraphics "+
		"documentclass usepackage bibliography bibliographystyle hypertarget hypersetup",
		latexCommand{dropped: 1})
	add("setlength setcounter multirow resizebox", latexCommand{dropped: 2})
	add("deleted sout st xout cancel DIFdel DIFdelFL todo comment marginpar pdfcomment",
		latexCommand{dropped: 1, isRevision: true})
	add("added replaced DIFadd DIFaddFL DIFaddbegin DIFaddend DIFdelbegin DIFdelend", latexCommand{isRevision: true})
	return commands
})
