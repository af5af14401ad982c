package npc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/tlogpolicy"
)

const (
	// A registry asks its witnesses within about a second of a change. So a client looks
	// for their cosignatures a few times, with a pause in between.
	cosignatureLooks = 7
	cosignaturePause = 500 * time.Millisecond

	// maxCosignedCheckpoints bounds the signatures that one list can make a client check.
	maxCosignedCheckpoints = 256
)

// A WitnessPolicy says which witnesses must have cosigned a log's checkpoint.
type WitnessPolicy struct{ rules tlogpolicy.Policy }

// ParseWitnessPolicy reads a policy, as c2sp.org/tlog-policy defines it. If the policy
// lists no log, it applies to the one that the registry's trusted key list names.
func ParseWitnessPolicy(text []byte) (*WitnessPolicy, error) {
	rules, err := tlogpolicy.Parse(string(text))
	if err != nil {
		return nil, err
	}
	return &WitnessPolicy{rules: *rules}, nil
}

// A Cosignature is a witness's word that, at a time, it had seen no other history of the log.
type Cosignature struct {
	// Witness is the name in the witness's key. It is safe to print.
	Witness string
	Time    time.Time
}

// A cosignedCheckpoint is a checkpoint with the cosignatures that make up a quorum. It is zero if there is none.
type cosignedCheckpoint struct {
	checkpoint
	by []Cosignature
	// isPresented means that the cosignatures came with the response's own checkpoint.
	isPresented bool
}

var errNoQuorum = errors.New("the witnesses that the policy requires have not cosigned it")

func notWitnessed(format string, args ...any) error {
	return fmt.Errorf("%w: %w: %w", ErrWithheld, ErrNotWitnessed, fmt.Errorf(format, args...))
}

// needsQuorum reports whether there is a policy that asks for cosignatures.
// It refuses a log that the policy does not list.
func (p *WitnessPolicy) needsQuorum(log *listedLog) (bool, error) {
	if p == nil {
		return false, nil
	}
	if !p.rules.AllowsLog(log.Log) {
		return false, notWitnessed("the policy does not list the log's key, which is %s", log.VerifierKey())
	}
	return p.rules.NeedsCosignatures(), nil
}

// quorumOf returns the cosignatures of a signed checkpoint if they make up the quorum, and otherwise nil.
func (p *WitnessPolicy) quorumOf(signed []byte) []Cosignature {
	var quorum []Cosignature
	for _, cosignature := range p.rules.Quorum(signed) {
		quorum = append(quorum, Cosignature{Witness: cosignature.Witness, Time: cosignature.Time})
	}
	return quorum
}

// requireOf applies the policy offline. One of the signed checkpoints must satisfy it.
func (p *WitnessPolicy) requireOf(log *listedLog, candidates ...[]byte) (cosignedCheckpoint, error) {
	if needed, err := p.needsQuorum(log); !needed {
		return cosignedCheckpoint{}, err
	}
	for _, signed := range candidates {
		if quorum := p.quorumOf(signed); quorum != nil {
			return cosignedCheckpoint{by: quorum}, nil
		}
	}
	return cosignedCheckpoint{}, notWitnessed("%w", errNoQuorum)
}

// require is [WitnessPolicy.find], but gives the witnesses a few seconds.
func (p *WitnessPolicy) require(ctx context.Context, view *logView, minSize int64) (cosignedCheckpoint, error) {
	for look := 1; ; look++ {
		cosigned, err := p.find(view, minSize)
		if !errors.Is(err, errNoQuorum) || look == cosignatureLooks {
			return cosigned, err
		}
		if err := sleep(ctx, cosignaturePause); err != nil {
			return cosignedCheckpoint{}, err
		}
	}
}

// find returns a checkpoint of at least minSize that satisfies the policy, and has the view's history.
func (p *WitnessPolicy) find(view *logView, minSize int64) (cosignedCheckpoint, error) {
	if needed, err := p.needsQuorum(view.log); !needed {
		return cosignedCheckpoint{}, err
	}
	if quorum := p.quorumOf(view.presented.signed); quorum != nil {
		return cosignedCheckpoint{checkpoint: view.presented, by: quorum, isPresented: true}, nil
	}
	candidates, err := view.fetchCosigned()
	if err != nil {
		return cosignedCheckpoint{}, err
	}
	for _, text := range candidates {
		signed := []byte(text)
		opened, err := view.log.Open(signed)
		if err != nil || opened.Size < minSize {
			continue
		}
		quorum := p.quorumOf(signed)
		if quorum == nil {
			continue
		}
		found := checkpoint{Checkpoint: opened, signed: signed}
		if err := view.agreesWith(found); err != nil {
			return cosignedCheckpoint{}, err
		}
		return cosignedCheckpoint{checkpoint: found, by: quorum}, nil
	}
	return cosignedCheckpoint{}, notWitnessed("%w", errNoQuorum)
}

// fetchCosigned returns the checkpoints that the registry says are cosigned, the largest first.
func (v *logView) fetchCosigned() ([]string, error) {
	body, err := v.fetch(logwire.WitnessedPath)
	if err != nil {
		return nil, err
	}
	var list logwire.Witnessed
	if err := json.Unmarshal(body, &list); err != nil {
		return nil, notWitnessed("the registry's list of cosigned checkpoints is malformed")
	}
	return list.Checkpoints[:min(len(list.Checkpoints), maxCosignedCheckpoints)], nil
}
