package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/internal/format/npcwire"
	"github.com/assay/assay/internal/format/strictjson"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/npc"
)

// lookupAdvice ends the description of each tool that asks the configured registry.
const lookupAdvice = ` Use it when someone asks "is this real?", "is this authentic?" or says "verify this". ` +
	`It asks the configured registry and checks the answer's signature.` + readingAdvice

const readingAdvice = ` Read the member "assay" first: only the standing in_force is a yes, and only within the ` +
	`record's scope. "unknown" means that the registry has no record, not that the subject is false; ` +
	`never guess in its place.`

// explanation is the whole answer of explain_verification.
const explanation = `A registry holds records that its operator has issued. An attestation records what was ` +
	`tested, when, and with what verdict. A positive result applies only within the scope that it states and until ` +
	`any end date, and it is signed by the issuer. Every answer is signed too, so it can be checked apart from the ` +
	`connection that carried it; assay does that check, and withholds an answer that fails. A signature shows who ` +
	`made a statement, not that the statement is true, and a key that was pinned on first use has not been ` +
	`confirmed by anyone. "Logged" means that the record is in the registry's public log, which still holds all ` +
	`that this machine saw in it before. "Witnessed" means that the witnesses whom the user requires have cosigned ` +
	`that log. Neither shows that no later entry changed the record. "Unknown" means that this registry has no ` +
	`record: it does not mean false. The issuer's testing methods are not disclosed through this service.`

// lookups are the tools that ask a registry.
type lookups struct{ registries *trust.Registries }

var holderNameParam = optional("holder_name", stringParam,
	"The full name on the certificate, or of the person who shows it. The registry says whether it is the holder's, "+
		"even for a private holder. Without it, a yes does not show whose the credential is. "+
		"Wrong names are limited, so never guess.")

func (s *Server) addNPC() {
	options := s.Trust.ClientOptions()
	options.MayPin = true
	options.PinsInMemory = s.ReadOnly
	l := lookups{registries: trust.NewRegistries(options)}
	s.addLookup(tool{
		name:  "verify_claim",
		title: "Verify a claim",
		description: "Find out whether a factual claim has been tested and attested. Give claim_text or claim_hash. " +
			"The wording must match, apart from case and spacing, and only its hash leaves this machine.",
		params: []param{
			optional("claim_text", stringParam, "The claim, word for word."),
			optional("claim_hash", stringParam,
				"The claim's hash, as 64 hexadecimal digits. It is ignored if claim_text is given."),
		},
		unused: unusedClaimHash,
		run:    l.verifyClaim,
	})
	s.addLookup(tool{
		name:        "verify_credential",
		title:       "Verify a credential",
		description: "Find out whether a certificate, licence or badge was really issued and is still valid.",
		params: []param{
			required("credential_id", stringParam, "The id on the certificate, licence or badge."),
			holderNameParam,
		},
		run: l.byID(npc.Credential, "credential_id"),
	})
	s.addLookup(tool{
		name:        "verify_product",
		title:       "Verify a product",
		description: "Find out whether a physical product is genuine or counterfeit, and where it has been.",
		params:      []param{required("tag_id", stringParam, "The id on the product's tag or label.")},
		run:         l.byID(npc.Product, "tag_id"),
	})
	s.addLookup(tool{
		name:        "verify_agent",
		title:       "Verify an agent",
		description: "Find out whether an AI or software agent has been assessed, for what, and until when.",
		params:      []param{required("agent_id", stringParam, "The agent's id.")},
		run:         l.byID(npc.Agent, "agent_id"),
	})
	s.add(tool{
		name:  "verify_link",
		title: "Verify a link or QR code",
		description: "Find out whether the credential, product or agent behind a link or QR code is valid. " +
			`Use it when someone asks "is this real?", "is this authentic?" or says "verify this" about an address ` +
			"that has /check/ in it. Unlike opening that page, it checks the signatures. It needs no API key, and " +
			"contacts only the configured registry and pinned ones. Only the user can decide to trust another." +
			readingAdvice,
		params:              []param{required("url", stringParam, "The whole link."), holderNameParam},
		usesNetwork:         true,
		givesRegistryAnswer: true,
		run:                 l.verifyLink,
	})
	s.add(tool{
		name:  "explain_verification",
		title: "Explain registry verification",
		description: `Explain what a registry's answer to "is this real?", "is this authentic?" or "verify this" ` +
			`does and does not prove. It needs no registry and no API key. Do not use it to check a subject: ` +
			`it looks nothing up.`,
		ignoresOthers: true,
		run:           explainVerification,
	})
}

