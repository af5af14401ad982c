package server_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/registry"
	rt "github.com/assay/assay/internal/registry/registrytest"
	"github.com/assay/assay/internal/registry/server"
	"github.com/assay/assay/internal/testkit"
)

// Each operation is called in several ways, and each answer must be one that it describes.
func TestAnswersFitTheOpenAPIDocument(t *testing.T) {
	s := newSite(t, rt.SQLite(t), server.Options{})
	rt.Must(s.registry.Rotate(t.Context(), npcwire.Records, false))
	served := s.call("GET /v1/openapi.json", "", "").Body.Bytes()
	document, schemas := rt.Must(strictjson.Decode(served, npcwire.MaxDepth)), jsonschema.NewCompiler()
	if err := schemas.AddResource("urn:openapi", rt.Must(jsonschema.UnmarshalJSON(bytes.NewReader(served)))); err != nil {
		t.Fatal(err)
	}
	fits := func(response strictjson.Value, body []byte) error {
		if shared, ok := strings.CutPrefix(response.Get("$ref").Text(), "#/components/responses/"); ok {
			response = document.Get("components").Get("responses").Get(shared)
		}
		schema := response.Get("content").Get("application/json").Get("schema").Get("$ref").Text()
		return schemas.MustCompile("urn:openapi" + schema).Validate(rt.Must(jsonschema.UnmarshalJSON(bytes.NewReader(body))))
	}

	limited := rt.APIKey(t, s.registry, registry.Issuer, 1)
	for path, methods := range document.Get("paths").Members() {
		for method, operation := range methods.Members() {
			succeeded := false
			for _, c := range []struct{ id, apiKey, body string }{
				{"c-1", s.issuer, issuance}, {"c-old", s.issuer, "{}"}, {"p-1", s.verifier, `{"claim_text":"` + rt.Claim + `"}`},
				{"a-1", s.verifier, `{"claim_text":"x"}`}, {"x", "", ""}, {"x", "", "{"}, {"x", limited, ""},
			} {
				line := strings.ToUpper(method.Text()) + " " + strings.Replace(path.Text(), "{id}", c.id, 1)
				got := s.call(line, c.apiKey, c.body)
				response := operation.Get("responses").Get(strconv.Itoa(got.Code))
				if !response.Exists() {
					t.Fatalf("%s: status %d is not described", line, got.Code)
				}
				if err := fits(response, got.Body.Bytes()); err != nil {
					t.Errorf("%s: %v", line, err)
				}
				if !operation.Get("operationId").Is("openapi") && fits(response, testkit.Replace(t, got.Body.Bytes(), `{"`, `{"x`)) == nil {
					t.Errorf("%s: a renamed member fits too", line)
				}
				succeeded = succeeded || got.Code < 300
			}
			if !succeeded {
				t.Errorf("%s never succeeded", path.Text())
			}
		}
	}
}
