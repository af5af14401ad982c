package verify

// A CheckName names the question that a [Check] answers.
type CheckName string

// The checks of a Record. The first five are the nomue protocol's.
const (
	CheckConformance   CheckName = "conformance" // a KNOBE has this one too
	CheckIntegrity     CheckName = "integrity"
	CheckAdmissibility CheckName = "admissibility"
	CheckComputability CheckName = "computability"
	CheckRecomputation CheckName = "recomputation"
	CheckExact         CheckName = "exact"
)

// The checks under [Policy.Paper].
const (
	CheckPrinted CheckName = "printed"
	// CheckOtherTests is never checked. It stands for all in a paper that is not a t-test.
	CheckOtherTests CheckName = "other_tests"
)

// The checks of a KNOBE.
const (
	CheckSeal        CheckName = "seal"
	CheckBody        CheckName = "body"
	CheckFrontmatter CheckName = "frontmatter"
	CheckPermits     CheckName = "permits"
)

// The checks of a saved answer.
const (
	CheckSignature CheckName = "signature"
	CheckTime      CheckName = "time"
	CheckAnswer    CheckName = "answer"
	CheckCurrent   CheckName = "current"
)

// The checks that several formats share.
const (
	CheckExpectedHash CheckName = "expected_hash"
	CheckSigner       CheckName = "signer"
	CheckRegistry     CheckName = "registry"
	// CheckLogged and CheckWitnessed are about a registry's answer, saved or not.
	CheckLogged    CheckName = "logged"
	CheckWitnessed CheckName = "witnessed"
	// CheckContent is never checked. It is listed for [RawBytes].
	CheckContent CheckName = "content"
	// CheckTruth is never checked. It is listed so that no report overstates.
	CheckTruth CheckName = "truth"
)
