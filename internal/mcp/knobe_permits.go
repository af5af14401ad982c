package mcp

import (
	"cmp"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/render"
	"github.com/assay/assay/knobe"
	"github.com/assay/assay/verify"
)

// maxAnswerBytes can be more than maxBlockBytes, because an answer is measured with its text already escaped.
const maxAnswerBytes = 4 * maxBlockBytes

func (s *Server) addKnobePermits() {
	actions := strings.Join(knobe.Actions(), ", ")
	s.add(tool{
		name:  "knobe_permits",
		title: "Ask what a KNOBE permits",
		description: "Ask whether a KNOBE's sealed terms allow an action, before you take it. The answer is true, " +
			`false or "conditional", with the obligations and the fields that decide it. Give file_path or text. ` +
			"If it is false, decline and quote the basis. It reports what the file declares: do not present it as " +
			"legal advice.",
		params:        knobeParams(required("action", stringParam, "One of: "+actions+". Any other is denied.")),
		ignoresOthers: true,
		unused:        unusedBeside("text", "file_path"),
		run:           s.withKnobe(askPermission),
	})
}

func askPermission(file *knobe.File, args arguments) (*sdk.CallToolResult, error) {
	answer := file.Permits(args.text("action"))
	answerJSON := jsonText(answer)
	if len(answerJSON) > maxAnswerBytes {
		return nil, fmt.Errorf("the file has %d terms, too many to return, so treat the action as not permitted; "+
			"`assay knobe permits` lists them", len(answer.Basis))
	}
	// The first block is one line. It has the reasons too, since some clients drop the later blocks.
	headline := render.Permission(answer, " | ")
	if advice := cmp.Or(render.HowToRepair(file), render.HowToRelease(answer)); advice != "" {
		headline += " | " + advice
	}
	return textResult(headline, answerJSON, render.Explanation(verify.ExplainKnobe(file), false)), nil
}
