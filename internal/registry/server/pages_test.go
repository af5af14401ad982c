package server_test

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"errors"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/testkit"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// pageOf returns the path of a record's page.
func (s *site) pageOf(kind record.Kind, id string) string {
	return npcwire.LinkPagePrefix + rt.Link(s.t, s.registry, kind, id, anyBase).Token
}

// browse opens a path as a browser does, or posts a name to it. It checks what must hold of every page.
func (s *site) browse(path, name string) *httptest.ResponseRecorder {
	s.t.Helper()
	request := httptest.NewRequest(http.MethodGet, path, nil)
	if name != "" {
		request = httptest.NewRequest(http.MethodPost, path, strings.NewReader(url.Values{"holder_name": {name}}.Encode()))
	}
	request.Header.Set("Accept", "text/html,*/*;q=0.8")
	request.Host = "forged.example"
	got := httptest.NewRecorder()
	s.ServeHTTP(got, request)

	for header, want := range map[string]string{
		"Cache-Control":           "no-store",
		"Referrer-Policy":         "no-referrer",
		"X-Robots-Tag":            "noindex",
		"Content-Security-Policy": "default-src 'none'",
	} {
		if !strings.Contains(got.Header().Get(header), want) {
			s.t.Errorf("%s: %s is %q", path, header, got.Header().Get(header))
		}
	}
	for _, never := range []string{"private holder", "wrong guess", "forged.example", "<script"} {
		if strings.Contains(strings.ToLower(got.Body.String()), never) {
			s.t.Errorf("%s: the page holds %q", path, never)
		}
	}
	return got
}

var verdictPattern = regexp.MustCompile(`(?s)class="verdict (\w+)".*?<h1>(.*?)</h1>`)

// shows checks a page's status, and its verdict as in "yes: Valid now". The page must also hold each of wants.
func (s *site) shows(got *httptest.ResponseRecorder, status int, verdict string, wants ...string) {
	s.t.Helper()
	page := html.UnescapeString(got.Body.String())
	found := verdictPattern.FindStringSubmatch(page)
	if got.Code != status || found == nil || found[1]+": "+found[2] != verdict {
		s.t.Fatalf("got %d, want %d with %q:\n%s", got.Code, status, verdict, page[max(strings.Index(page, "<body"), 0):])
	}
	for _, want := range wants {
		if !strings.Contains(page, want) {
			s.t.Errorf("the page that says %q lacks %q", verdict, want)
		}
	}
}

func TestAPageSaysFirstHowTheRecordStands(t *testing.T) {
	const credential = `{"kind":"credential","id":"x","title":"T","issuer":"I",`
	const product = `{"kind":"product","tag_id":"x","name":"N","creator":"C",`
	const agent = `{"kind":"agent","agent_id":"x",`
	for _, c := range []struct {
		kind                  record.Kind
		record, verdict, want string
	}{
		{"credential", credential + `"status":"valid","issued_at":"2020-01-05"}`, "yes: Valid now", "5 January 2020"},
		{"credential", credential + `"status":"valid","issued_at":"2990-01-05"}`, "no: Not in force yet", "2990"},
		{"credential", credential + `"status":"revoked","issued_at":"2020-01-05"}`, "no: Revoked", "Do not rely"},
		{
			"credential", credential + `"status":"valid","issued_at":"2020-01-05","expires_at":"2021-02-03T04:05Z"}`,
			"no: Expired", "expired on 3 February 2021 at 04:05 UTC",
		},
		{
			"credential", credential + `"status":"expired","issued_at":"2020-01-05","expires_at":"2990-01-01"}`,
			"no: Expired", "credential expired.",
		},
		{"product", product + `"status":"authentic"}`, "yes: Valid now", "A tag can be copied"},
		{"product", product + `"status":"counterfeit"}`, "no: Counterfeit", "as counterfeit"},
		{"product", product + `"status":"unknown"}`, "unsure: Not confirmed", "does not vouch"},
		{"product", product + `"status":"authentic","revoked_at":"2021-02-03"}`, "no: Revoked", "3 February 2021"},
		{
			"agent", agent + `"verdict":"verified","valid_from":"2020-01-05","scope":{"may_not":["a","b"]}}`,
			"yes: Valid now", "may not: a, b",
		},
		{"agent", agent + `"verdict":"verified_with_caveats","valid_from":"2020-01-05"}`, "unsure: Only with caveats", ""},
		{"agent", agent + `"verdict":"not_verified","valid_from":"2020-01-05"}`, "no: Not verified", ""},
		{"agent", agent + `"verdict":"verified","valid_from":"2990-01-05"}`, "no: Not in force yet", ""},
	} {
		s := newSite(t, rt.SQLite(t), server.Options{Name: "Example College"})
		rt.Import(t, s.registry, c.record)
		page := s.browse(s.pageOf(c.kind, "x"), "")
		s.shows(page, 200, c.verdict, c.want, "Example College", anyBase, "Look at the address")
	}
}

