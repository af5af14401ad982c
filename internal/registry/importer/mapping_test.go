package importer

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// mapped returns options that are written with | between them, as in "id=No|set status=valid|unmapped".
func mapped(text string) (Options, error) {
	var options Options
	var columns, constants []string
	for option := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' }) {
		switch name, value, _ := strings.Cut(option, " "); name {
		case "set":
			constants = append(constants, value)
		case "ignore":
			options.Ignore = append(options.Ignore, value)
		case "unmapped":
			options.IgnoreUnmapped = true
		case "sheet":
			options.Sheet = value
		default:
			columns = append(columns, option)
		}
	}
	var err error
	options.Mapping, err = ParseMapping(columns, constants, options)
	return options, err
}

// A reading is all that comes of a file before anything is stored. Each text has a line for each item.
type reading struct {
	records, problems, warnings string
	suggestion                  *Suggestion
}

func readWith(file string, options Options) reading {
	var got reading
	for row := range readRows(strings.NewReader(file), options) {
		item, problems := row.parse(options.Kind, time.Now())
		doubts := row.doubts
		switch {
		case row.err != nil || problems != nil:
			got.problems += Notice{Line: row.line, Sheet: row.sheet, Problems: problems, Err: row.err}.Error() + "\n"
		case row.remarks == nil:
			got.records += string(item.Export())
		}
		if row.remarks != nil {
			doubts = row.remarks.warnings
			got.suggestion = row.remarks.suggestion
		}
		for _, doubt := range doubts {
			got.warnings += doubt.Text + "\n"
		}
	}
	return got
}

func readMapped(t *testing.T, file, flags string) reading {
	t.Helper()
	options, err := mapped(flags)
	if err != nil {
		t.Fatal(err)
	}
	return readWith(file, options)
}

// An outcome is what a reading must hold. Where it names no problem or no warning, there must be none.
type outcome struct{ record, problem, warning string }

