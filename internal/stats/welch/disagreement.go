package welch

// A Disagreement is a difference between [Test] and the procedure of nomue-verifier 0.2.1-rc.0,
// which stays in binary64 even when an interval endpoint is near 0.
type Disagreement struct {
	// Quantity is the index of the first figure on which they disagree.
	Quantity int
	// Tested is that figure by [Test], and Binary64 is the figure by the other procedure.
	Tested, Binary64 float64
	// Binary64Passes says whether the other procedure accepts all the declared figures.
	Binary64Passes bool
}

// FindDisagreement runs both procedures. They disagree on a figure if their values differ by more
// than its tolerance, or if the declared value matches only one of them.
func FindDisagreement(groups [2][]float64, declared Figures) (Disagreement, bool) {
	plain, failure := inBinary64(groups)
	if failure != None || !plain.endpointCancels() {
		return Disagreement{}, false
	}
	recomputed, failure := Test(groups)
	if failure != None {
		return Disagreement{}, false
	}
	tested := recomputed.Figures()
	binary64 := plain.Figures()
	for i, quantity := range Quantities {
		verdictsDiffer := quantity.Matches(declared[i], tested[i]) != quantity.Matches(declared[i], binary64[i])
		if verdictsDiffer || !quantity.Matches(tested[i], binary64[i]) {
			return Disagreement{
				Quantity:       i,
				Tested:         tested[i],
				Binary64:       binary64[i],
				Binary64Passes: allMatch(declared, binary64),
			}, true
		}
	}
	return Disagreement{}, false
}

func allMatch(declared, recomputed Figures) bool {
	for i, quantity := range Quantities {
		if !quantity.Matches(declared[i], recomputed[i]) {
			return false
		}
	}
	return true
}
