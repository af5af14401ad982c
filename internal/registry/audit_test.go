package registry_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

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
			if problems := rt.Audit(t, r); problems != nil {
				t.Fatal(problems)
			}
			var args []any
			if strings.Contains(statement, "$1") {
				answer := rt.Must(r.Lookup(t.Context(), record.KindCredential, "c-1"))
				args = append(args, testkit.Replace(t, answer, "arc", "gas"))
			}
			rt.Exec(t, place, statement, args...)
			if problems := rt.Audit(t, r); len(problems) == 0 || !strings.Contains(problems[0], want) {
				t.Errorf("got %q, want %q", problems, want)
			}
		})
	}
}

func TestAnEditedRowIsNeverSignedAnew(t *testing.T) {
	for _, edited := range []string{"a-1", "att_1"} {
		rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
			r := rt.Open(t, place, strings.Replace(rt.Records, `"id":"att_1"`, `"id":"att_1","claim_text":"It sorts"`, 1))
			rt.Says(t, r, record.KindAgent, "a-1", `"verdict":"verified"`)
			forged := testkit.Replace(t, rt.Must(r.Lookup(t.Context(), record.KindAgent, "a-1")), "sort", "send")
			if edited == "att_1" {
				attestation := rt.Must(r.LookupClaim(t.Context(), npcwire.ClaimHash("It sorts")))
				forged = testkit.Replace(t, attestation, "not_anchored", "anchored")
			}
			rt.Exec(t, place, `UPDATE entries SET answer = $1 WHERE id = $2`, forged, edited)
			answer, err := r.Lookup(t.Context(), record.KindAgent, "a-1")
			if !errors.Is(err, log.ErrMismatch) {
				t.Errorf("%s: got %s, %v", edited, answer, err)
			}
		})
	}
}
