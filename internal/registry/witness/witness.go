// Package witness has a registry's checkpoints cosigned by outside services (c2sp.org/tlog-witness).
// A witness cosigns only what extends all that it has seen, so a registry cannot show two histories.
//
// [Gather] does this in the background. Nothing else in a registry waits for a witness.
package witness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/registry/log"
	"github.com/assay/assay/internal/sys/version"
)

const (
	route          = "/add-checkpoint"
	requestTimeout = 10 * time.Second
)

// A Remote is a witness, and where to reach it.
type Remote struct {
	logwire.Witness
	// URL is the prefix of the witness's routes.
	URL string
}

// Parse reads a witness's verifier key and its URL, with white space between them, as a policy file lists them.
func Parse(text string) (Remote, error) {
	fields := strings.Fields(text)
	if len(fields) != 2 {
		return Remote{}, errors.New(`a witness is its verifier key, a space and its URL, ` +
			`as in "example.org/w1+696598b1+BPrX… https://example.org/w1"`)
	}
	key, err := logwire.ParseWitness(fields[0])
	if err != nil {
		return Remote{}, err
	}
	// The errors do not quote the URL, which may hold a password.
	address, err := url.Parse(fields[1])
	switch {
	case err != nil || address.Hostname() == "" || (address.Scheme != "https" && address.Scheme != "http"):
		return Remote{}, errors.New("a witness's URL starts with https:// or http://")
	case address.User != nil || strings.ContainsAny(fields[1], "?#"):
		return Remote{}, errors.New("a witness's URL cannot hold a user name, a password, a query or a fragment")
	}
	return Remote{Witness: key, URL: strings.TrimSuffix(strings.TrimRight(fields[1], "/"), route)}, nil
}

// ParseAll is [Parse] for a list, in which no key may come twice.
func ParseAll(texts []string) ([]Remote, error) {
	var remotes []Remote
	for _, text := range texts {
		remote, err := Parse(text)
		if err != nil {
			return nil, err
		}
		hasSameKey := func(other Remote) bool { return other.PublicKey().Equal(remote.PublicKey()) }
		if slices.ContainsFunc(remotes, hasSameKey) {
			return nil, fmt.Errorf("the key of the witness %s is given twice", remote.Name())
		}
		remotes = append(remotes, remote)
	}
	return remotes, nil
}

// The refusals that an operator must act on.
var (
	ErrNotEnrolled = errors.New("the witness does not know this log and its key; " +
		"send the log's origin and verifier key to its operator")
	ErrOtherHistory = errors.New("the witness has cosigned a history that this database does not continue")
)

// A sizeError means that the witness last cosigned another size than the one that the request started from.
type sizeError struct{ size int64 }

func (e *sizeError) Error() string { return fmt.Sprintf("the witness is at size %d", e.size) }

// addCheckpoint asks for a cosignature. proof shows that the checkpoint extends the log at the size old.
func (r Remote) addCheckpoint(
	ctx context.Context, signed log.Signed, old int64, proof []logwire.Hash,
) (logwire.Cosignature, error) {
	request := fmt.Appendf(nil, "old %d\n", old)
	for _, hash := range proof {
		request = fmt.Appendf(request, "%s\n", hash)
	}
	status, body, err := r.post(ctx, slices.Concat(request, []byte("\n"), signed.Note))
	if err != nil {
		return logwire.Cosignature{}, err
	}
	if status != http.StatusOK {
		return logwire.Cosignature{}, refusal(status, body)
	}
	cosignature, err := r.Cosignature(slices.Concat(signed.Note, body))
	if err != nil {
		return cosignature, fmt.Errorf("its answer has no valid cosignature by the key that was given for it: %w", err)
	}
	return cosignature, nil
}

func refusal(status int, body []byte) error {
	switch status {
	case http.StatusConflict:
		if size, ok := logwire.ParseSize(strings.TrimSuffix(string(body), "\n")); ok {
			return &sizeError{size}
		}
		return ErrOtherHistory // the protocol's first version answers so to another root at the same size
	case http.StatusUnprocessableEntity:
		return ErrOtherHistory
	case http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("%w (status %d)", ErrNotEnrolled, status)
	}
	return fmt.Errorf("the witness answered with status %d", status)
}

func (r Remote) post(ctx context.Context, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL+route, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("User-Agent", version.Name+"/"+version.Number())
	client := http.Client{
		Timeout: requestTimeout,
		// The registry contacts only the address that its operator gave.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, logwire.MaxNote))
	return response.StatusCode, answer, err
}
