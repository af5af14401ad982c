package printed

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// expectTwins checks that a pattern's right text passes as a paper, and that each of its wrong ones is a mismatch.
func expectTwins(t *testing.T, study *Study, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		right, wrong := twins(pattern)
		if got := outcome(readPaper(t, right).Match(study)); got != "pass" {
			t.Errorf("%q: got %s, want pass", right, got)
		}
		for _, text := range wrong {
			if got := outcome(readPaper(t, text).Match(study)); got != "mismatch" {
				t.Errorf("%q: got %s, want mismatch", text, got)
			}
		}
	}
}

func TestAPIsComparedHoweverItIsWorded(t *testing.T) {
	for _, p := range []string{
		"Welch-corrected p = {.005/.03}",
		"Satterthwaite-adjusted P = {.005/.03}",
		"p (corrected for unequal variances) = {.005/.03}",
		"without Bonferroni correction p = {.005/.03}",
		"p < .05 (exact p = {.005/.03})",
		"and the p-value for the test was {0.005/0.04}",
		"and the P value from Welch's test in Study 2 was only {0.005/0.04}",
		"with an associated probability of {0.005/0.04}",
		"and the p-value ({0.005/0.04}) was small",
		"P value, {0.005/0.04}",
		"P for difference = {.005/.04}",
		"p two-tailed = {.005/.04}",
		"p = .005 {</>} .05",
		"pWelch = {.005/.04}",
		"Pr(>|t|) = {.005/.04}",
		"and Cohen's d = 1.75, p = {.005/.04}",
		"p = {.005/.04}, which survived Bonferroni correction",
		"p = {.005/.04}, Bonferroni-corrected p = .12",
		"P = {.005/.04}; P for interaction = .4",
		"P = {.005/.04}; P = .4 for trend",
		"P = {.005/.04}; *P < 0.05, **P < 0.01, ***P < 0.001",
		"p = {.005/.04}, bootstrap 95% CI [1.1, 3.6]",
	} {
		expectTwins(t, seedlings(t), "It grew, t(12.8) = 3.44, "+p+".")
	}
	expectTwins(t, seedlings(t),
		"Adjusted heights showed a trend (p = {.005/.04}; t(12.8) = 3.44).",
		"The t statistic for this comparison was {3.44/3.64}, with 12.8 degrees of freedom.",
		"It grew, t = 3.44 ({12.8/14.8}), p = .005.",
		"Both differed, t(20) = 5.49 and t(12.8) = 3.44, p < .001 and p = {.005/.04}, respectively.",
		"Both differed, t(12.8) = 3.44 and t(20) = 5.49, both ps < {.01/.001}.",
		"Outcome | t | df | Two-sided p |\nHeight | 3.44 | 12.8 | {.005/.04} |",
		"Outcome | t | df | p (Welch-corrected) |\nHeight | 3.44 | 12.8 | {.005/.04} |",
		"Outcome | t | df | P for difference |\nHeight | 3.44 | 12.8 | {.005/.04} |",
		"Outcome | t | df | p | d | 95% CI |\nHeight | 3.44 | 12.8 | {.005/.04} | 1.75 | [0.51, 2.94] |",
	)
}

func TestAnAdjustedPCannotBeBelowTheRightOne(t *testing.T) {
	expectTwins(t, seedlings(t),
		"t(12.8) = 3.44, Bonferroni-corrected p = {.014/.001}.",
		"t(12.8) = 3.44, p = {.014/.001} (Holm-adjusted).",
		"t(12.8) = 3.44, p < {.05/.001} after correction for multiple comparisons.",
		"t(12.8) = 3.44, p = .005, p_adj = {.014/.001}.",
	)
}

func TestAPThatIsCalledOneSided(t *testing.T) {
	expectTwins(t, seedlings(t),
		"t(12.8) = 3.44, p = .005, {two/one}-tailed.",
		"t(12.8) = 3.44, p ({two/one}-tailed) = .005.",
		"A {2/1}-sided Welch test found that they differed, t(12.8) = 3.44, p = .005.",
		"t(12.8) = 3.44, p = .005, and t(20) = 1.27, p = .11, {/both }one-tailed.",
		"t(12.8) = 3.44, p < {.01/.003}, one-tailed.",
		"t(12.8) = 3.44, p = {.005/.002}, two-tailed (p = {.002/.005}, one-tailed).",
		"Outcome | t | df | p ({two/one}-tailed) |\nHeight | 3.44 | 12.8 | .005 |",
		"Outcome | t | df | One-Sided p | Two-Sided p |\nHeight | 3.44 | 12.8 | {.002/.005} | {.005/.002} |",
	)
}

