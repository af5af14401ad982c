// Package trusted has the trust checks that the command assay uses, for a [verify.Policy]:
//
//	policy.Signatures, err = trusted.Signers(allowedSigners, nil, os.ReadFile)
//	policy.Registry = trusted.Registry(client)
//	policy.Answers = trusted.AnswerKeys(key)
//
// They are apart from the package verify so that a program which only checks integrity
// links no SSH or HTTP code. None of them reads the environment or assay's stored pins.
// All are safe for concurrent use.
package trusted

import (
	"crypto/ed25519"
	"fmt"
	"slices"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/trust"
	"github.com/assay/assay/internal/trust/answers"
	"github.com/assay/assay/internal/trust/sshsig"
	"github.com/assay/assay/npc"
	"github.com/assay/assay/verify"
)

// Signers requires an OpenSSH signature, in the namespace "assay", by one of some keys.
//
// allowedSigners is the content of an OpenSSH allowed_signers file. Its lines for
// certificates, weak keys and unknown types of key are not used. revokedKeys lists public
// keys, one a line, and may be nil.
//
// read is called with a file's name and ".sig", and returns the signature. If there is
// none, its error must wrap [io/fs.ErrNotExist], as that of [os.ReadFile] does.
func Signers(
	allowedSigners, revokedKeys []byte, read func(name string) ([]byte, error),
) (verify.SignatureChecker, error) {
	signers, err := sshsig.ParseSigners(allowedSigners, charset.Options{})
	if err != nil {
		return nil, fmt.Errorf("the allowed signers: %w", err)
	}
	if err := signers.Revoke(revokedKeys, charset.Options{}); err != nil {
		return nil, fmt.Errorf("the revoked keys: %w", err)
	}
	return sshsig.Checker{Signers: signers, Read: read}, nil
}

// Registry requires that the client's registry vouches for each file. Only hashes are sent.
// A saved answer is put to that registry again, and must still hold. To notice a rollback
// from one run to the next, or to require witnesses, use [npc.Client.WithLog].
func Registry(client *npc.Client) verify.Registry { return trust.Registry{Asker: client} }

// AnswerKeys accepts the saved answers that one of a registry's keys signed. It uses no network.
// Get the keys from the registry's operator, never from a saved answer.
func AnswerKeys(keys ...ed25519.PublicKey) verify.AnswerChecker {
	return answers.Checker{Keys: slices.Clone(keys)}
}
