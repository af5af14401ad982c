package record_test

import (
	"testing"

	"github.com/assay/assay/internal/registry/record"
)

func TestNamesAreComparedAsPeopleTypeThem(t *testing.T) {
	for _, c := range []struct{ stored, same, other string }{
		{"Zoë Müller", "  ZOE\u0308\u00a0 mu\u0308ller\n", "Zoe Muller"},
		{"Anna Lee", "anna\tlee", "Ann Alee"},
		{"Anna Lee", "\u200eAnna Lee\u200b", "Lee Anna"},
		{"Anna Lee", "Ａｎｎａ　Ｌｅｅ", "Anna"},
		{"Seán O'Neill-Strauß", "SEÁN O’NEILL – STRAUSS", "Seán ONeill-Strauß"},
		{"J. R. Example", "j.r. example", "J. Example"},
		{"İlkay Işık", "İLKAY IŞIK", "İlkay Isık"},
		{"Νίκος", "ΝΊΚΟΣ", "Νίκη"},
		{"山田 太郎", "山田太郎", "山田 次郎"},
		{"葛\U000e0100城 花子", "葛城花子", "葛西花子"},
		{"买买提·艾力", "买买提 \uff65 艾力", "买买提艾力"},
		{"买买提‧艾力", "买买提•艾力", "买买提·艾山"},
		{"Kaʻiulani Oʻktam", "Ka'iulani O‘ktam", "Kaiulani Oktam"},
		{"ג\u05f3ורג\u05f3", "ג'ורג'", "גורג"},
		{"\u06a9ر\u06ccم\u06cc", "\u0643ر\u064aم\u064a", "\u06afر\u06ccم\u06cc"},
		{"مح\u0640\u0640مد", "محمد", "محمود"},
		{"Ștefan Țiriac", "ŞTEFAN ŢIRIAC", "Stefan Tiriac"},
		{"Արևիկ", "ԱՐԵՎԻԿ", "ԱՐԵԳԻԿ"},
		{"അർജുൻ", "അര്\u200dജുന്\u200d", "അരജുന"},
	} {
		stored := record.FoldName(c.stored)
		if got := record.FoldName(c.same); got != stored {
			t.Errorf("%q is folded to %q, and %q to %q", c.stored, stored, c.same, got)
		}
		if record.FoldName(c.other) == stored {
			t.Errorf("%q is taken for %q", c.other, c.stored)
		}
	}
	if got := record.FoldName(" \u200b\u00a0\u3164\ufe0f"); got != "" {
		t.Errorf("a blank name is folded to %q", got)
	}
}
