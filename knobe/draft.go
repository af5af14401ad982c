package knobe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
)

// A Draft is new work to seal. Only License must be given. The JSON members keep
// their text, so that no number is rounded and no repeated key goes unnoticed.
type Draft struct {
	Title, Summary, License string
	// Body is sealed by its hash, unless it is empty.
	Body string
	// ContentType defaults to original, or for [Transform] to adaptation or synthesis.
	ContentType string
	// PrivacyLevel defaults to public, or for [Transform] to the strictest of the originals'.
	PrivacyLevel string
	// QuarantineStatus defaults to quarantine.
	QuarantineStatus string
	// Author and Contribution are the one source, unless Sources is given. They
	// default to Anonymous and author.
	Author       string
	Contribution *string
	Language     string
	Tags         []string
	// Sources is a JSON array of objects.
	Sources json.RawMessage
	// FidelityLimits and UseConditions are JSON objects.
	FidelityLimits, UseConditions json.RawMessage
	// ExtraFields is a JSON object that is merged over all of the above. It is the way
	// to set created_date, which defaults to today, and parents.
	ExtraFields json.RawMessage
}

// A FieldError says which part of a draft cannot be sealed.
type FieldError struct {
	// Field is the name that the payload or the draft gives it, in snake case.
	Field   string
	Problem string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// fields returns the draft's payload, with the defaults applied and the extra fields merged.
func (d Draft) fields() (fields, error) {
	payload := d.textFields()
	sources, err := d.sources()
	if err != nil {
		return nil, err
	}
	payload["attribution"] = fmt.Appendf(nil, `{"sources":%s}`, sources)
	if err := payload.setObject("fidelity_limits", d.FidelityLimits); err != nil {
		return nil, err
	}
	if err := payload.setObject("use_conditions", d.UseConditions); err != nil {
		return nil, err
	}

	extra, err := decodeField("extra_fields", d.ExtraFields, strictjson.Object)
	if err != nil {
		return nil, err
	}
	for name, value := range extra.Members() {
		payload[name.Text()] = value.Raw()
	}
	// The extra fields may not set these three.
	delete(payload, "payload_hash")
	delete(payload, "body_hash")
	payload.setText("spec_version", specVersion)
	return payload, nil
}

// textFields returns the part of the payload that the draft holds as plain text.
func (d Draft) textFields() fields {
	payload := fields{}
	payload.setText("title", d.Title)
	payload.setText("summary", d.Summary)
	payload.setText("license", d.License)
	payload.setText("content_type", cmp.Or(d.ContentType, ContentOriginal))
	payload.setText("privacy_level", cmp.Or(d.PrivacyLevel, PrivacyPublic))
	payload.setText("quarantine_status", cmp.Or(d.QuarantineStatus, StatusQuarantine))
	payload.setText("identity_status", "declared")
	payload.setText("created_date", time.Now().Format(time.DateOnly))
	if d.Language != "" {
		payload.setText("language", d.Language)
	}
	if d.Tags != nil {
		var tags []json.RawMessage
		for _, tag := range d.Tags {
			tags = append(tags, jsonString(tag))
		}
		payload["tags"] = jsonArray(tags)
	}
	return payload
}

// sources returns the draft's Sources, or else a list of its one author.
func (d Draft) sources() (json.RawMessage, error) {
	sources, err := decodeField("sources", d.Sources, strictjson.Array)
	if err != nil {
		return nil, err
	}
	for i, source := range sources.Elements() {
		if source.Kind() != strictjson.Object {
			problem := fmt.Sprintf(`item %d is %s; write each as {"author": …, "contribution": …}`, i+1, source.Kind())
			return nil, &FieldError{"sources", problem}
		}
	}
	if sources.Len() > 0 {
		return sources.Raw(), nil
	}

	author := cmp.Or(d.Author, "Anonymous")
	contribution := "author"
	if d.Author != "" && d.Contribution != nil {
		contribution = *d.Contribution
	}
	if err := checkText("author", []byte(author)); err != nil {
		return nil, err
	}
	if err := checkText("contribution", []byte(contribution)); err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `[{"author":%s,"contribution":%s}]`, jsonString(author), jsonString(contribution)), nil
}

// decodeField parses one JSON member of a draft. It may be absent or null, or else must be of the given kind.
func decodeField(name string, text json.RawMessage, kind strictjson.Kind) (strictjson.Value, error) {
	if len(text) == 0 {
		return strictjson.Value{}, nil
	}
	// A member lies up to two levels down in the payload, as attribution.sources does.
	value, err := strictjson.Decode(text, maxDepth-2)
	if err != nil {
		return value, &FieldError{name, "is not sound JSON: " + err.Error()}
	}
	if value.IsSet() && value.Kind() != kind {
		return value, &FieldError{name, fmt.Sprintf("must be %s, not %s", kind, value.Kind())}
	}
	return value, nil
}
