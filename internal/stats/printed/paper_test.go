package printed

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const rightResult = "t(12.8) = 3.44, p = .005"

func TestWhichTestsReportAStudy(t *testing.T) {
	for text, want := range map[string]string{
		"It was significant, p = .005.":                    "not found",
		"Weight differed, t(40) = 2.97, p = .005.":         "not found",
		"The groups differed, F(1, 13) = 3.44, p = .005.":  "not found",
		"At t = 3.44 s the light came on.":                 "not found",
		"At t = 3 the groups differed (p < .05).":          "not found",
		"All were large, t(13) > 2, p < .05.":              "not found",
		"Weight differed, t(11.2) = 5.10, p < .001.":       "not found",
		"Height differed, t(12.8) = 2.10, p = .056.":       "mismatch",
		"Height differed, t(13) = 3.37, p = .005.":         "mismatch",
		"Height differed (M = 15.3 vs. 12.9), t(6) = 9.1.": "mismatch",

		"Pots (age M = 41.0, SD = 7.0) differed, " + rightResult:                                            "pass",
		"Without the dead plants (n = 2), it differed, " + rightResult:                                      "pass",
		"Clay (M = 14.1), peat (M = 15.3) and grit (M = 12.9) differed, " + rightResult:                     "pass",
		"Height differed, " + rightResult + ", but age did not (p = .71).":                                  "pass",
		"Height, " + rightResult + ", and weight, t(11.2) = 2.10, p = .059, differed.":                      "pass",
		"Weight (p = .059, t(11.2) = 2.10; p = .005, t(12.8) = 3.44) and height differed.":                  "pass",
		"Weight (M = 3.1 vs. 2.2), t(11.2) = 2.10; height (M = 15.3 vs. 12.9), " + rightResult:              "pass",
		rightResult + ", with M = 15.3 against M = 12.9, and t(11.2) = 2.10, with M = 3.1 against M = 2.2.": "pass",
		"Compost (M = 15.3, SD = 1.15) beat clay (M = 9.1, SD = 1.9), t(9.9) = 7.40. Also " + rightResult:   "pass",
	} {
		if got := outcome(readPaper(t, text).Match(seedlings(t))); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAResultPrintedTwiceMustBeRightTwice(t *testing.T) {
	for second, want := range map[string]string{
		"t(13) = 3.4, p < .01":        "pass",
		"t(28) = 2.10, p = .045":      "pass",
		"t(13) = 1.02, p = .33":       "pass",
		"t(12.8) = 1.02, p = .33":     "doubtful",
		"t(98) = 3.44, p = .001":      "doubtful",
		"t(14) = 3.44, p < .001":      "mismatch",
		"t(12.8) = 3.44, p = .05":     "mismatch",
		"t(12.8) = 3.46, p = .005":    "mismatch",
		"t(12.8) = 4.34, p = .001":    "mismatch",
		"t(12.8) = 2.44, p = .03":     "mismatch",
		"t(12.8) = 34.4, p < .001":    "mismatch",
		"t(21.8) = 3.44, p = .005":    "mismatch",
		"t(13) = 3.74, p < .001":      "mismatch",
		"t(13) = 3.54, p < .01":       "mismatch",
		"t(13) = 3.37, p = .005":      "mismatch",
		"t = 3.44, p < .001":          "mismatch",
		"t = 3.54, p = .005":          "mismatch",
		"t = 3.46, p < .01":           "mismatch",
		"95% CI 0.88 to 3.97":         "mismatch",
		"95% CI 0.88 to 3.87, p = .5": "mismatch",
	} {
		for _, text := range []string{"Abstract (" + second + "). Then " + rightResult, rightResult + ". Again, " + second} {
			if got := outcome(readPaper(t, text).Match(seedlings(t))); got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func textsOf(tests []*Test) []string {
	var texts []string
	for _, test := range tests {
		texts = append(texts, test.Text())
	}
	return texts
}

func TestStudiesShareAPaper(t *testing.T) {
	height := seedlings(t)
	// The same spread with a slightly larger difference gives t(12.8) = 3.58, p = .003.
	width := newStudy(t, [2]string{"compost", "sand"},
		[]float64{14.3, 15.9, 14.0, 16.5, 15.2, 14.8, 17.1}, []float64{12.6, 14.1, 11.2, 13.5, 15.3, 12.0, 10.9, 13.8})
	both := slices.Values([]*Study{height, width})

	paper := readPaper(t, rightResult+". Width, t(12.8) = 3.58, p = .003. Age, t(40) = 0.12, p = .91.")
	if got := outcome(paper.Match(height)); got != "mismatch" {
		t.Errorf("without the other study: got %s", got)
	}
	shared := paper.Among(both)
	if outcome(shared.Match(height)) != "pass" || outcome(shared.Match(width)) != "pass" {
		t.Error("each study should have its own sentence")
	}
	if got := textsOf(shared.Unbacked()); !slices.Equal(got, []string{"t(40) = 0.12, p = .91"}) {
		t.Errorf("unbacked: got %q", got)
	}

	match := readPaper(t, rightResult).Among(both).Match(width)
	if outcome(match) != "not found" || len(match.Others) != 1 {
		t.Errorf("a sentence that is another study's: got %+v", match)
	}
}

// tenOutcomes returns the studies of one design, whose results resemble each other by chance, and a paper of them.
func tenOutcomes(t *testing.T, random *rand.Rand, groupSize, decimalsOfDF int) ([]*Study, string) {
	group := func(mean float64) []float64 {
		values := make([]float64, groupSize)
		for i := range values {
			values[i] = mean + random.NormFloat64()
		}
		return values
	}
	var studies []*Study
	var text strings.Builder
	for range 10 {
		study := newStudy(t, [2]string{"a", "b"}, group(random.Float64()), group(0))
		studies = append(studies, study)
		result := study.right[0]
		p := fmt.Sprintf("= %.3f", result.P)
		if result.P < 0.001 {
			p = "< .001"
		}
		fmt.Fprintf(&text, "It was t(%.*f) = %.2f, p %s. ", decimalsOfDF, result.DF, result.T, p)
	}
	return studies, text.String()
}

func TestAPaperWithAllItsStudiesPasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		studies, text := tenOutcomes(t, random, 20, 1)
		paper := readPaper(t, text).Among(slices.Values(studies))
		for _, study := range studies {
			if got := outcome(paper.Match(study)); got != "pass" {
				t.Fatalf("%s in %q: got %s", study, text, got)
			}
		}
	}
}

func TestAStudyAloneSeldomTakesAnotherForItsMisprint(t *testing.T) {
	const papers, mostPercent = 200, 7
	for _, groupSize := range []int{8, 20, 50} {
		for decimalsOfDF := range 3 {
			random := rand.New(rand.NewPCG(1, 2))
			mismatches, total := 0, 0
			for range papers {
				studies, text := tenOutcomes(t, random, groupSize, decimalsOfDF)
				paper := readPaper(t, text)
				for _, study := range studies {
					total++
					if outcome(paper.Match(study)) == "mismatch" {
						mismatches++
					}
				}
			}
			percent := 100 * float64(mismatches) / float64(total)
			t.Logf("groups of %d, df with %d decimals: %.1f%%", groupSize, decimalsOfDF, percent)
			if percent > mostPercent {
				t.Errorf("that is more than %d%%", mostPercent)
			}
		}
	}
}

func TestTwoStudiesThatFitOneSentence(t *testing.T) {
	labels := [2]string{"a", "b"}
	one := newStudy(t, labels, []float64{1, 2, 3}, []float64{2, 3, 4})
	copied := newStudy(t, labels, []float64{2, 3, 4}, []float64{1, 2, 3})
	shifted := newStudy(t, labels, []float64{11, 12, 13}, []float64{12, 13, 14})
	const sentence = "It was t(4) = 1.22, p = .29. "
	for _, test := range []struct {
		text  string
		other *Study
		want  bool
	}{{sentence, shifted, true}, {sentence, copied, false}, {sentence + sentence, shifted, false}} {
		match := readPaper(t, test.text).Among(slices.Values([]*Study{one, test.other})).Match(one)
		if match.IsShared != test.want || outcome(match) != "pass" {
			t.Errorf("%q: got %+v", test.text, match)
		}
	}
}

func TestFiguresPastTheLimitCannotHideAWrongOne(t *testing.T) {
	for repeats, want := range map[int]string{maxFigures / 2: "pass", maxFigures: "mismatch"} {
		text := rightResult + strings.Repeat(", p < .01", repeats)
		if got := outcome(readPaper(t, text).Match(seedlings(t))); got != want {
			t.Errorf("with %d more figures: got %s, want %s", repeats, got, want)
		}
	}
}

func TestSentence(t *testing.T) {
	const want = "Compost vs. sand (Smith et al. 2001, Fig. 2) differed, " + rightResult + "."
	broken := strings.Replace(want, " = ", "\n= ", 1)
	if got := readPaper(t, "Results\n\nIt rained. "+broken+" It stopped.").tests[0].Sentence(); got != want {
		t.Errorf("got %q", got)
	}
	endless := strings.Repeat("é word ", 1000)
	got := readPaper(t, endless+rightResult+" "+endless).tests[0].Sentence()
	if len(got) > 2*maxGap+10 || !strings.HasPrefix(got, "… ") || !strings.HasSuffix(got, " …") {
		t.Errorf("got %q", got)
	}
}

func FuzzReadPaper(f *testing.F) {
	for _, pattern := range printings {
		right, _ := twins(pattern)
		f.Add(right)
	}
	study := seedlings(f)
	f.Fuzz(func(t *testing.T, text string) {
		papers := []*Paper{readPaper(t, text)}
		if excerpt, err := ReadExcerpt(text); err == nil {
			papers = append(papers, excerpt)
		}
		for _, paper := range papers {
			match := paper.Among(slices.Values([]*Study{study})).Match(study)
			for _, test := range slices.Concat(match.Correct, match.Wrong, match.Doubtful) {
				rows := paper.Review(study, test).Rows
				hasWrongRow := slices.ContainsFunc(rows, func(row Row) bool { return !row.Agrees })
				hasMoreThanP := slices.ContainsFunc(rows, func(row Row) bool { return row.Quantity != P })
				if isCorrect := slices.Contains(match.Correct, test); isCorrect == hasWrongRow || isCorrect && !hasMoreThanP {
					t.Errorf("%q is correct: %t, with %+v", test.Text(), isCorrect, rows)
				}
			}
			for _, test := range paper.tests {
				if test.Text() == "" || test.Sentence() == "" {
					t.Errorf("a test at %d has no text", test.Offset())
				}
			}
		}
	})
}
