package stdio

import (
	"bufio"
	"strings"
	"testing"
)

func TestReadLineHoldsToItsLimit(t *testing.T) {
	const limit = 5000
	atLimit := strings.Repeat("a", limit) + "\r\n"
	justOver := strings.Repeat("b", limit+1) + "\n"
	farOver := "start" + strings.Repeat("c", 100*limit) + "end\n"
	in := bufio.NewReaderSize(strings.NewReader(atLimit+justOver+farOver+"last"), 1024)
	for i, want := range []inputLine{
		{text: []byte(atLimit)},
		{text: endsOf([]byte(justOver)), tooLong: true},
		{text: endsOf([]byte(farOver)), tooLong: true},
		{text: []byte("last")},
	} {
		got, _ := readLine(in, limit)
		if string(got.text) != string(want.text) || got.tooLong != want.tooLong {
			t.Errorf("line %d: got %d bytes, too long: %v", i+1, len(got.text), got.tooLong)
		}
	}
}
