package monitor

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/assay/assay/internal/format/logwire"
	"github.com/assay/assay/internal/format/savedanswer"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	"github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// A watched is a real registry with a log of three bundles, behind a proxy that counts and can alter them.
type watched struct {
	*registry.Registry
	t        *testing.T
	settings trust.Settings

	bundlesServed atomic.Int64
	altersBundles atomic.Bool
}

func newWatched(t *testing.T) *watched {
	r, running := registrytest.ServeToEnvironment(t)
	w := &watched{Registry: r, t: t, settings: trust.Settings{Keys: []ed25519.PublicKey{registrytest.PublicKey(r)}}}
	var records strings.Builder
	for i := range 600 {
		fmt.Fprintf(&records, `{"kind":"product","tag_id":"t-%d","status":"authentic","name":"N","creator":"C"}`+"\n", i)
	}
	if outcome := registrytest.Import(t, r, records.String()); outcome.Err != nil {
		t.Fatal(outcome.Err, outcome.Problems)
	}
	proxy := httptest.NewServer(w.inFrontOf(running.Config.Handler))
	t.Cleanup(proxy.Close)
	t.Setenv(trust.URLVariable, proxy.URL)
	return w
}

func (w *watched) inFrontOf(api http.Handler) http.HandlerFunc {
	return func(out http.ResponseWriter, request *http.Request) {
		if !strings.Contains(request.URL.Path, "/tile/entries/") {
			api.ServeHTTP(out, request)
			return
		}
		w.bundlesServed.Add(1)
		bundle := httptest.NewRecorder()
		api.ServeHTTP(bundle, request)
		body := bundle.Body.Bytes()
		if w.altersBundles.Load() {
			body[len(body)-1] ^= 1
		}
		_, _ = out.Write(body)
	}
}

// save returns a saved answer about the credential c-1.
func (w *watched) save() File {
	client := registrytest.Must(trust.NewClient(w.settings.ClientOptions()))
	answer := registrytest.Must(client.AskWithProof(w.t.Context(), npc.Question{Kind: npc.Credential, Subject: "c-1"}))
	return File{Path: "answer.json", Data: answers.Encode(client.URL(), answer, "")}
}

// revoke revokes that credential.
func (w *watched) revoke() {
	registrytest.Must(w.Revoke(w.t.Context(), record.KindCredential, "c-1", ""))
}

func (w *watched) run(files ...File) (*Report, error) {
	w.bundlesServed.Store(0)
	return registrytest.Must(New(w.settings)).Run(w.t.Context(), files)
}

// expect runs the monitor on one answer. It must fetch so many bundles, and find these changes.
func (w *watched) expect(file File, wantBundles int64, wantChanges string) {
	w.t.Helper()
	report, err := w.run(file)
	if err != nil {
		w.t.Fatal(err)
	}
	found := report.Records[0].toJSON()
	if found.Error != "" || strings.Join(found.Changes, " ") != wantChanges || w.bundlesServed.Load() != wantBundles {
		w.t.Errorf("got %+v from %d bundles, want %q from %d", found, w.bundlesServed.Load(), wantChanges, wantBundles)
	}
}

func TestOnlyTheFirstRunFetchesTheWholeLog(t *testing.T) {
	w := newWatched(t)
	before := w.save()
	w.expect(before, 3, "")
	w.expect(before, 0, "")
	w.revoke()
	w.expect(before, 1, "revoked")
	w.expect(before, 0, "revoked")
	w.expect(w.save(), 0, "")
}

func TestADamagedCopyHidesNothing(t *testing.T) {
	w := newWatched(t)
	saved := w.save()
	w.revoke()
	w.expect(saved, 3, "revoked")
	path := registrytest.Must(filepath.Glob(filepath.Join(os.Getenv("ASSAY_HOME"), copyFolder, "*[^k]")))[0]
	whole := testkit.Read(t, path)
	lastLeaf := len(whole) - logwire.LeafSize

	for _, damage := range []struct {
		content     []byte
		wantBundles int64
	}{
		{whole[:len(whole)-1], 1},
		{append(whole[:len(whole):len(whole)], "trailing bytes"...), 0},
		{replaceByte(whole, 0, 0), 3},
		{replaceByte(whole, lastLeaf+1, byte(logwire.Resign)), 3},
	} {
		testkit.Write(t, filepath.Dir(path), filepath.Base(path), damage.content)
		w.expect(saved, damage.wantBundles, "revoked")
		w.expect(saved, 0, "revoked")
	}
}

func replaceByte(data []byte, at int, value byte) []byte {
	changed := append([]byte(nil), data...)
	changed[at] = value
	return changed
}

func TestAnAlteredEntryMakesTheLogUnsound(t *testing.T) {
	w := newWatched(t)
	saved := w.save()
	w.altersBundles.Store(true)
	if report, err := w.run(saved); err == nil || !strings.Contains(err.Error(), "not sound") {
		t.Errorf("got %+v, %v", report, err)
	}
	w.altersBundles.Store(false)
	w.expect(saved, 3, "")
}

func TestAnAnswerThatAnOlderClientSavedCannotBeFollowed(t *testing.T) {
	w := newWatched(t)
	file := testkit.JSON[savedanswer.File](t, w.save().Data)
	file.Log = nil
	report, err := w.run(File{Data: file.Encode()})
	if err != nil || !errors.Is(report.Records[0].Err, ErrNoProof) {
		t.Errorf("got %+v, %v", report, err)
	}
}
