package study

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	refused  = ": this looks like a summary"
	doubted  = ": this may be a summary"
	accepted = "[{a a ["
)

// rowsOf writes a table on one line: its rows are separated by " / ".
func rowsOf(text string) string { return strings.ReplaceAll(text, " / ", "\n") }

// mice returns a wide table of four mice with the given ids, and then some more rows.
// The means are 3.325 and 5.55, the sums 13.3 and 22.2, and the deviations 0.479 and 0.480.
func mice(ids, more string) string {
	id := strings.Split(ids, ",")
	return rowsOf(fmt.Sprintf("id,a,b / %s,3.1,5.2 / %s,2.9,5.8 / %s,3.3,6.1 / %s,4.0,5.1 / %s",
		id[0], id[1], id[2], id[3], more))
}

func TestSummaryRowsOfAWideTable(t *testing.T) {
	const numbers, names = "1,2,3,4", "Anna,Max,Ben,Eva"
	checkCases(t, []readCase{
		{mice(numbers, "Mittelwert,3.325,5.55"), wide, `line 6 ("Mittelwert")` + refused},
		{mice(numbers, "平均,3.3,5.6"), wide, refused},
		{mice(numbers, "Итого,13.3,22.2"), wide, refused},
		{mice(numbers, "écart type,0.48,0.48"), wide, refused},
		{mice(numbers, "SEM,0.24,0.24"), wide, refused},
		{mice(numbers, "Max,4.0,6.1"), wide, refused},
		{mice(numbers, ",3.33,5.55"), wide, `line 6 ("3.33")` + refused},
		{mice(numbers, "Ø,3.3,5.6 / Mediana,3.2,5.5 / n,4,4"), wide, `line 7 ("Mediana"), line 8 ("n")` + refused},
		{mice("m1,m2,m3,m4", "Media (n=4),3.33,5.55"), wide, refused},
		{mice("A,B,C,D", "Avg,3.33,5.55"), wide, refused},
		{mice("rat-a,rat-b,rat-c,rat-d", "Moyenne,3.33,5.55"), wide, refused},
		{mice(",,,", "Gem.,3.33,5.55"), wide, refused},
		{mice(names, "Gesamt:,13.3,22.2"), wide, refused},
		{mice(names, "Total,13.3,22.2"), wide, refused},
		{mice(names, "Grand Total,13,22"), wide, refused},
		{mice(names, "Median,3.2,5.5"), wide, refused},
		{mice(numbers, "Mean,7,8"), wide, refused},
		{mice(names, "Mean,7,8"), wide, refused},
		{mice("a7f3,09bc,e1d0,77c2", "Mittel,3.33,5.55"), wide, refused},
		{mice("1,2,3,pilot", "Mittel,3.325,5.55"), wide, `line 6 ("Mittel")` + refused},
		{rowsOf("id,a,b / Snitt,3.1,5.7 / 1,3.1,5.2 / 2,2.9,5.8 / 3,3.3,6.1"), wide, `line 2 ("Snitt")` + refused},
		{rowsOf("a,b,id / 3.1,5.2,1 / 2.9,5.8,2 / 3.3,6.1,3 / 9.3,17.1,Summe"), wide, refused},
		{rowsOf("id;a;b / 1;3,1;5,2 / 2;2,9;5,8 / 3;3,3; / MW;3,1;5,5"), wide, `line 5 ("MW")` + refused},
		{rowsOf("id,a,b / 1,1,5 / 2,3,6 / Teil,4,11 / 3,2,7 / 4,6,8 / Teil,8,15"), wide,
			`line 4 ("Teil"), line 7 ("Teil")` + refused},

		{mice(names, "Mittelwert,3.325,5.55"), wide, `warning: line 6 ("Mittelwert")` + doubted},
		{mice(numbers, "5,3.325,5.55"), wide, `warning: line 6 ("5")` + doubted},
		{mice(numbers, "Mittel,3.5,5.4"), wide, `warning: line 6 ("Mittel")` + doubted},
		{mice(numbers, ",3.7,5.3"), wide, `warning: line 6 ("3.7")` + doubted},
		{mice(names, " / p-Wert,0.006,"), wide, `warning: line 7 ("p-Wert")` + doubted},
		{mice("AB,JK,LM,PQ", "SD,3.6,5.3"), wide, `warning: line 6 ("SD")` + doubted},
		{rowsOf("a,b / 3.1,5.2 / 2.9,5.8 / 3.3,6.1 / 3.1,5.7 / 0.2,0.46"), wide,
			`warning: line 5 ("3.1"), line 6 ("0.2")` + doubted},
		{rowsOf("a,b / 3.1,5.2 / 2.9,5.8 / 3.3,6.1 / 9.3,5.3 / ,22.4"), wide, `warning: line 5 ("9.3"), line 6`},
		{rowsOf("a,b / 3.1,5.2 / 2.9,5.8 / 3.3,6.1 / 0.200,0.458"), wide, `warning: line 5 ("0.200")` + doubted},
		{rowsOf("a,b / 3.1,5.2 / 2.9,5.8 / 3.9,6.1 /  / 3,6"), wide, `warning: line 6 ("3")` + doubted},
		{rowsOf("a,b / 13.1,15.2 / 12.9,15.8 / 13.9,16.1 / , / 3,3"), wide, `warning: line 6 ("3")` + doubted},

		{rowsOf("a,b / 3.1,5.2 / 2.9,5.8 / 3.9,6.1 /  / 3.6,5.4"), wide, accepted},
		{mice("TP53,BRCA1,CDKN2A,IL6", "EGFR,3.3,5.3"), wide, accepted},
		{mice("Anna,Eva,Ben,Max", ""), wide, accepted},
		{mice(names, "Min,2.9,5.1"), wide, accepted},
		{mice(names, "Mary Ann,3.6,5.3"), wide, accepted},
		{mice("1,Max,3,4", ""), wide, accepted},
		{mice(numbers, "4b,3.3,5.3"), wide, accepted},
	})
}

