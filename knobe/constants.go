package knobe

// The actions that only inspect a file. Each action is an argument for [File.Permits].
const (
	ActionRead    = "read"
	ActionInspect = "inspect"
)

// The actions that derive new work from a file.
const (
	ActionTransform = "transform"
	ActionAdapt     = "adapt"
	ActionRemix     = "remix"
	ActionSummarize = "summarize"
	ActionTranslate = "translate"
	ActionExcerpt   = "excerpt"
	ActionAnnotate  = "annotate"
	// ActionQuote is another name for [ActionExcerpt].
	ActionQuote = "quote"
)

// The actions that distribute a file. Training and integrating derive from it too.
const (
	ActionRedistribute = "redistribute"
	ActionDistribute   = "distribute"
	ActionPublish      = "publish"
	ActionShare        = "share"
	ActionTrain        = "train"
	ActionIntegrate    = "integrate"
)

// The values of [Basis.Field] that do not name a field of the payload.
const (
	BasisIntegrity      = "integrity"
	BasisAction         = "action"
	BasisMultipleBlocks = "multiple_blocks"
	BasisBodyVerified   = "body_verified"
	BasisConformance    = "conformance"
	BasisUnlistedTerms  = "unlisted_terms"
	BasisFrontmatter    = "frontmatter"
)

// The kinds of condition that only a person can judge. Each is a value of [Basis.Condition].
const (
	ConditionNonCommercial  = "non-commercial"
	ConditionUseConditions  = "use-conditions"
	ConditionExtensionTerms = "extension-terms"
	// ConditionTrainingTerms is for a term about training that is not plainly an opt-out.
	ConditionTrainingTerms = "training-terms"
)

// The codes in [Verdict.IssueCodes] that make a file [Unreadable]. Such a file has exactly one.
const (
	IssueFileReadError          = "file_read_error"
	IssueFileNotUTF8            = "file_not_utf8"
	IssueNoPayloadBlock         = "no_payload_block"
	IssuePayloadUndecodable     = "payload_undecodable"
	IssueDuplicateKey           = "duplicate_key"
	IssueNonFiniteNumber        = "non_finite_number"
	IssuePayloadNotObject       = "payload_not_object"
	IssueLoneSurrogate          = "lone_surrogate"
	IssueNestingTooDeep         = "nesting_too_deep"
	IssueNFCKeyCollision        = "nfc_key_collision"
	IssueUnsupportedSpecVersion = "unsupported_spec_version"
	IssueBodyNotLocatable       = "body_not_locatable"
)

// The codes in [Verdict.IssueCodes] that make a readable file [Invalid].
const (
	IssueFrontmatterMissing       = "frontmatter_missing"
	IssueFrontmatterUnclosed      = "frontmatter_unclosed"
	IssueFrontmatterNoSpecVersion = "frontmatter_no_spec_version"
	IssueFieldMissing             = "field_missing"
	IssueSourcesMissing           = "sources_missing"
	IssueFieldNotString           = "field_not_string"
	IssueAttributionNotObject     = "attribution_not_object"
	IssueSourcesNotArray          = "sources_not_array"
	IssueSourcesEmpty             = "sources_empty"
	IssuePayloadHashFormat        = "payload_hash_format"
	IssueBodyHashFormat           = "body_hash_format"
	IssueDateFormat               = "date_format"
	IssueDateNotReal              = "date_not_real"
	IssueBareNumber               = "bare_number"
	IssueParentHashFormat         = "parent_hash_format"
)

// The codes in [Verdict.IssueCodes] that are only [Warnings].
const (
	IssueSpecVersionMismatch = "spec_version_mismatch"
	IssueMultipleBlocks      = "multiple_blocks"
	IssueCustomVocabulary    = "custom_vocabulary"
)

// The protocol's values of privacy_level, from the most open. Only a public file may be distributed.
const (
	PrivacyPublic     = "public"
	PrivacyInternal   = "internal"
	PrivacySensitive  = "sensitive"
	PrivacyRestricted = "restricted"
)

// The protocol's values of quarantine_status. Only a trusted file may be distributed, and a
// rejected one permits nothing.
const (
	StatusQuarantine = "quarantine"
	StatusTrusted    = "trusted"
	StatusRejected   = "rejected"
)

// RelationshipSupersedes marks the entry of parents that is an earlier revision of the same work.
const RelationshipSupersedes = "supersedes"

// The protocol's values of content_type.
const (
	ContentOriginal    = "original"
	ContentSynthesis   = "synthesis"
	ContentAdaptation  = "adaptation"
	ContentCompression = "compression"
	ContentAnnotation  = "annotation"
	ContentSeed        = "seed"
	ContentCollection  = "collection"
	ContentTranslation = "translation"
)
