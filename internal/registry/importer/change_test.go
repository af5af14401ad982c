package importer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/importer"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
)

const (
	credentialHeader = "kind,id,status,title,issuer,issued_at,holder_name,holder_public,expires_at\n"
	annsCredential   = "credential,c-1,valid,Weldng,College,2020-01-05,Ann,no,2021-01-05\n"
	annsFile         = credentialHeader + annsCredential
)

// changesOf imports text, and returns each changed member as "name: old > new".
func changesOf(t *testing.T, r *registry.Registry, text string, dryRun bool) (changes, warnings []string) {
	t.Helper()
	var outcome rt.Outcome
	options := outcome.Options()
	options.OnChange = func(change importer.Change) {
		for _, member := range change.Members {
			changes = append(changes, fmt.Sprintf("%s: %s > %s", member.Name, member.Old, member.New))
		}
	}
	run := r.Import
	if dryRun {
		run = r.DryRun
	}
	if _, err := run(t.Context(), strings.NewReader(text), options); err != nil {
		t.Fatal(err, outcome.Problems)
	}
	return changes, outcome.Warnings
}

func TestChangesAreShownAndRiskyOnesWarn(t *testing.T) {
	const (
		longer      = "is valid for longer"
		agent       = `{"kind":"agent","agent_id":"a","verdict":"verified","valid_from":"2020-01-01"}`
		product     = `{"kind":"product","tag_id":"p","status":"authentic","name":"N","creator":"C"}`
		attestation = `{"kind":"attestation","id":"att","verdict":"verified","tested_at":"2020-01-01","findings_summary":"F"}`
		link        = `"attestation_id":"att"`
	)
	with := func(object, members string) string { return strings.Replace(object, "{", "{"+members+",", 1) }
	edited := func(old, replacement string) string {
		return credentialHeader + strings.Replace(annsCredential, old, replacement, 1)
	}
	expiringAttestation := with(attestation, `"subject_type":"agent","subject_id":"a","expires_at":"2021-01-01"`)
	revokedAttestation := with(attestation, `"subject_type":"product","subject_id":"p","revoked_at":"2021-01-01"`)
	longText := strings.Repeat("é", 1000)

	cases := []struct {
		name, stored, imported string
		// Each change must start with its text here, and each warning must hold its text.
		changes, warnings []string
	}{
		{"nothing", annsFile, annsFile, nil, nil},
		{"a typo", annsFile, edited("Weldng", "Welding"), []string{`title: "Weldng" > "Welding"`}, nil},
		{"an earlier end", annsFile, edited("2021-01", "2020-06"), []string{"expires_at"}, nil},
		{"a later end", annsFile, edited("2021", "2031"), []string{"expires_at"}, []string{longer}},
		{"an earlier start", annsFile, edited("2020", "2019"), []string{"issued_at"}, []string{longer}},
		{"another holder", annsFile, edited("Ann", "Bo"), []string{`holder_name: "Ann" > "Bo"`}, []string{"its holder"}},
		{"a public name", annsFile, edited(",no,", ",yes,"), []string{"holder_public"}, []string{"name public"}},
		{
			"fewer columns", annsFile,
			"kind,id,status,title,issuer,issued_at\ncredential,c-1,valid,Weldng,College,2020-01-05",
			[]string{`expires_at: "2021-01-05T00:00:00+00:00" > `, `holder_name: "Ann" > `},
			[]string{longer, "its holder"},
		},
		{"no end", with(agent, `"valid_until":"2021-01-01"`), agent, []string{"valid_until"}, []string{longer}},
		{"no expiring link", expiringAttestation + with(agent, link), agent, []string{"attestation_id"}, []string{longer}},
		{"no revoked link", revokedAttestation + with(product, link), product, []string{"attestation_id"}, []string{longer}},
		{"a reused tag", product, strings.Replace(product, `"C"`, `"D"`, 1), []string{"creator"}, []string{"its creator"}},
		{
			"a revocation", product, with(product, `"revoked_at":"2021-01-01"`),
			[]string{`revoked_at:  > "2021-01-01"`, "revocation_reason"}, nil,
		},
		{
			"a claim's test without its end", with(claimAsJSON, `"expires_at":"2021-01-01"`), claimAsJSON,
			[]string{`expires_at: "2021-01-01" > `}, []string{longer},
		},
		{
			"the end of a long text", with(agent, `"notes":"`+longText+`a"`), with(agent, `"notes":"`+longText+`b"`),
			[]string{"notes: …" + strings.Repeat("é", 40) + `a" > …`}, nil,
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
				r := rt.Open(t, place, c.stored)
				// The real import finds the same changes only if the dry run has stored none.
				for _, dryRun := range []bool{true, false} {
					changes, warnings := changesOf(t, r, c.imported, dryRun)
					if !slices.EqualFunc(changes, c.changes, strings.HasPrefix) {
						t.Errorf("dry run %v: got the changes %q", dryRun, changes)
					}
					if !slices.EqualFunc(warnings, c.warnings, strings.Contains) {
						t.Errorf("dry run %v: got the warnings %q", dryRun, warnings)
					}
				}
			})
		})
	}
}

// numbered repeats a row, with each number from 1 to count in place of its %d.
func numbered(row string, count int) string {
	var rows strings.Builder
	for n := range count {
		fmt.Fprintf(&rows, row, n+1)
	}
	return rows.String()
}