func TestSummariesThatOnlyTheirValuesGiveAway(t *testing.T) {
	// The means are 14.15 and 18.4625, the sums 113.2 and 147.7, and both deviations about 1.9.
	const data = "a,b / 12.4,17.2 / 15.1,19.9 / 13.8,16.4 / 16.9,21.3 / 11.2,18.8 / " +
		"14.7,15.7 / 13.3,20.1 / 15.8,18.3 / "
	const lastRowIsDoubted = `warning: line 10 (`
	checkCases(t, []readCase{
		{rowsOf(data + "14,18"), wide, lastRowIsDoubted},
		{rowsOf(data + "113,148"), wide, lastRowIsDoubted},
		{rowsOf(data + "14,18 / 2,2"), wide, `warning: line 10 ("14"), line 11 ("2")` + doubted},
		{rowsOf(data + "14.25,18.55"), wide, lastRowIsDoubted},
		{rowsOf(data + "8,8"), wide, lastRowIsDoubted},
		{rowsOf(data + "11.2,15.7 / 16.9,21.3"), wide, `warning: line 10 ("11.2"), line 11 ("16.9")` + doubted},

		{rowsOf(data + "13,20"), wide, accepted},
		{rowsOf(data + "14,20.4"), wide, accepted},
		{rowsOf(data + "14.4,18.1"), wide, accepted},
	})
}

