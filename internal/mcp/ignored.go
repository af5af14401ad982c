package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
)

// This file tells a caller which of its arguments a tool ignored. An assistant that passes
// a holder's name to verify_credential would otherwise believe that the name was checked.

const (
	// clientArgument is one that n8n adds to every call. The model did not send it, so every
	// tool accepts it and none mentions it.
	clientArgument = "toolCallId"

	maxIgnoredNames = 20
	// maxNameLength is in characters.
	maxNameLength = 60
)

// ignoredArguments are those of a call that had no effect.
type ignoredArguments struct {
	// names holds the first maxIgnoredNames of them, and count is the number of all.
	names []string
	count int
}

func (i *ignoredArguments) add(name string) {
	i.count++
	if len(i.names) < maxIgnoredNames {
		i.names = append(i.names, printable.Cut(name, maxNameLength))
	}
}

func (i ignoredArguments) warning() string {
	var quoted []string
	for _, name := range i.names {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	list := strings.Join(quoted, ", ")
	if more := i.count - len(i.names); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("Not checked: assay ignored %s (%s).", printable.Count(i.count, "argument"), list)
}

// unusedBeside returns a [tool.unused] function for two params, of which the first wins if both are filled in.
func unusedBeside(winner, loser string) func(arguments) string {
	return func(args arguments) string {
		if args.isFilled(winner) && args.isFilled(loser) {
			return loser
		}
		return ""
	}
}

// reportIgnored puts a warning in a result's first block, since some clients drop the others.
func (t tool) reportIgnored(result *sdk.CallToolResult, ignored ignoredArguments) {
	if ignored.count == 0 {
		return
	}
	first := result.Content[0].(*sdk.TextContent)
	switch {
	case t.givesRegistryAnswer && !result.IsError:
		first.Text = addToAssessment(first.Text, ignored)
	case strings.Contains(first.Text, "\n"):
		first.Text += "\n" + ignored.warning()
	default:
		first.Text += " | " + ignored.warning() // a block of one line stays one line
	}
}

// addToAssessment puts the warning in the member "assay" of a registry's answer.
// Programs parse that block as JSON, so no text can follow it.
func addToAssessment(answer string, ignored ignoredArguments) string {
	members := strictjson.Marshal(struct {
		Names   []string `json:"ignored_arguments"`
		Warning string   `json:"warning"`
	}{ignored.names, ignored.warning()}, strictjson.Compact)
	members = bytes.Trim(members, "{}\n")

	assessment := strictjson.Parse([]byte(answer), strictjson.Limits{}).Root().Get("assay")
	closingBrace := assessment.Offset() + len(assessment.Raw()) - 1
	return jsonText(json.RawMessage(answer[:closingBrace] + "," + string(members) + answer[closingBrace:]))
}
