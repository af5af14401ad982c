package render

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/verify"
)

// This file words a result for someone who knows neither assay nor its formats.

// verdictSentence says in one sentence what a person most needs to know about a file.
func verdictSentence(result *verify.Result) string {
	if awaitsKey(result) {
		return "This file has a signature, and checking it needs the signer's public key."
	}
	if result.Gate != verify.Pass {
		meaning := explain(result.Findings[0].Code).meaning
		first, _, _ := strings.Cut(meaning, ". ")
		return strings.TrimSuffix(first, ".") + "."
	}

	var backing []string
	for _, trust := range []struct {
		check verify.CheckName
		words string
	}{
		{verify.CheckPrinted, "the printed figures agree with it"},
		{verify.CheckExpectedHash, "it has the expected hash"},
		{verify.CheckSigner, "a key that you trust signed it"},
		{verify.CheckRegistry, "the registry vouches for it"},
		{verify.CheckCurrent, "it still holds"},
	} {
		if hasPassed(result, trust.check) {
			backing = append(backing, trust.words)
		}
	}
	if result.Format == verify.RawBytes {
		return "This file is unchanged: " + strings.Join(backing, ", and ") + ", though its content was not examined."
	}
	return strings.Join(slices.Concat([]string{whatHolds(result)}, backing), ", and ") + "."
}

// caveatOf keeps a pass from being read as more than it is. It may be "".
func caveatOf(result *verify.Result) string {
	if result.Gate != verify.Pass {
		return ""
	}
	var caveats []string
	if result.Format == verify.Answer {
		caveats = append(caveats, sentence(result.Headline)+".")
	}
	hasWarning := slices.ContainsFunc(result.Findings, func(finding verify.Finding) bool {
		return finding.Severity == verify.Warning && finding.Code != verify.CodeTransportDamage
	})
	if hasWarning {
		caveats = append(caveats, "Read the warning below.")
	}
	isBacked := hasPassed(result, verify.CheckSigner) || hasPassed(result, verify.CheckRegistry) ||
		hasPassed(result, verify.CheckExpectedHash)
	switch {
	case result.Format == verify.Answer && !hasPassed(result, verify.CheckCurrent):
		caveats = append(caveats, "The registry may have changed its answer since.")
	case result.Format != verify.Answer && !isBacked:
		caveats = append(caveats, "That does not show who made it, or that it is true.")
	}
	return strings.Join(caveats, " ")
}

func hasPassed(result *verify.Result, name verify.CheckName) bool {
	return slices.ContainsFunc(result.Checks, func(check verify.Check) bool {
		return check.Name == name && check.Status == verify.Passed
	})
}

// whatHolds is for a file of a known format that passes.
func whatHolds(result *verify.Result) string {
	resaved := ""
	if result.Damage != nil {
		resaved = ", apart from a harmless re-save"
	}
	switch {
	case result.Format == verify.Answer:
		return "The registry really gave this answer" + resaved
	case result.Format == verify.Nomue:
		return "This Record's result follows from its own data, and it is intact" + resaved
	case hasPassed(result, verify.CheckBody):
		return "This file's text and terms are as they were sealed" + resaved
	}
	return "This file's terms are as they were sealed" + resaved + ", but its text is not sealed"
}

// awaitsKey reports whether all that keeps a file from being checked is the key for its signature.
func awaitsKey(result *verify.Result) bool {
	return result.Format == verify.Unknown && slices.ContainsFunc(result.Findings, func(finding verify.Finding) bool {
		return finding.Code == verify.CodeSignatureNotChecked
	})
}

// forBrowser rewords a finding for the browser page. Its reader has no commands or flags,
// and usually received the file, whereas a finding's own fix may be for the file's author.
func forBrowser(finding verify.Finding, result *verify.Result) verify.Finding {
	explained := explain(finding.Code)
	finding.Fix = explained.advice
	switch code := finding.Code; {
	case code == verify.CodeAnswerUntrusted || code == verify.CodeAnswerInvalid:
		// The message may quote the key or the address in the file, which a reader could be led to trust.
		finding.Message = explained.meaning
	case code == verify.CodeTransportDamage && !IsRepairable(result):
		finding.Fix = askForTheOriginal
	case code == verify.CodeUnrecognizedFormat && awaitsKey(result):
		finding.Fix = "Check it against its signature."
	}
	return finding
}

var flagInBrackets = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \(see --[a-z-]+\)`) })

// withoutFlags takes the "(see --flag)" out of a question that a report leaves unanswered.
func withoutFlags(question string) string { return flagInBrackets().ReplaceAllString(question, "") }
