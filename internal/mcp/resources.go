package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/mcp/samples"
)

func (s *Server) addKnobeResources() {
	s.addKnobeResource("guide", "How to handle a KNOBE, and a list of the samples with their verdicts.", samples.Guide)
	for _, sample := range samples.All() {
		s.addKnobeResource(sample.Name, sample.Description(), func() string { return string(sample.Content()) })
	}
}

// addKnobeResource offers knobe://name. It calls text only when a client reads the resource.
func (s *Server) addKnobeResource(name, description string, text func() string) {
	listing := &sdk.Resource{URI: "knobe://" + name, Name: name, Description: description, MIMEType: "text/plain"}
	s.sdk.AddResource(listing, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		content := &sdk.ResourceContents{URI: listing.URI, MIMEType: listing.MIMEType, Text: text()}
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{content}}, nil
	})
}