func TestSummaryRowsOfALongTable(t *testing.T) {
	checkCases(t, []readCase{
		{rowsOf("id,g,y / 1,a,3 / 2,a,5 / Media,a,4 / 1,b,6 / 2,b,7 / Media,b,6.5"), long,
			`line 4 ("Media"), line 7 ("Media")` + refused},
		{rowsOf("id,g,y / Ø,a,4 / 1,a,3 / 2,a,5 / 3,b,6 / 4,b,7"), long, `line 2 ("Ø")` + refused},
		{rowsOf("id,g,y / 1,a,3 / 2,b,6 / 3,a,5 / 4,b,7 / Σ,a,8 / Σ,b,13"), long, `line 6 ("Σ"), line 7 ("Σ")` + refused},
		{rowsOf("id,g,y / 1,a,3 / 2,a,5 / 3,b,6 / 4,b,7 / Gesamt,,21"), long, `line 6 ("Gesamt")` + refused},
		{rowsOf("id,g,y / 1,a,3 / 2,a,4 / 3,a,6 / MW,a,4 / 4,b,6 / 5,b,7 / 6,b,10 / MW,b,8"), long,
			`line 5 ("MW"), line 9 ("MW")` + refused},
		{rowsOf("id,g,y / Ann,a,3.1 / Max,a,2.5 / Mittel,a,2.8 / Eva,b,5.2 / Ben,b,6.2 / Mittel,b,5.7"), long,
			`line 4 ("Mittel"), line 7 ("Mittel")` + refused},

		{rowsOf("g,y / a,3.1 / a,2.9 / a,3.4 / a,3.133 / b,5.2 / b,5.8 / b,6.2 / b,5.733"), long,
			`warning: line 5 ("3.133"), line 9 ("5.733")` + doubted},

		{rowsOf("id,g,y / Ann,a,3 / Ben,a,5 / Max,a,4 / Eva,b,6 / Min,b,6 / Joe,b,8"), long, accepted},
		{rowsOf("id,g,y / Ann,a,2 / Max,a,4 / Ben,a,7 / Eva,b,5 / Joe,b,8 / Ida,b,9 / Max,b,7"), long, accepted},
		{rowsOf("g,y,note / a,3, / a,5, / a,4,reweighed / b,6, / b,8,"), long, accepted},
		{rowsOf("rating,g,y / good,a,3 / good,a,5 / average,a,4 / good,b,6 / average,b,8 / good,b,5"), long, accepted},
		{rowsOf("id,g,y,age / 1,a,3,31 / 2,a,5,44 / 3,a,4,unknown / 4,b,6,27 / 5,b,8,50"), long, accepted},
	})
}

// These are rows of R's data sets mtcars (Henderson and Velleman, 1981) and MASS::gehan (Gehan, 1965).
func TestRealDataAreNotTakenForSummaries(t *testing.T) {
	const cars = "car,g,y / Mazda RX4,a,21 / Mazda RX4 Wag,a,21 / Datsun 710,b,22.8 / Hornet 4 Drive,a,21.4 / " +
		"Valiant,a,18.1 / Merc 240D,b,24.4 / Merc 230,b,22.8 / Merc 280,a,19.2 / Merc 280C,a,17.8 / " +
		"Fiat 128,b,32.4 / Ferrari Dino,a,19.7 / Volvo 142E,b,21.4"
	const remissions = "treat,g,y / control,a,1 / 6-MP,a,10 / control,a,22 / 6-MP,a,7 / control,a,3 / " +
		"6-MP,b,32 / control,a,12 / 6-MP,a,23 / control,a,8 / 6-MP,a,22 / control,a,17 / 6-MP,b,34"
	checkCases(t, []readCase{
		{rowsOf(cars), long, accepted}, // the Ferrari's 19.7 is the mean of the others in its group
		{rowsOf(cars + " / Mean,b,24.8"), long, refused},
		{rowsOf(remissions), long, accepted},
	})
}

func TestValuesWithFewLevelsAreNotTakenForSummaries(t *testing.T) {
	table := "g,y\n"
	for _, group := range []string{"a", "b"} {
		for _, temperature := range []string{"10", "15", "20", "10", "15", "20"} {
			table += strings.Repeat(group+","+temperature+"\n", 4)
		}
	}
	checkCases(t, []readCase{{table, long, accepted}})
}

// scores returns a wide table of eight named people, and then some more rows. The means are exactly 4 and 6.
func scores(more string) string {
	return rowsOf("id,a,b / Ann,3,6 / Ben,5,7 / Cai,4,5 / Dev,2,7 / Eva,6,4 / Fay,4,6 / Gus,5,7 / Hal,3,6 / " + more)
}

func TestWholeScores(t *testing.T) {
	checkCases(t, []readCase{
		{scores("Mittelwert,4,6"), wide, `warning: line 10 ("Mittelwert")` + doubted},
		{scores("Mittelwert:,4,6"), wide, refused},
		{scores("Ivy,4,7"), wide, accepted},
		{scores("Ivy,5,7 / Joe,4,6"), wide, accepted},
		// This row lacks its name, and only equals the rounded means, as two other rows do.
		{scores("Ivy,5,7 / ,4,6"), wide, `warning: line 11 ("4")` + doubted},
	})
}

