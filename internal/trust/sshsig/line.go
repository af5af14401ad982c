package sshsig

import (
	"crypto/rsa"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// A signer is one line of an allowed_signers file: principals, then any options, then a key.
type signer struct {
	line       int
	principals []string
	key        ssh.PublicKey
	// namespaces is the list of patterns that limits what the key may sign.
	namespaces              string
	validAfter, validBefore time.Time
}

// unsupported is why a line that OpenSSH accepts is of no use to assay.
type unsupported string

func (u unsupported) Error() string { return string(u) }

const noCertificates = unsupported("certificates and cert-authority are not supported; list each signer's own key")

func parseSigner(line string) (signer, error) {
	principals, rest := cutPrincipals(line)
	// OpenSSH would take these options for names, and then no identity would match.
	// assay asks for no identity, so it must not lose the restriction in the same way.
	if strings.Contains(strings.ToLower(principals), "cert-authority") {
		return signer{}, noCertificates
	}
	if strings.Contains(principals, `="`) {
		return signer{}, errors.New(
			"the line has no principal of its own before its options; put a name and a space first")
	}

	key, options, err := parseKey(rest)
	if err != nil {
		return signer{}, explainUnreadableKey(line, rest, err)
	}
	_, isCertificate := key.(*ssh.Certificate)
	isAuthority := slices.ContainsFunc(options, func(option string) bool {
		return strings.EqualFold(option, "cert-authority")
	})
	if isCertificate || isAuthority {
		return signer{}, noCertificates
	}
	if IsWeak(key) {
		return signer{}, unsupported("DSA keys, and RSA keys below 1024 bits, are too weak to trust; replace the key")
	}

	entry := signer{key: key, namespaces: "*"}
	if entry.principals, err = namesIn(principals); err != nil {
		return signer{}, err
	}
	err = entry.applyOptions(options)
	return entry, err
}

func cutPrincipals(line string) (principals, rest string) {
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		principals, rest, _ = strings.Cut(quoted, `"`)
		return principals, rest
	}
	if space := strings.IndexAny(line, " \t"); space >= 0 {
		return line[:space], line[space:]
	}
	return line, ""
}

// maxPrincipalsSize bounds the work of matching each name of a line against each of its patterns.
const maxPrincipalsSize = 4096

// namesIn returns the principals that their own list does not exclude.
func namesIn(principals string) ([]string, error) {
	patterns := strings.Split(principals, ",")
	exclusions := slices.DeleteFunc(slices.Clone(patterns), func(p string) bool { return !strings.HasPrefix(p, "!") })
	if len(exclusions) > 0 && len(principals) > maxPrincipalsSize {
		return nil, fmt.Errorf("principals with exclusions are over the limit of %d bytes; use several lines",
			maxPrincipalsSize)
	}
	allButExcluded := append(exclusions, "*")
	var names []string
	for _, name := range patterns {
		if name != "" && name[0] != '!' && matchesList(name, allButExcluded) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, errors.New("the line names no principal that it does not also exclude")
	}
	return names, nil
}

// keyStart is how the Base64 of every public key starts.
const keyStart = "AAAA"

var errTwoKeys = errors.New("there is more than one key here; put each on a line of its own")

func parseKey(text string) (key ssh.PublicKey, options []string, err error) {
	// The library would take a second key for the first one's comment.
	if strings.Count(text, " "+keyStart) > 1 {
		return nil, nil, errTwoKeys
	}
	key, _, options, _, err = ssh.ParseAuthorizedKey([]byte(text))
	if err != nil {
		return nil, nil, errors.New("there is no whole public key here; " +
			"copy the line of the .pub file, and join any options by commas without spaces")
	}
	return key, options, nil
}

// explainUnreadableKey takes a line, its part after the principals, and the error of parsing that part.
func explainUnreadableKey(line, rest string, cause error) error {
	if errors.Is(cause, errTwoKeys) {
		return cause
	}
	if _, _, err := parseKey(line); err == nil {
		return errors.New("the key has no principal; put a name, such as an email address, before it")
	}
	fields := strings.Fields(rest)
	at := slices.IndexFunc(fields, func(field string) bool { return strings.HasPrefix(field, keyStart) })
	if at < 1 {
		return cause
	}
	keyType := fields[at-1]
	supportedTypes := []string{
		ssh.KeyAlgoED25519, ssh.KeyAlgoRSA, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521,
		ssh.KeyAlgoSKED25519, ssh.KeyAlgoSKECDSA256,
	}
	if slices.Contains(supportedTypes, keyType) {
		return cause
	}
	return unsupported(fmt.Sprintf("keys of the type %.60q are not supported", keyType))
}

// IsWeak reports whether a key is too easy to forge for its signatures to count.
func IsWeak(key ssh.PublicKey) bool {
	if plain, ok := key.(ssh.CryptoPublicKey); ok {
		if public, ok := plain.CryptoPublicKey().(*rsa.PublicKey); ok {
			return public.N.BitLen() < 1024
		}
	}
	return key.Type() == "ssh-dss"
}

func (s *signer) applyOptions(options []string) error {
	seen := map[string]bool{}
	for _, option := range options {
		name, quoted, _ := strings.Cut(option, "=")
		name = strings.ToLower(name)
		if seen[name] {
			return fmt.Errorf("%s is given twice", name)
		}
		seen[name] = true
		if err := s.applyOption(name, quoted); err != nil {
			return err
		}
	}
	if !s.validBefore.IsZero() && !s.validBefore.After(s.validAfter) {
		return errors.New("valid-before is not later than valid-after")
	}
	return nil
}

func (s *signer) applyOption(name, quoted string) (err error) {
	value := strings.Trim(quoted, `"`)
	switch {
	case name != "namespaces" && name != "valid-after" && name != "valid-before":
		return fmt.Errorf("the option %.40q is not supported; only namespaces, valid-after and valid-before are", name)
	case quoted != `"`+value+`"` || strings.ContainsAny(value, `"\`):
		return fmt.Errorf(`%s needs its value in double quotes, as in %[1]s="…"`, name)
	case name == "namespaces":
		s.namespaces = value
	case name == "valid-after":
		s.validAfter, err = parseTime(value)
	default:
		s.validBefore, err = parseTime(value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// parseTime reads OpenSSH's form, which is in local time unless it ends in Z or UTC.
func parseTime(text string) (time.Time, error) {
	digits := strings.ToUpper(text)
	zone := time.Local
	for _, suffix := range []string{"Z", "UTC"} {
		if rest, found := strings.CutSuffix(digits, suffix); found {
			digits = rest
			zone = time.UTC
			break
		}
	}
	for _, layout := range []string{"20060102", "200601021504", "20060102150405"} {
		at, err := time.ParseInLocation(layout, digits, zone)
		if err == nil && len(digits) == len(layout) && at.Year() >= 1970 {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time; write YYYYMMDD or YYYYMMDDHHMM, with Z after it for UTC", text)
}
