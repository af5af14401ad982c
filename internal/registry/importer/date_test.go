package importer

import (
	"testing"

	"github.com/assay/assay/internal/registry/record"
)

func TestDatesAsSpreadsheetsWriteThem(t *testing.T) {
	for _, c := range []struct {
		cell  string
		order DateOrder
		want  string
	}{
		{"25/01/2026", "", "2026-01-25T00:00:00+00:00"},
		{"1/25/2026 12:30 AM", "", "2026-01-25T00:30:00+00:00"},
		{"1/25/2026 1:30:05pm GMT", "", "2026-01-25T13:30:05+00:00"},
		{"3.3.2026 14:05:09", "", "2026-03-03T14:05:09+00:00"},
		{"2026/2/1", "", "2026-02-01T00:00:00+00:00"},
		{"2026. 2. 1.", "", "2026-02-01T00:00:00+00:00"},
		{"Sunday, February 1st, 2026", "", "2026-02-01T00:00:00+00:00"},
		{"5 Sept. 2026, 9:05 -0330", "", "2026-09-05T09:05:00-03:30"},
		{"01-Feb-2026", MonthFirst, "2026-02-01T00:00:00+00:00"},
		{"2026-02-01 10:00+02:00", "", "2026-02-01T10:00:00+02:00"},
		{"2026-02-01T10:00:00.5Z", "", "2026-02-01T10:00:00.5Z"},
		{"01/02/2026", DayFirst, "2026-02-01T00:00:00+00:00"},
		{"01/02/2026", MonthFirst, "2026-01-02T00:00:00+00:00"},
	} {
		if got, fault := readDate(c.cell, c.order); fault != nil || got != c.want {
			t.Errorf("%q, %q: got %q, %v; want %q", c.cell, c.order, got, fault, c.want)
		}
	}
}

func TestDoubtfulDatesAreRefused(t *testing.T) {
	for _, c := range []struct {
		cell  string
		order DateOrder
		want  record.Cause
	}{
		{"01/02/2026", "", AmbiguousDate},
		{"01.02.2026", "", AmbiguousDate},
		{"25/01/26", DayFirst, noCentury},
		{"25/01/2026", MonthFirst, NotInDateOrder},
		{"01/25/2026", DayFirst, NotInDateOrder},
		{"31/02/2026", "", notInCalendar},
		{"46047", "", dayNumber},
		{"25/01/2026 0:30 pm", "", notADate},
		{"25/01/2026 13:30 pm", "", notADate},
		{"25/01/2026 10:00 +24:00", "", notADate},
		{"never", "", notADate},
	} {
		if got, fault := readDate(c.cell, c.order); fault == nil || fault.cause != c.want {
			t.Errorf("%q, %q: got %q, %v; want %q", c.cell, c.order, got, fault, c.want)
		}
	}
}
