package server_test

import (
	"bytes"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	"github.com/assay/assay/internal/registry/record"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/testkit"
)

// An apiDocument is the OpenAPI document that a server gives.
type apiDocument struct {
	root    strictjson.Value
	schemas *jsonschema.Compiler
}

func fetchAPIDocument(s *site) apiDocument {
	served := s.call("GET /v1/openapi.json", "", "").Body.Bytes()
	schemas := jsonschema.NewCompiler()
	if err := schemas.AddResource("urn:openapi", rt.Must(jsonschema.UnmarshalJSON(bytes.NewReader(served)))); err != nil {
		s.t.Fatal(err)
	}
	return apiDocument{root: rt.Must(strictjson.Decode(served, npcwire.MaxDepth)), schemas: schemas}
}

// validate checks a body against one of the document's responses.
func (d apiDocument) validate(response strictjson.Value, body []byte) error {
	if shared, ok := strings.CutPrefix(response.Get("$ref").Text(), "#/components/responses/"); ok {
		response = d.root.Get("components").Get("responses").Get(shared)
	}
	schema := response.Get("content").Get("application/json").Get("schema").Get("$ref").Text()
	return d.schemas.MustCompile("urn:openapi" + schema).Validate(rt.Must(jsonschema.UnmarshalJSON(bytes.NewReader(body))))
}

// checkAnswer checks that an operation describes an answer, and does not describe a tampered copy of it.
func (d apiDocument) checkAnswer(t *testing.T, operation strictjson.Value, got *httptest.ResponseRecorder) {
	name := operation.Get("operationId").Text()
	response := operation.Get("responses").Get(strconv.Itoa(got.Code))
	if !response.Exists() {
		t.Fatalf("%s: status %d is not described", name, got.Code)
	}
	if name == "health_head" {
		return // its answers have no body
	}
	if err := d.validate(response, got.Body.Bytes()); err != nil {
		t.Errorf("%s: %v", name, err)
	}
	tampered := testkit.Replace(t, got.Body.Bytes(), `{"`, `{"x`)
	if name != "openapi" && d.validate(response, tampered) == nil {
		t.Errorf("%s: a renamed member fits too", name)
	}
}

// Each operation is called in several ways, and each answer must be one that it describes.
func TestAnswersFitTheOpenAPIDocument(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	rt.Must(s.registry.Rotate(t.Context(), npcwire.Records, false)) // so that a key has an endorsement
	document := fetchAPIDocument(s)
	calls := []struct{ id, apiKey, body string }{
		{"c-1", s.issuer, issuance},
		{"c-old", s.issuer, "{}"},
		{"p-1", s.verifier, `{"claim_text":"` + rt.Claim + `"}`},
		{"a-1", s.verifier, `{"claim_text":"x"}`},
		{"x", s.registrar, kettle},
		{"x", s.registrar, `{"kind":"product","id":"shop-1"}`},
		{"x", s.registrar, `{"kind":"product","id":"absent"}`},
		{"x", s.registrar, failedTest("agent", "a-1")},
		{"x", s.verifier, `{"credential_id":"c-1","holder_name":"Someone Else"}`},
		{"x", "", `{"token":"` + rt.Link(t, s.registry, record.KindProduct, "p-1", anyBase).Token + `"}`},
		{"x", "", `{"token":"absent"}`},
		{"x", "", ""},
		{"x", s.issuer, "{"},
		{"x", rt.APIKey(t, s.registry, registry.Issuer, 1), ""},
	}
	for path, methods := range document.root.Get("paths").Members() {
		for method, operation := range methods.Members() {
			if strings.HasSuffix(path.Text(), "/checkpoint") || strings.HasSuffix(path.Text(), "{tile}") {
				continue // their answers are not JSON, and TestLogRoutes checks them
			}
			succeeded := false
			for _, c := range calls {
				line := strings.ToUpper(method.Text()) + " " + strings.Replace(path.Text(), "{id}", c.id, 1)
				got := s.call(line, c.apiKey, c.body)
				document.checkAnswer(t, operation, got)
				succeeded = succeeded || got.Code < 300
			}
			if !succeeded {
				t.Errorf("%s never succeeded", path.Text())
			}
		}
	}
}
