// Package sshsig makes and checks OpenSSH signatures on files, as ssh-keygen -Y does.
//
// A signature carries its own public key, which proves nothing. That key is only
// used to find a line of the user's allowed_signers file, whose key is then believed.
package sshsig

import (
	"bytes"
	"crypto/rsa"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/assay/assay/internal/format/restore"
)

// Namespace keeps a signature made for something else from counting here.
const Namespace = "assay"

// MaxListSize is the limit on an allowed_signers file, and on a list of revoked keys.
const MaxListSize = 16 << 20

// Signers are the keys that a user believes.
type Signers struct {
	allowed map[string][]signer // by the key's wire form
	revoked map[string]bool
}

// A signer is one line of an allowed_signers file.
type signer struct {
	principals              []string
	key                     ssh.PublicKey
	inNamespace             bool
	validAfter, validBefore time.Time
}

// plainText undoes what editors do to a text file. Left alone, a bare CR would hide
// every key after a comment, and a hidden key stays unrevoked.
func plainText(data []byte) []byte {
	return restore.ToLF(bytes.TrimPrefix(restore.FromUTF16(data), []byte("\uFEFF")))
}

// eachLine calls take for each line that is not blank or a comment, and places its error.
func eachLine(data []byte, take func(line string) error) error {
	number := 0
	for line := range strings.Lines(string(plainText(data))) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		err := errors.New("this is a private key; list public keys here")
		if !strings.Contains(line, "PRIVATE KEY-----") {
			err = take(line)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

// ParseSigners reads an allowed_signers file. A line that it cannot honour in full is an error.
func ParseSigners(data []byte) (*Signers, error) {
	s := &Signers{allowed: map[string][]signer{}, revoked: map[string]bool{}}
	err := eachLine(data, func(line string) error {
		entry, err := parseSigner(line)
		if err == nil {
			id := string(entry.key.Marshal())
			s.allowed[id] = append(s.allowed[id], entry)
		}
		return err
	})
	if err == nil && len(s.allowed) == 0 {
		err = errors.New("it lists no signer; add a line such as: name@example.org ssh-ed25519 AAAA…")
	}
	return s, err
}

func parseSigner(line string) (entry signer, err error) {
	principals, rest := line, ""
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		principals, rest, _ = strings.Cut(quoted, `"`)
	} else if at := strings.IndexAny(line, " \t"); at >= 0 {
		principals, rest = line[:at], line[at:]
	}
	// OpenSSH takes these for names, and then no identity matches. We ask for none.
	if strings.Contains(principals, `="`) || strings.Contains(strings.ToLower(principals), "cert-authority") {
		return entry, errors.New("the line has no principal of its own before its options; put a name and a space first")
	}
	var options []string
	if entry.key, options, err = parseKey(rest); err != nil {
		if _, _, bare := parseKey(line); bare == nil {
			return entry, errors.New("the key has no principal; put a name, such as an email address, before it")
		}
		return entry, err
	}
	if _, isCertificate := entry.key.(*ssh.Certificate); isCertificate {
		return entry, errors.New("certificates are not supported; list the signer's own public key")
	}
	if isWeak(entry.key) {
		return entry, errors.New("DSA keys, and RSA keys below 1024 bits, are too weak to trust; replace the key")
	}
	patterns := strings.Split(principals, ",")
	for _, name := range patterns {
		if name != "" && name[0] != '!' && matchesList(name, patterns) {
			entry.principals = append(entry.principals, name)
		}
	}
	if entry.principals == nil {
		return entry, errors.New("the line names no principal that it does not also exclude")
	}
	return entry, entry.applyOptions(options)
}

func parseKey(text string) (ssh.PublicKey, []string, error) {
	// Every key starts so. The library would take a second one for the first one's comment.
	if strings.Count(text, " AAAA") > 1 {
		return nil, nil, errors.New("there is more than one key here; put each on a line of its own")
	}
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil {
		return nil, nil, errors.New("there is no whole public key here; copy the line of the .pub file, and join any options by commas without spaces")
	}
	return key, options, nil
}

func isWeak(key ssh.PublicKey) bool {
	if plain, ok := key.(ssh.CryptoPublicKey); ok {
		if public, ok := plain.CryptoPublicKey().(*rsa.PublicKey); ok {
			return public.N.BitLen() < 1024
		}
	}
	return key.Type() == "ssh-dss"
}

func (s *signer) applyOptions(options []string) (err error) {
	s.inNamespace = true
	var seen []string
	for _, option := range options {
		name, quoted, _ := strings.Cut(option, "=")
		name = strings.ToLower(name)
		value := strings.Trim(quoted, `"`)
		switch {
		case name != "namespaces" && name != "valid-after" && name != "valid-before":
			return fmt.Errorf("the option %.40q is not supported; only namespaces, valid-after and valid-before are", name)
		case slices.Contains(seen, name):
			return fmt.Errorf("%s is given twice", name)
		case quoted != `"`+value+`"` || strings.ContainsAny(value, `"\`):
			return fmt.Errorf(`%s needs its value in double quotes, as in %[1]s="…"`, name)
		case name == "namespaces":
			s.inNamespace = matchesList(Namespace, strings.Split(value, ","))
		case name == "valid-after":
			s.validAfter, err = parseTime(value)
		default:
			s.validBefore, err = parseTime(value)
		}
		if seen = append(seen, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if !s.validBefore.IsZero() && !s.validBefore.After(s.validAfter) {
		return errors.New("valid-before is not later than valid-after")
	}
	return nil
}

// parseTime reads OpenSSH's form, which is in local time unless it ends in Z.
func parseTime(text string) (time.Time, error) {
	const layout = "20060102150405"
	digits, zone := strings.ToUpper(text), time.Local
	for _, suffix := range []string{"Z", "UTC"} {
		if rest, ok := strings.CutSuffix(strings.ToUpper(text), suffix); ok {
			digits, zone = rest, time.UTC
		}
	}
	if n := len(digits); n == 8 || n == 12 || n == 14 {
		if at, err := time.ParseInLocation(layout[:n], digits, zone); err == nil && at.Year() >= 1970 {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time; write YYYYMMDD or YYYYMMDDHHMM, with Z after it for UTC", text)
}

// matchesList applies an OpenSSH pattern list, in which a negated match overrides any other.
func matchesList(name string, patterns []string) bool {
	matched := false
	for _, pattern := range patterns {
		if pattern, negated := strings.CutPrefix(pattern, "!"); matches(name, pattern) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

// matches applies a pattern in which only * and ? are special.
func matches(name, pattern string) bool {
	n, p, star, resume := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume, p = p, n, p+1
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == name[n]):
			n, p = n+1, p+1
		case star >= 0:
			resume++
			n, p = resume, star+1
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// Revoke reads a list of public keys, one a line, that no longer count.
func (s *Signers) Revoke(data []byte) error {
	if bytes.HasPrefix(data, []byte("SSHKRL\n")) {
		return errors.New("binary key revocation lists are not supported; list the public keys, one a line")
	}
	return eachLine(data, func(line string) error {
		key, _, err := parseKey(line)
		if certificate, ok := key.(*ssh.Certificate); ok {
			key = certificate.Key
		}
		if err == nil {
			s.revoked[string(key.Marshal())] = true
		}
		return err
	})
}
