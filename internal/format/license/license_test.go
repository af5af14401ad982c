package license

import (
	"strings"
	"testing"

	"github.com/assay/assay/internal/testkit"
)

// describe puts a licence in the short form that the tables below use.
func describe(l License) string {
	switch {
	case !l.Recognised():
		return "unknown"
	case !l.Redistribute:
		return "closed"
	case len(l.Terms()) == 0:
		return "free"
	}
	var elements []string
	for _, element := range []struct {
		applies bool
		name    string
	}{{l.Attribution, "by"}, {l.KeepNotice, "notice"}, {l.NonCommercial, "nc"}, {l.ShareAlike, "sa"}, {!l.Derive, "nd"}} {
		if element.applies {
			elements = append(elements, element.name)
		}
	}
	return strings.Join(elements, " ")
}

func expect(t *testing.T, name, want string) {
	t.Helper()
	if got := describe(Read(name)); got != want {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

// An spdxEntry is a licence of the SPDX License List, version 3.29.0. The file has all 56 by Creative
// Commons, the other families that are recognised, and some lookalikes that must not be.
type spdxEntry struct{ ID, Name, Want string }

func TestSPDXIdentifiersAndNames(t *testing.T) {
	for _, entry := range testkit.Rows[spdxEntry](t, "testdata/spdx.jsonl") {
		expect(t, entry.ID, entry.Want)
		expect(t, strings.ToLower(entry.ID), entry.Want)
		expect(t, entry.Name, entry.Want)
		if !strings.HasSuffix(entry.Name, ")") {
			expect(t, entry.Name+" ("+entry.ID+")", entry.Want)
		}
	}
}

func TestAddedWordsNeverGrantAnything(t *testing.T) {
	for _, entry := range testkit.Rows[spdxEntry](t, "testdata/spdx.jsonl") {
		for _, name := range []string{entry.ID, entry.Name} {
			for _, changed := range []string{
				name + " (staff only)", name + ", no AI training", name + " AI", "Not " + name, "Private (" + name + ")",
				name + " (" + entry.ID + ") except images", name + " (" + entry.ID + ", staff only)",
				name + " (All rights reserved)", "All rights reserved (" + name + ")",
			} {
				expect(t, changed, "unknown")
			}
		}
	}
}

func TestWordsAroundAChoiceNeverGrantAnything(t *testing.T) {
	for _, name := range []string{
		"MIT OR Apache-2.0 for staff only", "MIT OR Apache-2.0, but not for redistribution", "MIT OR GPL; ask first",
		"MIT OR CC BY 4.0 (staff only)", "Staff only: GPL OR MIT", "(From 2040 under CC BY 4.0 OR MIT)",
	} {
		expect(t, name, "unknown")
	}
	for _, name := range []string{
		"MIT OR Apache-2.0 WITH LLVM-exception", "Apache-2.0 WITH LLVM-exception OR MIT", "MIT OR BSD-3-Clause-Clear",
		"MIT OR (GPL for staff only)", "MIT OR Commercial terms", "MIT OR GNU General Public License v3.0",
	} {
		expect(t, name, "notice")
	}
}

func TestNamesAsPeopleWriteThem(t *testing.T) {
	for want, names := range map[string][]string{
		"free": {
			"CC0 1.0 Universal (CC0 1.0) Public Domain Dedication", "CC0 (Public Domain)", "Creative Commons CC0",
			"Public Domain Mark 1.0", "Public domain (U.S. Government work)",
			"https://creativecommons.org/publicdomain/zero/1.0/",
		},
		"notice": {
			"The MIT License (MIT)", "MIT Licence", "Apache License, Version 2.0", "Apache2", "New BSD License",
			"BSD 3-Clause “New” or “Revised” License", "(MIT OR Apache-2.0)", "CC BY-NC 4.0 OR MIT",
			"Custom terms OR MIT", "MIT OR No license", "(MIT OR ISC) OR Custom terms",
		},
		"notice sa": {
			"GPLv3", "GPLv2+", "LGPLv2.1", "GNU AGPLv3", "GNU GPL v3 OR LATER", "GNU General Public License v3.0",
			"GNU General Public License v3 or later (GPLv3+)", "Mozilla Public License, Version 2.0 [MPL-2.0]",
			"Mozilla Public License, v. 2.0", // as its own notice has it
		},
		"by": {
			"Attribution 4.0 International (CC BY 4.0)", "Attribution 4.0 International", "Attribution (CC BY)",
			"Creative Commons Attribution 4.0 International Public License", "Creative Commons CC BY 4.0",
			"Creative Commons Attribution 3.0 United States License", "CC BY 3.0 NZ", "CC BY 4.0 Deed", "CC-BY4.0",
			"CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)",
			"http://www.creativecommons.org/licenses/by/4.0/legalcode.en",
		},
		"by nc":    {"CC\u00A0BY\u2011NC 4.0", "CC BY-ND OR CC BY-NC"},
		"by nc sa": {"Attribution-NonCommercial-ShareAlike 3.0 IGO (CC BY-NC-SA 3.0 IGO)"},
		"by nc nd": {
			"Creative Commons Attribution-Noncommercial-No Derivative Works 3.0 United States",
			"https://creativecommons.org/licenses/by-nd-nc/1.0/",
		},
		"by nd":  {"Creative Commons Attribution No Derivatives", "https://creativecommons.org/licenses/by-nd/3.0/de/"},
		"closed": {"All rights reserved"},
		"unknown": {
			"", "()", "CC", "Attribution", "Attribution required", "The general public", "CC SA 4.0", "CC BY-SA-ND",
			"UNLICENSED", "MİT", "For MIT staff only", "MIT License (staff only)", "MIT License (BSD)",
			"Attribution-NoDerivatives 4.0 International (CC BY 4.0)", "CC BY 4.0 (CC BY-NC 4.0)",
			"CC BY 4.0 (Germany)", "CC BY NO", "CC BY 3.0 US only", "MIT 3.0 US", "CC BY 4.0 OR LATER",
			"CC BY 4.0 Deed only", "CC-BY4.0NC",
			"MIT or Apache-2.0", "(MIT OR Apache-2.0) AND Custom terms", "(MIT OR ISC) AND (A OR B)",
			"Not under GPL OR MIT", "Don't use under GPL OR MIT",
			"https://example.org/creativecommons.org/licenses/by/4.0/",
			"https://creativecommons.org/licenses/by/4.0/ but ask first",
		},
	} {
		for _, name := range names {
			expect(t, name, want)
		}
	}
}

func TestSame(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"cc-by-4.0", "CC BY 4.0", true},
		{"GPLv3", "GNU General Public License v3.0", true},
		{"Club terms", "club terms", true},
		{"CC BY 3.0", "CC BY 4.0", false},
		{"MIT", "ISC", false},
		{"MIT OR GPL-2.0", "MIT", false},
		{"Club terms", "Other terms", false},
	} {
		if got := Same(test.a, test.b); got != test.want {
			t.Errorf("%q and %q: got %v", test.a, test.b, got)
		}
	}
}

func TestAVeryLongTextGrantsNothingAndIsNotTakenApart(t *testing.T) {
	text := strings.Repeat("MIT OR ", maxLength) + "MIT"
	if allocations := testing.AllocsPerRun(1, func() { Read(text) }); allocations > 0 || Read(text).Recognised() {
		t.Errorf("got %+v after %.0f allocations", Read(text), allocations)
	}
}
