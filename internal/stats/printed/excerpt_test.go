package printed

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// seedlings gives t(12.77) = 3.44, p = .0045, with means of 15.300 and 12.925 and the interval 0.88 to 3.87.
func seedlings(t testing.TB) *Study { return seedlingsIn(t, [2]string{"compost", "sand"}) }

func seedlingsIn(t testing.TB, labels [2]string) *Study {
	return newStudy(t, labels,
		[]float64{14.2, 15.8, 13.9, 16.4, 15.1, 14.7, 17.0}, []float64{12.6, 14.1, 11.2, 13.5, 15.3, 12.0, 10.9, 13.8})
}

func newStudy(t testing.TB, labels [2]string, first, second []float64) *Study {
	t.Helper()
	study, ok := NewStudy(labels, [2][]float64{first, second})
	if !ok {
		t.Fatal("the test cannot be computed")
	}
	return study
}

func readPaper(t testing.TB, text string) *Paper {
	t.Helper()
	paper, err := ReadPaper(text)
	if err != nil {
		t.Fatal(err)
	}
	return paper
}

// outcome is "pass", "doubtful", "mismatch" or "not found".
func outcome(match Match) string {
	switch {
	case len(match.Wrong) > 0:
		return "mismatch"
	case len(match.Correct) == 0:
		return "not found"
	case len(match.Doubtful) > 0:
		return "doubtful"
	}
	return "pass"
}

func outcomeOfExcerpt(study *Study, text string) string {
	paper, err := ReadExcerpt(text)
	if err != nil {
		return err.Error()
	}
	return outcome(paper.Match(study))
}

// twins expands each "{right/wrong}" in a pattern. It returns the right text, and one text for each wrong figure.
func twins(pattern string) (right string, wrong []string) {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return pattern, nil
	}
	choices, after, _ := strings.Cut(rest, "}")
	good, bad, _ := strings.Cut(choices, "/")
	rightAfter, wrongAfter := twins(after)
	wrong = []string{before + bad + rightAfter}
	for _, text := range wrongAfter {
		wrong = append(wrong, before+good+text)
	}
	return before + good + rightAfter, wrong
}

