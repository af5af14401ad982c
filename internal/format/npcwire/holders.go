package npcwire

const (
	// HoldersExtension, in a key list, means that the registry can check a holder's name.
	HoldersExtension = "assay.holders/1"
	// VerifyHolderPath takes a [HolderRequest], and answers with a [HolderResult].
	VerifyHolderPath = "/v1/holders/verify"
	// TooManyGuesses is the error with which a registry refuses to check more names for one credential.
	TooManyGuesses = "too_many_guesses"
)

// A HolderRequest asks whether a name is that of a credential's holder.
type HolderRequest struct {
	CredentialID string `json:"credential_id"`
	Name         string `json:"holder_name"`
}

// A HolderResult does not repeat the name. The second signature ties it to the request that held one.
type HolderResult struct {
	CredentialID string    `json:"credential_id"`
	Holder       NameMatch `json:"holder"`
}

// A NameMatch is the outcome of comparing a name with a holder's.
type NameMatch string

// The outcomes.
const (
	NameMatches NameMatch = "match"
	NameDiffers NameMatch = "mismatch"
	// NoName means that the credential has no holder's name to compare.
	NoName NameMatch = "no_name"
)