// newLogMemory returns the memory of registries' logs that all of a server's tools share.
func (c Config) newLogMemory() *trust.LogMemory {
	memory := &trust.LogMemory{ReadOnly: c.ReadOnly}
	if c.Log != nil {
		memory.OnUnsaved = func(warning error) {
			fmt.Fprintln(c.Log, "assay: warning: "+printable.Escape(warning.Error()))
		}
	}
	return memory
}

// addLookup offers a tool that asks a registry, with what all such tools have in common.
func (s *Server) addLookup(t tool) {
	t.description += lookupAdvice
	t.ignoresOthers = true
	t.usesNetwork = true
	t.givesRegistryAnswer = true
	s.add(t)
}

func explainVerification(context.Context, arguments) (*sdk.CallToolResult, error) {
	return textResult(explanation), nil
}

// byID returns the run function of a tool that asks about the id in one argument.
func (l lookups) byID(kind npc.Kind, argument string) runFunc {
	return func(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
		id := npcwire.Trim(args.text(argument))
		if npcwire.IsLink(id) {
			return nil, fmt.Errorf("%s: that is a link; check it with verify_link", argument)
		}
		if err := npcwire.CheckID(id); err != nil {
			return nil, fmt.Errorf("%s: %w", argument, err)
		}
		return l.ask(ctx, npc.Question{Kind: kind, Subject: id}, id, args.text(holderNameParam.name))
	}
}

func (l lookups) verifyClaim(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	if text := npcwire.Trim(args.text("claim_text")); text != "" {
		return l.ask(ctx, npc.Question{Kind: npc.Claim, Subject: npcwire.ClaimHash(text)}, text, "")
	}
	hash := npcwire.Trim(args.text("claim_hash"))
	if hash == "" {
		return nil, errors.New("give claim_text or claim_hash")
	}
	if _, err := npcwire.ParseClaimHash(hash); err != nil {
		return nil, fmt.Errorf("claim_hash: %w; to ask about the words, use claim_text", err)
	}
	return l.ask(ctx, npc.Question{Kind: npc.Claim, Subject: hash}, hash, "")
}

// unusedClaimHash trims the two arguments as verifyClaim does.
func unusedClaimHash(args arguments) string {
	if npcwire.Trim(args.text("claim_text")) != "" && npcwire.Trim(args.text("claim_hash")) != "" {
		return "claim_hash"
	}
	return ""
}

// ask puts a question to the configured registry. asked is its subject as the caller gave it, before any hashing.
func (l lookups) ask(ctx context.Context, question npc.Question, asked, holder string) (*sdk.CallToolResult, error) {
	client, err := l.registries.Configured()
	if err != nil {
		return nil, err
	}
	reply, err := client.Ask(ctx, question, holder)
	if err != nil {
		return nil, err
	}
	return replyResult(reply, asked), nil
}

func (l lookups) verifyLink(ctx context.Context, args arguments) (*sdk.CallToolResult, error) {
	reply, err := l.registries.AskByLink(ctx, args.text("url"), args.text(holderNameParam.name))
	if err != nil {
		return nil, err
	}
	return replyResult(reply, args.text("url")), nil
}

func replyResult(reply answers.Reply, asked string) *sdk.CallToolResult {
	return textResult(string(bytes.TrimSpace(answers.ResultJSON(reply, asked, strictjson.Indented))))
}
