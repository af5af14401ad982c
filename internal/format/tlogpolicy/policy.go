// Package tlogpolicy reads and applies a witness policy (c2sp.org/tlog-policy). A policy says
// which witnesses must cosign a log's checkpoint before it counts:
//
//	witness first  witness.example.org/w1+696598b1+BPrXnZhWlzO/dC2lF6SU+cfROJbI58Q737aRPS81NS2z
//	witness second …
//	group   both   all first second
//	quorum  both
package tlogpolicy

import (
	"errors"
	"slices"

	"github.com/assay/assay/internal/format/logwire"
)

// A Policy is a parsed policy file. It is safe for concurrent use.
type Policy struct {
	// logs are verifier keys. If there are none, any log counts.
	logs      []string
	witnesses []witness
	// groups are in the file's order, so each comes after its members.
	groups []group
	// quorum names the witness or group that must cosign, or is noQuorum.
	quorum string
}

// noQuorum is the quorum that needs no cosignature.
const noQuorum = "none"

type witness struct {
	// name is the policy's own name for the witness. It need not be the name in the key.
	name string
	key  logwire.Witness
}

type group struct {
	name      string
	threshold int
	members   []string
}

// AllowsLog reports whether the policy lists a log, or lists none at all.
func (p *Policy) AllowsLog(log logwire.Log) bool {
	return len(p.logs) == 0 || slices.Contains(p.logs, log.VerifierKey())
}

// NeedsCosignatures reports whether the quorum is anything but "none".
func (p *Policy) NeedsCosignatures() bool { return p.quorum != noQuorum }

// A Cosignature is a valid cosignature by one of a policy's witnesses.
type Cosignature struct {
	logwire.Cosignature
	// Witness is the name in the witness's key, which is safe to print.
	Witness string
}

// Quorum returns the cosignatures of a signed checkpoint if they make up the quorum, and otherwise nil.
// It does not check the log's own signature.
func (p *Policy) Quorum(signed []byte) []Cosignature {
	var found []Cosignature
	hasCosigned := map[string]bool{}
	for _, witness := range p.witnesses {
		cosignature, err := witness.key.Cosignature(signed)
		if errors.Is(err, logwire.ErrNotCosigned) {
			continue
		}
		if err != nil {
			// One failing signature by a known key makes the whole note invalid (c2sp.org/signed-note).
			return nil
		}
		hasCosigned[witness.name] = true
		found = append(found, Cosignature{Cosignature: cosignature, Witness: witness.key.Name()})
	}
	for _, group := range p.groups {
		hasCosigned[group.name] = group.isMet(hasCosigned)
	}
	if !hasCosigned[p.quorum] {
		return nil
	}
	return found
}

func (g group) isMet(hasCosigned map[string]bool) bool {
	count := 0
	for _, member := range g.members {
		if hasCosigned[member] {
			count++
		}
	}
	return count >= g.threshold
}
