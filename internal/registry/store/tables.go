package store

// A Table describes one table, for code that copies a whole registry.
type Table struct {
	Name    string
	Columns []Column
}

// A Column is one of a table's columns. Any may hold NULL, as far as a copy is concerned.
type Column struct {
	Name string
	Type ColumnType
}

// A ColumnType is a column's type in the migrations.
type ColumnType string

// The types.
const (
	Integer ColumnType = "BIGINT"
	Text    ColumnType = "TEXT"
	Bytes   ColumnType = "BYTEA"
	Boolean ColumnType = "BOOLEAN"
)

// Tables lists every table but schema_versions. Their rows, read in one [Store.Snapshot], are the whole
// database. No table has a foreign key, and no order of rows matters. A test compares the list with the schema.
func Tables() []Table {
	return []Table{
		{"registry", []Column{{"demo", Boolean}}},
		{"signing_keys", []Column{
			{"seq", Integer}, {"key_id", Text}, {"purpose", Text}, {"public_key", Text}, {"created_at", Text},
			{"retired_at", Text}, {"endorsed_by", Text}, {"endorsement", Text}, {"disowned", Boolean},
		}},
		{"api_keys", []Column{
			{"hash", Text}, {"id", Text}, {"name", Text}, {"role", Text}, {"rate_limit", Integer},
			{"created_at", Text}, {"revoked_at", Text},
		}},
		{"issuances", []Column{{"api_key_id", Text}, {"key_hash", Text}, {"request_hash", Text}, {"receipt", Bytes}}},
		{"entries", []Column{
			{"seq", Integer}, {"kind", Text}, {"id", Text}, {"claim_hash", Text}, {"link", Text},
			{"not_before", Integer}, {"not_after", Integer}, {"rank", Integer}, {"stored_at", Integer},
			{"answer", Bytes}, {"private", Bytes},
		}},
		{"log_head", []Column{{"origin", Text}, {"size", Integer}, {"root", Bytes}, {"entries", Integer}}},
		{"log_chunks", []Column{{"level", Integer}, {"number", Integer}, {"data", Bytes}}},
		{"log_subjects", []Column{
			{"kind", Text}, {"id", Text}, {"secret", Bytes}, {"salt_key", Bytes},
			{"version_seq", Integer}, {"version_leaf", Integer}, {"version_row", Bytes},
			{"revocation_seq", Integer}, {"revocation_leaf", Integer}, {"revocation_row", Bytes},
		}},
		{"log_endings", []Column{{"seq", Integer}, {"origin", Text}, {"ended_at", Text}, {"reason", Text}}},
		{"log_cosignatures", []Column{{"witness", Text}, {"size", Integer}, {"root", Bytes}, {"line", Bytes}}},
		{"links", []Column{{"token", Text}, {"kind", Text}, {"id", Text}, {"base_url", Text}}},
		{"name_checks", []Column{
			{"credential_id", Text}, {"checks", Integer}, {"version_seq", Integer},
			{"wrong_guesses", Integer}, {"first_wrong_at", Integer},
		}},
	}
}
