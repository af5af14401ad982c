package registry_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/source"
	"github.com/assay/assay/internal/testkit"
)

var claimHash = npcwire.ClaimHash(rt.Claim)

func export(t *testing.T, r *registry.Registry) string {
	t.Helper()
	var out strings.Builder
	if err := r.Export(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func audit(t *testing.T, r *registry.Registry) (problems []string) {
	rt.Must(r.Audit(t.Context(), func(problem string) { problems = append(problems, problem) }))
	return problems
}

// says checks that an answer holds each want, and that its record signatures are valid.
func says(t *testing.T, r *registry.Registry, kind record.Kind, id string, wants ...string) {
	t.Helper()
	answer, err := r.Lookup(t.Context(), kind, id)
	if id == claimHash {
		answer, err = r.LookupClaim(t.Context(), id)
	}
	if err != nil {
		t.Fatal(err)
	}
	keys, _, _ := r.KeyList(t.Context())
	if check := npcwire.CheckRecord(rt.Must(strictjson.Decode(answer, npcwire.MaxDepth)), keys.Issuers); check != npcwire.SignatureValid {
		t.Errorf("the record signature is %s in %s", check, answer)
	}
	for _, want := range wants {
		if !bytes.Contains(answer, []byte(want)) {
			t.Errorf("%s is not in %s", want, answer)
		}
	}
}

func attest(t *testing.T, r *registry.Registry, verdict string) string {
	match := rt.Must(record.ParseRequest(rt.Must(strictjson.Decode([]byte(`{"subject_type":"claim","subject_id":"s","claim_hash":"`+claimHash+
		`","verdict":"`+verdict+`","tested_at":"2020-01-01","expires_at":"2040-01-01","findings_summary":"Again."}`), 8))))
	rt.Must(r.Attest(t.Context(), match, registry.Idempotency{}))
	return match.Attestation.ID
}

func TestDatesApplyAtReadTime(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		now := time.Date(2021, 1, 4, 23, 59, 59, 0, time.UTC)
		place.Now = func() time.Time { return now }
		r := rt.Open(t, place, rt.Records+`{"kind":"agent","agent_id":"a-2","verdict":"verified","valid_from":"2021-01-05","valid_until":"2040-01-01"}`)
		attest(t, r, "verified")
		says(t, r, record.KindCredential, "c-old", `"status":"valid"`, `"holder_name":"Public Holder"`)
		says(t, r, record.KindCredential, "c-1", `"holder_name":null`)
		says(t, r, record.KindAgent, "a-2", `"verdict":"not_verified"`)

		now = now.Add(time.Second)
		says(t, r, record.KindCredential, "c-old", `"status":"expired"`)
		says(t, r, record.KindAgent, "a-2", `"verdict":"verified"`)
		says(t, r, record.KindAttestation, claimHash, `"verdict":"verified"`)

		now = now.AddDate(20, 0, 0)
		says(t, r, record.KindAgent, "a-2", `"verdict":"not_verified"`)
		says(t, r, record.KindAttestation, claimHash, `"verdict":"not_verified"`)
	})
}

func TestRevocationReachesWhatRestsOnIt(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		says(t, r, record.KindAgent, "a-1", `"verdict":"verified"`, `"status":"not_anchored"`)
		says(t, r, record.KindProduct, "p-1", `"verdict":"verified"`, `"kg":2.0`)
		rt.Must(r.Revoke(t.Context(), record.KindAttestation, "att_1", "why"))
		rt.Must(r.Revoke(t.Context(), record.KindCredential, "c-1", ""))
		rt.Must(r.RevokeClaim(t.Context(), claimHash, ""))
		if result, _, err := rt.Import(t, r, rt.Records); err != nil || result != (registry.ImportResult{Unchanged: 6, StillRevoked: 3}) {
			t.Errorf("importing again: %+v, %v", result, err)
		}
		says(t, r, record.KindAgent, "a-1", `"verdict":"not_verified"`, `"revoked_at"`)
		says(t, r, record.KindProduct, "p-1", `"verdict":"unknown"`, `"revoked_at"`)
		says(t, r, record.KindCredential, "c-1", `"status":"revoked"`)
		says(t, r, record.KindAttestation, claimHash, `"verdict":"not_verified"`, `"revoked_at"`)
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
		older := attest(t, r, "not_verified")
		now = now.Add(-time.Hour) // a replica with a slow clock
		newest := attest(t, r, "verified_with_caveats")
		if result := rt.Must(r.Revoke(t.Context(), record.KindAttestation, older, "")); result.StillAnswering != newest {
			t.Errorf("got %+v", result)
		}
		says(t, r, record.KindAttestation, claimHash, newest, `"verified_with_caveats"`)
		rt.Must(r.Revoke(t.Context(), record.KindAttestation, newest, ""))
		says(t, r, record.KindAttestation, claimHash, newest, `"not_verified"`, `"revoked_at"`)
		if result := rt.Must(r.RevokeClaim(t.Context(), claimHash, "")); len(result.Revoked) != 1 || len(result.Already) != 2 {
			t.Errorf("got %+v", result)
		}
		says(t, r, record.KindAttestation, claimHash, attest(t, r, "verified"), `"verdict":"verified"`)
	})
}

