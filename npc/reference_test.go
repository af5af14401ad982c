package npc_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/npc"
)

type recorded struct {
	ID, Keys string
	Response struct {
		Status  int
		Headers map[string]string
		Body    []byte `json:"body_base64"`
	}
}

func (r recorded) signed() npc.Signed {
	return npc.Signed{Body: r.Response.Body, KeyID: r.Response.Headers["X-NPC-Key-ID"], Signature: r.Response.Headers["X-NPC-Signature"]}
}

func TestAnswersOfTheReferenceServer(t *testing.T) {
	keyLists := map[string]npc.Signed{}
	for _, list := range testkit.JSON[[]recorded](t, testkit.Read(t, testkit.Corpus(t, "npc", "keys.json"))) {
		keyLists[list.ID] = list.signed()
	}
	standings := map[string]npc.Standing{
		"credential-valid": npc.InForce, "credential-unicode": npc.InForce, "credential-revoked": npc.Withdrawn,
		"credential-valid-past-expiry": npc.Lapsed, "product-authentic": npc.InForce, "product-counterfeit": npc.Negative,
		"agent-past-validity": npc.Lapsed, "agent-caveats": npc.WithCaveats, "claim-text": npc.InForce,
		"claim-unicode": npc.WithCaveats, "claim-past-expiry": npc.Lapsed, "rotated-claim-old-issuer": npc.InForce,
	}
	for _, exchange := range testkit.Rows[recorded](t, testkit.Corpus(t, "npc", "transcripts.jsonl")) {
		want, chosen := standings[exchange.ID]
		if delete(standings, exchange.ID); !chosen {
			continue
		}
		evidence := npc.Evidence{Status: http.StatusOK, Response: exchange.signed(), Keys: keyLists[exchange.Keys]}
		body := strictjson.Parse(exchange.Response.Body, strictjson.Limits{}).Root()
		for kind, member := range map[npc.Kind]string{npc.Credential: "id", npc.Product: "tag_id", npc.Agent: "agent_id", npc.Claim: "claim_hash"} {
			if body.Get(member).Exists() {
				evidence.Question = npc.Question{Kind: kind, Subject: body.Get(member).Text()}
			}
		}
		var pin npc.Pin
		current := strictjson.Parse(evidence.Keys.Body, strictjson.Limits{}).Root().Get("api_signing").Get("current")
		pin.Current.Public = testkit.JSON[[]byte](t, current.Get("public_key").Raw())

		got, err := evidence.Check(nil, pin, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
		hasRecordSignature := strings.Contains(string(exchange.Response.Body), `"signature"`)
		if err != nil || got.Standing != want || (got.RecordSignature == npc.RecordValid) != hasRecordSignature {
			t.Errorf("%s: got %+v, %v", exchange.ID, got, err)
		}
		evidence.Response.Body = testkit.Replace(t, evidence.Response.Body, "20", "21")
		if _, err := evidence.Check(nil, pin, time.Now()); err == nil {
			t.Errorf("%s passed when altered", exchange.ID)
		}
	}
	if len(standings) > 0 {
		t.Errorf("not recorded: %v", standings)
	}
}
