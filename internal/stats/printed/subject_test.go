package printed

import "testing"

const twinResult = "t(12.8) = {3.44/3.46}, p = {.005/.04}"

func TestFiguresOfAnotherSubjectFailNothing(t *testing.T) {
	expectTwins(t, seedlings(t),
		// In the sentence before or after.
		"Height differed, t(12.8) = {3.44/3.46}. Weight did not differ between the groups (p = .22).",
		"Variances were equal (p = .49). Height differed, t(12.8) = {3.44/3.46}.",
		"At week 4 height differed, t(12.8) = {3.44/3.46}. At week 8 height did not differ (p = .22).",
		"Height differed, t(12.8) = {3.44/3.46}. The p-value for weight was .22.",
		"Height differed, t = 3.44, p = {.005/.04}. The model had 29 degrees of freedom.",
		"Compost plants grew, "+twinResult+". Compost plants (M = 2.41) were lighter than those in sand (M = 3.77).",
		"Height differed, "+twinResult+". Compost (M = 15.30, SD = 1.15) also beat clay (M = 9.10, SD = 2.20).",
		"They had a mean of {15.3/15.9} (SD = 1.15) and a mean weight of 2.41 (SD = 0.62). They grew, "+twinResult,
		"Height differed, "+twinResult+". For the effect size, the 95% CI was [0.51, 2.94].",
		"Height differed, "+twinResult+". The difference was 1.4 g for weight.",
		// In another clause.
		"They were taller, "+twinResult+", perhaps because they had more light (M = 2.41 vs. 3.77).",
		"Height differed, t(12.8) = {3.44/3.46}, while weight did not (p = .22).",
		"They were taller, t(12.8) = {3.44/3.46}, and were lighter (p < .001).",
		"They were lighter (2.41 ± 0.62 vs. 3.77 ± 0.78) and grew taller ("+twinResult+").",
		"Although compost (M = 2.41) weighed less than sand (M = 3.77), its plants were taller, "+twinResult,
		"With like weights (34.2 ± 5.1 vs. 35.0 ± 4.8, p = .66), the heights differed, "+twinResult,
		"Height differed ("+twinResult+"), but girth did not (17.4 ± 1.8 vs. 18.2 ± 1.8, p = .21).",
		"Height differed, "+twinResult+", but girth did not (mean difference 3.4, 95% CI -2.9 to 9.7).",
		"Plants aged 14.1 ± 2.1 days grew taller in compost, "+twinResult,
		"At 22 ± 1 °C, the heights differed, "+twinResult,
		"Compost (M = 15.3) beat sand (M = 12.9), and so did peat, t(27.2) = 5.65. For height, "+twinResult,
		"Height differed by 2.38 (95% CI 0.88 to 3.87), but girth did not, t(27.2) = 0.65. For height, "+twinResult,
		// Another estimate's interval.
		"Height differed, "+twinResult+", with an effect size of 1.75 (95% CI 0.51 to 2.94).",
		"They reached 15.3 cm (95% CI 14.2 to 16.4) and 12.9 cm (95% CI 11.7 to 14.2), "+twinResult,
	)
}

func TestAnotherAnalysisOfTheSameMeansFailsNothing(t *testing.T) {
	for _, analysis := range []string{
		"Height differed (15.3 ± 1.1 vs 12.9 ± 1.5), but not after allowing for light (P = .99)",
		"Height differed (15.3 ± 1.1 vs 12.9 ± 1.5), and correlated with light (P < .001)",
		"Height differed (15.3 ± 1.1 vs 12.9 ± 1.5; Mann–Whitney U test, P = .009)",
		"Height differed (15.3 ± 1.1 vs 12.9 ± 1.5; adjusted difference, 1.9; 95% CI, 0.05 to 3.8; P = .047)",
		"A regression agreed, b = 2.38, SE = 0.70, t(13) = {3.37/3.39}, p = .005",
		"In a regression, the difference was 2.38 (95% CI 0.85 to 3.90)",
	} {
		expectTwins(t, seedlings(t), analysis+".\n\nResults\n\nIt grew, "+twinResult)
	}
}

