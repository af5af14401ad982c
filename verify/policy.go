package verify

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// A Policy says what to demand of a file besides being intact. The zero Policy demands
// nothing more, and leaves a saved answer unchecked because it trusts no key.
type Policy struct {
	// Strict makes warnings fail the gate, as errors do.
	Strict bool

	// Permits is an action, such as "publish" or "train", that a KNOBE's terms must allow.
	Permits string
	// AcceptConditions says that a person has judged the conditions that the terms set on that action.
	AcceptConditions bool
	// Accept is AcceptConditions for some conditions only. Each item is one of [ConditionKinds],
	// or the name of one extension term. Neither field can waive a denial, such as a training opt-out.
	Accept []string

	// ExpectHash is the payload hash or content digest that the file must have.
	// For a file of no known format it is the SHA-256 of the bytes.
	// It has 64 hex digits, with or without "sha256:" before them.
	ExpectHash string

	// Paper, if set, must print a Record's result as its observations give it. A file of any other kind fails.
	Paper *Paper

	// Signatures, if set, must accept the file's signature.
	Signatures SignatureChecker
	// Registry, if set, must vouch for the file, or confirm a saved answer.
	Registry Registry
	// Answers checks saved registry answers.
	Answers AnswerChecker

	// OmitSHA256 leaves [Result.SHA256] empty where no check needs it, which saves a pass over the file.
	OmitSHA256 bool
}

// A PolicyError says which setting of a [Policy] cannot be used.
type PolicyError struct {
	// Setting is the name of the field.
	Setting string
	// Needs names another field that must be set too. Otherwise, Problem says what is wrong with the value.
	Needs, Problem string
}

func (e *PolicyError) Error() string {
	if e.Needs != "" {
		return e.Setting + " needs " + e.Needs
	}
	return e.Setting + ": " + e.Problem
}

// Validate returns a [*PolicyError] if the policy cannot be applied. Under such a policy
// every file is unchecked, so call this first only to tell a user of the mistake once.
func (p Policy) Validate() error {
	if p.AcceptConditions && p.Permits == "" {
		return &PolicyError{Setting: "AcceptConditions", Needs: "Permits"}
	}
	if err := p.validateAccept(); err != nil {
		return err
	}
	if p.Paper != nil && p.Paper.results == nil {
		return &PolicyError{Setting: "Paper", Problem: "it must come from ReadPaper or ReadExcerpt"}
	}
	if p.ExpectHash == "" {
		return nil
	}
	if sum, err := hex.DecodeString(p.expectedHash()); err != nil || len(sum) != sha256.Size {
		problem := fmt.Sprintf(
			"%.80q is not a whole hash: give all 64 hex digits, with or without sha256: before them", p.ExpectHash)
		return &PolicyError{Setting: "ExpectHash", Problem: problem}
	}
	return nil
}

// expectedHash returns ExpectHash as bare lower-case digits, however it was passed on.
func (p Policy) expectedHash() string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(p.ExpectHash)), "sha256:")
}
