package npcwire

// Checkpoints is the purpose of the key that signs a registry's log. v1 knows no such
// key, so a [KeyList] keeps it apart from the others, in its [Log].
const Checkpoints Purpose = "log"

// A Log is the part of a [KeyList] that names the registry's log. The list is signed,
// so a registry that has a log cannot be made to look like one that has none.
type Log struct {
	// Origin tells this log from every other, and is the first line of its checkpoints.
	Origin string `json:"origin"`
	// VerifierKey is Origin and Current in the form that witnesses and policy files take.
	VerifierKey string `json:"verifier_key"`
	// Current is the only key whose checkpoints count. History holds the keys before it, oldest first.
	Current Key   `json:"current"`
	History []Key `json:"history"`
	// Replaces lists the logs that the operator has given up, oldest first.
	Replaces []EndedLog `json:"replaces"`
}

// An EndedLog is a log that its operator has given up, as after a restore that lost entries.
type EndedLog struct {
	Origin  string `json:"origin"`
	EndedAt string `json:"ended_at"`
	// Reason is in the operator's own words, so escape it to print it.
	Reason string `json:"reason"`
}
