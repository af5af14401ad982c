package welch

import (
	"bytes"
	"encoding/csv"
	"math"
	"math/big"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/internal/testkit"
)

func near(got, want, relative float64) bool { return math.Abs(got-want) <= relative*math.Abs(want) }

// The table was computed with mpmath at 70 digits, and printed to 25.
func TestStudentAgainstTheTable(t *testing.T) {
	rows, err := csv.NewReader(bytes.NewReader(testkit.Read(t, "testdata", "student-t.csv"))).ReadAll()
	if err != nil || len(rows) < 100 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	var worstP, worstQ float64
	refined := map[float64]bool{}
	for _, row := range rows[1:] {
		var cell [4]float64
		for i := range cell {
			cell[i], _ = strconv.ParseFloat(row[i], 64)
		}
		df, statistic, wantP, wantQ := cell[0], cell[1], cell[2], cell[3]
		p := newStudent(df).twoSided(statistic)
		q := newStudent(df).critical()
		if wantP >= smallestNormal {
			worstP = max(worstP, math.Abs(p/wantP-1))
		} else if p >= smallestNormal || math.IsNaN(p) {
			t.Errorf("df %v, t %v: p is %v, and should underflow", df, statistic, p)
		}
		worstQ = max(worstQ, math.Abs(q/wantQ-1))
		if !refined[df] {
			refined[df] = true
			want, _ := newFloat().SetString(row[3])
			if got := refineCritical(number(df), q); math.Abs(rounded(sub(got, want))) > 1e-23 {
				t.Errorf("df %v: the precise quantile is %v, want %v", df, got, want)
			}
		}
	}
	t.Logf("worst relative errors: p %.2g, q %.2g", worstP, worstQ)
	if accurate := worstP < 1e-12 && worstQ < 1e-14; !accurate {
		t.Error("want errors below 1e-12 for p and 1e-14 for q")
	}
}

// With two degrees of freedom the quantile has a closed form: q² = 722/39.
func TestPreciseQuantileKeeps45Digits(t *testing.T) {
	got := refineCritical(number(2), newStudent(2).critical())
	want := sqrt(quo(number(722), number(39)))
	if miss := rounded(sub(got, want)); math.Abs(miss) > 1e-45 {
		t.Errorf("off by %g", miss)
	}
}

func TestALargeOffsetSplitsTheTwoArithmetics(t *testing.T) {
	for n, want := range map[int]struct{ exact, procedure float64 }{
		3:  {-0.7985836518841365, -0.7364596943186588},
		10: {-2.0942101745867383, -2.116343116932037},
		30: {-4.034477696583975, -4.047687547540484},
	} {
		var groups [2][]float64
		for k := range n {
			groups[0] = append(groups[0], 1.7e9+float64(float64(k)*1e-6))
			groups[1] = append(groups[1], 1.7e9+float64(float64(k)*2e-6))
		}
		exact, _ := Exact(groups)
		procedure, _ := Test(groups)
		if !near(exact.T, want.exact, 3e-16) || procedure.T != want.procedure {
			t.Errorf("n = %d: exact t %v and procedure t %v, want %+v", n, exact.T, procedure.T, want)
		}
	}
}

func TestFailures(t *testing.T) {
	for name, test := range map[string]struct {
		groups           [2][]float64
		procedure, exact Failure
	}{
		"ordinary":          {[2][]float64{{1, 2}, {3, 5}}, None, None},
		"constant":          {[2][]float64{{1, 1}, {2, 2}}, ZeroStandardError, ZeroStandardError},
		"rounding as noise": {[2][]float64{{0.1, 0.1, 0.1}, {0.5, 0.5, 0.5}}, None, ZeroStandardError},
		"huge variance":     {[2][]float64{{1e200, -1e200}, {1, 2}}, NotFinite, NotFinite},
		"df overflows":      {[2][]float64{{1e100, -1e100}, {1, 2}}, NotFinite, None},
		"t squared":         {[2][]float64{{1e160, 1e160}, {1, 2}}, TSquaredOverflow, TSquaredOverflow},
		"p underflows":      {[2][]float64{{1e150, 1e150}, {1, 2, 3, 4}}, PUnderflow, PUnderflow},
	} {
		_, procedure := Test(test.groups)
		_, exact := Exact(test.groups)
		if procedure != test.procedure || exact != test.exact {
			t.Errorf("%s: got %v and %v, want %v and %v", name, procedure, exact, test.procedure, test.exact)
		}
	}
}

// rationalSummary returns the mean and the sample variance by their definitions, with no rounding.
func rationalSummary(values []float64) (mean, variance *big.Rat) {
	n := int64(len(values))
	mean = new(big.Rat)
	for _, x := range values {
		mean.Add(mean, new(big.Rat).SetFloat64(x))
	}
	mean.Quo(mean, big.NewRat(n, 1))

	variance = new(big.Rat)
	for _, x := range values {
		deviation := new(big.Rat).Sub(new(big.Rat).SetFloat64(x), mean)
		variance.Add(variance, deviation.Mul(deviation, deviation))
	}
	return mean, variance.Quo(variance, big.NewRat(n-1, 1))
}

func TestExactAgreesWithRationals(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e60, 1e60), 2, 12)
		groups := [2][]float64{values.Draw(t, "first"), values.Draw(t, "second")}
		got, _ := Exact(groups)
		var means [2]*big.Rat
		for i, group := range groups {
			mean, variance := rationalSummary(group)
			means[i] = mean
			if want, _ := variance.Float64(); !near(got.Groups[i].Variance, want, 3e-16) {
				t.Fatalf("variance %v, want %v", got.Groups[i].Variance, want)
			}
		}
		if want, _ := new(big.Rat).Sub(means[0], means[1]).Float64(); !near(got.Estimate, want, 3e-16) {
			t.Fatalf("estimate %v, want %v", got.Estimate, want)
		}
	})
}

// Go fuses a product with a sum on arm64 but not on amd64, so only the arm64 listing can show a mistake.
func TestProcedureIsNotFusedOnArm64(t *testing.T) {
	if os.Getenv("ASSAY_TEST_ALL") == "" {
		t.Skip("compiles the standard library for arm64, which is slow; set ASSAY_TEST_ALL=1 to run it")
	}
	compile := exec.Command("go", "build", "-gcflags=-S", ".")
	compile.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64")
	listing, err := compile.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.500s", err, listing)
	}
	fusedIn := func(file string) []byte {
		return regexp.MustCompile(file + `:\d+\)\s+FN?M(ADD|SUB)D`).Find(listing)
	}
	if fusedIn("student.go") == nil {
		t.Fatal("the listing shows no fused operation even where they are allowed")
	}
	if found := fusedIn("procedure.go"); found != nil {
		t.Errorf("fused: %s", found)
	}
}
