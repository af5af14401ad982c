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

const tokenVariable = "ASSAY_MCP_TOKEN"

type httpFlags struct {
	address, tokenFile, certificate, key string
	hosts                                []string
}

func newHTTPFlags(command *cobra.Command) *httpFlags {
	f, flags := &httpFlags{}, command.Flags()
	flags.StringVar(&f.address, "http", "", "serve streamable HTTP at `ADDR`, such as 127.0.0.1:8080")
	flags.StringVar(&f.tokenFile, "token-file", "", "require the bearer token in `FILE`, or else in "+tokenVariable+"; needed off loopback")
	flags.StringArrayVar(&f.hosts, "allow-host", nil, "also answer requests for the host `NAME`, as behind a proxy (repeatable)")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the `FILE` of that certificate's key")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return f
}

func (f *httpFlags) check(command *cobra.Command) error {
	for _, name := range []string{"token-file", "allow-host", "tls-cert"} {
		if command.Flag(name).Changed && f.address == "" {
			return usageError(command, "--%s needs --http", name)
		}
	}
	return refuseEmpty(command, "http", "token-file", "tls-cert")
}

func (a *app) serveHTTP(ctx context.Context, server *mcp.Server, f *httpFlags) error {
	address, err := net.ResolveTCPAddr("tcp", f.address)
	if err != nil {
		return fmt.Errorf("--http: %w; write it as HOST:PORT, such as 127.0.0.1:8080", err)
	}
	policy := mcp.HTTPPolicy{Loopback: address.IP.IsLoopback(), Hosts: f.hosts, Token: strings.TrimSpace(os.Getenv(tokenVariable))}
	if f.tokenFile != "" {
		token, err := safefile.Read(f.tokenFile, 4096)
		if policy.Token = strings.TrimSpace(strings.TrimPrefix(string(token), "\uFEFF")); err == nil && policy.Token == "" {
			err = fmt.Errorf("%s is empty", f.tokenFile)
		}
		if err != nil {
			return fmt.Errorf("--token-file: %w", err)
		}
	}
	if err := policy.Check(); err != nil {
		return fmt.Errorf("%w; put a long random one in %s or --token-file", err, tokenVariable)
	}
	if host, _, _ := net.SplitHostPort(f.address); !policy.Loopback && host != "" {
		policy.Hosts = append(policy.Hosts, host)
	}

	var listener net.Listener
	if listener, err = net.ListenTCP("tcp", address); err != nil {
		return fmt.Errorf("--http: %w; choose another address", err)
	}
	defer listener.Close()
	scheme := "http"
	if f.certificate != "" {
		pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		listener, scheme = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{pair}}), "https"
	} else if !policy.Loopback {
		a.note("warning: without --tls-cert or a proxy that adds TLS, the token crosses the network unencrypted")
	}
	a.note("serving MCP at %s://%s%s", scheme, listener.Addr(), mcp.HTTPPath)
	return server.Serve(ctx, listener, policy)
}