func TestEveryOneOfManyChangesIsShown(t *testing.T) {
	file := credentialHeader + numbered(strings.Replace(annsCredential, "c-1", "c-%d", 1), 100)
	r := rt.Open(t, rt.SQLite(t), file)
	changes, warnings := changesOf(t, r, strings.ReplaceAll(file, "Ann", "Bo"), false)
	if len(changes) != 100 || len(warnings) != 100 {
		t.Errorf("got %d changes and %d warnings", len(changes), len(warnings))
	}
}

func TestAnIDIsNotReusedWithinAFile(t *testing.T) {
	r := rt.Open(t, rt.SQLite(t), annsFile)
	imports(t, r, annsFile+annsCredential)
	got := rt.Import(t, r, annsFile+strings.Replace(annsCredential, "Ann", "Bo", 1))
	if len(got.Problems) != 1 || !strings.HasPrefix(got.Problems[0], "line 3: an earlier line gives") {
		t.Errorf("got %+v", got)
	}
}

func TestLikeProblemsAreGrouped(t *testing.T) {
	noTitle := numbered("credential,c-%d,valid,,College,2020-01-05,Ann,no,\n", 3000)
	got := rt.Import(t, rt.Open(t, rt.SQLite(t), ""), credentialHeader+noTitle+strings.Replace(annsCredential, "valid", "ok", 1))

	want := []string{
		"line 11: title is missing",
		`line 3002: status is "ok"`,
		"2990 more records (lines 12-3001): title is missing",
	}
	if len(got.Problems) != 12 || !slices.EqualFunc(got.Problems[9:], want, strings.HasPrefix) {
		t.Errorf("got %.500q", got.Problems)
	}
	refusal, ok := errors.AsType[*importer.RefusedError](got.Err)
	if !ok || refusal.Problems != 3001 || !slices.Equal(refusal.Kinds, []record.Kind{record.KindCredential}) {
		t.Errorf("got %#v", got.Err)
	}
}

func TestUnlikeProblemsAreBoundedToo(t *testing.T) {
	lines := numbered(`{"kind":"agent","agent_id":"a","verdict":"unknown","valid_from":"2020-01-01","m%d":1}`+"\n", 1000)
	got := rt.Import(t, rt.Open(t, rt.SQLite(t), ""), lines)
	if len(got.Problems) != 61 || !strings.HasPrefix(got.Problems[60], "940 more records") {
		t.Errorf("got %d problems", len(got.Problems))
	}
}

func TestManyLikeWarningsHideNoOther(t *testing.T) {
	residue := numbered(strings.Replace(annsCredential, "c-1", "%d.0", 1), 100)
	got := rt.Import(t, rt.Open(t, rt.SQLite(t), ""), credentialHeader+residue+strings.Replace(annsCredential, "2021", "2019", 1))
	if len(got.Warnings) != 12 || !strings.Contains(got.Warnings[10], "ends before it starts") {
		t.Errorf("got %q", got.Warnings)
	}
}

func TestAHarmlessShortRowWarns(t *testing.T) {
	const header = "kind,id,status,title,issuer,issued_at,expires_at,holder_name\n"
	r := rt.Open(t, rt.SQLite(t), "")
	imports(t, r, header+"credential,c-1,valid,T,I,2020-01-05,2021-01-05\n", "line 2: 7 cells under a header of 8")
	imports(t, r, header+"credential,c-1,valid,T,I,2020-01-05,2021-01-05,\n")
	rt.Says(t, r, record.KindCredential, "c-1", `"status":"expired"`)
}

func TestSpreadsheetResidueWarns(t *testing.T) {
	r := rt.Open(t, rt.SQLite(t), "")
	product := func(id string) string {
		return `{"kind":"product","tag_id":"` + id + `","status":"authentic","name":"N","creator":"C"}`
	}
	for id, want := range map[string]string{
		"'20260000000000017": "apostrophe",
		"104.0":              "decimal zeros",
		"104,00":             "decimal zeros",
		"1,204":              "thousands",
		"=104":               "formula",
		"1.2E11":             "rounded",
		"20260000000000100":  "15 digits",
		"5-Jan":              "date",
		"nan":                "missing value",
	} {
		imports(t, r, product(id), want)
		imports(t, r, "kind;agent_id;verdict;valid_from\nagent;"+id+";verified;2020-01-01", want)
		rt.Says(t, r, record.KindProduct, id, `"tag_id":"`+id+`"`)
	}
	imports(t, r, product("1.2E+11"), "rounded")
	imports(t, r, strings.Replace(product("p"), `"N"`, `"#N/A"`, 1), `name "#N/A" is a formula's error`)
	for _, id := range []string{"104", "00104", "v1.0", "1.01", "o'brien-1", "20260000000000017", "12e45", "5-Janus"} {
		imports(t, r, product(id))
	}
}

func TestGarbledTextWarnsWithoutBeingQuoted(t *testing.T) {
	withName := func(name string) string {
		return `{"kind":"product","tag_id":"p","status":"authentic","name":"` + name + `","creator":"C"}`
	}
	for _, name := range []string{"Jos\uFFFD", "JosÃ©", "Åukasz Å»ak", "Ð˜Ð²Ð°Ð½", "Oâ€™Neil", "Nguyá»…n"} {
		got := imports(t, rt.Open(t, rt.SQLite(t), ""), withName(name), "name has letters that a wrong encoding")
		if strings.Contains(got.Warnings[0], name) {
			t.Errorf("the warning quotes the name: %s", got.Warnings[0])
		}
	}
	for _, name := range []string{"José", "SÃO JOÃO", "JOSÉ’S", "Åsa Ängel", "Иван", "„Gruß“", "Câmara"} {
		imports(t, rt.Open(t, rt.SQLite(t), ""), withName(name))
	}
}
