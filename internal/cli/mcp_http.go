package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/internal/mcp"
	"github.com/assay/assay/internal/sys/safefile"
)

const (
	mcpTokenVariable = "ASSAY_MCP_TOKEN"
	maxMCPTokenSize  = 4096
)

// mcpHTTPFlags say where to serve HTTP, and to whom.
type mcpHTTPFlags struct {
	address         string
	tokenFile       string
	hosts           []string
	certificateFile string
	keyFile         string
}

func addMCPHTTPFlags(command *cobra.Command) *mcpHTTPFlags {
	f := &mcpHTTPFlags{}
	flags := command.Flags()
	flags.StringVar(&f.address, "http", "", "serve streamable HTTP at `ADDR`, such as 127.0.0.1:8080")
	flags.StringVar(&f.tokenFile, "token-file", "",
		"require the bearer token in `FILE`, or else in "+mcpTokenVariable+"; needed off loopback")
	flags.StringArrayVar(&f.hosts, "allow-host", nil,
		"also answer requests for the host `NAME`, as behind a proxy (repeatable)")
	flags.StringVar(&f.certificateFile, "tls-cert", "", "serve HTTPS with the certificate in `FILE`")
	flags.StringVar(&f.keyFile, "tls-key", "", "the `FILE` of that certificate's key")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return f
}

func (f *mcpHTTPFlags) check(command *cobra.Command) error {
	for _, name := range []string{"token-file", "allow-host", "tls-cert"} {
		if command.Flag(name).Changed && f.address == "" {
			return usageError(command, "--%s needs --http", name)
		}
	}
	return refuseEmpty(command, "http", "token-file", "tls-cert")
}

func (a *app) serveMCPOverHTTP(ctx context.Context, server *mcp.Server, f *mcpHTTPFlags) error {
	address, err := net.ResolveTCPAddr("tcp", f.address)
	if err != nil {
		return fmt.Errorf("--http: %w; write it as HOST:PORT, such as 127.0.0.1:8080", err)
	}
	policy, err := f.policy(address)
	if err != nil {
		return err
	}
	listener, scheme, err := f.listen(address)
	if err != nil {
		return err
	}
	defer listener.Close()
	if scheme == "http" && !policy.Loopback {
		a.note("warning: without --tls-cert or a proxy that adds TLS, the token crosses the network unencrypted")
	}
	a.note("serving MCP at %s://%s%s", scheme, listener.Addr(), mcp.HTTPPath)
	return server.Serve(ctx, listener, policy)
}

// policy says who may call a server that listens at address.
func (f *mcpHTTPFlags) policy(address *net.TCPAddr) (mcp.HTTPPolicy, error) {
	token, err := f.token()
	if err != nil {
		return mcp.HTTPPolicy{}, fmt.Errorf("--token-file: %w", err)
	}
	policy := mcp.HTTPPolicy{Loopback: address.IP.IsLoopback(), Hosts: f.hosts, Token: token}
	if err := policy.Check(); err != nil {
		return policy, fmt.Errorf("%w; put a long random one in %s or --token-file", err, mcpTokenVariable)
	}
	// Callers on the network may use the name that --http gave.
	if host, _, _ := net.SplitHostPort(f.address); host != "" && !policy.Loopback {
		policy.Hosts = append(policy.Hosts, host)
	}
	return policy, nil
}

// token returns the bearer token, or "" if none is set. Only reading the file can fail.
func (f *mcpHTTPFlags) token() (string, error) {
	if f.tokenFile == "" {
		return strings.TrimSpace(os.Getenv(mcpTokenVariable)), nil
	}
	content, err := safefile.Read(f.tokenFile, maxMCPTokenSize)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(content), "\uFEFF"))
	if token == "" {
		return "", fmt.Errorf("%s is empty", f.tokenFile)
	}
	return token, nil
}

// listen also returns the scheme of the server's URL.
func (f *mcpHTTPFlags) listen(address *net.TCPAddr) (net.Listener, string, error) {
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, "", fmt.Errorf("--http: %w; choose another address", err)
	}
	if f.certificateFile == "" {
		return listener, "http", nil
	}
	certificate, err := tls.LoadX509KeyPair(f.certificateFile, f.keyFile)
	if err != nil {
		_ = listener.Close()
		return nil, "", fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}), "https", nil
}
