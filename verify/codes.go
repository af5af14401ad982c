package verify

// A Code names a kind of [Finding]. The manual's page of findings explains each.
type Code string

// The codes for any file.
const (
	CodeUnrecognizedFormat Code = "unrecognized_format"
	CodeCannotRead         Code = "cannot_read"
	CodeNothingFound       Code = "nothing_found"
	CodeInternalError      Code = "internal_error"
	CodeInvalidPolicy      Code = "invalid_policy"
	CodeLimitExceeded      Code = "limit_exceeded"
	CodeTransportDamage    Code = "transport_damage"
	CodeDamageUnproven     Code = "damage_unproven"
	CodeUnexpectedHash     Code = "unexpected_hash"
)

// The codes for a KNOBE.
const (
	CodeUnreadable                 Code = "unreadable"
	CodeSealBroken                 Code = "seal_broken"
	CodeBodyModified               Code = "body_modified"
	CodeMultipleBlocks             Code = "multiple_blocks"
	CodeNonconforming              Code = "nonconforming"
	CodeTextAfterSeal              Code = "text_after_seal"
	CodeFrontmatterContradictsSeal Code = "frontmatter_contradicts_seal"
	CodeFrontmatterMalformed       Code = "frontmatter_malformed"
	CodeFrontmatterDiffers         Code = "frontmatter_differs"
	CodeBodyNotSealed              Code = "body_not_sealed"
	CodeConformanceWarning         Code = "conformance_warning"
)

// The codes for a KNOBE's terms, under [Policy.Permits].
const (
	CodeNotPermitted    Code = "not_permitted"
	CodeConditionsApply Code = "conditions_apply"
	CodeObligation      Code = "obligation"
)

// The codes for a signature.
const (
	CodeSignatureNotChecked Code = "signature_not_checked"
	CodeUnsigned            Code = "unsigned"
	CodeUnknownSigner       Code = "unknown_signer"
	CodeSignerLapsed        Code = "signer_lapsed"
	CodeSignerRevoked       Code = "signer_revoked"
	CodeSignatureMismatch   Code = "signature_mismatch"
)

// The codes for a registry's backing.
const (
	CodeVouchedFor          Code = "vouched_for"
	CodeNotVouchedFor       Code = "not_vouched_for"
	CodeWithdrawn           Code = "withdrawn"
	CodeRegistryUnavailable Code = "registry_unavailable"
	CodeLogConflict         Code = "log_conflict"
)

// The codes for a saved answer.
const (
	CodeAnswerUnchecked      Code = "answer_unchecked"
	CodeAnswerInvalid        Code = "answer_invalid"
	CodeAnswerUntrusted      Code = "answer_untrusted"
	CodeAnswerNotWitnessed   Code = "answer_not_witnessed"
	CodeAnswerNotPositive    Code = "answer_not_positive"
	CodeAnswerChanged        Code = "answer_changed"
	CodeAnswerMayHaveChanged Code = "answer_may_have_changed"
)

// The codes for a Record's faults. Each is a kind of nomue.Fault.
const (
	CodeSyntaxError       Code = "syntax_error"
	CodeUnsupportedBundle Code = "unsupported_bundle"
	CodeSchemaViolation   Code = "schema_violation"
	CodeSemanticViolation Code = "semantic_violation"
	CodeDigestMismatch    Code = "digest_mismatch"
	CodeInadmissible      Code = "inadmissible"
	CodeNotComputable     Code = "not_computable"
	CodeResultMismatch    Code = "result_mismatch"
	CodeNotReportable     Code = "not_reportable"
)

// The codes for a Record's arithmetic.
const (
	CodeRoundedValues          Code = "rounded_values"
	CodeLikelyStudentT         Code = "likely_student_t"
	CodeLikelyOneSided         Code = "likely_one_sided"
	CodeGroupsSwapped          Code = "groups_swapped"
	CodeSignificanceChanges    Code = "significance_changes"
	CodeExactResultDiffers     Code = "exact_result_differs"
	CodeExactResultContradicts Code = "exact_result_contradicts"
	CodeExactResultAgrees      Code = "exact_result_agrees"
	CodeReferenceDisagrees     Code = "reference_disagrees"
	CodeArithmeticHolds        Code = "arithmetic_holds"
	CodeArithmeticFails        Code = "arithmetic_fails"
)

// The codes for a Record's printed result, under [Policy.Paper].
const (
	CodePrintedMismatch     Code = "printed_mismatch"
	CodePrintedNotFound     Code = "printed_not_found"
	CodeNotARecord          Code = "not_a_record"
	CodePrintedDoubtful     Code = "printed_doubtful"
	CodePrintedShared       Code = "printed_shared"
	CodePaperIncomplete     Code = "paper_incomplete"
	CodePrintedFound        Code = "printed_found"
	CodePrintedOppositeSign Code = "printed_opposite_sign"
	CodePrintedInPart       Code = "printed_in_part"
)
