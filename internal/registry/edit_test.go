package registry_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
)

// edit applies changes of the form FIELD=VALUE to the record "KIND ID".
func edit(t *testing.T, r *registry.Registry, name string, changes ...string) (importer.Single, error) {
	var asked importer.Edit
	for _, change := range changes {
		header, cell, _ := strings.Cut(change, "=")
		asked.Values = append(asked.Values, importer.NewValue{Header: header, Cell: cell})
	}
	kind, id, _ := strings.Cut(name, " ")
	return r.Edit(t.Context(), record.Kind(kind), id, asked, registry.Commit)
}

func sortedExport(t *testing.T, r *registry.Registry) string {
	return strings.Join(slices.Sorted(strings.Lines(rt.Export(t, r))), "")
}

func TestAnEditKeepsTheRest(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		for _, c := range []struct{ name, change, was, is, warning string }{
			{"credential c-1", "Assessed Skills= arc; gas ", `["arc"]`, `["arc","gas"]`, ""},
			{"credential c-1", "issued_at=6 Jan 2020", "2020-01-05T", "2020-01-06T", ""},
			{"credential c-1", "holder_name=Ann=Lee", "Private Holder", "Ann=Lee", "changes its holder"},
			{"credential c-old", "expires_at=", `"expires_at":"2021-01-05",`, "", "is valid for longer"},
			{"credential c-old", "holder_public=no", `"holder_public":true`, `"holder_public":false`, ""},
			{"product p-1", "status=Counterfeit", "authentic", "counterfeit", ""},
			{"product p-1", "status=authentic", "counterfeit", "authentic", "was counterfeit and is now authentic"},
			{"agent a-1", `scope={"may":[]}`, `["sort"]`, "[]", ""},
		} {
			want := string(testkit.Replace(t, []byte(sortedExport(t, r)), c.was, c.is))
			edited := rt.Must(edit(t, r, c.name, c.change))
			if got := sortedExport(t, r); got != want {
				t.Errorf("%s: got\n%s\nwant\n%s", c.change, got, want)
			}
			warned := edited.Warnings.Error()
			if !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
				t.Errorf("%s: warned %q", c.change, warned)
			}
			if again := rt.Must(edit(t, r, c.name, c.change)); edited.Updated != 1 || again.Unchanged != 1 {
				t.Errorf("%s: got %+v, and then %+v", c.change, edited, again)
			}
		}
		rt.Says(t, r, record.KindCredential, "c-1", `"holder_name":null`)
		if problems := rt.Audit(t, r); problems != nil {
			t.Error(problems)
		}
	})
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		rt.Must(r.Erase(t.Context(), "c-old"))
		before := rt.Export(t, r)
		for _, c := range []struct{ name, change, want string }{
			{"credential c-1", "id=c-2", "names the record"},
			{"credential c-1", "kind=product", "names the record"},
			{"credential c-1", "signature=x", "computes it"},
			{"credential c-1", "revoked_at=", "belongs to a revocation"},
			{"credential c-1", "expires=2030-01-01", "use one of status, title"},
			{"credential c-1", "title= ", "every credential needs one"},
			{"credential c-1", "title=\xff", "not UTF-8"},
			{"credential c-1", "title=" + strings.Repeat("x", 501), "limit is 500"},
			{"credential c-1", "expires_at=01/02/2030", "ambiguous"},
			{"credential c-1", "Status=expired", "more than once"},
			{"credential C-1", "title=x", "case matters"},
			{"credential c\x00", "title=x", "no such record"},
			{"credential c-old", "title=x", "erased"},
			{"product p-1", "tag_id=p-2", "names the record"},
			{"product p-1", "verdict=verified", "follows from status"},
			{"attestation att_1", "verdict=unknown", "cannot be edited"},
		} {
			_, err := edit(t, r, c.name, "status=valid", c.change)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%.40s: got %v, want %q", c.change, err, c.want)
			}
		}
		if rt.Export(t, r) != before {
			t.Error("the records have changed")
		}
	})
}

func TestAnEditRevivesNothing(t *testing.T) {
	for name, revoke := range map[string]func(*registry.Registry){
		"by a revocation": func(r *registry.Registry) { rt.Must(r.Revoke(t.Context(), record.KindCredential, "c-1", "")) },
		"by its status":   func(r *registry.Registry) { rt.Must(edit(t, r, "credential c-1", "status=revoked")) },
	} {
		r := rt.Open(t, rt.SQLite(t), rt.Records)
		revoke(r)
		for _, status := range []string{"revoked", "expired"} {
			rt.Must(edit(t, r, "credential c-1", "title=Brazing", "status="+status))
			if _, err := edit(t, r, "credential c-1", "status=valid"); err == nil {
				t.Errorf("revoked %s, it was made valid", name)
			}
			rt.Says(t, r, record.KindCredential, "c-1", `"status":"revoked"`, "Brazing")
		}
	}
}

