package nomue

// The names of the five checks, as [Check.Name] returns them.
const (
	CheckConformance   = "record-conformance"
	CheckIntegrity     = "record-integrity"
	CheckAdmissibility = "itgc-profile-admissibility"
	CheckComputability = "welch-computability"
	CheckRecomputation = "welch-recompute"
)

// The values of [Check.Execution].
const (
	ExecutionCompleted = "completed"
	ExecutionNotRun    = "not_run" // an earlier check failed, so this one has no outcome
)

// The values of [Check.Outcome].
const (
	OutcomePass = "pass"
	OutcomeFail = "fail"
)

// The values of [Refusal.Kind].
const (
	RefusalParseError              = "parse_error"
	RefusalRoutingError            = "routing_error"
	RefusalUnsupportedBundle       = "unsupported_bundle"
	RefusalResourceLimit           = "resource_limit"
	RefusalCanonicalizationFailure = "canonicalization_failure"
	RefusalInternalError           = "internal_error"
)

// The values of [Refusal.LimitCategory], which is set for [RefusalResourceLimit].
const (
	LimitFileSize          = "file_size"
	LimitNestingDepth      = "nesting_depth"
	LimitStringLength      = "string_length"
	LimitObservationCount  = "observation_count"
	LimitProcessingTimeout = "processing_timeout"
	LimitMemory            = "memory_limit"
)

// The values of [Fault.Kind].
const (
	FaultSyntax        = "syntax_error"       // the text is not strict JSON
	FaultLimit         = "limit_exceeded"     // the Record is past one of the protocol's limits
	FaultBundle        = "unsupported_bundle" // the Record does not ask for [Bundle]
	FaultSchema        = "schema_violation"   // a member is missing, unknown or has a wrong value
	FaultSemantic      = "semantic_violation" // the Record's ids do not fit together
	FaultDigest        = "digest_mismatch"    // the content changed after its digest was made
	FaultInadmissible  = "inadmissible"       // the declared design or analysis is not supported
	FaultNotComputable = "not_computable"     // the observations allow no test in binary64
	FaultResult        = "result_mismatch"    // a declared result is not what the observations give
	FaultNotReportable = "not_reportable"     // the protocol's report cannot hold the result
)