func TestAPageSaysWhatItKnowsOfTheHolder(t *testing.T) {
	const credential = `{"kind":"credential","id":"x","title":"T","issuer":"I","status":"valid","issued_at":"2020-01-05"`
	for holder, want := range map[string]string{
		``:                                "Not recorded",
		`,"holder_name":"Private Holder"`: "Kept private",
		`,"holder_name":"Ann Example","holder_public":true`: "Ann Example",
	} {
		s := newSite(t, rt.SQLite(t), server.Options{})
		rt.Import(t, s.registry, credential+holder+"}")
		s.shows(s.browse(s.pageOf(record.KindCredential, "x"), ""), 200, "yes: Valid now", want)
	}
}

func TestAPageChangesWithItsRecord(t *testing.T) {
	rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
		s := newSite(t, place, server.Options{BaseURL: "https://moved.example"})
		credential, product := s.pageOf(record.KindCredential, "c-1"), s.pageOf(record.KindProduct, "p-1")
		s.shows(s.browse(credential+"?utm_source=mail", ""), 200, "yes: Valid now", "https://moved.example"+credential)
		s.shows(s.browse(product, ""), 200, "yes: Valid now")

		rt.Must(s.registry.Revoke(t.Context(), record.KindAttestation, "att_1", ""))
		s.shows(s.browse(product, ""), 200, "no: Revoked")
		rt.Must(s.registry.Revoke(t.Context(), record.KindCredential, "c-1", "Wrong Guess sat the exam."))
		s.shows(s.browse(credential, "Private Holder"), 200, "no: Revoked", "is the holder's")
		rt.Must(s.registry.Erase(t.Context(), "c-1"))
		for _, path := range []string{credential, credential + "/answer.json", "/check/c-old", "/check/", "/other"} {
			s.shows(s.browse(path, ""), 404, "unsure: Link not found")
		}
	})
}

func TestNamesAreCheckedAndLimitedOnEveryRoute(t *testing.T) {
	var log bytes.Buffer
	s := newSite(t, rt.SQLite(t), server.Options{Log: slog.New(slog.NewJSONHandler(&log, nil))})
	path := s.pageOf(record.KindCredential, "c-1")
	token := strings.TrimPrefix(path, npcwire.LinkPagePrefix)
	s.shows(s.browse(path+"?holder_name=Private+Holder", ""), 200, "yes: Valid now", "holder has not been checked")
	s.shows(s.browse(path, " "), 200, "yes: Valid now", "holder has not been checked")
	s.shows(s.browse(path, "PRIVATE holder "), 200, "yes: Valid now, and the name matches")
	s.shows(s.browse(path, strings.Repeat("x", 9000)), 400, "unsure: Could not be checked")

	for guess := range registry.MaxWrongGuesses {
		switch wrong := holderRequest("c-1", "Wrong Guess"); guess % 3 {
		case 0:
			s.shows(s.browse(path, "Wrong Guess"), 200, "no: The name does not match")
		case 1:
			s.expect(200, "mismatch", holderLine, s.verifier, wrong)
		default:
			s.expect(200, "mismatch", holderLine, "", wrong, npcwire.LinkHeader, token)
		}
	}
	s.shows(s.browse(path, "Private Holder"), 429, "unsure: The name could not be checked", "24 hours")
	s.expect(429, npcwire.TooManyGuesses, holderLine, s.verifier, holderRequest("c-1", "Private Holder"))
	s.shows(s.browse(path, ""), 200, "yes: Valid now")

	for _, secret := range []string{token, "Holder", "Guess"} {
		if strings.Contains(log.String(), secret) {
			t.Errorf("the log holds %q", secret)
		}
	}
}

func TestANameCountsOnlyFromThePagesOwnForm(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	path := s.pageOf(record.KindCredential, "c-1")
	post := func(from, body string) *httptest.ResponseRecorder {
		request := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
		request.Header.Set("Sec-Fetch-Site", from)
		got := httptest.NewRecorder()
		s.ServeHTTP(got, request)
		return got
	}
	const right, unchecked = "holder_name=Private+Holder", "unsure: The name could not be checked"
	for _, from := range []string{"cross-site", "same-site", "none"} {
		s.shows(post(from, right), 400, unchecked, "<form")
	}
	for _, body := range []string{"", "name=Wrong", "holder_name=Wrong;Guess", "holder_name=1%", right + "&holder_name=x"} {
		s.shows(post("same-origin", body), 400, unchecked, "<form")
	}
	// Nor can another site use up the wrong names.
	for range registry.MaxWrongGuesses {
		post("cross-site", "holder_name=Wrong")
	}
	s.shows(post("same-origin", right), 200, "yes: Valid now, and the name matches")
}