func TestImportIsAllOrNothing(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		before := export(t, r)
		product := `{"kind":"product","tag_id":"new","status":"authentic","name":"N","creator":"C"}` + "\n"
		_, problems, err := rt.Import(t, r, product+"{\n"+strings.Replace(product, "authentic", "counterfeit", 1)+product+
			strings.Replace(rt.Records, "Sorted all", "Lost all", 1))
		want := []string{"line 2: not valid JSON", "line 3: an earlier line gives", "line 7: the attestation att_1 exists"}
		if err == nil || !slices.EqualFunc(problems, want, strings.HasPrefix) || export(t, r) != before {
			t.Errorf("got %q, %v", problems, err)
		}
		if _, err := r.Import(t.Context(), source.Rows(strings.NewReader("{"), source.Options{}), registry.ImportOptions{}); err == nil {
			t.Error("a bad file was imported when nobody listened for problems")
		}
	})
}

func TestUpdatesKeepTheirHistory(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		if result, _, err := rt.Import(t, r, strings.Replace(rt.Records, "authentic", "counterfeit", 1)); err != nil || result.Updated != 1 {
			t.Fatal(result, err)
		}
		for history, want := range map[bool][]string{false: {"counterfeit"}, true: {"authentic", "counterfeit"}} {
			var states []string
			err := r.List(t.Context(), registry.Filter{Kind: record.KindProduct, ID: "p-1", History: history}, func(line registry.Listing) error {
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
		if got := export(t, r); got != frozen {
			t.Errorf("version 1 came back as:\n%s", got)
		}
		rt.Must(r.Revoke(t.Context(), record.KindCredential, "demo-welding", "a\x00reason"))
		_, _, _ = rt.Import(t, r, rt.Records)
		first := export(t, r)
		copied := rt.Open(t, rt.SQLite(t), first)
		if got := export(t, copied); got != first || !strings.Contains(got, "Private Holder") {
			t.Errorf("got:\n%s\nwant:\n%s", got, first)
		}
		says(t, copied, record.KindCredential, "demo-welding", `"status":"revoked"`)
		says(t, copied, record.KindAttestation, claimHash, `"scope":{"big":12345678901234567890123,"whole":2.0}`)
	})
}

func TestVersionOneDatabase(t *testing.T) {
	place := rt.SQLite(t)
	if err := os.MkdirAll(place.Data, 0o700); err != nil {
		t.Fatal(err)
	}
	rt.Exec(t, place, string(testkit.Read(t, "testdata/v1/registry.sql")))
	r := rt.Open(t, place, "")
	if got := export(t, r); got != string(testkit.Read(t, "testdata/v1/export.jsonl")) {
		t.Errorf("got:\n%s", got)
	}
	// Its private keys were not kept, and nothing else may be wrong.
	if problems := audit(t, r); len(problems) != 2 || !strings.Contains(problems[1], "not in the key folder") {
		t.Errorf("got %q", problems)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		rt.Open(t, place, "")
		rt.Exec(t, place, `INSERT INTO schema_versions (version) VALUES (99)`)
		if _, err := registry.Open(t.Context(), place); err == nil || !strings.Contains(err.Error(), "upgrade assay") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAuditFindsTampering(t *testing.T) {
	for want, statement := range map[string]string{
		"does not match its content": `UPDATE entries SET answer = $1 WHERE id = 'c-1'`,
		"differ from the signed":     `UPDATE entries SET not_after = not_after + 86400 WHERE id = 'c-old'`,
		"missing from the history":   `DELETE FROM entries WHERE seq = 2`,
		"its endorsement":            `UPDATE signing_keys SET created_at = '2020-01-01' WHERE endorsed_by <> ''`,
	} {
		rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
			r := rt.Open(t, place, rt.Records)
			rt.Must(r.Rotate(t.Context(), npcwire.Records, false))
			rt.Must(r.RevokeClaim(t.Context(), claimHash, ""))
			if problems := audit(t, r); problems != nil {
				t.Fatal(problems)
			}
			var args []any
			if strings.Contains(statement, "$1") {
				args = append(args, testkit.Replace(t, rt.Must(r.Lookup(t.Context(), record.KindCredential, "c-1")), "arc", "gas"))
			}
			rt.Exec(t, place, statement, args...)
			if problems := audit(t, r); len(problems) != 1 || !strings.Contains(problems[0], want) {
				t.Errorf("got %q, want %q", problems, want)
			}
		})
	}
}

func TestRotation(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, "")
		second := rt.Must(r.Rotate(t.Context(), npcwire.Responses, false))
		third := rt.Must(r.Rotate(t.Context(), npcwire.Responses, true))
		list, signer, _ := r.KeyList(t.Context())
		history := list.Responses.History
		if signer.ID != third.ID || third.Endorsement != nil || len(history) != 1 || *history[0].RetiredAt != second.CreatedAt ||
			!history[0].Signed(second.EndorsedBytes(npcwire.Responses), second.Endorsement.Value) {
			t.Fatalf("got %s", npcwire.Canonical(list))
		}
		if r.Disown(t.Context(), third.ID) == nil || r.Disown(t.Context(), history[0].ID) != nil {
			t.Error("only a retired key can be disowned")
		}
		files := rt.Must(filepath.Glob(filepath.Join(place.Data, "keys", "*")))
		if len(files) != 2 {
			t.Errorf("retired keys are still on disk: %v", files)
		}
		if mode := rt.Must(os.Stat(files[0])).Mode(); runtime.GOOS != "windows" && mode != 0o600 {
			t.Errorf("a private key has mode %v", mode)
		}
	})
}