func TestEachMeanMustBeItsOwnGroups(t *testing.T) {
	for _, means := range []string{
		"Means were 15.3 ± 1.1 in A and 12.9 ± 1.5 in B",
		"Height was greater in compost than sand (15.3 ± 1.1 for A, 12.9 ± 1.5 for B)",
		"M = 15.3 (A) vs. M = 12.9 (B)",
		"They differed (M = 15.3, SD = 1.1, A; M = 12.9, SD = 1.5, B)",
		"Means were 15.3 (1.1) and 12.9 (1.5) for A and B, respectively",
		"Plants in A beat those in B (mean [SD], 15.3 [1.1] vs 12.9 [1.5])",
		"Plants in A averaged M = 15.3, against M = 12.9 in B",
		"Compost beat sand (15.3 ± 1.1, A; 12.9 ± 1.5, B)",
		"The mean for A was 15.3, and the mean height in B was 12.9",
		"M_A = 15.3, M_B = 12.9",
		"Means were 15.3 (A) and 12.9 (B)",
		"Mean height was 15.3 cm in the A group, and 12.9 cm in the B group",
		"Compost differed from sand (M = 15.3 for A vs. 12.9 for B)",
		"Plants were taller in A than in B (mean 15.3 compared to 12.9)",
		"Plants were taller in A than in B (means: 15.3, 12.9)",
		"The A plants averaged 15.3 cm and the B plants 12.9 cm",
		"Clay gave 14.1 ± 1.0, with 15.3 ± 1.1 in A and 12.9 ± 1.5 in B",
		"The A pots (M = 15.3) beat the rest (M = 12.9)",
		"The A pots (M = 15.3, SD = 1.1) did well",
		"The A pots (M = 15.3) beat the B pots (M = 12.9). This was significant",
	} {
		right := strings.NewReplacer("A", "compost", "B", "sand").Replace(means)
		swapped := strings.NewReplacer("A", "sand", "B", "compost").Replace(means)
		expectTwins(t, seedlings(t), "{"+right+"/"+swapped+"}, "+rightResult)
	}
	expectTwins(t, seedlings(t),
		"Compared with sand, compost gave taller plants (15.3 ± 1.1 vs. {12.9/12.5} ± 1.5), "+rightResult,
		"Outcome | {Compost | Sand/Sand | Compost} | t | p |\nHeight | 15.3 (1.1) | 12.9 (1.5) | 3.44 | .005 |",
		" | {Compost | | Sand/Sand | | Compost} | | | |\nOutcome | M | SD | M | SD | t | p |\n"+
			"Height | 15.3 | 1.1 | 12.9 | 1.5 | 3.44 | .005 |",
	)
}

func TestTheSecondMeanNeedsNoLabelOfItsOwn(t *testing.T) {
	expectTwins(t, seedlings(t),
		"Mean height was 15.3 in the treated pots and {12.9/10.0} in the others, "+rightResult,
		"The mean was 15.3 with well-rotted compost compared with {12.9/12.5} with sand, "+rightResult,
		"Compost plants averaged 15.3 cm and sand plants {12.9/12.7} cm, "+rightResult,
		"The mean was 15.3 (n = 7) in compost and {12.9/12.5} (n = 8) in sand, "+rightResult,
		"The mean was 15.3 (SD 1.1) in compost and {12.9/12.5} in sand, "+rightResult,
		"Compost gave a mean of 15.3 (n = 7) and sand {12.9/12.7} (n = 8), "+rightResult,
		"Height rose from 12.9 to {15.3/15.5} cm, "+rightResult,
		"SDs were 1.15 in compost and {1.52/1.25} in sand (Ms = 15.3 and 12.9), "+rightResult,
		"Heights ranged from 10.5 to 17.0 cm, and differed, t(12.8) = {3.44/3.46}, p = .005",
		"The difference ({2.37/2.73} cm; 95% CI, 0.88-3.87; P = .005) was clear.",
		// These second numbers are no means, or are another outcome's.
		"The mean was {15.3/15.5} in compost and the median 14.2, "+rightResult,
		"The mean was {15.3/15.5} in compost and 12.25% of the pots cracked, "+rightResult,
		"The mean was {15.3/15.5} in compost and 2.4 cm lower in sand, "+rightResult,
		"The overall mean was {14.03/14.30}, and the groups differed, "+rightResult,
		"Pots averaged 20.5 cm and trays 31.5 cm, and height differed, t(12.8) = {3.44/3.46}, p = .005",
	)
}

