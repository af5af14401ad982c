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
	} {
		stored := record.FoldName(c.stored)
		if got := record.FoldName(c.same); got != stored {
			t.Errorf("%q is folded to %q, and %q to %q", c.stored, stored, c.same, got)
		}
		if record.FoldName(c.other) == stored {
			t.Errorf("%q is taken for %q", c.other, c.stored)
		}
	}
	if got := record.FoldName(" \u200b\u00a0"); got != "" {
		t.Errorf("a blank name is folded to %q", got)
	}
}
