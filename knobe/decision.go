package knobe

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/assay/assay/internal/format/envelope"
	"github.com/assay/assay/internal/format/license"
	"github.com/assay/assay/internal/format/strictjson"
)

// A decision is an answer that is being worked out. Each row of the table can only make it stricter.
type decision struct {
	Answer
	class actionClass
}

// applyTable applies every row in order, even after one has denied, so that the answer gives all its reasons.
func (d *decision) applyTable(f *File) {
	d.Allowed = Permitted
	d.applyIntegrity(f)
	d.applyQuarantineStatus(f.payload.Get("quarantine_status"))
	d.applyPrivacyLevel(f.payload.Get("privacy_level"))
	d.applyLicense("license", f.payload.Get("license"))
	if second, differs := secondLicense(f.payload); differs {
		d.applyLicense("use_conditions.license", second)
	}
	d.applyConditions(f.payload)
	d.applyExtensionTerms(extensionTerms(f.payload, d.Action))
	if d.Action == ActionTrain {
		d.applyVisibleTrainingTerm(f)
	}
	d.applyAttribution(f.payload.Get("attribution").Get("sources"))
}

func (d *decision) deny(field string, value json.RawMessage, why string) {
	d.Allowed = Denied
	d.Basis = append(d.Basis, Basis{Field: field, Value: value, Effect: why, Denies: true})
}

// oblige adds a row whose Effect is an obligation.
func (d *decision) oblige(basis Basis) {
	basis.Obliges = true
	d.Allowed = min(d.Allowed, Conditional)
	d.Obligations = append(d.Obligations, basis.Effect)
	d.Basis = append(d.Basis, basis)
}

// obligeToJudge adds an obligation that only a person can judge.
func (d *decision) obligeToJudge(condition string, basis Basis) {
	basis.NeedsJudgement = true
	basis.Condition = condition
	d.oblige(basis)
}

// restrict denies the class deniesFrom and those after it. For an earlier class it adds the obligation.
func (d *decision) restrict(deniesFrom actionClass, field string, value json.RawMessage, fact, obligation string) {
	switch {
	case d.class < deniesFrom:
		d.oblige(Basis{Field: field, Value: value, Effect: fact + ": " + obligation + "."})
	case deniesFrom == derive:
		d.deny(field, value, fact+", so it may only be inspected.")
	default:
		d.deny(field, value, fact+", so it may not be distributed.")
	}
}

func (d *decision) applyIntegrity(f *File) {
	v := f.Verdict
	if v.MultipleBlocks {
		d.restrict(derive, BasisMultipleBlocks, json.RawMessage("true"),
			"The file has several seals", "these terms may belong to other text")
	}
	switch v.BodyVerified {
	case BodyModified:
		fact := cmp.Or(f.onlyResaved(), "The text was changed after sealing")
		d.restrict(derive, BasisBodyVerified, citeText(BodyModified), fact, "do not present it as the sealed text")
	case BodyOmitted:
		d.oblige(Basis{
			Field:  BasisBodyVerified,
			Value:  citeText(BodyOmitted),
			Effect: "The seal does not vouch for the text: do not present it as checked.",
		})
	}
	if v.Conformance == Invalid {
		d.restrict(derive, BasisConformance, citeText(string(Invalid)),
			"The file does not conform to the protocol", "treat every field with caution")
	}
}

// isRejected accepts any case and padding, since a denial must not depend on its spelling.
func isRejected(status string) bool {
	return strings.ToLower(strings.TrimFunc(status, envelope.IsSpace)) == StatusRejected
}

func (d *decision) applyQuarantineStatus(status strictjson.Value) {
	switch {
	case isRejected(status.Text()):
		d.deny("quarantine_status", cite(status), "The file was rejected, so no use is permitted.")
	case !status.Is(StatusTrusted):
		fact := "Its quarantine status is " + quote(status, valueLimit) + ", not trusted"
		d.restrict(distribute, "quarantine_status", cite(status), fact, "review it before relying on it")
	}
}

func (d *decision) applyPrivacyLevel(level strictjson.Value) {
	if !level.Is(PrivacyPublic) {
		fact := "Its privacy level is " + quote(level, valueLimit) + ", not public"
		d.restrict(distribute, "privacy_level", cite(level), fact, "keep it to its intended audience")
	}
}

// secondLicense returns the licence inside use_conditions, and whether it differs from the file's own.
func secondLicense(payload strictjson.Value) (second strictjson.Value, differs bool) {
	second = payload.Get("use_conditions").Get("license")
	if second.Kind() != strictjson.String {
		return second, false
	}
	first := payload.Get("license")
	return second, first.Kind() != strictjson.String || normalText(first) != normalText(second)
}

func (d *decision) applyLicense(field string, value strictjson.Value) {
	isSecond := field != "license"
	name := "The licence " + quote(value, valueLimit)
	if isSecond {
		name += " in use_conditions"
	}
	grant := license.Read(normalText(value))
	terms := grant.Terms()
	cited := cite(value)
	needsDerive := d.class == derive || d.Action == ActionTrain || d.Action == ActionIntegrate
	switch {
	case !grant.Recognised():
		d.restrict(derive, field, cited, name+" was not recognised and is taken to grant nothing", "inspect it only")
	case !grant.Redistribute:
		d.restrict(derive, field, cited, name+" grants nothing", "inspect it only")
	case needsDerive && !grant.Derive:
		d.deny(field, cited, name+" does not allow derivatives.")
	case d.class == inspect && isSecond:
		d.oblige(Basis{Field: field, Value: cited, Effect: name + " applies too: keep to it in any further use."})
	case d.class == inspect || len(terms) == 0:
		d.Basis = append(d.Basis, Basis{Field: field, Value: cited, Effect: name + " allows this without terms."})
	default:
		basis := Basis{Field: field, Value: cited, Effect: name + " has terms: " + strings.Join(terms, "; ") + "."}
		if grant.NonCommercial {
			d.obligeToJudge(ConditionNonCommercial, basis)
		} else {
			d.oblige(basis)
		}
	}
}

// applyConditions quotes the terms that are in the author's own words. They never grant anything.
func (d *decision) applyConditions(payload strictjson.Value) {
	if conditions := payload.Get("use_conditions"); !isEmpty(conditions) {
		effect := "Keep to its use_conditions: " + quoteTerms(conditions)
		d.obligeToJudge(ConditionUseConditions, Basis{Field: "use_conditions", Value: cite(conditions), Effect: effect})
	}
	if limits := payload.Get("fidelity_limits"); !isEmpty(limits) {
		effect := "Keep to its fidelity_limits: " + quoteTerms(limits)
		d.oblige(Basis{Field: "fidelity_limits", Value: cite(limits), Effect: effect})
	}
}

func (d *decision) applyAttribution(sources strictjson.Value) {
	if d.Allowed != Denied && d.class != inspect && sources.Index(0).Exists() {
		effect := "Keep the sealed sources: " + quoteEach(sources, "author") + "."
		d.oblige(Basis{Field: "attribution", Value: cite(sources), Effect: effect})
	}
}
