package check

import "slices"

// A Severity says what a finding does to the gate: an error fails it, a warning
// fails it under [Options.Strict], and a note never does.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// A Code is a kind of finding. docs/findings.md lists each with its fix.
type Code struct {
	Name     string
	Severity Severity
	Title    string
	// LeavesUnchecked means that the finding is a failure to check, not a failed check.
	LeavesUnchecked bool
}

// Codes lists every kind of finding.
var Codes = make([]*Code, 0, 64)

func define(name string, severity Severity, title string) *Code {
	Codes = append(Codes, &Code{Name: name, Severity: severity, Title: title})
	return Codes[len(Codes)-1]
}

func defineUnchecked(name, title string) *Code {
	code := define(name, Error, title)
	code.LeavesUnchecked = true
	return code
}

// codeNamed returns one of [Codes]. Any other name is a bug.
func codeNamed(name string) *Code {
	return Codes[slices.IndexFunc(Codes, func(code *Code) bool { return code.Name == name })]
}

var (
	unrecognizedFormat = defineUnchecked("unrecognized_format", "not a format that assay checks")
	cannotRead         = defineUnchecked("cannot_read", "cannot be read")
	nothingFound       = defineUnchecked("nothing_found", "holds nothing to check")
	internalError      = defineUnchecked("internal_error", "assay failed on it")
	limitExceeded      = define("limit_exceeded", Error, "over a limit")
	transportDamage    = define("transport_damage", Warning, "re-saved on its way")
	damageUnproven     = define("damage_unproven", Note, "re-saved, and changed besides")
	unexpectedHash     = define("unexpected_hash", Error, "not the expected version")

	unreadable                 = define("unreadable", Error, "no readable seal")
	sealBroken                 = define("seal_broken", Error, "the sealed terms were changed")
	bodyModified               = define("body_modified", Error, "the text was changed after sealing")
	multipleBlocks             = define("multiple_blocks", Error, "several seals, so the text is unchecked")
	nonconforming              = define("nonconforming", Error, "not a conforming KNOBE")
	textAfterSeal              = define("text_after_seal", Error, "unsealed text follows the seal")
	frontmatterContradictsSeal = define("frontmatter_contradicts_seal", Error, "the visible terms are not the sealed ones")
	frontmatterMalformed       = define("frontmatter_malformed", Warning, "the frontmatter is malformed")
	frontmatterDiffers         = define("frontmatter_differs", Note, "the frontmatter differs from the seal")
	bodyNotSealed              = define("body_not_sealed", Warning, "the text is not sealed")
	conformanceWarning         = define("conformance_warning", Warning, "conforms with warnings")

	notPermitted    = define("not_permitted", Error, "its terms do not allow the action")
	conditionsApply = define("conditions_apply", Error, "a person must judge its conditions")
	obligation      = define("obligation", Note, "an obligation applies")

	unsigned          = define("unsigned", Error, "unsigned")
	unknownSigner     = define("unknown_signer", Error, "signed by an unknown key")
	signerLapsed      = define("signer_lapsed", Error, "signed by a key that has lapsed, or is not yet valid")
	signerRevoked     = define("signer_revoked", Error, "signed by a revoked key")
	signatureMismatch = define("signature_mismatch", Error, "does not match its signature")

	vouchedFor          = define("vouched_for", Note, "the registry vouches for it")
	notVouchedFor       = define("not_vouched_for", Error, "the registry does not vouch for it")
	withdrawn           = define("withdrawn", Error, "withdrawn by its publisher")
	registryUnavailable = defineUnchecked("registry_unavailable", "no reliable answer from the registry")

	answerInvalid        = define("answer_invalid", Error, "its signatures do not hold")
	answerUntrusted      = define("answer_untrusted", Error, "not signed by a key that you trust")
	answerNotPositive    = define("answer_not_positive", Error, "genuine, but not a yes that is in force")
	answerMayHaveChanged = define("answer_may_have_changed", Note, "the answer may have changed since")

	// These are the kinds of [nomue.Fault].
	_ = define("syntax_error", Error, "not acceptable JSON")
	_ = define("unsupported_bundle", Error, "made for a bundle that is not supported")
	_ = define("schema_violation", Error, "breaks the Record schema")
	_ = define("semantic_violation", Error, "its parts do not fit together")
	_ = define("digest_mismatch", Error, "changed after its digest was made")
	_ = define("inadmissible", Error, "the declared design is outside the profile")
	_ = define("not_computable", Error, "the test cannot be computed")
	_ = define("result_mismatch", Error, "the declared result is not what the data give")
	_ = define("not_reportable", Error, "the protocol has no report for it")

	roundedValues          = define("rounded_values", Note, "the figures are rounded")
	likelyStudentT         = define("likely_student_t", Note, "the figures are Student's test")
	likelyOneSided         = define("likely_one_sided", Note, "the p-value is one-sided")
	groupsSwapped          = define("groups_swapped", Note, "the groups are swapped")
	significanceChanges    = define("significance_changes", Note, "significance changes")
	exactResultDiffers     = define("exact_result_differs", Warning, "exact arithmetic gives other figures")
	exactResultContradicts = define("exact_result_contradicts", Error, "exact arithmetic overturns the result")
	exactResultAgrees      = define("exact_result_agrees", Note, "the declared figures are exactly right")
)
