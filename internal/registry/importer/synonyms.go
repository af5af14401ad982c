package importer

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/assay/assay/internal/format/table"
	"github.com/assay/assay/internal/registry/record"
)

// These are the words that other programs' exports use. They inform suggestions and warnings, and never a record.

// maxGuessedColumns bounds the work of guessing, however wide a table is.
const maxGuessedColumns = 500

// In the patterns, words have no spaces between them, so "Diploma No.", diploma_no and DiplomaNo are alike.
const (
	anID        = `(id|no|nr|num|number|nummer|code|ref|reference|serial|serialno|serialnumber|identifier|uuid)`
	anAward     = `(diploma|certificate|cert|credential|award|degree|qualification|licen[cs]e|badge|parchment|zeugnis)`
	aCourse     = `(course|programm?e?|training|class|module)`
	aPerson     = `(holder|student|graduate|learner|recipient|candidate|participant|trainee|employee|member|earner)`
	anItem      = `(product|item|article|model|piece|artwork)`
	aDate       = `(date|on|at|dt|day|time|datetime)?`
	firstName   = aPerson + `?(first|firstnames?|givennames?|given|forenames?|fname|vorname|prénom|nombre)`
	middleName  = aPerson + `?(middle|middlenames?|middleinitial|mi)`
	lastName    = aPerson + `?(last|lastname|surname|family|familyname|lname|nachname|nom|apellidos?)`
	ofExpiry    = `.*(expir|validuntil|validto|validthr|gooduntil|notafter).*|exp` + aDate + `|gültigbis|ablaufdatum`
	ofRenewal   = `(renew|renewal|recertification)(by|due)?` + aDate + `|(validity|access)?ends?` + aDate + `|until|to`
	ofResult    = `(test|review|audit|verification|evaluation|assessment|approval)?(result|outcome|decision|status|verdict)`
	ofAttesting = `attestation` + anID + `?`
)

// A synonym lists the headers that may mean a member, with the likeliest first.
type synonym struct {
	member   string
	patterns []*regexp.Regexp
}

