package pages

import (
	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/qrcode"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/npc"
)

const (
	// NameField is the field of the form in which a reader types the holder's name.
	NameField = "holder_name"
	// DownloadName follows a link and a slash in the address of the signed answer.
	DownloadName = "answer.json"
)

// A Record is what the page behind a link shows.
type Record struct {
	Site
	// Token is that of the link.
	Token string
	// HasFinalSlash means that the link was opened with a slash after its token.
	HasFinalSlash bool
	// Answer has passed the checks that a client makes.
	Answer *npc.Answer
	// HasHolder means that the registry has a holder's name, which may be private.
	HasHolder bool
	NameCheck NameCheck

	// body is that of Answer, which [Record.Page] parses once.
	body strictjson.Value
}

type recordPage struct {
	Site
	Verdict verdict
	details
	// AsksForName shows the form, and NameField is the name of its field.
	AsksForName bool
	NameField   string

	CheckedAt string
	Link      string
	QRCode    qrcode.Code
	// Home and Download are relative, so that they hold behind a proxy that adds a prefix.
	Home, Download string
}

// Page returns the record's page. It never holds a private holder's name, nor one that a reader typed.
func (r Record) Page() ([]byte, error) {
	link := npcwire.Link{Registry: r.URL, Token: r.Token}.String()
	code, err := qrcode.Encode(link)
	if err != nil {
		return nil, err
	}
	r.body = strictjson.Parse(r.Answer.Body, strictjson.Limits{}).Root()
	home := ".."
	if r.HasFinalSlash {
		home = "../.."
	}
	return execute("record.html", recordPage{
		Site:        r.Site,
		Verdict:     r.verdict(),
		details:     r.details(),
		AsksForName: r.hasPrivateHolder() && r.NameCheck.Outcome != NameMatches,
		NameField:   NameField,
		CheckedAt:   r.Answer.Time.UTC().Format(dateAndTime),
		Link:        link,
		QRCode:      code,
		Home:        home + "/",
		Download:    home + npcwire.LinkPagePrefix + r.Token + "/" + DownloadName,
	}), nil
}

func (r Record) hasPrivateHolder() bool { return r.HasHolder && !r.body.Get("holder_name").IsSet() }
