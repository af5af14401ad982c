package npcwire

// LookupPath returns the path at which to GET a credential, a product or an agent. It returns "" for any other kind.
// An id that has passed [CheckID] needs no escaping.
func LookupPath(kind, id string) string {
	switch kind {
	case "credential":
		return "/v1/credentials/" + id
	case "product":
		return "/v1/products/" + id
	case "agent":
		return "/v1/agents/" + id + "/attestation"
	}
	return ""
}
