package printed

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/assay/assay/internal/testkit"
)

// eachDataSet runs a test on each data set of testdata/r.txt, with what R printed for it.
func eachDataSet(t *testing.T, test func(t *testing.T, study *Study, printedByR func(section string) string)) {
	sections := map[string]string{}
	for _, file := range txtar.Parse(testkit.Read(t, "testdata", "r.txt")).Files {
		sections[file.Name] = string(file.Data)
	}
	for _, name := range []string{"sleep", "mtcars", "ToothGrowth"} {
		t.Run(name, func(t *testing.T) {
			printedByR := func(section string) string { return strings.TrimSpace(sections[name+"/"+section]) }
			var labels [2]string
			var values [2][]float64
			for i, line := range strings.Split(printedByR("observations"), "\n") {
				words := strings.Fields(line)
				labels[i] = words[0]
				for _, word := range words[1:] {
					value, err := strconv.ParseFloat(word, 64)
					if err != nil {
						t.Fatal(err)
					}
					values[i] = append(values[i], value)
				}
			}
			test(t, newStudy(t, labels, values[0], values[1]), printedByR)
		})
	}
}

// offByTwo returns the text with the last digit of a figure raised by two, and with it lowered by two.
func offByTwo(t *testing.T, text string, figure *regexp.Regexp) []string {
	at := figure.FindStringSubmatchIndex(text)
	if at == nil {
		t.Fatalf("%q has no %s", text, figure)
	}
	digits := text[at[2]:at[3]]
	_, decimals, _ := strings.Cut(digits, ".")
	value, _ := strconv.ParseFloat(digits, 64)
	var changed []string
	for _, step := range []string{"2", "-2"} {
		shift, _ := strconv.ParseFloat(step+"e-"+strconv.Itoa(len(decimals)), 64)
		changed = append(changed, text[:at[2]]+strconv.FormatFloat(value+shift, 'f', len(decimals), 64)+text[at[3]:])
	}
	return changed
}

func TestRsResultsPassAndFailWhenOffByTwo(t *testing.T) {
	figures := []*regexp.Regexp{
		regexp.MustCompile(`\bt(?:\(.*?\))? = -?([\d.]+)`),
		regexp.MustCompile(`\bp(?:-value)? = ([\d.]+)`),
	}
	eachDataSet(t, func(t *testing.T, study *Study, printedByR func(string) string) {
		knitted := "## " + strings.ReplaceAll(printedByR("welch"), "\n", "\n## ")
		texts := append(strings.Split(printedByR("rounded"), "\n"), printedByR("welch"), printedByR("welch99"), knitted)
		expect := func(text, want string) {
			asExcerpt := outcomeOfExcerpt(study, text)
			asPaper := outcome(readPaper(t, text).Match(study))
			if asExcerpt != want || asPaper != want {
				t.Errorf("%q: got %s as an excerpt and %s as a paper, want %s", text, asExcerpt, asPaper, want)
			}
		}
		for _, text := range texts {
			expect(text, "pass")
			for _, figure := range figures {
				for _, changed := range offByTwo(t, text, figure) {
					expect(changed, "mismatch")
				}
			}
		}
	})
}

func TestAllOfRsOutputIsCompared(t *testing.T) {
	eachDataSet(t, func(t *testing.T, study *Study, printedByR func(string) string) {
		for _, prefix := range []string{"", "## ", "#> "} {
			paper := readPaper(t, strings.ReplaceAll(printedByR("welch"), "\n", "\n"+prefix))
			// These are t, df, p, two ends and two means.
			if review := paper.Review(study, paper.tests[0]); len(review.Rows) != 7 || review.Uncompared != nil {
				t.Errorf("with %q before each line: got %+v", prefix, review)
			}
		}
	})
}

func TestRsOtherTestsAreNamed(t *testing.T) {
	eachDataSet(t, func(t *testing.T, study *Study, printedByR func(string) string) {
		for section, want := range map[string]Causes{"student": {Student: true}, "one-sided": {OneSided: true}} {
			paper := readPaper(t, printedByR(section))
			wrong := paper.Match(study).Wrong
			if len(wrong) != 1 {
				t.Fatalf("%s: got %d near misses", section, len(wrong))
			}
			if got := paper.Review(study, wrong[0]).Causes; got != want {
				t.Errorf("%s: got %+v", section, got)
			}
		}
	})
}
