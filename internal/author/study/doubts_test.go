package study

import "testing"

func TestADecimalCommaThatSplitsACellIsDoubted(t *testing.T) {
	withRow := func(row string) string {
		return rowsOf("g,y,note / a,12.4, / " + row + " / a,13.1,ok / b,17.2, / b,19.9, / b,16.4,")
	}
	checkCases(t, []readCase{
		{withRow("a,16,9,"), long, `warning: line 3 ("16,9"): the row has a cell more than the header`},
		{withRow("a,-1,25,"), long, `warning: line 3 ("-1,25")`},
		{withRow("a,16,9"), long, accepted},
		{withRow("a,16,,"), long, accepted},
		{withRow("a,16.9,2,"), long, accepted},
	})
}