func TestTheStatusRevokedIsCalledFinal(t *testing.T) {
	r := rt.Open(t, rt.SQLite(t), rt.Records)
	for _, want := range []bool{true, false} {
		warned := rt.Must(edit(t, r, "credential c-1", "status=Revoked")).Warnings.Error()
		if strings.Contains(warned, "is final") != want {
			t.Errorf("warned %q", warned)
		}
	}
}

func TestOnlyANewTestRevivesWhatItsAttestationRevoked(t *testing.T) {
	const test = `{"kind":"attestation","subject_type":"product","subject_id":"p-1","tested_at":"2021-01-05",` +
		`"findings_summary":"Again.",`
	const tests = test + `"id":"att_yes","verdict":"verified"}` + "\n" + test + `"id":"att_no","verdict":"not_verified"}`
	const unlinked = `{"kind":"product","tag_id":"p-1","status":"authentic","name":"Pot","creator":"Example Works"}`
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records+"\n"+tests)
		rt.Must(r.Revoke(t.Context(), record.KindAttestation, "att_1", ""))
		isRefusal := func(err error) bool { return err != nil && strings.Contains(err.Error(), "revoked through") }
		for _, name := range []string{"product p-1", "agent a-1"} {
			for _, link := range []string{"", "att_mistyped", "att_no"} {
				if _, err := edit(t, r, name, "attestation_id="+link); !isRefusal(err) {
					t.Errorf("%s with the link %q: got %v", name, link, err)
				}
			}
		}
		posted := rt.Must(strictjson.Decode([]byte(unlinked), record.MaxDepth))
		if _, err := r.Issue(t.Context(), posted, registry.Idempotency{}); !isRefusal(err) {
			t.Errorf("a request without the link: got %v", err)
		}
		rt.Must(edit(t, r, "product p-1", "name=Pot"))
		rt.Says(t, r, record.KindProduct, "p-1", `"status":"unknown"`, "Pot")

		if warned := rt.Must(edit(t, r, "product p-1", "attestation_id=att_yes")).Warnings; warned == nil {
			t.Error("the product was revived without a warning")
		}
		rt.Says(t, r, record.KindProduct, "p-1", `"status":"authentic"`)
	})
}

func TestAnEditSignsNothingThatWasTamperedWith(t *testing.T) {
	forge := func(t *testing.T, r *registry.Registry, place registry.Options) {
		forged := testkit.Replace(t, rt.Must(r.Lookup(t.Context(), record.KindCredential, "c-1")), "arc", "gas")
		rt.Exec(t, place, `UPDATE entries SET answer = $1 WHERE id = 'c-1'`, forged)
	}
	refuses := func(t *testing.T, r *registry.Registry, want error) {
		t.Helper()
		if _, err := edit(t, r, "credential c-1", "title=Brazing"); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		forge(t, r, place)
		refuses(t, r, log.ErrMismatch)
	})
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		rt.Exec(t, place, `UPDATE entries SET private = $1 WHERE id = 'c-1'`, []byte("Someone Else"))
		refuses(t, r, log.ErrMismatch)
	})
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		rt.Must(r.Rotate(t.Context(), npcwire.Records, true))
		refuses(t, r, registry.ErrUnsigned)
	})
	// A log that starts after the forgery has nothing against it.
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		forge(t, r, place)
		rt.ForgetLog(t, place)
		reopened := rt.Open(t, place, "")
		if err := reopened.RestartLog(t.Context(), "Lost"); err != nil {
			t.Fatal(err)
		}
		refuses(t, reopened, registry.ErrUnsigned)
	})
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		r := rt.Open(t, place, rt.Records)
		var editors sync.WaitGroup
		for _, field := range []string{"name", "creator", "description"} {
			editor := rt.Open(t, place, "")
			editors.Go(func() {
				if _, err := edit(t, editor, "product p-1", field+"=new "+field); err != nil {
					t.Error(err)
				}
			})
		}
		editors.Wait()
		rt.Says(t, r, record.KindProduct, "p-1", "new name", "new creator", "new description")
	})
}
