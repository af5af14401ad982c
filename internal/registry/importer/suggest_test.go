package importer

import (
	"slices"
	"strings"
	"testing"
)

// written returns a suggestion in the form that mapped reads.
func (s *Suggestion) written() string {
	options := slices.Clone(s.Columns)
	if s.Kind != "" {
		options = append(options, "set kind="+string(s.Kind))
	}
	for _, constant := range s.Constants {
		options = append(options, "set "+constant)
	}
	for _, name := range s.Ignore {
		options = append(options, "ignore "+name)
	}
	if s.IgnoreUnmapped {
		options = append(options, "unmapped")
	}
	return strings.Join(options, "|")
}

func TestTheSuggestionImportsATypicalExport(t *testing.T) {
	for name, test := range map[string]struct{ file, given, want string }{
		"a college": {
			"Graduates\nStudent ID,Diploma No.,Title,Surname,Given Name,Programme,Date Awarded,Expiry Date,College\n" +
				"1,d1,Ms,Example,Ann,Law,2026-01-05,2029-01-05,Example", "",
			"id=Diploma No.|title=Programme|issuer=College|issued_at=Date Awarded|holder_name=Given Name+Surname|" +
				"expires_at=Expiry Date|set kind=credential|set status=valid|ignore Title|unmapped",
		},
		"a training system": {
			"ID;CertificateNumber;Name;CourseName;Awarded;CompletionDate;Status;Valid Until\n" +
				"1;c1;Ann;Law;yes;2026-01-05;Passed;2029-01-05", "set issuer=Example",
			"id=CertificateNumber|title=CourseName|issued_at=CompletionDate|holder_name=Name|expires_at=Valid Until|" +
				"set kind=credential|set issuer=Example|set status=valid|ignore Status|ignore ID|unmapped",
		},
		"a shop": {
			"SKU,Serial #,Title,Vendor,Kind,Description,Price\nm,s1,Mug,Kiln,pottery,Blue,12", "",
			"tag_id=Serial #|name=Title|creator=Vendor|set kind=product|set status=authentic|ignore Kind|unmapped",
		},
		"agents": {
			"Agent Name,Agent ID,Status,Start Date,End Date,Comments\nA,a1,Not verified,2026-01-05,2027-01-05,x", "",
			"verdict=Status|valid_from=Start Date|valid_until=End Date|notes=Comments|set kind=agent|unmapped",
		},
		"tests": {
			"Claim,Result,Test Date,Findings\nIt floats,verified,2026-01-05,It did", "",
			"claim_text=Claim|verdict=Result|tested_at=Test Date|findings_summary=Findings|set kind=attestation",
		},
		"a misspelt column": {
			"kind,id,status,title,issuer,issued_at,expirse_at\ncredential,1,valid,T,I,2026-01-05,2029-01-05", "",
			"expires_at=expirse_at",
		},
		"a misspelt mapping": {
			"Ref,Who,Whom\n1,Ann,Example", allButID + "id=Ref|holder_name=Who+Whoom",
			"id=Ref|holder_name=Who+Whom|" + strings.TrimSuffix(allButID, "|"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := readMapped(t, test.file, test.given)
			if got.records != "" || got.suggestion == nil || got.suggestion.written() != test.want {
				t.Fatalf("got %+v, %+v", got, got.suggestion)
			}
			if then := readMapped(t, test.file, test.want); then.problems != "" || then.records == "" {
				t.Errorf("following it gave %+v", then)
			}
		})
	}
}

func TestTheSuggestionLeavesOpenWhatItCannotKnow(t *testing.T) {
	const start = "Diploma No,Course,College,Awarded,"
	farDown := strings.Repeat("1,Law,E,2026-01-05,Awarded\n", 500) + "2,Law,E,2026-01-05,Rescinded"
	for file, want := range map[string]struct{ holds, lacks, note string }{
		"Diploma No,Course,Awarded\n1,Law,2026-01-05":  {"set issuer=" + Placeholder, "id=<", "issuer"},
		"Course,College,Awarded\nLaw,E,2026-01-05":     {"id=" + Placeholder, "set id", "header"},
		"Student No,Course,Awarded\n1,Law,2026-01-05":  {"id=Student No", "id=<", "identify a person"},
		start + "Status\n" + farDown:                   {"id=", "set status", `"Awarded", "Rescinded"`},
		start + "Remarks\n" + farDown:                  {"status=" + Placeholder, "set status", "line 502"},
		start + "Revoked\n1,Law,E,2026-01-05,Y":        {"status=" + Placeholder, "set status", "a revocation"},
		start + "Status\n1,L,E,2026-01-05,Pass\n2,L,E": {"id=", "set status", "change the words"},
	} {
		got := readMapped(t, file, "").suggestion
		if got == nil || !strings.Contains(got.written(), want.holds) || strings.Contains(got.written(), want.lacks) ||
			!strings.Contains(strings.Join(got.Notes, "\n"), want.note) {
			t.Errorf("%.80q: got %+v", file, got)
		}
	}
}

func TestTheSuggestionRunsOnlyIfWhatItLeavesOutIsHarmless(t *testing.T) {
	const (
		runs     = ""
		asksYes  = "set status=" + Placeholder
		asksRows = "|status=" + Placeholder
	)
	for columns, want := range map[string]string{
		"Campus,North,South":                      runs,
		"Matrikel,s1042,s1043":                    runs,
		"Date of Birth,2001-01-05,2002-01-05":     runs,
		"Remarks,,":                               runs,
		"Revoked,,":                               runs,
		"Situación,Titulado,Baja":                 asksYes,
		"Uwagi,,skreślony":                        asksYes,
		"状态,有效,撤销":                                asksYes,
		"Flag,1,0":                                asksYes,
		"Public,Y,Y":                              asksYes,
		"Gyldig til,05.01.2021,25.01.2021":        asksYes,
		"Enrolment,Finished,Dropped out":          asksRows,
		"Graduated,Yes,No":                        asksRows,
		"Gyldig til,25.01.2999,25.01.2021":        Placeholder + "=Gyldig til",
		"Valid for (years),3,3":                   Placeholder + "=Valid for (years)",
		"Status;Revoked,valid;N,valid;Y":          Placeholder + "=Revoked",
		"Card Expiry;Award Expiry,2021-01-05;,;x": Placeholder + "=Award Expiry",
	} {
		added := strings.Split(columns, ",")
		file := "Diploma No;Course;College;Conferred;" + added[0] +
			"\n1;Law;E;2020-01-05;" + added[1] + "\n2;Law;E;2020-01-05;" + added[2]
		suggested := readMapped(t, file, "").suggestion.written()
		if _, err := mapped(suggested); (err == nil) != (want == runs) || !strings.Contains(suggested, want) {
			t.Errorf("%s: got %s, which gives %v", columns, suggested, err)
		}
	}
}

func TestTheSuggestedDateOrderNeedsEvidence(t *testing.T) {
	for dates, want := range map[string]DateOrder{
		"2026-02-01,2027-02-25": "",
		"01/02/2026,01/02/2027": Placeholder,
		"01/02/2026,25/02/2027": DayFirst,
		"01/02/2026,02/25/2027": MonthFirst,
	} {
		if got := readMapped(t, "Agent,Start,End\na,"+dates, "").suggestion; got == nil || got.DateOrder != want {
			t.Errorf("%s: got %+v", dates, got)
		}
	}
}
