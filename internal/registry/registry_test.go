package registry_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

var claimHash = npcwire.ClaimHash(rt.Claim)

func TestDatesApplyAtReadTime(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		now := time.Date(2021, 1, 4, 23, 59, 59, 0, time.UTC)
		place.Now = func() time.Time { return now }
		const startsTomorrow = `{"kind":"agent","agent_id":"a-2","verdict":"verified",` +
			`"valid_from":"2021-01-05","valid_until":"2040-01-01"}`
		r := rt.Open(t, place, rt.Records+startsTomorrow)
		rt.Attest(t, r, "verified")
		rt.Says(t, r, record.KindCredential, "c-old", `"status":"valid"`, `"holder_name":"Public Holder"`)
		rt.Says(t, r, record.KindCredential, "c-1", `"holder_name":null`)
		rt.Says(t, r, record.KindAgent, "a-2", `"verdict":"not_verified"`)

		now = now.Add(time.Second)
		rt.Says(t, r, record.KindCredential, "c-old", `"status":"expired"`)
		rt.Says(t, r, record.KindAgent, "a-2", `"verdict":"verified"`)
		rt.SaysOfClaim(t, r, `"verdict":"verified"`)

		now = now.AddDate(20, 0, 0)
		rt.Says(t, r, record.KindAgent, "a-2", `"verdict":"not_verified"`)
		rt.SaysOfClaim(t, r, `"verdict":"not_verified"`)
	})
}

func TestRevocationReachesWhatRestsOnIt(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		rt.Says(t, r, record.KindAgent, "a-1", `"verdict":"verified"`, `"status":"not_anchored"`)
		rt.Says(t, r, record.KindProduct, "p-1", `"verdict":"verified"`, `"kg":2.0`)
		rt.Must(r.Revoke(t.Context(), record.KindAttestation, "att_1", "why"))
		rt.Must(r.Revoke(t.Context(), record.KindCredential, "c-1", ""))
		rt.Must(r.RevokeClaim(t.Context(), claimHash, ""))
		if got := rt.Import(t, r, rt.Records); got.Counts != (importer.Counts{Unchanged: 6, StillRevoked: 3}) {
			t.Errorf("importing again: %+v", got)
		}
		rt.Says(t, r, record.KindAgent, "a-1", `"verdict":"not_verified"`, `"revoked_at"`)
		rt.Says(t, r, record.KindProduct, "p-1", `"verdict":"unknown"`, `"revoked_at"`)
		rt.Says(t, r, record.KindCredential, "c-1", `"status":"revoked"`)
		rt.SaysOfClaim(t, r, `"verdict":"not_verified"`, `"revoked_at"`)
		if _, err := r.Revoke(t.Context(), record.KindAgent, "c-1", ""); !errors.Is(err, registry.ErrUnknown) {
			t.Errorf("got %v", err)
		}
	})
}

func TestTheNewestAttestationAloneDecides(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		now := time.Now()
		place.Now = func() time.Time { return now }
		r := rt.Open(t, place, rt.Records)
		older := rt.Attest(t, r, "not_verified")
		now = now.Add(-time.Hour) // a replica with a slow clock
		newest := rt.Attest(t, r, "verified_with_caveats")
		result := rt.Must(r.Revoke(t.Context(), record.KindAttestation, older, ""))
		if !slices.Equal(result.StillAnswering, []string{newest}) {
			t.Errorf("got %+v", result)
		}
		rt.SaysOfClaim(t, r, newest, `"verified_with_caveats"`)
		rt.Must(r.Revoke(t.Context(), record.KindAttestation, newest, ""))
		rt.SaysOfClaim(t, r, newest, `"not_verified"`, `"revoked_at"`)
		result = rt.Must(r.RevokeClaim(t.Context(), claimHash, ""))
		if len(result.Revoked) != 1 || len(result.Already) != 2 {
			t.Errorf("got %+v", result)
		}
		rt.SaysOfClaim(t, r, rt.Attest(t, r, "verified"), `"verdict":"verified"`)
	})
}

func TestUpdatesKeepTheirHistory(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		if got := rt.Import(t, r, strings.Replace(rt.Records, "authentic", "counterfeit", 1)); got.Updated != 1 {
			t.Fatalf("got %+v", got)
		}
		for history, want := range map[bool][]string{false: {"counterfeit"}, true: {"authentic", "counterfeit"}} {
			var states []string
			filter := registry.Filter{Kind: record.KindProduct, ID: "p-1", History: history}
			err := r.List(t.Context(), filter, func(line registry.Listing) error {
				states = append(states, line.State)
				return nil
			})
			if err != nil || !slices.Equal(states, want) {
				t.Errorf("got %v, %v", states, err)
			}
		}
	})
}

func TestExportRoundTrips(t *testing.T) {
	frozen := string(testkit.Read(t, "testdata/v1/export.jsonl"))
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, frozen)
		if got := rt.Export(t, r); got != frozen {
			t.Errorf("version 1 came back as:\n%s", got)
		}
		rt.Must(r.Revoke(t.Context(), record.KindCredential, "demo-welding", "a\x00reason"))
		rt.Import(t, r, rt.Records)
		first := rt.Export(t, r)
		copied := rt.Open(t, rt.SQLite(t), first)
		if got := rt.Export(t, copied); got != first || !strings.Contains(got, "Private Holder") {
			t.Errorf("got:\n%s\nwant:\n%s", got, first)
		}
		rt.Says(t, copied, record.KindCredential, "demo-welding", `"status":"revoked"`)
		rt.SaysOfClaim(t, copied, `"scope":{"big":12345678901234567890123,"whole":2.0}`)
	})
}

func TestAnAgentEndsWithItsAttestation(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		records := strings.Replace(rt.Records, `"id":"att_1"`, `"id":"att_1","expires_at":"2021-01-01"`, 1)
		const endsEarlier = `{"kind":"agent","agent_id":"a-2","verdict":"verified","valid_from":"2020-02-01",` +
			`"valid_until":"2020-06-01","attestation_id":"att_1"}`
		r := rt.Open(t, place, records+endsEarlier)
		rt.Says(t, r, record.KindAgent, "a-1", `"verdict":"not_verified"`, `"valid_until":"2021-01-01"`)
		rt.Says(t, r, record.KindAgent, "a-2", `"valid_until":"2020-06-01"`)
	})
}

func TestBlankTextIsIssuedAndExported(t *testing.T) {
	request := `{"subject_type":"agent","subject_id":" ","verdict":"verified",` +
		`"tested_at":"2020-01-01","findings_summary":" "}`
	parse := func(text string) (*record.Match, error) {
		return record.ParseRequest(rt.Must(strictjson.Decode([]byte(text), 8)))
	}
	r := rt.Open(t, rt.SQLite(t), "")
	rt.Must(r.Attest(t.Context(), rt.Must(parse(request)), registry.Idempotency{}))
	if first := rt.Export(t, r); rt.Export(t, rt.Open(t, rt.SQLite(t), first)) != first {
		t.Errorf("%s did not come back", first)
	}
	_, err := parse(strings.ReplaceAll(request, `" "`, `""`))
	if err == nil || strings.Count(err.Error(), "is missing") != 2 {
		t.Errorf("got %v", err)
	}
}
