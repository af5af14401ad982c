package store

import "context"

// An Issuance is a request that carried an Idempotency-Key, and its answer.
type Issuance struct {
	APIKeyID string
	// KeyHash is the hash of the Idempotency-Key, and RequestHash that of the request's body.
	KeyHash, RequestHash string
	Receipt              []byte
}

// Issuance returns what a caller's idempotency key was first used for.
func (q Queries) Issuance(ctx context.Context, apiKeyID, keyHash string) (Issuance, error) {
	const text = `SELECT request_hash, receipt FROM issuances WHERE api_key_id = $1 AND key_hash = $2`
	issuance := Issuance{APIKeyID: apiKeyID, KeyHash: keyHash}
	err := q.one(ctx, text, []any{apiKeyID, keyHash}, &issuance.RequestHash, &issuance.Receipt)
	return issuance, err
}

// AddIssuance remembers an issuance.
func (t *Tx) AddIssuance(ctx context.Context, issuance Issuance) error {
	const text = `INSERT INTO issuances (api_key_id, key_hash, request_hash, receipt) VALUES ($1, $2, $3, $4)`
	return t.exec(ctx, text, issuance.APIKeyID, issuance.KeyHash, issuance.RequestHash, issuance.Receipt)
}
