package mcp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/assay/assay/internal/sys/safefile"
)

// outputParams returns the arguments of every tool that makes a file. Each may write only names with its suffix.
func (s *Server) outputParams(suffix string) []param {
	output := "Also write the file here, making folders as needed. The name must end in " + suffix + "."
	if s.ReadOnly {
		output = "Not available: this server is read-only."
	}
	return []param{
		optional("output_path", stringParam, output),
		optional("overwrite", boolParam, "Replace output_path if it exists. The default is false."),
	}
}

// outputPath returns the file that a call may write, or "" if it names none.
func (s *Server) outputPath(args arguments, suffix string) (string, error) {
	if args.text("output_path") == "" {
		return "", nil
	}
	if s.ReadOnly {
		return "", errors.New(
			"output_path: this server was started with --read-only; leave it out to get the file as text")
	}
	path := s.resolve(args.text("output_path"))
	if !strings.HasSuffix(path, suffix) {
		return "", fmt.Errorf("output_path: %s does not end in %s, and no other file may be written", path, suffix)
	}
	return path, nil
}

// deliver writes a new file if there is a path. It returns the block of the reply that stands for the file.
func (s *Server) deliver(ctx context.Context, data []byte, path string, overwrite bool) (block string, err error) {
	switch {
	case fitsInReply(data):
		block = string(data)
	case path == "":
		return "", fmt.Errorf("output_path: is needed, as the file's %d bytes are too many to return", len(data))
	default:
		block = fmt.Sprintf("The file is not repeated here, as it has %d bytes.", len(data))
	}
	if path == "" {
		return block, nil
	}
	return block, s.writeOutput(ctx, path, data, overwrite)
}

// fitsInReply measures a file as it is sent: as a JSON string, with its escapes.
func fitsInReply(data []byte) bool {
	return len(data) <= maxReplyBytes && wireSize(string(data)) <= maxReplyBytes
}

func (s *Server) writeOutput(ctx context.Context, path string, data []byte, overwrite bool) error {
	if err := ctx.Err(); err != nil {
		return err // the client has been told that the call had no result
	}
	err := s.Files.Write(path, data, safefile.WriteOptions{Overwrite: overwrite})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("output_path: %s exists; choose another name, or set overwrite", path)
	}
	if err != nil {
		return fmt.Errorf("output_path: %w", err)
	}
	return nil
}
