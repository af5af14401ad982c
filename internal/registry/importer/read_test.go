package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// read returns each record of a file as it would be exported, or else its problem.
func read(text string, options Options) (lines []string) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for row := range readRows(strings.NewReader(text), options) {
		if row.remarks != nil && row.err == nil && row.problems == nil {
			continue
		}
		item, problems := row.parse(options.Kind, now)
		if row.err != nil || problems != nil {
			lines = append(lines, Notice{Line: row.line, Problems: problems, Err: row.err}.Error())
		} else {
			lines = append(lines, string(item.Export()))
		}
	}
	return lines
}

// One credential, as JSON and as a row of a table.
const (
	object = `{"kind":"credential","id":"007","status":"valid","title":"Löten, 2","issuer":"Example",` +
		`"holder_public":true,"holder_name":"A \"B\" }","issued_at":"2026-01-25T00:00:00+00:00",` +
		`"assessed_skills":["a","b"]}`
	header = "kind,id,status,title,issuer,holder_public,holder_name,issued_at,assessed_skills\n"
	cells  = `credential,007,valid,"Löten, 2",Example,true,"A ""B"" }",2026-01-25,a;b` + "\n"
)

// accepted is how the result of read starts for a record without a problem.
const accepted = "{"

func objectWith(member string) string { return strings.Replace(object, "{", "{"+member+",", 1) }

func cellsWith(oldAndNew ...string) string { return strings.NewReplacer(oldAndNew...).Replace(cells) }