func TestTheLabelsOfMeansAsTheyAreTypeset(t *testing.T) {
	for _, means := range []string{
		"Compost (x̄ = {15.3/15.8}, s = {1.15/1.85}) beat sand (x̄ = 12.93, s = 1.52)",
		"They differed (X\u0305_1 = {15.3/15.8}, s_1 = 1.15; X\u0305_2 = 12.9, s_2 = {1.52/1.25})",
		"Compost (y\u0304 = {15.3/15.8}, s² = 1.32) beat sand (y\u0304 = 12.93, s² = 2.30)",
		"Compost (M = 15.3, std = {1.15/1.85}) beat sand (M = 12.93, StDev = {1.52/1.25})",
		// Text from a PDF has lost its subscripts.
		"They differed (Mcompost = {15.30/15.80}, SDcompost = {1.15/1.85}; Msand = 12.93, SDsand = 1.52)",
		"They differed (MCompost = 15.3, SD = {1.15/1.85}; MSand = {12.9/12.5}, SD = 1.52)",
		// These are no means, however near they come.
		"They differed (Median = 15.3 and Median = 12.8; SD = {1.15/1.85} and SD = 1.52)",
		"They differed (Mdn = 15.3 and Mdn = 12.8; SD = {1.15/1.85} and SD = 1.52)",
		"They differed (Mweight = 4.25 and Mlength = 3.10; SD = {1.15/1.85} and SD = 1.52)",
	} {
		expectTwins(t, seedlings(t), means+", "+rightResult)
	}
}

func TestWordsMayStandBetweenAnIntervalAndItsLabel(t *testing.T) {
	for _, interval := range []string{
		"95% CI for the difference in height {[0.88, 3.87]/[0.48, 2.10]}",
		"95% CI for the difference between the two groups: {0.88/0.48} to 3.87",
		"95% CI for the difference in height [1, {4/5}]",
		"95% CI_diff [{0.88/0.48}, 3.87]",
		"with a 95% confidence interval that ran from {0.88/0.48} to 3.87",
		"95% CI for d [0.51, 2.94], and the difference had a 95% CI {[0.88, 3.87]/[0.48, 2.10]}",
		"95% CI for d [0.51, 2.94]. The 95% CI of the difference was {[0.88, 3.87]/[0.48, 2.10]}",
		"d = 1.75. The 95% CI of the difference was {[0.88, 3.87]/[0.48, 2.10]}",
		// These are other intervals, or none.
		"d = 1.75, 95% CI for d [0.51, 2.94]",
		"95% CI for the standardized difference [0.51, 2.94]",
		"95% CI for weight [0.51, 2.94]",
		"95% CI for the difference is shown in Tables 2.1 and 2.2",
	} {
		expectTwins(t, seedlings(t), "It grew, t(12.8) = 3.44, p = {.005/.04}, "+interval+".")
	}
}

func TestAHeadingMayNameTheMeansOnItsSecondLine(t *testing.T) {
	const first = "Outcome | {Compost | | Sand/Sand | | Compost} | | t | df | p | d |\n"
	const row = "Height | {15.3/15.8} | 1.1 | 12.9 | {1.5/1.9} | 3.44 | 12.8 | {.005/.04} | 1.75 |"
	expectTwins(t, seedlings(t),
		first+"| M | SD | M | SD | | | | |\n"+row,
		first+"M | SD | M | SD |\n"+row, // HTML has no cell below one that spans two rows
	)
}

func TestAnIntervalMayHaveAColumnForEachEnd(t *testing.T) {
	const row = "Height | 3.44 | 12.8 | {.005/.04} | {0.88/1.38} | {3.87/3.17} |"
	expectTwins(t, seedlings(t),
		"Outcome | t | df | p | 95% CI | |\n| | | | LL | UL |\n"+row,
		"Outcome | t | df | p | 95% CI lower | 95% CI upper |\n"+row,
		"Outcome | t | df | p | Lower | Upper |\n"+row,
		"Outcome | t | df | p | 99% CI | |\nLower | Upper |\nHeight | 3.44 | 12.8 | .005 | {0.29/0.88} | {4.46/3.87} |",
		// These intervals are those of the effect size, or at a level that the table does not give.
		"Outcome | t | df | p | d | 95% CI | |\nLL | UL |\nHeight | 3.44 | 12.8 | {.005/.04} | 1.75 | 0.51 | 2.95 |",
		"Outcome | t | df | p | Lower | Upper |\nHeight | 3.44 | 12.8 | {.005/.04} | 0.29 | 4.46 |",
	)
}