// printings are ways to print the seedlings' result. Each figure has a wrong twin, which shows that it is read.
var printings = []string{
	"t({12.8/12.6}) = {3.44/3.46}, p = {.005/.007}",
	"t({12.77/12.79})={3.44/3.42},p={0.005/0.003}",
	"t = {3.44/3.45}, df = {12.8/11.8}, p = {0.0045/0.0047}",
	"t({13/14}) = 3.44, p {</>} .01",
	"t({12/11}) = {3.4/3.6}, p < {.005/.004}",
	"t_{12.8/12.1} = {3.44/3.54}, P = {0.005/0.05}",
	"t{12.8/12.1} = {3.44/3.54}, P = {0.005/0.05}",
	"t {12.8/12.1} = 3.44; P ≤ {0.01/0.001}",
	"t₁₂.{₈/₁} = 3.44, p = .005",
	"𝑡(12.8) = {3.44/3.48}, 𝑝 = {.005/.009}",
	"t[{12.8/12.2}] = 3.44, p = .005",
	"t (df = {12.8/12.2}) = 3.44, p-value = {.005/.002}",
	"t_Welch({12.77/12.71}) = 3.44, p = {4.51e-03/4.51e-04}, CI_95% [{0.88/0.86}, 3.87]",
	"T = {3.44/3.41} with {12.8/14.8} degrees of freedom (p value of {0.005/0.008})",
	"t-statistic: {3.44/3.41}, d.f. = {12.8/12.4}, two-tailed p = {.005/.002}",
	"t(12.8) = 3.44, P = {4.5/4.7} × 10{⁻³/⁻⁴}",
	"t(12.8) = 3.44, P = 4.5 x 10^-{3/2}",
	"t(12.8) = 3.44, P = 4.5×10−{3/5}",
	"t(12.8) = 3.44, P = 4.5·10^-{3/5}",
	"t(12.8) = 3.44, p < 10^-{2/3}",
	"t(12.8) = 3.44, p = < {.01/.001}",
	"t({12,8/12,5}) = {3,44/3,46}; p = {0,005/0,007}",
	"t(12,8) = {3,439/3,457}, p = {,005/,007}, 95%-KI [{0,88/0,78}; {3,87/3,97}]",
	"t = {3·44/3·46}, p={0·0045/0·045}",
	"t(12.8)\u00a0=\u2009−{3.44/3.46},\u202fp\u00a0=\u00a0{.005/.007}",
	"t(12.8) = – 3.44, p = .005, 95% CI [{−3.87/3.87}, {−0.88/−0.98}]",
	"t(12.8) ¼ {3.44/3.46}, p ¼ {.005/.007}",
	"差异显著(t＝{3.44/3.46}，P＜{0.01/0.001})",
	"t({12.8/12.1})\n=\n{3.44/3.46},\n\np =\n{.005/.05}",
	"p = {.005/.007}, t(12.8) = 3.44",
	"t(12.8) = 3.44, which is significant (p = {.005/.05})",
	"t(12.8) = 3.44, p = .005{/, ns}",
	"t(12.8) = 3.44, {p < .05/n.s.}",
	"t(12.8) = 3.44, p = {.005/ns}",
	"t(12.8) = 3.44, p = {.005/.0o5}",
	"t(12.8) = 3.44, p = {.005/XXX}",
	"t(12.8) = {3.44/3. 94}, p = {0.005/0. 05}",
	"t(12.8) = {3/3, 94}, 95% CI [0.88, 3.87], p = {0.00/0.0\n5}",
	"t(12.8) = 3.44, p < {.05/05}",
	"t(12.8) = 3.44, p < {1%/0.1%}",
	"t(12.8) = 3.44, Sig. (2-tailed) = {.005/.05}",
	"t(12.8) = 3.44, ps < {.01/.001}",
	"t(12.8) = 3.44, {.001/.005} < p < {.01/.002}",
	"t(12.8) = 3.44. P = {.005/.05}.",
	"t(12.8) = 3.44, {p = .005, /}not significant after correction",
	"The mean height was {15.3/15.9} cm, above that in sand, t(12.8) = 3.44",
	"t(12.8) = 3.44, p = {.005/0.0.5}",
	"t(12.8) = 3.44, p = {.005/.007}.12 A footnote's number came before this.",
	"t(12.8) = 3.44, p {= /}.005",
	"t(12.8) = 3.44, p = {.00/.000}",
	"t({12.8/XX}) = 3.44, p = .005",
	"t(12.8) = 3.44, d = 1.75, p = {.005/.05}",
	"t(12.8) = 3.44, p = {.005/.05}, p_adj = .015",
	"Levene's p = .41, t(12.8) = 3.44, p = {.005/.05}",
	"t(12.8) = 3.44, p = {.005/.05}; F(1, 13) = 0.7, p = .41",
	"t(12.8) = 3.44, p = {.005/.05}, d = 1.75, 95% CI [0.51, 2.94]",
	"t(12.8) = 3.44, p = .005, d = 1.75, 95% CI [0.88, {3.87/3.97}]",
	"t(12.8) = 3.44, p = .005, {95/90}% CI {0.88/0.98}–{3.87/3.77}",
	"t(12.8) = 3.44, {99/95}% confidence interval, 0.29 to {4.46/4.66}",
	"mean difference {2.38/2.58} cm (95% CI {0.88/0.68} to 3.87; P = {.005/.008})",
	"difference = 2.4, SE = {0.69/0.79}, t(12.8) = 3.44",
	"compost (M = {15.30/15.32}, SD = {1.15/1.17}, n = {7/8}) and sand (M = {12.93/12.83}, SD = {1.52/1.62}, n = {8/9}) " +
		"differed in height_cm by {2.37/2.35}, 95% CI [{0.88/0.86}, {3.87/3.89}], " +
		"Welch's t({12.77/12.75}) = {3.44/3.42}, p = {.005/.003}.",
	"Plants were taller in {compost (M = 15.3) than in sand/sand (M = 15.3) than in compost} (M = 12.9), t(12.8) = 3.44",
	"Controls (M = 12.9, SD = {1.5/1.1}) were shorter than the rest (M = 15.3, SD = 1.1), t(12.8) = -3.44, p = .005",
	"heights differed (15.3 ± {1.1/1.3} vs. {12.9/12.7} ± 1.5 cm; t = 3.44, P = 0.005)",
	"heights (mean ± {SEM/SD}) were 15.3 ± 0.43 and 12.9 ± 0.54 (t = 3.44, P = 0.005)",
	"heights (mean [{SD/SE}]; the figure shows mean ± SEM) were 15.3 [1.1] and 12.9 [1.5] (t = 3.44, P = 0.005)",
	"heights were {15.3/15.8} cm (SD 1.1) and 12.9 cm (SD {1.5/1.8}), t(12.8) = 3.44, N = 15",
	"Ms = 15.3 and {12.9/12.1}, SDs = 1.15 and {1.52/1.25}, ns = 7 and {8/9}, t(12.8) = 3.44, p = .005",
	"Outcome | M (SD) | M (SD) | t | df | p |\n" +
		"Height | {15.3/15.6} (1.1) | 12.9 ({1.5/1.9}) | {3.44/3.46}** | {12.8/12.2} | {.005/<.001} |",
	"Outcome\tt(df)\t95% CI\tP value\nHeight\t{3.44/3.46} ({12.8/12.2})\t[0.88, {3.87/3.78}]\t{0.005/ns}",
	"          t({13/15})     p\nHeight    3.44     {.005/.05}",
	"| Outcome | Test | p |\n|---|---|---|\n| Height | t(12.8) = 3.44 | {.005/.05} |",
}