func TestLabelsTypedOnlyInTheFirstRowOfABlock(t *testing.T) {
	const sites = "site,a,b / North,4,6 / ,3,5 / ,5,7 / South,4,6 / ,2,4 / ,6,8 / ,5,8"
	const cages = "cage,g,y / Cage 1,a,3 / ,a,5 / Cage 2,a,4 / ,a,3.5 / Cage 3,b,6 / ,b,7 / Cage 4,b,8 / ,b,7"
	checkCases(t, []readCase{
		{rowsOf(sites), wide, accepted},
		{rowsOf(cages), long, accepted},
		{rowsOf("trial,a,b / Spring,4,6 / ,3,4 / ,5,7 / ,5,8"), wide, accepted},
		{rowsOf(sites + " / Mittel,4.14,6.29"), wide, `line 9 ("Mittel")` + refused},
		{rowsOf(sites + " / ,4.14,6.29"), wide, `warning: line 9 ("4.14")` + doubted},
		{rowsOf("id,a,b / Mean,4,6 / ,3,5 / ,5,7"), wide, `line 2 ("Mean")` + refused},
	})
}

func TestABlankAmongMeasurementsIsNoMissingID(t *testing.T) {
	checkCases(t, []readCase{
		{rowsOf("c,a,b / 7.2,3,5 / 6.1,5,7 / 8.4,2,8 / 7.7,7,5 / ,4,6"), wide, accepted},
		{rowsOf("a,b,c / 3,5,72 / 5,7,61 / 2,8,84 / 7,5,77 / 4,6,"), wide, accepted},
		{rowsOf("c,a,b / 1,3,5 / 2,5,7 / 3,2,8 / 4,7,5 / ,4,6"), wide, refused},
		{rowsOf("c,a,b / 72,3,5 / 61,5,7 / 84,2,8 / 77,7,5 / ,4.25,6.25"), wide, `warning: line 6 ("4.25")` + doubted},
		{rowsOf("c,a,b / 72,3,5 / 61,5,7 / 84,2,8 / 77,7,5 / Mittel,4.25,6.25"), wide, refused},
	})
}

func TestATableBesideTheDataLabelsNoRow(t *testing.T) {
	const rest = " / 2,2.9,5.8 / 3,3.3,6.1 / 4,4.0,5.1"
	checkCases(t, []readCase{
		{rowsOf("id,a,b,,figure,value / 1,3.1,5.2,,Mean,3.325" + rest), wide, accepted},
		{rowsOf("id,a,b,figure,value / 1,3.1,5.2,Mean,3.325" + rest), wide, `warning: line 2 ("Mean")` + doubted},
		{rowsOf("g,y,,date / a,1.2 / a,2.5 / a,4.1 / a,3.0 / a,2.7,Mittel / b,3.3 / b,7.1 / b,5.9 / b,6.1 / b,5.6,Mittel"),
			long, `line 6 ("Mittel"), line 11 ("Mittel")` + refused},
		{rowsOf("id,a,b,note / 1,3.1,5.2" + rest + " / 5,13.3,22.2,Total"), wide, `line 6 ("Total")` + refused},
	})
}

// honestTable draws two groups of normal values, in a long or a wide table with numbered rows.
func honestTable(random *rand.Rand) (string, Layout) {
	size := 3 + random.IntN(28)
	decimals := random.IntN(3)
	mean := []float64{0, 4, 25}[random.IntN(3)]
	spread := []float64{1, 2, 8}[random.IntN(3)]
	value := func() string { return fmt.Sprintf("%.*f", decimals, mean+spread*random.NormFloat64()) }

	var text strings.Builder
	if random.IntN(2) == 0 {
		text.WriteString("id,a,b\n")
		for i := range size {
			fmt.Fprintf(&text, "%d,%s,%s\n", i+1, value(), value())
		}
		return text.String(), wide
	}
	text.WriteString("id,g,y\n")
	for i := range 2 * size {
		fmt.Fprintf(&text, "%d,%c,%s\n", i+1, 'a'+i/size, value())
	}
	return text.String(), long
}

func TestHonestTablesAreNeverRefusedAndSeldomDoubted(t *testing.T) {
	const tables = 1000
	random := rand.New(rand.NewPCG(1, 2))
	warned := 0
	for range tables {
		text, layout := honestTable(random)
		_, warnings, err := Read([]byte(text), layout)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		if warnings != nil {
			warned++
		}
	}
	t.Logf("%d of %d tables got a warning", warned, tables)
	if warned > tables/40 {
		t.Error("want a warning for at most 2.5% of them")
	}
}