func TestTheWholeSampleBesideOneGroupsSize(t *testing.T) {
	expectTwins(t, seedlings(t),
		"Of all plants ({N/n} = {15/16}), those in compost (n = 7) grew taller, t(12.8) = 3.44, p = .005.",
		"Compost grew taller, t(12.8) = 3.44, p = .005, n = {7/9}, N = {15/14}.",
		"Compost (N = 7) beat sand (N = {8/15}), t(12.8) = 3.44, p = .005.",
	)
}

func TestLabelsThatLookLikeSomethingElse(t *testing.T) {
	for labels, pattern := range map[[2]string]string{
		{"High", "high"}:          "The high ones (M = 12.9) trailed the High ones (M = {15.3/15.9})",
		{"1", "2"}:                "In Table 2, groups {1 and 2/2 and 1} had 15.3 ± 1.1 and 12.9 ± 1.5",
		{"M", "F"}:                "{M (M = 15.3) beat F/F (M = 15.3) beat M} (M = 12.9)",
		{"smoker", "non_smoker"}:  "{Smokers (M = 15.3) beat non-smokers/Non-smokers (M = 15.3) beat smokers} (M = 12.9)",
		{"drug", "drug and diet"}: "{Drug (M = 15.3) beat drug and diet/Drug and diet (M = 15.3) beat drug} (M = 12.9)",
	} {
		expectTwins(t, seedlingsIn(t, labels), pattern+", "+rightResult)
	}
}

func TestAResultMayRunOverTwoSentences(t *testing.T) {
	expectTwins(t, seedlings(t),
		"It grew, t(12.8) = 3.44. The p-value was {.005/.04}.",
		"It grew, t(12.8) = 3.44. This was significant (p < {.01/.001}).",
		"It grew (p = {.005/.04}). Welch's test gave t(12.8) = 3.44.",
		"It grew, t = 3.44, p = .005. There were {12.8/13.8} degrees of freedom.",
		"One group (M = 15.30, SD = 1.15) beat the other (M = {12.93/11.93}, SD = 1.52). It mattered, "+rightResult,
		// The other sentence is about something else.
		"It grew, t(12.8) = 3.44, p = {.005/.04}. Age did not (p = .5).",
		"It grew, t(12.8) = {3.44/3.46}. Age did not, F(1, 13) = 0.5, p = .5.",
		"It grew, t(12.8) = {3.44/3.46}.\n\nAge did not (p = .5).",
		"The level was p < .001. It grew, t(12.8) = {3.44/3.46}.",
		"Compost (M = 4.10) and sand (M = 3.70) began alike. They grew apart, t(12.8) = {3.44/3.46}.",
		"Means were 15.3 ± 1.1 and 12.9 ± 1.5. Age was alike, t(40) = 0.12, p = .91. Height was not, t(12.8) = {3.44/3.46}.",
	)
}

func TestAResultWithoutItsTMustBeRightToo(t *testing.T) {
	for _, second := range []string{
		"Height (15.3 ± 1.1 vs 12.9 ± 1.5 cm; P = {.005/.04}) and age (4.1 ± 0.9 vs 3.7 ± 0.8; P = .38) were taken.",
		"Height differed (15.3 ± 1.1 vs 12.9 ± 1.5; P = .009{, Mann–Whitney U test/}). Also " + rightResult + ".",
		"Plants in {compost beat those in sand/sand beat those in compost} (15.3 ± 1.1 vs 12.9 ± 1.5; P = .005).",
		"Height differed (difference 2.37, 95% CI {0.88 to 3.87/0.18 to 4.57}).",
		"Outcome | Compost | Sand | P value |\nHeight | 15.3 (1.1) | 12.9 (1.5) | {.005/.04} |",
		"Outcome | Difference (95% CI) | P value |\nHeight | 2.37 (0.88 to 3.87) | {.005/.04} |",
	} {
		expectTwins(t, seedlings(t), second, second+"\n\nResults\n\nIt grew, "+rightResult)
	}
}

