package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

const lookupContract = ` Use it when someone asks "is this real?", "is this authentic?" or says "verify this". It asks the configured ` +
	`registry and checks the answer's signature. Read the member "assay" first: only the standing in_force is a yes, and only ` +
	`within the record's scope. "unknown" means that the registry has no record, not that the subject is false; never guess in its place.`

const explanation = `A registry holds records that its operator has issued. An attestation records what was tested, when, and with ` +
	`what verdict. A positive result applies only within the scope that it states and until any end date, and it is signed by the ` +
	`issuer. Every answer is signed too, so it can be checked apart from the connection that carried it; assay does that check, and ` +
	`withholds an answer that fails. A signature shows who made a statement, not that the statement is true, and a key that was ` +
	`pinned on first use has not been confirmed by anyone. "Unknown" means that this registry has no record: it does not mean ` +
	`false. The issuer's testing methods are not disclosed through this service.`

// lookups are the four tools that ask a registry. They share one client, which is
// made at the first call, so that a server with no registry still starts.
type lookups struct {
	client func() (*trust.Client, error)
}

func (s *Server) addNPC() {
	l := lookups{sync.OnceValues(func() (*trust.Client, error) {
		return trust.NewClient(trust.ClientOptions{Keys: s.Trust.Keys, MayPin: true})
	})}
	s.add(tool{
		name:  "verify_claim",
		title: "Verify a claim",
		description: "Find out whether a factual claim has been tested and attested. Give claim_text or claim_hash. The wording must " +
			"match, apart from case and spacing, and only its hash leaves this machine." + lookupContract,
		params: []param{
			optional("claim_text", stringParam, "The claim, word for word."),
			optional("claim_hash", stringParam, "The claim's hash, as 64 hexadecimal digits. It is ignored if claim_text is given."),
		},
		ignoresOthers: true, usesNetwork: true, run: l.verifyClaim,
	})
	s.add(l.byID(npc.Credential, "credential_id", "Verify a credential", "The id on the certificate, licence or badge.",
		"Find out whether a certificate, licence or badge was really issued and is still valid."))
	s.add(l.byID(npc.Product, "tag_id", "Verify a product", "The id on the product's tag or label.",
		"Find out whether a physical product is genuine or counterfeit, and where it has been."))
	s.add(l.byID(npc.Agent, "agent_id", "Verify an agent", "The agent's id.",
		"Find out whether an AI or software agent has been assessed, for what, and until when."))
	s.add(tool{
		name:  "explain_verification",
		title: "Explain registry verification",
		description: `Explain what a registry's answer to "is this real?", "is this authentic?" or "verify this" does and does not ` +
			`prove. It needs no registry and no API key. Do not use it to check a subject: it looks nothing up.`,
		ignoresOthers: true,
		run:           func(context.Context, arguments) (*sdk.CallToolResult, error) { return textResult(explanation), nil },
	})
}

func (l lookups) byID(kind npc.Kind, argument, title, argumentHelp, purpose string) tool {
	return tool{
		name: "verify_" + string(kind), title: title, description: purpose + lookupContract,
		params:        []param{required(argument, stringParam, argumentHelp)},
		ignoresOthers: true, usesNetwork: true,
		run: func(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
			id := npcwire.Trim(args.text(argument))
			if err := npcwire.CheckID(id); err != nil {
				return nil, fmt.Errorf("%s: %w", argument, err)
			}
			return l.ask(ctx, npc.Question{Kind: kind, Subject: id}, id)
		},
	}
}

func (l lookups) verifyClaim(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	text, hash := npcwire.Trim(args.text("claim_text")), npcwire.Trim(args.text("claim_hash"))
	if text != "" {
		return l.ask(ctx, npc.Question{Kind: npc.Claim, Subject: npcwire.ClaimHash(text)}, text)
	}
	if hash == "" {
		return nil, errors.New("give claim_text or claim_hash")
	}
	if _, err := npcwire.ParseClaimHash(hash); err != nil {
		return nil, fmt.Errorf("claim_hash: %w; to ask about the words, use claim_text", err)
	}
	return l.ask(ctx, npc.Question{Kind: npc.Claim, Subject: hash}, hash)
}

func (l lookups) ask(ctx context.Context, question npc.Question, asked string) (*sdk.CallToolResult, error) {
	client, err := l.client()
	if err != nil {
		return nil, err
	}
	answer, err := client.Ask(ctx, question)
	if err != nil {
		return nil, err
	}
	return textResult(string(bytes.TrimSpace(answers.ResultJSON(answer, asked, strictjson.Indented)))), nil
}
