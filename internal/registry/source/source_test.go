package source

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// read returns each record as it would be exported, or its problem.
func read(text string, options Options) (lines []string) {
	for row := range Rows(strings.NewReader(text), options) {
		if item, err := row.Item("", now); err != nil {
			lines = append(lines, err.Error())
		} else {
			lines = append(lines, string(item.Export()))
		}
	}
	return lines
}

const (
	object = `{"kind":"credential","id":"007","status":"valid","title":"Löten, 2","issuer":"Example","holder_public":true,` +
		`"holder_name":"A \"B\" }","issued_at":"2026-01-25T00:00:00+00:00","assessed_skills":["a","b"]}`
	header = "kind,id,status,title,issuer,holder_public,holder_name,issued_at,assessed_skills\n"
	cells  = `credential,007,valid,"Löten, 2",Example,true,"A ""B"" }",2026-01-25,a;b` + "\n"
)

func TestEveryWayOfSavingGivesTheSameRecords(t *testing.T) {
	want := slices.Repeat(read(object, Options{}), 2)
	if len(want) != 2 || !strings.HasPrefix(want[0], "{") {
		t.Fatal(want)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(object + "\r\n" + object)
	for name, text := range map[string]string{
		"lines":        "\uFEFF" + object + "\r\n\r\n" + object,
		"UTF-16":       utf16,
		"an array":     " [" + object + " , " + object + "]\n",
		"indented":     strings.ReplaceAll("[\n"+object+",\n"+object+"\n]", `,"`, ",\n  \""),
		"CSV":          header + cells + cells,
		"Windows-1252": strings.ReplaceAll(header+cells+cells, "ö", "\xf6"),
		"a spreadsheet's": "\uFEFF[Draft] Awards;;\r\nIssuer;Example\r\n;;\r\nKind;ID;Status;Title;Issuer;Holder Public;Holder Name;Issued At;Assessed Skills;\r\n" +
			strings.Repeat(`Credential;007;VALID;Löten, 2; Example ;WAHR;"A ""B"" }";25.01.2026;a, b;`+"\r\n;;;\r\n", 2),
	} {
		if got := read(text, Options{}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEachBadLineIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"lines": {
			`{"kind":"credential","id":"cut` + "\n" + object + "\nhello\n" + `{"kind":"planet"}` + "\n" + `{"a":1,"a":2}` + "\n" + object[:40],
			[]string{"line 1: not valid JSON", "{", "line 3: not valid JSON", `line 4: kind is "planet"`, "line 5: not valid JSON", "line 6: not valid JSON"},
		},
		"an array":        {"[" + object + ",\n7,\n" + object + "]\n]", []string{"{", "line 2: a record must be an object", "{", "line 4: text follows"}},
		"a cut array":     {"[\n" + object, []string{"{", "line 2: the array needs"}},
		"too large":       {`{"a":"` + strings.Repeat("x", maxRecord) + "\"}\n" + object, []string{"line 1: the record is over the limit", "{"}},
		"a misspelt name": {strings.Replace(object, `"id"`, `"expires":"2020-01-01","id"`, 1), []string{`line 1: "expires" is not a member`}},
		"a newer export":  {strings.Replace(object, `"id"`, `"schema":"assay.export/2","id"`, 1), []string{`line 1: schema is "assay.export/2"`}},
		"cells": {
			header + strings.Replace(cells, "007", "1.23E+11", 1) + strings.Replace(cells, "true", "perhaps", 1) + cells + strings.Replace(cells, "a;b", "a,b", 1),
			[]string{`line 2: id "1.23E+11" is a number`, `line 3: holder_public "perhaps"`, "{", "line 5: 10 cells"},
		},
		"a rounded id": {header + strings.Replace(cells, "007", "1.23457e+15", 1), []string{`line 2: id "1.23457e+15" is a number`}},
		"a bad date and more": {
			header + strings.NewReplacer("2026-01-25", "never", "valid", "fine").Replace(cells),
			[]string{`line 2: issued_at "never" is not a date; write it as YYYY-MM-DD; status is "fine"`},
		},
		"a bad first line":  {"hello\n" + object, []string{"line 1: not valid JSON", "{"}},
		"JSON in a cell":    {"kind,tag_id,status,name,creator,provenance\nproduct,t,authentic,n,c,\"[\n{\"\"event\"\":1}\n]\"\n", []string{"{"}},
		"a misspelt column": {"Expiry," + header, []string{`line 1: no kind of record has a member named "Expiry"`}},
		"a repeated column": {"ID," + header, []string{"line 1: several columns are named id"}},
		"no header":         {cells, []string{"no row names the needed columns"}},
	} {
		if got := read(c.text, Options{}); !slices.EqualFunc(got, c.want, strings.HasPrefix) {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}

func TestAMissingStatusColumnIsNamed(t *testing.T) {
	var problems []string
	for row := range Rows(strings.NewReader("id,title,issuer,issued_at\nc-1,T,I,2026-01-25\n"), Options{}) {
		if _, err := row.Item("credential", now); err != nil {
			problems = append(problems, err.Error())
		}
	}
	if len(problems) != 1 || !strings.HasPrefix(problems[0], "line 2: status is missing") {
		t.Errorf("got %q", problems)
	}
}

func TestIgnore(t *testing.T) {
	want := read(object, Options{})
	for _, text := range []string{"Room," + header + "12," + cells, strings.Replace(object, "{", `{"room":12,`, 1)} {
		if got := read(text, Options{Ignore: []string{"room"}}); !slices.Equal(got, want) || slices.Equal(read(text, Options{}), want) {
			t.Errorf("got %q", got)
		}
	}
}

func TestDates(t *testing.T) {
	for _, c := range []struct {
		cell  string
		order DateOrder
		want  string
	}{
		{"25/01/2026", "", "2026-01-25T00:00:00+00:00"},
		{"1/25/2026 12:30 AM", "", "2026-01-25T00:30:00+00:00"},
		{"3.3.2026 14:05:09", "", "2026-03-03T14:05:09+00:00"},
		{"2026/2/1", "", "2026-02-01T00:00:00+00:00"},
		{"Sunday, February 1st, 2026", "", "2026-02-01T00:00:00+00:00"},
		{"01-Feb-2026", MonthFirst, "2026-02-01T00:00:00+00:00"},
		{"2026-02-01 10:00+02:00", "", "2026-02-01T10:00:00+02:00"},
		{"01/02/2026", DayFirst, "2026-02-01T00:00:00+00:00"},
		{"01/02/2026", MonthFirst, "2026-01-02T00:00:00+00:00"},
		{"01/02/2026", "", "1 February or 2 January"},
		{"01.02.2026", "", "ambiguous"},
		{"25/01/26", DayFirst, "no century"},
		{"25/01/2026", MonthFirst, "not in the calendar"},
		{"31/02/2026", "", "not in the calendar"},
		{"46047", "", "day number"},
		{"never", "", "not a date"},
	} {
		got, err := readDate(c.cell, c.order)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && got != c.want {
			t.Errorf("%q, %q: got %q, %v; want %q", c.cell, c.order, got, err, c.want)
		}
	}
}

// FuzzImport holds that whatever is accepted survives an export unchanged, and that
// no problem can control a terminal.
func FuzzImport(f *testing.F) {
	f.Add(object + "\n" + `{"kind":"agent","agent_id":"a","verdict":"unknown","valid_from":"2026-W01","scope":{"n":1e16}}`)
	f.Add(`[{"kind":"attestation","claim_text":"x","verdict":"verified","tested_at":"20260101","findings_summary":"y","revoked_at":"2026-01-02"}]`)
	f.Add(header + cells)
	f.Add("kind;tag_id;status;name;creator;provenance\nproduct;t;authentic;n;c;[{}]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range read(text, Options{}) {
			if strings.Contains(line, "\x1b") {
				t.Errorf("%q holds an escape", line)
			}
			if strings.HasPrefix(line, "{") && !slices.Equal(read(line, Options{}), []string{line}) {
				t.Errorf("%s came back as %s", line, read(line, Options{}))
			}
		}
	})
}