func (want outcome) check(t *testing.T, got reading) {
	t.Helper()
	holds := func(text, part string) bool { return strings.Contains(text, part) && (part != "" || text == "") }
	if !strings.Contains(got.records, want.record) || !holds(got.problems, want.problem) ||
		want.problem == "" && !holds(got.warnings, want.warning) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

const (
	constantsButStatus = "set kind=credential|set title=T|set issuer=I|set issued_at=2020-01-05|"
	// allButID leaves a credential in need of only its id.
	allButID = constantsButStatus + "set status=valid|"
	anAgent  = "set kind=agent|set verdict=verified|set valid_from=2020-01-05|"
)

func TestMappedColumns(t *testing.T) {
	for name, test := range map[string]struct {
		file, flags string
		want        outcome
	}{
		"case and spaces": {"Diploma  No\n7", "ID = diploma_no", outcome{record: `"id":"7"`}},
		"title rows":      {"Awards\nNo\nNo;A\n7;x", "id=No|holder_name=A", outcome{record: `"holder_name":"x"`}},
		"a join":          {"id,A,B,C\n7,x,,z", "holder_name=A + B+C", outcome{record: `"holder_name":"x z"`}},
		"an empty join": {
			"id,A,B,C\n7,,,z", "holder_name=A+B|ignore C", outcome{record: `"verification_url":"","holder_public"`},
		},
		"+ and = in names": {
			"id,C++,a=b\n7,x,y", "holder_name=C+++a=b", outcome{record: `"holder_name":"x y"`},
		},
		"a whole name first": {
			"id,A,B,A+B\n7,x,y,z", "holder_name=A+B|ignore A|ignore B", outcome{record: `"holder_name":"z"`},
		},
		"a joined list": {"id,A,B\n7,\"x, y\",", "assessed_skills=A+B", outcome{record: `["x, y"]`}},
		"a joined date": {
			"id,A,B\n7,2030-01-05,9:30", "expires_at=A+B", outcome{record: "2030-01-05T09:30:00"},
		},
		"a joined id":         {"A,B\n1,2", "id=A+B", outcome{problem: "id cannot be a join"}},
		"one for two":         {"No\n7", "id=No|holder_name=No", outcome{record: `"holder_name":"7"`}},
		"another kind's name": {"id,Name\n7,x", "holder_name=Name", outcome{record: `"holder_name":"x"`}},
		"constants": {
			"id,holder_name\n7,x", "set holder_public=Yes|set assessed_skills=a=1; b|set expires_at=25 Jan 2030",
			outcome{record: `"2030-01-25T00:00:00+00:00","assessed_skills":["a=1","b"],"verification_url":"",` +
				`"holder_name":"x","holder_public":true`},
		},
		"an absent header": {
			"id,First,Last\n7,x,y", "holder_name=First+Lst", outcome{problem: `no column is named "Lst"`},
		},
		"a bare +": {
			"id,First,\n7,x,", "holder_name=First+", outcome{problem: "needs a header on both sides"},
		},
		"duplicates":       {"id,A,a \n7,x,y", "holder_name=A_", outcome{problem: "several columns are named"}},
		"an unused column": {"id,Room\n7,x", "", outcome{problem: `a member named "Room"`}},
		"no id":            {"First,Last\nx,y", "holder_name=First+Last", outcome{problem: "no column gives id"}},
		"an overridden column": {
			"id,Status\n7,revoked", "unmapped", outcome{problem: `also has the column "Status"`},
		},
		"a mapped field's own column": {"ID,No\n1,7", "id=No|unmapped", outcome{problem: `also has the column "ID"`}},
		"that column ignored":         {"ID,No\n1,7", "id=No|ignore id", outcome{record: `"id":"7"`}},
		"a short row": {
			"id,A,Ends\n7,2021-01-05", "holder_name=A|expires_at=Ends", outcome{problem: "could be expires_at"},
		},
		"above the header": {
			"6,x\nid,A\n7,y", "holder_name=A", outcome{problem: "stands above the header"},
		},
		"totals": {
			"A,id\nx,7\nTotal,1", "holder_name=A", outcome{problem: "line 3: the row seems to hold totals"},
		},
		"totals as an id": {
			"id,A\n7,x\nTotal,one", "holder_name=A", outcome{problem: "seems to hold totals"},
		},
		"no totals": {"A,id\nSum Example,7", "holder_name=A", outcome{record: "Sum Example"}},
		"a last note": {
			"id,A\n7,x\nConfidential,", "holder_name=A", outcome{warning: "has only one value"},
		},
		"JSON":            {object, "", outcome{problem: ErrNotATable.Error()}},
		"a sheet of text": {"id\n7", "sheet S", outcome{problem: ErrNotAWorkbook.Error()}},
	} {
		t.Run(name, func(t *testing.T) { test.want.check(t, readMapped(t, test.file, allButID+test.flags)) })
	}
}

func TestAMappedColumnKeepsItsOwnMeaning(t *testing.T) {
	got := readMapped(t, "agent_id,valid_until\na,2021-01-05", anAgent+"notes=valid_until")
	outcome{record: `"valid_until":"2021-01-05T`}.check(t, got)
}

func TestBadMappingsAreRefused(t *testing.T) {
	for flags, want := range map[string]string{
		"id":                        "must start with a field's name",
		"set expires_at=":           "nothing follows",
		"set issuer=" + Placeholder: "still to be replaced",
		"id=A|ID=B":                 "id is given twice",
		"title=A|set title=B":       "title is given twice",
		"expirse_at=A":              "did you mean expires_at?",
		"holder=A":                  "did you mean holder_name?",
		"id=SKU|set kind=product":   "did you mean tag_id?",
		"Programme=title":           "as in title=Programme",
		"colour=A|set kind=agent":   "the fields are agent_id,",
		"set kind=diploma":          "must be one of credential",
		"set status=Awarded":        "must be one of valid",
		"set holder_public=perhaps": "true or false",
		"set issued_at=01/02/2026":  "is ambiguous",
		"set scope=[]":              "must be an object",
		"set title=\xff":            "not valid JSON",

		"set status=valid|set kind=product": "must be one of authentic",
	} {
		if _, err := mapped(flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", flags, err)
		}
	}
}

func TestALeftOutColumnThatMayEndARecordWarns(t *testing.T) {
	for column, want := range map[string]string{
		"Room,12":                   "",
		"Notes,fine":                "",
		"Born,1999-01-05":           "",
		"Student No,29990105":       "",
		"State,CA":                  "",
		"Expiry,":                   "",
		"Expiry,2021-01-05":         "an expiry",
		"ValidThrough,2021":         "an expiry",
		"Date (expiry),2021-01-05":  "an expiry",
		"End Date,2021-01-05":       "an expiry",
		"Gültig bis,5.1.2021":       "an expiry",
		"Review,05/01/2999":         "in the future",
		"Revoked?,Y":                "a revocation",
		"Date Withdrawn,2021-01-05": "a revocation",
		"Award Status,X":            "a status",
		"Graduated,No":              "a status",
		"Graduated,2021-01-05":      "",
		"Active,0":                  "a status",
		"Remarks,degree rescinded":  `"degree rescinded" on line 2`,
		"Remarks,Not awarded":       "a status",
	} {
		name, value, _ := strings.Cut(column, ",")
		got := readMapped(t, "id,holder_name,"+name+"\n7,x,"+value, allButID+"unmapped")
		list, concern, _ := strings.Cut(got.warnings, "\n")
		if got.records == "" || !strings.HasSuffix(list, `"`+name+`"`) ||
			!strings.Contains(concern, want) || want == "" && concern != "" {
			t.Errorf("%s: got %+v", column, got)
		}
	}
}

func TestAColumnWithAFieldsNameIsNotLeftOut(t *testing.T) {
	outcome{record: "2021-01-05"}.check(t, readMapped(t, "id,Expires At\n7,2021-01-05", allButID+"unmapped"))
	outcome{problem: `"valid_until" is not a member`}.
		check(t, readMapped(t, "id,Valid Until\n7,2021-01-05", allButID+"unmapped"))
}

func TestAConstantYesBesideAStatusThatIsLeftOut(t *testing.T) {
	for _, test := range []struct {
		header, first, second, flag string
		want                        outcome
	}{
		{"Status", "Awarded", "Passed", "ignore status", outcome{record: "valid"}},
		{"Status", "Awarded", "Held", "ignore status", outcome{problem: `"Awarded", "Held"`}},
		{"Status", "Awarded", "", "ignore status", outcome{problem: "is empty in some rows"}},
		{"Award Status", "Withdrawn", "Withdrawn", "unmapped", outcome{problem: `"Withdrawn" on line 2`}},
		{"Status", "Full time", "Part time", "ignore status", outcome{warning: "check those rows"}},
		{"Library Status", "Active", "Inactive", "ignore library status", outcome{warning: "check those rows"}},
		{"State", "CA", "WA", "ignore state", outcome{record: "valid"}},
	} {
		file := "id,holder_name," + test.header + "\n7,Ann," + test.first + "\n8,Bo," + test.second
		test.want.check(t, readMapped(t, file, allButID+test.flag))
	}
}

// FuzzMapping checks that no header or mapping makes the reader, or its guessing, fail or accept a bad record.
func FuzzMapping(f *testing.F) {
	f.Add("No,First,Last,Status\n7,a,b,Awarded\nTotal,1", allButID+"id=No|holder_name=First+Last|unmapped")
	f.Add("Kind;SKU;Item;Maker;\nproduct;1;a;b;c", "kind=Kind|name=Itme+")
	f.Fuzz(func(t *testing.T, file, flags string) {
		options, err := mapped(flags)
		if err != nil {
			return
		}
		for line := range strings.Lines(readWith(file, options).records) {
			if again := read(line, Options{}); !slices.Equal(again, []string{line}) {
				t.Errorf("%s came back as %s", line, again)
			}
		}
	})
}
