package verify

import (
	"crypto/sha256"
	"encoding/hex"
)

// fileHash returns the SHA-256 of the file as it was given.
func (e *examination) fileHash() string {
	if e.sha256 == "" {
		sum := sha256.Sum256(e.data)
		e.sha256 = hex.EncodeToString(sum[:])
	}
	return e.sha256
}

// checkExpectedHash compares the file's sealed content with [Policy.ExpectHash], if that is set.
func (e *examination) checkExpectedHash() {
	if e.policy.ExpectHash == "" {
		return
	}
	expected := e.policy.expectedHash()
	// A Record's digest covers all of it. A KNOBE's payload hash covers its text only through a body hash that matches.
	coversContent := e.Format == Nomue || e.SealedHash != ""
	if e.computedHash == expected && coversContent {
		e.addCheck(CheckExpectedHash, Passed, "the sealed content has the expected hash")
		e.Headline += "; expected hash"
		return
	}
	e.addCheck(CheckExpectedHash, Failed, "the file cannot be held to the expected hash")
	message, fix := e.explainUnexpectedHash(expected)
	e.addFinding(CodeUnexpectedHash, message, fix)
}

// checkExpectedFileHash is for a file that is checked as bytes.
func (e *examination) checkExpectedFileHash() {
	expected := e.policy.expectedHash()
	if e.fileHash() == expected {
		e.addCheck(CheckExpectedHash, Passed, "the file's bytes have the expected SHA-256")
		e.Headline += "; expected hash"
		return
	}
	e.addCheck(CheckExpectedHash, Failed, "the file's bytes do not have the expected SHA-256")
	e.addFinding(CodeUnexpectedHash, "expected the hash "+expected+", but the file's bytes give "+e.fileHash(),
		getTheExpectedVersion)
}

const getTheExpectedVersion = "This is not the version that you were told of. " +
	"Get that one, or confirm the new hash with its author."

func (e *examination) explainUnexpectedHash(expected string) (message, fix string) {
	switch {
	case e.computedHash == expected:
		return "the payload has the expected hash, but that does not vouch for this text: " +
				"it takes one seal, with a body hash that matches",
			"Get a copy whose text is sealed and unchanged."
	case e.fileHash() == expected:
		return "the expected value is the SHA-256 of the whole file, not a payload hash or a content digest",
			"Check that kind of hash with sha256sum."
	case e.computedHash == "":
		return "expected the hash " + expected + ", but the file is too damaged to have one", getTheExpectedVersion
	}
	return "expected the hash " + expected + ", but the content gives " + e.computedHash, getTheExpectedVersion
}
