package trust

import (
	"cmp"
	"fmt"
	"os"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/tlogpolicy"
	"github.com/assay/assay/internal/sys/safefile"
	"github.com/assay/assay/npc"
)

// ConfiguredWitnesses reads the policy file at path or, if that is empty, the one
// that the environment names. The result is nil if neither names one.
func ConfiguredWitnesses(path string) (*npc.WitnessPolicy, error) {
	path = cmp.Or(path, os.Getenv(WitnessPolicyVariable))
	if path == "" {
		return nil, nil
	}
	policy, err := readWitnessPolicy(path)
	if err != nil {
		return nil, fmt.Errorf("the witness policy: %w", err)
	}
	return policy, nil
}

func readWitnessPolicy(path string) (*npc.WitnessPolicy, error) {
	data, err := safefile.Read(path, tlogpolicy.MaxSize)
	if err != nil {
		return nil, err
	}
	text, err := charset.Decode(data, charset.Options{Encoding: charset.UTF8()})
	if err != nil {
		// The cause is not wrapped, because no option names another encoding for this file.
		return nil, fmt.Errorf("%s: %s; save it as UTF-8", path, err.Error())
	}
	policy, err := npc.ParseWitnessPolicy(text)
	return policy, safefile.Describe(path, err)
}
