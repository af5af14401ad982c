package tlogpolicy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/sys/printable"
)

// MaxSize is the most bytes that a policy may have.
const MaxSize = 64 << 10

// Parse reads a policy. An error names the line.
func Parse(text string) (*Policy, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("it is over the limit of %d KiB", MaxSize>>10)
	}
	p := parser{isDefined: map[string]bool{}, isMember: map[string]bool{}, hasKey: map[string]bool{}}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for index, line := range strings.Split(text, "\n") {
		items := strings.Fields(line)
		if len(items) == 0 || strings.HasPrefix(items[0], "#") {
			continue
		}
		if err := p.readLine(items[0], items[1:]); err != nil {
			return nil, fmt.Errorf("line %d: %w", index+1, err)
		}
	}
	if p.policy.quorum == "" {
		return nil, errors.New(`it has no quorum; end it with "quorum NAME", for the witness or group that must cosign`)
	}
	return &p.policy, nil
}

// A parser holds a policy as far as it has been read.
type parser struct {
	policy Policy
	// isDefined and isMember go by the names of witnesses and groups.
	isDefined map[string]bool
	isMember  map[string]bool
	// hasKey goes by a witness's public key, or a log's verifier key.
	hasKey map[string]bool
}

func (p *parser) readLine(keyword string, items []string) error {
	switch keyword {
	case "log":
		return p.readLog(items)
	case "witness":
		return p.readWitness(items)
	case "group":
		return p.readGroup(items)
	case "quorum":
		return p.readQuorum(items)
	}
	return fmt.Errorf(`it starts with "%s", and not with log, witness, group, quorum or #`, printable.Value(keyword))
}

func (p *parser) readLog(items []string) error {
	if len(items) != 1 && len(items) != 2 {
		return errors.New("write it as: log KEY [URL]")
	}
	verifierKey := items[0]
	if _, err := note.NewVerifier(verifierKey); err != nil {
		return errors.New("a log's key is ORIGIN+KEYID+KEY, as the registry publishes it in verifier_key")
	}
	if p.hasKey[verifierKey] {
		return errors.New("this log is listed already")
	}
	p.hasKey[verifierKey] = true
	p.policy.logs = append(p.policy.logs, verifierKey)
	return nil
}

func (p *parser) readWitness(items []string) error {
	if len(items) != 2 && len(items) != 3 {
		return errors.New("write it as: witness NAME KEY [URL]")
	}
	key, err := logwire.ParseWitness(items[1])
	if err != nil {
		return err
	}
	public := string(key.PublicKey())
	if p.hasKey[public] {
		return errors.New("an earlier witness has the same key, so one cosignature would count twice")
	}
	p.hasKey[public] = true
	p.policy.witnesses = append(p.policy.witnesses, witness{name: items[0], key: key})
	return p.define(items[0])
}

func (p *parser) readGroup(items []string) error {
	if len(items) < 3 {
		return errors.New("write it as: group NAME all|any|NUMBER MEMBER [MEMBER...]")
	}
	members := items[2:]
	for _, member := range members {
		if err := p.checkDefined(member); err != nil {
			return err
		}
		if p.isMember[member] {
			return fmt.Errorf(`"%s" is a member of a group already, so it would count twice`, printable.Value(member))
		}
		p.isMember[member] = true
	}
	threshold, err := parseThreshold(items[1], len(members))
	if err != nil {
		return err
	}
	p.policy.groups = append(p.policy.groups, group{name: items[0], threshold: threshold, members: members})
	return p.define(items[0])
}

func parseThreshold(text string, members int) (int, error) {
	switch text {
	case "all":
		return members, nil
	case "any":
		return 1, nil
	}
	threshold, err := strconv.Atoi(text)
	if err != nil || threshold < 1 || threshold > members {
		return 0, fmt.Errorf(`the group needs "%s" of its members; write all, any or a number from 1 to %d`,
			printable.Value(text), members)
	}
	return threshold, nil
}

func (p *parser) readQuorum(items []string) error {
	if len(items) != 1 {
		return errors.New("write it as: quorum NAME")
	}
	if p.policy.quorum != "" {
		return errors.New("a policy has only one quorum; to need several witnesses, put them in a group")
	}
	p.policy.quorum = items[0]
	if p.policy.quorum == noQuorum {
		return nil
	}
	return p.checkDefined(p.policy.quorum)
}

func (p *parser) define(name string) error {
	if name == noQuorum || p.isDefined[name] {
		return fmt.Errorf(`the name "%s" is taken; choose another`, printable.Value(name))
	}
	p.isDefined[name] = true
	return nil
}

func (p *parser) checkDefined(name string) error {
	if !p.isDefined[name] {
		return fmt.Errorf(`no earlier line defines a witness or group named "%s"`, printable.Value(name))
	}
	return nil
}