func TestConcurrentFirstStart(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		var starts errgroup.Group
		for range 6 {
			starts.Go(func() error {
				r, err := registry.Open(t.Context(), place)
				if err == nil {
					err = r.Close()
				}
				return err
			})
		}
		if err := starts.Wait(); err != nil {
			t.Fatal(err)
		}
		if result := rt.Must(rt.Open(t, place, "").Audit(t.Context(), func(p string) { t.Error(p) })); result.Keys != 2 {
			t.Errorf("got %+v", result)
		}
	})
}

func TestDemoAndRealDataNeverMix(t *testing.T) {
	genuine, demo := rt.SQLite(t), rt.SQLite(t)
	rt.Open(t, genuine, rt.Records)
	genuine.Demo = true
	if _, err := registry.Open(t.Context(), genuine); err == nil {
		t.Error("a real registry was opened as the demonstration")
	}
	demo.Demo = true
	says(t, rt.Open(t, demo, ""), record.KindProduct, "demo-kettle", `"authentic"`)
	demo.Demo = false
	if _, _, err := rt.Import(t, rt.Open(t, demo, ""), rt.Records); !errors.Is(err, registry.ErrDemo) {
		t.Errorf("got %v", err)
	}
}

func TestAnEditedRowIsNeverSignedAnew(t *testing.T) {
	for _, edited := range []string{"a-1", "att_1"} {
		rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
			r := rt.Open(t, place, strings.Replace(rt.Records, `"id":"att_1"`, `"id":"att_1","claim_text":"It sorts"`, 1))
			says(t, r, record.KindAgent, "a-1", `"verdict":"verified"`)
			forged := testkit.Replace(t, rt.Must(r.Lookup(t.Context(), record.KindAgent, "a-1")), "sort", "send")
			if edited == "att_1" {
				forged = testkit.Replace(t, rt.Must(r.LookupClaim(t.Context(), npcwire.ClaimHash("It sorts"))), "not_anchored", "anchored")
			}
			rt.Exec(t, place, `UPDATE entries SET answer = $1 WHERE id = $2`, forged, edited)
			if answer, err := r.Lookup(t.Context(), record.KindAgent, "a-1"); err == nil || !strings.Contains(err.Error(), "audit") {
				t.Errorf("%s: got %s, %v", edited, answer, err)
			}
		})
	}
}

func TestAnAgentEndsWithItsAttestation(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, strings.Replace(rt.Records, `"id":"att_1"`, `"id":"att_1","expires_at":"2021-01-01"`, 1)+
			`{"kind":"agent","agent_id":"a-2","verdict":"verified","valid_from":"2020-02-01","valid_until":"2020-06-01","attestation_id":"att_1"}`)
		says(t, r, record.KindAgent, "a-1", `"verdict":"not_verified"`, `"valid_until":"2021-01-01"`)
		says(t, r, record.KindAgent, "a-2", `"valid_until":"2020-06-01"`)
	})
}

func TestBlankTextIsIssuedAndExported(t *testing.T) {
	request := `{"subject_type":"agent","subject_id":" ","verdict":"verified","tested_at":"2020-01-01","findings_summary":" "}`
	parse := func(text string) (*record.Match, error) {
		return record.ParseRequest(rt.Must(strictjson.Decode([]byte(text), 8)))
	}
	r := rt.Open(t, rt.SQLite(t), "")
	rt.Must(r.Attest(t.Context(), rt.Must(parse(request)), registry.Idempotency{}))
	if first := export(t, r); export(t, rt.Open(t, rt.SQLite(t), first)) != first {
		t.Errorf("%s did not come back", first)
	}
	if _, err := parse(strings.ReplaceAll(request, `" "`, `""`)); err == nil || strings.Count(err.Error(), "is missing") != 2 {
		t.Errorf("got %v", err)
	}
}

func TestKeyListGivesUpOnADamagedKeyTable(t *testing.T) {
	place := rt.SQLite(t)
	r := rt.Open(t, place, "")
	rt.Exec(t, place, `UPDATE signing_keys SET disowned = TRUE`)
	if _, _, err := r.KeyList(t.Context()); err == nil {
		t.Error("a list without a current key was returned")
	}
}