func TestFiguresOfTheSameSubjectAreCompared(t *testing.T) {
	expectTwins(t, seedlings(t),
		"Height differed, t(12.8) = 3.44. The difference in height was significant (p = {.005/.04}).",
		"Height differed, t(12.8) = 3.44, but the difference was only significant at p < {.01/.001}.",
		"Height differed, t(12.8) = 3.44, showing that compost makes plants taller (p = {.005/.04}).",
		"Height differed, "+rightResult+". The 95% CI was [{0.88, 3.87/0.1, 9.9}].",
		"Height differed, "+rightResult+". The mean difference was {2.38/2.98}.",
		"Height differed, "+rightResult+", with a difference of {2.38/2.97}, but age did not (p = .7).",
		"Height differed, t(12.8) = 3.44. The difference between the two soils was significant (p = {.005/.04}).",
		"Height differed, t(12.8) = 3.44, so we reject the null hypothesis (p = {.005/.04}).",
		"Compost gave M = {15.3/17.0}, while the plants in sand reached M = 12.9, "+rightResult,
		"{Compost had M = 15.3. Sand/Sand had M = 15.3. Compost} had M = 12.9, "+rightResult,
		"Compost (n = {7/9}) was set against sand (n = 8), and height differed, "+rightResult,
		"They differed in height, t(12.8) = 3.44, and weight, t(20) = 5.49, both ps < {.01/.001}.",
		"They gained 2.38 cm (95% CI {0.88 to 3.87/1.38 to 3.37}), "+rightResult,
		"The difference in height was {2.38 cm (95% CI 0.88 to 3.87)/3.38 cm (95% CI 1.88 to 4.87)}, "+rightResult,
		"Although compost (M = {15.3) beat sand (M = 12.9/25.1) beat sand (M = 2.2}), it is only "+rightResult,
		"Compost (M = {15.3) beat sand (M = 12.9/25.1) beat sand (M = 2.2}). This was significant, "+rightResult,
		"Compost (M = 15.3) beat sand (M = {12.9/2.2}). The seedlings grew apart, "+rightResult,
		"Compost did well (M = {15.30/16.30}, SD = 1.15). Sand did worse (M = 12.93, SD = 1.52), "+rightResult,
		"Plants grew taller ({15.3/15.8} vs. 12.9 cm; "+rightResult+") at doses of 0.5 vs. 1.0 g.",
		"Plants grew taller (15.3 cm vs. 12.9 cm, p = {.005/.04}).\n\nResults\n\nThey grew, "+rightResult,
	)
}

func TestOneOfTwoMeansMayHaveADigitLess(t *testing.T) {
	study := newStudy(t, [2]string{"a", "b"}, []float64{12.2, 13.2, 14.2}, []float64{7, 8, 9})
	expectTwins(t, study, "They differed (13.2 vs. 8.0, P = {.003/.03}).\n\nResults\n\nIt was t(4) = 6.37, p = .003.")
}

func TestAmongMoreMeansATestMayCompareAnyTwo(t *testing.T) {
	const table = "Height 15.3 (1.1) 12.9 (1.5)\nGirth 3.1 (0.4) 2.2 (0.3)\nDiscussion\n"
	expectTwins(t, seedlings(t),
		"Of compost (M = 15.3), sand (M = 12.9) and clay (M = 9.1), the last did worst, t(9.9) = 7.40. Also "+twinResult,
		"Peat (M = 15.3), grit (M = {12.9/11.4}) and clay (M = 9.1) were tried, and the first two differed, "+twinResult,
		"It grew, "+twinResult+".\n"+table+"Others found t(18) = 2.11, p = .049.",
		"Age 41.3 (7.1) 42.9 (7.5)\nGirth 3.1 (0.4) 2.2 (0.3)\nResults\nIt grew, "+twinResult,
	)
}

func TestAnIntervalAroundTheDifferenceIsNoGroups(t *testing.T) {
	study := newStudy(t, [2]string{"a", "b"}, []float64{4, 5, 6}, []float64{-1, 0, 1})
	expectTwins(t, study, "They gained 5.00 (95% CI {2.73 to 7.27/3.40 to 6.60}), t(4) = 6.12, p = .004.")
}

func TestAnExcerptCannotPassOnFiguresThatWereNotCompared(t *testing.T) {
	for statistic, want := range map[string]string{"t = 3.44": "pass", "t > 0": "not found"} {
		text := "They reached 15.3 cm (95% CI 14.2 to 16.4), " + statistic + ", p = .005"
		if got := outcomeOfExcerpt(seedlings(t), text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
