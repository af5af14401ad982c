package optout

import "testing"

func TestRead(t *testing.T) {
	for _, test := range []struct {
		key, value string
		want       Stance
	}{
		{"noai", "true", Forbids},
		{"NoAI", " Yes ", Forbids},
		{"EXT_NO_TRAINING", "TRUE", Forbids},
		{"ext-no-ai_training", "yes", Forbids},
		{"ai-training", "false", Forbids},
		{"ext-ai_training", "No", Forbids},

		{"noai", "false", Unclear},
		{"noai", "", Unclear},
		{"no-training", "except for research", Unclear},
		{"ai-training", "true", Unclear},
		{"noTraining", "true", Unclear},
		{"no ai", "true", Unclear},

		{"training", "no", Silent},
		{"ext-ext-noai", "true", Silent},
		{"no-training-wheels", "true", Silent},
	} {
		if got := Read(test.key, test.value); got != test.want {
			t.Errorf("%q: %q gave %d, want %d", test.key, test.value, got, test.want)
		}
	}
}