func TestEachFigureIsCompared(t *testing.T) {
	study := seedlings(t)
	for _, pattern := range printings {
		right, wrong := twins(pattern)
		expect := func(text, want string) {
			if got := outcomeOfExcerpt(study, text); got != want {
				t.Errorf("the excerpt %q: got %s, want %s", text, got, want)
			}
			if got := outcome(readPaper(t, "Results\n\n"+text+"\n\nThe end.").Match(study)); got != want {
				t.Errorf("the paper %q: got %s, want %s", text, got, want)
			}
		}
		expect(right, "pass")
		for _, text := range wrong {
			expect(text, "mismatch")
		}
	}
}

func TestAnExcerptNeedsMoreThanAP(t *testing.T) {
	for text, want := range map[string]error{
		"":                                  ErrNoResult,
		"The plants grew taller.":           ErrNoResult,
		"t(12.8)":                           ErrNoResult,
		"3.44":                              ErrNoResult,
		"ns":                                ErrNoResult,
		"F(1, 13) = 11.8, p = .005":         ErrNoResult,
		"Δt = 3.44":                         ErrNoResult,
		"p = .005":                          ErrTooLittle,
		"df = 12.8, p < .01, n = 7":         ErrTooLittle,
		"t > 0, p = .005":                   ErrTooLittle,
		"t = 3":                             ErrTooLittle,
		"t = 3, p < .05":                    ErrTooLittle,
		"15.3 vs. 12.9, p = .005":           ErrTooLittle,
		"0.5 vs. 1.5, p = .005":             ErrTooLittle,
		"t > 0, d = 1.4, 95% CI [0.1, 2.0]": ErrTooLittle,
		"t = 3.44":                          nil,
		"M = 15.3 vs. 12.9, p = .005":       nil,
	} {
		if _, err := ReadExcerpt(text); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	}
}

