package knobe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// Allowed is an answer on an action. In JSON it is false, "conditional" or true.
type Allowed int

// The answers, from the strictest. The zero value denies.
const (
	Denied Allowed = iota
	Conditional
	Permitted
)

// MarshalJSON implements [json.Marshaler].
func (a Allowed) MarshalJSON() ([]byte, error) {
	if a == Conditional {
		return []byte(`"conditional"`), nil
	}
	return json.Marshal(a == Permitted)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (a *Allowed) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "true":
		*a = Permitted
	case `"conditional"`:
		*a = Conditional
	case "false":
		*a = Denied
	default:
		return fmt.Errorf("knobe: %s is not an answer", text)
	}
	return nil
}

// An Answer says what a file declares about an action. Enforcing it is up to the caller.
type Answer struct {
	Action  string  `json:"action"`
	Allowed Allowed `json:"allowed"`
	// Obligations are each one line, with every sealed value quoted and escaped.
	Obligations []string `json:"obligations"`
	Basis       []Basis  `json:"basis"`
	Integrity   struct {
		State       State       `json:"state"`
		Conformance Conformance `json:"conformance"`
	} `json:"integrity"`
}

// A Basis is one row of the decision table that applied.
type Basis struct {
	Field string `json:"field"`
	// Value is the field's value. A very long one is cut to a string.
	Value  json.RawMessage `json:"value"`
	Effect string          `json:"effect"`
	Denies bool            `json:"denies,omitempty"`
	// Obliges means that Effect is also one of the answer's obligations.
	Obliges bool `json:"obliges,omitempty"`
	// NeedsJudgement means that only a person can tell whether the obligation is met.
	NeedsJudgement bool `json:"needs_judgement,omitempty"`
}

// String returns the answer in one line.
func (a Answer) String() string {
	outcome := "not permitted"
	switch a.Allowed {
	case Conditional:
		outcome = "permitted with obligations"
	case Permitted:
		outcome = "permitted"
	}
	return outcome + ": " + printable.Escape(printable.Cut(a.Action, valueLimit))
}

type actionClass int

const (
	inspect actionClass = iota
	derive
	distribute
)

var actions = [][]string{
	inspect:    {ActionRead, ActionInspect},
	derive:     {ActionTransform, ActionAdapt, ActionRemix, ActionSummarize, "summarise", ActionTranslate, ActionExcerpt, ActionAnnotate},
	distribute: {ActionRedistribute, ActionDistribute, ActionPublish, ActionShare, ActionTrain, ActionIntegrate},
}

// Actions returns every action that [File.Permits] knows.
func Actions() []string { return slices.Concat(actions...) }

// termsLimit is the length at which free-form terms are cut, with a notice.
const termsLimit = 2000

// Permits answers whether the file's sealed terms allow an action. A broken seal
// permits nothing, and an unknown action or an unrecognised licence is denied.
func (f *File) Permits(action string) Answer {
	d := decision{Answer: Answer{Action: lowerCase(strings.TrimFunc(action, envelope.IsSpace)), Obligations: []string{}}}
	d.Integrity.State, d.Integrity.Conformance = f.Verdict.State, f.Verdict.Conformance
	d.class = actionClass(slices.IndexFunc(actions, func(class []string) bool { return slices.Contains(class, d.Action) }))
	switch {
	case !f.Verdict.PayloadMatches():
		d.deny(BasisIntegrity, jsonString(string(f.Verdict.State)), "The seal is broken or unreadable, so the file permits nothing.")
	case d.class < 0:
		d.deny(BasisAction, jsonString(d.Action), "The action is unknown, so it is denied. The known actions are: "+strings.Join(Actions(), ", ")+".")
	default:
		d.Allowed = Permitted
		d.applyIntegrity(f.Verdict)
		d.applyStatus(f.payload)
		d.applyLicenses(f.payload)
		d.applyFreeTerms(f.payload)
		d.applyAttribution(f.payload)
	}
	return d.Answer
}

// lowerCase is the full mapping, under which İ is not a plain i.
func lowerCase(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }

type decision struct {
	Answer
	class actionClass
}

func (d *decision) deny(field string, value json.RawMessage, why string) {
	d.Allowed = Denied
	d.Basis = append(d.Basis, Basis{Field: field, Value: value, Effect: why, Denies: true})
}

func (d *decision) oblige(field string, value json.RawMessage, obligation string) *Basis {
	d.Allowed = min(d.Allowed, Conditional)
	d.Obligations = append(d.Obligations, obligation)
	d.Basis = append(d.Basis, Basis{Field: field, Value: value, Effect: obligation, Obliges: true})
	return &d.Basis[len(d.Basis)-1]
}

// restrict denies the classes from deniesFrom up, and obliges the others.
func (d *decision) restrict(deniesFrom actionClass, field string, value json.RawMessage, fact, obligation string) {
	if d.class < deniesFrom {
		d.oblige(field, value, fact+": "+obligation+".")
	} else if deniesFrom == derive {
		d.deny(field, value, fact+", so it may only be inspected.")
	} else {
		d.deny(field, value, fact+", so it may not be distributed.")
	}
}

func (d *decision) applyIntegrity(v Verdict) {
	if v.MultipleBlocks {
		d.restrict(derive, BasisMultipleBlocks, json.RawMessage("true"), "The file has several seals", "these terms may belong to other text")
	}
	switch body := jsonString(string(v.BodyVerified)); v.BodyVerified {
	case BodyModified:
		d.restrict(derive, BasisBodyVerified, body, "The text was changed after sealing", "do not present it as the sealed text")
	case BodyOmitted:
		d.oblige(BasisBodyVerified, body, "The seal does not vouch for the text: do not present it as checked.")
	}
	if v.Conformance == Invalid {
		d.restrict(derive, BasisConformance, jsonString(string(Invalid)), "The file does not conform to the protocol", "treat every field with caution")
	}
}