func TestStudentsTestMayStandBesideWelchsUnderItsName(t *testing.T) {
	expectTwins(t, seedlings(t),
		rightResult+". {Student's/Welch's} test agreed, t(13) = 3.37, p = {.005/.03}.",
		rightResult+" ({assuming/not assuming} equal variances, t(13) = 3.37, p = .005).",
		"Welch's "+rightResult+"; t(13) = 3.37, p = .005 {by Student's test/among students}.",
		"{"+rightResult+". /}Student's test gave t(13) = 3.37, p = .005.",
	)
}

func TestFewDigitsDoNotIdentifyAStudy(t *testing.T) {
	for text, want := range map[string]string{
		"t(13) = 3, p < .05":   "not found",
		"t = 3.4, p < .01":     "not found",
		"t = 3, p = .005":      "not found",
		"t(13) = 3.4, p < .01": "pass",
		"t = 3.44, p < .01":    "pass",
		"t = 3.4, p = .005":    "pass",
		"t(13) = 3, p = .005":  "pass",
		"t(12.8) = 3, p < .05": "pass",
	} {
		match := readPaper(t, "Anxiety fell, "+text).Match(seedlings(t))
		if got := outcome(match); got != want || (len(match.Vague) > 0) != (want == "not found") {
			t.Errorf("%q: got %s with %d vague tests, want %s", text, got, len(match.Vague), want)
		}
		// Whoever picks out an excerpt says that it is this study's.
		if got := outcomeOfExcerpt(seedlings(t), text); got != "pass" {
			t.Errorf("the excerpt %q: got %s", text, got)
		}
	}
}

func TestANearTestIsOnlyDoubtfulAmongManyLikeIt(t *testing.T) {
	const near = rightResult + ". Also t(12.8) = 2.90, p = .013. "
	const crowd = "t(12.1) = 0.31, p = .76; t(12.4) = 1.10, p = .29; t(13.0) = 6.25, p < .001; t(11.9) = 0.80, p = .44. "
	for text, want := range map[string]string{
		near:         "mismatch",
		near + crowd: "doubtful",
		near + crowd + "Again, t(12.8) = 3.46, p = .005.": "mismatch",
		"Only t(12.8) = 2.90, p = .013. " + crowd:         "mismatch",
	} {
		if got := outcome(readPaper(t, text).Match(seedlings(t))); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestWhatWasNotComparedIsListed(t *testing.T) {
	for text, want := range map[string][]string{
		"It rained. It grew, " + rightResult + ". It stopped.":                      nil,
		"Age differed, t(40) = 2.50, p = .02. It grew, " + rightResult:              nil,
		"It was 21.5 °C.\n\nIt grew, " + rightResult:                                nil,
		"It grew, " + rightResult + ". The 95% CI was [0.88, 3.87].":                nil,
		"It grew, " + rightResult + ". Its weight had a 95% CI of [0.1, 9.9].":      {"95% CI of [0.1, 9.9]"},
		"Compost (M = 30) beat sand (M = 20). It grew, " + rightResult:              {"M = 30", "M = 20"},
		"They reached 16.4 and 12.9 cm. It grew, " + rightResult:                    {"16.4", "12.9"},
		"It grew, " + rightResult + ". That is significant (p = .04).":              {"p = .04"},
		"With the rest (n = 9), it grew, " + rightResult + ", Holm p = .02":         {"n = 9", "p = .02"},
		"Both grew, t(12.8) = 3.44 and t(20) = 5.49, p < .001.":                     {"p < .001"},
		"Soil | M | t | p |\nCompost | 15.3 | 3.44 | .005 |\nSand | 11.9 | | |\n\n": {"11.9"},
	} {
		study, paper := seedlings(t), readPaper(t, text)
		correct := paper.Match(study).Correct
		if len(correct) == 0 {
			t.Fatalf("%q: no test is correct", text)
		}
		if got := paper.Review(study, correct[0]).Uncompared; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestATextOfNothingButFiguresIsRefused(t *testing.T) {
	for repeats, want := range map[int]error{figuresInAnyPaper / 4: nil, figuresInAnyPaper: ErrTooDense} {
		if _, err := ReadPaper(strings.Repeat("t(1)=1,", repeats)); !errors.Is(err, want) {
			t.Errorf("%d tests: got %v, want %v", repeats, err, want)
		}
	}
}
