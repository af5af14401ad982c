package npc_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

// A recording is one response of the protocol's reference server.
type recording struct {
	ID       string
	Keys     string // the ID of the key list that was current
	Response struct {
		Headers map[string]string
		Body    []byte `json:"body_base64"`
	}
}

func (r recording) signed() npc.Signed {
	return npc.Signed{
		Body:      r.Response.Body,
		KeyID:     r.Response.Headers[npcwire.KeyIDHeader],
		Signature: r.Response.Headers[npcwire.SignatureHeader],
	}
}

// question returns the question that the recording answers.
func (r recording) question() npc.Question {
	body := strictjson.Parse(r.Response.Body, strictjson.Limits{}).Root()
	for kind, member := range map[npc.Kind]string{
		npc.Credential: "id", npc.Product: "tag_id", npc.Agent: "agent_id", npc.Claim: "claim_hash",
	} {
		if subject := body.Get(member); subject.Exists() {
			return npc.Question{Kind: kind, Subject: subject.Text()}
		}
	}
	return npc.Question{}
}

func recordingsByID(t *testing.T) map[string]recording {
	byID := map[string]recording{}
	for _, exchange := range testkit.Rows[recording](t, testkit.Corpus(t, "npc", "transcripts.jsonl")) {
		byID[exchange.ID] = exchange
	}
	return byID
}

func keyListsByID(t *testing.T) map[string]npc.Signed {
	byID := map[string]npc.Signed{}
	for _, list := range testkit.JSON[[]recording](t, testkit.Read(t, testkit.Corpus(t, "npc", "keys.json"))) {
		byID[list.ID] = list.signed()
	}
	return byID
}

func pinCurrentKey(t *testing.T, keyList npc.Signed) npc.Pin {
	current := testkit.JSON[npcwire.KeyList](t, keyList.Body).Responses.Current
	public, err := npcwire.ParsePublicKey(current.PublicKey)
	if err != nil {
		t.Fatal(err)
	}
	return npc.Pin{Current: npc.PinnedKey{Public: public}}
}

func TestAnswersOfTheReferenceServer(t *testing.T) {
	recordings := recordingsByID(t)
	keyLists := keyListsByID(t)
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for id, want := range map[string]npc.Standing{
		"credential-valid":             npc.InForce,
		"credential-unicode":           npc.InForce,
		"credential-revoked":           npc.Withdrawn,
		"credential-valid-past-expiry": npc.Lapsed,
		"product-authentic":            npc.InForce,
		"product-counterfeit":          npc.Negative,
		"agent-past-validity":          npc.Lapsed,
		"agent-caveats":                npc.WithCaveats,
		"claim-text":                   npc.InForce,
		"claim-unicode":                npc.WithCaveats,
		"claim-past-expiry":            npc.Lapsed,
		"rotated-claim-old-issuer":     npc.InForce,
	} {
		exchange, found := recordings[id]
		if !found {
			t.Fatalf("%s is not recorded", id)
		}
		evidence := npc.Evidence{
			Question: exchange.question(),
			Status:   http.StatusOK,
			Response: exchange.signed(),
			Keys:     keyLists[exchange.Keys],
		}
		pin := pinCurrentKey(t, evidence.Keys)
		// In v1, products and agents have no record signature.
		wantSignature := npc.RecordValid
		if kind := evidence.Question.Kind; kind == npc.Product || kind == npc.Agent {
			wantSignature = npc.RecordNotCheckable
		}

		got, err := evidence.Check(nil, pin, now)
		if err != nil || got.Standing != want || got.RecordSignature != wantSignature {
			t.Errorf("%s: got %+v, %v", id, got, err)
		}
		evidence.Response.Body = testkit.Replace(t, evidence.Response.Body, "20", "21")
		if _, err := evidence.Check(nil, pin, now); err == nil {
			t.Errorf("%s passed when altered", id)
		}
	}
}