func TestALinkOpensAsPeopleTypeIt(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	path := s.pageOf(record.KindCredential, "c-1")
	for _, typed := range []string{path, path + "/", strings.ToLower(path)} {
		s.shows(s.browse(typed, "Wrong Guess"), 200, "no: The name does not match")
		page := s.browse(typed, "")
		s.shows(page, 200, "yes: Valid now", anyBase+path)

		opened := rt.Must(url.Parse("https://proxy.example/prefix" + typed))
		var targets []string
		for _, href := range regexp.MustCompile(`<a href="(.*?)"`).FindAllStringSubmatch(page.Body.String(), -1) {
			targets = append(targets, rt.Must(opened.Parse(href[1])).Path)
		}
		if want := []string{"/prefix" + path + "/answer.json", "/prefix/"}; !slices.Equal(targets, want) {
			t.Errorf("%s: the page leads to %s, want %s", typed, targets, want)
		}
	}
	for _, other := range []string{path + "A", path + "/A", path[:len(path)-1] + "/"} {
		s.shows(s.browse(other, ""), 404, "unsure: Link not found")
	}
}

func TestAFailureIsNeverShownAsNotFound(t *testing.T) {
	for _, damage := range []string{
		`ALTER TABLE links RENAME TO away`,
		`ALTER TABLE signing_keys RENAME TO away`,
		`DELETE FROM log_head`,
	} {
		rt.EachDatabase(t, func(t *testing.T, place registry.Options) {
			s := newSite(t, place, server.Options{})
			path := s.pageOf(record.KindCredential, "c-1")
			rt.Exec(t, place, damage)
			for _, path := range []string{path, path + "/answer.json", "/check/ABSENT"} {
				s.shows(s.browse(path, ""), 503, "unsure: Could not be checked")
			}
		})
	}
}

func TestAPageShowsNothingOfADamagedRecord(t *testing.T) {
	for _, damage := range []string{
		`DELETE FROM entries WHERE id = 'c-old'`,
		`UPDATE entries SET not_after = 99999999999 WHERE id = 'c-old'`,
		`UPDATE signing_keys SET disowned = TRUE WHERE purpose = 'issuer'`,
	} {
		place := rt.SQLite(t)
		s := newSite(t, place, server.Options{})
		path := s.pageOf(record.KindCredential, "c-old")
		s.shows(s.browse(path, ""), 200, "no: Expired", "Public Holder")
		rt.Exec(t, place, damage)
		s.shows(s.browse(path, ""), 503, "unsure: Could not be checked")
	}
}

func TestTheDownloadIsASavedAnswer(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	path := s.pageOf(record.KindCredential, "c-1")
	got := s.browse(path+"/answer.json", "")
	checker := answers.Checker{Keys: []ed25519.PublicKey{rt.PublicKey(s.registry)}}
	saved, err := checker.Open(got.Body.Bytes(), time.Now())
	if err != nil || saved.Standing != npc.InForce || !saved.Bound || !saved.Logged || saved.Registry != anyBase {
		t.Fatalf("got %+v, %v", saved, err)
	}
	head := httptest.NewRecorder()
	s.ServeHTTP(head, httptest.NewRequest(http.MethodHead, path+"/answer.json", nil))
	if head.Code != http.StatusOK {
		t.Errorf("a download manager's HEAD gets %d", head.Code)
	}
	if strings.Contains(got.Body.String(), strings.TrimPrefix(path, npcwire.LinkPagePrefix)) {
		t.Error("the file holds the link")
	}
	tampered := testkit.Replace(t, got.Body.Bytes(), "Example Institute", "Famous University")
	if _, err := checker.Open(tampered, time.Now()); !errors.Is(err, npc.ErrWithheld) {
		t.Errorf("a changed file gives %v", err)
	}
}

func TestOnlyABrowserGetsTheFrontPage(t *testing.T) {
	for _, name := range []string{"", "Example College"} {
		s := newSite(t, rt.SQLite(t), server.Options{Name: name})
		page := html.UnescapeString(s.browse("/", "").Body.String())
		if !strings.Contains(page, s.key.PublicKey) || !strings.Contains(page, cmp.Or(name, "An assay registry")) {
			t.Errorf("got %s", page)
		}
		s.expect(404, "not_found", "GET /", "", "", "Accept", "*/*")
		s.expect(404, "not_found", "GET /v1/other", "", "", "Accept", "text/html")
		s.expect(401, "unauthorized", "GET /v1/credentials/c-1", "", "", "Accept", "text/html")
	}
}

func TestARateLimitIsShownAsAPage(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{AnonymousLimit: 1})
	path := s.pageOf(record.KindProduct, "p-1")
	s.shows(s.browse(path, ""), 200, "yes: Valid now")
	s.shows(s.browse(path, ""), 429, "unsure: Could not be checked", "Too many requests")
}
