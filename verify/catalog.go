package verify

import "slices"

// A Severity says what a finding does to the gate.
type Severity string

const (
	// Error keeps a file from passing.
	Error Severity = "error"
	// Warning fails a file only under [Policy.Strict].
	Warning Severity = "warning"
	// Note never fails a file.
	Note Severity = "note"
)

// rank orders the severities, the gravest first.
func (s Severity) rank() int { return slices.Index([]Severity{Error, Warning, Note}, s) }

// Codes returns every code.
func Codes() []Code {
	codes := make([]Code, len(catalog))
	for i, entry := range catalog {
		codes[i] = entry.code
	}
	return codes
}

// Severity returns the severity that every finding with this code has.
func (c Code) Severity() Severity { return c.entry().severity }

// Title says in a few words what the code means.
func (c Code) Title() string { return c.entry().title }

// LeavesUnchecked reports whether the code is a failure to check, as opposed to a failed check.
func (c Code) LeavesUnchecked() bool {
	switch c {
	case CodeUnrecognizedFormat, CodeCannotRead, CodeNothingFound, CodeInternalError, CodeInvalidPolicy,
		CodeRegistryUnavailable, CodeLogConflict, CodeAnswerUnchecked:
		return true
	}
	return false
}

// entry takes a code that is not in the catalog for an error, so that it cannot let a file pass.
func (c Code) entry() catalogEntry {
	for _, entry := range catalog {
		if entry.code == c {
			return entry
		}
	}
	return catalogEntry{c, Error, string(c)}
}

type catalogEntry struct {
	code     Code
	severity Severity
	title    string
}

var catalog = []catalogEntry{
	{CodeUnrecognizedFormat, Error, "not a format that assay checks"},
	{CodeCannotRead, Error, "cannot be read"},
	{CodeNothingFound, Error, "holds nothing to check"},
	{CodeInternalError, Error, "assay failed on it"},
	{CodeInvalidPolicy, Error, "the policy cannot be applied"},
	{CodeLimitExceeded, Error, "over a limit"},
	{CodeTransportDamage, Warning, "re-saved on its way"},
	{CodeDamageUnproven, Note, "re-saved, and changed besides"},
	{CodeUnexpectedHash, Error, "not the expected version"},

	{CodeUnreadable, Error, "no readable seal"},
	{CodeSealBroken, Error, "the sealed terms were changed"},
	{CodeBodyModified, Error, "the text was changed after sealing"},
	{CodeMultipleBlocks, Error, "several seals, so the text is unchecked"},
	{CodeNonconforming, Error, "not a conforming KNOBE"},
	{CodeTextAfterSeal, Error, "unsealed text follows the seal"},
	{CodeFrontmatterContradictsSeal, Error, "the visible terms are not the sealed ones"},
	{CodeFrontmatterMalformed, Warning, "the frontmatter is malformed"},
	{CodeFrontmatterDiffers, Note, "the frontmatter differs from the seal"},
	{CodeBodyNotSealed, Warning, "the text is not sealed"},
	{CodeConformanceWarning, Warning, "conforms with warnings"},

	{CodeNotPermitted, Error, "its terms do not allow the action"},
	{CodeConditionsApply, Error, "a person must judge its conditions"},
	{CodeObligation, Note, "an obligation applies"},

	{CodeSignatureNotChecked, Note, "a signature lies beside it, unchecked"},
	{CodeUnsigned, Error, "unsigned"},
	{CodeUnknownSigner, Error, "signed by an unknown key"},
	{CodeSignerLapsed, Error, "signed by a key that has lapsed, or is not yet valid"},
	{CodeSignerRevoked, Error, "signed by a revoked key"},
	{CodeSignatureMismatch, Error, "does not match its signature"},

	{CodeVouchedFor, Note, "the registry vouches for it"},
	{CodeNotVouchedFor, Error, "the registry does not vouch for it"},
	{CodeWithdrawn, Error, "withdrawn by its publisher"},
	{CodeRegistryUnavailable, Error, "no reliable answer from the registry"},
	{CodeLogConflict, Error, "the registry has lost or rewritten its history"},

	{CodeAnswerUnchecked, Error, "no key of its registry to check it with"},
	{CodeAnswerInvalid, Error, "its signatures do not hold"},
	{CodeAnswerUntrusted, Error, "not signed by a key that you trust"},
	{CodeAnswerNotWitnessed, Error, "not cosigned by the witnesses that you require"},
	{CodeAnswerNotPositive, Error, "genuine, but not a yes that is in force"},
	{CodeAnswerChanged, Error, "the registry no longer says this"},
	{CodeAnswerMayHaveChanged, Note, "the answer may have changed since"},

	{CodeSyntaxError, Error, "not acceptable JSON"},
	{CodeUnsupportedBundle, Error, "made for a bundle that is not supported"},
	{CodeSchemaViolation, Error, "breaks the Record schema"},
	{CodeSemanticViolation, Error, "its parts do not fit together"},
	{CodeDigestMismatch, Error, "changed after its digest was made"},
	{CodeInadmissible, Error, "the declared design is outside the profile"},
	{CodeNotComputable, Error, "the test cannot be computed"},
	{CodeResultMismatch, Error, "the declared result is not what the data give"},
	{CodeNotReportable, Error, "the protocol has no report for it"},

	{CodeRoundedValues, Note, "the figures are rounded"},
	{CodeLikelyStudentT, Note, "the figures are Student's test"},
	{CodeLikelyOneSided, Note, "the p-value is one-sided"},
	{CodeGroupsSwapped, Note, "the groups are swapped"},
	{CodeSignificanceChanges, Note, "significance changes"},
	{CodeExactResultDiffers, Warning, "exact arithmetic gives other figures"},
	{CodeExactResultContradicts, Error, "exact arithmetic overturns the result"},
	{CodeExactResultAgrees, Note, "the declared figures are exactly right"},
	{CodeReferenceDisagrees, Note, "the reference verifier computes other figures"},
	{CodeArithmeticHolds, Note, "outcomes are missing, and the result matches the rest"},
	{CodeArithmeticFails, Note, "outcomes are missing, and the result does not match the rest"},

	{CodePrintedMismatch, Error, "the printed result is not what the data give"},
	{CodePrintedNotFound, Error, "its result was not found in the paper"},
	{CodeNotARecord, Error, "not a Record, so it backs no printed result"},
	{CodePrintedDoubtful, Warning, "a similar result is printed too"},
	{CodePrintedShared, Warning, "another Record fits the same sentence"},
	{CodePaperIncomplete, Warning, "part of the paper was not read"},
	{CodePrintedFound, Note, "the paper prints its result"},
	{CodePrintedOppositeSign, Note, "the printed t has the opposite sign"},
	{CodePrintedInPart, Note, "other figures in the sentence were not compared"},
}
