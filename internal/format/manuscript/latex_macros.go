package manuscript

import (
	"strconv"
	"strings"
)

// This file follows what a LaTeX source defines for itself. Papers keep results in macros, and
// they hide old ones with \newcommand{\ignore}[1]{} or \iffalse.

// A macro is a command that the paper defines.
type macro struct {
	body      string
	arguments int
	// fallback is the value of the first argument, if that is optional and left out.
	fallback    string
	hasOptional bool
	// isExcluded marks an environment that \excludecomment hides. Its name is the command that ends it.
	isExcluded bool
}

const maxArguments = 9

func (r *latexReader) readDefinition(command string, s *source) bool {
	switch command {
	case "newcommand", "renewcommand", "providecommand", "DeclareRobustCommand":
		s.take("*")
		name := strings.TrimPrefix(strings.TrimSpace(r.takeArgument(s)), `\`)
		var defined macro
		count, _ := skipEnclosed(s, "[", "]")
		defined.arguments, _ = strconv.Atoi(count) // without a count there are none
		defined.fallback, defined.hasOptional = skipEnclosed(s, "[", "]")
		defined.body = r.takeArgument(s)
		if _, exists := r.macros[name]; !exists || command != "providecommand" {
			r.define(name, defined)
		}
	case "def", "gdef", "edef":
		name := strings.TrimPrefix(r.takeArgument(s), `\`)
		parameters := s.takeWhile(func(b byte) bool { return b != '{' && b != '\n' })
		r.define(name, macro{arguments: strings.Count(parameters, "#"), body: r.takeArgument(s)})
	case "newenvironment", "renewenvironment":
		r.takeArgument(s)
		skipOptions(s)
		r.takeArgument(s)
		r.takeArgument(s)
	case "excludecomment":
		r.macros[`\end{`+r.takeArgument(s)+`}`] = macro{isExcluded: true}
	default:
		return false
	}
	return true
}

// define passes over a macro that calls itself, or that works on LaTeX's insides. Its arguments then count as text.
func (r *latexReader) define(name string, defined macro) {
	_, afterCall, callsItself := strings.Cut(defined.body, `\`+name)
	callsItself = callsItself && (afterCall == "" || !isLetter(afterCall[0]))
	hasBadCount := defined.arguments < 0 || defined.arguments > maxArguments
	if callsItself || hasBadCount || strings.Contains(defined.body, `\@`) {
		delete(r.macros, name)
		return
	}
	r.macros[name] = defined
}

func (r *latexReader) expand(called macro, s *source) {
	arguments := make([]string, called.arguments)
	for i := range arguments {
		if i > 0 || !called.hasOptional {
			arguments[i] = r.takeArgument(s)
		} else if option, ok := skipEnclosed(s, "[", "]"); ok {
			arguments[i] = option
		} else {
			arguments[i] = called.fallback
		}
	}
	r.budget -= len(called.body)
	var expanded strings.Builder
	for body := called.body; body != "" && expanded.Len() <= r.budget; {
		before, after, _ := strings.Cut(body, "#")
		expanded.WriteString(before)
		if after != "" && after[0] >= '1' && int(after[0]-'1') < len(arguments) {
			expanded.WriteString(arguments[after[0]-'1'])
			after = after[1:]
		}
		body = after
	}
	r.readNested(expanded.String())
}

// readCondition follows \iffalse, \iftrue and the switches of \newif. Of any other condition, both branches are read.
func (r *latexReader) readCondition(name string, s *source) bool {
	value, isKnown := r.switches[name]
	switch {
	case name == "let":
		// In "\let\ifdraft\iffalse" the conditions are only named.
		defined := strings.TrimPrefix(r.takeArgument(s), `\`)
		s.take("=")
		if value, isSwitch := r.switches[strings.TrimPrefix(r.takeArgument(s), `\`)]; isSwitch {
			r.switches[defined] = value
		}
	case name == "newif":
		r.switches[strings.TrimPrefix(r.takeArgument(s), `\`)] = false
	case isKnown && !value, name == "if" && s.take("0"):
		if r.skipBranch(s) == "else" {
			r.conditions = append(r.conditions, false)
		}
	case r.opensCondition(name):
		r.conditions = append(r.conditions, isKnown)
	case name == "else" || name == "fi":
		r.endBranch(name, s)
	default:
		return r.setSwitch(name, "true", true) || r.setSwitch(name, "false", false)
	}
	return true
}

func (r *latexReader) opensCondition(name string) bool {
	const standard = "if ifx ifnum ifdim ifodd ifcase ifcat ifdefined ifcsname ifmmode ifpdf ifPDFTeX ifLuaTeX ifXeTeX"
	_, isSwitch := r.switches[name]
	return isSwitch || strings.HasPrefix(name, "if") && isOneOf(name, standard)
}

func (r *latexReader) endBranch(name string, s *source) {
	if len(r.conditions) == 0 {
		return
	}
	last := len(r.conditions) - 1
	if name == "else" && !r.conditions[last] {
		return
	}
	if name == "else" {
		r.skipBranch(s)
	}
	r.conditions = r.conditions[:last]
}

// skipBranch passes a branch that is not taken, and returns the command that ends it.
func (r *latexReader) skipBranch(s *source) string {
	for depth := 0; !s.isAtEnd(); {
		switch {
		case s.take("%"):
			s.takeThrough("\n")
		case s.byteAt(0) != '\\':
			s.takePlain(`\%`)
		default:
			name := takeCommandName(s)
			if depth == 0 && (name == "else" || name == "fi") {
				return name
			}
			if r.opensCondition(name) {
				depth++
			} else if name == "fi" {
				depth--
			}
		}
	}
	return ""
}

// setSwitch obeys a command such as \drafttrue.
func (r *latexReader) setSwitch(command, suffix string, value bool) bool {
	name, ok := strings.CutSuffix(command, suffix)
	if !ok {
		return false
	}
	_, isSwitch := r.switches["if"+name]
	if isSwitch {
		r.switches["if"+name] = value
	}
	return isSwitch
}
