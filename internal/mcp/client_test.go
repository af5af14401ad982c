package mcp

import (
	"io"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/sys/safefile"
)

// This file has the client through which most tests reach the server.

// newServer offers every group, unless the config names some.
func newServer(t testing.TB, config Config) *Server {
	t.Helper()
	config.Log = io.Discard
	if config.Groups == nil {
		config.Groups = Groups()
	}
	s, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func confine(t testing.TB, folders ...string) safefile.FS {
	t.Helper()
	files, err := safefile.Confine(folders)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// A client is the SDK's own, with shorthands for tests.
type client struct {
	*sdk.ClientSession
	t *testing.T
}

// connect starts a server, and reaches it through the stdio transport.
func connect(t *testing.T, config Config) client {
	t.Helper()
	toServer, fromServer := serveOnPipes(t, newServer(t, config))
	return connectOver(t, &sdk.IOTransport{Reader: fromServer, Writer: toServer})
}

// serveOnPipes returns the client's ends of a server's input and output. Neither has a buffer.
func serveOnPipes(t *testing.T, s *Server) (toServer io.WriteCloser, fromServer io.ReadCloser) {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() { out.CloseWithError(s.ServeStdio(t.Context(), in, out)) }()
	t.Cleanup(func() { toServer.Close() })
	return toServer, fromServer
}

func connectOver(t *testing.T, transport sdk.Transport) client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return client{session, t}
}

type args map[string]any

// call returns a result, and the text of each of its blocks.
func (c client) call(name string, arguments args) (result *sdk.CallToolResult, blocks []string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		c.t.Fatal(err)
	}
	for _, block := range result.Content {
		blocks = append(blocks, block.(*sdk.TextContent).Text)
	}
	return result, blocks
}

// answers returns the blocks of a call that must not be an error.
func (c client) answers(name string, arguments args) []string {
	c.t.Helper()
	result, blocks := c.call(name, arguments)
	if result.IsError {
		c.t.Fatalf("%s failed: %s", name, blocks)
	}
	return blocks
}

// refuses makes a call that must be an error, with want in its text.
func (c client) refuses(name string, arguments args, want string) {
	c.t.Helper()
	result, blocks := c.call(name, arguments)
	if !result.IsError || len(blocks) != 1 || !strings.Contains(blocks[0], want) {
		c.t.Errorf("%s: got %.300q, want an error with %q", name, blocks, want)
	}
}

func (c client) tools() []*sdk.Tool {
	c.t.Helper()
	list, err := c.ListTools(c.t.Context(), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	return list.Tools
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.2000s", want, text)
		}
	}
}

func lacks(t *testing.T, text, unwanted string) {
	t.Helper()
	if strings.Contains(text, unwanted) {
		t.Errorf("%q is in:\n%.2000s", unwanted, text)
	}
}
