package welch

// CriticalAt returns the quantile behind a two-sided interval at any level between 0 and 1, such as 0.99.
// A Record's own interval does not use it: the protocol fixes that level, and how its quantile is found.
func CriticalAt(level, df float64) float64 {
	student := newStudent(df)
	low, high := 0.0, 1.0
	for student.twoSided(high) > 1-level {
		high *= 2
	}
	for range 60 {
		middle := (low + high) / 2
		if student.twoSided(middle) > 1-level {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
