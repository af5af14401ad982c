package registry

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// A Remembered is a database as a data folder has noted it.
type Remembered struct {
	// Database is the URL without any password.
	Database string
	// LacksPassword means that the URL had one, which must come from elsewhere from here on.
	LacksPassword bool
}

func rememberedAs(address string) (Remembered, error) {
	stripped, err := withoutPassword(address)
	return Remembered{Database: stripped, LacksPassword: hasPassword(address)}, err
}

func isPostgresURL(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// withoutPassword returns a database's URL in a form that may be stored and printed.
func withoutPassword(address string) (string, error) {
	if !isPostgresURL(address) {
		return "", ErrNotPostgres
	}
	parsed, err := url.Parse(address)
	// A stray @ or # means that some of the password may have been taken for another part.
	if err != nil || strings.Contains(address, "#") || strings.Contains(parsed.EscapedPath()+parsed.RawQuery, "@") {
		return "", errors.New("the database URL is malformed; write it as postgres://USER:PASSWORD@HOST:5432/NAME, " +
			"and percent-encode any @, /, ? or # inside a part")
	}
	if parsed.User != nil {
		parsed.User = url.User(parsed.User.Username())
	}
	// The settings are not decoded and encoded again, because PostgreSQL's URLs have no + for a space.
	settings := slices.DeleteFunc(strings.Split(parsed.RawQuery, "&"), isSecretSetting)
	parsed.RawQuery = strings.Join(settings, "&")
	return parsed.String(), nil
}

// isSecretSetting reports whether NAME=VALUE may be a password, as password and sslpassword are.
func isSecretSetting(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	name, err := url.PathUnescape(name)
	return err != nil || strings.Contains(strings.ToLower(name), "password")
}

func hasPassword(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	_, isAfterUser := parsed.User.Password()
	return isAfterUser || slices.ContainsFunc(strings.Split(parsed.RawQuery, "&"), isSecretSetting)
}

// isSameAddress reports whether two URLs differ at most in their passwords.
func isSameAddress(first, second string) bool {
	first, firstErr := withoutPassword(first)
	second, secondErr := withoutPassword(second)
	return firstErr == nil && secondErr == nil && first == second
}
