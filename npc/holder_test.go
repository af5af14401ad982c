package npc_test

import (
	"errors"
	"net/http"
	"testing"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/npc"
)

// askedAboutHolder returns a registry that offers some extensions, a client of it, and that client's yes about c-1.
func askedAboutHolder(t *testing.T, extensions ...string) (*fakeRegistry, *npc.Client, *npc.AnswerWithProof) {
	f := newFakeRegistry(t)
	f.locked(func() { f.keys.Extensions = extensions })
	client := f.client(npc.Config{PinOnFirstUse: true})
	answer, err := client.AskWithProof(t.Context(), npc.Question{Kind: npc.Credential, Subject: "c-1"})
	if err != nil || answer.Standing != npc.InForce {
		t.Fatalf("got %+v, %v", answer, err)
	}
	return f, client, answer
}

func TestOnlyABoundMatchForThisCredentialIsAYes(t *testing.T) {
	const match = `{"credential_id":"c-1","holder":"match"}`
	for _, c := range []struct {
		status  int
		body    string
		isBound bool
		want    npc.Standing // empty if the answer is withheld
	}{
		{http.StatusOK, match, true, npc.InForce},
		{http.StatusOK, `{"credential_id":"c-1","holder":"mismatch"}`, true, npc.WrongHolder},
		{http.StatusOK, match, false, ""},
		{http.StatusNotFound, match, true, ""},
		{http.StatusOK, `{"credential_id":"c-2","holder":"match"}`, true, ""},
		{http.StatusOK, `{"credential_id":"c-1","holder":"no_name"}`, true, ""},
		{http.StatusOK, `{"credential_id":"c-1","holder":true}`, true, ""},
		{http.StatusOK, validCredential, true, ""},
		{http.StatusBadRequest, `{"error":"bad_request"}`, true, ""},
		{http.StatusTooManyRequests, `{"error":"too_many_guesses","retry_after_seconds":1}`, true, ""},
	} {
		f, client, answer := askedAboutHolder(t, npcwire.HoldersExtension)
		f.locked(func() { f.binds = c.isBound })
		f.answerWith(c.status, c.body)
		checked, err := client.CheckHolder(t.Context(), answer, "A Name")
		switch {
		case c.want == "" && !errors.Is(err, npc.ErrWithheld):
			t.Errorf("%+v: got %+v, %v", c, checked, err)
		case c.want != "" && (err != nil || checked.Standing != c.want):
			t.Errorf("%+v: got %+v, %v", c, checked, err)
		case answer.Standing != npc.InForce || answer.Holder != "":
			t.Errorf("%+v: the first answer was changed", c)
		}
	}
}

func TestARegistryWithoutTheExtensionsIsSentNoNameOrToken(t *testing.T) {
	f, client, answer := askedAboutHolder(t)
	if _, err := client.CheckHolder(t.Context(), answer, "A Name"); !errors.Is(err, npc.ErrHolderUnchecked) {
		t.Errorf("with a name: %v", err)
	}
	for _, link := range []string{f.URL + "/check/T", f.URL + "/other/check/T"} {
		if answer, err := client.AskByLink(t.Context(), link); err == nil {
			t.Errorf("%s: got %+v", link, answer)
		}
	}
	f.locked(func() {
		if f.lookups != 1 {
			t.Errorf("it had %d requests, the last with %s", f.lookups, f.lastBody)
		}
	})
}