func TestAllOfAnExcerptMustBeRight(t *testing.T) {
	for _, text := range []string{
		"t(28) = 1.10, p = .28",
		"t(12.8) = 3.44, p = .005, and t(28) = 1.10, p = .28",
		"t(12.8) = 3.44, p = .005. In short, p = .5.",
		"M = 99.9, t(12.8) = 3.44, p = .005",
		"t(12.8) < 1, p = .005",
		"d = 1.4, 95% CI [0.1, 2.0]",
		"1.4 (95% CI 0.1 to 2.0), p = .005",
	} {
		if got := outcomeOfExcerpt(seedlings(t), text); got != "mismatch" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestAPOfZeroIsNotAPUnderAHalf(t *testing.T) {
	study := newStudy(t, [2]string{"a", "b"}, []float64{1, 2, 3}, []float64{2, 3, 4})
	for text, want := range map[string]string{"t(4) = 1.22, p = .3": "pass", "t(4) = 1.22, p = 0": "mismatch"} {
		if got := outcomeOfExcerpt(study, text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestThousands(t *testing.T) {
	study := newStudy(t, [2]string{"a", "b"}, []float64{1200, 1234, 1268}, []float64{2400, 2500, 2601})
	for _, pattern := range []string{
		"M = {1,234/1,236}, M = 2,500.{3/5}, t(2.45) = 20.67",
		"M = {1.234,0/1.236,0}; M = 2\u202f500,{3/5}; t(2,45) = 20,67",
	} {
		right, wrong := twins(pattern)
		if got := outcomeOfExcerpt(study, right); got != "pass" {
			t.Errorf("%q: got %s; the result is %s", right, got, study)
		}
		for _, text := range wrong {
			if got := outcomeOfExcerpt(study, text); got != "mismatch" {
				t.Errorf("%q: got %s", text, got)
			}
		}
	}
}

func reviewOf(t *testing.T, study *Study, text string) Review {
	t.Helper()
	paper, err := ReadExcerpt(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return paper.Review(study, paper.tests[0])
}

func TestCausesAndSides(t *testing.T) {
	for _, test := range []struct {
		text   string
		causes Causes
		side   Side
	}{
		{"t(13) = 3.37, p = .005", Causes{Student: true}, BothSignificant},
		{"t(12.8) = 3.44, p = .002", Causes{OneSided: true}, BothSignificant},
		{"t(12.8) = 3.44, p = .998", Causes{OneSided: true}, OnlyRightSignificant},
		{"t(12.7) = 3.43, p = .004", Causes{Truncated: true}, BothSignificant},
		{"t(13) = 3.37, p = .0025", Causes{Student: true, OneSided: true}, BothSignificant},
		{"M = 11, M = 19, t(13) = 3.37, p = .005", Causes{Student: true}, BothSignificant},
		{"t(13) = 3.37, p = .06", Causes{Student: true}, OnlyRightSignificant},
		{"t(12.8) = 3.44, ns", Causes{}, OnlyRightSignificant},
		{"t(12.8) = 3.46", Causes{}, SideUnknown},
	} {
		if got := reviewOf(t, seedlings(t), test.text); got.Causes != test.causes || got.Side != test.side {
			t.Errorf("%q: got %+v and side %d", test.text, got.Causes, got.Side)
		}
	}
}

func TestReview(t *testing.T) {
	review := reviewOf(t, seedlings(t), "t(12.8) = −3.44, p < .001, d = 1.75")
	want := []Row{
		{Quantity: DF, Group: noGroup, Printed: "12.8", Right: "12.8", Agrees: true},
		{Quantity: T, Group: noGroup, Printed: "−3.44", Right: "-3.44", Agrees: true},
		{Quantity: P, Group: noGroup, Printed: "< .001", Right: "0.005"},
	}
	listsEffectSize := slices.Equal(review.Uncompared, []string{"d = 1.75"})
	if !slices.Equal(review.Rows, want) || !review.HasOppositeSign || !listsEffectSize {
		t.Errorf("got %+v", review)
	}
}

func TestTheRightFigureShowsWhyABoundFails(t *testing.T) {
	for bound, want := range map[string]string{"> .0046": "0.0045", "< .0045": "0.00451", "< .001": "0.005"} {
		if row := reviewOf(t, seedlings(t), "t = 3.44, p "+bound).Rows[1]; row.Agrees || row.Right != want {
			t.Errorf("got %+v, want %s", row, want)
		}
	}
}