func TestEveryWayOfSavingGivesTheSameRecords(t *testing.T) {
	want := slices.Repeat(read(object, Options{}), 2)
	if len(want) != 2 || !strings.HasPrefix(want[0], accepted) {
		t.Fatal(want)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(object + "\r\n" + object)
	spreadsheet := "\uFEFF[Draft] Awards;;\r\nIssuer;Example\r\n;;\r\n" +
		"Kind;ID;Status;Title;Issuer;Holder Public;Holder Name;Issued At;Assessed Skills;\r\n" +
		strings.Repeat(`Credential;007;VALID;Löten, 2; Example ;WAHR;"A ""B"" }";25.01.2026;a, b;`+"\r\n;;;\r\n", 2)
	for name, text := range map[string]string{
		"lines":           "\uFEFF" + object + "\r\n\r\n" + object,
		"UTF-16":          utf16,
		"an array":        " [" + object + " , " + object + "]\n",
		"indented":        strings.ReplaceAll("[\n"+object+",\n"+object+"\n]", `,"`, ",\n  \""),
		"CSV":             header + cells + cells,
		"Windows-1252":    strings.ReplaceAll(header+cells+cells, "ö", "\xf6"),
		"a spreadsheet's": spreadsheet,
	} {
		if got := read(text, Options{}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

// A readCase is a file, and how each line of the result of read must start.
type readCase struct {
	text string
	want []string
}

func checkReadCases(t *testing.T, options Options, cases map[string]readCase) {
	t.Helper()
	for name, c := range cases {
		if got := read(c.text, options); !slices.EqualFunc(got, c.want, strings.HasPrefix) {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}

func TestEachBadRecordOfJSONIsNamed(t *testing.T) {
	lines := []string{`{"kind":"credential","id":"cut`, object, "hello", `{"kind":"planet"}`, `{"a":1,"a":2}`, object[:40]}
	checkReadCases(t, Options{}, map[string]readCase{
		"lines": {strings.Join(lines, "\n"), []string{
			"line 1: not valid JSON", accepted, "line 3: not valid JSON", `line 4: kind is "planet"`,
			"line 5: not valid JSON", "line 6: not valid JSON",
		}},
		"an array": {
			"[" + object + ",\n7,\n" + object + "]\n]",
			[]string{accepted, "line 2: a record must be an object", accepted, "line 4: text follows"},
		},
		"too large": {
			`{"a":"` + strings.Repeat("x", maxRecord) + "\"}\n" + object,
			[]string{"line 1: the record is over the limit", accepted},
		},
		"bare CRs":         {object + "\rhello\r" + object, []string{accepted, "line 2: not valid JSON", accepted}},
		"a cut array":      {"[\n" + object, []string{accepted, "line 2: the array needs"}},
		"a misspelt name":  {objectWith(`"expires":"2020-01-01"`), []string{`line 1: "expires" is not a member`}},
		"a newer export":   {objectWith(`"schema":"assay.export/2"`), []string{`line 1: schema is "assay.export/2"`}},
		"a bad first line": {"hello\n" + object, []string{"line 1: not valid JSON", accepted}},
	})
}

func TestEachBadRowOfATableIsNamed(t *testing.T) {
	checkReadCases(t, Options{Kind: "credential"}, map[string]readCase{
		"cells": {
			header + cellsWith("007", "1.23E+11") + cellsWith("true", "perhaps") + cells + cellsWith("a;b", "a,b"),
			[]string{`line 2: id "1.23E+11" is a number`, `line 3: holder_public "perhaps"`, accepted, "line 5: 10 cells"},
		},
		"a bad date and more": {
			header + cellsWith("2026-01-25", "never", "valid", "fine"),
			[]string{`line 2: issued_at "never" is not a date; write it as YYYY-MM-DD; status is "fine"`},
		},
		"JSON in a cell": {
			"kind,tag_id,status,name,creator,provenance\nproduct,t,authentic,n,c,\"[\n{\"\"event\"\":1}\n]\"\n",
			[]string{accepted},
		},
		"a rounded id":      {header + cellsWith("007", "1.23457e+15"), []string{`line 2: id "1.23457e+15" is a number`}},
		"no status column":  {"id,title,issuer,issued_at\nc-1,T,I,2026-01-25\n", []string{"line 2: status is missing"}},
		"a misspelt column": {"Expiry," + header, []string{`line 1: no kind of record has a member named "Expiry"`}},
		"a repeated column": {"ID," + header, []string{"line 1: several columns are named id"}},
		"no header":         {cells, []string{"no row names the needed columns"}},
	})
}

func TestAShortRowThatCouldHaveLostItsEndIsRefused(t *testing.T) {
	const (
		credentials = "id,status,title,issuer,issued_at,holder_name,expires_at\nc,valid,T,I,2020-01-05,"
		mixed       = "kind,tag_id,agent_id,status,verdict,name,creator,valid_from,valid_until\n"
		products    = "kind;tag_id;status;name;creator;description;revoked_at\nproduct;p;authentic;N;C;"
		claims      = "kind,claim_text,verdict,tested_at,findings_summary,expires_at\nattestation,x,verified,2020-01-05,"
	)
	couldBe := func(cells int, member string) []string {
		const format = "line 2: %d cells under a header of %d, and the missing one could be %s"
		return []string{fmt.Sprintf(format, cells, cells+1, member)}
	}
	checkReadCases(t, Options{Kind: "credential"}, map[string]readCase{
		"an expiry as the holder":         {credentials + "2021-01-05", couldBe(6, "expires_at")},
		"an expiry that is left empty":    {credentials + "Ann,", []string{accepted}},
		"a revocation as the description": {products + "2021-01-05", couldBe(6, "revoked_at")},
		"a revocation that is left empty": {products + "D;", []string{accepted}},
		"an expiry as the findings":       {claims + "2021-01-05", couldBe(5, "expires_at")},
		"an agent":                        {mixed + "agent,,a,,verified,,,2021-01-05", couldBe(8, "valid_until")},
		"a product, which has no end":     {mixed + "product,p,,authentic,,N,C", []string{accepted}},
	})
}

func TestIgnore(t *testing.T) {
	want := read(object, Options{})
	for _, text := range []string{"Room," + header + "12," + cells, objectWith(`"room":12`)} {
		if got := read(text, Options{Ignore: []string{"room"}}); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
		if slices.Equal(read(text, Options{}), want) {
			t.Errorf("room was left out unasked in %q", text)
		}
	}
}

// FuzzImport checks that whatever is accepted survives an export unchanged, and that
// no problem can control a terminal.
func FuzzImport(f *testing.F) {
	f.Add(object + "\n" + `{"kind":"agent","agent_id":"a","verdict":"unknown","valid_from":"2026-W01","scope":{"n":1e16}}`)
	f.Add(`[{"kind":"attestation","claim_text":"x","verdict":"verified","tested_at":"20260101",` +
		`"findings_summary":"y","revoked_at":"2026-01-02"}]`)
	f.Add(header + cells)
	f.Add("kind;tag_id;status;name;creator;provenance\nproduct;t;authentic;n;c;[{}]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range read(text, Options{}) {
			if strings.Contains(line, "\x1b") {
				t.Errorf("%q holds an escape", line)
			}
			if strings.HasPrefix(line, accepted) && !slices.Equal(read(line, Options{}), []string{line}) {
				t.Errorf("%s came back as %s", line, read(line, Options{}))
			}
		}
	})
}

func TestAVeryWideTableGetsAShortMessage(t *testing.T) {
	const columns = 10_000
	unknownNames := strings.Repeat("x,", columns) + header
	unnamedCells := strings.Repeat(",", columns) + header + strings.Repeat("x,", columns) + cells
	for _, text := range []string{unknownNames, unnamedCells} {
		if got := read(text, Options{}); len(got) != 1 || !strings.HasPrefix(got[0], "line") || len(got[0]) > 2000 {
			t.Errorf("got %.300q", got)
		}
	}
}
