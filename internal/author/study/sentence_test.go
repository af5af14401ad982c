package study

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/verify"
)

// ordinaryNames must stay in the sentence, though some look a little like statistics.
var ordinaryNames = []string{
	"control", "0", "1", "0.5", "-1", "2020", "10 mg", "5%", "p53", "T1", "t0", "M", "F", "SD", "CI", "t", "p", "n", "NS",
	"mean", "n-3 diet", "dose (mg)", "[Ca2+]", "5-HT", "Group 2", "18-25", "<65", "≥65", "対照", "wild type", "WT", "+/-",
	"-/-", "height_cm", "A|B", "Dr. Lee's class", "time (s)", "pH 7.4", "df", "score, day 3",
}

// awkwardNames may have to give way.
var awkwardNames = []string{
	"t(3) = 1", "t(3) = 1.5, p = .2", "p < .05", "n = 5", "M = 2.5", "95% CI [1, 2]", "3 ± 1", "F(1, 2) = 3", "ns",
	"(", ")", "[", "$x", "<!--", "<b", "% cover", `\textbf{`, "~~", "`", "a\nb", "\x1b[2J", "| t | p |", "SD =",
}

// randomTable draws a wide table of any magnitude, with or without an effect, and at times a constant group.
func randomTable(random *rand.Rand) string {
	pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	unit := math.Pow(10, pick(0, 0, 0, 1, 2, 3, 6, 9, 14, 30, -1, -2, -4, -6, -9, -30))
	offset := pick(0, 0, 3, -20, 1000, 1e9)
	effect := pick(0, 0.01, 0.5, 1, -1, 3, 40)
	spread := pick(1, 1, 0.2, 5, 1e-3, 0)
	sizes := [2]int{2 + random.IntN(30), 2 + random.IntN(30)}

	var text strings.Builder
	text.WriteString("g,y\n")
	for range sizes[0] {
		fmt.Fprintf(&text, "a,%v\n", unit*(offset+random.NormFloat64()))
	}
	for range sizes[1] {
		fmt.Fprintf(&text, "b,%v\n", unit*(offset+effect+spread*random.NormFloat64()))
	}
	return text.String()
}

// printedStatus returns the result of the check of a printed sentence, with its findings.
func printedStatus(t *testing.T, sentence string, record []byte) (verify.Status, []verify.Finding) {
	t.Helper()
	excerpt, err := verify.ReadExcerpt(printable.Escape(sentence))
	if err != nil {
		t.Fatalf("%s: %v", sentence, err)
	}
	result := verify.Bytes(t.Context(), "record.json", record, verify.Policy{Paper: excerpt})
	at := slices.IndexFunc(result.Checks, func(check verify.Check) bool { return check.Name == verify.CheckPrinted })
	return result.Checks[at].Status, result.Findings
}

func TestTheSentenceAlwaysPassesAsPrinted(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 150 {
		names := slices.Clone(ordinaryNames)
		isOrdinary := round%2 == 0
		if !isOrdinary {
			names = slices.Concat(names, awkwardNames)
		}
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		layout := Layout{Group: "g", Outcome: "y", Labels: names[:2]}
		design := Design{Independent: true, UnitType: "unit", OutcomeLabel: names[2]}
		table := randomTable(random)
		draft, _, err := Create([]byte(table), layout, design)
		if err != nil {
			t.Fatalf("%v in\n%s", err, table)
		}

		sentence := draft.ForPaper[0]
		if status, findings := printedStatus(t, sentence, draft.Record); status != verify.Passed {
			t.Errorf("%s: %v", sentence, findings)
		}
		if isOrdinary && slices.Contains(draft.Cautions, standInCaution) {
			t.Errorf("the names %q gave way in: %s", names[:3], sentence)
		}
		tampered := strings.Replace(sentence, "Welch's t(", "Welch's t(1", 1)
		if status, _ := printedStatus(t, tampered, draft.Record); status != verify.Failed {
			t.Errorf("%s passes", tampered)
		}
	}
}

func TestOnlyTheNameThatReadsLikeAFigureGivesWay(t *testing.T) {
	layout := Layout{Columns: wide.Columns, Labels: []string{"t(3) = 1", "rich"}, DropMissing: true}
	design := Design{Independent: true, UnitType: "unit", OutcomeLabel: "gain"}
	draft, _, err := Create([]byte(rowsOf("a,b / 1,5 / NA,7 / 2,9")), layout, design)
	if err != nil {
		t.Fatal(err)
	}
	sentence := draft.ForPaper[0]
	hasPlainGroups := strings.HasPrefix(sentence, "The first group (M = 1.50")
	if !hasPlainGroups || !strings.Contains(sentence, " in gain") || !slices.Contains(draft.Cautions, standInCaution) {
		t.Errorf("got %s, with %q", sentence, draft.Cautions)
	}
}