func isRejected(status string) bool {
	return strings.ToLower(strings.TrimFunc(status, envelope.IsSpace)) == StatusRejected
}

func (d *decision) applyStatus(payload strictjson.Value) {
	if status := payload.Get("quarantine_status"); isRejected(status.Text()) {
		d.deny("quarantine_status", cite(status), "The file was rejected, so no use is permitted.")
	} else if !status.Is(StatusTrusted) {
		d.restrict(distribute, "quarantine_status", cite(status), "Its quarantine status is "+quote(status, valueLimit)+", not trusted", "review it before relying on it")
	}
	if level := payload.Get("privacy_level"); !level.Is(PrivacyPublic) {
		d.restrict(distribute, "privacy_level", cite(level), "Its privacy level is "+quote(level, valueLimit)+", not public", "keep it to its intended audience")
	}
}

// secondLicense returns the licence inside use_conditions, if it is another one.
func secondLicense(payload strictjson.Value) (strictjson.Value, bool) {
	first, second := payload.Get("license"), payload.Get("use_conditions").Get("license")
	return second, second.Kind() == strictjson.String && (first.Kind() != strictjson.String || normalText(first) != normalText(second))
}

func (d *decision) applyLicenses(payload strictjson.Value) {
	d.applyLicense("license", payload.Get("license"))
	if second, differs := secondLicense(payload); differs {
		d.applyLicense("use_conditions.license", second)
	}
}

func (d *decision) applyLicense(field string, value strictjson.Value) {
	l, cited := classify(normalText(value)), cite(value)
	name := "The licence " + quote(value, valueLimit)
	if field != "license" {
		name += " in use_conditions"
	}
	needsDerive := d.class == derive || d.Action == ActionTrain || d.Action == ActionIntegrate
	switch terms := l.terms(); {
	case !l.recognised:
		d.restrict(derive, field, cited, name+" was not recognised and is taken to grant nothing", "inspect it only")
	case !l.redistribute:
		d.restrict(derive, field, cited, name+" grants nothing", "inspect it only")
	case needsDerive && !l.derive:
		d.deny(field, cited, name+" does not allow derivatives.")
	case d.class == inspect && field != "license":
		d.oblige(field, cited, name+" applies too: keep to it in any further use.")
	case d.class == inspect || terms == nil:
		d.Basis = append(d.Basis, Basis{Field: field, Value: cited, Effect: name + " allows this without terms."})
	default:
		d.oblige(field, cited, name+" has terms: "+strings.Join(terms, "; ")+".").NeedsJudgement = l.nonCommercial
	}
}

// applyFreeTerms quotes what a program cannot interpret. Such terms never grant anything.
func (d *decision) applyFreeTerms(payload strictjson.Value) {
	if conditions := payload.Get("use_conditions"); !isEmpty(conditions) {
		d.oblige("use_conditions", cite(conditions), "Keep to its use_conditions: "+quoteTerms(conditions)).NeedsJudgement = true
	}
	if limits := payload.Get("fidelity_limits"); !isEmpty(limits) {
		d.oblige("fidelity_limits", cite(limits), "Keep to its fidelity_limits: "+quoteTerms(limits))
	}
	type term struct {
		name  string
		value strictjson.Value
	}
	var terms []term
	for name, value := range payload.Members() {
		if isExtension(name.Text()) {
			terms = append(terms, term{name.Text(), value})
		}
	}
	slices.SortFunc(terms, func(a, b term) int { return strings.Compare(a.name, b.name) })
	for _, t := range terms {
		d.oblige(t.name, cite(t.value), "Honour the extension term "+quoteText(t.name, valueLimit)+", or decline: "+quoteTerms(t.value)).NeedsJudgement = true
	}
}

func (d *decision) applyAttribution(payload strictjson.Value) {
	if sources := payload.Get("attribution").Get("sources"); d.Allowed != Denied && d.class != inspect && sources.Index(0).Exists() {
		d.oblige("attribution", cite(sources), "Keep the sealed sources: "+listOf(sources, "author")+".")
	}
}

// quoteTerms never cuts silently, since the part cut off could be the restriction.
func quoteTerms(value strictjson.Value) string {
	quoted := quote(value, termsLimit)
	if len(value.Raw()) > termsLimit && quoted != quote(value, termsLimit+1) {
		quoted += " (cut short: read the rest in the metadata before acting)"
	}
	return quoted
}

// listOf quotes one member of each of an array's first few objects.
func listOf(array strictjson.Value, member string) string {
	const most = 10
	var items []string
	for i, item := range array.Elements() {
		if i == most {
			items = append(items, fmt.Sprintf("and %d more", array.Len()-most))
			break
		}
		if item.Get(member).Exists() {
			item = item.Get(member)
		}
		items = append(items, quote(item, valueLimit))
	}
	return strings.Join(items, ", ")
}

func jsonString(text string) json.RawMessage {
	return strictjson.AppendQuote(nil, bytes.ToValidUTF8([]byte(printable.Cut(text, termsLimit)), []byte("\uFFFD")))
}

func cite(value strictjson.Value) json.RawMessage {
	if !value.Exists() {
		return json.RawMessage("null")
	}
	text, _ := strictjson.Canonical{}.Append(nil, value) // a payload that was hashed has a canonical form
	if len(text) > 4*termsLimit {
		return jsonString(string(text))
	}
	return text
}