func wholly(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

func meaning(member string, patterns ...string) synonym {
	s := synonym{member: member}
	for _, pattern := range patterns {
		s.patterns = append(s.patterns, wholly(pattern))
	}
	return s
}

var synonyms = sync.OnceValue(func() map[record.Kind][]synonym {
	revocation := []synonym{
		meaning("revoked_at", `(date)?(revoked|revocation|rescinded|withdrawn|withdrawal|cancell?ed|recalled)`+aDate),
		meaning("revocation_reason", `(revoked?|revocation|withdrawal|recall)reason|reason(for)?(revocation|revoked)`),
	}
	return map[record.Kind][]synonym{
		record.KindCredential: append([]synonym{
			meaning("id", anAward+anID, `(serial|registration|record|document)?`+anID, aPerson+anID),
			meaning("status", anAward+`(status|state)`, `status|state|standing|validity|statut|estado`),
			meaning("title", anAward+`(title|name|awarded)?`, aCourse+`(title|name|ofstudy)?`,
				`major|subject|abschluss|studiengang|kurs|diplôme|formation|título|curso`),
			meaning("issuer", `issuedby|awardedby|(awarding|issuing)(body|institution|organi[sz]ation|authority)`,
				`(issuer|institution|institute|college|university|school|academy|provider|organi[sz]ation)(name)?`),
			meaning("issued_at",
				`(date(of)?)?(issued?|award(ed)?|conferred|conferral|graduated|graduation|grad|certified)`+aDate,
				anAward+`(issued?|conferred|conferral)?date|ausgestelltam|ausstellungsdatum`,
				`(date(of)?)?(completed|completion|passed|earned)`+aDate+`|validfrom`, `date|datum|fecha`),
			meaning("holder_name", aPerson+`(full|legal)?(name)?|(full|legal)name|nameon`+anAward+`|awardedto|issuedto`,
				`name`),
			meaning("holder_public", `(name|holder|holdername)(is)?public|(public|publish|show)name`),
			meaning("expires_at", anAward+`(`+ofExpiry+`)`, ofExpiry, `(renew|renewal|recertification)(by|due)?`+aDate),
			meaning("assessed_skills", `(assessed)?(skills?|competenc(y|ies|es))(assessed)?`),
			meaning("verification_url", `(verification|verify)(url|link)`),
		}, revocation...),
		record.KindProduct: append([]synonym{
			meaning("tag_id", `(nfc|rfid|qr)?tag(`+anID+`|uid)?|(nfc|rfid|chip)(id|uid)?|uid`, anItem+`?serial`+anID+`?|sn`,
				anItem+`?`+anID, `(variant)?sku`, `(variant)?(barcode|ean|upc|gtin)`),
			meaning("status", `authenticity(status)?`, anItem+`?status`),
			meaning("name", anItem+`(name|title)?`, `title|bezeichnung`),
			meaning("creator", `(creator|maker|artist|artisan|manufacturer|producer)(name)?|(made|created)by|hersteller`,
				`(brand|designer)(name)?`, `vendor|supplier`),
			meaning("description", anItem+`?(description|desc|details)|beschreibung`),
			meaning("attestation_id", ofAttesting),
		}, revocation...),
		record.KindAgent: append([]synonym{
			meaning("agent_id", `(agent|bot|assistant)`+anID, `agent|bot|assistant|`+anID, `(agent|bot)name`),
			meaning("verdict", ofResult),
			meaning("valid_from", `validfrom|validsince|notbefore|(starts?|effective)(from)?`+aDate+`|from|since`,
				`(date)?(approved|approval|verified|certified|issued?|tested|reviewed)`+aDate),
			meaning("valid_until", ofExpiry, ofRenewal),
			meaning("notes", `notes?|comments?|remarks?`, `description`),
			meaning("attestation_id", ofAttesting),
		}, revocation...),
		record.KindAttestation: append([]synonym{
			meaning("claim_text", `claim|statement|assertion`),
			meaning("verdict", ofResult),
			meaning("tested_at", `(date(of)?)?(test(ed)?|checked|audit(ed)?|review(ed)?)`+aDate, `date`),
			meaning("findings_summary", `findings?|summary`, `notes?|comments?|remarks?`),
			meaning("id", `(attestation|test|report)`+anID),
			meaning("expires_at", ofExpiry),
		}, revocation...),
	}
})

// nameParts match the columns that hold a person's name between them: first, middle and last.
var nameParts = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{wholly(firstName), wholly(middleName), wholly(lastName)}
})

// squeeze reduces a header to its letters and digits, without a remark in brackets such as "(dd/mm/yyyy)".
func squeeze(header string) string {
	if name, _, _ := strings.Cut(header, "("); name != "" {
		header = name
	}
	header = strings.ReplaceAll(table.Key(header), "#", "no")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, header)
}

func matchesAny(patterns []*regexp.Regexp, squeezed string) bool {
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(squeezed) })
}

// isCommonHeader is asked of every cell in the first rows of every sheet, so it rules out most values first.
func isCommonHeader(header string) bool {
	const longestHeader = 40
	if len(header) > longestHeader || strings.ContainsAny(header, "0123456789@") {
		return false
	}
	squeezed := squeeze(header)
	return isMember(header) || matchesAny(nameParts(), squeezed) || synonymsOf(squeezed, "") != nil
}

// membersLike returns the members of a kind that a name may mean, as a synonym or a misspelling.
func membersLike(name string, kind record.Kind) []string {
	squeezed := squeeze(name)
	for _, member := range append(slices.Clone(membersOf(kind)), "kind") {
		if isNearly(squeezed, squeeze(member)) {
			return []string{member}
		}
	}
	return synonymsOf(squeezed, kind)
}

// synonymsOf returns the members of a kind that other programs call by a name.
func synonymsOf(squeezed string, kind record.Kind) []string {
	var members []string
	for _, candidate := range kindOrAll(kind) {
		for _, s := range synonyms()[candidate] {
			if matchesAny(s.patterns, squeezed) && !slices.Contains(members, s.member) {
				members = append(members, s.member)
			}
		}
	}
	return members
}

// isNearly reports whether two words are the same but for one slip: a letter added, lost or changed, or two swapped.
func isNearly(a, b string) bool {
	const shortestWithSlip = 5 // among shorter words, one letter makes another word
	if max(len(a), len(b)) < shortestWithSlip {
		return a == b
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return isSwap || len(a) <= 1 && len(b) <= 1
}
